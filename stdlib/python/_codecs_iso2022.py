"""Where Lib's encodings look for the ISO 2022 codecs."""

from _multibytecodec import getcodec  # type: ignore[attr-defined]

__all__ = ["getcodec"]

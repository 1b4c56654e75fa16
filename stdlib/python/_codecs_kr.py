"""Where Lib's encodings look for the Korean codecs."""

from _multibytecodec import getcodec  # type: ignore[attr-defined]

__all__ = ["getcodec"]

"""Where Lib's encodings look for Taiwan's codecs."""

from _multibytecodec import getcodec  # type: ignore[attr-defined]

__all__ = ["getcodec"]

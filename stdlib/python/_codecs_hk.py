"""Where Lib's encodings look for Hong Kong's codec."""

from _multibytecodec import getcodec  # type: ignore[attr-defined]

__all__ = ["getcodec"]

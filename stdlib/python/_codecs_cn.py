"""Where Lib's encodings look for the codecs of mainland China."""

from _multibytecodec import getcodec  # type: ignore[attr-defined]

__all__ = ["getcodec"]

"""Where Lib's encodings look for the Japanese codecs."""

from _multibytecodec import getcodec  # type: ignore[attr-defined]

__all__ = ["getcodec"]

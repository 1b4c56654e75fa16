"""Converts a manual from Markdown to HTML, with tables, footnotes and a table of contents."""

import zlib

import markdown

SECTION = """
## Step {n}: *mixing* the `dough`

Weigh **{n} grams** of flour, as in [the guide](https://example.org/guide "Guide") and [the notes][notes].
Water should be _warm_, not <em>hot</em> & never boiling.[^{n}]

1. Stir slowly.
2. Rest the dough:
    * ten minutes in summer
    * twenty in winter

> A wet dough makes a light loaf.

| Flour | Water |
| ----- | ----: |
| rye   | {n}%  |

```python
print("loaf", {n})
```

[^{n}]: About 30 degrees.
"""


def main() -> None:
    converter = markdown.Markdown(extensions=["tables", "fenced_code", "footnotes", "toc"])
    checksum = 0
    for page in range(28):
        sections = "".join(SECTION.format(n=page * 12 + n) for n in range(12))
        html = converter.reset().convert(f"# Bread\n\n[TOC]\n{sections}\n[notes]: https://example.org/notes\n")
        checksum = zlib.crc32(html.encode(), checksum)
    print(len(html), checksum)


if __name__ == "__main__":
    main()

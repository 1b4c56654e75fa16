"""Highlights Python, C and a web page with Pygments, as HTML and for a terminal."""

import zlib
from pathlib import Path

import pygments
from pygments.formatters import HtmlFormatter, Terminal256Formatter
from pygments.lexers import get_lexer_by_name

C_SOURCE = """#include <stdio.h>
/* Counts the bits of each word. */
static unsigned count_bits(const unsigned long *words, size_t length) {
    unsigned total = 0;
    for (size_t i = 0; i < length; ++i)
        for (unsigned long w = words[i]; w != 0UL; w &= w - 1) total++;
    return printf("%u bits\\n", total) > 0 ? total : 0x0;
}
"""
PAGE = """<div class="card" id='top'><style>.card > p { margin: 0 2em; color: #a0f; }</style>
<script>const total = items.map(x => x.price * 1.2).filter(Boolean); // Net
if (/^a+/.test(name)) alert(`Hello ${name}`);</script><p>Fish &amp; chips</p></div>
"""


def main() -> None:
    package = Path(pygments.__file__).parent
    python_source = "".join((package / name).read_text("utf-8") for name in ("lexer.py", "util.py", "style.py"))
    for language, source in (("python", python_source), ("c", C_SOURCE * 80), ("html", PAGE * 80)):
        for formatter in (HtmlFormatter(linenos="table"), Terminal256Formatter(style="monokai")):
            output = pygments.highlight(source, get_lexer_by_name(language), formatter)
            print(language, len(output), zlib.crc32(output.encode()))


if __name__ == "__main__":
    main()

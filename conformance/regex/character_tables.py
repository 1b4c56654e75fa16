"""The characters that single-character patterns accept, on both sides of the end of Latin-1."""

import re

text = "".join(map(chr, range(300)))
sets = ["a", "ac", "\0-b", "\xff", "\u0100", "\xf0-\u0110", "\u0100-\u0110", r"\d_", r"\Wx-z"]
sets += ["acegikm", "ace\u0120\u0122"]
for pattern in [".", "(?s:.)", *(f"[{sign}{members}]" for members in sets for sign in ("", "^"))]:
    for flags in 0, re.IGNORECASE, re.ASCII:
        print(ascii(pattern), int(flags), [run.span() for run in re.finditer(pattern + "+", text, flags)])

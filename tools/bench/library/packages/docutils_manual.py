"""Converts a manual from reStructuredText to HTML and LaTeX with docutils."""

import zlib

from docutils.core import publish_string

SECTION = """
Chapter {n:03}
===========

The *pump* needs **{n} litres**; see `Chapter 000`_, the ``valve`` and the `site <https://example.org/{n}>`__. [#]_

- Open the cover.
- Check each seal:

  1. the inner one
  2. the outer one

:Weight: {n} kg
:Maker: |maker|

.. note:: Switch the power off first.

=====  ======
Part   Number
=====  ======
seal   {n:03}
valve  17
=====  ======

::

    pump --rate {n}

.. [#] Measured cold.
"""


def main() -> None:
    source = ".. contents::\n.. |maker| replace:: Acme\n" + "".join(SECTION.format(n=n) for n in range(50))
    settings = {"output_encoding": "utf-8", "use_latex_citations": True, "legacy_column_widths": False}
    for writer in ("html5", "latex"):
        output = publish_string(source, writer=writer, settings_overrides=settings)
        print(writer, len(output), zlib.crc32(output))


if __name__ == "__main__":
    main()

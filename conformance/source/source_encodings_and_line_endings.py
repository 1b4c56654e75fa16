# level: 1
for source in [
    b"x = 'a'\r\ny = '''b\r\nc\rd'''\r\nx += y", b"x = 1\rx += 1\r", b"\x0cif 1:\n\x0c  x = 2\n", b"x = 3 # no newline",
    b"\xef\xbb\xbfx = '\xc3\xa9'", b"\xef\xbb\xbf# coding: UTF_8\nx = 4", b"\xef\xbb\xbf# coding: latin-1\nx = 5",
    b"# -*- coding: latin-1 -*-\nx = '\xe9'", b"#!python\n# vim: fileencoding=cp1252\nx = '\x80'",
    b"\n\n# coding: latin-1\nx = '\xc3\xa9'", b"x = 0\n# coding: latin-1\nx = '\xc3\xa9'", b"# coding=utf-8-unix\nx = 6",
    b"# coding: nothing\nx = 7", b"# coding: ascii\nx = '\xe9'", b"x = '\xff'", b"x = 8 # \xff", b"x = 9\x00",
    "# coding: latin-1\nx = 'é'", "x = '\0'", "\ufeffx = 1", "x\u00a0= 1", "é = 1; x = é", bytearray(b"x = 10"),
]:
    namespace = {}
    try:
        exec(compile(source, "<test>", "exec"), namespace)
        print(ascii(namespace["x"]))
    except SyntaxError as error:
        print(type(error).__name__, ascii(error.msg), error.lineno)

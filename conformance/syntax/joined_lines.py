# level: 0
# An error in a string of source quotes all the lines that strings and backslashes join.
for source in (
    "x = \\\n  ?\n", "x = '''a\nb''' 1\n", "x = '''\xe9\nb'''? 1\n", "x = (1,\n  2 ?)\n", "x = (1, # \\\n  ?)\n",
    "y = 1\nx = 1 + \\\n \\\n  * 2\n", "x = ('''a\nb''',\n ?)\n", "x = f'''a\n{b}\nc''' ?\n", "x = 1 \\\n + 2\n?\n",
):
    try:
        compile(source, "<joined>", "exec")
    except SyntaxError as error:
        print(error.msg, error.lineno, error.offset, error.end_lineno, error.end_offset, ascii(error.text))

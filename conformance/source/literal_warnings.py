import warnings

for source in [r"'\d\e'", r"b'\u1234'", r"'\400'", r"b'\777'", r"f'\{1}'", r"f'{1}\q'", r"r'\d'", "\n1if 1else 0", "0x1for 1",
               r"'\é'", r"with (f('\d')) as x: pass"]:
    for action in "always", "error":
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter(action)
            try:
                compile(source, "<test>", "exec")
            except SyntaxError as error:
                print(error.msg, error.lineno, error.offset)
        for warning in caught:
            print(warning.category.__name__, warning.message, warning.lineno)

import io
import tokenize

for source in [
    "if é:  # note\r\n\r\n\tx = (1,\n  0xF) \\\n + 1e3j\n", "a\n  b\n    c", "'''é\nb''' rb'c' $ ? <> 012 1a", "# alone", "",
    "f'a{{{b!r:>{c}}\\N{DASH}{d=}' f'''{\n1\n}\n'''", "a)]", "(a,\n", "'a", "'''a\n", "a \\", "a \\ b", "if a:\n    b\n  c\n",
    "if a:\n\tb\n        c\n", "f'{a", "0b2", "a\n   ",
]:
    print(ascii(source))
    try:
        for token in tokenize.generate_tokens(io.StringIO(source, newline="").readline):
            print(" ", tokenize.tok_name[token.exact_type], ascii(token.string), token.start, token.end, ascii(token.line))
    except (tokenize.TokenError, SyntaxError) as error:
        print(" ", type(error).__name__, error.args)

print([token.string for token in tokenize.tokenize(io.BytesIO(b"# coding: latin-1\n'\xe9'\n").readline)])
lines = iter(["a\n", "b\n", "never read\n"])
tokens = tokenize.generate_tokens(lambda: next(lines))
print([next(tokens).string for _ in range(4)], list(lines))

# level: 1
def show(*cases):
    for case in cases:
        try:
            print(ascii(case()))
        except Exception as error:
            print(type(error).__name__, ascii(str(error)))


state = 20240229


def below(limit):
    global state
    state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
    return (state >> 33) % limit


def pick(choices):
    return choices[below(len(choices))]


def digest(results):
    return int.from_bytes(ascii(results).encode()) % (2**61 - 1)


import binascii

for data in (b"", b"a", b"ab\0", b"\xff\xfe_ =\t\r\n.\n "):
    print(binascii.b2a_base64(data), binascii.b2a_uu(data), binascii.b2a_uu(data, backtick=True), binascii.b2a_qp(data))
    print(binascii.hexlify(data, "-", 2), binascii.crc32(data, -1), binascii.crc_hqx(data, 7))
for text in ("YQ==", "YQ=", "Y", "YQ==YQ==", "=YQ==", "Y Q==", "YW=E=", "YWJj=", "é", 1):
    show(lambda: binascii.a2b_base64(text), lambda: binascii.a2b_base64(text, strict_mode=True))
show(
    lambda: binascii.a2b_uu("#86)C\n"), lambda: binascii.a2b_uu("#86"), lambda: binascii.a2b_uu("!~~"),
    lambda: binascii.a2b_uu("!80xx"), lambda: binascii.b2a_uu(bytes(46)), lambda: binascii.unhexlify("0aFf"),
    lambda: binascii.unhexlify("0"), lambda: binascii.unhexlify("0g"), lambda: binascii.hexlify("a"),
)

results = []
for _ in range(150):
    data = b"".join(pick([b"x" * 37, b"=", b"4", b"1", b" ", b"\t", b"\r", b"\n", b".", b"_", b"\xe9"]) for _ in range(below(14)))
    results += [binascii.b2a_qp(data, below(2), below(2), below(2)), binascii.a2b_qp(data, below(2))]
    assert binascii.a2b_base64(binascii.b2a_base64(data)) == data
print(digest(results))

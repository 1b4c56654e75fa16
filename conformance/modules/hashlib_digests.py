import sys

sys.path.append(sys.path[0] + "/../_support")
from preamble import show_ascii as show

import hashlib
import hmac

message = bytes(range(256)) * 9
for name in sorted(hashlib.algorithms_guaranteed):
    whole = hashlib.new(name, message[:129])
    start = whole.copy()
    whole.update(memoryview(message)[129:])
    length = (12,) if name.startswith("shake") else ()
    print(whole.name, whole.digest_size, whole.block_size, start.hexdigest(*length)[:16], whole.digest(*length)[-6:])

tree = dict(fanout=2, depth=3, leaf_size=4096, node_offset=2**40, node_depth=1, inner_size=20, last_node=True)
for blake in (hashlib.blake2b, hashlib.blake2s):
    print(blake(key=b"key", digest_size=9).hexdigest(), blake(message, salt=b"s", person=b"p", **tree).hexdigest())
    show(*[lambda bad=bad: blake(**bad) for bad in ({"digest_size": 0}, {"key": message}, {"depth": 0}, {"leaf_size": -1})])

code = hmac.new(b"key", b"mess", "sha256")
code.update(b"age")
show(
    lambda: (code.name, code.copy().hexdigest()), lambda: hmac.digest(b"", b"", hashlib.md5).hex(),
    lambda: hmac.compare_digest(b"a", b"a"), lambda: hashlib.pbkdf2_hmac("sha1", b"word", b"salt", 3, 10).hex(),
    lambda: hashlib.scrypt(b"word", salt=b"salt", n=4, r=1, p=1, dklen=8).hex(), lambda: hashlib.new("absent"),
    lambda: hashlib.md5("text"), lambda: hashlib.sha1(1), lambda: hashlib.pbkdf2_hmac("sha1", b"", b"", 0),
    lambda: hashlib.scrypt(b"", salt=b"", n=3, r=1, p=1),
)

import _md5, _sha1, _sha3

for start in _md5.md5, _sha1.sha1, _sha3.sha3_224, _sha3.sha3_512, _sha3.shake_128:
    first = start(b"ab")
    second = first.copy()
    second.update(b"c")
    length = () if first.digest_size else (9,)
    print(first.name, first.block_size, first.hexdigest(*length), second.digest(*length), getattr(first, "_rate_bits", None))

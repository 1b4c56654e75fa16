"""Normalising puts each run of combining marks in order of class, wherever the run stands."""
import random
import unicodedata
import zlib

rng = random.Random(9)
alphabet = "aé\u1e69\u0300\u0301\u0316\u0323\u0327\u0345\u05b0\u0f73\uac01"
texts = ["".join(rng.choices(alphabet, k=rng.randrange(40))) for _ in range(500)]
for form in ("NFD", "NFC", "NFKD", "NFKC"):
    normal = [unicodedata.normalize(form, text) for text in texts]
    print(form, ascii(normal[:2]), zlib.crc32("|".join(normal).encode()))

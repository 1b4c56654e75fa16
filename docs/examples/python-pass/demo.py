# pycore run --plugin exact_decimals.py demo.py
from fractions import Fraction  # noqa: F401

print(0.1 + 0.2, 0.1 + 0.2 == 0.3)

# level: 0
# A power that is large enough to be run so that Ctrl-C can stop it.
modulus = 7**2920 + 2
print(pow(-3, modulus, -modulus) % (2**61 - 1))

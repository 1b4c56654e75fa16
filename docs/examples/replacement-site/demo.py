# pycore run --module site=./local_site.so demo.py
import site
import sys

print(site.__doc__)
print(sys.path[-1].endswith("/vendor"), any("site-packages" in folder for folder in sys.path))

# os, shutil, optparse, subprocess, threads, sockets, warnings, zip imports and unittest.
import atexit
import optparse
import os
import platform
import select
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import traceback
import unittest
import warnings
import zipfile
from StringIO import StringIO

atexit.register(lambda: sys.stdout.write('at exit\n'))
os.makedirs('tree/branch')
open('tree/branch/leaf', 'w').close()
shutil.copytree('tree', 'copy')
print list(os.walk('copy')), os.path.getsize('copy/branch/leaf'), shutil.rmtree('tree'), os.path.exists('tree')
print platform.python_version_tuple()[:2], platform.system(), os.name, os.environ.get('NOT_SET')
with tempfile.NamedTemporaryFile(dir='.') as f:
    print os.path.exists(f.name)

parser = optparse.OptionParser(prog='tool')
parser.add_option('-n', type='int', help='how many')
print parser.parse_args(['-n', '3', 'rest'])[0].n, parser.format_help()

child = subprocess.Popen([sys.executable, '-c', 'print raw_input()[::-1], 7 / 2'], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
print child.communicate('abc\n'), child.returncode
try:
    subprocess.call(['./missing'])
except OSError, e:
    print e

results = []
threads = [threading.Thread(target=results.append, args=(n,)) for n in range(3)]
for each in threads:
    each.start()
    each.join()
print results

left, right = socket.socketpair()
left.sendall('\xe9\n')
print len(select.select([right], [], [], 1)[0]), repr(right.recv(9))
right.settimeout(0.001)
try:
    right.recv(1)
except socket.timeout, e:
    print repr(e), isinstance(e, IOError)
left.close()
try:
    left.send('x')
except socket.error, e:
    print type(e), e.errno

with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter('always')
    warnings.warn('old', DeprecationWarning)
    u'\xe9' == '\xe9'
print [(each.category.__name__, each.lineno) for each in caught]

with zipfile.ZipFile('bundle.egg', 'w', zipfile.ZIP_DEFLATED) as bundle:
    bundle.writestr('zipped/__init__.py', 'import part')
    bundle.writestr('zipped/part.py', 'def fail():\n    return 1 / 0\n')
sys.path.append('bundle.egg')
import zipped
try:
    zipped.part.fail()
except ZeroDivisionError:
    print zipped.__path__, traceback.format_exc().splitlines()[-3:]


class Sample(unittest.TestCase):
    def test_equal(self):
        self.assertEqual([1], [2])

    def test_raises(self):
        with self.assertRaises(KeyError):
            {}[1]


result = unittest.TextTestRunner(StringIO()).run(unittest.makeSuite(Sample))
print result.testsRun, result.failures[0][1].splitlines()[3]

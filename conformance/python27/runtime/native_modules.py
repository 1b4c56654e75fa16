# The native modules, with no Lib.
import _struct
import binascii
import cPickle
import cStringIO
import datetime
import errno
import gc
import itertools
import marshal
import math
import mmap
import operator
import posix
import sys
import thread
import time
import zlib
from _collections import defaultdict, deque
from _functools import partial, reduce
from array import array


def attempt(action):
    try:
        print repr(action())
    except Exception, e:
        print type(e), e


print math.floor(-2.5), math.ceil(7), math.factorial(5.0), math.trunc(2.7), math.hypot(3, 4), hasattr(math, 'gcd')
print list(itertools.izip('ab', 'cd')), list(itertools.imap(None, 'a', 'b')), list(itertools.ifilter(None, [0, 1]))
print list(itertools.izip_longest('a', 'bc')), itertools.imap, itertools.ifilterfalse, itertools.count(3).next()
print operator.div(7, 2), operator.__div__(7.0, 2), operator.getslice('hello', 1, 3), operator.repeat('a', 2)
print [(operator.isSequenceType(x), operator.isMappingType(x), operator.isNumberType(x)) for x in [], {}, 1, 'a']
print deque('ab', 3), defaultdict(list, a=[1]), reduce(operator.add, 'abc'), partial(int, base=2)('11')
attempt(lambda: deque() + deque())

print repr(_struct.pack('>hI2s', -2, 7, '\xff')), _struct.unpack('<Bc', '\x01\xe9'), repr(_struct.pack('2if', 1.0, 2, 0.5))
attempt(lambda: _struct.unpack('i', 'x'))
print binascii.crc32('pycore'), binascii.hexlify('\xff'), repr(binascii.a2b_base64(u'/w==')), zlib.crc32('hello, world')
attempt(lambda: binascii.unhexlify('f'))
print repr(zlib.decompress(zlib.compress('\xe9' * 3))), zlib.adler32('z' * 99)
print array('h', '\x01\x00\xff\xff'), repr(array('B', [233]).tostring())
print array('c', 'ab')[::-1], array('u', u'ab'), [array('u', u'a')[0]]
for value in 1, 2 ** 40, 3L, 1.5, '\xe9 x', u'\xe9', (None, True), {1: [2]}:
    print repr(marshal.dumps(value)), repr(marshal.loads(marshal.dumps(value)))
print marshal.loads('[\x02\x00\x00\x00t\x01\x00\x00\x00\xe9R\x00\x00\x00\x00')

out = cStringIO.StringIO()
print >>out, 'one', 2
out.writelines([u'two\n', 'end'])
out.seek(2, 1)
out.write('!')
print repr(out.getvalue()), out.tell(), type(out), out.reset(), list(out), out.truncate(3), out.getvalue()
source = cStringIO.StringIO('a\nbc\n')
print source.readline(), source.read(1), source.readlines(), hasattr(source, 'write'), source.close(), source.closed
attempt(source.read)

shared = [1]
for protocol in 0, 1, 2:
    print repr(cPickle.dumps([shared, shared, 70000, -2 ** 70, 0.5, 'text', u'\u0151\n', {True: None}], protocol))
print cPickle.loads("(lp0\nS'\\xe9'\np1\naV\\u0151\naL5L\nag1\na.")
for pickle in '', '.', 'z', '\x80\x03', 'h\x01':
    attempt(lambda: cPickle.loads(pickle))

moment = datetime.datetime(2020, 2, 29, 12, 30)
print repr(moment - datetime.datetime(2020, 1, 1)), datetime.timedelta(1) / 3, bool(datetime.time()), repr(moment)
attempt(lambda: moment < 5)
attempt(lambda: datetime.timedelta(1) / datetime.timedelta(1))
attempt(lambda: datetime.timedelta(1) * 0.5)
print time.asctime((99, 1, 2, 3, 4, 5, 0, 1, 0))
try:
    {}[1]
except KeyError:
    print sys.exc_type, sys.exc_value, hasattr(sys, 'exc_other')
memory = mmap.mmap(-1, 3)
memory.write_byte('a')
memory[1] = '\xe9'
print [memory[0], memory[:], memory.read_byte()]
print time.gmtime(86400), time.strftime(u'%Y', time.gmtime(0)), type(time.clock()), errno.errorcode[2], gc.isenabled()

attempt(lambda: posix.stat('missing'))
attempt(lambda: posix.rename('missing', 'other'))
posix.mkdir('caf\xc3\xa9')
print posix.listdir('.'), posix.listdir(u'.'), type(posix.getcwdu()), type(posix.uname()), type(posix.stat('.'))

lock = thread.allocate_lock()
attempt(lock.release)
lock.acquire()
thread.start_new_thread(lock.release, ())
print lock.acquire(), lock.acquire(0), type(lock)

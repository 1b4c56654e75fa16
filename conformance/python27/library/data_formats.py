# json, pickles, csv, codecs, io, hashes and random numbers.
import base64
import codecs
import cPickle
import csv
import datetime
import hashlib
import io
import json
import pickle
import random
import StringIO
import struct
import unicodedata
from collections import Counter, OrderedDict, namedtuple
from decimal import Decimal
from fractions import Fraction
from xml.dom import minidom
from xml.etree import ElementTree

print json.dumps({'a': [1, 2L, 0.1, None, u'\xe9', '\xc3\xa9']}), json.loads('{"k": ["v", 1e2, 12345678901234567890]}')
Point = namedtuple('Point', 'x y')


class Old:
    def __init__(self):
        self.me = self


class New(object):
    __slots__ = 'a', '__dict__'


for module in pickle, cPickle:
    for protocol in 0, 1, 2:
        data = [Point(1, 2), OrderedDict(a=1), set([3]), datetime.date(2020, 1, 2), Decimal('1.5'), len, Old, 1j, (1, 2, 3, 4)]
        old = cPickle.loads(module.dumps(Old(), protocol))
        print pickle.loads(cPickle.dumps(data, protocol)) == cPickle.loads(module.dumps(data, protocol)) == data, old.me is old,
print
new = New()
new.a, new.b = 1, 2
copy = cPickle.loads(cPickle.dumps(new, 2))
print copy.a, copy.b, Counter('abca').most_common(1), Fraction(3, 4) / 2, struct.calcsize('=hq')

out = StringIO.StringIO()
csv.writer(out).writerow([1, 0.1 + 0.2, 'a,b', u'c', None, '\xe9'])
print repr(out.getvalue()), list(csv.reader([out.getvalue()]))
for encoding in 'utf-8', 'utf-16', 'latin-1', 'cp1252', 'unicode_escape', 'utf-7', 'idna':
    print repr(u'caf\xe9'.encode(encoding)), repr(u'caf\xe9'.encode(encoding).decode(encoding)),
print
print repr(codecs.encode('abc', 'rot13')), 'abc'.encode('zlib').decode('zlib'), base64.b64encode('\xff'), repr(unicodedata.lookup('DIGIT ONE'))
print codecs.utf_8_decode('\xc2\xa1\xe2'), repr('\xc2\xa1\xff'.decode('utf-8', 'replace'))
with codecs.open('text', 'w', 'utf-8') as f:
    f.write(u'\xe9\nplain\n')
print list(codecs.open('text', encoding='utf-8')), list(io.open('text', encoding='utf-8')), repr(io.open('text', 'rb').read())
with io.open('text', 'w', encoding='utf-8', newline='\r\n') as f:
    print repr(f.write(u'\xe9\n'))
print repr(open('text').read()), repr(io.StringIO(u'a').getvalue()), repr(io.BytesIO('\xff').read())
for action in lambda: io.StringIO().write('a'), lambda: io.open('missing'), lambda: io.open('text').write(u'a'):
    try:
        action()
    except (TypeError, IOError), e:
        print isinstance(e, IOError)
print hashlib.md5('\xff').hexdigest(), hashlib.sha1(u'a').hexdigest()[:8], repr(hashlib.new('sha256', 'a').digest()[:4])
print [(node.tag, node.text) for node in ElementTree.fromstring('<a><b>\xc3\xa9</b><c>plain</c></a>')],
print repr(minidom.parseString('<a>x</a>').firstChild.firstChild.data)
for seed in 1, -2 ** 70, 'text', 2.5:
    random.seed(seed)
    print random.random(), random.randint(1, 100), repr(random.getrandbits(40)), random.sample(range(9), 3)
random.jumpahead(5)
print random.random(), datetime.datetime.strptime('2020-01-02 03.5', '%Y-%m-%d %H.%f')

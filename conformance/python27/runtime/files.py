# The file type: modes, universal newlines, positions, errors and softspace.
import posix
import sys


def attempt(action):
    try:
        print repr(action())
    except (IOError, OSError, ValueError, TypeError, UnicodeError), e:
        print type(e).__name__, e


f = open('data', 'wb')
print f.name, f.mode, f.closed, f.encoding, f.errors, f.softspace, f.newlines, type(f), repr(f)[:31]
print f.write('one\r\ntwo\rthree\nfour\xff'), f.writelines(['\n', 'five', bytearray('!')]), f.tell()
attempt(f.read)
attempt(lambda: f.write(5))
attempt(lambda: f.write(u'\xe9'))
attempt(lambda: f.writelines([1]))
attempt(lambda: f.writelines(3))
print f.close(), f.close(), f.closed, repr(f)[:33]
for action in f.read, f.flush, f.tell, f.fileno, f.next, f.__enter__, lambda: iter(f):
    attempt(action)

print list(open('data')), open('data').readlines(), list(open('data').xreadlines())
with open('data', 'U') as f:
    print [(line, f.newlines) for line in iter(f.readline, '')]
with open('data', 'rU') as f:
    print repr(f.read()), f.newlines
with file('data', mode='r+b') as f:
    print [f.read(2), f.readline(2), f.readline(), f.read(0), f.tell()]
    f.seek(-5, 2)
    target = bytearray(8)
    print f.readinto(target), repr(target), repr(f.read())
    f.seek(3)
    f.truncate()
    f.seek(0, 2)
    f.write('x' * 20000 + '\nend')
    f.seek(0)
    print map(len, f), f.isatty()
with open('data', 'a+') as f:
    print >>f, 'a', 1,
    print f.softspace,
    f.write('!')
    print f.softspace
    f.seek(-7, 2)
    print f.read()

for arguments in [('missing',), ('.',), ('data', ''), ('data', 'z'), ('data', 'wU'), (1,), ('a\0b',), ('no/such', 'w')]:
    attempt(lambda: open(*arguments))
try:
    open(u'missing')
except IOError, e:
    print e.errno, e.strerror, repr(e.filename), e.args


class Shouting(file):
    def write(self, text):
        file.write(self, text.upper())


f = Shouting('data', 'w')
f.write('method ')
print >>f, 'statement'
del f
print open('data').read(),

reader, writer = posix.pipe()
with posix.fdopen(writer, 'w', 0) as f:
    print f.name, f.mode
    f.write('through a pipe')
print posix.fdopen(reader).read()
f = posix.popen('echo hello; exit 3')
print repr(f.read()), f.close()
f = posix.tmpfile()
print f.name, f.mode

print sys.stdin.name, sys.stdout.mode, sys.stderr.name, sys.stdout.encoding, sys.stdout is sys.__stdout__
open('input', 'w').write('first line\n6 * 7\nlast')
sys.stdin = open('input')
print 'pending',
print repr(raw_input('prompt> ')), input(), repr(raw_input())
try:
    raw_input()
except EOFError, e:
    print e
open('script', 'w').write('made = seen + 1\r\nprint __name__\r\n')
seen = 1
execfile('script')
names = {'seen': 10}
execfile('script', names)
print made, names['made']
attempt(lambda: execfile('missing'))

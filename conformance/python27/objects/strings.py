# str as bytes, unicode, and the implicit conversions between them.
# level: 1
import sys


def show(lines):
    for line in lines.strip().split('\n'):
        for source in line.split(' ;; '):
            try:
                print source, '->', repr(eval(source))
            except Exception, error:
                print source, '!!', type(error).__name__, error


class Bytes(str):
    pass


class Text(unicode):
    pass


class Shown(object):
    def __str__(self):
        return u'caf\xe9'

    def __repr__(self):
        return u'shown'


class Both:
    def __str__(self):
        return 'bytes'

    def __unicode__(self):
        return u'\u20ac'


show(r'''
'\xe9\n\'' ;; u'\xe9\u20ac\U0001f600\n' ;; u"'" ;; u'' ;; str.__mro__ ;; unicode.__mro__ ;; basestring() ;; bytes ;; type('a'[0]) ;; u'ab'[0]
'a' + u'b' ;; u'a' + 'b' ;; '\xe9' + u'' ;; 'a' + 1 ;; u'a' + 1 ;; 'a' + bytearray('b') ;; u'ab' * 2 ;; u'a' * 0 ;; u'a\u20acb'[::2] ;; u'ab'[:0]
list(u'a\xe9\u20ac') ;; list('a\xe9') ;; list(Text(u'ab')) ;; list(Bytes('ab')) ;; list(reversed(u'ab')) ;; hasattr('', '__iter__') ;; max(u'ab')
'a' == u'a' ;; 'a' < u'b' ;; '\xe9' < u'b' ;; u'a' in 'abc' ;; 'a' in u'abc' ;; '\xe9' in u'\xe9' ;; 1 in 'a' ;; 1 in u'a' ;; {u'a': 1}['a']
'\xe9'.upper() ;; '\xe9a'.title() ;; '\xe9'.isalpha() ;; '\xa0\x1c'.strip() ;; u'\xa0\x1c'.strip() ;; 'a\x0cb\x85c'.splitlines() ;; u'a\x0cb'.splitlines()
u'\xdf\xe9'.upper() ;; u'\u03a3A\u03a3'.lower() ;; u'ab cD'.title() ;; u'aB'.swapcase() ;; u'aB'.capitalize() ;; u'\xb2'.isdigit() ;; u'1'.isdecimal()
'a b'.split() ;; u'a b'.split() ;; 'a,b'.split(u',') ;; u'a,b'.partition(',') ;; 'a'.rpartition(u'x') ;; 'a'.split(sep=',') ;; 'a'.split(1)
'aa'.replace('a', u'b', 1) ;; 'a'.strip(u'a') ;; 'a'.strip(1) ;; 'ab'.find(u'b') ;; 'ab'.find(buffer('b')) ;; 'a'.find(1) ;; '\xe9'.find(u'a') ;; u'a'.index('b')
'ab'.startswith((u'x', 'a')) ;; u'ab'.endswith('b') ;; 'a'.startswith(1) ;; u'a'.center(3, '*') ;; 'a'.ljust(3, u'*') ;; u'1'.zfill(3) ;; u'\t'.expandtabs(2)
','.join(['a', 'b']) ;; ','.join([u'a']) ;; u','.join([]) ;; u','.join('ab') ;; ','.join(['\xe9', u'b']) ;; ','.join([1]) ;; u','.join([1]) ;; ','.join(1)
'abc'.translate(None, 'b') ;; 'abc'.translate('x' * 256) ;; 'a'.translate('x') ;; u'abc'.translate({97: u'xy', 98: None, 99: 65})
u'\xe9'.encode('utf-8') ;; u'\xe9'.encode() ;; u'\u20ac'.encode('latin-1') ;; u'\u20ac'.encode('ascii', 'replace') ;; u'\ud800'.encode('utf8')
'\xc3\xa9'.decode('utf-8') ;; '\xe9'.decode('utf-8') ;; '\xe9'.decode() ;; '\xe9'.decode('latin1') ;; '\xe9'.encode('utf-8') ;; u'\xe9'.decode('utf-8') ;; ''.decode()
str(u'a') ;; str(u'\xe9') ;; str(Shown()) ;; unicode(Shown()) ;; Shown() ;; unicode(Both()) ;; unicode(1.5) ;; unicode('\xe9') ;; unicode() ;; str(object=1)
unicode('\xe9', errors='ignore') ;; unicode(u'a', 'ascii') ;; unicode(1, 'ascii') ;; unicode(buffer('a')) ;; type(unicode(Text(u'a'))) ;; type(Text(u'a')[:]) ;; str('a', 'ascii')
chr(255) ;; chr(256) ;; chr(1.) ;; unichr(97) ;; unichr(0x110000) ;; ord(u'\u20ac') ;; intern('a') ;; intern(u'a') ;; getattr('', u'join').__name__ ;; getattr('', u'\xe9')
'%s' % u'a' ;; u'%s' % 'a' ;; '%s%s' % ('\xe9', u'a') ;; '\xe9%s' % u'a' ;; '%s' % '\xe9' ;; u'%s' % '\xe9' ;; '%s' % Shown() ;; u'%s' % Both() ;; '%r' % u'\xe9'
'%c' % 233 ;; u'%c' % 233 ;; '%c' % u'\u20ac' ;; '%c' % 256 ;; '%c' % 'ab' ;; '%d %x' % (1.9, 17.5) ;; '%d' % 'a' ;; '%f' % 'a' ;; '%a' % 1 ;; '%5%' % ()
'%#o %#o %#5o %#.4o %#x' % (0, 8, -8, 8, 255) ;; u'%(\xe9)s' % {u'\xe9': 1} ;; '%(a)s' % {'a': u'b'} ;; '%s' % (1 / 3.) ;; '%s %s' % (1,) ;; u'%d' % 1
'{}'.format(u'a') ;; '{}'.format(u'\xe9') ;; u'{}'.format('a') ;; u'{}'.format('\xe9') ;; '{:>3}'.format('\xe9') ;; u'{!s}{!r}'.format(Both(), u'\xe9') ;; '{!a}'.format(1)
'{:>6}'.format(None) ;; '{:>6}'.format(Both()) ;; '{1}'.format(0) ;; format(1, u'3') ;; format(u'a', '3') ;; format('a', u'3') ;; format([1], '^7') ;; format(1, 2)
list('a{0!r:3}'._formatter_parser()) ;; list(u'{a}'._formatter_parser()) ;; 'abc'.__getslice__(-1, 2) ;; hasattr('', 'isidentifier') ;; 'a'['b'] ;; u'\ud800\udc02'.encode('utf-8') ;; '{:c}'.format(256)
str(buffer('abcd', 1, 2)) ;; len(buffer('abc', 5)) ;; buffer('abc')[1] ;; buffer('abc')[::-1] ;; buffer('a') + 'b' ;; buffer('a') * 2 ;; buffer(1) ;; buffer('a', -1)
buffer('a') == buffer('a') ;; buffer('a') < buffer('b') ;; str(buffer(buffer('abcd', 1, 2), 1)) ;; list(buffer('ab')) ;; hash(buffer('a')) == hash('a')
bytearray('ab') ;; str(bytearray('ab')) ;; bytearray(u'a') ;; bytearray(u'\xe9', 'utf-8') ;; bytearray('a b').split() ;; bytearray('a') == 'a' ;; bytearray('a') + 'b'
bytearray('a').decode() ;; bytearray(['a', 98]) ;; bytearray('ab').find('b') ;; bytearray(',').join(['a', 'b']) ;; memoryview('ab')[0] ;; memoryview('ab')[1:].tobytes()
''')

array = bytearray('abc')
array[0] = 'x'
array[1:2] = 'yz'
array.append('!')
array += '?'
print repr(array)

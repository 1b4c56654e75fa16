# re: empty matches, unicode results, templates and every kind of construct.
import re

print re.split('x*', 'axbc'), re.split('(,)|;', 'a,b;c'), re.split(r'\b', 'a b'), re.split(',', u'a,b,c', 1)
print re.sub('x*', '-', 'abxd'), re.subn('', '.', 'ab'), re.sub(r'(\w)(\w)', r'\2\1', 'abcde'), re.sub('a', r'\n', 'a', 1)
print repr(re.sub('a', u'b', 'cat')), repr(re.sub('z', u'b', 'cat')), repr(re.sub('a', lambda m: '\xe9', 'cat'))
print re.findall(r'\b|\w+', 'a::bc'), re.findall('(a)?(b)?', u'ab'), [m.span() for m in re.finditer('a*', 'baac')]
match = re.match(r'(?P<first>\w+) (?P<last>\w+)?(x)?', u'Ada Lovelace')
print match.groups(), match.groups('-'), sorted(match.groupdict().items()), match.group(0, 'last'), match.lastgroup
print repr(match.expand(r'\2, \g<first>')), sorted(match.re.groupindex.items()), type(match), type(match.re)
for pattern, text in [(r'(?i)[a-f]+\d{2,3}?', 'xBeEf1234'), (r'(a|b|)+c', 'abac'), (r'(?<=a)b(?!c)', 'abcab'),
                      (r'(<)?\w(?(1)>|$)', '<a>'), (r'(?iu)(.)\1', u'\xc9\xe9'), (r'(?i)(.)\1', u'\xc9\xe9'),
                      (u'[\u0100\u0200\u0300-\u0310]+', u'a\u0200\u0305'), (r'(?m)^[^\sa]$', 'a\nb'), ('\xe9+', 'a\xe9\xe9'),
                      (r'(?:a|b(?:c|d)|e)*?f', 'abdef'), (r'(?L)\w+', 'ab'), (r'\d+', bytearray('a12'))]:
    found = re.search(pattern, text)
    print found and found.span(),
print
scanner = re.Scanner([(r'\d+', lambda s, token: int(token)), (r'\s+', None), (r'\w+', lambda s, token: token)])
print scanner.scan('12 apples !'), re.escape('a_b.c')
for action in lambda: re.compile('('), lambda: re.match('a', 1), lambda: re.sub('(a)|b', r'\1', 'b'):
    try:
        action()
    except (re.error, TypeError), e:
        print type(e).__name__, e

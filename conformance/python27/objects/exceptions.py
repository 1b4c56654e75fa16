# The exception hierarchy, the message attribute, indexing, and classic instances as exceptions.
# level: 1
import sys


def show(lines):
    for line in lines.strip().split('\n'):
        for source in line.split(' ;; '):
            try:
                print source, '->', repr(eval(source))
            except Exception, error:
                print source, '!!', type(error).__name__, error


import exceptions


class Quiet(Exception):
    def __init__(self, detail):
        self.detail = detail


class Classic:
    pass


class Derived(Classic):
    pass


def changed(error, **attributes):
    for name in attributes:
        setattr(error, name, attributes[name])
    return error


def recurse():
    recurse()


for name in dir(exceptions):
    if not name.startswith('_'):
        print name, [cls.__name__ for cls in getattr(exceptions, name).__mro__[1:-1]]

show(r'''
ValueError() ;; ValueError(1) ;; ValueError(1, 2) ;; ValueError('a').message ;; ValueError(1, 2).message ;; ValueError(1, 2)[1] ;; ValueError(1, 2)[:1] ;; list(ValueError(1, 2))
Quiet(1).args ;; str(Quiet(1)) ;; changed(ValueError('a'), args=[2]).message ;; changed(ValueError('a'), message=2).message ;; ValueError().__traceback__ ;; StopIteration(1).value
unicode(ValueError(u'\xe9')) ;; str(ValueError(u'\xe9')) ;; unicode(ValueError(1, 2)) ;; unicode(KeyError('a')) ;; ValueError('a').__reduce__()
IOError(2, 'gone') ;; str(IOError(2, 'gone')) ;; str(IOError(2, 'gone', 'f')) ;; IOError(2, 'gone', 'f').args ;; IOError(1).errno ;; str(IOError(1, 2, 3, 4)) ;; type(OSError(2, 'gone'))
OSError(2, 'gone', 'f').__reduce__() ;; IOError is OSError ;; FileNotFoundError ;; RecursionError ;; recurse() ;; str(ImportError('a')) ;; SystemExit(2).code
str(UnicodeEncodeError('ascii', u'\xe9', 0, 1, 'why')) ;; str(UnicodeDecodeError('ascii', '\xe9', 0, 1, 'why')) ;; str(UnicodeTranslateError(u'\u20ac', 0, 1, 'why'))
''')

for raised in Derived, Classic(), KeyError, (KeyError, ValueError), 1, object:
    try:
        raise raised
    except (1, None, (Derived, 'text')), caught:
        print 'derived', caught.__class__
    except Exception, caught:
        print 'exception', repr(caught)
    except BaseException:
        print 'never'
    except Classic:
        print 'classic', sys.exc_info()[0]

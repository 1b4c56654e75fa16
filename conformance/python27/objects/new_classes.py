# New-style classes under 2.7's rules: __metaclass__, the old special methods, and none of the new.
# level: 1
import sys


def show(lines):
    for line in lines.strip().split('\n'):
        for source in line.split(' ;; '):
            try:
                print source, '->', repr(eval(source))
            except Exception, error:
                print source, '!!', type(error).__name__, error


class Meta(type):
    def __new__(cls, name, bases, body):
        print 'making', name, sorted(body)
        return type.__new__(cls, name, bases, body)


class Made:
    __metaclass__ = Meta

    def __init__(self):
        self.x = 1


class Heir(Made):
    pass


class Equal(object):
    def __eq__(self, other):
        return True


class Old(object):
    def __nonzero__(self):
        return 0

    def __div__(self, other):
        return 'div'

    def __getslice__(self, start, stop):
        return start, stop

    def __getitem__(self, key):
        return key

    def __len__(self):
        return 5

    def next(self):
        return 'next'


class New(object):
    def __bool__(self):
        return False

    def __next__(self):
        pass

    def __truediv__(self, other):
        pass

    def __init_subclass__(cls):
        print 'never called'

    def __set_name__(self, owner, name):
        print 'never called'

    def __class_getitem__(cls, key):
        pass


class Newer(New):
    member = New()
    fixed = property()


class Listed(list):
    def __getitem__(self, key):
        return 'overridden'


def function(a, b=1):
    'Documented.'
    return missing


def generator():
    yield 1


show(r'''
Heir ;; int ;; type(None) ;; ValueError ;; int.__module__ ;; type(iter([])) ;; type({}.iteritems()) ;; type(Heir.__dict__) ;; type(xrange(1)) ;; dir(object)
hasattr(int, "__lt__") ;; hasattr(Equal, "__ge__") ;; int == int != long ;; type(hash(int)) ;; Equal() == 1 ;; Equal() != Equal() ;; type(hash(Equal())) ;; Heir.__qualname__ ;; list[int] ;; int | str ;; object(1) ;; Equal(1) ;; super()
bool(Old()) ;; Old() / 1 ;; next(Old()) ;; Old()[:] ;; Old()[-1:2L] ;; Old()[::] ;; Old()[.5:] ;; Listed([1, 2])[:1] ;; Listed([1, 2])[::1]
bool(New()) ;; next(New()) ;; New() / 1 ;; New[1] ;; Newer().fixed ;; setattr(Newer(), 'fixed', 1) ;; setattr(int, 'x', 1) ;; setattr(object(), 'x', 1) ;; sys.missing
function.func_name ;; function.func_defaults ;; function.func_doc ;; function.func_dict ;; function.func_closure ;; function.func_code.co_argcount ;; function.__annotations__
function() ;; function(1, 2, 3) ;; function(b=1) ;; function(1, a=1) ;; function(1, c=1) ;; function(*1) ;; function(**1) ;; function(1) ;; generator(1) ;; missing
generator().next() ;; generator().__next__ ;; generator().throw(KeyError, 'a') ;; staticmethod(len)('') ;; Heir.__init__ ;; Heir.__init__(1) ;; len(1, 2) ;; [].append()
hasattr(Newer(), 'fixed') ;; apply(function, (1, 2, 3)) ;; apply(dict, (), {'a': 1}) ;; None[0] ;; {1}[0] ;; [].sort(1, 2, 3, 4) ;; sys
''')

try:
    class Wrong(1):
        pass
except TypeError, error:
    print str(error).split('\n')[0]

__metaclass__ = type


class Implicit:
    pass


print type(Implicit)

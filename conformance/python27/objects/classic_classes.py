# Classic classes: lookup, special methods found on instances, coercion and unbound methods.
# level: 1
import sys


def show(lines):
    for line in lines.strip().split('\n'):
        for source in line.split(' ;; '):
            try:
                print source, '->', repr(eval(source))
            except Exception, error:
                print source, '!!', type(error).__name__, error


class Empty:
    pass


class Base:
    'Documented.'
    shared = 1

    def method(self, argument=None):
        return 'Base.method'

    @staticmethod
    def static():
        return 'static'

    @classmethod
    def made(cls):
        return cls.__name__


class Left(Base):
    pass


class Right(Base):
    shared = 2


class Diamond(Left, Right):
    pass


class Mixed(Diamond, object):
    pass


class Logged:
    def __getattr__(self, name):
        print '   asked for', name
        raise AttributeError(name)


class Metres:
    def __init__(self, count):
        self.count = count

    def __coerce__(self, other):
        return self.count, other


class Reflects:
    def __radd__(self, other):
        return 'radd'

    def __div__(self, other):
        return 'div'

    def __truediv__(self, other):
        return 'truediv'

    def __bool__(self):
        return False


class Sliced:
    def __len__(self):
        return 10

    def __getitem__(self, key):
        return key


class Counts:
    def __init__(self):
        self.left = 2

    def __iter__(self):
        return self

    def next(self):
        self.left -= 1
        if self.left < 0:
            raise StopIteration
        return self.left


show(r'''
type(Base) ;; type(Base()) ;; type(Mixed) ;; str(Base) ;; Base().__class__.__name__ ;; Base.__class__ ;; Base.__mro__ ;; Base.__bases__ ;; Base.__doc__ ;; Left.__doc__
sorted(Base.__dict__) ;; dir(Left) ;; dir(Empty()) ;; Empty().__dict__ ;; Empty.__init__ ;; Empty().__repr__ ;; Empty.__call__ ;; Empty.__new__ ;; Empty.__hash__
Diamond.shared ;; Mixed.shared ;; [c.__name__ for c in Mixed.__mro__] ;; Mixed().__dict__ ;; Mixed().made() ;; Left.made() ;; Left().static() ;; type('T', (Base,), {})
isinstance(Base, type) ;; isinstance(Base, object) ;; isinstance(Left(), object) ;; isinstance(Mixed(), Base) ;; issubclass(Base, object) ;; issubclass(Left, (int, Base))
Empty(1) ;; Metres() ;; Metres(1, 2) ;; Base().method(1, 2) ;; Empty()() ;; callable(Empty()) ;; callable(Empty) ;; super(Base, Left())
len(Empty()) ;; Empty()[0] ;; iter(Empty()) ;; next(Empty()) ;; 1 in Empty() ;; -Empty() ;; Empty() + 1 ;; int(Empty()) ;; float(Empty()) ;; hex(Empty()) ;; [][Empty()]
bool(Logged()) ;; Logged() + 1 ;; 1 * Logged() ;; type(hash(Logged())) ;; list(Logged()) ;; Logged() == 1
Metres(6) + 1 ;; 1 - Metres(6) ;; Metres(7) / 2 ;; Metres(2) < 3 ;; cmp(3, Metres(3)) ;; coerce(Metres(1), 2) ;; Metres(2) * 'ab'
Reflects() + Reflects() ;; [] + Reflects() ;; Reflects() / 1 ;; bool(Reflects()) ;; list(Counts()) ;; 1 in Counts() ;; zip(Counts(), 'ab') ;; tuple(Counts())
Sliced()[:] ;; Sliced()[-2:3] ;; Sliced()[1:2:] ;; Sliced()['a':] ;; Sliced()[1:2, 3] ;; 3 in Sliced() ;; list(reversed(Sliced()))[:2]
Base.method ;; Left.method ;; Base.method(Left()) ;; Left.method(Base()) ;; Base.method() ;; Base.method(1) ;; Base.method(self=Base()) ;; Mixed.method(Base())
Base.method == Left.method ;; Base.method is Base.method ;; Left.method.im_class is Left ;; Base.method.im_self ;; Base.method.__name__ ;; Left.made.im_self is Left
type(Base.method) ;; type(Base.method)(len, 'abc')() ;; type(Base.method)(len, None, str)('ab') ;; type(Base.method)(len, None) ;; Base.method.func_defaults
type(Base)('Made', (Base,), {})().method() ;; type(type(Base)('New', (object,), {})) ;; type(Base())(Metres, {'count': 3}).count
''')


def changes():
    class Stored:
        borrowed = Base.method
    class Heir(Base):
        borrowed = Base.method
    print Stored().borrowed, Heir().borrowed()

    Heir.__dict__['added'] = 1
    Heir.__dict__.update(other=2)
    exec 'def executed(self): return 3' in Heir.__dict__
    print Heir().added, Heir.other, Heir().executed()
    Heir.__bases__ = (Right,)
    Heir.__name__ = 'Renamed'
    print Heir.shared, Heir

    # The loop is hot before each change.
    heir = Heir()
    Heir.__add__ = lambda self, other: 'class'
    for turn in range(400):
        if turn == 100:
            heir.__add__ = lambda other: 'instance'
        elif turn == 200:
            Heir.level = property(lambda self: 'property', lambda self, value: sys.exit())
        elif turn == 300:
            Heir.__setattr__ = lambda self, name, value: None
        heir.level = turn
        result = heir + 1, heir.level, Right.method(heir)
        if turn % 100 == 1:
            print result
    try:
        for receiver in [heir] * 200 + [Base()]:
            Right.method(receiver)
    except TypeError, error:
        print error

    class Mortal:
        def __del__(self):
            print 'finalized'
    Mortal()


changes()


def count_instances(objects):
    found = [0, 0, 0]
    for each in objects:
        found[0] += isinstance(each, Right)
        found[1] += isinstance(each, (Left, int))
        found[2] += isinstance(each, object)
    return found


print count_instances([Diamond()] * 1500 + [Base(), Mixed(), Right(), 1, Base, Left()] * 1500)

# How sys.excepthook shows each kind of exception, and what is said of those that cannot be raised.
import sys

sys.stderr = sys.stdout


class Old:
    def __str__(self):
        return 'an old one'


class Unprintable(Exception):
    def __str__(self):
        raise ValueError


class Fragile(object):
    def __repr__(self):
        return '<fragile>'

    def __del__(self):
        raise KeyError('gone')


for error in [Old(), Unprintable(), ValueError(), KeyError('k'), IOError(2, 'lost', 'name'), ValueError(u'\xe9'),
              SyntaxError('bad', ('file.py', 3, 9, '    x = = 1\n')), SyntaxError('bare'),
              SyntaxError('no caret', (None, 1, None, 'text'))]:
    try:
        raise error
    except:
        sys.excepthook(*sys.exc_info())
Fragile()
sys.displayhook(None)
sys.displayhook(u'shown')
print _
sys.tracebacklimit = 0
sys.excepthook = lambda *triple: 1 / 0
raise KeyboardInterrupt

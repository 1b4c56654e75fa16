# Packages, implicit and explicit relative imports, reload, hooks and imp.
import imp
import posix
import sys

sys.dont_write_bytecode = True
sys.path.insert(0, '')


def write(path, text=''):
    with open(path, 'w') as f:
        f.write(text)


def attempt(source):
    try:
        exec source in {'__name__': '__main__'}
    except (ImportError, ValueError, TypeError, SystemError, ZeroDivisionError), e:
        print type(e).__name__, e


for folder in 'shop', 'shop/stock', 'bare':
    posix.mkdir(folder)
write('helper.py', 'where = "top"')
write('only_top.py')
write('bare/inside.py')
write('shop/__init__.py', '__all__ = ["helper"]')
write('shop/helper.py', 'where = "shop"')
write('shop/implicit.py', 'import helper, only_top\nprint helper.where, __package__')
write('shop/absolute.py', 'from __future__ import absolute_import\nimport helper\nprint helper.where')
write('shop/stock/__init__.py', 'from .. import helper\nfrom ..helper import where\nfrom . import count')
write('shop/stock/count.py', 'print __name__, __file__')
write('shop/far.py', 'from ... import x')
write('broken.py', '1 / 0')
write('ping.py', 'import pong\nvalue = 1')
write('pong.py', 'from ping import value')
write('swap.py', 'import sys\nsys.modules[__name__] = 42')

import shop.implicit, shop.absolute, shop.stock, swap
print shop.__path__, shop.__file__, shop, sys, swap, shop.stock.where
print sorted((name, module is None) for name, module in sys.modules.items() if name.startswith('shop'))
print sorted(vars(sys.modules['helper']))
for source in ['import missing', 'import shop.missing.deeper', 'from shop import missing', 'import bare.inside',
               'import helper.part', 'from . import helper', 'import shop.far', 'import broken', 'import ping',
               '__import__("")', '__import__("a/b")', '__import__(1)', '__import__("shop", {}, {}, [1])',
               'import builtins', 'import _thread', 'import _operator', 'reload(1)',
               'from shop import *; print helper.where', 'print __import__(u"shop.stock").__name__']:
    attempt(source)
print 'broken' in sys.modules, 'ping' in sys.modules

import helper
write('helper.py', 'added = where * 2')
print reload(helper) is helper, helper.where, helper.added
print hasattr(sys, 'setdefaultencoding'), hasattr(reload(sys), 'setdefaultencoding'), sys.path[0] == ''
sys.setdefaultencoding('utf-8')
print repr(u'' + '\xc3\xa9'), sys.getdefaultencoding()


class Finder(object):
    def find_module(self, name, path=None):
        return self if name.startswith('virtual') else None

    def load_module(self, name):
        module = sys.modules[name] = imp.new_module(name)
        module.__path__ = []
        return module


sys.meta_path.append(Finder())
import virtual.child
empty = imp.new_module('empty')
print virtual.child, sorted(vars(empty).items())

f, path, description = imp.find_module('only_top')
print f.name, path, description, imp.load_module('renamed', f, path, description)
print imp.find_module('shop'), imp.find_module('sys'), imp.find_module('helper', ['shop'])[1:]
print imp.load_source('again', 'shop/helper.py').where, imp.is_builtin('sys'), imp.is_builtin('nothing')
attempt('import imp; imp.find_module("sys", ["shop"])')
imp.acquire_lock()
print imp.lock_held(), imp.release_lock(), imp.lock_held()

import __builtin__
original = __import__


def watching(name, globals=None, locals=None, fromlist=None):
    print 'importing', name, fromlist
    return original(name, globals, locals, fromlist)


__builtin__.__import__ = watching
from shop import stock

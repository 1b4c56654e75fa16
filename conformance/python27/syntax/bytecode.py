# variant: --opcodes classic
# The code that `classic` gives just as CPython 2.7 does.
import dis
import inspect
import opcode

for source in ('a = b[:], b[c:], b[:c], b[c:d], b[c:d:e], `a`', 'a[:] = a[b:] = c; del a[:b], a[b:c]', 'a[b:c] += d',
               'a[b] /= c; a.b -= 1', 'a.b(c, d=e); f(*g); f(**g); f(a, b=c, *d, **e)', 'a = {b: c, 1: 2}, [1, 2, 3], {d}',
               'import a.b; from c import d as e, f; from g import *', 'exec a in b, c', 'a = b < c < d',
               'a = [b for b in c]', 'a, b = c; print a, -b,', 'raise a, b, c'):
    code = compile(source, '', 'exec')
    print source, code.co_names
    dis.dis(code.co_code[:-4] if 'raise' not in source else code.co_code[:12])


def outer(cell):
    def inner(a, (b, (c, d))=1, e=cell):
        return cell
    return inner


print repr(outer.func_code.co_code), inspect.getargspec(outer(2))
print [opcode.opmap[name] for name in 'PRINT_ITEM', 'SLICE+2', 'EXTENDED_ARG'], opcode.HAVE_ARGUMENT, opcode.hascompare
print [repr(compile(text, '', 'exec').co_lnotab) for text in '\n' * 300 + 'a', 'a\n' + '\n' * 300 + 'b', 'a,' * 9 + 'a' + '.a' * 90 + '\nb']

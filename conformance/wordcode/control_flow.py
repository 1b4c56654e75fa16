# Branches, loops and method calls read as they do in CPython 3.8.
import dis


def branch(a, b):
    if a < b:
        return a
    elif a is b or not b:
        return b
    return a if b else -a


def count_down(n):
    while n > 0:
        n -= 1
    return n


def collect(items, sink):
    for key, value in items:
        if not key:
            continue
        sink.append(value[key])
    return sink.pop().strip(" ")


def short_circuit(a, b):
    return a and b, a or b, 0 < a < b


for function in branch, count_down, collect, short_circuit:
    print(function.__name__, function.__code__.co_names, function.__code__.co_consts)
    for instruction in dis.get_instructions(function):
        print(instruction.offset, instruction.opcode, instruction.opname, instruction.arg, instruction.argrepr)

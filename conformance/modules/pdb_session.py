# level: 2
import io
import pdb
import sys


def countdown(start):
    while start:
        yield start
        start -= 1
    return "done"


def total(start):
    result = 0
    for number in countdown(start):
        result += number
    return 100 // result


def debugger(commands):
    session = pdb.Pdb(stdin=io.StringIO(commands.replace("; ", "\n") + "\n"), stdout=sys.stdout, nosigint=True, readrc=False)
    session.use_rawinput = False
    return session


print(debugger("next; step; step; args; where; up; p result; down; return; next; next; continue").runcall(total, 2))
print(debugger("break 17, number == 2; continue; !result = 7; display result; next; list; clear 1; continue").runcall(total, 3))
print(debugger("next; until 18; jump 15; next; p result; tbreak countdown; continue; next; next; next; next; next; continue").runcall(total, 1))
try:
    total(0)
except ZeroDivisionError as error:
    session = debugger("p start, result; longlist; up; quit")
    session.reset()
    session.interaction(None, error)

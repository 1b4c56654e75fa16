# time-scale: 3
"""python's own options, as a child process shows them."""
import os
import subprocess
import sys


def write(path, text):
    os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
    with open(path, "w") as file:
        file.write(text)


def run(*arguments, input="", errors=True, **environment):
    done = subprocess.run([sys.executable, *arguments], input=input, capture_output=True, text=True, errors="replace",
                          env=os.environ | environment)
    print(arguments, environment, "->", done.returncode)
    print(done.stdout + (done.stderr.replace(sys.executable, "python") if errors else ""), end="")


show = "import sys; print(__name__, sys.argv, sys.path[0], __package__)"
write("tools/script.py", show + "; print(__file__)")
write("app/__main__.py", show)
write("app/__init__.py", "")
write("skipped.py", "not python\nraise SystemExit(__import__('sys')._getframe().f_lineno)")
write("extra/found.py", "print('found')")
run("-c", show, "-O", "--help")
run("tools/script.py", "-c", "x")
run("--", "tools/script.py")
run("-m", "app", "a")
run("-mtools.script")
run("app", "b")
run("-", "c", input=show + "; print(__file__)")
run(input=show)
run("-x", "skipped.py")
run("-Ic", "import sys; print(sys.flags, '' in sys.path)")
run("-bbBOOsSu", "-Xkey=1", "-X", "bare", "-c", "import sys; assert 0; print(sys.flags, sys._xoptions, sys.warnoptions)")
run("-c", "import found", PYTHONPATH="extra")
run("-E", "-c", "import sys; print(sys.flags.optimize)", PYTHONOPTIMIZE="2")
run("-W", "ignore", "-c", "import sys, warnings; warnings.warn('x'); print(sys.warnoptions)", PYTHONWARNINGS="error")
run("-c", "print('\\xe9\\u20ac')", PYTHONIOENCODING="ascii:backslashreplace")
run("-c", "import sys; print(sys.flags.hash_randomization)", PYTHONHASHSEED="0")
run("-c", "pass", errors=False, PYTHONHASHSEED="many")
for code in ["exit()", "exit(7)", "raise SystemExit(257)", "raise SystemExit('bye')", "x = 1\nprint(x + [][x])", "if",
             "raise KeyboardInterrupt", "import os; print(1); os.close(1)"]:
    run("-c", code)
for code in ["import warnings; warnings.warn('quoted')", "import _warnings; _warnings.warn('quoted')", "1 is 1",
             "import traceback; traceback.print_stack()"]:
    run("-c", code)
write("failing.py", "import os\nos.environ['ABSENT']")
run("-m", "failing")
run("absent.py")
run("-m", "absent")
run("extra")
for bad in [["-Z"], ["-c"], ["--no-such-option"]]:
    run(*bad, errors=False)
run("-i", "-c", "x = 6", input="x * 7\ndef f():\n    return _\n\nf() + 1\n1 / 0\nexit(4)\n", errors=False)

reader, writer = os.pipe()
os.close(reader)
print("closed pipe:", subprocess.run([sys.executable, "-Ec", "while True: print(1)"], stdout=writer,
                                     stderr=subprocess.DEVNULL).returncode)

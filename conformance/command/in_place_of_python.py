# time-scale: 3
"""The ways in which a system starts python: #! lines, zip files, and the variables that shape caches and streams."""
import os
import subprocess
import sys
import zipfile


def run(*command, input="", **environment):
    done = subprocess.run(command, input=input, capture_output=True, text=True, env=os.environ | environment)
    print(done.returncode, done.stdout, end="")


def python(*arguments, **options):
    run(sys.executable, *arguments, **options)


def write(path, text):
    with open(path, "w") as file:
        file.write(text)
    os.chmod(path, 0o755)


show = "import sys; print(sys.argv, sys.flags.isolated, sys.flags.optimize)\n"
os.symlink(sys.executable, "python")
write("direct", f"#!{os.path.abspath('python')} -IO\n{show}")
write("through-env", f"#!/usr/bin/env python\n{show}")
run("./direct", "--help", "-c")
run("./through-env", "--opcodes", "run", PATH=os.getcwd())
with open("app.pyz", "wb") as file:
    file.write(b"#!/usr/bin/env python\n")
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("__main__.py", "import helper")
        archive.writestr("helper.py", show)
python("app.pyz", "-V")

write("cached.py", "")
python("-c", "import cached", PYTHONDONTWRITEBYTECODE="1")
python("-Bc", "import cached")
python("-Sc", "import cached", PYTHONPYCACHEPREFIX="elsewhere")
print(os.path.exists("__pycache__"), [name[:7] for _, _, names in os.walk("elsewhere") for name in names if "cached" in name])
python("-Pc", "import cached")
python("-c", "import os; print(1); os.write(1, b'2\\n')", PYTHONUNBUFFERED="1")
python("-c", "import os; print(1); os.write(1, b'2\\n')")
python("-c", "print(hash('a'), {'a', 'b', 'c'})", PYTHONHASHSEED="7")
write("start.py", "greeting = __file__")
python("-i", input="greeting\n'__file__' in globals()\n", PYTHONSTARTUP="start.py")
python("-iE", input="'greeting' in globals()\n", PYTHONSTARTUP="start.py")
python("-i", input="import sys; sys.excepthook = None\n1 / 0\n'alive'\n")
python("-m", "site", "--user-base", "--user-site", PYTHONUSERBASE="/base")
python("-s", "-m", "site", "--user-base", PYTHONUSERBASE="/base")

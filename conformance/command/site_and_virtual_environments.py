# time-scale: 3
import os
import subprocess
import sys
import venv

venv.create("env", symlinks=True)
packages = os.path.abspath("env/lib/python3.13/site-packages")
os.makedirs("linked")
os.makedirs("user/lib/python3.13/site-packages")
for path, text in {
    f"{packages}/installed.py": "",
    f"{packages}/paths.pth": f"# comment\n\n{os.getcwd()}/linked\nmissing\nimport sys; sys.marks = ['pth']\n",
    f"{packages}/.hidden.pth": "import absent",
    f"{packages}/sitecustomize.py": "import sys; sys.marks.append('customized')",
    "linked/reached.py": "",
    "user/lib/python3.13/site-packages/usercustomize.py": "print('user customized')",
}.items():
    with open(path, "w") as file:
        file.write(text)


def run(python, *arguments):
    sys.stdout.flush()
    subprocess.run([python, *arguments], env=os.environ | {"PYTHONUSERBASE": os.path.abspath("user")}, check=True)


run("env/bin/python", "-c", """
import installed, reached, site, sys, sysconfig
print(sys.prefix, sys.prefix != sys.base_prefix, sys.path[-2:], sys.marks[-1], site.ENABLE_USER_SITE)
print(site.getsitepackages(), sysconfig.get_path('purelib'), sys.executable)""")
run(sys.executable, "-c", "import site; print(site.ENABLE_USER_SITE, site.getusersitepackages(), exit, help)")
run(sys.executable, "-s", "-c", "import site; print(site.ENABLE_USER_SITE)")
run(sys.executable, "-S", "-c", "import builtins, sys; print('site' in sys.modules, hasattr(builtins, 'exit'))")

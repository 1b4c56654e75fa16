"""Makes a virtual environment, in which pip installs, lists and removes a wheel that is built here."""

import base64
import hashlib
import subprocess
import sys
import zipfile

INFO = "greeter-1.0.dist-info"
FILES = {
    "greeter/__init__.py": "import sys\ndef main():\n    print('hello', sys.argv[1], sys.prefix != sys.base_prefix)\n",
    f"{INFO}/METADATA": "Metadata-Version: 2.1\nName: greeter\nVersion: 1.0\nRequires-Python: >=3.13\n",
    f"{INFO}/WHEEL": "Wheel-Version: 1.0\nGenerator: venv_pip\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    f"{INFO}/entry_points.txt": "[console_scripts]\ngreet = greeter:main\n",
}


def build_wheel(path: str) -> None:
    record = f"{INFO}/RECORD,,\n"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as wheel:
        for name, text in FILES.items():
            wheel.writestr(name, text)
            digest = base64.urlsafe_b64encode(hashlib.sha256(text.encode()).digest()).decode().rstrip("=")
            record += f"{name},sha256={digest},{len(text)}\n"
        wheel.writestr(f"{INFO}/RECORD", record)


def run(*command: str) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.strip()


def main() -> None:
    pip = ("env/bin/pip", "--isolated", "--disable-pip-version-check", "--no-cache-dir")
    build_wheel("greeter-1.0-py3-none-any.whl")
    run(sys.executable, "-m", "venv", "env")
    print(run(*pip, "install", "--no-index", "--find-links", ".", "greeter").splitlines()[-1])
    print(run("env/bin/greet", "world"), run(*pip, "freeze"), run(*pip, "check"))
    print(run("env/bin/python", "-c", "from importlib.metadata import version; print(version('greeter'))"))
    print(run(*pip, "uninstall", "--yes", "greeter").splitlines()[-1])
    print(run("env/bin/python", "-c", "from importlib.util import find_spec; print(find_spec('greeter'))"))


if __name__ == "__main__":
    main()

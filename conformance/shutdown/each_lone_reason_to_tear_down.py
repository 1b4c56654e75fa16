"""Exit may leave objects alone only if nothing would notice. Each of these programs has just one thing that would."""
import subprocess
import sys

for program in [
    "import _weakref; keep = _weakref.ref(type('C', (), {}), lambda dead, show=print: show('callback'))",
    "def steps(show=print):\n try: yield\n finally: show('generator')\nkeep = steps(); next(keep)",
    "keep = open(1, 'w', closefd=False); keep.write('unflushed\\n')",
    "import sys; sys.stdout.write('replaced\\n'); sys.stdout = None",
    "import sys; sys.stdout.buffer.write(b'bytes\\n')",
    "class C: pass\nkeep = C(); C.__del__ = lambda self, show=print: show('late finalizer')",
]:
    print(subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout.split())

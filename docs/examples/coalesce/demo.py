# pycore run --parser pgen --plugin ./coalesce.so demo.py
# pycore run --parser pgen --plugin ./coalesce.so --opcodes stack demo.py
import traceback

settings = {"retries": 0}
print(settings.get("retries") ?? 3, settings.get("colour") ?? settings.get("color") ?? "blue")
try:
    print(settings.get("size") ?? 1 / 0)
except ZeroDivisionError:
    print(*traceback.format_exc().splitlines()[2:], sep="\n")
try:
    compile("a ?? b = 1", "<text>", "exec")
except SyntaxError:
    print("not a target")

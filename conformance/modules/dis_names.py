# However dis is first used, all of its names are there.
import subprocess
import sys

for program in (
    "import dis; print(dis.COMPILER_FLAG_NAMES[32], dis.pretty_flags(3))",
    "from dis import *; print(callable(dis), callable(get_instructions), 'opmap' in dir())",
    "import inspect, dis; print(inspect.CO_COROUTINE, 'Bytecode' in dir(dis), 'dis' in dis.__all__)",
    "import dis; dis.dis = 1; print(callable(dis.code_info), dis.dis, hasattr(dis, 'absent'))",
):
    print(subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout, end="")

# pycore run --plugin ./square.so demo.py
# pycore run --opcodes stack --plugin ./square.so demo.py
import dis


def area(side: float) -> float:
    return side * side


print([area(side) for side in (3, 1.5, 2**70)])
print("SQUARE" in [instruction.opname for instruction in dis.get_instructions(area)])

"""Assembles a program for a small 16-bit computer and runs it: text to words, decoding and an if/elif chain."""

MNEMONICS = ("halt", "set", "move", "add", "sub", "mul", "load", "store", "inc", "less", "jump", "jnz")
SOURCE = """
        set r1 0        ; fill memory with scrambled numbers
        set r2 150
        set r3 181
fill:   mul r0 r3
        inc r0 77
        store r0 r1
        inc r1 1
        move r4 r1
        less r4 r2
        jnz r4 fill
pass:   set r1 0        ; bubble the largest to the end
        inc r2 -1
step:   load r5 r1
        move r3 r1
        inc r3 1
        load r6 r3
        move r4 r5
        less r4 r6
        jnz r4 next
        store r6 r1
        store r5 r3
        inc r7 1
next:   inc r1 1
        move r4 r2
        sub r4 r1
        jnz r4 step
        inc r1 -1
        jnz r1 pass
        halt
"""


def assemble(source: str) -> list[int]:
    labels: dict[str, int] = {}
    statements: list[list[str]] = []
    for line in source.splitlines():
        label, _, text = line.partition(";")[0].rpartition(":")
        if label:
            labels[label] = len(statements)
        if text.strip():
            statements.append(text.split())
    words = []
    for mnemonic, *operands in statements:
        values = [labels[text] if text in labels else int(text.lstrip("r")) for text in operands]
        register, operand = ([0, 0] + values)[-2:]
        words.append(MNEMONICS.index(mnemonic) << 20 | register << 16 | operand & 0xFFFF)
    return words


class Computer:
    def __init__(self, program: list[int]) -> None:
        self.program = program
        self.registers = [0] * 8
        self.memory = [0] * 256
        self.counter = self.cycles = 0

    def fetch(self) -> tuple[str, int, int]:
        word = self.program[self.counter]
        self.counter += 1
        return MNEMONICS[word >> 20], word >> 16 & 0xF, word & 0xFFFF

    def step(self) -> bool:
        name, target, operand = self.fetch()
        registers = self.registers
        self.cycles += 2 if name in ("load", "store", "mul") else 1
        if name == "set":
            registers[target] = operand
        elif name == "move":
            registers[target] = registers[operand]
        elif name == "add":
            registers[target] += registers[operand]
        elif name == "sub":
            registers[target] -= registers[operand]
        elif name == "mul":
            registers[target] *= registers[operand]
        elif name == "load":
            registers[target] = self.memory[registers[operand]]
        elif name == "store":
            self.memory[registers[operand]] = registers[target]
        elif name == "inc":
            registers[target] += operand
        elif name == "less":
            registers[target] = int(registers[target] < registers[operand])
        elif name == "jump" or (name == "jnz" and registers[target]):
            self.counter = operand
        registers[target] &= 0xFFFF
        return name != "halt"


def main() -> None:
    cycles = swaps = 0
    for seed in range(15):
        computer = Computer(assemble(SOURCE))
        computer.registers[0] = seed
        while computer.step():
            pass
        assert computer.memory[:150] == sorted(computer.memory[:150])
        cycles += computer.cycles
        swaps += computer.registers[7]
    print(cycles, swaps, computer.memory[:4])


if __name__ == "__main__":
    main()

# pycore run --parser pgen --plugin ./repeat_until.so demo.py
# pycore run --parser pgen --plugin ./repeat_until.so --opcodes stack demo.py
number = 27
steps = 0
repeat:
    number = 3 * number + 1 if number % 2 else number // 2
    steps += 1
until number == 1
print(steps)

"""Hot reads and writes of a dict and a set agree with a list of pairs, when keys collide and buckets are deleted."""
import random

rng = random.Random(5)
# Many share their low bits, some their whole hash, and some are equal without being the same object.
keys = [n << 10 for n in range(12)] + [-1, -2, 0, 2**61 - 1, 2**61, 1, 1.0, True, 1024.0]
keys += [f"k{n}" for n in range(8)] + [f"k{n}" for n in range(8)]
table, members, pairs, wrong, hits = {}, set(), [], 0, 0
for step in range(20000):
    key = rng.choice(keys)
    pair = next((each for each in pairs if each[0] == key), None)
    wrong += table.get(key, "none") != (pair[1] if pair else "none") or (key in table) != bool(pair)
    wrong += (key not in members) == bool(pair)
    if pair:
        hits += 1
        wrong += table[key] != pair[1]
    if pair and rng.random() < 0.4:
        del table[key]
        members.remove(key)
        pairs.remove(pair)
    else:
        table[key] = step
        members.add(key)
        if pair:
            pair[1] = step
        else:
            pairs.append([key, step])
print(wrong, hits, list(table.items()) == [tuple(pair) for pair in pairs])
print(table)

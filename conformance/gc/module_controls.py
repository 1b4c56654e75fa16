import sys

sys.path.append(sys.path[0] + "/../_support")
from preamble import show as attempt

import gc

print(gc.isenabled(), gc.get_threshold(), gc.get_debug(), len(gc.get_count()), sorted(gc.get_stats()[0]))
attempt(lambda: gc.collect(3))
attempt(lambda: gc.get_objects(3))
print([gc.is_tracked(value) for value in (1, "a", [], {}, {1: []}, int, attempt, object())])

inner = []
holder = [inner, 1]
print(gc.get_referents(holder), any(found is holder for found in gc.get_referrers(inner)))
print(any(found is holder for found in gc.get_objects()))

gc.collect()
gc.callbacks.append(lambda phase, details: print(phase, details))
gc.set_debug(gc.DEBUG_SAVEALL)
inner.append(inner)
del inner, holder
gc.collect()
gc.set_debug(0)
gc.callbacks.clear()
print(gc.garbage)

gc.freeze()
gc.garbage.clear()
print(gc.get_freeze_count() > 0, gc.collect())
gc.unfreeze()
print(gc.get_freeze_count(), gc.collect())


class Counted:
    finalized = 0

    def __del__(self):
        Counted.finalized += 1


for threshold in (0, 100):
    gc.set_threshold(threshold)
    for _ in range(20000):
        cycle = Counted()
        cycle.me = cycle
    print(threshold, Counted.finalized > 10000)

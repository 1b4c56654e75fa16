// Consuming an iterator without a round trip for each item. A generator that is given a sink offers it what it yields,
// and carries straight on if the sink takes it.
#pragma once

#include "pycore/iterating.h"

namespace pycore {

struct Sink {
    // It must run no Python code, release nothing and raise nothing. It may refuse any item.
    bool (*accept)(Thread&, Sink&, Value item);
};

// As the `next` slot.
Result<Owned> generator_next_refused(Thread& thread, Value generator, Sink& sink);

// Offers items to `accept`, which keeps a Sink's rules. Gives the first that it refuses, or empty at the end.
template <class Accept>
PYCORE_INLINE Result<Owned> drain(Thread& thread, Value iterator, Accept accept) {
    struct Bound : Sink {
        Accept& function;
    } sink{{[](Thread&, Sink& self, Value item) -> bool { return static_cast<Bound&>(self).function(item); }}, accept};
    for (bool is_generator = iterator.has_exact_kind(Kind::Generator);;) {
        Owned item = TRY(is_generator ? generator_next_refused(thread, iterator, sink) : draw(thread, iterator));
        if (!item || !accept(item))
            return item;
        TRY(thread.poll());
    }
}

}  // namespace pycore

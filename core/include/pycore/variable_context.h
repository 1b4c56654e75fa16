// The layout of a contextvars.Context, for modules that read a context variable on a hot path.
#pragma once

#include "pycore/dict.h"
#include "pycore/operations.h"
#include "pycore/threading.h"

namespace pycore {

struct VariableContext : Object {
    Ref<Dict> values;  // By variable. Copies of a context share it until either is changed.
};

// Reads one variable in the current context, and remembers where it lay.
class VariableReader {
public:
    // Empty if the variable is not set.
    Value read(Thread& thread, Value variable) {
        Value context = thread.details->context;
        if (!context)
            return {};
        const Dict& values = *context.as<VariableContext>().values;
        if (position_ < values.entry_count && values.entries[position_].key == variable) [[likely]]
            return values.entries[position_].value;
        // Variables hash and compare by identity, so this cannot fail.
        const DictEntry* entry = values.find(thread, variable, hash_identity(variable)).take();
        if (!entry)
            return {};
        position_ = entry - values.entries;
        return entry->value;
    }

private:
    size_t position_ = 0;
};

}  // namespace pycore

#pragma once

#include "pycore/code.h"

namespace pycore {

// Calls `visitor` on the code and, wherever it gives true, on the code among the constants. Packed code is left packed.
template <class Visitor>
void visit_nested(Code& code, Visitor visitor) {
    for (std::vector<Code*> waiting{&code}; !waiting.empty();) {
        Code& next = *waiting.back();
        waiting.pop_back();
        if (!visitor(next) || next.packed)
            continue;
        for (Value constant : *next.constants) {
            if (Code* child = constant.as_if<Code>())
                waiting.push_back(child);
        }
    }
}

}  // namespace pycore

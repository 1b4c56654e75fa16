#pragma once

#include "pycore/code.h"

namespace pycore {

// Calls `visitor` on the code and, wherever it gives true, on the code among the constants. Packed code is left packed.
template <class Visitor>
void visit_nested(Code& code, Visitor visitor) {
    std::vector<Code*> waiting;
    for (Code* next = visitor(code) ? &code : nullptr; next;) {
        for (Value constant : next->packed ? Values{} : next->constants->values()) {
            if (Code* child = constant.as_if<Code>(); child && visitor(*child) && !child->packed)
                waiting.push_back(child);
        }
        next = waiting.empty() ? nullptr : waiting.back();
        if (next)
            waiting.pop_back();
    }
}

}  // namespace pycore

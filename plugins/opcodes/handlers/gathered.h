#pragma once

#include "pycore/operands.h"

namespace pycore::handlers {

// A list of sources, borrowed and side by side, as calls need their arguments.
class Gathered {
public:
    static constexpr size_t inline_capacity = 12;

    PYCORE_INLINE explicit Gathered(Sources sources) {
        if (sources.count > inline_capacity) [[unlikely]]
            values_ = new Value[sources.count];
#pragma clang loop vectorize(disable) interleave(disable)
        for (size_t position = 0; position < sources.count; ++position)
            values_[position] = sources[position];
    }
    Gathered(const Gathered&) = delete;
    Gathered& operator=(const Gathered&) = delete;
    PYCORE_INLINE ~Gathered() {
        if (values_ != few_) [[unlikely]]
            delete[] values_;
    }

    Value* data() const { return values_; }

private:
    union {
        Value few_[inline_capacity];  // In a union so that it is not initialised.
    };
    Value* values_ = few_;
};

}  // namespace pycore::handlers

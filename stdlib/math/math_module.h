// The functions of `math` by subject, and what it shares with `cmath`.
#pragma once

#include <numbers>

#include "pycore/api.h"

namespace pycore::math {

std::span<const MethodDef> real_functions();
std::span<const MethodDef> integer_functions();
std::span<const MethodDef> summing_functions();

// What an infinite result of a finite argument means.
enum class Infinity : uint8_t { Pole, Overflow };

inline Raised domain_error(Thread& thread) { return thread.raise(Exc::ValueError, "math domain error"); }
inline Raised range_error(Thread& thread) { return thread.raise(Exc::OverflowError, "math range error"); }

inline Result<void> add_constants(Thread& thread, Module& module) {
    using Limits = std::numeric_limits<double>;
    for (auto [name, value] : {std::pair{"pi", std::numbers::pi},
                               {"e", std::numbers::e},
                               {"tau", 2 * std::numbers::pi},
                               {"inf", Limits::infinity()},
                               {"nan", Limits::quiet_NaN()}})
        TRY(module.add(thread, name, make_float(thread, value)));
    return {};
}

}  // namespace pycore::math

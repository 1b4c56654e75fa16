// Uses of dicts and sets that run no Python code. Where one would have to, it changes nothing and gives `undecided`.
#pragma once

#include "pycore/dict.h"
#include "pycore/set.h"

namespace pycore {

inline constexpr Value undecided = Value::from_bits(0x304);  // Not a Python value.

Value get_plainly(Thread& thread, const Dict& dict, Value key);     // Borrowed, or empty if it is absent.
Value contains_plainly(Thread& thread, const Set& set, Value key);  // True or False.
Result<Value> add_plainly(Thread& thread, Set& set, Value key);     // None.
// Gives the value that was replaced, which the caller now owns, or empty.
Result<Value> exchange_plainly(Thread& thread, Dict& dict, Value key, Value value);

}  // namespace pycore

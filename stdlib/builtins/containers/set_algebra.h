// Operations between a set and any iterable. New sets are of the first operand's built-in kind.
// Which operand each one walks decides the order of the result, so each chooses as CPython does.
#pragma once

#include "pycore/set.h"

namespace pycore::builtins {

Result<Ref<Set>> copy_of(Thread& thread, const Set& set);
Result<Ref<Set>> intersection(Thread& thread, const Set& set, Value other);
Result<Ref<Set>> difference(Thread& thread, const Set& set, Value other);
Result<Ref<Set>> symmetric_difference(Thread& thread, const Set& set, Value other);
Result<Ref<Set>> union_of(Thread& thread, const Set& set, Value other);

Result<void> intersection_update(Thread& thread, Set& set, Value other);
Result<void> difference_update(Thread& thread, Set& set, Value other);
Result<void> symmetric_difference_update(Thread& thread, Set& set, Value other);
Result<void> union_update(Thread& thread, Set& set, Value other);

Result<bool> is_subset(Thread& thread, const Set& set, Value other);
Result<bool> is_superset(Thread& thread, const Set& set, Value other);
Result<bool> is_disjoint(Thread& thread, const Set& set, Value other);

}  // namespace pycore::builtins

// The intrinsics that 2.7's statements are lowered to, by subject.
#pragma once

#include "../frontend.h"
#include "pycore/intrinsics.h"

namespace pycore::python2 {

std::span<const Intrinsic> exception_intrinsics();
std::span<const Intrinsic> execution_intrinsics();

// The other direction of local_namespace(). Deleting a name from the dict leaves the variable as it is.
Result<void> adopt_namespace(Thread& thread, Frame& frame);

// LanguageRules::settle_encoding.
Result<void> settle_encoding(Thread& thread, Source& source, Source::Origin origin);
// A str is bytes, which may declare an encoding. Unicode must not.
Result<Source> source_from(Thread& thread, Value text, Str& filename, bool skips_indent = false);

extern const ModuleSpec parse_tree_module;

}  // namespace pycore::python2

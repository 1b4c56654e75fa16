// The three ways to format: __format__ with a specification, str.format(), and the % operator.
#pragma once

#include "pycore/api.h"
#include "pycore/text_rules.h"

namespace pycore::builtins {

// The __format__ methods: method<"__format__(self, format_spec, /)", format_text>.
Result<Ref<Str>> format_text(Thread& thread, const Str& self, const Str& spec);
Result<Ref<Str>> format_int(Thread& thread, Value self, const Str& spec);
Result<Ref<Str>> format_float(Thread& thread, Value self, const Str& spec);
Result<Ref<Str>> format_complex(Thread& thread, const Complex& self, const Str& spec);

// method<"format(self, /, *args, **kwargs)", str_format> and method<"format_map(self, mapping, /)", str_format_map>.
Result<Ref<Str>> str_format(Thread& thread, const Str& self, Args args);
Result<Ref<Str>> str_format_map(Thread& thread, const Str& self, Value mapping);

// Slots for set_both(BinaryOp::Modulo, ...). The second serves bytes and bytearray.
Result<Owned> str_percent(Thread& thread, Value left, Value right);
Result<Owned> bytes_percent(Thread& thread, Value left, Value right);

// For dialects.
Result<Ref<Str>> percent_by_rules(Thread& thread, const Str& format, Value operand, TextRules& rules);
Result<Ref<Str>> braces_by_rules(Thread& thread, const Str& format, Args args, TextRules& rules);
inline bool needs_no_rules(Value value) {
    return value.is_small_int() || (value.is_exact<Str>() && value.as<Str>().is_ascii());
}

}  // namespace pycore::builtins

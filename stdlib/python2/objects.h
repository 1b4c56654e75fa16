// Python 2.7's objects, for the rest of the dialect.
//
//   str       the core's exact Str, which holds bytes        unicode   a type of its own with the Str layout
//   int       the core's int, within 64 bits                 long      a type of its own with the Int layout
//   a classic class is a Type that has the HasOwnModel flag, and whose metatype is classobj
#pragma once

#include "pycore/api.h"
#include "pycore/semantics.h"

namespace pycore::python2 {

// Turns the core's types into 2.7's, and registers the modules __builtin__ and exceptions.
Result<void> install_objects(Registry& registry);

// Subclasses count in all four.
inline bool is_str(Value value) { return value.is<Str>() && holds_bytes(value.object()); }
inline bool is_unicode(Value value) { return value.is<Str>() && !holds_bytes(value.object()); }
bool is_long(Thread& thread, Value value);
inline bool is_plain_int(Thread& thread, Value value) { return is_int(value) && !is_long(thread, value); }

inline bool is_classic_class(Value value) { return value.is<Type>() && value.as<Type>().has(HasOwnModel); }
inline bool is_classic_instance(Value value) {
    return value.is_object() && value.object().shape->type->has(HasOwnModel);
}

Type& unicode_type(Thread& thread);
Type& long_type(Thread& thread);
Type& classobj_type(Thread& thread);
Type& instance_type(Thread& thread);
Type& buffer_type(Thread& thread);

// str(value), repr(value) and unicode(value). The core's to_str() and repr() may give unicode.
Result<Ref<Str>> str_of(Thread& thread, Value value);
Result<Ref<Str>> repr_of(Thread& thread, Value value);
Result<Ref<Str>> unicode_of(Thread& thread, Value value);
// The implicit conversions, by the default encoding. Text of the wanted kind is left as it is.
Result<Ref<Str>> coerce_to_str(Thread& thread, Ref<Str> text);
Result<Ref<Str>> coerce_to_unicode(Thread& thread, Value text_or_buffer);
std::string& default_encoding(Thread& thread);
// What the methods encode() and decode() do. A codec may give any object.
Result<Owned> encode_object(Thread& thread, Value object, std::string_view encoding,
                            std::string_view errors = "strict");
Result<Owned> decode_object(Thread& thread, Value object, std::string_view encoding,
                            std::string_view errors = "strict");

// cmp(): -1, 0 or 1.
Result<int> three_way(Thread& thread, Value left, Value right);
// `container[start:stop] = value`, with None for an omitted bound. An empty value deletes.
Result<void> set_simple_slice(Thread& thread, Value container, Value start, Value stop, Value value);
// reduce(), which functools has too. `initial` may be empty.
Result<Owned> reduce_items(Thread& thread, Value function, Value iterable, Value initial);

// An unbound method is a BoundMethod too. These give im_func, and im_self or None.
Value method_function(const BoundMethod& method);
Value method_self(const BoundMethod& method);

Type& standard_error(Thread& thread);
Type& environment_error(Thread& thread);
Type& io_error(Thread& thread);
Raised raise_io_error(Thread& thread, int error_number, Value filename = {});

// What `raise type, value` raises. `value` is None if it was left out. A classic instance travels in a carrier.
Result<Ref<Exception>> to_raisable(Thread& thread, Value type, Value value);
// What a program sees of an exception: itself, or the instance that it carries; and that one's class.
Value exception_value(Exception& exception);
Type& exception_class(Exception& exception);

}  // namespace pycore::python2

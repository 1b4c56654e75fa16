// Makes 2.7's modules out of the bundled ones. Under the dialect those already take and give str for bytes, so a module
// is the bundled one with fewer names, some functions wrapped, and some added.
#pragma once

#include <algorithm>

#include "../objects.h"
#include "pycore/api.h"

namespace pycore::python2 {

// Fills `module` as the bundled module `source`, and keeps only the names listed, which spaces part.
// "PREFIX*" keeps all that start so, and "new=old" renames.
Result<void> adapt(Thread& thread, Module& module, std::string_view source, std::string_view names);
// The same, for a module that needs nothing more.
template <FixedString Source, FixedString Names>
Result<void> adapt_plainly(Thread& thread, Module& module) {
    return adapt(thread, module, Source.view(), Names.view());
}

// Runs in place of a native function, after its arguments are bound.
struct WrappedCall {
    Result<Owned> proceed() const { return original.thunk(thread, bound, original); }
    Result<Owned> proceed_with(size_t position, Value replacement) const;
    // For a function that takes *args.
    Args rest() const { return *reinterpret_cast<const Args*>(bound[original.signature.rest_position].bits()); }
    Result<Owned> proceed_with_rest(const Args& replacement) const {
        return proceed_with(original.signature.rest_position,
                            Value::from_bits(reinterpret_cast<uint64_t>(&replacement)));
    }
    Value operator[](size_t position) const { return bound[position]; }

    Thread& thread;
    const Value* bound;
    const MethodDef& original;
};
using Wrapper = Result<Owned> (*)(const WrappedCall&);

// `owner` is a module or a native type. The name "*" stands for all its functions.
Result<void> wrap(Thread& thread, Value owner, std::string_view names, Wrapper wrapper);
// Adds methods to a native type, or replaces them.
Result<void> add_methods(Thread& thread, Type& type, std::span<const MethodDef> methods);
Result<void> alias(Thread& thread, Value owner, std::string_view name, std::string_view original);
Result<Type*> type_in(Thread& thread, Module& module, std::string_view name);

// Wrappers. The first two change the result, and the items of one that is a tuple or a list.
Result<Owned> giving_unicode(const WrappedCall& call);
Result<Owned> giving_long(const WrappedCall& call);
Result<Owned> giving_tuple(const WrappedCall& call);
Result<Owned> raising_io_error(const WrappedCall& call);
// Takes unicode for the parameter at this position, in the default encoding.
template <size_t Position>
Result<Owned> taking_unicode(const WrappedCall& call);

// Turns a pending OSError into an instance of `type`.
Result<Owned> recast_os_error(Thread& thread, Result<Owned> outcome, Type& type);
// Makes unicode of each str, and of those within tuples and lists, except for `spared`.
Result<Owned> widen_texts(Thread& thread, Value value, Value spared = {});
// Unicode in the default encoding, and anything else as it is.
Result<Owned> narrowed(Thread& thread, Value value);
// The bytes of a str, a unicode or a buffer.
struct AnyBytes : Buffer {
    static Result<AnyBytes> from_argument(Thread& thread, Value given, Parameter parameter);
};

inline Result<Ref<Str>> bytes_to_str(Thread& thread, std::string_view bytes) { return Str::from_latin1(thread, bytes); }
inline Owned sys_value(Thread& thread, Str& name) { return sys_namespace(thread).get_name(name); }

template <size_t Position>
Result<Owned> taking_unicode(const WrappedCall& call) {
    return call.proceed_with(Position, TRY(narrowed(call.thread, call[Position])));
}

}  // namespace pycore::python2

// What the files of this folder share. Each `install_` function edits types that the builtins plugin has filled in for
// Python 3, so whatever the two languages have in common is written once, there.
#pragma once

#include "../objects.h"
#include "pycore/classes.h"

namespace pycore::python2 {

Result<void> install_strings(Thread& thread);
Result<void> install_string_methods(Thread& thread);
Result<void> install_buffers(Thread& thread);
Result<void> adapt_memory_view(Thread& thread, Type& type);
Result<void> install_integers(Thread& thread);
Result<void> install_floats(Thread& thread);
Result<void> install_containers(Thread& thread);
Result<void> install_sets(Thread& thread);
Result<void> install_methods(Thread& thread);
Result<void> install_new_classes(Thread& thread);
Result<void> install_classic_classes(Thread& thread);
Result<void> install_exceptions(Thread& thread);

std::span<const MethodDef> object_functions();
std::span<const MethodDef> number_functions();
Result<void> add_iteration_functions(Thread& thread, Module& module);  // It must hold Python 3's.
Result<void> add_exception_names(Thread& thread, Module& module);
Type& basestring_type(Thread& thread);

// The hooks of Semantics.
std::string_view rename(std::string_view name);
Result<Ref<Str>> word_error(Thread& thread, Type*& type, std::string_view format, MessageParts parts);
Raised refuse_count(Thread& thread, Function& function, size_t given, bool is_too_many);
Result<Owned> compare_last(Thread& thread, CompareOp op, Value left, Value right);
Result<Owned> get_simple_slice(Thread& thread, Value container, Value start, Value stop);
Result<bool> matches_handler(Thread& thread, Value exception, Value classes);
Function* unwrap_method(Thread& thread, Value method, Args args);
void adjust_slots(Thread& thread, Type& type);
Result<Ref<List>> linearize_classic(Thread& thread, Type& type);
bool intercepts(Thread& thread, Value instance, const Str& name);

// One of a native type's own methods, as it is before this dialect replaces it.
inline const MethodDef& definition_of(Thread& thread, const Type& type, std::string_view name) {
    Value entry = type.dict->get_name(thread, name);
    return *(entry.is<SlotWrapper>() ? *entry.as<SlotWrapper>().native : entry.as<NativeFunction>()).def;
}
// Calls it with a value for every parameter, and no check of self.
template <class... Arguments>
Result<Owned> call_definition(Thread& thread, const MethodDef& def, const Arguments&... arguments) {
    const Value bound[] = {Value(arguments)...};
    return def.thunk(thread, bound, def);
}
Result<void> add_alias(Thread& thread, Type& type, std::string_view alias, std::string_view name);

// A method of a classic instance, found as any attribute of it is, but not yet bound.
struct InstanceMethod {
    static Result<InstanceMethod> find(Thread& thread, Value self, Str& name);
    explicit operator bool() const { return !callee.is_empty(); }
    Result<Owned> call_with(Thread& thread, Args args) const;
    template <class... Arguments>
    Result<Owned> operator()(Thread& thread, const Arguments&... arguments) const {
        const Value values[] = {Value(arguments)..., Value{}};
        return call_with(thread, Args{values, sizeof...(Arguments)});
    }

    Owned callee;
    Value self;  // Empty if the callee does not take it.
};
void fill_instance_slots(Slots& slots);
void fill_classic_slots(Thread& thread, Type& type);
// "module.Name", as classic classes and their instances show it.
Result<Ref<Str>> classic_name(Thread& thread, const Type& type, std::string_view unknown_module);
Result<Owned> build_class(Thread& thread, Args args);
Result<Ref<List>> attribute_names(Thread& thread, Value object);

// Brings two numbers to one type through __coerce__, and gives false if neither can.
Result<bool> coerce_pair(Thread& thread, Owned& left, Owned& right);
// The same by the __coerce__ of `self` alone.
Result<bool> coerce_by_method(Thread& thread, Owned& self, Owned& other);
Result<Owned> int_of(Thread& thread, Value value);  // int(value)
// The ASCII of a number's text, or nothing if the value is not text or a buffer.
Result<std::optional<std::string>> number_text(Thread& thread, Value value);
Result<Owned> round_half_away(Thread& thread, double number, Index digits);

bool is_ascii(const Str& text);
Result<Ref<Str>> format_value(Thread& thread, Value value, Str& specification);  // format(value, specification)
Result<Owned> percent_format(Thread& thread, Value format, Value operand);
Result<Ref<Str>> brace_format(Thread& thread, Str& format, Args args);

// A parameter that is a C long. Unlike an index, it may be anything but a float that has __int__.
struct CLong {
    static Result<CLong> from_argument(Thread& thread, Value value, Parameter);
    int64_t number;
};

Result<Owned> native_get_slice(Thread& thread, Value self, Value start, Value stop);
inline constexpr MethodDef get_slice_method =
    method<"__getslice__(self, i, j, /)", native_get_slice>("Gives self[i:j]. A negative bound counts as 0.");
Result<void> sort_list(Thread& thread, List& list, Value comparison, Value key, bool reverse);

}  // namespace pycore::python2

// Reading and writing the variables that live in dicts.
#include "pycore/dict.h"
#include "pycore/exception.h"
#include "pycore/importing.h"
#include "pycore/operations.h"
#include "pycore/step.h"

namespace pycore {
namespace {

Result<Owned> find_in(Thread& thread, Value mapping, Str& name) {
    if (mapping.is_exact<Dict>()) [[likely]]
        return mapping.as<Dict>().get_name(name);
    return find_item(thread, mapping, name);
}

Result<Owned> load_builtin(Thread& thread, Frame& frame, Str& name) {
    if (name.bytes().starts_with("__") && TRY(supply_import_state(thread, frame.globals(), name))) {
        if (Value value = frame.globals().get_name(name))
            return value;
    }
    if (Owned value = TRY(find_in(thread, frame.builtins(), name)))
        return value;
    // A key that is no string may yet be equal to the name.
    for (Value names : {Value{frame.globals()}, frame.builtins()}) {
        if (Owned value = names.is_exact<Dict>() ? TRY(names.as<Dict>().get(thread, name)) : Value{})
            return value;
    }
    return raise_name_error(thread, name);
}

}  // namespace

Result<Owned> load_global(Thread& thread, Frame& frame, Str& name) {
    if (Owned value = TRY(find_in(thread, frame.globals(), name)))
        return value;
    return load_builtin(thread, frame, name);
}

Result<void> store_global(Thread& thread, Frame& frame, Str& name, Owned value) {
    if (value)
        return frame.globals().set(thread, name, std::move(value));
    if (!TRY(frame.globals().pop(thread, name)))
        return raise_name_error(thread, name);
    return {};
}

Result<Owned> load_name(Thread& thread, Frame& frame, Str& name) {
    if (Owned value = TRY(find_in(thread, frame.names(), name)))
        return value;
    if (Value value = frame.globals().get_name(name))
        return value;
    return load_builtin(thread, frame, name);
}

Result<void> store_name(Thread& thread, Frame& frame, Str& name, Owned value) {
    Value names = frame.names();
    if (value && names.is_exact<Dict>())
        return names.as<Dict>().set(thread, name, std::move(value));
    if (set_item(thread, names, name, value).ok())
        return {};
    if (value)
        return Raised{};
    thread.take_exception();
    return raise_name_error(thread, name);
}

Raised raise_unbound(Thread& thread, const Code& code, size_t slot) {
    if (slot >= code.local_names->values().size())
        return thread.raise(Exc::SystemError, "a temporary is empty");
    Str& name = code.local_names->values()[slot].as<Str>();
    if (code.local_kind(slot) & FreeLocal)
        return raise_name_error(
            thread, name,
            "cannot access free variable '{}' where it is not associated with a value in enclosing scope");
    return thread.raise(Exc::UnboundLocalError,
                        "cannot access local variable '{}' where it is not associated with a value", name);
}

}  // namespace pycore

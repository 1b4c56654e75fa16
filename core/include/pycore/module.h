// Modules and importing.
#pragma once

#include "pycore/dict.h"

namespace pycore {

struct Module : Object {
    static constexpr Kind builtin = Kind::Module;

    static Result<Ref<Module>> create(Thread& thread, const Str& name);
    void trace(Tracer& tracer) { tracer(dict); }

    Dict& globals() const { return dict.as<Dict>(); }
    Result<void> add(Thread& thread, std::string_view name, Owned value) {
        return globals().set_name(thread, name, std::move(value));
    }
    Result<void> add_type(Thread& thread, Type& type);  // Under its __name__.
    struct IntConstant {
        const char* name;
        int64_t value;
    };
    Result<void> add_ints(Thread& thread, std::span<const IntConstant> constants);

    Owned dict;  // Always a dict. Modules have Dict shapes whose attributes_offset is this member's.
};

// Describes a native module.
struct ModuleSpec {
    const char* name = nullptr;
    const char* doc = nullptr;
    std::span<const MethodDef> functions{};
    Result<void> (*initialize)(Thread&, Module&) = nullptr;
};

Result<void> add_functions(Thread& thread, Module& module, std::span<const MethodDef> functions);

Result<Owned> import_module(Thread& thread, std::string_view dotted_name);  // Gives the last module named.
Result<Owned> import_attr(Thread& thread, std::string_view dotted_name, std::string_view attribute);
// What the three import statements do. import_name() honours a replaced __import__.
Result<Owned> import_name(Thread& thread, Frame& frame, Str& name, Value from_list, Value level);
Result<Owned> import_from(Thread& thread, Value module, Str& name);
Result<void> import_star(Thread& thread, Value module, Value locals);

Dict& builtins_namespace(Thread& thread);
Dict& sys_namespace(Thread& thread);
Dict& loaded_modules(Thread& thread);

Result<void> audit(Thread& thread, std::string_view event, std::initializer_list<Value> arguments = {});

}  // namespace pycore

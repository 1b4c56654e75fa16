#include "pycore/module.h"

#include "objects/module_attributes.h"
#include "pycore/attributes.h"
#include "pycore/call.h"
#include "pycore/exception_layouts.h"
#include "pycore/import_system.h"
#include "pycore/interpreter.h"
#include "pycore/native.h"
#include "pycore/number.h"
#include "pycore/operations.h"
#include "pycore/semantics.h"

namespace pycore {
namespace {

// What the spec says about why an attribute may be missing.
struct ImportStatus {
    Owned origin;  // A str, if the module came from a file.
    bool is_initializing = false;
    bool is_pending_submodule = false;
};

Result<bool> has_true_attribute(Thread& thread, Value object, std::string_view name) {
    Owned value = TRY(find_attr(thread, object, name));
    return value && TRY(is_true(thread, value));
}

Result<ImportStatus> import_status(Thread& thread, Module& module, Str& name) {
    ImportStatus status;
    Owned spec = module.globals().get_name(thread.name<"__spec__">());
    if (!spec)
        return status;
    if (TRY(has_true_attribute(thread, spec, "has_location"))) {
        if (Owned origin = TRY(find_attr(thread, spec, "origin")); origin.is<Str>())
            status.origin = origin;
    }
    status.is_initializing = TRY(has_true_attribute(thread, spec, "_initializing"));
    if (Owned pending = TRY(find_attr(thread, spec, "_uninitialized_submodules")))
        status.is_pending_submodule = TRY(contains(thread, pending, name));
    return status;
}

// Whether the file lies beside the main script, where it is found before any installed module of its name.
bool may_shadow(Thread& thread, Value origin) {
    Value path = sys_namespace(thread).get_name(thread, "path");
    if (!origin || thread.interpreter.options().safe_path || !path.is<List>() || path.as<List>().length() == 0 ||
        !path.as<List>()[0].is<Str>())
        return false;
    std::string folder = origin.as<Str>().utf8();
    if (folder.ends_with("/__init__.py"))
        folder.resize(folder.rfind('/'));
    folder.resize(folder.rfind('/') == std::string::npos ? 0 : folder.rfind('/'));
    return folder == path.as<List>()[0].as<Str>().utf8() && folder != thread.interpreter.folders.lib;
}

Result<bool> is_standard_name(Thread& thread, Value name) {
    Owned sys = TRY(import_module(thread, "sys"));
    Owned names = TRY(find_attr(thread, sys, "stdlib_module_names"));
    return (names.has_kind(Kind::FrozenSet) || names.has_kind(Kind::Set)) && TRY(contains(thread, names, name));
}

Result<Ref<Str>> describe_missing(Thread& thread, Module& module, Str& name) {
    Owned module_name = module.globals().get_name(thread.name<"__name__">());
    if (!module_name.is<Str>())
        return format_str(thread, "module has no attribute '{}'", name);
    Ref<Str> plain = TRY(format_str(thread, "module '{}' has no attribute '{}'", module_name.as<Str>(), name));
    ImportStatus status = TRY(import_status(thread, module, name));
    bool shadows = may_shadow(thread, status.origin);
    if (shadows && TRY(is_standard_name(thread, module_name))) {
        return format_str(thread,
                          "{} (consider renaming '{}' since it has the same name as the standard library module named "
                          "'{}' and the import system gives it precedence)",
                          *plain, StrOf{status.origin}, StrOf{module_name});
    }
    if (status.is_initializing && shadows) {
        return format_str(
            thread,
            "{} (consider renaming '{}' if it has the same name as a third-party module you intended to import)",
            *plain, StrOf{status.origin});
    }
    if (status.is_initializing) {
        std::string source = status.origin ? " from '" + status.origin.as<Str>().utf8() + "'" : "";
        return format_str(
            thread, "partially initialized module '{}'{} has no attribute '{}' (most likely due to a circular import)",
            StrOf{module_name}, source, name);
    }
    if (status.is_pending_submodule) {
        return format_str(thread, "cannot access submodule '{}' of module '{}' (most likely due to a circular import)",
                          name, StrOf{module_name});
    }
    return plain;
}

}  // namespace

Result<Ref<Module>> Module::create(Thread& thread, const Str& name) {
    Ref<Module> module = make<Module>(thread);
    module->dict = make<Dict>(thread);
    TRY(module->globals().set(thread, thread.name<"__name__">(), name));
    for (Str* key : {&thread.name<"__doc__">(), &thread.name<"__package__">()})
        TRY(module->globals().set(thread, *key, None));
    if (replaced_import_system(thread))
        return module;
    for (Str* key : {&thread.name<"__loader__">(), &thread.name<"__spec__">()})
        TRY(module->globals().set(thread, *key, None));
    return module;
}

Result<void> Module::add_type(Thread& thread, Type& type) {
    return globals().set(thread, intern(thread, *type.name), type);
}

Result<void> Module::add_ints(Thread& thread, std::span<const IntConstant> constants) {
    for (const IntConstant& constant : constants)
        TRY(add(thread, constant.name, make_int(thread, constant.value)));
    return {};
}

Result<void> add_functions(Thread& thread, Module& module, std::span<const MethodDef> functions) {
    Owned module_name = module.globals().get_name(thread.name<"__name__">());
    for (const MethodDef& def : functions)
        TRY(module.add(thread, def.name(), NativeFunction::create(thread, def, module, module_name.or_none())));
    return {};
}

Result<Owned> find_module_attribute(Thread& thread, Module& module, Str& name) {
    Result<Owned> found = find_object_attribute(thread, module, name);
    if (found.ok() ? static_cast<bool>(found.value()) : !thread.catch_exception(Exc::AttributeError))
        return found;
    if (TRY(supply_import_state(thread, module.globals(), name))) {
        if (Value supplied = module.globals().get_name(name))
            return supplied;
    }
    Owned fallback = module.globals().get_name(thread.name<"__getattr__">());
    // A native module may supply names on demand in any dialect.
    return fallback && (semantics(thread).has_module_hooks || fallback.is<NativeFunction>())
               ? call(thread, fallback, name)
               : Owned{};
}

Result<Owned> module_get_attr(Thread& thread, Value module, Str& name) {
    Result<Owned> found = find_module_attribute(thread, module.as<Module>(), name);
    if (found.failed())
        return note_missing_attribute(thread, module, name);
    if (found.value()) [[likely]]
        return found;
    if (!semantics(thread).has_module_hooks)
        return raise_attribute_error(thread, module, name);
    Ref<Str> message = TRY(describe_missing(thread, module.as<Module>(), name));
    (void)thread.raise_with(Exc::AttributeError, message);
    return note_missing_attribute(thread, module, name);
}

}  // namespace pycore

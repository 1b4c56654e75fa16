// Puts 2.7's object model in force, and supplies __builtin__ and exceptions.
#include "../frontend.h"
#include "../library/library.h"
#include "builtin.h"
#include "pycore/catalog.h"

namespace pycore::python2 {
namespace {

constexpr const char* later_builtins[] = {"aiter", "anext", "ascii", "breakpoint", "exec"};

// Starts from Python 3's module, which by now holds this dialect's types.
Result<void> initialize_builtin(Thread& thread, Module& module) {
    Ref<Module> shared = TRY(Module::create(thread, thread.name<"__builtin__">()));
    TRY(initialize_as_bundled(thread, *shared, "builtins"));
    for (const char* name : later_builtins)
        TRY(shared->globals().pop(thread, intern(thread, name)));
    for (size_t at = 0; DictEntry* entry = shared->globals().next(at);) {
        if (entry->value.is<NativeFunction>())
            entry->value.as<NativeFunction>().self = None;
        if (!is_exception_class(entry->value))
            TRY(module.globals().set_default(thread, entry->key, entry->value));
    }
    TRY(adapt_memory_view(thread, module.globals().get_name(thread, "memoryview").as<Type>()));
    TRY(add_functions(thread, module, object_functions()));
    TRY(add_functions(thread, module, number_functions()));
    TRY(add_iteration_functions(thread, module));
    for (Type* type : {&basestring_type(thread), &unicode_type(thread), &long_type(thread), &buffer_type(thread)})
        TRY(module.add_type(thread, *type));
    TRY(module.add(thread, "bytes", thread.type(Kind::Str)));
    TRY(module.add(thread, "True", True));
    TRY(module.add(thread, "False", False));
    TRY(add_exception_names(thread, module));
    int_max_str_digits(thread) = 0;
    TRY(add_compiling_builtins(thread, module));
    return add_library_builtins(thread, module);
}

constexpr ModuleSpec builtin_module{.name = "__builtin__",
                                    .doc = "The functions, types and exceptions that need no import.",
                                    .initialize = initialize_builtin};
constexpr ModuleSpec exceptions_module{
    .name = "exceptions", .doc = "The built-in exception classes.", .initialize = add_exception_names};

constexpr Semantics rules{
    .chains_exceptions = false,
    .has_class_hooks = false,
    .equality_removes_hash = false,
    .has_complex_powers = false,
    .warns_of_number_subclasses = false,
    .class_gives_plain_function = false,
    .has_module_hooks = false,
    .has_later_format_options = false,
    .rename = rename,
    .word_error = word_error,
    .refuse_count = refuse_count,
    .compare_last = compare_last,
    .get_slice = get_simple_slice,
    .matches_handler = matches_handler,
    .unwrap_method = unwrap_method,
    .adjust_slots = adjust_slots,
    .linearize = linearize_classic,
    .intercepts = intercepts,
};

}  // namespace

Result<void> add_alias(Thread& thread, Type& type, std::string_view alias, std::string_view name) {
    return type.define(thread, alias, type.dict->get_name(thread, name));
}

Result<void> install_objects(Registry& registry) {
    Thread& thread = registry.thread;
    Semantics chosen = rules;
    TRY(use_semantics(thread, chosen));
    for (Type* type : thread.builtins.types) {
        if (!type)
            continue;
        if (std::string_view name = rename(type->display_name); name != type->display_name)
            rename_type(thread, *type, name);
        TRY(remove_names(thread, *type, "__class_getitem__ __qualname__ __text_signature__"));
    }
    for (auto install :
         {install_new_classes, install_classic_classes, install_methods, install_integers, install_floats,
          install_strings, install_buffers, install_containers, install_sets, install_exceptions})
        TRY(install(thread));
    chosen.wide_int = &long_type(thread);
    chosen.wide_str = &unicode_type(thread);
    TRY(use_semantics(thread, chosen));
    TRY(registry.add(builtin_module));
    return registry.add(exceptions_module);
}

}  // namespace pycore::python2

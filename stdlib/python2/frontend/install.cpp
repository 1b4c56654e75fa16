// The rules by which the compiler reads 2.7, and the smallest of the intrinsics that they name.
#include "../library/library.h"
#include "../objects.h"
#include "parts.h"
#include "pycore/catalog.h"
#include "pycore/language_rules.h"

namespace pycore::python2 {
namespace {

Result<Owned> none_after(Result<void> outcome) { return outcome.ok() ? Result<Owned>{None} : Raised{}; }

Result<Owned> print(Thread& thread, Frame&, const Value* operands) {
    return none_after(print_item(thread, None, operands[0]));
}
Result<Owned> print_to(Thread& thread, Frame&, const Value* operands) {
    return none_after(print_item(thread, operands[1], operands[0]));
}
Result<Owned> end_line(Thread& thread, Frame&, const Value*) { return none_after(print_newline(thread, None)); }
Result<Owned> end_line_of(Thread& thread, Frame&, const Value* operands) {
    return none_after(print_newline(thread, operands[0]));
}
Result<Owned> backticks(Thread& thread, Frame&, const Value* operands) { return repr_of(thread, operands[0]); }
Result<Owned> store_slice(Thread& thread, Frame&, const Value* operands) {
    return none_after(set_simple_slice(thread, operands[1], operands[2], operands[3], operands[0]));
}
Result<Owned> delete_slice(Thread& thread, Frame&, const Value* operands) {
    return none_after(set_simple_slice(thread, operands[0], operands[1], operands[2], {}));
}
Result<Owned> assertion_error(Thread& thread, Frame& frame, const Value*) {
    for (Value mapping : {Value{frame.globals()}, frame.builtins()}) {
        if (Owned found = TRY(find_item(thread, mapping, thread.name<"AssertionError">())))
            return found;
    }
    return thread.type(Exc::AssertionError);
}
// A class statement works whatever the builtins are.
Result<Owned> class_builder(Thread& thread, Frame&, const Value*) {
    if (Value builder = builtins_namespace(thread).get_name(thread.name<"__build_class__">()))
        return builder;
    return thread.raise(Exc::NameError, "__build_class__ not found");
}

constexpr Intrinsic small_intrinsics[] = {
    {"PrintItem", 1, print},          {"PrintItemTo", 2, print_to},
    {"PrintNewline", 0, end_line},    {"PrintNewlineTo", 1, end_line_of},
    {"Repr", 1, backticks},           {"StoreSlice", 4, store_slice},
    {"DeleteSlice", 3, delete_slice}, {"AssertionError", 0, assertion_error},
    {"BuildClass", 0, class_builder},
};

constexpr uint32_t true_division = 0x2000;
constexpr uint32_t absolute_import = 0x4000;
constexpr FutureFeature features[] = {
    {"nested_scopes"},
    {"generators"},
    {"division", true_division},
    {"absolute_import", absolute_import},
    {"with_statement", 0x8000},
    {"print_function", 0x10000},
    {"unicode_literals", 0x20000},
};

Result<void> refresh_namespace(Thread& thread, Frame& frame) {
    TRY(local_namespace(thread, frame));
    return {};
}

constexpr OpenScopes open_scopes{.load_name = "LoadOpenName",
                                 .exec = "Exec",
                                 .exec_in_place = "ExecInPlace",
                                 .export_variables = refresh_namespace,
                                 .import_variables = adopt_namespace};
constexpr LastingExceptions lasting_exceptions{
    .enter_handler = "EnterHandler", .accept = "AcceptException", .to_raise = {"Raise0", "Raise1", "Raise2", "Raise3"}};

constexpr LanguageRules rules{
    .settle_encoding = settle_encoding,
    .errors_have_ranges = false,
    .future_features = features,
    .future_flags = 0x3e000,
    .true_division_flag = true_division,
    .absolute_import_flag = absolute_import,
    .list_comprehensions_leak = true,
    .classes_describe_themselves = false,
    .late_global_is_error = false,
    .may_delete_cells = false,
    .parameters_unpack = true,
    .open_scopes = &open_scopes,
    .has_boolean_keywords = false,
    .generators_return_values = false,
    .stop_ends_generators = true,
    .may_continue_in_finally = false,
    .max_nested_blocks = 20,
    .evaluates_as_written = false,
    .cleans_docstrings = false,
    .warns_of_literals = false,
    .lines_only_advance = true,
    .store_slice = "StoreSlice",
    .delete_slice = "DeleteSlice",
    .lasting_exceptions = &lasting_exceptions,
};

template <FixedString Name>
Result<void> as_bundled(Thread& thread, Module& module) {
    return initialize_as_bundled(thread, module, Name.view());
}

// What the overlay's `_ast`, `opcode` and `dis` are written over.
constexpr ModuleSpec shared_modules[] = {
    {.name = "_shared_ast", .doc = "The nodes that the compiler reads.", .initialize = as_bundled<"_ast">},
    {.name = "_opcode", .doc = "The active opcode set, and listings of its code.", .initialize = as_bundled<"_opcode">},
};

}  // namespace

Result<void> install_front_end(Registry& registry) {
    language_rules(registry.thread) = rules;
    for (std::span<const Intrinsic> group :
         {std::span<const Intrinsic>{small_intrinsics}, exception_intrinsics(), execution_intrinsics()}) {
        for (const Intrinsic& intrinsic : group)
            TRY(registry.add(intrinsic));
    }
    for (const ModuleSpec& module : shared_modules)
        TRY(registry.add(module));
    return registry.add(parse_tree_module);
}

}  // namespace pycore::python2

// exec, eval() and compile(), and the dict through which they and `import *` reach a function's variables.
#include "../objects.h"
#include "parts.h"
#include "pycore/language_rules.h"

namespace pycore::python2 {
namespace {

constexpr uint32_t only_ast = 0x400;

uint32_t inherited_flags(Thread& thread) {
    return thread.frame ? thread.frame->code->code_flags & language_rules(thread).future_flags : 0;
}

bool is_mapping(Thread& thread, Value value) {
    if (is_classic_instance(value))
        return static_cast<bool>(type_of(thread, value).lookup(thread, thread.name<"__getitem__">()));
    return type_of(thread, value).slots.get_item != nullptr;
}

// What was bound before a failure stays bound.
Result<Owned> after_adopting(Thread& thread, Frame& frame, bool has_failed) {
    Ref<Exception> failure = thread.take_exception();
    TRY(adopt_namespace(thread, frame));
    return has_failed ? Result<Owned>{thread.restore(std::move(failure))} : Owned{None};
}

// `globals` is a dict or None.
Result<Owned> run_in(Thread& thread, Code& code, Value globals, Value locals) {
    if (globals.is_none() && !thread.frame)
        return thread.raise(Exc::TypeError, "eval must be given globals and locals when called without a frame");
    Ref<Dict> outer = globals.is_none() ? thread.frame->globals() : globals.as<Dict>();
    Owned inner = !locals.is_none()   ? Owned{locals}
                  : globals.is_none() ? TRY(local_namespace(thread, *thread.frame))
                                      : Owned{globals};
    Value builtins = thread.frame ? thread.frame->builtins() : Value{builtins_namespace(thread)};
    TRY(outer->set_default(thread, thread.name<"__builtins__">(), builtins));
    return run_code(thread, code, *outer, inner);
}

Result<bool> is_file(Thread& thread, Value value) {
    Value type = builtins_namespace(thread).get_name(thread.name<"file">());
    return type && type.is<Type>() && type_of(thread, value).is_subtype_of(type.as<Type>());
}

Result<Owned> execute(Thread& thread, Value program, Value globals, Value locals) {
    bool reads_file = TRY(is_file(thread, program));
    if (!program.is<Str>() && !program.is<Code>() && !reads_file)
        return thread.raise(Exc::TypeError, "exec: arg 1 must be a string, file, or code object");
    if (!globals.is_none() && !globals.is<Dict>())
        return thread.raise(Exc::TypeError, "exec: arg 2 must be a dictionary or None");
    if (!locals.is_none() && !is_mapping(thread, locals))
        return thread.raise(Exc::TypeError, "exec: arg 3 must be a mapping or None");
    if (Code* code = program.as_if<Code>()) {
        if (code->free_count > 0)
            return thread.raise(Exc::TypeError, "code object passed to exec may not contain free variables");
        return run_in(thread, *code, globals, locals);
    }
    Owned text = reads_file ? TRY(call_method(thread, program, "read")) : Owned{program};
    Ref<Str> filename =
        reads_file ? TRY(str_of(thread, TRY(get_attr(thread, program, "name")))) : Ref{thread.name<"<string>">()};
    return run_source(thread, TRY(source_from(thread, text, *filename)), ParseMode::Module, globals, locals);
}

Result<Owned> exec_statement(Thread& thread, Frame& frame, const Value* operands) {
    Value parts[] = {operands[0], operands[1], operands[2]};
    const Tuple* packed = parts[1].is_none() && parts[2].is_none() ? parts[0].as_if<Tuple>() : nullptr;
    if (packed && (packed->length() == 2 || packed->length() == 3))
        std::copy(packed->begin(), packed->end(), parts);
    Result<Owned> result = execute(thread, parts[0], parts[1], parts[2]);
    if (parts[1].is_none() && parts[2].is_none())
        return after_adopting(thread, frame, result.failed());
    TRY(std::move(result));
    return None;
}

Result<Owned> import_all(Thread& thread, Frame& frame, const Value* operands) {
    Owned names = TRY(local_namespace(thread, frame));
    return after_adopting(thread, frame, import_star(thread, operands[0], names).failed());
}

Result<Owned> load_open_name(Thread& thread, Frame& frame, const Value* operands) {
    if (!operands[0].is<Str>())
        return thread.raise(Exc::SystemError, "a name must be a string");
    Value gained = frame.object ? Value{frame.object->extra_locals} : Value{};
    for (Value mapping : {gained, Value{frame.globals()}, frame.builtins()}) {
        if (Owned found = mapping ? TRY(find_item(thread, mapping, operands[0])) : Owned{})
            return found;
    }
    return thread.raise_with(Exc::NameError,
                             TRY(format_str(thread, "name '{}' is not defined", operands[0].as<Str>())));
}

constexpr Intrinsic table[] = {
    {"Exec", 3, exec_statement},
    {"ExecInPlace", 3, exec_statement},
    {"ImportStar", 1, import_all},
    {"LoadOpenName", 1, load_open_name},
};

Result<Owned> builtin_eval(Thread& thread, Value source, Value globals, Value locals) {
    if (!locals.is_none() && !is_mapping(thread, locals))
        return thread.raise(Exc::TypeError, "locals must be a mapping");
    if (!globals.is_none() && !globals.is<Dict>())
        return thread.raise(Exc::TypeError, is_mapping(thread, globals)
                                                ? "globals must be a real dict; try eval(expr, {{}}, mapping)"
                                                : "globals must be a dict");
    if (Code* code = source.as_if<Code>()) {
        if (code->free_count > 0)
            return thread.raise(Exc::TypeError, "code object passed to eval() may not contain free variables");
        return run_in(thread, *code, globals, locals);
    }
    if (!source.is<Str>())
        return thread.raise(Exc::TypeError, "eval() arg 1 must be a string or code object");
    return run_source(thread, TRY(source_from(thread, source, thread.name<"<string>">(), true)), ParseMode::Expression,
                      globals, locals);
}

Result<ParseMode> mode_named(Thread& thread, std::string_view name) {
    if (name == "exec" || name == "eval")
        return name == "exec" ? ParseMode::Module : ParseMode::Expression;
    if (name == "single")
        return ParseMode::Interactive;
    return thread.raise(Exc::ValueError, "compile() arg 3 must be 'exec', 'eval' or 'single'");
}

// 2.7's `_ast` is written in Python, over the trees that every dialect shares.
Result<bool> is_syntax_tree(Thread& thread, Value source) {
    Value module = source.is<Str>() ? Value{} : loaded_modules(thread).get_name(thread.name<"_ast">());
    return module && TRY(is_instance(thread, source, TRY(get_attr(thread, module, "AST"))));
}

Result<Owned> builtin_compile(Thread& thread, Value source, Str& path, const std::string& mode_name, int given_flags,
                              int dont_inherit) {
    Ref<Str> filename = TRY(coerce_to_str(thread, path));
    if (filename->bytes().find('\0') != std::string_view::npos)
        return thread.raise(Exc::TypeError, "compile() argument 2 must be string without null bytes, not str");
    auto flags = static_cast<uint32_t>(given_flags);
    if (flags & ~(language_rules(thread).future_flags | Nested | only_ast | ParseOptions::dont_imply_dedent))
        return thread.raise(Exc::ValueError, "compile(): unrecognised flags");
    flags |= dont_inherit ? 0 : inherited_flags(thread);
    ParseMode mode = TRY(mode_named(thread, mode_name));

    std::unique_ptr<ast::Tree> tree;
    if (!TRY(is_syntax_tree(thread, source))) {
        tree = TRY(parse(thread, TRY(source_from(thread, source, *filename)), {.mode = mode, .flags = flags}));
    } else if (flags & only_ast) {
        return source;
    } else {
        Owned shared = TRY(call(thread, TRY(import_attr(thread, "_ast", "_to_shared")), source));
        tree = TRY(tree_from_objects(thread, shared, mode, *filename));
    }
    if (flags & only_ast)
        return call(thread, TRY(import_attr(thread, "_ast", "_from_shared")), TRY(ast::to_objects(thread, *tree)));
    return compile_tree(thread, *tree, {.mode = mode, .flags = flags});
}

// 2.7's steps have no sign, so a line that comes after a later one is left out.
Result<Ref<Str>> line_steps(Thread& thread, Code& code) {
    constexpr int64_t largest_step = 255;
    std::string steps;
    int64_t offset = 0;
    int64_t line = code.first_line;
    for (const PositionRun& run : code.position_runs()) {
        while (run.span.line > line) {
            int64_t forward = std::min(run.start - offset, largest_step);
            offset += forward;
            int64_t down = offset < run.start ? 0 : std::min(run.span.line - line, largest_step);
            line += down;
            steps += {static_cast<char>(forward), static_cast<char>(down)};
        }
    }
    return Str::from_latin1(thread, steps);
}

constexpr PropertyDef code_properties[] = {property<line_steps>("co_lnotab")};
constinit const TypeSpec code_changes{.properties = code_properties};

constexpr MethodDef functions[] = {
    method<"compile(source, filename, mode, flags=0, dont_inherit=0)", builtin_compile>(
        "Compiles text or a syntax tree in the mode 'exec', 'eval' or 'single'."),
    method<"eval(source, globals=None, locals=None, /)", builtin_eval>(
        "Evaluates an expression or a code object, by default in the caller's namespaces."),
};

}  // namespace

Result<Owned> local_namespace(Thread& thread, Frame& frame) {
    if (!frame.code->has(Optimized))
        return frame.names();
    FrameObject& object = FrameObject::of(thread, frame);
    if (!object.extra_locals)
        object.extra_locals = make<Dict>(thread);
    Ref<Dict> names = object.extra_locals;
    for (Index slot = 0; slot < frame.code->local_names->length(); ++slot) {
        Value name = (*frame.code->local_names)[slot];
        if (Value value = frame.local(slot))
            TRY(names->set(thread, name, value));
        else
            TRY(names->pop(thread, name));
    }
    return names;
}

Result<void> adopt_namespace(Thread& thread, Frame& frame) {
    Ref<Dict> names = frame.code->has(Optimized) && frame.object ? frame.object->extra_locals : nullptr;
    for (Index slot = 0; names && slot < frame.code->local_names->length(); ++slot) {
        Value value = names->get_name((*frame.code->local_names)[slot].as<Str>());
        if (value && value != frame.local(slot))
            TRY(frame.set_local(thread, slot, value));
    }
    return {};
}

Result<Owned> run_source(Thread& thread, Source source, ParseMode mode, Value globals, Value locals) {
    Ref<Code> code = TRY(compile_source(thread, std::move(source), {.mode = mode, .flags = inherited_flags(thread)}));
    return run_in(thread, *code, globals, locals);
}

Result<void> add_compiling_builtins(Thread& thread, Module& builtin) {
    TRY(amend_type(thread, thread.type(Kind::Code), code_changes));
    return add_functions(thread, builtin, functions);
}

std::span<const Intrinsic> execution_intrinsics() { return table; }

}  // namespace pycore::python2

// The functions that compile and run code, build classes and import.
#include "functions.h"
#include "pycore/classes.h"
#include "pycore/codecs.h"
#include "pycore/frame.h"
#include "pycore/importing.h"
#include "pycore/interpreter.h"
#include "pycore/pipeline.h"
#include "pycore/tree_folding.h"

namespace pycore::builtins {
namespace {

constexpr uint32_t only_ast = 0x400;
constexpr uint32_t optimized_ast = 0x8000 | only_ast;
constexpr uint32_t known_compile_flags = CompileOptions::future_flags | CompileOptions::allow_top_level_await | Nested |
                                         optimized_ast | ParseOptions::dont_imply_dedent | ParseOptions::type_comments |
                                         ParseOptions::allow_incomplete_input;

uint32_t inherited_flags(Thread& thread) {
    return thread.frame ? thread.frame->code->code_flags & CompileOptions::future_flags : 0;
}

// `complaint` is the TypeError for what is neither text nor bytes.
Result<Source> read_source(Thread& thread, Value source, Str& filename, const char* complaint, bool skips_indent) {
    if (const Str* text = source.as_if<Str>()) {
        Index start = 0;
        while (skips_indent && start < text->length() && ((*text)[start] == ' ' || (*text)[start] == '\t'))
            ++start;
        return Source::from(thread, *TRY(text->substring(thread, start, text->length())), filename);
    }
    Result<Buffer> buffer = Buffer::of(thread, source);
    if (buffer.failed())
        return thread.raise(Exc::TypeError, complaint);
    std::string_view bytes = buffer.value().view();
    if (skips_indent)
        bytes.remove_prefix(std::min(bytes.find_first_not_of(" \t"), bytes.size()));
    return Source::decode(thread, bytes, Source::Origin::Bytes, filename);
}

Result<ParseMode> mode_named(Thread& thread, std::string_view name, bool wants_tree) {
    if (name == "exec")
        return ParseMode::Module;
    if (name == "eval")
        return ParseMode::Expression;
    if (name == "single")
        return ParseMode::Interactive;
    if (name == "func_type" && wants_tree)
        return ParseMode::FunctionType;
    return thread.raise(Exc::ValueError, name == "func_type" ? "compile() mode 'func_type' requires flag PyCF_ONLY_AST"
                                         : wants_tree ? "compile() mode must be 'exec', 'eval', 'single' or 'func_type'"
                                                      : "compile() mode must be 'exec', 'eval' or 'single'");
}

Result<Ref<Str>> filename_from(Thread& thread, Value path) {
    Owned plain = TRY(fspath(thread, path));
    Ref<Str> name = plain.is<Str>() ? Ref{plain.as<Str>()} : Str::from(thread, plain.as<Bytes>().view());
    if (name->find(*thread.builtins.latin1_strs[0], 0, name->length()) >= 0)
        return thread.raise(Exc::ValueError, "embedded null character");
    return name;
}

Result<Owned> builtin_compile(Thread& thread, Value source, Value path, const std::string& mode_name, int given_flags,
                              bool dont_inherit, int optimize, int feature_version) {
    Ref<Str> filename = TRY(filename_from(thread, path));
    auto flags = static_cast<uint32_t>(given_flags);
    if (flags & ~known_compile_flags)
        return thread.raise(Exc::ValueError, "compile(): unrecognised flags");
    if (optimize < -1 || optimize > 2)
        return thread.raise(Exc::ValueError, "compile(): invalid optimize value");
    if (!dont_inherit)
        flags |= inherited_flags(thread);
    bool wants_tree = (flags & only_ast) != 0;
    ParseOptions syntax{.mode = TRY(mode_named(thread, mode_name, wants_tree)), .flags = flags};
    if (wants_tree && feature_version >= 0)
        syntax.feature_version = feature_version;

    TRY(audit(thread, "compile", {source, filename}));
    std::unique_ptr<ast::Tree> tree;
    if (!TRY(ast::is_ast_object(thread, source))) {
        const char* complaint = "compile() arg 1 must be a string, bytes or AST object";
        tree = TRY(parse(thread, TRY(read_source(thread, source, *filename, complaint, false)), syntax));
    } else if ((flags & optimized_ast) == only_ast) {
        return source;
    } else {
        tree = TRY(tree_from_objects(thread, source, syntax.mode, *filename));
    }
    if (!wants_tree)
        return compile_tree(thread, *tree, {.mode = syntax.mode, .flags = flags, .optimize = optimize});
    if ((flags & optimized_ast) == optimized_ast) {
        // The program asked for a folded tree, whichever passes its own code gets.
        if (load_plugin(thread, "pass", "fold").failed() && !thread.catch_exception(Exc::ImportError))
            return Raised{};
        TRY(optimize_tree(thread, *tree, optimize));
    }
    return ast::to_objects(thread, *tree);
}

// The namespaces that exec() and eval() run code in.
struct Scope {
    Ref<Dict> globals;
    Owned locals;
};

bool is_mapping(Thread& thread, Value value) { return type_of(thread, value).slots.get_item != nullptr; }

// The arguments have been checked: `globals` is a dict or None.
Result<Scope> scope_for(Thread& thread, Value globals, Value locals) {
    if (globals.is_none() && !thread.frame)
        return thread.raise(Exc::SystemError, "globals and locals cannot be NULL");
    Scope scope{globals.is_none() ? thread.frame->globals() : globals.as<Dict>(), locals};
    if (locals.is_none())
        scope.locals = globals.is_none() ? TRY(frame_locals(thread, *thread.frame)) : Owned{globals};
    Value builtins = thread.frame ? thread.frame->builtins() : Value{builtins_namespace(thread)};
    TRY(scope.globals->set_default(thread, thread.name<"__builtins__">(), builtins));
    return scope;
}

Result<Owned> run_source(Thread& thread, Value source, const Scope& scope, ParseMode mode, const char* complaint) {
    Str& filename = thread.name<"<string>">();
    Source text = TRY(read_source(thread, source, filename, complaint, mode == ParseMode::Expression));
    TRY(audit(thread, "compile", {source, filename}));
    Ref<Code> code = TRY(compile_source(thread, std::move(text), {.mode = mode, .flags = inherited_flags(thread)}));
    TRY(audit(thread, "exec", {code}));
    return run_code(thread, *code, *scope.globals, scope.locals);
}

Result<Owned> builtin_eval(Thread& thread, Value source, Value globals, Value locals) {
    if (!locals.is_none() && !is_mapping(thread, locals))
        return thread.raise(Exc::TypeError, "locals must be a mapping");
    if (!globals.is_none() && !globals.is<Dict>())
        return thread.raise(Exc::TypeError, is_mapping(thread, globals)
                                                ? "globals must be a real dict; try eval(expr, {{}}, mapping)"
                                                : "globals must be a dict");
    Scope scope = TRY(scope_for(thread, globals, locals));
    Code* code = source.as_if<Code>();
    if (!code)
        return run_source(thread, source, scope, ParseMode::Expression,
                          "eval() arg 1 must be a string, bytes or code object");
    TRY(audit(thread, "exec", {source}));
    if (code->free_count > 0)
        return thread.raise(Exc::TypeError, "code object passed to eval() may not contain free variables");
    return run_code(thread, *code, *scope.globals, scope.locals);
}

bool is_closure_for(const Code& code, Value closure) {
    if (!closure.is_exact<Tuple>() || closure.as<Tuple>().length() != code.free_count)
        return false;
    for (Value cell : closure.as<Tuple>()) {
        if (!cell.is<Cell>())
            return false;
    }
    return true;
}

Result<void> builtin_exec(Thread& thread, Value source, Value globals, Value locals, Value closure) {
    if (!globals.is_none() && !globals.is<Dict>())
        return thread.raise(Exc::TypeError, "exec() globals must be a dict, not {}", TypeName{globals});
    if (!locals.is_none() && !is_mapping(thread, locals))
        return thread.raise(Exc::TypeError, "locals must be a mapping or None, not {}", TypeName{locals});
    Scope scope = TRY(scope_for(thread, globals, locals));
    Code* code = source.as_if<Code>();
    if (!code) {
        if (!closure.is_none())
            return thread.raise(Exc::TypeError, "closure can only be used when source is a code object");
        TRY(run_source(thread, source, scope, ParseMode::Module,
                       "exec() arg 1 must be a string, bytes or code object"));
        return {};
    }
    if (code->free_count == 0 && !closure.is_none())
        return thread.raise(Exc::TypeError, "cannot use a closure with this code object");
    if (code->free_count > 0 && !is_closure_for(*code, closure))
        return thread.raise(Exc::TypeError, "code object requires a closure of exactly length {}", code->free_count);
    TRY(audit(thread, "exec", {source}));
    TRY(run_code(thread, *code, *scope.globals, scope.locals, closure.as_if<Tuple>()));
    return {};
}

// Replaces each base that is not a class with its __mro_entries__. Gives `written` itself if there is none such.
Result<Ref<Tuple>> resolve_bases(Thread& thread, Tuple& written) {
    Ref<List> bases = make<List>(thread);
    bool has_changed = false;
    for (Value base : written) {
        Owned resolver = base.is<Type>() ? Owned{} : TRY(find_attr(thread, base, thread.name<"__mro_entries__">()));
        if (!resolver) {
            TRY(bases->append(thread, base));
            continue;
        }
        Owned entries = TRY(call(thread, resolver, written));
        if (!entries.is<Tuple>())
            return thread.raise(Exc::TypeError, "__mro_entries__ must return a tuple");
        TRY(bases->extend(thread, entries));
        has_changed = true;
    }
    return has_changed ? Tuple::from(thread, bases->values()) : Ref{written};
}

Result<Owned> choose_metaclass(Thread& thread, Value given, const Tuple& bases) {
    if (given && !given.is<Type>())
        return given;
    Type& start = given ? given.as<Type>() : bases.length() > 0 ? type_of(thread, bases[0]) : thread.type(Kind::Type);
    return *TRY(most_derived_metatype(thread, start, bases));
}

Result<Owned> prepare_namespace(Thread& thread, Value metaclass, Value name, Value bases, const Dict* keywords) {
    if (metaclass == thread.type(Kind::Type))
        return make<Dict>(thread);
    Owned prepare = TRY(find_attr(thread, metaclass, thread.name<"__prepare__">()));
    if (!prepare)
        return make<Dict>(thread);
    const Value arguments[] = {name, bases};
    Owned names = TRY(call_spread(thread, prepare, arguments, keywords));
    if (!is_mapping(thread, names))
        return thread.raise(Exc::TypeError, "{}.__prepare__() must return a mapping, not {}",
                            metaclass.is<Type>() ? metaclass.as<Type>().display_name : "<metaclass>", TypeName{names});
    return names;
}

Result<void> check_class_cell(Thread& thread, const Cell& cell, Value name, Value cls) {
    if (!cell.contents)
        return thread.raise(Exc::RuntimeError,
                            "__class__ not set defining {} as {}. Was __classcell__ propagated to type.__new__?",
                            Repr{name}, Repr{cls});
    if (Owned held = cell.contents; held != cls)
        return thread.raise(Exc::TypeError, "__class__ set to {} defining {} as {}", Repr{held}, Repr{name}, Repr{cls});
    return {};
}

Result<Owned> builtin_build_class(Thread& thread, Args args) {
    if (args.count < 2)
        return thread.raise(Exc::TypeError, "__build_class__: not enough arguments");
    if (!args[0].is<Function>())
        return thread.raise(Exc::TypeError, "__build_class__: func must be a function");
    Value name = args[1];
    if (!name.is<Str>())
        return thread.raise(Exc::TypeError, "__build_class__: name is not a string");
    Ref<Tuple> written_bases = TRY(Tuple::from(thread, args.positional().subspan(2)));
    Ref<Tuple> bases = TRY(resolve_bases(thread, *written_bases));
    Ref<Dict> keywords = args.names ? TRY(keywords_to_dict(thread, args)) : nullptr;
    Owned given_metaclass = keywords ? TRY(keywords->pop(thread, thread.name<"metaclass">())) : Owned{};
    Owned metaclass = TRY(choose_metaclass(thread, given_metaclass, *bases));

    Owned names = TRY(prepare_namespace(thread, metaclass, name, bases, keywords.get()));
    Owned cell = TRY(run_class_body(thread, args[0].as<Function>(), names));
    if (bases.get() != written_bases.get())
        TRY(set_item(thread, names, thread.name<"__orig_bases__">(), written_bases));
    const Value arguments[] = {name, bases, names};
    Owned cls = TRY(call_spread(thread, metaclass, arguments, keywords.get()));
    if (cls.is<Type>() && cell.is<Cell>())
        TRY(check_class_cell(thread, cell.as<Cell>(), name, cls));
    return cls;
}

Result<Owned> builtin_import(Thread& thread, Value name, Value globals, Value, Value from_list, int level) {
    return import_at_level(thread, name, globals, from_list, level);
}

constexpr MethodDef functions[] = {
    method<"__build_class__(*args, **kwds)", builtin_build_class>(
        "What the class statement calls, with the body as a function, the name, the bases and the keywords."),
    method<"__import__(name, globals=None, locals=None, fromlist=(), level=0)", builtin_import>(
        "What the import statement calls. Programs should prefer importlib.import_module."),
    method<"compile(source, filename, mode, flags=0, dont_inherit=False, optimize=-1, *, _feature_version=-1)",
           builtin_compile>("Compiles text or a syntax tree in the mode 'exec', 'eval' or 'single'."),
    method<"eval(source, /, globals=None, locals=None)", builtin_eval>(
        "Evaluates an expression or a code object, by default in the caller's namespaces."),
    method<"exec(source, /, globals=None, locals=None, *, closure=None)", builtin_exec>(
        "Runs statements or a code object, by default in the caller's namespaces."),
};

}  // namespace

std::span<const MethodDef> code_functions() { return functions; }

}  // namespace pycore::builtins

// The _symtable module: the compiler's scopes, shown as CPython's tables.
#include <algorithm>

#include "pycore/api.h"
#include "pycore/codecs.h"
#include "scopes.h"

namespace pycore::compiler {
namespace {

constexpr int binding_shift = 12;
constexpr uint32_t comprehension_cell = 2048;

struct Table : Object {
    static const TypeSpec spec;
    void trace(Tracer& tracer) { tracer(symbols, parameters, children); }

    Ref<Str> name;
    Ref<Dict> symbols;
    Ref<List> parameters;
    Ref<List> children;
    int kind = 0;
    int line = 0;
    bool is_nested = false;
};

uint64_t identity(Thread&, Table& self) { return Value{self}.bits(); }

constexpr PropertyDef properties[] = {
    field<&Table::name>("name"),         field<&Table::symbols>("symbols"), field<&Table::parameters>("varnames"),
    field<&Table::children>("children"), field<&Table::kind>("type"),       field<&Table::line>("lineno"),
    field<&Table::is_nested>("nested"),  property<identity>("id"),
};

constinit const TypeSpec Table::spec{
    .name = "symtable entry", .layout = &layout_of<Table>, .properties = properties, .slots = [](Slots& slots) {
        slots.repr = [](Thread& thread, Value self) {
            const auto& table = self.as<Table>();
            return format_str(thread, "<symtable entry {}({}), line {}>", *table.name, self.bits(), table.line);
        };
    }};

Result<void> add_symbol(Thread& thread, Table& table, Str& name, uint32_t flags, Binding binding) {
    TRY(table.symbols->set_default(thread, name,
                                   Value::small_int(flags | static_cast<uint32_t>(binding) << binding_shift)));
    return {};
}

Result<Ref<Table>> make_table(Thread& thread, const Scope& scope);

// The names and children of an inlined comprehension are shown as its parent's.
Result<void> fill(Thread& thread, Table& table, const Scope& scope) {
    TRY(thread.check_stack());
    for (const Symbol* symbol : scope.symbols) {
        bool is_passed_on = scope.kind == ScopeKind::Class && symbol->has(Bound | DeclaredGlobal) &&
                            std::ranges::find(scope.free_names, symbol->name) != scope.free_names.end();
        TRY(add_symbol(thread, table, *symbol->name, symbol->flags | (is_passed_on ? FreeInMethod : 0),
                       symbol->binding));
    }
    for (const Scope* child : scope.children)
        TRY(child->is_inlined ? fill(thread, table, *child)
                              : table.children->append(thread, TRY(make_table(thread, *child))));
    for (Str* name : scope.free_names)
        TRY(add_symbol(thread, table, *name, 0, Binding::Free));
    return {};
}

Result<Ref<Table>> make_table(Thread& thread, const Scope& scope) {
    Ref<Table> table = make<Table>(thread);
    std::string name = scope.name->utf8();
    table->name = name.starts_with('<') ? Str::from(thread, name.substr(1, name.size() - 2)) : *scope.name;
    table->symbols = make<Dict>(thread);
    table->parameters = make<List>(thread);
    table->children = make<List>(thread);
    table->kind = static_cast<int>(scope.kind);
    table->line = scope.line;
    table->is_nested = scope.is_nested;
    for (Str* parameter : scope.parameters)
        TRY(table->parameters->append(thread, *parameter));
    TRY(fill(thread, *table, scope));
    return table;
}

Result<Source> read_source(Thread& thread, Value source, Str& filename) {
    if (source.is<Str>())
        return Source::from(thread, source.as<Str>(), filename);
    if (!has_buffer(thread, source))
        return thread.raise(Exc::TypeError, "symtable() arg 1 must be a string or bytes object");
    return Source::decode(thread, TRY(Buffer::of(thread, source)).view(), Source::Origin::Bytes, filename);
}

Result<Ref<Table>> symtable(Thread& thread, Value source, Value path, const std::string& mode) {
    Ref<Str> filename = Str::from(thread, TRY(to_system_path(thread, path)));
    Source text = TRY(read_source(thread, source, *filename));
    if (mode != "exec" && mode != "eval" && mode != "single")
        return thread.raise(Exc::ValueError, "symtable() arg 3 must be 'exec' or 'eval' or 'single'");
    ParseMode parsing = mode == "exec"   ? ParseMode::Module
                        : mode == "eval" ? ParseMode::Expression
                                         : ParseMode::Interactive;
    std::unique_ptr<ast::Tree> tree = TRY(parse(thread, std::move(text), {.mode = parsing}));
    Scopes scopes{thread, *tree, 0};
    TRY(scopes.analyse());
    return make_table(thread, scopes.module());
}

template <class Enumeration>
constexpr Module::IntConstant constant(const char* name, Enumeration value) {
    return {name, static_cast<int64_t>(value)};
}

constexpr Module::IntConstant constants[] = {
    {"USE", Used},
    {"DEF_GLOBAL", DeclaredGlobal},
    {"DEF_NONLOCAL", DeclaredNonlocal},
    {"DEF_LOCAL", Assigned},
    {"DEF_PARAM", IsParameter},
    {"DEF_TYPE_PARAM", IsTypeParameter},
    {"DEF_FREE", 32},
    {"DEF_FREE_CLASS", FreeInMethod},
    {"DEF_IMPORT", Imported},
    {"DEF_BOUND", Bound},
    {"DEF_ANNOT", Annotated},
    {"DEF_COMP_ITER", IterationVariable},
    {"DEF_COMP_CELL", comprehension_cell},
    {"SCOPE_OFF", binding_shift},
    {"SCOPE_MASK", 15},
    constant("TYPE_FUNCTION", ScopeKind::Function),
    constant("TYPE_CLASS", ScopeKind::Class),
    constant("TYPE_MODULE", ScopeKind::Module),
    constant("TYPE_ANNOTATION", ScopeKind::Annotation),
    constant("TYPE_TYPE_ALIAS", ScopeKind::TypeAlias),
    constant("TYPE_TYPE_PARAMETERS", ScopeKind::TypeParameters),
    constant("TYPE_TYPE_VARIABLE", ScopeKind::TypeVariable),
    constant("LOCAL", Binding::Local),
    constant("GLOBAL_EXPLICIT", Binding::ExplicitGlobal),
    constant("GLOBAL_IMPLICIT", Binding::ImplicitGlobal),
    constant("FREE", Binding::Free),
    constant("CELL", Binding::Cell),
};

constexpr MethodDef functions[] = {
    method<"symtable(source, filename, startstr, /)", symtable>("Gives the table of a program's outermost scope."),
};

constexpr ModuleSpec module_spec{
    .name = "_symtable",
    .doc = "The compiler's scopes.",
    .functions = functions,
    .initialize = [](Thread& thread, Module& module) { return module.add_ints(thread, constants); }};

}  // namespace
}  // namespace pycore::compiler

PYCORE_MODULE(pycore::compiler::module_spec)

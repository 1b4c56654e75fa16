// Starting and finishing units, and the plugin's entry point.
#include <algorithm>

#include "lowering.h"
#include "pycore/control_style.h"
#include "pycore/plugin.h"
#include "pycore/text_view.h"

namespace pycore::compiler {
namespace {

uint32_t code_flags_of(const Scope& scope) {
    uint32_t flags = 0;
    if (scope.is_function_like())
        flags |= Optimized | NewLocals | (scope.is_nested ? Nested : 0);
    if (scope.is_coroutine)
        return flags | (scope.is_generator ? IsAsyncGenerator : IsCoroutine);
    return flags | (scope.is_generator ? IsGenerator : 0);
}

std::vector<std::u32string> lines_with_tabs_expanded(const Str& text) {
    constexpr size_t tab_size = 8;
    std::vector<std::u32string> lines(1);
    size_t column = 0;
    for (Index position = 0; position < text.length(); ++position) {
        CodePoint next = text[position];
        size_t count = next == '\t' ? tab_size - column % tab_size : 1;
        column = next == '\n' || next == '\r' ? 0 : column + count;
        if (next == '\n')
            lines.emplace_back();
        else
            lines.back().append(count, next == '\t' ? ' ' : next);
    }
    return lines;
}

std::vector<std::string_view> lines_of(std::string_view text) {
    std::vector<std::string_view> lines;
    lines.reserve(std::ranges::count(text, '\n') + 1);
    for (size_t end; (end = text.find('\n')) != std::string_view::npos; text.remove_prefix(end + 1))
        lines.push_back(text.substr(0, end));
    lines.push_back(text);
    return lines;
}

template <class Line>
Result<Owned> without_margin(Thread& thread, const std::vector<Line>& lines) {
    size_t margin = Line::npos;
    for (size_t number = 1; number < lines.size(); ++number)
        margin = std::min(margin, lines[number].find_first_not_of(' '));
    if (margin == Line::npos)
        margin = 0;
    std::basic_string<typename Line::value_type> cleaned;
    for (size_t number = 0; number < lines.size(); ++number) {
        const Line& line = lines[number];
        if (number > 0)
            cleaned += '\n';
        cleaned.append(line, std::min(number > 0 ? margin : line.find_first_not_of(' '), line.size()));
    }
    return make_str(thread, TextView{cleaned.data(), std::ssize(cleaned), sizeof cleaned[0]});
}

}  // namespace

Lowering::Lowering(Scopes& scopes, int optimize, Lowering* parent, Scope& scope, Str& name, int32_t first_line)
    : scopes_{scopes}, thread_{scopes.thread}, optimize_{optimize}, parent_{parent}, unit_scope_{scope}, scope_{&scope},
      has_classic_shapes_{parent ? parent->has_classic_shapes_ : wants_classic_shapes(thread_)} {
    CodeParts& header = code_.unit().header;
    header.filename = scopes.tree.filename;
    header.name = name;
    header.qualified_name = qualified_name(name);
    header.first_line = first_line;
    header.code_flags = code_flags_of(scope) | (scopes.flags & scopes.rules.future_flags);
    header.argument_count = static_cast<uint32_t>(scope.parameters.size());
    declare_locals();
    code_.emit({parent ? first_line : 0, 0, first_line, 0}, Op::Resume);
}

Ref<Str> Lowering::qualified_name(Str& name) const {
    const Lowering* outer = parent_;
    if (outer &&
        (outer->unit_scope_.kind == ScopeKind::TypeParameters || outer->unit_scope_.kind == ScopeKind::TypeVariable))
        outer = outer->parent_;
    if (!outer || !outer->parent_ || outer->unit_scope_.binding_of(outer->mangle(name)) == Binding::ExplicitGlobal)
        return name;
    bool has_locals = outer->unit_scope_.is_function_like() && !outer->unit_scope_.is_comprehension;
    std::string prefix = outer->code_.unit().header.qualified_name->utf8() + (has_locals ? ".<locals>." : ".");
    return Str::from(thread_, prefix + name.utf8());
}

Result<void> Lowering::make_function(Span span, Lowering& child, uint32_t parts) {
    const std::vector<Str*>& captured = child.unit_scope_.free_names;
    if (!captured.empty()) {
        for (Str* name : captured)
            code_.emit(span, Op::LoadClosure, closure_slot(*name));
        code_.emit(span, Op::BuildTuple, static_cast<uint32_t>(captured.size()));
        parts |= ir::Closure;
    }
    std::vector<std::unique_ptr<ir::Unit>>& children = code_.unit().children;
    code_.emit(span, Op::MakeFunction, parts, static_cast<uint32_t>(children.size()));
    children.push_back(child.finish());
    return thread_.poll();
}

// The indentation that all lines after the first share is removed.
Result<Owned> Lowering::clean_docstring(const ast::Constant& docstring) const {
    if (!rules().cleans_docstrings)
        return docstring.value;
    const Str& text = docstring.value.as<Str>();
    if (text.is_ascii() && text.bytes().find('\t') == std::string_view::npos)
        return without_margin(thread_, lines_of(text.bytes()));
    return without_margin(thread_, lines_with_tabs_expanded(text));
}

void Lowering::set_up_annotations(Span span) {
    if (unit_scope_.has_annotations) {
        code_.intrinsic(span, CoreIntrinsic::SetUpAnnotations);
        code_.emit(span, Op::Pop);
    }
}

Result<void> Lowering::body_with_docstring(Span span, Statements body) {
    set_up_annotations(span);
    const ast::Constant* docstring = docstring_of(body);
    if (docstring && optimize_ < 2) {
        code_.constant(docstring->span, TRY(clean_docstring(*docstring)));
        TRY(store_name(no_line, thread_.name<"__doc__">()));
    }
    return statements(body.subspan(docstring ? 1 : 0));
}

void Lowering::return_none() {
    code_.constant(no_line, None);
    code_.emit(no_line, Op::Return);
}

bool Lowering::may_await() const {
    if (unit_scope_.kind == ScopeKind::Module)
        return (scopes_.flags & CompileOptions::allow_top_level_await) != 0;
    return is_async_function_ || unit_scope_.is_comprehension;
}

Result<std::unique_ptr<ir::Unit>> Lowering::compile(Thread& thread, ast::Tree& tree, const CompileOptions& options) {
    Scopes scopes{thread, tree, options.flags};
    TRY(scopes.analyse());
    auto* whole = tree.root->as_if<ast::Module>();
    int32_t first_line =
        scopes.rules.lines_only_advance && whole && !whole->body.empty() ? whole->body[0]->span.line : 1;
    Lowering top{scopes, options.optimize, nullptr, scopes.module(), thread.name<"<module>">(), first_line};
    if (auto* module = tree.root->as_if<ast::Module>()) {
        TRY(top.body_with_docstring(module->body.empty() ? no_line : module->body[0]->span, module->body));
        top.return_none();
    } else if (auto* interactive = tree.root->as_if<ast::Interactive>()) {
        top.set_up_annotations({1, 0, 1, 0});
        TRY(top.statements(interactive->body));
        top.return_none();
    } else if (auto* expression = tree.root->as_if<ast::Expression>()) {
        TRY(top.expression(*expression->body));
        top.code_.emit(no_line, Op::Return);
    } else {
        return thread.raise(Exc::SystemError, "a function type cannot be compiled");
    }
    return top.finish();
}

constexpr Compiler standard{.name = "standard", .compile = Lowering::compile};

}  // namespace pycore::compiler

PYCORE_PLUGIN(
        .name = "standard", .summary = "Resolves names and lowers every dialect to IR.",
        .install = [](pycore::Registry& registry) { return registry.add(pycore::compiler::standard); })

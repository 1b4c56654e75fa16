// The one lowering of the syntax tree to IR. Each unit has a Lowering of its own.
// Comments that show the stack have its top last.
#pragma once

#include <algorithm>
#include <array>

#include "builder.h"
#include "scopes.h"

namespace pycore::compiler {

using Statements = ast::Seq<ast::Stmt*>;
using Expressions = ast::Seq<ast::Expr*>;
using Keywords = ast::Seq<ast::Keyword*>;

// A display or call with more items than this is built piece by piece, to keep frames small.
inline constexpr size_t max_pushed_items = 30;
// CPython's limit, which programs can see.
inline constexpr size_t max_before_star = 255;

// Something that `break`, `continue` or `return` must leave properly.
struct Construct {
    enum class Kind : uint8_t {
        While,
        For,      // iterator
        TryBody,  // Of a `try` with `except`.
        BeforeFinally,
        AfterTryBody,    // In a `finally` that no exception led to, if the dialect refuses `continue` there.
        InFinally,       // what was being handled, exception
        InPlainFinally,  // exception; where exceptions last, nothing is put back
        Clauses,         // Around all of a `try` statement's `except` clauses.
        GroupClauses,
        ClauseBody,  // what was being handled
        With,        // __exit__
        AsyncWith,
        PendingValue,  // A result that waits for a `finally` to finish.
    };

    Kind kind;
    Handler outer{};  // The handler that is in force outside it.
    Span span{};
    Label next = Label::None;  // Where `continue` and `break` go.
    Label end = Label::None;
    Statements final_body{};
    Str* name = nullptr;  // Of `except ... as name`.
};

// The parts of a def, async def or lambda.
struct FunctionSyntax {
    const ast::Node& node;
    const ast::Arguments& arguments;
    Statements body{};
    Expressions decorators{};
    const ast::Expr* returns = nullptr;
    ast::Seq<ast::TypeParam*> type_parameters{};
};

struct ComprehensionSyntax {
    const ast::Expr& node;
    ast::Seq<ast::Comprehension*> clauses;
    const ast::Expr* element;
    const ast::Expr* value = nullptr;  // Of a dict comprehension, whose element is the key.
};

class Lowering {
public:
    static Result<std::unique_ptr<ir::Unit>> compile(Thread& thread, ast::Tree& tree, const CompileOptions& options);

private:
    friend class PatternLowering;

    // units.cpp
    Lowering(Scopes& scopes, int optimize, Lowering* parent, Scope& scope, Str& name, int32_t first_line);
    Lowering nested(Scope& scope, Str& name, int32_t first_line) {
        return {scopes_, optimize_, this, scope, name, first_line};
    }
    Ref<Str> qualified_name(Str& name) const;
    std::unique_ptr<ir::Unit> finish() { return code_.finish(unit_scope_.parameters.size()); }
    Result<void> make_function(Span span, Lowering& child, uint32_t parts = 0);
    Result<void> body_with_docstring(Span span, Statements body);
    Result<Owned> clean_docstring(const ast::Constant& docstring) const;
    void set_up_annotations(Span span);
    void return_none();
    bool may_await() const;
    const LanguageRules& rules() const { return scopes_.rules; }
    bool defers_annotations() const { return (scopes_.flags & CompileOptions::future_annotations) != 0; }
    template <class... Parts>
    Raised error(Span span, std::string_view format, const Parts&... parts) const {
        return scopes_.error(span, format, parts...);
    }

    // names.cpp
    struct Variable {
        enum class Place : uint8_t { Local, Cell, Global, Namespace };
        Place place;
        uint32_t slot = 0;
        bool is_implicit = false;  // A global that no statement declared.
    };
    Str& mangle(Str& name) const { return scopes_.mangle(*scope_, name); }
    void declare_locals();
    uint32_t slot_of(const Symbol& symbol);
    uint32_t free_slot(Str& name) const;
    uint32_t closure_slot(Str& name);
    Variable locate(Str& mangled);
    Result<void> load_name(Span span, Str& name);
    Result<void> store_name(Span span, Str& name);
    Result<void> delete_name(Span span, Str& name);
    Result<void> unbind_name(Span span, Str* name);
    void access(Span span, Str& name, const std::array<Op, 4>& ops);
    Result<void> check_assignable(Span span, const Str& name) const;
    std::vector<uint32_t> open_hidden_locals(Span span, const Scope& scope);

    // statements.cpp
    Result<void> statements(Statements body);
    void start_line(Span span) { code_.line_reached = rules().lines_only_advance ? span.line : -1; }
    void reach_line(Span span) {
        if (rules().lines_only_advance)
            code_.line_reached = std::max(code_.line_reached, span.line);
    }
    Result<void> statement(const ast::Stmt& node);
    Result<void> dispatch(const ast::Stmt& node);
    Result<void> expression_statement(const ast::ExprStmt& node);
    Result<void> assignment(const ast::Assign& node);
    Result<void> augmented_assignment(const ast::AugAssign& node);
    Result<void> annotated_assignment(const ast::AnnAssign& node);
    Result<void> evaluate_and_discard(const ast::Expr* node);
    Result<void> store(const ast::Expr& target);
    Result<void> unpack(Span span, Expressions targets);
    Result<void> remove(const ast::Expr& target);
    Result<void> assertion(const ast::Assert& node);
    Result<void> raise(const ast::Raise& node);
    Value import_level(int32_t written) const;
    Result<void> import_modules(const ast::Import& node);
    Result<void> import_names(const ast::ImportFrom& node);

    // control.cpp
    Result<void> enter(Construct construct);
    void leave() { constructs_.pop_back(); }
    Result<void> unwind(const Construct& construct, Span& span, bool keeps_top);
    Result<void> jump_out(const ast::Stmt& node, Span span, bool keeps_top);
    Result<void> return_statement(const ast::Return& node);
    Result<void> branches(const ast::If& first);
    Result<void> while_loop(const ast::While& node);
    Result<void> for_loop(const ast::For& node);
    Result<void> async_for_loop(const ast::AsyncFor& node);
    Label next_async_item(Span span);
    void end_async_loop(Span span, Label handler);

    // handlers.cpp
    template <class Try>
    Result<void> try_statement(const Try& node);
    Result<void> guarded(const ast::Try& node);
    Result<void> guarded(const ast::TryStar& node);
    Result<Label> try_body(Span span, Statements body);
    Result<Label> clause_body(const ast::ExceptHandler& clause, Handler outer, bool always_guarded);
    Handler start_handling(Span span, Label label);
    void stop_handling_and_reraise(Handler outer);
    void add_cleanup(Handler cleanup, Handler outer);
    Result<void> with_statement(ast::Seq<ast::WithItem*> items, Statements body, bool is_async);
    void exit_normally(Span span, bool is_async);

    // definitions.cpp
    Result<void> function_definition(const FunctionSyntax& function);
    Result<void> function_object(const FunctionSyntax& function, uint32_t parts, int32_t first_line);
    Result<void> lambda(const ast::Lambda& node);
    Result<uint32_t> defaults(Span span, const ast::Arguments& arguments);
    Result<void> describe_parameters(const ast::Arguments& arguments);
    Result<uint32_t> annotations(const FunctionSyntax& function);
    Result<void> annotation(const ast::Expr& node);
    Result<void> maybe_starred(const ast::Expr& node);
    Result<void> apply_decorators(Span span, Expressions decorators, Str& name);
    Result<void> class_definition(const ast::ClassDef& node);
    Result<void> class_object(const ast::ClassDef& node, int32_t first_line);
    Result<void> class_body(const ast::ClassDef& node);
    Result<void> type_alias(const ast::TypeAlias& node);
    Result<void> alias_object(const ast::TypeAlias& node);
    Result<void> type_parameters(ast::Seq<ast::TypeParam*> parameters);
    Result<void> deferred_value(const ast::Expr& value, Scope& scope, Span span, bool may_be_starred = false);
    Lowering generic_header(const ast::Node& node, int32_t first_line);
    Result<void> run_generic_header(Span span, Lowering& header);

    // expressions.cpp
    Result<void> expression(const ast::Expr& node);
    Result<void> expression_or_none(Span span, const ast::Expr* node);
    Result<void> expressions(Expressions nodes);
    Result<void> jump_if(const ast::Expr& test, bool outcome, Label target);
    bool can_reread_operands(const ast::Compare& chain);
    Result<void> jump_if_all_hold(const ast::Compare& chain, bool outcome, Label target);
    Result<void> boolean_operation(const ast::BoolOp& node);
    Result<void> binary_chain(const ast::BinOp& last);
    Result<void> unary_operation(const ast::UnaryOp& node);
    Result<void> conditional(const ast::IfExp& node);
    Result<Label> comparison_links(const ast::Compare& node, Op on_false);
    Result<void> comparison(const ast::Compare& node);
    void compare(Span span, ast::Comparison op);
    Result<void> attribute(const ast::Attribute& node);
    Result<void> subscript(const ast::Subscript& node);
    Result<void> slice(const ast::Slice& node);
    Result<void> joined_string(const ast::JoinedStr& node);
    Result<void> formatted_value(const ast::FormattedValue& node);
    Result<void> yield(const ast::Yield& node);
    Result<void> yield_from(const ast::YieldFrom& node);
    Result<void> await(const ast::Await& node);
    Result<void> plugin_intrinsic(const ast::IntrinsicCall& node);
    void literal(Span span, Value value);
    void yield_top(Span span);
    void delegate(Span span, CoreIntrinsic to_iterator);

    // calls.cpp
    enum class Display : uint8_t { Tuple, List, Set };
    Result<void> display(Span span, Expressions items, Display kind, uint32_t pushed = 0);
    Result<void> frozen_set(Span span, Expressions items);
    Result<void> searched(const ast::Expr& container);
    Result<void> dict_display(const ast::Dict& node);
    Result<void> call(const ast::Call& node);
    Result<void> method_call(const ast::Call& node, const ast::Attribute& method);
    Result<void> arguments_and_call(Span span, Expressions positional, Keywords keywords, uint32_t pushed = 0);
    Result<void> plain_call(Span span, Op op, Expressions positional, Keywords keywords, uint32_t pushed);
    Result<void> keyword_dict(Span span, Keywords keywords);
    Result<void> check_keywords(Keywords keywords) const;
    bool is_plain_super(const ast::Attribute& node);
    Result<void> super_attribute(const ast::Attribute& node, Op op);

    // comprehensions.cpp
    Result<void> comprehension(const ComprehensionSyntax& syntax);
    Result<void> inlined_comprehension(const ComprehensionSyntax& syntax, Scope& scope);
    Result<void> iterator_of(const ast::Comprehension& clause);
    Result<void> comprehension_loop(const ComprehensionSyntax& syntax, size_t position, uint32_t container_depth);
    Result<void> comprehension_element(const ComprehensionSyntax& syntax, uint32_t container_depth);

    // dialects.cpp: what only some dialects' rules ask for.
    Result<void> named_intrinsic(Span span, std::string_view name, uint32_t operand_count);
    Result<void> call_each(const ast::IntrinsicCall& sequence);
    uint32_t operator_number(ast::Operator op) const;
    const ast::Slice* simple_slice(const ast::Subscript& node) const;
    Result<void> slice_operands(const ast::Subscript& node);
    Result<void> update_slice(const ast::AugAssign& node);
    Result<void> unpack_parameters(const ast::Arguments& arguments);
    Result<void> dict_pair(const ast::Expr& key, const ast::Expr& value);
    Result<void> classic_dict(const ast::Dict& node);
    Result<void> classic_call(const ast::Call& node);
    Result<void> call_with_late_spread(const ast::Call& node, size_t named);
    Result<void> lasting_raise(const ast::Raise& node);
    Result<void> lasting_clauses(const ast::Try& node);
    Result<void> lasting_exit(Span span, Label failed);

    // patterns.cpp
    Result<void> match(const ast::Match& node);

    Scopes& scopes_;
    Thread& thread_;
    int optimize_;
    Lowering* parent_;
    Scope& unit_scope_;
    Scope* scope_;  // The unit's, or that of the inlined comprehension being lowered.
    bool is_async_function_ = false;
    bool has_classic_shapes_;
    Builder code_;
    std::vector<Construct> constructs_;
    boost::unordered_flat_map<const Symbol*, uint32_t> slots_;
    std::vector<uint32_t> idle_hidden_slots_;
    uint32_t first_free_slot_ = 0;
    uint32_t class_cell_slot_ = 0;
    uint32_t class_dict_slot_ = 0;
    std::vector<Str*> static_attributes_;  // Of a class: those that its methods assign through `self`.
};

// An attribute that is read across several lines is blamed on the line that has its name.
Span span_from_name(Span span, const ast::Attribute& attribute);
bool has_starred(Expressions items);

}  // namespace pycore::compiler

// A recursive-descent parser for Python 3.13.
//
// A rule gives null, and leaves the position where it was, if the text does not match it. Valid programs are read
// without going back, but for the heads of `with (` and `match` statements.
//
// If the text is invalid it is parsed once more with `is_diagnosing_` set. Rules then also try the common mistakes in
// diagnostics.cpp, in an order that picks the message CPython picks, and remember their results to stay linear.
//
// Raising turns every token into an Error, which no rule accepts, so rules unwind with no checks of their own.
#pragma once

#include "context.h"

// clang-format off
#define PYCORE_KEYWORDS(X) \
    X(False, "False") X(None, "None") X(True, "True") X(And, "and") X(As, "as") X(Assert, "assert") X(Async, "async") \
    X(Await, "await") X(Break, "break") X(Class, "class") X(Continue, "continue") X(Def, "def") X(Del, "del") \
    X(Elif, "elif") X(Else, "else") X(Except, "except") X(Finally, "finally") X(For, "for") X(From, "from") \
    X(Global, "global") X(If, "if") X(Import, "import") X(In, "in") X(Is, "is") X(Lambda, "lambda") \
    X(Nonlocal, "nonlocal") X(Not, "not") X(Or, "or") X(Pass, "pass") X(Raise, "raise") X(Return, "return") \
    X(Try, "try") X(While, "while") X(With, "with") X(Yield, "yield")
// clang-format on

namespace pycore::descent {

using ast::Expr, ast::Pattern, ast::Seq, ast::Stmt;
using parsing::between, parsing::SeqBuilder;

// The kinds of token, then the keywords.
enum class Symbol : uint16_t {
#define PYCORE_SYMBOL(enumerator, ...) enumerator,
    PYCORE_TOKENS(PYCORE_SYMBOL) PYCORE_KEYWORDS(PYCORE_SYMBOL)
#undef PYCORE_SYMBOL
        Count,
};

std::optional<ast::Operator> augmented_operator(Symbol symbol);

class Parser : private parsing::Context {
public:
    using Context::Context;
    Result<void> parse(const Tokenizer& tokenizer);

private:
    using enum Symbol;
    using Position = const Token*;
    using ExprRule = Expr* (Parser::*)();

    static constexpr int max_depth = 5960;  // About where CPython gives up.

    // How tightly binary operators bind.
    enum Precedence : uint8_t { NotBinary, BitOr, BitXor, BitAnd, Shift, Sum, Term };
    enum class Remembered : uint8_t { Expression, Disjunction, BitwiseOr, Display, Target, Count };
    struct Memory {
        Expr* result = nullptr;
        Position end = nullptr;  // Null if the rule has not been tried here.
    };
    struct CallArguments {
        Seq<Expr*> positional;
        Seq<ast::Keyword*> keywords;
        bool empty() const { return positional.empty() && keywords.empty(); }
    };
    struct Parameter {
        ast::Arg* name = nullptr;
        Expr* default_value = nullptr;
    };
    // How a parameter list is spelled: a lambda's ends in a colon, and has no annotations.
    enum class Signature : uint8_t { Function, Lambda };

    // The cursor.
    Symbol symbol_at(Position position) {
        furthest = position > furthest ? position : furthest;
        return static_cast<Symbol>(position->symbol);
    }
    Symbol peek() { return symbol_at(next_); }
    template <class... Symbols>
    bool at(Symbols... symbols) {
        Symbol found = peek();
        return ((found == symbols) || ...);
    }
    bool at_pair(Symbol first, Symbol second) { return at(first) && symbol_at(next_ + 1) == second; }
    bool at_word(std::string_view word) { return at(Name) && text_of(*next_) == word; }
    Position accept(Symbol symbol) { return at(symbol) ? next_++ : nullptr; }
    std::nullptr_t back_to(Position position) { return next_ = position, nullptr; }
    Span span_from(Position start) const { return between(start->span, next_[-1].span); }
    template <class T, class... Fields>
    T* node(Position start, Fields... fields) {
        return tree.make<T>(span_from(start), fields...);
    }
    template <class T, class... Fields>
    T* compound(Position start, Fields... fields) {
        return tree.make<T>(span_of(*start, next_[-1]), fields...);
    }
    // `introducer rule`, or nothing at all.
    Expr* optional(Symbol introducer, ExprRule rule) {
        Position start = accept(introducer);
        Expr* result = start ? (this->*rule)() : nullptr;
        return start && !result ? back_to(start) : result;
    }

    // parser.cpp
    void classify_tokens();
    ast::Mod* root();
    ast::Mod* interactive();
    ast::Mod* function_type();
    bool at_end_of_expression_input();
    std::nullptr_t stop(Raised);
    bool check(Result<void> result) { return result.ok() || (stop(Raised{}), false); }
    template <class T>
    T check(Result<T> result) {
        return result.ok() ? result.value() : (stop(Raised{}), T{});
    }
    [[gnu::cold]] std::nullptr_t fail(Span span, std::string_view message);
    [[gnu::cold]] std::nullptr_t fail_here(std::string_view message, Exc kind = Exc::SyntaxError);
    bool require(Symbol symbol);  // Raises if it is not next.
    void needs_version(int minor, std::string_view what) {
        if (options.feature_version < minor && !has_stopped_) [[unlikely]]
            check(require_version(minor, what));
    }
    Expr* nested(ExprRule rule);
    Expr* remembered(Remembered which, ExprRule rule);
    Str* name();
    Value type_comment() { return at(TypeComment) ? check(comment_text(next_++)) : Value{}; }

    // statements.cpp
    bool statement(SeqBuilder<Stmt*>& statements);
    bool simple_statements(SeqBuilder<Stmt*>& statements);
    Stmt* simple_statement();
    Stmt* expression_statement();
    Stmt* assignment(Position start, Expr* first);
    Stmt* annotated_assignment(Position start, Expr* target);
    Stmt* type_alias();
    Stmt* delete_statement();
    Stmt* raise_statement();
    Stmt* assert_statement();
    Stmt* declaration();
    Stmt* import_statement();
    Stmt* import_from();
    Str* dotted_name();
    Seq<ast::Alias*> aliases(bool are_dotted);

    // blocks.cpp
    Stmt* compound_statement();
    Seq<Stmt*> block(Position owner, std::string_view description);
    Seq<Stmt*> colon_and_block(Position owner, std::string_view description);
    Seq<Stmt*> clause(Symbol keyword, std::string_view description);
    Stmt* if_statement();
    Stmt* while_statement();
    Stmt* for_statement();
    Stmt* with_statement();
    Seq<ast::WithItem*> with_items();
    ast::WithItem* with_item();
    Stmt* try_statement();
    ast::ExceptHandler* except_clause(bool is_star);
    Stmt* definition();
    Stmt* function_definition(Seq<Expr*> decorators);
    Value function_type_comment();
    Stmt* class_definition(Seq<Expr*> decorators);

    // parameters.cpp
    ast::Arguments* parameters(Signature signature);
    ast::Arg* parameter_name(Signature signature, bool may_be_starred = false);
    Parameter parameter(Signature signature, bool may_have_default = true, bool may_be_starred = false);
    bool at_end_of_parameters(Signature signature) { return at(signature == Signature::Lambda ? Colon : RightParen); }
    Seq<ast::TypeParam*> type_parameters();
    ast::TypeParam* type_parameter();

    // patterns.cpp
    Stmt* match_statement();
    ast::MatchCase* case_clause();
    Pattern* open_pattern();
    Seq<Pattern*> pattern_list(Pattern* first);
    Pattern* maybe_star_pattern();
    Pattern* pattern();
    Pattern* or_pattern();
    Pattern* closed_pattern();
    Pattern* bracketed_pattern();
    Pattern* mapping_pattern();
    Pattern* class_pattern(Position start, Expr* cls);
    Seq<Pattern*> positional_patterns();
    Expr* literal_in_pattern();
    Expr* name_or_attribute();
    Str* capture_name();

    // expressions.cpp
    Expr* tuple_of(ExprRule element);  // Or the one element, if no comma follows it.
    Seq<Expr*> elements_after(Expr* first, ExprRule element);
    Expr* starred(ExprRule operand);
    Expr* star_expressions() { return tuple_of(&Parser::star_expression); }
    Expr* star_expression() { return at(Star) ? starred(&Parser::bitwise_or) : expression(); }
    Expr* star_named_expression() { return at(Star) ? starred(&Parser::bitwise_or) : named_expression(); }
    Expr* assigned_value() { return at(Yield) ? yield_expression() : star_expressions(); }
    Expr* yield_expression();
    Expr* named_expression();
    Expr* assignment_expression();
    Expr* expression() {
        return is_diagnosing_ ? remembered(Remembered::Expression, &Parser::diagnosed_expression) : conditional();
    }
    Expr* conditional();
    Expr* lambda();
    Expr* disjunction() {
        return is_diagnosing_ || is_probing_ ? remembered(Remembered::Disjunction, &Parser::or_chain) : or_chain();
    }
    Expr* or_chain();
    Expr* and_chain();
    Expr* boolean_chain(Position start, Expr* first, Symbol keyword, ExprRule operand);
    Expr* inversion();
    Expr* comparison();
    std::optional<ast::Comparison> comparison_operator();
    Expr* bitwise_or() {
        return is_diagnosing_ ? remembered(Remembered::BitwiseOr, &Parser::loosest_binary) : binary(BitOr);
    }
    Expr* loosest_binary() { return binary(BitOr); }
    Expr* binary(int lowest_precedence);
    Expr* factor();
    Expr* primary();
    Expr* call(Position start, Expr* callee);
    CallArguments arguments();
    CallArguments argument_list();
    Expr* positional_argument();
    ast::Keyword* keyword_argument();
    Expr* unpacked_argument();
    Expr* slices();
    Expr* slice();
    Expr* target(ast::Context context);
    Expr* star_target();
    Expr* star_targets() { return tuple_of(&Parser::star_target); }

    // atoms.cpp
    Expr* atom();
    Expr* name_expression();
    Expr* parenthesized();
    Expr* list_display();
    Expr* brace_display();
    Expr* dict_display(Position start, Expr* first_key);
    Expr* dict_value();
    Seq<ast::Comprehension*> comprehension_clauses();
    ast::Comprehension* comprehension_clause();
    Expr* strings();
    Expr* fstring();
    void fstring_parts(SeqBuilder<Expr*>& parts, bool is_raw);
    bool replacement_field(SeqBuilder<Expr*>& parts);

    // diagnostics.cpp. Each raises if it finds its mistake, and otherwise leaves the position alone.
    Expr* diagnosed_expression();
    Expr* undiagnosed_expression();
    void diagnose_missing_comma();
    void diagnose_print_statement();
    void diagnose_named_expression();
    void diagnose_misplaced_not();
    void diagnose_assignment();
    Expr* display_as_annotated_target();
    void diagnose_target(Expr* expression, parsing::TargetUse use);
    void diagnose_arguments();
    void diagnose_keyword_argument();
    void diagnose_group();
    void diagnose_comprehension();
    void diagnose_loop_variables();
    void diagnose_dict_value();
    void diagnose_parameters(Signature signature);
    void diagnose_star_parameter(Signature signature);
    void diagnose_double_star_parameter(Signature signature);
    void diagnose_with_head();
    void diagnose_except_clause();
    void diagnose_class_pattern();
    void diagnose_missing_colon();

    Position next_ = nullptr;
    int depth_ = 0;
    bool is_diagnosing_ = false;
    bool is_probing_ = false;  // Diagnosing is suspended, but results are still remembered.
    bool has_stopped_ = false;
    Position furthest_when_stopped_ = nullptr;
    std::vector<Memory> memories_;
};

}  // namespace pycore::descent

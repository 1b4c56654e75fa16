// A new statement: `repeat:` runs a block, and runs it again until the condition after it holds.
#include <pycore/grammar.h>

using namespace pycore;

// Soft keywords leave `itertools.repeat` and a variable named `until` alone.
constexpr const char* rules = R"(
%keyword "repeat" if last ':'
_compound_statement: super | repeat_statement
repeat_statement: "repeat" ':' block "until" named_expression NEWLINE
)";

// Lowers to `while True:` around the block and `if condition: break`. So `continue` restarts the block with no test.
static Result<ast::Node*> build(SyntaxReader& reader) {
    ast::Tree& tree = reader.tree();
    ast::Seq<ast::Stmt*> block = TRY(reader.block());
    ast::Expr* condition = TRY(reader.expression());
    ast::Stmt* leave = tree.make<ast::Break>(condition->span);

    ast::Seq<ast::Stmt*> body = tree.make_seq<ast::Stmt*>(block.size() + 1);
    std::copy(block.begin(), block.end(), body.begin());
    body.back() = tree.make<ast::If>(condition->span, condition, tree.seq({leave}));
    return reader.make<ast::While>(reader.make<ast::Constant>(True), body);
}

constexpr SyntaxBuilder builders[] = {{"repeat_statement", build}};
constexpr GrammarDelta delta{"repeat-until", rules, builders};

PYCORE_PLUGIN(
        .name = "repeat-until", .summary = "Adds the statement `repeat: ... until condition`.",
        .install = [](Registry& registry) { return add_syntax(registry, delta); })

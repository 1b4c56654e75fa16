// A new operator: `a ?? b` is `a` unless that is None, and only then evaluates `b`.
#include <pycore/grammar.h>
#include <pycore/intrinsics.h>
#include <pycore/operations.h>
#include <pycore/sequence.h>

using namespace pycore;

// Gives `(value,)`, which is true whatever the value is, or `()` for None.
static Result<Owned> box_unless_none(Thread& thread, Frame&, const Value* operands) {
    return operands[0].is_none() ? Tuple::empty(thread) : Tuple::of(thread, {operands[0]});
}
constexpr Intrinsic box{"box_unless_none", 1, box_unless_none};

static Result<Owned> only_item(Thread& thread, Frame&, const Value* operands) {
    return get_item(thread, operands[0], Value::small_int(0));
}
constexpr Intrinsic unbox{"unbox", 1, only_item};

// Lowers to `unbox(box_unless_none(a) or (b,))`, which evaluates `a` once and needs no hidden variable.
static Result<ast::Node*> build(SyntaxReader& reader) {
    ast::Tree& tree = reader.tree();
    ast::Expr* value = TRY(reader.expression());
    ast::Expr* fallback = TRY(reader.expression());
    ast::Expr* first = reader.make<ast::IntrinsicCall>(tree.identifier(reader.thread(), box.name), tree.seq({value}));
    ast::Expr* second = reader.make<ast::Tuple>(tree.seq({fallback}));
    ast::Expr* chosen = reader.make<ast::BoolOp>(ast::BoolOperator::Or, tree.seq({first, second}));
    return reader.make<ast::IntrinsicCall>(tree.identifier(reader.thread(), unbox.name), tree.seq({chosen}));
}

constexpr SyntaxBuilder builders[] = {{"disjunction", build}};
constexpr GrammarDelta delta{"coalesce", R"(?disjunction: super ['??' disjunction])", builders};

static Result<void> install(Registry& registry) {
    TRY(registry.add(box));
    TRY(registry.add(unbox));
    return add_syntax(registry, delta);
}
PYCORE_PLUGIN(.name = "coalesce", .summary = "Adds the operator `a ?? b`.", .install = install)

// The syntax tree that parsers make and compilers read. ast_nodes.h lists the nodes.
//
//   if (auto* call = expression.as_if<ast::Call>()) ...
//   ast::Expr* sum = tree.make<ast::BinOp>(span, left, ast::Operator::Add, right);
//
// Nodes lie in their Tree's arena, and the Tree keeps their names and constants alive.
#pragma once

#include <string>
#include <vector>

#include "pycore/ast_nodes.h"
#include "pycore/span.h"
#include "pycore/str.h"

namespace pycore::ast {

#define PYCORE_AST_IGNORE(...)

enum class NodeKind : uint8_t {
#define PYCORE_AST_ENUMERATOR(name, family, fields) name,
    PYCORE_AST_NODES(PYCORE_AST_ENUMERATOR, PYCORE_AST_IGNORE)
#undef PYCORE_AST_ENUMERATOR
};
inline constexpr size_t node_kind_count = static_cast<size_t>(NodeKind::TypeVarTuple) + 1;

enum class Context : uint8_t { Load, Store, Del };
enum class BoolOperator : uint8_t { And, Or };
enum class Operator : uint8_t {
    Add,
    Sub,
    Mult,
    MatMult,
    Div,
    Mod,
    Pow,
    LShift,
    RShift,
    BitOr,
    BitXor,
    BitAnd,
    FloorDiv
};
enum class UnaryOperator : uint8_t { Invert, Not, UAdd, USub };
enum class Comparison : uint8_t { Eq, NotEq, Lt, LtE, Gt, GtE, Is, IsNot, In, NotIn };

// A list in the arena.
template <class T>
using Seq = std::span<T>;

struct Node {
    template <class T>
    bool is() const {
        return node_kind == T::node_kind_value;
    }
    template <class T>
    T& as() const {
        return static_cast<T&>(const_cast<Node&>(*this));
    }
    template <class T>
    T* as_if() const {
        return is<T>() ? &as<T>() : nullptr;
    }

    NodeKind node_kind;
    Span span;  // Unknown for a Mod, Comprehension, Arguments, WithItem, MatchCase or TypeIgnore.
};
struct Mod : Node {};
struct Stmt : Node {};
struct Expr : Node {};
struct Pattern : Node {};
struct TypeParam : Node {};

#define PYCORE_AST_DECLARE(name, family, fields) struct name;
PYCORE_AST_NODES(PYCORE_AST_DECLARE, PYCORE_AST_IGNORE)
#undef PYCORE_AST_DECLARE

// How each type of field is held. A Maybe that is absent is null or empty; an absent Integer is 0.
namespace held {
using Identifier = Str*;  // Interned.
using String = Value;
using Literal = Value;
using Integer = int32_t;
using ast::BoolOperator, ast::Comparison, ast::Context, ast::Operator, ast::UnaryOperator;
using Stmt = ast::Stmt*;
using Expr = ast::Expr*;
using Pattern = ast::Pattern*;
using TypeParam = ast::TypeParam*;
using Comprehension = ast::Comprehension*;
using ExceptHandler = ast::ExceptHandler*;
using Arguments = ast::Arguments*;
using Arg = ast::Arg*;
using Keyword = ast::Keyword*;
using Alias = ast::Alias*;
using WithItem = ast::WithItem*;
using MatchCase = ast::MatchCase*;
using TypeIgnore = ast::TypeIgnore*;
template <class T>
using One = T;
template <class T>
using Maybe = T;
template <class T>
using Many = Seq<T>;
}  // namespace held

#define PYCORE_AST_MEMBER(count, type, name) held::count<held::type> name{};
#define PYCORE_AST_DEFINE(name, family, fields)                     \
    struct name : family {                                          \
        using Family = family;                                      \
        static constexpr NodeKind node_kind_value = NodeKind::name; \
        fields                                                      \
    };
PYCORE_AST_NODES(PYCORE_AST_DEFINE, PYCORE_AST_MEMBER)
#undef PYCORE_AST_DEFINE
#undef PYCORE_AST_MEMBER

class Tree {
public:
    explicit Tree(Ref<Str> name_of_file) : filename{std::move(name_of_file)} {}
    Tree(const Tree&) = delete;
    Tree& operator=(const Tree&) = delete;
    ~Tree();

    // The fields are given in their declared order. Those left out are absent.
    template <class T, class... Fields>
    T* make(Span span, Fields... fields) {
        typename T::Family header;
        header.node_kind = T::node_kind_value;
        header.span = span;
        return new (allocate(sizeof(T))) T{header, fields...};
    }
    template <class T>
    Seq<T> make_seq(size_t count) {  // Zeroed.
        void* items = allocate(count * sizeof(T));
        return {static_cast<T*>(__builtin_memset(items, 0, count * sizeof(T))), count};
    }
    template <class T>
    Seq<T> copy(std::span<const T> items) {
        if (items.empty())
            return {};
        void* copied = __builtin_memcpy(allocate(items.size_bytes()), items.data(), items.size_bytes());
        return {static_cast<T*>(copied), items.size()};
    }
    template <class T>
    Seq<T> seq(std::initializer_list<T> items) {
        return copy(std::span<const T>{items.begin(), items.size()});
    }
    // Keeps a value alive for as long as the tree.
    Value keep(Owned value) {
        Value kept = value.get();
        if (kept.is_object())
            kept_.push_back(std::move(value));
        return kept;
    }
    Str* identifier(Thread& thread, std::string_view utf8) { return &keep(intern(thread, utf8)).as<Str>(); }

    void* allocate(size_t size) {
        size = (size + 7) & ~size_t{7};
        if (size >= static_cast<size_t>(limit_ - next_)) [[unlikely]]
            return allocate_in_new_block(size);
        return std::exchange(next_, next_ + size);
    }

    Mod* root = nullptr;
    Ref<Str> filename;

private:
    void* allocate_in_new_block(size_t size);

    char* next_ = nullptr;
    char* limit_ = nullptr;
    std::vector<char*> blocks_;
    std::vector<Owned> kept_;
};

// What generic code knows of nodes.

enum class FieldCount : uint8_t { One, Maybe, Many };
enum class FieldType : uint8_t {
    Identifier,
    String,
    Literal,
    Integer,
    Context,  // From here, enumerations.
    BoolOperator,
    Operator,
    UnaryOperator,
    Comparison,
    Stmt,  // From here, nodes.
    Expr,
    Pattern,
    TypeParam,
    Comprehension,
    ExceptHandler,
    Arguments,
    Arg,
    Keyword,
    Alias,
    WithItem,
    MatchCase,
    TypeIgnore,
    Mod,
};

struct FieldInfo {
    bool holds_nodes() const { return type >= FieldType::Stmt; }
    bool holds_enumerators() const { return type >= FieldType::Context && !holds_nodes(); }
    // T is Node*, Str*, Value, int32_t, uint8_t for an enumeration, or a Seq of one.
    template <class T>
    T& in(const Node& node) const {
        return *reinterpret_cast<T*>(reinterpret_cast<char*>(const_cast<Node*>(&node)) + offset);
    }
    // The field's items, whatever its count. An absent Maybe is one null item.
    template <class T>
    Seq<T> items_in(const Node& node) const {
        return count == FieldCount::Many ? in<Seq<T>>(node) : Seq<T>{&in<T>(node), 1};
    }

    const char* name;
    FieldCount count;
    FieldType type;
    uint16_t offset;
};

struct NodeInfo {
    const char* name;  // As the `ast` module has it.
    FieldType family;
    uint16_t size;
    std::span<const FieldInfo> fields;
};

const NodeInfo& describe(NodeKind kind);
const char* name_of(FieldType type);  // As the `ast` module has it: "expr", "cmpop", "identifier".
std::span<const char* const> enumerator_names(FieldType enumeration);
bool has_positions(FieldType family);

// Calls `Result<void> visit(Node*& child)` on each child in field order. It may store another node of the same family.
template <class Visitor>
Result<void> for_each_child(const Node& node, Visitor&& visit) {
    for (const FieldInfo& field : describe(node.node_kind).fields) {
        if (!field.holds_nodes())
            continue;
        for (Node*& child : field.items_in<Node*>(node)) {
            if (child)
                TRY(visit(child));
        }
    }
    return {};
}

// Raises what compile() raises for a tree that no parser could have made.
Result<void> validate(Thread& thread, const Tree& tree);
// The text that ast.dump() gives, on one line if `indent` is 0.
Result<std::string> dump(Thread& thread, const Node& node, bool with_positions, int indent = 0);

// Between trees and the objects of the `_ast` module, which these import.
Result<Owned> to_objects(Thread& thread, const Tree& tree);
Result<bool> is_ast_object(Thread& thread, Value value);  // Imports nothing.

}  // namespace pycore::ast

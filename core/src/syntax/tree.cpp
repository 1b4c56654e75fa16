// The tree's arena, and the tables that describe nodes and tokens.
#include <cstdlib>

#include "pycore/ast.h"
#include "pycore/token.h"

namespace pycore {
namespace ast {
namespace {

// Nodes are not standard-layout only because a base holds members, which leaves their offsets well defined here.
#pragma clang diagnostic ignored "-Winvalid-offsetof"

#define PYCORE_FIELD_INFO(count, type, name) {#name, FieldCount::count, FieldType::type, offsetof(Self, name)},
#define PYCORE_NODE_FIELDS(name, family, fields)       \
    struct name##Fields {                              \
        using Self = name;                             \
        static constexpr FieldInfo all[] = {fields{}}; \
    };
PYCORE_AST_NODES(PYCORE_NODE_FIELDS, PYCORE_FIELD_INFO)

constexpr const char* field_type_names[] = {
    "identifier", "string",  "constant", "int",      "expr_context", "boolop",        "operator",      "unaryop",
    "cmpop",      "stmt",    "expr",     "pattern",  "type_param",   "comprehension", "excepthandler", "arguments",
    "arg",        "keyword", "alias",    "withitem", "match_case",   "type_ignore",   "mod",
};

template <class T>
constexpr FieldType family_of() {
    using Family = typename T::Family;
    if constexpr (std::is_same_v<Family, Mod>)
        return FieldType::Mod;
    if constexpr (std::is_same_v<Family, Stmt>)
        return FieldType::Stmt;
    if constexpr (std::is_same_v<Family, Expr>)
        return FieldType::Expr;
    if constexpr (std::is_same_v<Family, Pattern>)
        return FieldType::Pattern;
    if constexpr (std::is_same_v<Family, TypeParam>)
        return FieldType::TypeParam;
    // Each of the others is a family of its own, and the two enumerations list them in one order.
    int position = static_cast<int>(T::node_kind_value) - static_cast<int>(NodeKind::Comprehension);
    return static_cast<FieldType>(static_cast<int>(FieldType::Comprehension) + position);
}
static_assert(family_of<TypeIgnore>() == FieldType::TypeIgnore && family_of<Alias>() == FieldType::Alias);

template <class T>
constexpr const char* python_name(const char* own_name) {
    if constexpr (std::is_same_v<T, ExprStmt>)
        return "Expr";
    if constexpr (std::is_same_v<typename T::Family, Node> && !std::is_same_v<T, ExceptHandler> &&
                  !std::is_same_v<T, TypeIgnore>)
        return field_type_names[static_cast<size_t>(family_of<T>())];
    return own_name;
}

#define PYCORE_NODE_INFO(name, family, fields) \
    {python_name<name>(#name), family_of<name>(), sizeof(name), {name##Fields::all, std::size(name##Fields::all) - 1}},
constexpr NodeInfo node_infos[] = {PYCORE_AST_NODES(PYCORE_NODE_INFO, PYCORE_AST_IGNORE)};

}  // namespace

Tree::~Tree() {
    for (char* block : blocks_)
        delete[] block;
}

void* Tree::allocate_in_new_block(size_t size) {
    constexpr size_t block_size = 32 * 1024;
    if (size > block_size / 4)
        return blocks_.emplace_back(new char[size]);
    char* block = blocks_.emplace_back(new char[block_size]);
    next_ = block + size;
    limit_ = block + block_size;
    return block;
}

const NodeInfo& describe(NodeKind kind) { return node_infos[static_cast<size_t>(kind)]; }

const char* name_of(FieldType type) { return field_type_names[static_cast<size_t>(type)]; }

std::span<const char* const> enumerator_names(FieldType enumeration) {
    static constexpr const char* contexts[] = {"Load", "Store", "Del"};
    static constexpr const char* bool_operators[] = {"And", "Or"};
    static constexpr const char* operators[] = {"Add",    "Sub",    "Mult",  "MatMult", "Div",    "Mod",     "Pow",
                                                "LShift", "RShift", "BitOr", "BitXor",  "BitAnd", "FloorDiv"};
    static constexpr const char* unary_operators[] = {"Invert", "Not", "UAdd", "USub"};
    static constexpr const char* comparisons[] = {"Eq",  "NotEq", "Lt",    "LtE", "Gt",
                                                  "GtE", "Is",    "IsNot", "In",  "NotIn"};
    switch (enumeration) {
    case FieldType::Context:
        return contexts;
    case FieldType::BoolOperator:
        return bool_operators;
    case FieldType::Operator:
        return operators;
    case FieldType::UnaryOperator:
        return unary_operators;
    case FieldType::Comparison:
        return comparisons;
    default:
        return {};
    }
}

bool has_positions(FieldType family) {
    using enum FieldType;
    return family == Stmt || family == Expr || family == Pattern || family == TypeParam || family == ExceptHandler ||
           family == Arg || family == Keyword || family == Alias;
}

}  // namespace ast

const char* name_of(TokenKind kind) {
#define PYCORE_TOKEN_NAME(enumerator, name, spelling) name,
    static constexpr const char* names[] = {PYCORE_TOKENS(PYCORE_TOKEN_NAME)};
    return names[static_cast<size_t>(kind)];
}

std::string_view spelling_of(TokenKind kind) {
#define PYCORE_TOKEN_SPELLING(enumerator, name, spelling) spelling,
    static constexpr char spellings[][4] = {PYCORE_TOKENS(PYCORE_TOKEN_SPELLING)};
    return spellings[static_cast<size_t>(kind)];
}

}  // namespace pycore

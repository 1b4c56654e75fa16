// Checks a tree that a program built, so that later stages can trust it as they trust a parser's.
#include <algorithm>

#include "pycore/api.h"
#include "pycore/language_rules.h"
#include "pycore/semantics.h"

namespace pycore::ast {
namespace {

bool is_real_number(Value value) { return is_exact_int(value) || is_exact_float(value); }

bool is_number_literal(const Expr& expression, bool may_be_real, bool may_be_imaginary) {
    auto* constant = expression.as_if<Constant>();
    return constant && ((may_be_real && is_real_number(constant->value)) ||
                        (may_be_imaginary && constant->value.is_exact<Complex>()));
}

bool is_negated_literal(const Expr& expression, bool may_be_imaginary) {
    auto* negation = expression.as_if<UnaryOp>();
    return negation && negation->op == UnaryOperator::USub &&
           is_number_literal(*negation->operand, true, may_be_imaginary);
}

bool is_complex_literal(const Expr& expression) {
    auto* sum = expression.as_if<BinOp>();
    return sum && (sum->op == Operator::Add || sum->op == Operator::Sub) &&
           (is_number_literal(*sum->left, true, false) || is_negated_literal(*sum->left, false)) &&
           is_number_literal(*sum->right, false, true);
}

const char* name_of(Context context) { return enumerator_names(FieldType::Context)[static_cast<size_t>(context)]; }

class Validator {
public:
    explicit Validator(Thread& thread) : thread_{thread} {}

    // `context` is what an expression here must have.
    Result<void> check(const Node& node, Context context) {
        TRY(thread_.check_stack(" during compilation"));
        const NodeInfo& info = describe(node.node_kind);
        if (has_positions(info.family) && info.family != FieldType::Keyword && info.family != FieldType::Alias)
            TRY(check_span(node.span));
        if (info.family == FieldType::Expr)
            TRY(check_expression(node, context));
        else if (info.family == FieldType::Pattern)
            TRY(check_pattern(node));
        else
            TRY(check_other(node));

        // A comprehension's clauses are its last field, but run first.
        std::span<const FieldInfo> fields = info.fields;
        if (!fields.empty() && fields.back().type == FieldType::Comprehension) {
            TRY(expect(!fields.back().in<Seq<Node*>>(node).empty(), "comprehension with no generators"));
            TRY(check_field(node, fields.back(), context));
            fields = fields.first(fields.size() - 1);
        }
        for (const FieldInfo& field : fields)
            TRY(check_field(node, field, context));
        return node.is<Arguments>() ? check_defaults(node.as<Arguments>()) : Result<void>{};
    }

private:
    template <class... Parts>
    Raised refuse(std::string_view format, const Parts&... parts) {
        return thread_.raise(Exc::ValueError, format, parts...);
    }
    Result<void> expect(bool holds, std::string_view message) { return holds ? Result<void>{} : refuse(message); }

    static Context context_of_field(const Node& node, std::string_view field, Context own) {
        if (node.is<List>() || node.is<Tuple>() || node.is<Starred>())
            return own;
        if (node.is<Delete>())
            return Context::Del;
        bool is_target = field.starts_with("target") || field == "optional_vars" || field == "name";
        return is_target ? Context::Store : Context::Load;
    }

    Result<void> check_field(const Node& node, const FieldInfo& field, Context own) {
        TRY(check_presence(node, field));
        if (!field.holds_nodes())
            return {};
        for (const Node* child : field.items_in<Node*>(node)) {
            if (!child)
                continue;
            if (child->is<MatchStar>() && !node.is<MatchSequence>())
                return refuse("can't use MatchStar here");
            TRY(check(*child, context_of_field(node, field.name, own)));
        }
        return {};
    }

    Result<void> check_span(Span span) {
        if (!language_rules(thread_).errors_have_ranges)
            return {};
        if (span.line > span.end_line)
            return refuse("AST node line range ({}, {}) is not valid", span.line, span.end_line);
        if ((span.line < 0 && span.end_line != span.line) || (span.column < 0 && span.end_column != span.column))
            return refuse("AST node column range ({}, {}) for line range ({}, {}) is not valid", span.column,
                          span.end_column, span.line, span.end_line);
        if (span.line == span.end_line && span.column > span.end_column)
            return refuse("line {}, column {}-{} is not a valid range", span.line, span.column, span.end_column);
        return {};
    }

    // Lists that may not be empty, and items that may not be None.
    Result<void> check_presence(const Node& node, const FieldInfo& field) {
        if (field.count != FieldCount::Many || field.holds_enumerators())
            return {};
        const NodeInfo& owner = describe(node.node_kind);
        std::string_view name = field.name;
        Seq<void*> items = field.in<Seq<void*>>(node);
        if (items.empty() && owner.family != FieldType::Mod) {
            if (name == "body" || name == "targets" || name == "items" || name == "names" || name == "cases")
                return refuse("empty {} on {}", name, owner.name);
        }
        bool may_have_gaps = name == "kw_defaults" || (name == "keys" && node.is<Dict>());
        if (may_have_gaps || std::ranges::find(items, nullptr) == items.end())
            return {};
        return refuse("None disallowed in {} list", field.type == FieldType::Stmt   ? "statement"
                                                    : field.type == FieldType::Expr ? "expression"
                                                                                    : ast::name_of(field.type));
    }

    Result<void> check_name(const Str* name) {
        bool is_keyword =
            name && language_rules(thread_).has_boolean_keywords && (name->equals("True") || name->equals("False"));
        if (is_keyword || (name && name->equals("None")))
            return refuse("identifier field can't represent '{}' constant", *name);
        return {};
    }

    Result<void> check_capture(const Str* name) {
        TRY(expect(!name || !name->equals("_"), "can't capture name '_' in patterns"));
        return check_name(name);
    }

    Result<void> check_constant(Value value) {
        TRY(thread_.check_stack(" during compilation"));
        if (value.is_exact<pycore::Tuple>() || value.has_exact_kind(Kind::FrozenSet)) {
            Ref<pycore::Tuple> items = TRY(pycore::Tuple::from_iterable(thread_, value));
            for (Value item : *items)
                TRY(check_constant(item));
            return {};
        }
        if (is_real_number(value) || value.is_none() || value.is_bool() || value == Value::ellipsis() ||
            value.is_exact<Complex>() || value.is_exact<Str>() || value.is_exact<Bytes>())
            return {};
        if (const Type* type = &type_of(thread_, value);
            type == semantics(thread_).wide_int || type == semantics(thread_).wide_str)
            return {};
        return thread_.raise(Exc::TypeError, "got an invalid type in Constant: {}", *type_of(thread_, value).name);
    }

    Result<void> check_expression(const Node& node, Context expected) {
        if (auto* name = node.as_if<Name>())
            TRY(check_name(name->id));
        std::span<const FieldInfo> fields = describe(node.node_kind).fields;
        if (fields.back().type == FieldType::Context) {
            if (Context actual = fields.back().in<Context>(node); actual != expected)
                return refuse("expression must have {} context but has {} instead", name_of(expected), name_of(actual));
        } else if (expected != Context::Load) {
            return refuse("expression which can't be assigned to in {} context", name_of(expected));
        }

        switch (node.node_kind) {
        case NodeKind::BoolOp:
            return expect(node.as<BoolOp>().values.size() >= 2, "BoolOp with less than 2 values");
        case NodeKind::Dict:
            return expect(node.as<Dict>().keys.size() == node.as<Dict>().values.size(),
                          "Dict doesn't have the same number of keys as values");
        case NodeKind::Compare:
            TRY(expect(!node.as<Compare>().comparators.empty(), "Compare with no comparators"));
            return expect(node.as<Compare>().comparators.size() == node.as<Compare>().ops.size(),
                          "Compare has a different number of comparators and operands");
        case NodeKind::Constant:
            return check_constant(node.as<Constant>().value);
        case NodeKind::NamedExpr:
            if (!node.as<NamedExpr>().target->is<Name>())
                return thread_.raise(Exc::TypeError, "NamedExpr target must be a Name");
            node.as<NamedExpr>().target->as<Name>().ctx = Context::Store;  // CPython accepts any.
            return {};
        default:
            return {};
        }
    }

    Result<void> check_value_pattern(const Expr& value) {
        TRY(check(value, Context::Load));
        if (auto* constant = value.as_if<Constant>())
            return expect(is_number_literal(value, true, true) || constant->value.is_exact<Str>() ||
                              constant->value.is_exact<Bytes>(),
                          "unexpected constant inside of a literal pattern");
        return expect(value.is<Attribute>() || value.is<JoinedStr>() || is_negated_literal(value, true) ||
                          is_complex_literal(value),
                      "patterns may only match literals and attribute lookups");
    }

    static bool is_singleton(Value value) { return value.is_none() || value.is_bool(); }

    Result<void> check_pattern(const Node& node) {
        if (auto* value = node.as_if<MatchValue>())
            return check_value_pattern(*value->value);
        if (auto* singleton = node.as_if<MatchSingleton>())
            return expect(is_singleton(singleton->value), "MatchSingleton can only contain True, False and None");
        if (auto* star = node.as_if<MatchStar>())
            return check_capture(star->name);
        if (auto* choice = node.as_if<MatchOr>())
            return expect(choice->patterns.size() >= 2, "MatchOr requires at least 2 patterns");
        if (auto* capture = node.as_if<MatchAs>()) {
            TRY(check_capture(capture->name));
            return expect(capture->name || !capture->pattern,
                          "MatchAs must specify a target name if a pattern is given");
        }
        if (auto* mapping = node.as_if<MatchMapping>()) {
            TRY(expect(mapping->keys.size() == mapping->patterns.size(),
                       "MatchMapping doesn't have the same number of keys as patterns"));
            TRY(check_capture(mapping->rest));
            for (const Expr* key : mapping->keys) {
                if (key && !(key->is<Constant>() && is_singleton(key->as<Constant>().value)))
                    TRY(check_value_pattern(*key));
            }
        }
        if (auto* instance = node.as_if<MatchClass>()) {
            TRY(expect(instance->kwd_attrs.size() == instance->kwd_patterns.size(),
                       "MatchClass doesn't have the same number of keyword attributes as patterns"));
            const Expr* root = instance->cls;
            while (auto* attribute = root->as_if<Attribute>())
                root = attribute->value;
            TRY(expect(root->is<Name>(), "MatchClass cls field can only contain Name or Attribute nodes."));
            for (const Str* attribute : instance->kwd_attrs)
                TRY(check_name(attribute));
        }
        return {};
    }

    template <class AnyTry>
    Result<void> check_try(const AnyTry& statement) {
        const char* name = describe(statement.node_kind).name;
        if (statement.body.empty() || !statement.handlers.empty())
            return {};
        if (statement.finalbody.empty())
            return refuse("{} has neither except handlers nor finalbody", name);
        return statement.orelse.empty() ? Result<void>{} : refuse("{} has orelse but no except handlers", name);
    }

    Result<void> check_defaults(const Arguments& arguments) {
        TRY(expect(arguments.defaults.size() <= arguments.posonlyargs.size() + arguments.args.size(),
                   "more positional defaults than args on arguments"));
        return expect(arguments.kw_defaults.size() == arguments.kwonlyargs.size(),
                      "length of kwonlyargs is not the same as kw_defaults on arguments");
    }

    Result<void> check_other(const Node& node) {
        switch (node.node_kind) {
        case NodeKind::AnnAssign:
            if (node.as<AnnAssign>().simple && !node.as<AnnAssign>().target->is<Name>())
                return thread_.raise(Exc::TypeError, "AnnAssign with simple non-Name target");
            return {};
        case NodeKind::TypeAlias:
            if (!node.as<TypeAlias>().name->is<Name>())
                return thread_.raise(Exc::TypeError, "TypeAlias with non-Name name");
            return {};
        case NodeKind::Raise:
            return expect(node.as<Raise>().exc || !node.as<Raise>().cause, "Raise with cause but no exception");
        case NodeKind::Try:
            return check_try(node.as<Try>());
        case NodeKind::TryStar:
            return check_try(node.as<TryStar>());
        case NodeKind::ImportFrom:
            return expect(node.as<ImportFrom>().level >= 0, "Negative ImportFrom level");
        case NodeKind::TypeVar:
            return check_name(node.as<TypeVar>().name);
        case NodeKind::ParamSpec:
            return check_name(node.as<ParamSpec>().name);
        case NodeKind::TypeVarTuple:
            return check_name(node.as<TypeVarTuple>().name);
        default:
            return {};
        }
    }

    Thread& thread_;
};

}  // namespace

Result<void> validate(Thread& thread, const Tree& tree) { return Validator{thread}.check(*tree.root, Context::Load); }

}  // namespace pycore::ast

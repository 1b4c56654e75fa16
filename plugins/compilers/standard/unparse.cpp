// Expressions as text, with only the brackets that precedence needs.
#include "literals.h"
#include "pycore/number.h"
#include "pycore/operations.h"
#include "pycore/sequence.h"

namespace pycore::compiler {
namespace {

using ast::NodeKind;

enum Precedence {
    Bare,
    Test,
    Or,
    And,
    Not,
    Comparing,
    BitOr,
    BitXor,
    BitAnd,
    Shift,
    Sum,
    Term,
    Factor,
    Power,
    Awaiting,
    Atom
};

struct Infix {
    const char* text;
    Precedence precedence;
};
constexpr Infix operators[] = {{" + ", Sum},    {" - ", Sum},    {" * ", Term},   {" @ ", Term},   {" / ", Term},
                               {" % ", Term},   {" ** ", Power}, {" << ", Shift}, {" >> ", Shift}, {" | ", BitOr},
                               {" ^ ", BitXor}, {" & ", BitAnd}, {" // ", Term}};
constexpr const char* prefixes[] = {"~", "not ", "+", "-"};
constexpr const char* comparisons[] = {" == ", " != ", " < ",      " <= ", " > ",
                                       " >= ", " is ", " is not ", " in ", " not in "};

Precedence precedence_of(const ast::Expr& node) {
    switch (node.node_kind) {
    case NodeKind::BoolOp:
        return node.as<ast::BoolOp>().op == ast::BoolOperator::And ? And : Or;
    case NodeKind::BinOp:
        return operators[static_cast<size_t>(node.as<ast::BinOp>().op)].precedence;
    case NodeKind::UnaryOp:
        return node.as<ast::UnaryOp>().op == ast::UnaryOperator::Not ? Not : Factor;
    case NodeKind::Lambda:
    case NodeKind::IfExp:
        return Test;
    case NodeKind::Compare:
        return Comparing;
    case NodeKind::Await:
        return Awaiting;
    case NodeKind::NamedExpr:
        return Bare;
    case NodeKind::Tuple:
        return node.as<ast::Tuple>().elts.empty() ? Atom : Bare;
    default:
        return Atom;
    }
}

class Unparser {
public:
    explicit Unparser(Thread& thread) : thread_{thread}, text_{thread} {}

    Result<Ref<Str>> finish() { return text_.finish(); }

    Result<void> write(const ast::Expr& node, int context = Test) {
        TRY(thread_.check_stack(" during compilation"));
        Precedence own = precedence_of(node);
        TRY(put(context > own ? "(" : ""));
        TRY(write_bare(node, own));
        return put(context > own ? ")" : "");
    }

private:
    Result<void> put(std::string_view text) { return text_.append(text); }

    Result<void> write_after(std::string_view prefix, const ast::Expr* node, int context = Test) {
        if (!node)
            return {};
        TRY(put(prefix));
        return write(*node, context);
    }

    Result<void> write_all(ast::Seq<ast::Expr*> nodes, const char* separator = ", ", int context = Test) {
        for (size_t position = 0; position < nodes.size(); ++position)
            TRY(write_after(position ? separator : "", nodes[position], context));
        return {};
    }

    Result<void> write_display(const char* open, ast::Seq<ast::Expr*> items, const char* close) {
        TRY(put(open));
        TRY(write_all(items));
        return put(close);
    }

    Result<void> write_comprehension(const char* open, const ast::Expr* element, const ast::Expr* value,
                                     ast::Seq<ast::Comprehension*> clauses, const char* close) {
        TRY(write_after(open, element));
        TRY(write_after(": ", value));
        for (const ast::Comprehension* clause : clauses) {
            TRY(write_after(clause->is_async ? " async for " : " for ", clause->target, Bare));
            TRY(write_after(" in ", clause->iter, Or));
            for (const ast::Expr* condition : clause->ifs)
                TRY(write_after(" if ", condition, Or));
        }
        return put(close);
    }

    Result<void> write_value(Value value) {
        if (value == Value::ellipsis())
            return put("...");
        if (!is_float(value) && !value.is<Complex>())
            return text_.append_repr(value);
        std::string digits = TRY(repr(thread_, value))->utf8();
        for (size_t at = 0; (at = digits.find("inf", at)) != std::string::npos;)
            digits.replace(at, 3, "1e309");
        return put(digits);
    }

    Result<void> write_lambda(const ast::Lambda& node) {
        const ast::Arguments& arguments = *node.args;
        size_t positional_only = arguments.posonlyargs.size();
        size_t positional = positional_only + arguments.args.size();
        const char* separator = "";
        auto parameter = [&](const char* prefix, const ast::Arg* name, const ast::Expr* fallback) -> Result<void> {
            TRY(put(std::exchange(separator, ", ")));
            TRY(put(prefix));
            if (name)
                TRY(text_.append(*name->arg));
            return write_after("=", fallback);
        };
        TRY(put(positional ? "lambda " : "lambda"));
        size_t required = positional - arguments.defaults.size();
        for (size_t at = 0; at < positional; ++at) {
            TRY(parameter("", at < positional_only ? arguments.posonlyargs[at] : arguments.args[at - positional_only],
                          at < required ? nullptr : arguments.defaults[at - required]));
            TRY(put(at + 1 == positional_only ? ", /" : ""));
        }
        if (arguments.vararg || !arguments.kwonlyargs.empty())
            TRY(parameter("*", arguments.vararg, nullptr));
        for (size_t at = 0; at < arguments.kwonlyargs.size(); ++at)
            TRY(parameter("", arguments.kwonlyargs[at], arguments.kw_defaults[at]));
        if (arguments.kwarg)
            TRY(parameter("**", arguments.kwarg, nullptr));
        return write_after(": ", node.body);
    }

    Result<void> write_dict(const ast::Dict& node) {
        TRY(put("{"));
        for (size_t position = 0; position < node.keys.size(); ++position) {
            const ast::Expr* key = node.keys[position];
            TRY(put(position ? ", " : ""));
            TRY(write_after("", key));
            TRY(write_after(key ? ": " : "**", node.values[position], key ? Test : BitOr));
        }
        return put("}");
    }

    Result<void> write_call(const ast::Call& node) {
        TRY(write(*node.func, Atom));
        if (node.args.size() == 1 && node.keywords.empty() && node.args[0]->is<ast::GeneratorExp>())
            return write(*node.args[0]);
        TRY(write_display("(", node.args, ""));
        for (const ast::Keyword* keyword : node.keywords) {
            TRY(put(node.args.empty() && keyword == node.keywords[0] ? "" : ", "));
            if (keyword->arg)
                TRY(text_.append(*keyword->arg));
            TRY(write_after(keyword->arg ? "=" : "**", keyword->value));
        }
        return put(")");
    }

    // What stands between the quotes of an f-string.
    Result<void> write_template(const ast::Expr& node) {
        TRY(thread_.check_stack(" during compilation"));
        if (auto* joined = node.as_if<ast::JoinedStr>()) {
            for (const ast::Expr* part : joined->values)
                TRY(write_template(*part));
            return {};
        }
        if (auto* constant = node.as_if<ast::Constant>(); constant && constant->value.is<Str>()) {
            const Str& literal = constant->value.as<Str>();
            for (Index at = 0; at < literal.length(); ++at)
                TRY(text_.append(literal[at], literal[at] == '{' || literal[at] == '}' ? 2 : 1));
            return {};
        }
        auto* field = node.as_if<ast::FormattedValue>();
        if (!field)
            return thread_.raise(Exc::SystemError, "unknown expression kind inside f-string");
        Unparser inner{thread_};
        TRY(inner.write(*field->value, Or));
        Ref<Str> value = TRY(inner.finish());
        TRY(put((*value)[0] == '{' ? "{ " : "{"));
        TRY(text_.append(*value));
        if (field->conversion > 0)
            TRY(put(std::string{'!', static_cast<char>(field->conversion)}));
        if (field->format_spec) {
            TRY(put(":"));
            TRY(write_template(*field->format_spec));
        }
        return put("}");
    }

    Result<void> write_bare(const ast::Expr& node, Precedence own) {
        switch (node.node_kind) {
        case NodeKind::BoolOp:
            return write_all(node.as<ast::BoolOp>().values, own == And ? " and " : " or ", own + 1);
        case NodeKind::BinOp: {
            auto& operation = node.as<ast::BinOp>();
            TRY(write(*operation.left, own + (own == Power)));
            return write_after(operators[static_cast<size_t>(operation.op)].text, operation.right,
                               own + (own != Power));
        }
        case NodeKind::UnaryOp:
            return write_after(prefixes[static_cast<size_t>(node.as<ast::UnaryOp>().op)],
                               node.as<ast::UnaryOp>().operand, own);
        case NodeKind::Compare: {
            auto& chain = node.as<ast::Compare>();
            TRY(write(*chain.left, own + 1));
            for (size_t link = 0; link < chain.ops.size(); ++link)
                TRY(write_after(comparisons[static_cast<size_t>(chain.ops[link])], chain.comparators[link], own + 1));
            return {};
        }
        case NodeKind::Lambda:
            return write_lambda(node.as<ast::Lambda>());
        case NodeKind::IfExp:
            TRY(write(*node.as<ast::IfExp>().body, Or));
            TRY(write_after(" if ", node.as<ast::IfExp>().test, Or));
            return write_after(" else ", node.as<ast::IfExp>().orelse);
        case NodeKind::NamedExpr:
            TRY(write(*node.as<ast::NamedExpr>().target, Atom));
            return write_after(" := ", node.as<ast::NamedExpr>().value, Atom);
        case NodeKind::Dict:
            return write_dict(node.as<ast::Dict>());
        case NodeKind::Set:
            return write_display(node.as<ast::Set>().elts.empty() ? "{*()" : "{", node.as<ast::Set>().elts, "}");
        case NodeKind::List:
            return write_display("[", node.as<ast::List>().elts, "]");
        case NodeKind::Tuple: {
            ast::Seq<ast::Expr*> items = node.as<ast::Tuple>().elts;
            return write_display("", items, items.empty() ? "()" : items.size() == 1 ? "," : "");
        }
        case NodeKind::GeneratorExp:
            return write_comprehension("(", node.as<ast::GeneratorExp>().elt, nullptr,
                                       node.as<ast::GeneratorExp>().generators, ")");
        case NodeKind::ListComp:
            return write_comprehension("[", node.as<ast::ListComp>().elt, nullptr, node.as<ast::ListComp>().generators,
                                       "]");
        case NodeKind::SetComp:
            return write_comprehension("{", node.as<ast::SetComp>().elt, nullptr, node.as<ast::SetComp>().generators,
                                       "}");
        case NodeKind::DictComp:
            return write_comprehension("{", node.as<ast::DictComp>().key, node.as<ast::DictComp>().value,
                                       node.as<ast::DictComp>().generators, "}");
        case NodeKind::Yield:
            TRY(put("(yield"));
            TRY(write_after(" ", node.as<ast::Yield>().value));
            return put(")");
        case NodeKind::YieldFrom:
            TRY(write_after("(yield from ", node.as<ast::YieldFrom>().value));
            return put(")");
        case NodeKind::Await:
            return write_after("await ", node.as<ast::Await>().value, Atom);
        case NodeKind::Call:
            return write_call(node.as<ast::Call>());
        case NodeKind::Constant:
            if (Value kind = node.as<ast::Constant>().kind; kind.is<Str>())
                TRY(text_.append(kind.as<Str>()));
            return write_value(node.as<ast::Constant>().value);
        case NodeKind::JoinedStr: {
            Unparser inner{thread_};
            TRY(inner.write_template(node));
            TRY(put("f"));
            return text_.append_repr(TRY(inner.finish()));
        }
        case NodeKind::FormattedValue:
            return write_template(node);
        case NodeKind::Attribute: {
            auto& member = node.as<ast::Attribute>();
            auto* constant = member.value->as_if<ast::Constant>();
            TRY(write(*member.value, Atom));
            TRY(put(constant && is_exact_int(constant->value) ? " ." : "."));
            return text_.append(*member.attr);
        }
        case NodeKind::Subscript:
            TRY(write(*node.as<ast::Subscript>().value, Atom));
            TRY(write_after("[", node.as<ast::Subscript>().slice, Bare));
            return put("]");
        case NodeKind::Starred:
            return write_after("*", node.as<ast::Starred>().value, BitOr);
        case NodeKind::Slice:
            TRY(write_after("", node.as<ast::Slice>().lower));
            TRY(put(":"));
            TRY(write_after("", node.as<ast::Slice>().upper));
            return write_after(":", node.as<ast::Slice>().step);
        case NodeKind::IntrinsicCall:
            TRY(text_.append(*node.as<ast::IntrinsicCall>().name));
            return write_display("(", node.as<ast::IntrinsicCall>().operands, ")");
        default:
            return text_.append(*node.as<ast::Name>().id);
        }
    }

    Thread& thread_;
    StrBuilder text_;
};

}  // namespace

Result<Ref<Str>> unparse(Thread& thread, const ast::Expr& node) {
    Unparser unparser{thread};
    TRY(unparser.write(node));
    return unparser.finish();
}

}  // namespace pycore::compiler

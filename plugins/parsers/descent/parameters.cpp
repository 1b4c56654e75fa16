// The parameters of functions and lambdas, and type parameters.
#include "parser.h"

namespace pycore::descent {

ast::Arg* Parser::parameter_name(Signature signature, bool may_be_starred) {
    Position start = next_;
    Str* parameter = name();
    if (!parameter)
        return nullptr;
    Expr* annotation = signature == Signature::Lambda
                           ? nullptr
                           : optional(Colon, may_be_starred ? &Parser::star_expression : &Parser::expression);
    return node<ast::Arg>(start, parameter, annotation);
}

// Reads the comma that follows too. Without one, the list must end here.
Parser::Parameter Parser::parameter(Signature signature, bool may_have_default, bool may_be_starred) {
    Position start = next_;
    Parameter found{parameter_name(signature, may_be_starred)};
    if (!found.name)
        return {};
    if (may_have_default && at(Equal)) {
        found.default_value = optional(Equal, &Parser::expression);
        if (!found.default_value && is_diagnosing_ && (at_pair(Equal, RightParen) || at_pair(Equal, Comma)))
            fail(next_->span, "expected default value expression");
    }
    bool has_comma = accept(Comma);
    if (signature == Signature::Function)
        found.name->type_comment = type_comment();
    if (has_comma || at_end_of_parameters(signature))
        return found;
    back_to(start);
    return {};
}

// Stops before whatever cannot continue the list, which the caller then rejects.
ast::Arguments* Parser::parameters(Signature signature) {
    if (is_diagnosing_)
        diagnose_parameters(signature);
    auto* result = tree.make<ast::Arguments>({});
    SeqBuilder<ast::Arg*> positional{tree};
    SeqBuilder<Expr*> defaults{tree};
    size_t positional_only = 0;
    for (;;) {
        Position start = next_;
        if (Parameter found = parameter(signature); found.name) {
            if (!defaults.add_if_any(found.default_value) && !defaults.empty()) {
                return back_to(start);
            }
            positional.add(found.name);
        } else if (!positional.empty() && positional_only == 0 && accept(Slash)) {
            if (!accept(Comma) && !at_end_of_parameters(signature))
                return back_to(start);
            positional_only = positional.size();
            needs_version(8, "Positional-only parameters are");
        } else {
            break;
        }
    }
    Seq<ast::Arg*> all_positional = positional.finish();
    result->posonlyargs = all_positional.first(positional_only);
    result->args = all_positional.subspan(positional_only);
    result->defaults = defaults.finish();

    if (is_diagnosing_)
        diagnose_star_parameter(signature);
    if (accept(Star)) {
        if (!accept(Comma) && !(result->vararg = parameter(signature, false, true).name))
            return nullptr;
        SeqBuilder<ast::Arg*> keyword_only{tree};
        SeqBuilder<Expr*> keyword_defaults{tree};
        for (Parameter found; (found = parameter(signature)).name;) {
            keyword_only.add(found.name);
            keyword_defaults.add(found.default_value);
        }
        if (!result->vararg && keyword_only.empty())
            return nullptr;
        result->kwonlyargs = keyword_only.finish();
        result->kw_defaults = keyword_defaults.finish();
    }
    if (is_diagnosing_)
        diagnose_double_star_parameter(signature);
    if (accept(DoubleStar) && !(result->kwarg = parameter(signature, false).name))
        return nullptr;
    return result;
}

Seq<ast::TypeParam*> Parser::type_parameters() {
    Position start = accept(LeftBracket);
    if (!start)
        return {};
    if (is_diagnosing_ && at(RightBracket))
        fail(from_here_on(next_->span), "Type parameter list cannot be empty");
    SeqBuilder<ast::TypeParam*> found{tree};
    while (found.add_if_any(type_parameter()) && accept(Comma)) {
    }
    if (found.empty() || !accept(RightBracket)) {
        back_to(start);
        return {};
    }
    needs_version(12, "Type parameter lists are");
    return found.finish();
}

ast::TypeParam* Parser::type_parameter() {
    Position start = next_;
    bool is_tuple = accept(Star);
    bool is_specification = !is_tuple && accept(DoubleStar);
    Str* parameter = name();
    if (!parameter)
        return back_to(start);
    Position colon = next_;
    Expr* bound = optional(Colon, &Parser::expression);
    if (bound && (is_tuple || is_specification))
        return fail(from_here_on(colon->span), std::string{"cannot use "} +
                                                   (bound->is<ast::Tuple>() ? "constraints" : "bound") + " with " +
                                                   (is_tuple ? "TypeVarTuple" : "ParamSpec"));
    Expr* default_value = optional(Equal, is_tuple ? &Parser::star_expression : &Parser::expression);
    if (default_value)
        needs_version(13, "Type parameter defaults are");
    if (is_tuple)
        return node<ast::TypeVarTuple>(start, parameter, default_value);
    if (is_specification)
        return node<ast::ParamSpec>(start, parameter, default_value);
    return node<ast::TypeVar>(start, parameter, bound, default_value);
}

}  // namespace pycore::descent

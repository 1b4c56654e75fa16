#include <algorithm>

#include "../families.h"
#include "generics.h"
#include "pycore/generics.h"

namespace pycore::builtins {
namespace {

Index position_in(Values items, Value item) {
    auto found = std::ranges::find(items, item);
    return found == items.end() ? -1 : found - items.begin();
}

// Null if it has none. Those of a class are not the alias's to replace.
Result<Ref<Tuple>> parameters_within(Thread& thread, Value argument) {
    Owned found = argument.is<Type>() ? Owned{} : TRY(find_attr(thread, argument, thread.name<"__parameters__">()));
    return found.is<Tuple>() ? std::move(found).cast<Tuple>() : Ref<Tuple>{};
}

Ref<Tuple> as_tuple(Thread& thread, Value value) { return value.is<Tuple>() ? value.as<Tuple>() : pack(thread, value); }

// `*tuple[int, str]` stands for its items, but `*tuple[int, ...]` for itself.
Result<Ref<Tuple>> spread_unpacked(Thread& thread, Value key) {
    Ref<List> spread = make<List>(thread);
    Ref<Tuple> given = as_tuple(thread, key);
    for (Value item : *given) {
        Owned inner = item.is<Type>() ? Owned{} : TRY(find_attr(thread, item, "__typing_unpacked_tuple_args__"));
        const Tuple* items = inner.as_if<Tuple>();
        if (items && (items->length() == 0 || items->values().back() != Value::ellipsis()))
            TRY(spread->extend(thread, inner));
        else
            TRY(spread->append(thread, item));
    }
    return Tuple::from(thread, spread->values());
}

// Subscripts an argument such as `list[T]` with what its own parameters are replaced by.
Result<Owned> substitute_within(Thread& thread, Value argument, const Tuple& parameters, const Tuple& replacements) {
    Ref<Tuple> inner = TRY(parameters_within(thread, argument));
    if (!inner || inner->length() == 0)
        return argument;
    Ref<List> key = make<List>(thread);
    for (Value parameter : *inner) {
        Index position = position_in(parameters.values(), parameter);
        Value replacement = position < 0 ? parameter : replacements[position];
        bool is_variadic = position >= 0 && type_of(thread, parameter).slots.iter && replacement.is<Tuple>();
        TRY(is_variadic ? key->extend(thread, replacement) : key->append(thread, replacement));
    }
    return get_item(thread, argument, TRY(Tuple::from(thread, key->values())));
}

}  // namespace

Result<Ref<Tuple>> Parameterized::type_parameters(Thread& thread) {
    if (parameters)
        return parameters;
    TRY(thread.check_stack());
    Ref<List> found = make<List>(thread);
    for (Value argument : *arguments) {
        if (argument.is<Type>())
            continue;
        bool is_parameter = !TRY(find_attr(thread, argument, thread.name<"__typing_subst__">())).is_empty();
        Ref<Tuple> candidates = is_parameter ? pack(thread, argument) : TRY(parameters_within(thread, argument));
        for (Value candidate : candidates ? candidates->values() : Values{}) {
            if (position_in(found->values(), candidate) < 0)
                TRY(found->append(thread, candidate));
        }
    }
    parameters = TRY(Tuple::from(thread, found->values()));
    return parameters;
}

Result<Ref<Tuple>> Parameterized::substitute(Thread& thread, Value key) {
    TRY(thread.check_stack());
    Ref<Tuple> variables = TRY(type_parameters(thread));
    if (variables->length() == 0)
        return thread.raise(Exc::TypeError, "{} is not a generic class", Repr{*this});
    Ref<Tuple> given = TRY(spread_unpacked(thread, key));
    for (Value variable : *variables) {
        Owned prepare = TRY(find_attr(thread, variable, "__typing_prepare_subst__"));
        if (prepare && !prepare.is_none())
            given = as_tuple(thread, TRY(call(thread, prepare, *this, given)));
    }
    if (given->length() != variables->length())
        return thread.raise(Exc::TypeError, "Too {} arguments for {}; actual {}, expected {}",
                            given->length() > variables->length() ? "many" : "few", Repr{*this}, given->length(),
                            variables->length());

    Ref<List> replaced = make<List>(thread);
    for (Value argument : *arguments) {
        if (argument.is<Type>()) {
            TRY(replaced->append(thread, argument));
            continue;
        }
        Owned is_unpacked = TRY(find_attr(thread, argument, "__typing_is_unpacked_typevartuple__"));
        Owned replace = TRY(find_attr(thread, argument, thread.name<"__typing_subst__">()));
        Index position = replace ? position_in(variables->values(), argument) : -1;
        Owned result = position >= 0 ? TRY(call(thread, replace, (*given)[position]))
                                     : TRY(substitute_within(thread, argument, *variables, *given));
        bool spreads = is_unpacked && TRY(is_true(thread, is_unpacked));
        TRY(spreads ? replaced->extend(thread, result) : replaced->append(thread, result));
    }
    return Tuple::from(thread, replaced->values());
}

Result<void> append_type(Thread& thread, StrBuilder& text, Value value) {
    bool is_alias = TRY(find_attr(thread, value, "__origin__")) && TRY(find_attr(thread, value, "__args__"));
    Owned name = is_alias ? Owned{} : TRY(find_attr(thread, value, "__qualname__"));
    Owned module = name ? TRY(find_attr(thread, value, "__module__")) : Owned{};
    if (!module || module.is_none())
        return text.append_repr(value);
    if (!module.is<Str>() || !module.as<Str>().equals("builtins")) {
        TRY(text.append(*TRY(to_str(thread, module))));
        TRY(text.append("."));
    }
    return text.append(*TRY(to_str(thread, name)));
}

Result<void> install_generic_types(Thread& thread) {
    set_generic_makers(thread, new_generic_alias, new_union);
    return {};
}

}  // namespace pycore::builtins

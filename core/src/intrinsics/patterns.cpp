// Intrinsics for `match`.
#include <algorithm>

#include "intrinsics/functions.h"

namespace pycore {
namespace {

// The attribute names that a class pattern's positional sub-patterns stand for. Null if the one stands for the subject.
Result<Ref<Tuple>> positional_names(Thread& thread, Type& type, Index count) {
    Owned names = TRY(find_attr(thread, type, thread.name<"__match_args__">()));
    if (names && !names.is_exact<Tuple>())
        return thread.raise(Exc::TypeError, "{}.__match_args__ must be a tuple (got {})", type, TypeName{names});
    Index allowed = names ? names.as<Tuple>().length() : type.has(MatchesSelf) ? 1 : 0;
    if (allowed < count)
        return thread.raise(Exc::TypeError, "{}() accepts {} positional sub-pattern{} ({} given)", type, allowed,
                            allowed == 1 ? "" : "s", count);
    return names ? std::move(names).cast<Tuple>() : Ref<Tuple>{};
}

bool has_name(Values names, const Str& name) {
    return std::ranges::any_of(names, [&](Value other) { return other.as<Str>().equals(name); });
}

Result<Owned> find_attr_named(Thread& thread, Value subject, Str& name) {
    if (name.is_interned()) [[likely]]
        return find_attr(thread, subject, name);
    return find_attr(thread, subject, *intern(thread, name));
}

}  // namespace

PYCORE_INTRINSIC(IsSequence) { return Value::boolean(type_of(thread, operands[0]).has(MatchesAsSequence)); }
PYCORE_INTRINSIC(IsMapping) { return Value::boolean(type_of(thread, operands[0]).has(MatchesAsMapping)); }
PYCORE_INTRINSIC(Length) { return make_int(thread, TRY(length(thread, operands[0]))); }

PYCORE_INTRINSIC(MatchKeys) {
    Value subject = operands[0];
    const Tuple& keys = *TRY(operand_as<Tuple>(thread, operands[1]));
    if (keys.length() == 0)
        return keys;
    // get() has none of the side effects that __getitem__ may have, as it does on a defaultdict.
    Owned get = subject.is_exact<Dict>() ? Owned{} : TRY(get_attr(thread, subject, thread.name<"get">()));
    Owned absent = get ? TRY(call(thread, thread.type(Kind::Object))) : Owned{};
    Ref<Set> seen = keys.length() > 1 ? make<Set>(thread) : Ref<Set>{};
    Ref<List> values = TRY(List::with_capacity(thread, keys.length()));
    for (Value key : keys) {
        if (seen) {
            TRY(seen->add(thread, key));
            if (seen->length() == values->length())
                return thread.raise(Exc::ValueError, "mapping pattern checks duplicate key ({})", Repr{key});
        }
        Owned value = get ? TRY(call(thread, get, key, absent)) : Owned{TRY(subject.as<Dict>().get(thread, key))};
        if (value == absent)
            return None;
        values->append_reserved(std::move(value));
    }
    return Tuple::from(thread, values->values());
}

PYCORE_INTRINSIC(WithoutKeys) {
    Ref<Dict> rest = make<Dict>(thread);
    TRY(rest->merge(thread, operands[0]));
    for (Value key : *TRY(operand_as<Tuple>(thread, operands[1])))
        TRY(set_item(thread, rest, key, Value{}));
    return rest;
}

PYCORE_INTRINSIC(MatchClass) {
    Value subject = operands[0];
    Type* type = operands[1].as_if<Type>();
    if (!type)
        return thread.raise(Exc::TypeError, "called match pattern must be a class");
    if (&type_of(thread, subject) != type && !TRY(is_instance(thread, subject, *type)))
        return None;
    Index count = operands[2].is_small_int() ? std::max<Index>(operands[2].as_small_int(), 0) : 0;
    const Tuple& keywords = *TRY(operand_as<Tuple>(thread, operands[3]));
    if (count + keywords.length() == 0)
        return keywords;

    Ref<Tuple> positional = count ? TRY(positional_names(thread, *type, count)) : Ref<Tuple>{};
    Ref<Tuple> attributes = TRY(Tuple::with_length(thread, count + keywords.length()));
    std::fill_n(attributes->items(), attributes->length(), None);
    if (count && !positional)
        attributes->items()[0] = subject;
    for (Index position = positional ? 0 : count; position < attributes->length(); ++position) {
        Value name = position < count ? (*positional)[position] : keywords[position - count];
        if (!name.is_exact<Str>())
            return thread.raise(Exc::TypeError, "__match_args__ elements must be strings (got {})", TypeName{name});
        if (positional && has_name(positional->values().first(std::min(position, count)), name.as<Str>()))
            return thread.raise(Exc::TypeError, "{}() got multiple sub-patterns for attribute {}", *type, Repr{name});
        Owned attribute = TRY(find_attr_named(thread, subject, name.as<Str>()));
        if (!attribute)
            return None;
        attributes->items()[position] = std::move(attribute);
    }
    return attributes;
}

}  // namespace pycore

// The intrinsics of `with`, `match` and `yield from`.
#include <algorithm>

#include "pycore/core_intrinsics.h"
#include "recorder.h"

namespace pycore::jit {

Id Recorder::match_class(Inputs& operands) {
    Input& subject = operands[0];
    const Tuple* keywords = state_.constant_value(operands[3].id).as_if<Tuple>();
    Value count = state_.constant_value(operands[2].id);
    if (!keywords || !count.is_small_int() || !operands[1].seen.is_exact<Type>())
        return 0;
    Id is_instance = is_instance_of(subject, operands[1]);
    if (!is_instance)
        return 0;
    auto& type = operands[1].seen.as<Type>();
    bool matches = has_type(thread_, subject.seen, type);
    expect_flag(is_instance, matches, Reason::Type);
    if (!matches)
        return bits(None);

    version_of(thread_, type);
    Str& attribute = thread_.name<"__match_args__">();
    Value positional = type.lookup(thread_, attribute);
    std::vector<Held> items;
    std::vector<Value> names;
    if (!positional && type.has(MatchesSelf) && count.as_small_int() == 1)
        items.push_back({subject.id});
    else if (positional.is_exact<Tuple>() &&
             static_cast<size_t>(count.as_small_int()) <= positional.as<Tuple>().values().size())
        names.assign(positional.as<Tuple>().begin(), positional.as<Tuple>().begin() + count.as_small_int());
    else if (count.as_small_int() != 0)
        return 0;
    names.insert(names.end(), keywords->begin(), keywords->end());
    for (Value name : names) {
        if (!name.is_exact<Str>() || !name.as<Str>().is_interned() || std::ranges::count(names, name) > 1)
            return 0;
        std::optional<Input> value = plain_attribute(subject, name.as<Str>());
        if (!value)
            return 0;
        items.push_back({value->id});
    }
    return make_tuple(std::move(items));
}

bool Recorder::intrinsic() {
    using enum CoreIntrinsic;
    auto which = static_cast<CoreIntrinsic>(instruction_.immediate());
    if (instruction_.list_length() != (which == MatchClass ? 4 : 1))
        return false;
    Inputs operands = listed_inputs();
    const Input& subject = operands[0];
    Id result = 0;
    if (which == MatchClass) {
        result = match_class(operands);
    } else if ((which == IsSequence || which == IsMapping) && expect_type(subject)) {
        result = bits(Value::boolean(
            type_of(thread_, subject.seen).has(which == IsMapping ? MatchesAsMapping : MatchesAsSequence)));
    } else if (which == Length) {
        result = length_of(subject);
        result = result ? lir_.apply(Op::Tag, result) : 0;
    } else if (which == DelegateIterator && subject.seen.is_exact<Generator>()) {
        result = expect_kind(subject);
    } else if (which == EnterMethod || which == ExitMethod) {
        Function* method =
            special_method(subject, which == EnterMethod ? thread_.name<"__enter__">() : thread_.name<"__exit__">());
        result = method ? bind_method(known(*method), subject) : 0;
    }
    return result && give(result, operands);
}

}  // namespace pycore::jit

// Calls with keywords, or with * and **.
#include <algorithm>

#include "calls.h"

namespace pycore::handlers {
namespace {

// The parameter that each keyword went to last time.
struct KeywordCache : InlineCache {
    uint8_t slots[16];
};

bool are_keyword_names(Value names) {
    return names.is<Tuple>() && names.as<Tuple>().length() > 0 &&
           std::ranges::all_of(names.as<Tuple>(), [](Value name) { return name.is<Str>(); });
}

Step call_keywords(Thread& thread, Constant names, Sources sources, KeywordCache&) {
    return are_keyword_names(names) ? call_with_names(thread, sources, &names.as<Tuple>()) : Step::miss();
}

constexpr size_t most_named_parameters = 32;

// Pushes a frame for a Python function with no * or ** parameter, or gives null if the call does not simply fit.
// The first source is the callee, and the first `skipped` registers are left to the caller.
PYCORE_INLINE Frame* push_by_name(Thread& thread, Function& function, size_t skipped, Sources sources, Values names,
                                  const uint8_t* slots, auto before_pushing) {
    Code& code = *function.code;
    size_t named = code.argument_count + code.keyword_only_count;
    size_t positional = sources.count - 1 - names.size();
    size_t given = positional + skipped;
    if ((code.code_flags & (Optimized | TakesRest | TakesKeywords)) != Optimized || !code.entry ||
        named > most_named_parameters || given > code.argument_count || !can_push_frame(thread, code))
        return nullptr;
    uint64_t missing = (uint64_t{1} << named) - (uint64_t{1} << given);
    for (size_t keyword = 0; keyword < names.size(); ++keyword) {
        size_t slot = slots[keyword];
        if (!(missing >> slot & 1) || slot < code.positional_only_count ||
            code.local_names->values()[slot] != names[keyword])
            return nullptr;
        missing ^= uint64_t{1} << slot;
    }
    uint64_t defaults[most_named_parameters];
    for (uint64_t left = missing; left != 0; left &= left - 1) {
        size_t slot = __builtin_ctzll(left);
        Value fallback;
        if (slot >= code.argument_count && function.keyword_defaults)
            fallback = function.keyword_defaults->get_name(code.local_names->values()[slot].as<Str>());
        else if (function.defaults && slot < code.argument_count &&
                 code.argument_count - slot <= function.defaults->values().size())
            fallback = *(function.defaults->end() - (code.argument_count - slot));
        if (!fallback)
            return nullptr;
        defaults[slot] = fallback.bits();
    }

    before_pushing();
    retain(function);
    Frame& frame = push_frame(thread, function, code, named);
    for (; missing != 0; missing &= missing - 1)
        new (frame.registers() + __builtin_ctzll(missing)) Owned{Value::from_bits(defaults[__builtin_ctzll(missing)])};
    Owned callee = sources.take(0);
    move_arguments({sources.registers, sources.entries, positional + 1}, frame.registers() + skipped);
    for (size_t keyword = 0; keyword < names.size(); ++keyword)
        new (frame.registers() + slots[keyword]) Owned{sources.take(1 + positional + keyword)};
    return &frame;
}

PYCORE_INLINE Function* python_callee(Thread& thread, Value callee) {
    return callee.is<Type>() ? plain_initializer(thread, callee.as<Type>()) : callee.as_if<Function>();
}

bool prepare_keywords(Thread& thread, Constant names, Sources sources, KeywordCache& cache) {
    if (sources.count > 0 && !sources[0])
        sources = sources.without_first();
    if (!are_keyword_names(names) ||
        names.as<Tuple>().values().size() > std::min(sizeof(cache.slots), sources.count - 1))
        return false;
    Function* function = sources.count > 0 ? python_callee(thread, sources[0]) : nullptr;
    if (!function || function->code->packed || function->code->has(TakesRest) || function->code->has(TakesKeywords))
        return false;
    Values parameters = function->code->local_names->values();
    uint8_t* slot = cache.slots;
    for (Value name : names.as<Tuple>())
        *slot++ = std::min<size_t>(std::ranges::find(parameters, name) - parameters.begin(), most_named_parameters);
    return true;
}

PYCORE_INLINE Step call_by_name(Thread& thread, Constant names, Sources sources, KeywordCache& cache) {
    if (!sources[0])
        sources = sources.without_first();
    Values keywords = names.as<Tuple>().values();
    Function* function = sources.count > keywords.size() ? python_callee(thread, sources[0]) : nullptr;
    if (!function) [[unlikely]]
        return Step::miss();
    auto* type = sources[0].as_if<Type>();
    Frame* frame = push_by_name(thread, *function, type ? 1 : 0, sources, keywords, cache.slots, [&] {
        if (type)
            push_continuation(thread, resume_construction, Owned::adopt(allocate(thread, *type->instance_shape)));
    });
    if (!frame) [[unlikely]]
        return Step::miss();
    if (type) {
        frame->on_return = OnReturn::Continue;
        new (frame->registers()) Owned{Continuation::of(*frame).first};
    }
    return Step::enter(*frame);
}

bool prepare_other_keywords(Constant names) { return are_keyword_names(names); }
PYCORE_INLINE Step call_other_by_name(Thread& thread, Constant names, Sources sources, KeywordCache&) {
    return call_with_names(thread, sources, &names.as<Tuple>());
}

Step call_spread_op(Thread& thread, Sources sources) {
    if (sources.count < 2 || (sources.count > 2 && !sources[2].is<Dict>()))
        return Step::miss();
    Step step =
        resolve_spread_call(thread, sources[0], sources[1], sources.count > 2 ? &sources[2].as<Dict>() : nullptr);
    if (step.kind != StepKind::Raise)
        sources.release();
    return step;
}

constexpr Opcode keyword_opcodes[] = {
    opcode<call_keywords>("CALL_KEYWORDS", "names, callee and arguments", "Calls, naming the last arguments.", IsCall),
    opcode<call_spread_op>("CALL_SPREAD", "callee, iterable and keywords", "Calls with * and ** arguments.", IsCall),
};
constexpr Opcode keyword_forms[] = {form<call_by_name, prepare_keywords>("CALL_FUNCTION_BY_NAME"),
                                    form<call_other_by_name, prepare_other_keywords>("CALL_ANY_BY_NAME")};
constexpr Forms keyword_groups[] = {{"calls", "CALL_KEYWORDS", keyword_forms}};

}  // namespace

constexpr Family keyword_call_family{keyword_opcodes, keyword_groups};

}  // namespace pycore::handlers

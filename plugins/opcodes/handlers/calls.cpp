// Calls with positional arguments.
#include "calls.h"

#include <algorithm>

#include "items.h"
#include "pycore/dispatch.h"

namespace pycore::handlers {
namespace {

PYCORE_INLINE Step call_op(Thread& thread, Sources sources, CallCache&) {
    return call_with_names(thread, sources, nullptr);
}

// Whether the positional parameters that a call leaves out all have defaults, and there are no others.
PYCORE_INLINE bool defaults_suffice(Thread& thread, Value callee, size_t given) {
    if (!callee.is_exact<Function>())
        return false;
    auto& function = callee.as<Function>();
    size_t missing = size_t{function.code->plain_argument_count} - given;
    return (missing == 0 || (function.defaults && missing <= function.defaults->values().size())) &&
           can_push_frame(thread, *function.code);
}

// Leaves the first `given` registers to the caller.
PYCORE_INLINE Frame& push_with_defaults(Thread& thread, Function& function, size_t given) {
    size_t count = function.code->plain_argument_count;
    retain(function);
    Frame& frame = push_frame(thread, function, *function.code, count);
#pragma clang loop unroll(disable)
    for (size_t slot = given; slot < count; ++slot)
        new (frame.registers() + slot) Owned{*(function.defaults->end() - (count - slot))};
    return frame;
}

struct FunctionWithDefaults {
    static constexpr const char* label = "CALL_WITH_DEFAULTS";
    PYCORE_INLINE static bool suits(Thread& thread, Sources sources, CallCache&) {
        return defaults_suffice(thread, sources[0], sources.count - 1);
    }
    PYCORE_INLINE static Step run(Thread& thread, Sources sources, CallCache&) {
        Owned function = sources.take(0);
        Frame& frame = push_with_defaults(thread, function.as<Function>(), sources.count - 1);
        move_arguments(sources, frame.registers());
        return Step::enter(frame);
    }
};

struct Bound {
    static constexpr const char* label = "CALL_BOUND_METHOD";
    PYCORE_INLINE static bool suits(Thread& thread, Sources sources, CallCache&) {
        return sources[0].is_exact<BoundMethod>() &&
               defaults_suffice(thread, sources[0].as<BoundMethod>().function, sources.count);
    }
    PYCORE_INLINE static Step run(Thread& thread, Sources sources, CallCache&) {
        Ref<BoundMethod> method = sources.take(0).cast<BoundMethod>();
        Frame& frame = push_with_defaults(thread, method->function.as<Function>(), sources.count);
        new (frame.registers()) Owned{method->self};
        move_arguments(sources, frame.registers() + 1);
        return Step::enter(frame);
    }
};

// A dialect's method that only checks its first argument, and passes them all to a Python function.
struct Unwrapped {
    static constexpr const char* label = "CALL_UNWRAPPED_METHOD";
    PYCORE_INLINE static bool suits(Thread& thread, Sources sources, CallCache& cache) {
        if (!sources[0].is_exact<BoundMethod>() || sources.count < 2)
            return false;
        auto unwrap = semantics(thread).unwrap_method;
        Value first = sources[1];
        Function* function = unwrap ? unwrap(thread, sources[0], {&first, 1}) : nullptr;
        cache.target = function;
        return function && defaults_suffice(thread, *function, sources.count - 1);
    }
    PYCORE_INLINE static Step run(Thread& thread, Sources sources, CallCache& cache) {
        Owned method = sources.take(0);
        auto& function = *static_cast<Function*>(const_cast<void*>(cache.target));
        Frame& frame = push_with_defaults(thread, function, sources.count - 1);
        move_arguments(sources, frame.registers());
        return Step::enter(frame);
    }
};

struct PlainClass {
    static constexpr const char* label = "CALL_CLASS";
    static Function& initializer(const CallCache& cache) {
        return *static_cast<Function*>(const_cast<void*>(cache.target));
    }
    static bool prepare(Thread& thread, Sources sources, CallCache& cache) {
        auto* type = sources[0].as_if<Type>();
        cache.target = type ? plain_initializer(thread, *type) : nullptr;
        cache.version = cache.target ? version_of(thread, *type) : 0;
        return cache.target;
    }
    PYCORE_INLINE static bool suits(Thread& thread, Sources sources, CallCache& cache) {
        return sources[0].is<Type>() && sources[0].as<Type>().version == cache.version &&
               defaults_suffice(thread, initializer(cache), sources.count);
    }
    PYCORE_INLINE static Step run(Thread& thread, Sources sources, CallCache& cache) {
        Ref<Type> type = sources.take(0).cast<Type>();
        Object& instance = allocate(thread, *type->instance_shape);
        push_continuation(thread, resume_construction, Owned::adopt(instance));
        Frame& frame = push_with_defaults(thread, initializer(cache), sources.count);
        frame.on_return = OnReturn::Continue;
        new (frame.registers()) Owned{instance};
        move_arguments(sources, frame.registers() + 1);
        return Step::enter(frame);
    }
};

struct BuiltinType {
    static constexpr const char* label = "CALL_BUILTIN_TYPE";
    PYCORE_INLINE static bool suits(Thread&, Sources sources, CallCache&) {
        return sources[0].is_exact<Type>() &&
               (sources[0].as<Type>().slots.construct || !sources[0].as<Type>().has(IsClass));
    }
    PYCORE_INLINE static Step run(Thread& thread, Sources sources, CallCache&) {
        auto& type = sources[0].as<Type>();
        Gathered values{sources.without_first()};
        Args args{values.data(), sources.count - 1};
        Owned made = type.slots.construct ? TRY(type.slots.construct(thread, type, args)) : Owned{};
        return finish_native_call(sources, made ? std::move(made) : call_type(thread, type, args));
    }
};

// What NativeWithDefaults leaves: a native method that is already bound, or a native with keyword-only parameters.
template <bool IsBound>
struct NativeFilledIn {
    static constexpr const char* label = IsBound ? "CALL_BOUND_NATIVE" : "CALL_NATIVE_FILLED_IN";
    PYCORE_INLINE static bool suits(Thread& thread, Sources sources, CallCache&) {
        bool is_method = !IsBound && sources[0].has_kind(Kind::NativeMethod);
        if (!is_method && !sources[0].has_kind(Kind::NativeFunction))
            return false;
        const auto& function = sources[0].as<NativeFunction>();
        const Signature& signature = function.def->signature;
        size_t count = sources.count - !IsBound;
        bool needs_no_check = IsBound     ? function.passes_self && function.self
                              : is_method ? has_own_receiver(thread, sources, function)
                                          : !signature.has_self;
        if (!needs_no_check || count > signature.positional || signature.rest_position != Signature::absent ||
            signature.count > Gathered::inline_capacity)
            return false;
        for (auto left_out = static_cast<Index>(count); left_out < signature.count; ++left_out) {
            if (!function.parameters || (*function.parameters)[left_out] == required_parameter)
                return false;
        }
        return true;
    }
    PYCORE_INLINE static Step run(Thread& thread, Sources sources, CallCache&) {
        const auto& function = sources[0].as<NativeFunction>();
        Gathered values{IsBound ? sources : sources.without_first()};
        if (IsBound)
            values.data()[0] = function.self;
        return finish_native_call(sources,
                                  call_with_defaults(thread, function, values.data(), sources.count - !IsBound));
    }
};

struct AnyNative {
    static constexpr const char* label = "CALL_ANY_NATIVE";
    PYCORE_INLINE static bool suits(Thread&, Sources sources, CallCache&) { return sources[0].is<NativeFunction>(); }
    PYCORE_INLINE static Step run(Thread& thread, Sources sources, CallCache&) {
        Gathered values{sources.without_first()};
        return finish_native_call(sources, call_native(thread, sources[0], {values.data(), sources.count - 1}));
    }
};

// Such as a partial, a cached function or a slot wrapper: never a Python call in disguise.
struct NativeObject {
    static constexpr const char* label = "CALL_NATIVE_OBJECT";
    PYCORE_INLINE static bool suits(Thread&, Sources sources, CallCache&) {
        Value callee = sources[0];
        return (callee.has_kind(Kind::Native) || callee.has_kind(Kind::SlotWrapper) ||
                callee.has_kind(Kind::WeakRef)) &&
               !callee.object().shape->type->has(IsClass) && callee.object().shape->type->slots.call;
    }
    PYCORE_INLINE static Step run(Thread& thread, Sources sources, CallCache&) {
        TRY(thread.check_stack());
        Gathered values{sources.without_first()};
        auto* slot = sources[0].object().shape->type->slots.call;
        return finish_native_call(sources, slot(thread, sources[0], {values.data(), sources.count - 1}));
    }
};

struct TypeOf {
    static constexpr const char* label = "CALL_TYPE";
    PYCORE_INLINE static bool suits(Thread& thread, Sources sources, CallCache&) {
        return sources[0] == Value{thread.type(Kind::Type)};
    }
    PYCORE_INLINE static Step run(Thread& thread, Sources sources, CallCache&) {
        return finish_native_call(sources, shown_type(thread, sources[1]));
    }
};

struct IsInstance : KnownNative<"isinstance"> {
    static constexpr const char* label = "CALL_ISINSTANCE";
    PYCORE_INLINE static bool suits(Thread&, Sources sources, CallCache& cache) { return is_callee(sources, cache); }
    PYCORE_INLINE static Step run(Thread& thread, Sources sources, CallCache&) {
        bool answer =
            sources[2] == Value{type_of(thread, sources[1])} || TRY(is_instance(thread, sources[1], sources[2]));
        sources.release();
        return Step::boolean(answer);
    }
};

struct DictGet : KnownNative<"get", Kind::Dict> {
    static constexpr const char* label = "CALL_DICT_GET";
    PYCORE_INLINE static bool suits(Thread&, Sources sources, CallCache& cache) {
        return sources[0].has_kind(Kind::NativeMethod) && is_callee(sources, cache) && sources[1].is<Dict>();
    }
    PYCORE_INLINE static Step run(Thread& thread, Sources sources, CallCache&) {
        Value found = TRY(look_up(thread, sources[1].as<Dict>(), sources[2]));
        return finish_native_call(sources, Owned{found ? found : sources.count > 3 ? sources[3] : None});
    }
};

struct Iter : KnownNative<"iter"> {
    static constexpr const char* label = "CALL_ITER";
    PYCORE_INLINE static bool suits(Thread&, Sources sources, CallCache& cache) { return is_callee(sources, cache); }
    PYCORE_INLINE static Step run(Thread& thread, Sources sources, CallCache&) {
        return finish_native_call(sources, get_iterator(thread, sources[1]));
    }
};

// next() of a generator that a variable keeps alive, which then needs no nested loop.
struct NextOfGenerator : KnownNative<"next"> {
    static constexpr const char* label = "CALL_NEXT";
    PYCORE_INLINE static bool suits(Thread& thread, Sources sources, CallCache& cache) {
        return is_callee(sources, cache) && !(sources.entries[1] & 1) && sources[1].is_exact<Generator>() &&
               can_resume(thread, sources[1].as<Generator>()) && !is_diverted(thread);
    }
    PYCORE_INLINE static Step run(Thread& thread, Sources sources, CallCache&) {
        sources.release(0);
        return Step::enter(resume(thread, sources[1].as<Generator>(), None, OnReturn::EndSend));
    }
};

// min() or max() of small ints, or of floats.
template <FixedString Text, CompareOp Beats>
struct Extreme : KnownNative<Text> {
    static constexpr const char* label = Beats == CompareOp::Less ? "CALL_MIN" : "CALL_MAX";
    PYCORE_INLINE static bool suits(Thread&, Sources sources, CallCache& cache) {
        return sources.count > 2 && KnownNative<Text>::is_callee(sources, cache);
    }
    PYCORE_INLINE static Step run(Thread& thread, Sources sources, CallCache& cache) {
        Value best = sources[1];
        for (size_t position = 2; position < sources.count; ++position) {
            Value next = sources[position];
            if (best.is_small_int() && next.is_small_int())
                best = holds(Beats, SmallInt{next}.tagged(), SmallInt{best}.tagged()) ? next : best;
            else if (best.is_small_float() && next.is_small_float())
                best = holds(Beats, next.as_small_float(), best.as_small_float()) ? next : best;
            else
                return AnyNative::run(thread, sources, cache);
        }
        sources.release(0);
        return Step::immediate(best);
    }
};
using Min = Extreme<"min", CompareOp::Less>;
using Max = Extreme<"max", CompareOp::Greater>;

// In a dialect whose range() is a function that makes a list.
struct ListedRange : KnownNative<"range"> {
    static constexpr const char* label = "CALL_RANGE";
    PYCORE_INLINE static bool suits(Thread&, Sources sources, CallCache& cache) { return is_callee(sources, cache); }
    PYCORE_INLINE static Step run(Thread& thread, Sources sources, CallCache& cache) {
        return AnyNative::run(thread, sources, cache);
    }
};

// `for i in range(...)` needs only the iterator.
template <class Call>
struct IteratedRange {
    PYCORE_INLINE static bool suits(Thread& thread, Sources sources, CallCache& cache) {
        return Call::suits(thread, sources, cache);
    }
    PYCORE_INLINE static Step run(Thread& thread, Sources sources, CallCache& cache) {
        Value start = sources.count > 2 ? sources[1] : Value::small_int(0);
        Value stop = sources[sources.count - 1];
        bool is_range = std::is_same_v<Call, ListedRange> || sources[0] == Value{thread.type(Kind::Range)};
        if (!is_range || !start.is_small_int() || !stop.is_small_int())
            return Call::run(thread, sources, cache);
        sources.release(0);
        int64_t first = start.as_small_int();
        return make<RangeIterator>(thread, first, 1, std::max<int64_t>(stop.as_small_int() - first, 0));
    }
};

constexpr Opcode call_opcodes[] = {
    opcode<call_op>("CALL", "callee and arguments", "Calls with positional arguments.", IsCall),
};

using Native = ExactNative<Kind::NativeFunction>;
using NativeMethod = ExactNative<Kind::NativeMethod>;

constexpr Opcode call_forms[] = {
    call_form<PlainFunction, 1>,
    call_form<PlainFunction, 2>,
    call_form<PlainFunction, 3>,
    call_form<PlainFunction, 4>,
    call_form<PlainFunction, 5>,
    call_form<PlainFunction>,
    call_form<FunctionWithDefaults>,
    call_form<Length, 2>,
    call_form<IsInstance, 3>,
    call_form<Append, 3>,
    call_form<DictGet, 3>,
    call_form<DictGet, 4>,
    call_form<Iter, 2>,
    call_form<NextOfGenerator, 2>,
    call_form<TypeOf, 2>,
    call_form<ListedRange, 2>,
    call_form<ListedRange, 3>,
    call_form<Min, 3>,
    call_form<Max, 3>,
    call_form<Min>,
    call_form<Max>,
    call_form<Native, 2>,
    call_form<Native, 3>,
    call_form<Native>,
    call_form<NativeMethod, 2>,
    call_form<NativeMethod, 3>,
    call_form<NativeMethod, 4>,
    call_form<NativeWithDefaults, 2>,
    call_form<NativeWithDefaults, 3>,
    call_form<NativeWithDefaults>,
    call_form<NativeFilledIn<false>, 2>,
    call_form<NativeFilledIn<false>, 3>,
    call_form<NativeFilledIn<true>, 1>,
    call_form<NativeFilledIn<true>, 2>,
    call_form<NativeFilledIn<true>, 3>,
    call_form<AnyNative, 2>,
    call_form<AnyNative, 3>,
    call_form<AnyNative, 1>,
    call_form<AnyNative, 4>,
    call_form<AnyNative>,
    call_form<NativeObject, 1>,
    call_form<NativeObject, 2>,
    call_form<NativeObject, 3>,
    call_form<NativeObject>,
    call_form<Bound, 1>,
    call_form<Bound, 2>,
    call_form<Bound, 4>,
    call_form<Bound>,
    call_form<Unwrapped>,
    call_form<PlainClass, 2>,
    call_form<PlainClass, 3>,
    call_form<PlainClass, 4>,
    call_form<PlainClass>,
    call_form<BuiltinType, 2>,
    call_form<BuiltinType, 3>,
    call_form<BuiltinType>,
};
constexpr Forms call_groups[] = {{"calls", "CALL", call_forms}};

constexpr Fusion call_fusions[] = {
    WITH_JUMPS(call_form<IsInstance, 3>),
    fuse_as<call_form_body<IteratedRange<BuiltinType>, 2>>(call_form<BuiltinType, 2>, op_get_iter),
    fuse_as<call_form_body<IteratedRange<BuiltinType>, 3>>(call_form<BuiltinType, 3>, op_get_iter),
    fuse_as<call_form_body<IteratedRange<ListedRange>, 2>>(call_form<ListedRange, 2>, op_get_iter),
    fuse_as<call_form_body<IteratedRange<ListedRange>, 3>>(call_form<ListedRange, 3>, op_get_iter),
    fuse(call_form<Append, 3>, op_pop),
    fuse(call_form<NativeMethod, 3>, op_pop),
    fuse(call_form<NativeMethod, 2>, op_pop),
};

}  // namespace

constexpr Family call_family{call_opcodes, call_groups, call_fusions};

}  // namespace pycore::handlers

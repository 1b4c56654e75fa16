// The forms of CALL. Its sources are the callee and the arguments, after an empty one if LOAD_METHOD found no method.
#pragma once

#include "control.h"
#include "gathered.h"
#include "pycore/native_defaults.h"
#include "pycore/semantics.h"

namespace pycore::handlers {

struct CallCache : InlineCache {
    uint64_t version;
    const void* target;
};

PYCORE_INLINE Step call_with_names(Thread& thread, Sources sources, const Tuple* names) {
    if (sources.count > 0 && !sources[0])
        sources = sources.without_first();
    size_t keywords = names ? names->length() : 0;
    if (sources.count <= keywords) [[unlikely]]
        return Step::miss();
    Gathered values{sources};
    Step step = resolve_call(thread, values.data()[0], {values.data() + 1, sources.count - 1 - keywords, names});
    if (step.kind != StepKind::Raise)
        sources.release();
    return step;
}

inline constexpr size_t any_count = 0;
template <size_t Count>
using CallSources = std::conditional_t<Count == any_count, Sources, FixedSources<Count>>;

// A kind of callee says whether it `suits` a call, may `prepare` its cache, and can `run` it.
// Forms for a fixed count have no leading empty source; the others allow for one.
template <class Callee, size_t Count>
PYCORE_INLINE Step call_form_body(Thread& thread, CallSources<Count> all, CallCache& cache) {
    Sources sources = all;
    if (Count == any_count && !sources[0])
        sources = sources.without_first();
    if (!Callee::suits(thread, sources, cache)) [[unlikely]]
        return Step::miss();
    return Callee::run(thread, sources, cache);
}

template <class Callee, size_t Count>
bool prepare_call(Thread& thread, Sources sources, CallCache& cache) {
    if (sources.count < 2 && (sources.count == 0 || !sources[0]))
        return false;
    if (Count == any_count && !sources[0])
        sources = sources.without_first();
    if constexpr (requires { Callee::prepare(thread, sources, cache); }) {
        if (!Callee::prepare(thread, sources, cache))
            return false;
    }
    return Callee::suits(thread, sources, cache);
}

inline constexpr const char* count_suffixes[] = {"", "_0", "_1", "_2", "_3", "_4"};
template <class Callee, size_t Count = any_count>
inline constexpr auto call_form =
    form<call_form_body<Callee, Count>, prepare_call<Callee, Count>>({Callee::label, count_suffixes[Count]});

PYCORE_INLINE void move_arguments(Sources sources, Owned* registers) {
    for (size_t position = 1; position < sources.count; ++position)
        new (registers++) Owned{sources.take(position)};
}

struct PlainFunction {
    static constexpr const char* label = "CALL_FUNCTION";
    PYCORE_INLINE static bool suits(Thread& thread, Sources sources, CallCache&) {
        return sources[0].is_exact<Function>() && is_plain_call(thread, sources[0].as<Function>(), sources.count - 1);
    }
    PYCORE_INLINE static Step run(Thread& thread, Sources sources, CallCache&) {
        auto& function = sources.take(0).leak().as<Function>();
        Frame& frame = push_frame(thread, function, *function.code, sources.count - 1);
        move_arguments(sources, frame.registers());
        return Step::enter(frame);
    }
};

PYCORE_INLINE Step finish_native_call(Sources sources, Result<Owned> result) {
    if (result.ok()) [[likely]]
        sources.release();
    return result;
}

PYCORE_INLINE bool has_own_receiver(Thread& thread, Sources sources, const NativeFunction& method) {
    return sources.count > 1 && &type_of(thread, sources[1]) == method.owner.get();
}

// A native function, or a method on exactly its own type, given all its parameters by position.
template <Kind Which>
struct ExactNative {
    static constexpr const char* label = Which == Kind::NativeMethod ? "CALL_NATIVE_METHOD" : "CALL_NATIVE";
    PYCORE_INLINE static bool suits(Thread& thread, Sources sources, CallCache&) {
        if (!sources[0].has_kind(Which) || sources.count > Gathered::inline_capacity)
            return false;
        auto& function = sources[0].as<NativeFunction>();
        if (!function.def->takes_exactly(sources.count - 1))
            return false;
        if constexpr (Which == Kind::NativeMethod)
            return has_own_receiver(thread, sources, function);
        else
            return !function.def->signature.has_self;
    }
    PYCORE_INLINE static Step run(Thread& thread, Sources sources, CallCache&) {
        const MethodDef& def = *sources[0].as<NativeFunction>().def;
        return finish_native_call(sources, def.thunk(thread, Gathered{sources.without_first()}.data(), def));
    }
};

// The same, leaving out parameters that have defaults.
struct NativeWithDefaults {
    static constexpr const char* label = "CALL_NATIVE_WITH_DEFAULTS";
    PYCORE_INLINE static bool suits(Thread& thread, Sources sources, CallCache&) {
        if (!sources[0].is<NativeFunction>())
            return false;
        auto& function = sources[0].as<NativeFunction>();
        if (!defaults_complete(function, sources.count - 1) ||
            function.def->signature.count > Gathered::inline_capacity)
            return false;
        if (function.kind != Kind::NativeMethod)
            return !function.def->signature.has_self;
        return has_own_receiver(thread, sources, function);
    }
    PYCORE_INLINE static Step run(Thread& thread, Sources sources, CallCache&) {
        Gathered values{sources.without_first()};
        return finish_native_call(
            sources, call_with_defaults(thread, sources[0].as<NativeFunction>(), values.data(), sources.count - 1));
    }
};

// Base of the forms that do the work of a built-in function, or of a method of `Owner`, in line.
// The cache holds its definition, which is static.
template <FixedString Text, Kind Owner = Kind::Native>
struct KnownNative {
    static bool prepare(Thread& thread, Sources sources, CallCache& cache) {
        auto* function = sources[0].as_if<NativeFunction>();
        if (!function || function->def->name() != Text.view() || function->passes_self)
            return false;
        cache.target = function->def;
        if (Owner != Kind::Native)
            return function->kind == Kind::NativeMethod && function->owner.get() == &thread.type(Owner);
        return !function->owner && function->module_name.is<Str>() &&
               function->module_name.as<Str>().equals(dialect_name(thread, "builtins"));
    }
    PYCORE_INLINE static bool is_callee(Sources sources, const CallCache& cache) {
        return sources[0].is<NativeFunction>() && sources[0].as<NativeFunction>().def == cache.target;
    }
};

struct Length : KnownNative<"len"> {
    static constexpr const char* label = "CALL_LEN";
    PYCORE_INLINE static bool suits(Thread&, Sources sources, CallCache& cache) { return is_callee(sources, cache); }
    PYCORE_INLINE static Step run(Thread& thread, Sources sources, CallCache&) {
        Value container = sources[1];
        Index count = container.is_exact<List>()    ? container.as<List>().length()
                      : container.is_exact<Str>()   ? container.as<Str>().length()
                      : container.is_exact<Tuple>() ? container.as<Tuple>().length()
                      : container.is_exact<Dict>()  ? container.as<Dict>().length()
                                                    : TRY(length(thread, container));
        sources.release();
        return make_int(thread, count);
    }
};

struct Append : KnownNative<"append", Kind::List> {
    static constexpr const char* label = "CALL_APPEND";
    PYCORE_INLINE static bool suits(Thread&, Sources sources, CallCache& cache) {
        return sources[0].has_kind(Kind::NativeMethod) && is_callee(sources, cache) && sources[1].is<List>();
    }
    PYCORE_INLINE static Step run(Thread& thread, Sources sources, CallCache&) {
        Owned list = sources.take(1);
        TRY(list.as<List>().append(thread, sources.take(2)));
        sources.release(0);
        return Step::immediate(None);
    }
};

}  // namespace pycore::handlers

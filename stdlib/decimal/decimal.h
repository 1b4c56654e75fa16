// What the parts of _decimal share. libmpdec computes, and reports what happened as status bits.
#pragma once

#include <mpdecimal.h>

#include "pycore/api.h"
#include "pycore/variable_context.h"

namespace pycore::decimal {

// libmpdec has no such signal, and leaves this bit free.
inline constexpr uint32_t float_operation = MPD_Not_implemented;

// An mpd_t whose coefficient lies inside it while it is short.
struct Number : mpd_t {
    static constexpr mpd_ssize_t inline_words = 4;

    Number() : mpd_t{MPD_STATIC | MPD_STATIC_DATA, 0, 0, 0, inline_words, words} {}
    Number(const Number&) = delete;
    Number& operator=(const Number&) = delete;
    ~Number() {
        if (data != words)
            mpd_del(this);
    }

    // For a number that has no value yet. The coefficient is below MPD_RADIX.
    void set_word(bool negative, uint64_t coefficient, mpd_ssize_t exponent);
    void set_small_int(int64_t number) { set_word(number < 0, number < 0 ? -number : number, 0); }

    mpd_uint_t words[inline_words];
};

inline bool is_special(const mpd_t& number) { return (number.flags & MPD_SPECIAL) != 0; }
inline bool is_negative(const mpd_t& number) { return (number.flags & MPD_NEG) != 0; }
inline bool is_one_word(const mpd_t& number) { return !is_special(number) && number.len == 1; }

inline constexpr auto powers_of_ten = [] {
    struct {
        uint64_t of[MPD_RDIGITS + 1] = {1};
    } powers;
    for (int exponent = 1; exponent <= MPD_RDIGITS; ++exponent)
        powers.of[exponent] = powers.of[exponent - 1] * 10;
    return powers;
}();

inline int count_digits(uint64_t word) {
    int estimate = (64 - __builtin_clzll(word | 1)) * 1233 >> 12;  // 1233 / 4096 is just below log10(2).
    return estimate + ((word | 1) >= powers_of_ten.of[estimate]);
}

inline void Number::set_word(bool negative, uint64_t coefficient, mpd_ssize_t exponent) {
    flags |= negative ? MPD_NEG : MPD_POS;
    exp = exponent;
    digits = count_digits(coefficient);
    len = 1;
    words[0] = coefficient;
}

struct Decimal : Object {
    static const TypeSpec spec;
    static bool matches(const Object& object) { return object.shape->type->spec_of_layout == &spec; }

    Number number;
    Hash cached_hash = -1;
};

// A context's flags or traps.
struct SignalSet : Object {
    static const TypeSpec spec;

    uint32_t bits = 0;
    bool has_context = false;
};

struct Context : Object {
    static const TypeSpec spec;

    // Sets the flags, and raises if any of them is trapped.
    Result<void> signal(Thread& thread, uint32_t status) {
        raised->bits |= status;
        if (status & (traps->bits | MPD_Malloc_error)) [[unlikely]]
            return raise_trapped(thread, status);
        return {};
    }

    void trace(Tracer& tracer) { tracer(raised, traps); }

    mpd_context_t limits;  // Its own traps and status are not used.
    Ref<SignalSet> raised;
    Ref<SignalSet> traps;
    bool capitals = true;

private:
    Raised raise_trapped(Thread& thread, uint32_t status) const;
};

struct State {
    static constexpr size_t signal_count = 9;
    static constexpr size_t condition_count = 4;

    Type* decimal_type = nullptr;
    Owned context_variable;
    VariableReader context_reader;
    Ref<Type> signals[signal_count];
    Ref<Type> conditions[condition_count];  // The kinds of InvalidOperation.
    Ref<Type> signal_dict;
    Ref<Context> default_context;
    Ref<Context> basic_context;
    Ref<Context> extended_context;
    Ref<Str> rounding_names[MPD_ROUND_TRUNC];
    Owned decimal_tuple;
    Owned rational;
    Ref<Dict> exports;
};

// signals.cpp
Result<void> add_signals(Thread& thread, Module& module);
Ref<SignalSet> make_signal_set(Thread& thread, uint32_t bits);
Result<uint32_t> bits_of_list(Thread& thread, const List& signals);
Result<uint32_t> bits_of_dict(Thread& thread, Value signals);
Result<Ref<List>> list_signals(Thread& thread, uint32_t bits);
std::string describe_signals(uint32_t bits);

// context.cpp
Result<void> add_contexts(Thread& thread, Module& module);
Result<Context*> start_context(Thread& thread);
Result<int> rounding_mode(Thread& thread, Value name);
Result<int64_t> to_ssize(Thread& thread, Value number);
mpd_context_t exact_limits();

// Borrowed: Python code may replace it.
PYCORE_INLINE Result<Context*> current_context(Thread& thread) {
    State& state = thread.state<State>();
    if (Value context = state.context_reader.read(thread, state.context_variable)) [[likely]]
        return &context.as<Context>();
    return start_context(thread);
}

// A parameter that takes a context, or None for the current one.
struct ChosenContext : Ref<Context> {
    static Result<ChosenContext> from_argument(Thread& thread, Value given, Parameter = {});
};

PYCORE_INLINE Ref<Decimal> new_decimal(Thread& thread) {
    return make_as<Decimal>(thread, *thread.state<State>().decimal_type);
}

// reading.cpp
Result<void> set_from_int(Thread& thread, Number& number, Value integer);
Result<void> set_from_double(Thread& thread, Number& number, double real);
Result<Ref<Decimal>> decimal_new(Thread& thread, Type& type, Value value, const ChosenContext& context);
Result<Owned> construct_decimal(Thread& thread, Type& type, Args args);
Result<Owned> decimal_from_float(Thread& thread, Type& type, Value value);
Result<Ref<Decimal>> create_decimal(Thread& thread, Context& context, Value value);
Result<Ref<Decimal>> create_decimal_from_float(Thread& thread, Context& context, Value value);
Result<Ref<Decimal>> apply_limits(Thread& thread, Context& context, Value value);
Result<Ref<Decimal>> to_decimal(Thread& thread, Value decimal_or_int);
inline bool is_operand(Value value) { return value.is<Decimal>() || is_int(value); }

// A Decimal or an int, as libmpdec takes it.
class Operand {
public:
    Result<const mpd_t*> read(Thread& thread, Value value) {
        if (value.is<Decimal>()) [[likely]]
            return &value.as<Decimal>().number;
        if (value.is_small_int())
            converted_.set_small_int(value.as_small_int());
        else
            TRY(set_from_int(thread, converted_, value));
        return &converted_;
    }

private:
    Number converted_;
};

// writing.cpp
Result<Ref<Str>> to_text(Thread& thread, const mpd_t& number, bool capitals, bool is_engineering = false);
Result<Ref<Str>> decimal_str(Thread& thread, Value self);
Result<Owned> decimal_format(Thread& thread, Decimal& self, Value specification, Value conventions);
Result<Owned> round_to_int(Thread& thread, const mpd_t& number, int rounding);
Result<double> to_real(Thread& thread, Decimal& self);
Result<Owned> as_tuple(Thread& thread, Decimal& self);
Result<Owned> as_integer_ratio(Thread& thread, Decimal& self);
Result<Hash> decimal_hash(Thread& thread, Value self);

// operators.cpp
using UnaryOperation = void (*)(mpd_t*, const mpd_t*, const mpd_context_t*, uint32_t*);
using BinaryOperation = void (*)(mpd_t*, const mpd_t*, const mpd_t*, const mpd_context_t*, uint32_t*);
using TernaryOperation = void (*)(mpd_t*, const mpd_t*, const mpd_t*, const mpd_t*, const mpd_context_t*, uint32_t*);
Result<Owned> compute(Thread& thread, Context& context, UnaryOperation operation, Value operand);
Result<Owned> compute(Thread& thread, Context& context, BinaryOperation operation, Value left, Value right);
Result<Owned> compute(Thread& thread, Context& context, TernaryOperation operation, Value first, Value second,
                      Value third);
Result<Owned> divide_with_remainder(Thread& thread, Context& context, Value left, Value right);
Result<Owned> raise_to_power(Thread& thread, Context& context, Value base, Value exponent, Value modulus);
Result<Owned> quantize(Thread& thread, Context& context, const mpd_t& number, const mpd_t& pattern, int rounding);
void decimal_slots(Slots& slots);

// methods.cpp
Result<void> add_context_operations(Thread& thread, Type& type);

}  // namespace pycore::decimal

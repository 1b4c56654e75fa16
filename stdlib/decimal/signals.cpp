// The exceptions, and the mappings from them to a context's flags and traps.
#include "decimal.h"
#include "pycore/constructors.h"
#include "pycore/exception_layouts.h"

namespace pycore::decimal {
namespace {

struct Signal {
    const char* name;
    uint32_t bits;
};

// The first that is trapped is the one raised.
constexpr Signal signals[State::signal_count] = {
    {"InvalidOperation", MPD_IEEE_Invalid_operation},
    {"FloatOperation", float_operation},
    {"DivisionByZero", MPD_Division_by_zero},
    {"Overflow", MPD_Overflow},
    {"Underflow", MPD_Underflow},
    {"Subnormal", MPD_Subnormal},
    {"Inexact", MPD_Inexact},
    {"Rounded", MPD_Rounded},
    {"Clamped", MPD_Clamped},
};
constexpr Signal conditions[State::condition_count] = {
    {"ConversionSyntax", MPD_Conversion_syntax},
    {"DivisionImpossible", MPD_Division_impossible},
    {"DivisionUndefined", MPD_Division_undefined},
    {"InvalidContext", MPD_Invalid_context},
};

Type& signal_class(Thread& thread, uint32_t bits) {
    size_t position = 0;
    while (!(signals[position].bits & bits))
        ++position;
    return *thread.state<State>().signals[position];
}

Result<uint32_t> bits_of_signal(Thread& thread, Value signal) {
    for (size_t position = 0; position < State::signal_count; ++position) {
        if (signal == Value{thread.state<State>().signals[position]})
            return signals[position].bits;
    }
    return thread.raise(Exc::KeyError,
                        "valid values for signals are:\n  [InvalidOperation, FloatOperation, DivisionByZero,\n"
                        "   Overflow, Underflow, Subnormal, Inexact, Rounded,\n   Clamped]");
}

Result<uint32_t*> bits_in(Thread& thread, Value self) {
    if (!self.as<SignalSet>().has_context)
        return thread.raise(Exc::ValueError, "invalid signal dict");
    return &self.as<SignalSet>().bits;
}

Result<Ref<Dict>> signals_copy(Thread& thread, Value self) {
    uint32_t bits = *TRY(bits_in(thread, self));
    Ref<Dict> copy = make<Dict>(thread);
    for (const Signal& signal : signals)
        TRY(copy->set(thread, signal_class(thread, signal.bits), Value::boolean(bits & signal.bits)));
    return copy;
}

Result<Ref<Str>> signals_repr(Thread& thread, Value self) {
    uint32_t bits = *TRY(bits_in(thread, self));
    std::string text;
    for (const Signal& signal : signals) {
        text += text.empty() ? "{" : ", ";
        text += std::string{"<class 'decimal."} + signal.name + (bits & signal.bits ? "'>:True" : "'>:False");
    }
    return Str::from(thread, text + "}");
}

// The bits of InvalidOperation all count as one.
uint32_t whole_signals(uint32_t bits) {
    return bits & MPD_IEEE_Invalid_operation ? bits | MPD_IEEE_Invalid_operation : bits;
}

Result<Owned> signals_compare(Thread& thread, Value self, Value other, CompareOp op) {
    TRY(bits_in(thread, self));
    if ((op != CompareOp::Equal && op != CompareOp::NotEqual) || !(other.is<SignalSet>() || other.is<Dict>()))
        return NotImplemented;
    Result<uint32_t> theirs = bits_of_dict(thread, other);
    if (theirs.failed())
        return thread.catch_exception(Exc::KeyError) ? Result<Owned>{NotImplemented} : Raised{};
    return Value::boolean(holds(op, whole_signals(self.as<SignalSet>().bits), whole_signals(theirs.value())));
}

void signal_set_slots(Slots& slots) {
    slots.repr = signals_repr;
    slots.hash = unhashable;
    slots.compare = signals_compare;
    slots.length = [](Thread& thread, Value self) -> Result<Index> {
        TRY(bits_in(thread, self));
        return State::signal_count;
    };
    slots.iter = [](Thread& thread, Value self) -> Result<Owned> {
        TRY(bits_in(thread, self));
        return get_iterator(thread, TRY(list_signals(thread, MPD_Max_status)));
    };
    slots.get_item = [](Thread& thread, Value self, Value signal) -> Result<Owned> {
        uint32_t bits = *TRY(bits_in(thread, self));
        return Value::boolean(bits & TRY(bits_of_signal(thread, signal)));
    };
    slots.set_item = [](Thread& thread, Value self, Value signal, Value setting) -> Result<void> {
        uint32_t* bits = TRY(bits_in(thread, self));
        if (!setting)
            return thread.raise(Exc::ValueError, "signal keys cannot be deleted");
        uint32_t changed = TRY(bits_of_signal(thread, signal));
        bool is_on = TRY(is_true(thread, setting));
        *bits = is_on ? *bits | changed : *bits & ~changed;
        return {};
    };
}

constexpr MethodDef signal_set_methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", new_empty<SignalSet>>("Makes a mapping that belongs to no context."),
    method<"copy(self, /)", signals_copy>("Gives the same items as a dict."),
};

Ref<Tuple> bases_of(Thread& thread, uint32_t bits, Type& root) {
    auto signal = [&](uint32_t base) -> Value { return signal_class(thread, base); };
    switch (bits) {
    case float_operation:
        return Tuple::of(thread, {root, thread.type(Exc::TypeError)});
    case MPD_Division_by_zero:
    case MPD_Division_undefined:
        return Tuple::of(thread, {root, thread.type(Exc::ZeroDivisionError)});
    case MPD_Overflow:
        return Tuple::of(thread, {signal(MPD_Inexact), signal(MPD_Rounded)});
    case MPD_Underflow:
        return Tuple::of(thread, {signal(MPD_Inexact), signal(MPD_Rounded), signal(MPD_Subnormal)});
    default:
        return Tuple::of(thread, {root});
    }
}

Result<Ref<Type>> add_signal(Thread& thread, Module& module, const Signal& signal, Type& root) {
    Ref<Type> type =
        TRY(make_class(thread, std::string{"decimal."} + signal.name, bases_of(thread, signal.bits, root)));
    TRY(module.add_type(thread, *type));
    return type;
}

}  // namespace

constinit const TypeSpec SignalSet::spec{.name = "decimal.SignalDictMixin",
                                         .doc = "Says for each signal whether it is set.",
                                         .layout = &layout_of<SignalSet>,
                                         .flags = Subclassable | IsMapping,
                                         .methods = signal_set_methods,
                                         .slots = signal_set_slots};

Raised Context::raise_trapped(Thread& thread, uint32_t status) const {
    if (status & MPD_Malloc_error)
        return thread.raise(Exc::MemoryError);
    uint32_t trapped = status & traps->bits;
    State& state = thread.state<State>();
    Ref<List> causes = make<List>(thread);
    if (trapped & MPD_Invalid_operation)
        TRY(causes->append(thread, signal_class(thread, MPD_Invalid_operation)));
    for (size_t position = 0; position < State::condition_count; ++position) {
        if (trapped & conditions[position].bits)
            TRY(causes->append(thread, state.conditions[position]));
    }
    TRY(causes->extend(thread, TRY(list_signals(thread, trapped & ~MPD_IEEE_Invalid_operation))));
    const Value arguments[] = {causes};
    return thread.raise_exception(TRY(make_exception(thread, signal_class(thread, trapped), arguments)));
}

Ref<SignalSet> make_signal_set(Thread& thread, uint32_t bits) {
    Ref<SignalSet> set = make_as<SignalSet>(thread, *thread.state<State>().signal_dict);
    set->bits = bits;
    set->has_context = true;
    return set;
}

Result<uint32_t> bits_of_list(Thread& thread, const List& listed) {
    uint32_t bits = 0;
    for (Value signal : listed.values())
        bits |= TRY(bits_of_signal(thread, signal));
    return bits;
}

Result<uint32_t> bits_of_dict(Thread& thread, Value given) {
    if (given.is<SignalSet>())
        return *TRY(bits_in(thread, given));
    if (!given.is<Dict>())
        return thread.raise(Exc::TypeError, "argument must be a signal dict");
    uint32_t bits = 0;
    for (const Signal& signal : signals) {
        Owned setting = TRY(given.as<Dict>().get(thread, signal_class(thread, signal.bits)));
        if (!setting || given.as<Dict>().length() != State::signal_count)
            return thread.raise(Exc::KeyError, "invalid signal dict");
        if (TRY(is_true(thread, setting)))
            bits |= signal.bits;
    }
    return bits;
}

Result<Ref<List>> list_signals(Thread& thread, uint32_t bits) {
    Ref<List> listed = make<List>(thread);
    for (const Signal& signal : signals) {
        if (bits & signal.bits)
            TRY(listed->append(thread, signal_class(thread, signal.bits)));
    }
    return listed;
}

std::string describe_signals(uint32_t bits) {
    const char* names[MPD_NUM_FLAGS];
    for (int bit = 0; bit < MPD_NUM_FLAGS; ++bit) {
        for (const Signal& signal : signals) {
            if (signal.bits >> bit & 1)
                names[bit] = signal.name;
        }
    }
    char text[MPD_MAX_FLAG_LIST];
    mpd_lsnprint_signals(text, sizeof text, bits, names);
    return text;
}

Result<void> add_signals(Thread& thread, Module& module) {
    State& state = thread.state<State>();
    Ref<Type> root = TRY(make_class(thread, "decimal.DecimalException", thread.type(Exc::ArithmeticError)));
    TRY(module.add_type(thread, *root));
    // Backwards, since some derive from later ones.
    for (size_t position = State::signal_count; position-- > 0;)
        state.signals[position] = TRY(add_signal(thread, module, signals[position], *root));
    for (size_t position = 0; position < State::condition_count; ++position) {
        state.conditions[position] =
            TRY(add_signal(thread, module, conditions[position], signal_class(thread, MPD_Invalid_operation)));
    }
    Owned mapping = TRY(import_attr(thread, "_collections_abc", "MutableMapping"));
    state.signal_dict =
        TRY(make_class(thread, "abc.SignalDict", Tuple::of(thread, {thread.type<SignalSet>(), mapping})));
    return {};
}

}  // namespace pycore::decimal

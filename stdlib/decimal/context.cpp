// Contexts: their settings, and which of them is current.
#include "decimal.h"

namespace pycore::decimal {
namespace {

constexpr mpd_context_t default_limits{
    .prec = 28, .emax = 999999, .emin = -999999, .round = MPD_ROUND_HALF_EVEN, .allcr = 1};
constexpr uint32_t default_traps = MPD_IEEE_Invalid_operation | MPD_Division_by_zero | MPD_Overflow;

Ref<Context> make_context(Thread& thread, Type& type, const mpd_context_t& limits, uint32_t traps,
                          uint32_t raised = 0) {
    Ref<Context> context = make_as<Context>(thread, type);
    context->limits = limits;
    context->raised = make_signal_set(thread, raised);
    context->traps = make_signal_set(thread, traps);
    return context;
}

Ref<Context> copy_context(Thread& thread, Context& self) {
    Ref<Context> copy = make_context(thread, thread.type<Context>(), self.limits, self.traps->bits, self.raised->bits);
    copy->capitals = self.capitals;
    return copy;
}

Ref<Context> context_new(Thread& thread, Type& type, Args) {
    Context& model = *thread.state<State>().default_context;
    return make_context(thread, type, model.limits, model.traps->bits, model.raised->bits);
}

Result<void> set_within(Thread& thread, mpd_ssize_t& setting, Value given, int64_t lowest, int64_t highest,
                        const char* complaint) {
    int64_t number = TRY(to_ssize(thread, given));
    if (number < lowest || number > highest)
        return thread.raise(Exc::ValueError, complaint);
    setting = number;
    return {};
}

Result<bool> to_switch(Thread& thread, Value given, const char* name) {
    int64_t number = TRY(to_ssize(thread, given));
    if (number != 0 && number != 1)
        return thread.raise(Exc::ValueError, "valid values for {} are 0 or 1", name);
    return number == 1;
}

Result<void> set_precision(Thread& thread, Context& self, Value given) {
    return set_within(thread, self.limits.prec, given, 1, MPD_MAX_PREC, "valid range for prec is [1, MAX_PREC]");
}
Result<void> set_lowest_exponent(Thread& thread, Context& self, Value given) {
    return set_within(thread, self.limits.emin, given, MPD_MIN_EMIN, 0, "valid range for Emin is [MIN_EMIN, 0]");
}
Result<void> set_highest_exponent(Thread& thread, Context& self, Value given) {
    return set_within(thread, self.limits.emax, given, 0, MPD_MAX_EMAX, "valid range for Emax is [0, MAX_EMAX]");
}
Result<void> set_rounding(Thread& thread, Context& self, Value given) {
    self.limits.round = TRY(rounding_mode(thread, given));
    return {};
}
Result<void> set_capitals(Thread& thread, Context& self, Value given) {
    self.capitals = TRY(to_switch(thread, given, "capitals"));
    return {};
}
Result<void> set_clamp(Thread& thread, Context& self, Value given) {
    self.limits.clamp = TRY(to_switch(thread, given, "clamp"));
    return {};
}
template <auto Member>
Result<void> set_signals(Thread& thread, Context& self, Value given) {
    (self.*Member)->bits = TRY(bits_of_dict(thread, given));
    return {};
}
template <auto Member>
Result<void> set_listed_signals(Thread& thread, Context& self, Value given) {
    if (!given.is<List>())
        return set_signals<Member>(thread, self, given);
    (self.*Member)->bits = TRY(bits_of_list(thread, given.as<List>()));
    return {};
}

Result<void> configure(Thread& thread, Context& self, Value precision, Value rounding, Value lowest, Value highest,
                       Value capitals, Value clamp, Value raised, Value traps) {
    const std::pair<Value, Result<void> (*)(Thread&, Context&, Value)> settings[] = {
        {precision, set_precision},
        {rounding, set_rounding},
        {lowest, set_lowest_exponent},
        {highest, set_highest_exponent},
        {capitals, set_capitals},
        {clamp, set_clamp},
        {traps, set_listed_signals<&Context::traps>},
        {raised, set_listed_signals<&Context::raised>},
    };
    for (auto [given, set] : settings) {
        if (!given.is_none())
            TRY(set(thread, self, given));
    }
    return {};
}

template <auto Member>
int64_t get_limit(Thread&, Context& self) {
    return self.limits.*Member;
}
Ref<Str> get_rounding(Thread& thread, Context& self) { return thread.state<State>().rounding_names[self.limits.round]; }
int get_capitals(Thread&, Context& self) { return self.capitals; }
template <auto Member>
Ref<SignalSet> get_signals(Thread&, Context& self) {
    return self.*Member;
}
template <auto Member>
void clear_signals(Thread&, Context& self) {
    (self.*Member)->bits = 0;
}
int64_t tiniest_exponent(Thread&, Context& self) { return mpd_etiny(&self.limits); }
int64_t top_exponent(Thread&, Context& self) { return mpd_etop(&self.limits); }

Result<Ref<Tuple>> context_reduce(Thread& thread, Context& self) {
    const mpd_context_t& limits = self.limits;
    return pack(thread, type_of(thread, self),
                pack(thread, limits.prec, get_rounding(thread, self), limits.emin, limits.emax, int{self.capitals},
                     limits.clamp, TRY(list_signals(thread, self.raised->bits)),
                     TRY(list_signals(thread, self.traps->bits))));
}

void context_slots(Slots& slots) {
    slots.repr = [](Thread& thread, Value context) {
        auto& self = context.as<Context>();
        return format_str(thread,
                          "Context(prec={}, rounding={}, Emin={}, Emax={}, capitals={}, clamp={}, flags={}, traps={})",
                          self.limits.prec, mpd_round_string[self.limits.round], self.limits.emin, self.limits.emax,
                          int{self.capitals}, self.limits.clamp, describe_signals(self.raised->bits),
                          describe_signals(self.traps->bits));
    };
    slots.set_attr = [](Thread& thread, Value self, Str& name, Value value) -> Result<void> {
        if (!value)
            return thread.raise(Exc::AttributeError, "context attributes cannot be deleted");
        return object_set_attr(thread, self, name, value);
    };
}

#define SETTINGS "prec=None, rounding=None, Emin=None, Emax=None, capitals=None, clamp=None, flags=None, traps=None"

constexpr MethodDef context_methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", context_new>("Makes a context like DefaultContext."),
    method<"__init__(self, /, " SETTINGS ")", configure>("Changes the settings that are given."),
    method<"copy(self, /)", copy_context>("Gives a context with the same settings and flags."),
    method<"__copy__(self, /)", copy_context>("Gives a context with the same settings and flags."),
    method<"__reduce__(self, /)", context_reduce>("Says how to pickle the context."),
    method<"clear_flags(self, /)", clear_signals<&Context::raised>>("Lowers every flag."),
    method<"clear_traps(self, /)", clear_signals<&Context::traps>>("Turns every trap off."),
    method<"Etiny(self, /)", tiniest_exponent>("Gives the lowest exponent of a subnormal result."),
    method<"Etop(self, /)", top_exponent>("Gives the highest exponent of a result when clamp is on."),
    method<"create_decimal(self, num='0', /)", create_decimal>("Makes a Decimal, rounded to this context."),
    method<"create_decimal_from_float(self, f, /)", create_decimal_from_float>("Converts a float, and rounds it."),
    method<"_apply(self, x, /)", apply_limits>("Rounds a number to this context."),
};

constexpr PropertyDef context_properties[] = {
    property<get_limit<&mpd_context_t::prec>, set_precision>("prec"),
    property<get_limit<&mpd_context_t::emin>, set_lowest_exponent>("Emin"),
    property<get_limit<&mpd_context_t::emax>, set_highest_exponent>("Emax"),
    property<get_limit<&mpd_context_t::clamp>, set_clamp>("clamp"),
    property<get_rounding, set_rounding>("rounding"),
    property<get_capitals, set_capitals>("capitals"),
    property<get_signals<&Context::raised>, set_signals<&Context::raised>>("flags"),
    property<get_signals<&Context::traps>, set_signals<&Context::traps>>("traps"),
};

Result<void> set_context(Thread& thread, Value given) {
    if (!given.is<Context>())
        return thread.raise(Exc::TypeError, "argument must be a context");
    State& state = thread.state<State>();
    Ref<Context> context = given.as<Context>();
    for (Value model : {Value{state.default_context}, Value{state.basic_context}, Value{state.extended_context}}) {
        if (given == model) {
            context = copy_context(thread, *context);
            context->raised->bits = 0;
        }
    }
    TRY(call_method(thread, state.context_variable, thread.name<"set">(), context));
    return {};
}

Result<Ref<Context>> get_context(Thread& thread) { return *TRY(current_context(thread)); }

struct Manager : Object {
    static const TypeSpec spec;
    Manager(Ref<Context> inside, Ref<Context> outside) : inner{std::move(inside)}, outer{std::move(outside)} {}
    void trace(Tracer& tracer) { tracer(inner, outer); }

    Ref<Context> inner;
    Ref<Context> outer;
};

Result<Ref<Context>> manager_enter(Thread& thread, Manager& self) {
    TRY(set_context(thread, self.inner));
    return self.inner;
}
Result<void> manager_exit(Thread& thread, Manager& self, Args) { return set_context(thread, self.outer); }

constexpr MethodDef manager_methods[] = {
    method<"__enter__(self, /)", manager_enter>("Makes the copy current, and gives it."),
    method<"__exit__(self, /, *args)", manager_exit>("Makes the earlier context current again."),
};

constinit const TypeSpec Manager::spec{.name = "decimal.ContextManager",
                                       .doc = "Makes a context current for a `with` block.",
                                       .layout = &layout_of<Manager>,
                                       .methods = manager_methods};

constexpr MethodDef configure_def = method<"localcontext(self, /, *, " SETTINGS ")", configure>(nullptr);

Result<Ref<Manager>> local_context(Thread& thread, const ChosenContext& model, Args settings) {
    Ref<Context> outer = TRY(get_context(thread));
    Ref<Context> inner = copy_context(thread, *model);
    if (settings.names)
        TRY(call_with(thread, NativeFunction::create(thread, configure_def, inner), settings));
    return make<Manager>(thread, std::move(inner), std::move(outer));
}

constexpr MethodDef functions[] = {
    method<"getcontext()", get_context>("Gives the current context."),
    method<"setcontext(context, /)", set_context>("Makes a context current."),
    method<"localcontext(ctx=None, **kwargs)", local_context>(
        "Gives a context manager that makes a changed copy of a context current."),
};

}  // namespace

constinit const TypeSpec Context::spec{.name = "decimal.Context",
                                       .doc = "The precision, rounding, limits, flags and traps of arithmetic.",
                                       .layout = &layout_of<Context>,
                                       .flags = Subclassable,
                                       .methods = context_methods,
                                       .properties = context_properties,
                                       .slots = context_slots,
                                       .finish = add_context_operations};

Result<ChosenContext> ChosenContext::from_argument(Thread& thread, Value given, Parameter) {
    if (given.is_none())
        return ChosenContext{*TRY(current_context(thread))};
    if (!given.is<Context>())
        return thread.raise(Exc::TypeError, "optional argument must be a context");
    return ChosenContext{given.as<Context>()};
}

Result<Context*> start_context(Thread& thread) {
    TRY(set_context(thread, thread.state<State>().default_context));
    return current_context(thread);
}

Result<int> rounding_mode(Thread& thread, Value name) {
    const auto& names = thread.state<State>().rounding_names;
    for (int mode = 0; name.is<Str>() && mode < MPD_ROUND_TRUNC; ++mode) {
        if (name == Value{names[mode]} || (!name.as<Str>().is_interned() && name.as<Str>().equals(*names[mode])))
            return mode;
    }
    return thread.raise(Exc::TypeError,
                        "valid values for rounding are:\n  [ROUND_CEILING, ROUND_FLOOR, ROUND_UP, ROUND_DOWN,\n"
                        "   ROUND_HALF_UP, ROUND_HALF_DOWN, ROUND_HALF_EVEN,\n   ROUND_05UP]");
}

Result<int64_t> to_ssize(Thread& thread, Value number) {
    if (!is_int(number))
        return thread.raise(Exc::TypeError, "an integer is required");
    if (int64_t fitted; int_fits(number, fitted))
        return fitted;
    return thread.raise(Exc::OverflowError, "Python int too large to convert to C ssize_t");
}

mpd_context_t exact_limits() {
    return {.prec = MPD_MAX_PREC, .emax = MPD_MAX_EMAX, .emin = MPD_MIN_EMIN, .round = MPD_ROUND_HALF_EVEN, .allcr = 1};
}

Result<void> add_contexts(Thread& thread, Module& module) {
    State& state = thread.state<State>();
    for (int mode = 0; mode < MPD_ROUND_TRUNC; ++mode) {
        state.rounding_names[mode] = intern(thread, mpd_round_string[mode]);
        TRY(module.add(thread, mpd_round_string[mode], state.rounding_names[mode]));
    }
    Owned variable_class = TRY(import_attr(thread, "_contextvars", "ContextVar"));
    state.context_variable = TRY(call(thread, variable_class, thread.name<"current_context">()));

    Type& type = thread.type<Context>();
    state.default_context = make_context(thread, type, default_limits, default_traps);
    state.basic_context = make_context(thread, type, default_limits, default_traps | MPD_Underflow | MPD_Clamped);
    state.basic_context->limits.round = MPD_ROUND_HALF_UP;
    state.extended_context = make_context(thread, type, default_limits, 0);
    state.basic_context->limits.prec = state.extended_context->limits.prec = 9;
    TRY(module.add(thread, "DefaultContext", state.default_context));
    TRY(module.add(thread, "BasicContext", state.basic_context));
    TRY(module.add(thread, "ExtendedContext", state.extended_context));
    TRY(module.add_type(thread, type));
    return add_functions(thread, module, functions);
}

}  // namespace pycore::decimal

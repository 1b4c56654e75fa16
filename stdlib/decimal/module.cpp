// _decimal: decimal floating point, on libmpdec.
#include "decimal.h"

namespace pycore::decimal {
namespace {

constexpr Module::IntConstant limits[] = {
    {"MAX_PREC", MPD_MAX_PREC}, {"MAX_EMAX", MPD_MAX_EMAX}, {"MIN_EMIN", MPD_MIN_EMIN}, {"MIN_ETINY", MPD_MIN_ETINY}};

Result<void> initialize(Thread& thread, Module& module) {
    State& state = thread.state<State>();
    // Contexts and numbers that exist depend on the state, so a second import shares it.
    if (state.exports)
        return module.globals().merge(thread, state.exports, Dict::OnDuplicate::Keep);
    state.decimal_type = &thread.type<Decimal>();
    TRY(module.add_type(thread, *state.decimal_type));
    TRY(call_method(thread, TRY(import_attr(thread, "numbers", "Number")), "register", *state.decimal_type));
    state.rational = TRY(import_attr(thread, "numbers", "Rational"));
    state.decimal_tuple = TRY(call(thread, TRY(import_attr(thread, "collections", "namedtuple")),
                                   Str::from(thread, "DecimalTuple"), Str::from(thread, "sign digits exponent")));
    TRY(set_attr(thread, state.decimal_tuple, "__module__", Str::from(thread, "decimal")));
    TRY(module.add(thread, "DecimalTuple", state.decimal_tuple));
    TRY(add_signals(thread, module));
    TRY(add_contexts(thread, module));
    TRY(module.add_ints(thread, limits));
    TRY(module.add(thread, "HAVE_CONTEXTVAR", True));
    TRY(module.add(thread, "HAVE_THREADS", True));
    TRY(module.add(thread, "__version__", Str::from(thread, "1.70")));  // Of the specification.
    TRY(module.add(thread, "__libmpdec_version__", Str::from(thread, mpd_version())));
    state.exports = TRY(module.globals().copy(thread));
    return {};
}

constexpr ModuleSpec module_spec{
    .name = "_decimal", .doc = "Decimal floating point, on libmpdec.", .initialize = initialize};

}  // namespace
}  // namespace pycore::decimal

PYCORE_MODULE(pycore::decimal::module_spec)

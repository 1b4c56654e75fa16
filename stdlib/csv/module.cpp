#include "csv.h"

namespace pycore::csv {
namespace {

Dict& dialects(Thread& thread) { return *thread.state<State>().dialects; }

Result<void> register_dialect(Thread& thread, Value name, Args settings) {
    if (!name.is<Str>())
        return thread.raise(Exc::TypeError, "dialect name must be a string");
    return dialects(thread).set(thread, name, TRY(Dialect::from(thread, settings)));
}

Result<void> unregister_dialect(Thread& thread, Value name) {
    if (!TRY(dialects(thread).pop(thread, name)))
        return fail(thread, "unknown dialect");
    return {};
}

Result<Ref<List>> list_dialects(Thread& thread) { return List::from_iterable(thread, dialects(thread)); }

Result<Index> exchange_field_limit(Thread& thread, Value limit) {
    Index& current = thread.state<State>().field_limit;
    if (limit && !is_exact_int(limit))
        return thread.raise(Exc::TypeError, "limit must be an integer");
    return limit ? std::exchange(current, TRY(to_index(thread, limit))) : current;
}

constexpr MethodDef functions[] = {
    method<"reader(iterable, /, *dialect, **settings)", make_reader>(
        "Makes an iterator over the records in some lines."),
    method<"writer(file, /, *dialect, **settings)", make_writer>("Makes an object that writes records to a file."),
    method<"register_dialect(name, /, *dialect, **settings)", register_dialect>("Gives a name to a dialect."),
    method<"unregister_dialect(name)", unregister_dialect>("Forgets the dialect with this name."),
    method<"get_dialect(name)", dialect_named>("Gives the dialect with this name."),
    method<"list_dialects()", list_dialects>("Lists the names of the dialects."),
    method<"field_size_limit(new_limit=<unset>)", exchange_field_limit>(
        "Gives the limit on the length of a field, and sets it if a new one is given."),
};

constexpr Module::IntConstant constants[] = {
    {"QUOTE_MINIMAL", QuoteMinimal}, {"QUOTE_ALL", QuoteAll},         {"QUOTE_NONNUMERIC", QuoteNonNumeric},
    {"QUOTE_NONE", QuoteNone},       {"QUOTE_STRINGS", QuoteStrings}, {"QUOTE_NOTNULL", QuoteNotNull},
};

Result<void> initialize(Thread& thread, Module& module) {
    State& state = thread.state<State>();
    if (!state.error) {
        state.dialects = make<Dict>(thread);
        state.error = TRY(make_class(thread, "_csv.Error", thread.type(Exc::Exception)));
    }
    TRY(module.add_type(thread, *state.error));
    TRY(module.add_type(thread, thread.type<Dialect>()));
    TRY(module.add(thread, "Reader", reader_type(thread)));
    TRY(module.add(thread, "Writer", writer_type(thread)));
    TRY(module.add(thread, "_dialects", state.dialects));
    return module.add_ints(thread, constants);
}

constexpr ModuleSpec module{
    .name = "_csv", .doc = "Reading and writing CSV.", .functions = functions, .initialize = initialize};

}  // namespace

Result<Owned> dialect_named(Thread& thread, Value name) {
    if (Value dialect = TRY(dialects(thread).get(thread, name)))
        return dialect;
    return fail(thread, "unknown dialect");
}

}  // namespace pycore::csv

PYCORE_MODULE(pycore::csv::module)

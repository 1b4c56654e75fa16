// The _functools module, with reduce and cmp_to_key.
#include "functools.h"

namespace pycore::functools {
namespace {

Result<Owned> reduce(Thread& thread, Value function, Value iterable, Value initial) {
    Result<Owned> iterator = get_iterator(thread, iterable);
    if (iterator.failed())
        return thread.catch_exception(Exc::TypeError)
                   ? thread.raise(Exc::TypeError, "reduce() arg 2 must support iteration")
                   : Raised{};
    Owned total = initial ? Owned{initial} : TRY(draw(thread, iterator.value()));
    if (!total)
        return thread.raise(Exc::TypeError, "reduce() of empty iterable with no initial value");
    while (Owned item = TRY(draw(thread, iterator.value()))) {
        total = TRY(call(thread, function, total, item));
        TRY(thread.poll());
    }
    return total;
}

// What cmp_to_key gives has no object. Calling it gives a key that has one.
struct Key : Object {
    static const TypeSpec spec;

    Key(Owned function, Owned wrapped) : comparer{std::move(function)}, object{std::move(wrapped)} {}
    void trace(Tracer& tracer) { tracer(comparer, object); }

    Owned comparer;
    Owned object;
};

Owned cmp_to_key(Thread& thread, Value comparer) { return make<Key>(thread, comparer, Owned{}); }

Result<Owned> key_call(Thread& thread, Value self, Args args) {
    if (size_t given = args.count + args.keyword_count(); given > 1)
        return thread.raise(Exc::TypeError, "K() takes at most 1 argument ({} given)", given);
    if (args.count == 0 && !(args.names && args.keyword_name(0).equals("obj")))
        return thread.raise(Exc::TypeError, "K() missing required argument 'obj' (pos 1)");
    return make<Key>(thread, self.as<Key>().comparer, args[0]);
}

Result<Owned> key_compare(Thread& thread, Value self, Value other, CompareOp op) {
    if (!other.is_object() || other.object().shape != self.object().shape)
        return thread.raise(Exc::TypeError, "other argument must be K instance");
    Owned left = self.as<Key>().object;
    Owned right = other.as<Key>().object;
    if (!left || !right)
        return thread.raise(Exc::AttributeError, "object");
    Owned order = TRY(call(thread, self.as<Key>().comparer, left, right));
    if (order.is_small_int())
        return Value::boolean(holds<int64_t>(op, order.as_small_int(), 0));
    return compare(thread, op, order, Value::small_int(0));
}

const char* key_signature(Thread&, Value) { return "(obj)"; }

constexpr PropertyDef key_properties[] = {
    writable_field<&Key::object>("obj", "The value that the key stands for."),
    property<key_signature>("__text_signature__"),
};

constinit const TypeSpec Key::spec{
    .name = "functools.KeyWrapper",
    .layout = &layout_of<Key>,
    .properties = key_properties,
    .slots =
        [](Slots& slots) {
            slots.call = key_call;
            slots.compare = key_compare;
        },
};

constexpr MethodDef functions[] = {
    method<"reduce(function, iterable, initial=<unset>, /)", reduce>(
        "Folds the items from the left with a function of two."),
    method<"cmp_to_key(mycmp)", cmp_to_key>("Turns a function that compares two values into a key function."),
};

Result<void> initialize(Thread& thread, Module& module) {
    TRY(module.add_type(thread, partial_type(thread)));
    return module.add_type(thread, cache_type(thread));
}

constexpr ModuleSpec functools_module{
    .name = "_functools", .doc = "The native parts of functools.", .functions = functions, .initialize = initialize};

}  // namespace

PYCORE_MODULE(functools_module)

}  // namespace pycore::functools

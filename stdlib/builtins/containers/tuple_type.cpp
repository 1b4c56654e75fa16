#include "sequences.h"

namespace pycore::builtins {
namespace {

Result<Owned> tuple_new(Thread& thread, Type& cls, Args args) {
    Type& exact = thread.type<Tuple>();
    TRY(check_new_arguments(thread, exact, cls, args, 0, 1));
    Ref<Tuple> items = args.count == 0 ? Tuple::empty(thread) : TRY(Tuple::from_iterable(thread, args[0]));
    if (&cls == &exact)
        return items;
    return Tuple::from_as(thread, cls, items->values());
}

Result<Owned> tuple_getnewargs(Thread& thread, const Tuple& self) {
    return pack(thread, TRY(Tuple::from(thread, self.values())));
}

Result<Owned> tuple_compare(Thread& thread, Value self, Value other, CompareOp op) {
    if (!other.is<Tuple>())
        return NotImplemented;
    return compare_tuples(thread, self.as<Tuple>(), other.as<Tuple>(), op);
}

constexpr MethodDef tuple_methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", tuple_new>("Makes a tuple of an iterable's items."),
    method<"__getnewargs__(self, /)", tuple_getnewargs>("Gives the arguments that rebuild the tuple."),
    index_method<Tuple>,
    count_method<Tuple>,
    generic_class_getitem,
};

void tuple_slots(Slots& slots) {
    sequence_slots<Tuple, TupleIterator>(slots);
    slots.compare = tuple_compare;
    slots.hash = [](Thread& thread, Value self) { return hash_items(thread, self.as<Tuple>().values()); };
    slots.construct = [](Thread& thread, Type& cls, Args args) -> Result<Owned> {
        if (args.count == 1 && !args.names && args[0].is_exact<Tuple>())
            return args[0];
        return tuple_new(thread, cls, args);
    };
}

}  // namespace

constinit const TypeSpec tuple_spec{
    .name = "tuple",
    .doc = "tuple(iterable=(), /)\n--\n\nAn immutable sequence.",
    .flags = Subclassable | MatchesAsSequence | MatchesSelf,
    .methods = tuple_methods,
    .slots = tuple_slots,
};

}  // namespace pycore::builtins

#include "pycore/tuple_building.h"

namespace pycore {
namespace {

constexpr Index longest_tuple = INT64_MAX / sizeof(Owned) / 2;

PYCORE_INLINE Ref<Tuple> fill(Tuple& tuple, Values items) {
    Owned* place = tuple.items();
#pragma clang loop unroll(disable)
    for (Value item : items)
        new (place++) Owned{item};
    return Ref<Tuple>::adopt(&tuple);
}

}  // namespace

Result<Tuple*> allocate_tuple_slowly(Thread& thread, Index length) {
    if (length > longest_tuple)
        return thread.raise(Exc::MemoryError);
    Shape& shape = *thread.builtins.shapes[static_cast<size_t>(Kind::Tuple)];
    auto* tuple = new (TRY(allocate_variable(thread, shape, sizeof(Tuple) + length * sizeof(Owned)))) Tuple;
    tuple->size = length;
    return tuple;
}

Result<Ref<Tuple>> Tuple::with_length(Thread& thread, Index length) {
    if (length == 0 && thread.builtins.empty_tuple)
        return empty(thread);
    Tuple* tuple = TRY(allocate_tuple(thread, length));
#pragma clang loop unroll(disable) vectorize(disable)
    for (Index at = 0; at < length; ++at)
        new (tuple->items() + at) Owned;
    return Ref<Tuple>::adopt(tuple);
}

Result<Ref<Tuple>> Tuple::from(Thread& thread, Values items) {
    if (items.empty())
        return with_length(thread, 0);
    return fill(*TRY(allocate_tuple(thread, static_cast<Index>(items.size()))), items);
}

Result<Ref<Tuple>> Tuple::from_as(Thread& thread, Type& subclass, Values items) {
    if (&subclass == &thread.type<Tuple>())
        return from(thread, items);
    auto* tuple =
        new (TRY(allocate_variable(thread, *subclass.instance_shape, sizeof(Tuple) + items.size_bytes()))) Tuple;
    tuple->size = static_cast<Index>(items.size());
    return fill(*tuple, items);
}

Ref<Tuple> Tuple::of(Thread& thread, std::initializer_list<Value> items) {
    // A few items fit a block, for which the heap has a reserve.
    Result<Ref<Tuple>> tuple = from(thread, items);
    assert(tuple.ok());
    return std::move(tuple).take();
}

Result<Ref<Tuple>> Tuple::from_iterable(Thread& thread, Value iterable) {
    if (iterable.is_exact<Tuple>())
        return iterable.as<Tuple>();
    if (iterable.is_exact<List>())
        return from(thread, iterable.as<List>().values());
    Ref<List> items = TRY(List::from_iterable(thread, iterable));
    return from(thread, items->values());
}

Tuple::~Tuple() {
    for (Index at = size; at-- > 0;)
        release(items()[at].get());
}

void Tuple::trace(Tracer& tracer) {
    for (Owned& item : std::span{items(), items() + size})
        tracer(item);
}

}  // namespace pycore

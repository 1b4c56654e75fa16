// Getting an iterator, and the iterator for objects that have only __getitem__.
#include "pycore/api.h"
#include "pycore/items.h"
#include "pycore/iterating.h"
#include "pycore/iterator_layouts.h"
#include "pycore/semantics.h"

namespace pycore {
namespace {

struct IndexIterator : Object {
    static const TypeSpec spec;
    explicit IndexIterator(Value indexed) : sequence{indexed} {}
    void trace(Tracer& tracer) { tracer(sequence); }

    Owned sequence;  // Empty once exhausted.
    Index position = 0;
};

Result<Owned> next_by_index(Thread& thread, Value iterator) {
    auto& self = iterator.as<IndexIterator>();
    Owned sequence = self.sequence;
    if (!sequence)
        return Owned{};
    if (self.position == INT64_MAX)
        return thread.raise(Exc::OverflowError, "iter index too large");
    Result<Owned> item = get_item(thread, sequence, make_int(thread, self.position));
    if (item.ok()) {
        self.position += self.position < INT64_MAX;
    } else if (thread.catch_exception(Exc::IndexError) || thread.catch_exception(Exc::StopIteration)) {
        self.sequence = {};
        return Owned{};
    }
    return item;
}

Result<Owned> remaining_length(Thread& thread, IndexIterator& self) {
    Owned sequence = self.sequence;
    if (!sequence)
        return Value::small_int(0);
    const Type& type = type_of(thread, sequence);
    if (!type.slots.length || (type.has(HasOwnModel) && !TRY(find_attr(thread, sequence, thread.name<"__len__">()))))
        return NotImplemented;
    Index total = TRY(length(thread, sequence));
    return make_int(thread, std::max<Index>(total - self.position, 0));
}

Result<Owned> reduce(Thread& thread, IndexIterator& self) {
    Owned iter = TRY(find_builtin(thread, thread.name<"iter">()));
    if (!self.sequence)
        return reduce_to_call(thread, iter, Tuple::empty(thread));
    return reduce_to_call(thread, iter, self.sequence, make_int(thread, self.position));
}

void set_state(Thread&, IndexIterator& self, Index position) { self.position = std::max<Index>(position, 0); }

constexpr MethodDef index_iterator_methods[] = {
    method<"__length_hint__(self, /)", remaining_length>(length_hint_doc),
    method<"__reduce__(self, /)", reduce>(reduce_doc),
    method<"__setstate__(self, position, /)", set_state>(setstate_doc),
};

constinit const TypeSpec IndexIterator::spec{.name = "iterator",
                                             .layout = &layout_of<IndexIterator>,
                                             .methods = index_iterator_methods,
                                             .slots = iterator_slots<next_by_index>};

bool is_indexable(const Type& type) { return type.slots.get_item && !type.has(IsMapping); }

}  // namespace

Result<Owned> next_byte(Thread&, Value iterator) {
    return take_byte(static_cast<StringIteratorLayout&>(iterator.object()));
}

Result<Owned> get_iterator(Thread& thread, Value iterable) {
    if (iterable.is_exact<List>())
        return make<ListIterator>(thread, iterable.as<List>());
    if (iterable.is_exact<Tuple>())
        return make<TupleIterator>(thread, iterable.as<Tuple>());
    const Type& type = type_of(thread, iterable);
    if (!type.slots.iter) {
        if (is_indexable(type))
            return make<IndexIterator>(thread, iterable);
        return thread.raise(Exc::TypeError, "'{}' object is not iterable", type);
    }
    Owned iterator = TRY(type.slots.iter(thread, iterable));
    if (!type_of(thread, iterator).slots.next) [[unlikely]]
        return thread.raise(Exc::TypeError, "iter() returned non-iterator of type '{}'", TypeName{iterator});
    return iterator;
}

Owned iterate_by_index(Thread& thread, Value sequence) { return make<IndexIterator>(thread, sequence); }

bool is_iterable(Thread& thread, Value value) {
    const Type& type = type_of(thread, value);
    return type.slots.iter || is_indexable(type);
}

Result<Owned> iterate_self(Thread&, Value self) { return self; }

}  // namespace pycore

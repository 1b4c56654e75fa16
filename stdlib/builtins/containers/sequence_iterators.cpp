// The iterators of tuple and list.
#include <algorithm>

#include "containers.h"

namespace pycore::builtins {
namespace {

template <class Iterator>
Result<Owned> forward_next(Thread&, Value self) {
    auto& iterator = self.as<Iterator>();
    if (has_next(iterator))
        return (*iterator.sequence)[iterator.position++];
    iterator.sequence = nullptr;
    return Owned{};
}

template <class Iterator>
Index forward_length_hint(Thread&, const Iterator& self) {
    return self.sequence ? std::max<Index>(self.sequence->size - self.position, 0) : 0;
}

template <class Iterator>
Result<Owned> forward_reduce(Thread& thread, const Iterator& self) {
    Owned maker = TRY(find_builtin(thread, thread.name<"iter">()));
    if (self.sequence)
        return reduce_to_call(thread, maker, self.sequence, Value::small_int(self.position));
    return reduce_to_call(thread, maker,
                          self.kind == Kind::ListIterator ? Owned{make<List>(thread)} : Owned{Tuple::empty(thread)});
}

template <class Iterator>
void forward_setstate(Thread&, Iterator& self, Index position) {
    if (self.sequence)
        self.position = std::clamp<Index>(position, 0, self.sequence->size);
}

template <class Iterator>
constexpr MethodDef forward_methods[] = {
    method<"__length_hint__(self, /)", forward_length_hint<Iterator>>(length_hint_doc),
    method<"__reduce__(self, /)", forward_reduce<Iterator>>(reduce_doc),
    method<"__setstate__(self, state, /)", forward_setstate<Iterator>>(setstate_doc),
};

struct ReverseListIterator : Object {
    static const TypeSpec spec;

    explicit ReverseListIterator(List& items) : list{items}, position{items.size - 1} {}
    void trace(Tracer& tracer) { tracer(list); }
    bool has_item() const { return list && position >= 0 && position < list->size; }

    Ref<List> list;  // Null once exhausted.
    Index position;
};

Result<Owned> reverse_next(Thread&, Value self) {
    auto& iterator = self.as<ReverseListIterator>();
    if (iterator.has_item())
        return (*iterator.list)[iterator.position--];
    iterator.list = nullptr;
    return Owned{};
}

Index reverse_length_hint(Thread&, const ReverseListIterator& self) { return self.has_item() ? self.position + 1 : 0; }

Result<Owned> reverse_reduce(Thread& thread, const ReverseListIterator& self) {
    Owned maker = TRY(find_builtin(thread, thread.name<"reversed">()));
    if (self.list)
        return reduce_to_call(thread, maker, self.list, Value::small_int(self.position));
    return reduce_to_call(thread, maker, make<List>(thread));
}

void reverse_setstate(Thread&, ReverseListIterator& self, Index position) {
    if (self.list)
        self.position = std::clamp<Index>(position, -1, self.list->size - 1);
}

constexpr MethodDef reverse_methods[] = {
    method<"__length_hint__(self, /)", reverse_length_hint>(length_hint_doc),
    method<"__reduce__(self, /)", reverse_reduce>(reduce_doc),
    method<"__setstate__(self, state, /)", reverse_setstate>(setstate_doc),
};

constinit const TypeSpec ReverseListIterator::spec{
    .name = "list_reverseiterator",
    .layout = &layout_of<ReverseListIterator>,
    .methods = reverse_methods,
    .slots = iterator_slots<reverse_next>,
};

}  // namespace

constinit const TypeSpec tuple_iterator_spec{
    .name = "tuple_iterator",
    .methods = forward_methods<TupleIterator>,
    .slots = iterator_slots<forward_next<TupleIterator>>,
};

constinit const TypeSpec list_iterator_spec{
    .name = "list_iterator",
    .methods = forward_methods<ListIterator>,
    .slots = iterator_slots<forward_next<ListIterator>>,
};

Owned reverse_list_iterator(Thread& thread, List& list) { return make<ReverseListIterator>(thread, list); }

Result<Owned> reduce_to_remaining(Thread& thread, Value copy) {
    Ref<List> remaining = TRY(List::from_iterable(thread, copy));
    return reduce_to_call(thread, TRY(find_builtin(thread, thread.name<"iter">())), remaining);
}

}  // namespace pycore::builtins

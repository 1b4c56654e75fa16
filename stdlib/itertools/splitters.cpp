// The tools that make several iterators of one: groupby and tee.
#include <algorithm>

#include "tools.h"

namespace pycore::itertools {
namespace {

struct GroupBy : Object {
    static const TypeSpec spec;

    GroupBy(Owned source, Owned key) : iterator{std::move(source)}, key_function{std::move(key)} {}
    void trace(Tracer& tracer) { tracer(iterator, key_function, group_key, current_key, current_item); }

    static Result<Owned> create(Thread& thread, Type& cls, Value iterable, Value key) {
        return make_as<GroupBy>(thread, cls, TRY(get_iterator(thread, iterable)), key);
    }

    // Gives false at the end.
    Result<bool> advance(Thread& thread) {
        Owned item = TRY(draw(thread, iterator));
        if (!item)
            return false;
        Owned key = key_function.is_none() ? item : TRY(call(thread, key_function, item));
        std::swap(current_key, key);
        std::swap(current_item, item);
        return true;
    }

    Result<Owned> next(Thread& thread);

    Owned reduce(Thread& thread) const {
        bool has_state = group_key && current_key && current_item;
        return reduction(thread, *this, pack(thread, iterator, key_function),
                         has_state ? pack(thread, current_key, current_item, group_key) : nullptr);
    }

    Result<void> restore(Thread& thread, Value state) {
        Values parts = TRY(unpack_state(thread, state, 3, 3));
        current_key = parts[0];
        current_item = parts[1];
        group_key = parts[2];
        return {};
    }

    Owned iterator;
    Owned key_function;
    Owned group_key;
    Owned current_key;  // These two are empty once a group has yielded the item.
    Owned current_item;
    uint64_t group_number = 0;  // Only the group with this number yields anything.
};

struct Group : Object {
    static const TypeSpec spec;

    Group(GroupBy& owner, Owned group_key) : parent{owner}, key{std::move(group_key)}, number{++owner.group_number} {}
    void trace(Tracer& tracer) { tracer(parent, key); }

    static Owned create(Thread& thread, Type&, GroupBy& parent, Value key) { return make<Group>(thread, parent, key); }

    Result<Owned> next(Thread& thread) {
        if (number != parent->group_number || (!parent->current_item && !TRY(parent->advance(thread))))
            return Owned{};
        if (!parent->current_key || !TRY(items_equal(thread, key, parent->current_key)))
            return Owned{};
        Owned spent_key = std::move(parent->current_key);
        return std::move(parent->current_item);
    }

    Result<Owned> reduce(Thread& thread) const {
        if (number != parent->group_number)
            return reduce_to_call(thread, TRY(find_builtin(thread, thread.name<"iter">())), Tuple::empty(thread));
        return reduction(thread, *this, pack(thread, parent, key));
    }

    Ref<GroupBy> parent;
    Owned key;
    uint64_t number;
};

Result<Owned> GroupBy::next(Thread& thread) {
    ++group_number;
    for (;;) {
        if (Owned key = current_key; key && (!group_key || !TRY(items_equal(thread, group_key, key)))) {
            group_key = key;
            return pack(thread, key, make<Group>(thread, *this, key));
        }
        if (!TRY(advance(thread)))
            return Owned{};
        TRY(thread.poll());
    }
}

constexpr MethodDef groupby_methods[] = {
    method<"__new__(cls, /, iterable, key=None)", GroupBy::create>(new_doc),
    reduce_method<GroupBy>,
    setstate_method<GroupBy>,
};
constinit const TypeSpec GroupBy::spec = tool_spec<GroupBy>(
    "itertools.groupby", groupby_methods,
    "groupby(iterable, key=None)\n--\n\nYields (key, iterator) for each run of items with equal keys.");

constexpr MethodDef group_methods[] = {method<"__new__(cls, parent, key, /)", Group::create>(new_doc),
                                       reduce_method<Group>};
constinit const TypeSpec Group::spec =
    tool_spec<Group>("itertools._grouper", group_methods, "One of groupby's runs.", 0);

// A link in the chain of items that some tee has drawn and another has yet to yield.
struct TeeBlock : Object {
    static const TypeSpec spec;
    static constexpr Index capacity = 57;  // As in CPython, so that pickles pass between the two.

    explicit TeeBlock(Owned source) : iterator{std::move(source)} {}
    void trace(Tracer& tracer) {
        tracer(iterator, following);
        for (Owned& item : items)
            tracer(item);
    }

    static Result<Owned> create(Thread& thread, Type&, Value iterable, const List& items, Value following) {
        Ref<TeeBlock> block = make<TeeBlock>(thread, TRY(get_iterator(thread, iterable)));
        if (items.size > capacity || (!following.is_none() && (items.size < capacity || !following.is<TeeBlock>())))
            return thread.raise(Exc::ValueError, "Invalid arguments");
        std::ranges::copy(items.values(), block->items);
        block->count = static_cast<int>(items.size);
        if (!following.is_none())
            block->following = following.as<TeeBlock>();
        return block;
    }

    Result<Owned> item_at(Thread& thread, Index position) {
        if (position < count)
            return items[position];
        if (is_drawing)
            return thread.raise(Exc::RuntimeError, "cannot re-enter the tee iterator");
        is_drawing = true;
        Result<Owned> item = draw(thread, iterator);
        is_drawing = false;
        if (item.value())
            items[count++] = item.value();
        return item;
    }

    Result<Owned> reduce(Thread& thread) const {
        return reduction(thread, *this,
                         pack(thread, iterator, TRY(List::from(thread, borrow(items, count))), following));
    }

    Owned iterator;
    Ref<TeeBlock> following;
    int count = 0;
    bool is_drawing = false;
    Owned items[capacity];
};

constexpr MethodDef block_methods[] = {
    method<"__new__(cls, iterable, values, next, /)", TeeBlock::create>("Rebuilds a block from its pickled form."),
    reduce_method<TeeBlock>,
};
constinit const TypeSpec TeeBlock::spec{.name = "itertools._tee_dataobject",
                                        .doc = "Items that tees share.",
                                        .layout = &layout_of<TeeBlock>,
                                        .methods = block_methods};

struct Tee : Object {
    static const TypeSpec spec;

    Tee(Ref<TeeBlock> items, Index start) : block{std::move(items)}, position{start} {}
    void trace(Tracer& tracer) { tracer(block); }

    static Owned copy(Thread& thread, const Tee& self) { return make<Tee>(thread, self.block, self.position); }

    static Result<Owned> create(Thread& thread, Type&, Value iterable) {
        Owned iterator = TRY(get_iterator(thread, iterable));
        return iterator.is<Tee>() ? copy(thread, iterator.as<Tee>())
                                  : Owned{make<Tee>(thread, make<TeeBlock>(thread, iterator), 0)};
    }

    Result<Owned> next(Thread& thread) {
        Ref<TeeBlock> spent;
        if (position >= TeeBlock::capacity) {
            if (!block->following)
                block->following = make<TeeBlock>(thread, block->iterator);
            spent = std::exchange(block, Ref{block->following});
            position = 0;
        }
        Owned item = TRY(Ref { block } -> item_at(thread, position));
        position += !item.is_empty();
        return item;
    }

    Owned reduce(Thread& thread) const {
        return reduction(thread, *this, pack(thread, Tuple::empty(thread)), pack(thread, block, position));
    }

    Result<void> restore(Thread& thread, Value state) {
        Values parts = TRY(unpack_state(thread, state, 2, 2));
        if (!parts[0].is<TeeBlock>())
            return thread.raise(Exc::TypeError, "argument 1 must be itertools._tee_dataobject, not {}",
                                TypeName{parts[0]});
        Index start = TRY(to_index(thread, parts[1]));
        if (start < 0 || start > TeeBlock::capacity)
            return thread.raise(Exc::ValueError, "Index out of range");
        position = start;
        block = parts[0].as<TeeBlock>();
        return {};
    }

    Ref<TeeBlock> block;
    Index position;
};

constexpr MethodDef tee_methods[] = {
    method<"__new__(cls, iterable, /)", Tee::create>(new_doc),
    method<"__copy__(self, /)", Tee::copy>("Gives an independent iterator over the same remaining items."),
    reduce_method<Tee>,
    setstate_method<Tee>,
};
constinit const TypeSpec Tee::spec =
    tool_spec<Tee>("itertools._tee", tee_methods, "An iterator that can be copied.", WeaklyReferenceable);

Result<Owned> tee(Thread& thread, Value iterable, Index count) {
    if (count < 0)
        return thread.raise(Exc::ValueError, "n must be >= 0");
    Ref<List> copies = TRY(List::with_capacity(thread, count));
    if (count > 0) {
        Owned first = TRY(get_iterator(thread, iterable));
        if (!TRY(find_attr(thread, first, thread.name<"__copy__">())))
            first = TRY(Tee::create(thread, thread.type<Tee>(), first));
        TRY(copies->append(thread, first));
        while (copies->size < count)
            TRY(copies->append(thread, TRY(call_method(thread, first, thread.name<"__copy__">()))));
    }
    return Tuple::from(thread, copies->values());
}

constexpr MethodDef functions[] = {
    method<"tee(iterable, n=2, /)", tee>("Gives n independent iterators over the same items.")};

}  // namespace

Result<void> add_splitters(Thread& thread, Module& module) {
    TRY(add_functions(thread, module, functions));
    return add_tools<GroupBy, Group, Tee, TeeBlock>(thread, module);
}

}  // namespace pycore::itertools

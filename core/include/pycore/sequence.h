// Tuples, lists, slices and ranges, and the iterators that opcodes step in line.
#pragma once

#include "pycore/allocation.h"

namespace pycore {

// The items follow.
struct Tuple : Object {
    static constexpr Kind builtin = Kind::Tuple;

    static Ref<Tuple> empty(Thread& thread) { return *thread.builtins.empty_tuple; }
    // Its items are empty, to be filled in before Python code can see it.
    static Result<Ref<Tuple>> with_length(Thread& thread, Index length);
    static Result<Ref<Tuple>> from(Thread& thread, Values items);
    static Result<Ref<Tuple>> from_as(Thread& thread, Type& subclass, Values items);
    static Ref<Tuple> of(Thread& thread, std::initializer_list<Value> items);
    static Result<Ref<Tuple>> from_iterable(Thread& thread, Value iterable);

    ~Tuple();
    void trace(Tracer& tracer);
    size_t byte_size() const { return sizeof(Tuple) + size * sizeof(Owned); }

    Index length() const { return size; }
    Owned* items() const { return reinterpret_cast<Owned*>(const_cast<Tuple*>(this) + 1); }
    Value operator[](Index position) const { return items()[position].get(); }
    Values values() const { return borrow(items(), size); }
    const Value* begin() const { return items(); }
    const Value* end() const { return items() + size; }

    Index size;
};

// Any Python code may resize a list. A loop that runs some goes by index, and owns the item that it works on.
struct List : Object {
    static constexpr Kind builtin = Kind::List;

    static Result<Ref<List>> with_capacity(Thread& thread, Index capacity);
    static Result<Ref<List>> from(Thread& thread, Values items);
    static Result<Ref<List>> from_iterable(Thread& thread, Value iterable);

    ~List();
    void trace(Tracer& tracer);

    Index length() const { return size; }
    Owned* items() const { return storage; }
    Value operator[](Index position) const { return storage[position].get(); }
    Values values() const { return borrow(storage, size); }

    Result<void> reserve(Thread& thread, Index total);  // Grows geometrically.
    PYCORE_INLINE void append_reserved(Owned item) { new (storage + size++) Owned{std::move(item)}; }
    PYCORE_INLINE Result<void> append(Thread& thread, Owned item) {
        if (size == capacity) [[unlikely]]
            TRY(reserve(thread, size + 1));
        append_reserved(std::move(item));
        return {};
    }
    Result<void> append_all(Thread& thread, Values items);  // They must not be this list's own.
    void trim(Thread& thread);                              // Gives back storage if most of it is unused.
    Result<void> extend(Thread& thread, Value iterable);
    Result<void> insert(Thread& thread, Index position, Owned item);
    Owned remove_at(Index position);
    Result<void> replace_range(Thread& thread, Index start, Index stop, Values replacement);
    Result<void> sort(Thread& thread, Value key = None, bool reverse = false);
    void clear();

    Index size = 0;
    Owned* storage = nullptr;  // Only the first `size` are constructed.
    Index capacity = 0;
};

// The items of an exact list or tuple.
inline Values items_of(Value sequence) {
    return sequence.is<Tuple>() ? sequence.as<Tuple>().values() : sequence.as<List>().values();
}

struct SliceBounds {
    Index start = 0;
    Index stop = 0;
    Index step = 1;

    Index clip(Index length);  // Fits the bounds to a sequence, and gives the number of items.
};

struct Slice : Object {
    static constexpr Kind builtin = Kind::Slice;

    Slice(Owned first, Owned last, Owned stride)
        : start{std::move(first)}, stop{std::move(last)}, step{std::move(stride)} {}
    void trace(Tracer& tracer) { tracer(start, stop, step); }
    // May run __index__, so read the sequence's length afterwards.
    Result<SliceBounds> bounds(Thread& thread) const;

    Owned start;
    Owned stop;
    Owned step;
};

// All four are exact ints.
struct Range : Object {
    static constexpr Kind builtin = Kind::Range;
    Owned start;
    Owned stop;
    Owned step;
    Owned length;
};

template <class Sequence, Kind Which>
struct SequenceIterator : Object {
    static constexpr Kind builtin = Which;

    explicit SequenceIterator(Ref<Sequence> items) : sequence{std::move(items)} {}
    void trace(Tracer& tracer) { tracer(sequence); }

    Ref<Sequence> sequence;  // Null once exhausted.
    Index position = 0;
};
using ListIterator = SequenceIterator<List, Kind::ListIterator>;
using TupleIterator = SequenceIterator<Tuple, Kind::TupleIterator>;

// Over a range whose start, stop and step are small ints.
struct RangeIterator : Object {
    static constexpr Kind builtin = Kind::RangeIterator;

    RangeIterator(int64_t first, int64_t stride, int64_t count) : next{first}, step{stride}, remaining{count} {}

    int64_t next;
    int64_t step;
    int64_t remaining;
};

// A tuple subclass with named items, such as os.stat_result. Fields past `visible` are attributes only.
// A null field name is an item with no attribute.
Result<Ref<Type>> make_record_type(Thread& thread, const char* name, const char* doc,
                                   std::span<const char* const> fields, size_t visible);
Result<Owned> make_record(Thread& thread, Type& type, Values fields);

}  // namespace pycore

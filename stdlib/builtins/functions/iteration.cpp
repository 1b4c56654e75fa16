// The functions that make, step or consume iterators.
#include <cmath>

#include "../execution/awaitables.h"
#include "functions.h"
#include "pycore/constructors.h"
#include "pycore/items.h"
#include "pycore/iterating.h"

namespace pycore::builtins {
namespace {

struct CallIterator : Object {
    static const TypeSpec spec;
    CallIterator(Value function, Value last) : callable{function}, sentinel{last} {}
    void trace(Tracer& tracer) { tracer(callable, sentinel); }

    Owned callable;  // Both are empty once it is exhausted.
    Owned sentinel;
};

Result<Owned> next_by_calling(Thread& thread, Value iterator) {
    auto& self = iterator.as<CallIterator>();
    if (!self.callable)
        return Owned{};
    Result<Owned> item = call(thread, Owned{self.callable});
    if (item.failed() && !thread.catch_exception(Exc::StopIteration))
        return Raised{};
    if (item.ok() && self.sentinel && !TRY(same_or_equal(thread, self.sentinel, item.value())))
        return item;
    self.callable = {};
    self.sentinel = {};
    return Owned{};
}

Result<Ref<Tuple>> reduce_call_iterator(Thread& thread, CallIterator& self) {
    Owned iter = TRY(find_builtin(thread, thread.name<"iter">()));
    if (!self.callable)
        return reduce_to_call(thread, iter, Tuple::empty(thread));
    return pack(thread, iter, pack(thread, self.callable, self.sentinel));
}

constexpr MethodDef call_iterator_methods[] = {method<"__reduce__(self, /)", reduce_call_iterator>(reduce_doc)};

constinit const TypeSpec CallIterator::spec{.name = "callable_iterator",
                                            .layout = &layout_of<CallIterator>,
                                            .methods = call_iterator_methods,
                                            .slots = iterator_slots<next_by_calling>};

Result<Owned> builtin_iter(Thread& thread, Value source, Value sentinel) {
    if (!sentinel)
        return get_iterator(thread, source);
    if (!is_callable(thread, source))
        return thread.raise(Exc::TypeError, "iter(v, w): v must be callable");
    return make<CallIterator>(thread, source, sentinel);
}

Result<Owned> builtin_next(Thread& thread, Value iterator, Value fallback) {
    UnarySlot next = type_of(thread, iterator).slots.next;
    if (!next)
        return thread.raise(Exc::TypeError, "'{}' object is not an iterator", TypeName{iterator});
    if (fallback) {
        Owned item = TRY(next_item(thread, iterator));
        return item ? std::move(item) : Owned{fallback};
    }
    Owned item = TRY(next(thread, iterator));
    if (!item)
        return thread.raise(Exc::StopIteration);
    return item;
}

Result<Owned> builtin_aiter(Thread& thread, Value iterable) {
    UnarySlot slot = type_of(thread, iterable).slots.async_iter;
    if (!slot)
        return thread.raise(Exc::TypeError, "'{}' object is not an async iterable", TypeName{iterable});
    Owned iterator = TRY(slot(thread, iterable));
    if (!type_of(thread, iterator).slots.async_next)
        return thread.raise(Exc::TypeError, "aiter() returned not an async iterator of type '{}'", TypeName{iterator});
    return iterator;
}

Result<Owned> builtin_anext(Thread& thread, Value iterator, Value fallback) {
    UnarySlot slot = type_of(thread, iterator).slots.async_next;
    if (!slot)
        return thread.raise(Exc::TypeError, "'{}' object is not an async iterator", TypeName{iterator});
    Owned awaitable = TRY(slot(thread, iterator));
    return fallback ? awaitable_with_default(thread, awaitable, fallback) : awaitable;
}

// Whether any item has this truth value.
Result<bool> finds_truth(Thread& thread, Value iterable, bool wanted) {
    Owned iterator = TRY(get_iterator(thread, iterable));
    while (Owned item = TRY(draw(thread, iterator))) {
        if (TRY(is_true(thread, item)) == wanted)
            return true;
        TRY(thread.poll());
    }
    return false;
}

Result<bool> builtin_any(Thread& thread, Value iterable) { return finds_truth(thread, iterable, true); }
Result<bool> builtin_all(Thread& thread, Value iterable) { return !TRY(finds_truth(thread, iterable, false)); }

// The first of the least items that it is shown, or with Greater of the greatest.
template <CompareOp Better>
class Extreme {
public:
    explicit Extreme(Value key) : key_{key} {}

    PYCORE_INLINE Result<void> consider(Thread& thread, Value item) {
        Owned rank = key_.is_none() ? Owned{item} : TRY(call(thread, key_, item));
        if (!best || TRY(is_better(thread, rank))) {
            best = item;
            best_rank_ = std::move(rank);
        }
        return {};
    }

    Owned best;

private:
    PYCORE_INLINE Result<bool> is_better(Thread& thread, Value rank) const {
        if (rank.is_small_int() && best_rank_.is_small_int())
            return holds(Better, rank.as_small_int(), best_rank_.as_small_int());
        if (rank.is_small_float() && best_rank_.is_small_float())
            return holds(Better, rank.as_small_float(), best_rank_.as_small_float());
        return compare_truth(thread, Better, rank, best_rank_);
    }

    Value key_;
    Owned best_rank_;
};

template <CompareOp Better>
Result<Owned> builtin_extreme(Thread& thread, Args args, Value key, Value fallback) {
    const char* name = Better == CompareOp::Less ? "min" : "max";
    Extreme<Better> extreme{key};
    if (args.count > 1) {
        if (fallback)
            return thread.raise(Exc::TypeError, "Cannot specify a default for {}() with multiple positional arguments",
                                name);
        for (Value item : args)
            TRY(extreme.consider(thread, item));
        return std::move(extreme.best);
    }
    TRY(expect_positional(thread, name, args, 1, SIZE_MAX));
    Owned iterator = TRY(get_iterator(thread, args[0]));
    while (Owned item = TRY(draw(thread, iterator))) {
        TRY(extreme.consider(thread, item));
        TRY(thread.poll());
    }
    if (!extreme.best && !fallback)
        return thread.raise(Exc::ValueError, "{}() iterable argument is empty", name);
    return extreme.best ? std::move(extreme.best) : Owned{fallback};
}

// Each of these two adds items to `total` for as long as they are of its kind, and gives the first that is not.
Result<Owned> sum_small_ints(Thread& thread, Value iterator, Owned& total) {
    __int128 sum = total.as_small_int();
    for (;;) {
        Owned item = TRY(draw(thread, iterator));
        if (item.is_small_int()) {
            sum += item.as_small_int();
        } else if (item.is_bool()) {
            sum += item.as_bool();
        } else {
            total = make_int(thread, sum);
            return item;
        }
        TRY(thread.poll());
    }
}

// With Neumaier's compensation, as Python specifies since 3.12.
Result<Owned> sum_floats(Thread& thread, Value iterator, Owned& total) {
    double sum = float_value(total);
    double lost = 0;
    for (;;) {
        Owned item = TRY(draw(thread, iterator));
        if (is_exact_float(item)) {
            double addend = float_value(item);
            double rounded = sum + addend;
            lost += std::fabs(sum) >= std::fabs(addend) ? (sum - rounded) + addend : (addend - rounded) + sum;
            sum = rounded;
        } else if (int64_t integer; is_int(item) && int_fits(item, integer)) {
            sum += static_cast<double>(integer);
        } else {
            total = make_float(thread, lost != 0 && std::isfinite(lost) ? sum + lost : sum);
            return item;
        }
        TRY(thread.poll());
    }
}

Result<Owned> builtin_sum(Thread& thread, Value iterable, Value start) {
    Owned iterator = TRY(get_iterator(thread, iterable));
    if (start.is<Str>())
        return thread.raise(Exc::TypeError, "sum() can't sum strings [use ''.join(seq) instead]");
    if (start.is<Bytes>() || start.is<ByteArray>())
        return thread.raise(Exc::TypeError, "sum() can't sum {} [use b''.join(seq) instead]",
                            start.is<Bytes>() ? "bytes" : "bytearray");
    Owned total = start;
    if (total.is_small_int()) {
        Owned other = TRY(sum_small_ints(thread, iterator, total));
        if (!other)
            return total;
        total = TRY(binary(thread, BinaryOp::Add, total, other));
    }
    if (is_exact_float(total)) {
        Owned other = TRY(sum_floats(thread, iterator, total));
        if (!other)
            return total;
        total = TRY(binary(thread, BinaryOp::Add, total, other));
    }
    while (Owned item = TRY(draw(thread, iterator))) {
        total = TRY(binary(thread, BinaryOp::Add, total, item));
        TRY(thread.poll());
    }
    return total;
}

Result<Ref<List>> builtin_sorted(Thread& thread, Args args) {
    TRY(expect_positional(thread, "sorted", args, 1, 1));
    Ref<List> items = TRY(List::from_iterable(thread, args[0]));
    if (args.names)
        TRY(call_method_with(thread, items, thread.name<"sort">(), args.without_first()));
    else
        TRY(items->sort(thread));
    return items;
}

constexpr MethodDef functions[] = {
    method<"aiter(async_iterable, /)", builtin_aiter>("Gives an asynchronous iterator over the argument."),
    method<"all(iterable, /)", builtin_all>("Tells whether no item is false."),
    method<"anext(aiterator, default=<unset>, /)", builtin_anext>(
        "Gives an awaitable for the next item, or for any default once there are no more."),
    method<"any(iterable, /)", builtin_any>("Tells whether some item is true."),
    method<"iter(object, sentinel=<unset>, /)", builtin_iter>(
        "Gives an iterator over the object, or one that calls it until it returns the sentinel."),
    method<"max(*args, key=None, default=<unset>)", builtin_extreme<CompareOp::Greater>>(
        "max(iterable) or max(a, b, ...): gives the greatest of the items, or of the arguments."),
    method<"min(*args, key=None, default=<unset>)", builtin_extreme<CompareOp::Less>>(
        "min(iterable) or min(a, b, ...): gives the least of the items, or of the arguments."),
    method<"next(iterator, default=<unset>, /)", builtin_next>(
        "Gives the next item, or any default once there are no more."),
    forwarding<"sorted(iterable, /, *, key=None, reverse=False)", builtin_sorted>(
        "Gives a new list of the items in ascending order. Equal items keep their order."),
    method<"sum(iterable, /, start=0)", builtin_sum>("Adds the items to start."),
};

}  // namespace

std::span<const MethodDef> iteration_functions() { return functions; }

}  // namespace pycore::builtins

// The functions that make, step or consume iterators.
#include <cmath>

#include "../execution/awaitables.h"
#include "functions.h"
#include "pycore/constructors.h"
#include "pycore/items.h"
#include "pycore/sink.h"
#include "pycore/str_comparison.h"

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
    auto is_unwanted = [=](Value item) {
        return item.is_bool() ? item.as_bool() != wanted
                              : item.is_small_int() && (item != Value::small_int(0)) != wanted;
    };
    while (Owned item = TRY(drain(thread, iterator, is_unwanted))) {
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

    // Gives false unless it is a matter of two small ints or two floats.
    PYCORE_INLINE bool consider_number(Value item) {
        bool are_ints = item.is_small_int() && best.is_small_int();
        if (!key_.is_none() || !(are_ints || (item.is_small_float() && best.is_small_float())))
            return false;
        if (are_ints ? holds(Better, item.as_small_int(), best.as_small_int())
                     : holds(Better, item.as_small_float(), best.as_small_float()))
            best = best_rank_ = item;
        return true;
    }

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
        if (rank.is_exact<Str>() && best_rank_.is_exact<Str>())
            return holds(Better, order_of_texts(rank.as<Str>(), best_rank_.as<Str>()), 0);
        return compare_truth(thread, Better, rank, best_rank_);
    }

    Value key_;
    Owned best_rank_;
};

template <CompareOp Better>
Result<Owned> builtin_extreme(Thread& thread, Args args, Value key, Value fallback) {
    if (args.count == 2 && key.is_none() && !fallback && args[0].is_small_int() && args[1].is_small_int())
        return holds(Better, args[1].as_small_int(), args[0].as_small_int()) ? args[1] : args[0];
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
    auto consider_number = [&](Value each) __attribute__((always_inline)) { return extreme.consider_number(each); };
    while (Owned item = TRY(drain(thread, iterator, consider_number))) {
        TRY(extreme.consider(thread, item));
        TRY(thread.poll());
    }
    if (!extreme.best && !fallback)
        return thread.raise(Exc::ValueError, "{}() iterable argument is empty", name);
    return extreme.best ? std::move(extreme.best) : Owned{fallback};
}

// Adds small ints exactly, and from the first float on with Neumaier's compensation, as Python specifies since 3.12.
class NumberSum {
public:
    explicit NumberSum(Value start) : is_real_{!start.is_small_int()} {
        whole_ = is_real_ ? 0 : start.as_small_int();
        real_ = is_real_ ? float_value(start) : 0;
    }

    // Gives false if it is not such a number.
    PYCORE_INLINE bool add(Value item) {
        if (!is_real_ && (item.is_small_int() || item.is_bool())) {
            whole_ += item.is_bool() ? item.as_bool() : item.as_small_int();
        } else if (is_exact_float(item) && !is_real_) {
            real_ = static_cast<double>(whole_) + float_value(item);
            is_real_ = true;
        } else if (is_exact_float(item)) {
            double addend = float_value(item);
            double rounded = real_ + addend;
            lost_ += std::fabs(real_) >= std::fabs(addend) ? (real_ - rounded) + addend : (addend - rounded) + real_;
            real_ = rounded;
        } else if (int64_t integer; is_real_ && is_int(item) && int_fits(item, integer)) {
            real_ += static_cast<double>(integer);
        } else {
            return false;
        }
        return true;
    }

    bool is_real() const { return is_real_; }
    Owned total(Thread& thread) const {
        return is_real_ ? make_float(thread, lost_ != 0 && std::isfinite(lost_) ? real_ + lost_ : real_)
                        : make_int(thread, whole_);
    }

private:
    bool is_real_;
    __int128 whole_;
    double real_;
    double lost_ = 0;
};

Result<Owned> builtin_sum(Thread& thread, Value iterable, Value start) {
    Owned iterator = TRY(get_iterator(thread, iterable));
    if (start.is<Str>())
        return thread.raise(Exc::TypeError, "sum() can't sum strings [use ''.join(seq) instead]");
    if (start.is<Bytes>() || start.is<ByteArray>())
        return thread.raise(Exc::TypeError, "sum() can't sum {} [use b''.join(seq) instead]",
                            start.is<Bytes>() ? "bytes" : "bytearray");
    Owned total = start;
    // Something else that is added to an int may give a float.
    for (bool is_plain = total.is_small_int() || is_exact_float(total); is_plain;) {
        NumberSum sum{total};
        Owned other = TRY(drain(thread, iterator, [&](Value item) { return sum.add(item); }));
        total = sum.total(thread);
        if (!other)
            return total;
        total = TRY(binary(thread, BinaryOp::Add, total, other));
        is_plain = !sum.is_real() && is_exact_float(total);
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

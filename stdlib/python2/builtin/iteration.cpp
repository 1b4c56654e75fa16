// The built-in functions that make lists, or fold an iterable.
#include <algorithm>

#include "builtin.h"
#include "pycore/constructors.h"
#include "pycore/iterating.h"
#include "pycore/sink.h"

namespace pycore::python2 {
namespace {

Result<Ref<List>> range_of_words(Thread& thread, int64_t start, int64_t stop, int64_t step) {
    __int128 span = step > 0 ? __int128{stop} - start : __int128{start} - stop;
    __int128 count = span <= 0 ? 0 : step == 1 ? span : (span - 1) / (step > 0 ? __int128{step} : -__int128{step}) + 1;
    if (count > INT64_MAX)
        return thread.raise(Exc::OverflowError, "range() result has too many items");
    Ref<List> items = TRY(List::with_capacity(thread, static_cast<Index>(count)));
    for (uint64_t next = start, left = count; left > 0; --left, next += step)
        items->append_reserved(make_int(thread, static_cast<int64_t>(next)));
    return items;
}

Result<Ref<List>> range_of_longs(Thread& thread, Value start, Value stop, Value step) {
    // The count is the ceiling of (stop - start) / step.
    Owned excess = TRY(int_binary(thread, BinaryOp::Subtract, start, stop));
    Owned negated = TRY(int_binary(thread, BinaryOp::FloorDivide, excess, step));
    int64_t count = 0;
    if (int_sign(negated) < 0 && !int_fits(TRY(int_unary(thread, UnaryOp::Negative, negated)), count))
        return thread.raise(Exc::OverflowError, "range() result has too many items");
    Ref<List> items = TRY(List::with_capacity(thread, count));
    for (Owned next = start; count > 0; --count) {
        items->append_reserved(TRY(as_wide_int(thread, next)));
        next = TRY(int_binary(thread, BinaryOp::Add, next, step));
    }
    return items;
}

Result<Owned> range_bound(Thread& thread, Value bound, const char* role) {
    if (is_int(bound))
        return bound;
    if (is_float(bound) || !type_of(thread, bound).slots.to_int)
        return thread.raise(Exc::TypeError, "range() integer {} argument expected, got {}.", role, TypeName{bound});
    return int_of(thread, bound);
}

Result<Ref<List>> builtin_range(Thread& thread, Value first, Value second, Value third) {
    Owned stop = TRY(range_bound(thread, second ? second : first, "end"));
    Owned start = second ? TRY(range_bound(thread, first, "start")) : Owned{Value::small_int(0)};
    Owned step = TRY(range_bound(thread, third, "step"));
    if (int_sign(step) == 0)
        return thread.raise(Exc::ValueError, "range() step argument must not be zero");
    if (int64_t from = 0, to = 0, by = 0; int_fits(start, from) && int_fits(stop, to) && int_fits(step, by))
        return range_of_words(thread, from, to, by);
    return range_of_longs(thread, start, stop, step);
}

// `complaint` has a place for the position of an argument that cannot be iterated, counted from `first_position`.
Result<Ref<Tuple>> iterators_for(Thread& thread, Values iterables, const char* complaint, Index first_position) {
    Ref<Tuple> iterators = TRY(Tuple::from(thread, iterables));
    for (Owned& item : std::span{iterators->items(), iterables.size()}) {
        Result<Owned> iterator = get_iterator(thread, item);
        if (iterator.failed() && thread.catch_exception(Exc::TypeError))
            return thread.raise(Exc::TypeError, complaint, &item - iterators->items() + first_position);
        item = TRY(std::move(iterator));
    }
    return iterators;
}

Result<Ref<List>> builtin_zip(Thread& thread, Args args) {
    TRY(refuse_keywords(thread, "zip", args));
    Ref<Tuple> iterators = TRY(iterators_for(thread, args.positional(), "zip argument #{} must support iteration", 1));
    Index shortest = args.count == 0 ? 0 : INT64_MAX;
    for (Value iterable : args)
        shortest = std::min(shortest, TRY(length_hint(thread, iterable, 0)));
    Ref<List> rows = TRY(List::with_capacity(thread, std::min<Index>(shortest, 1 << 20)));
    while (args.count > 0) {
        Ref<Tuple> row = TRY(Tuple::with_length(thread, iterators->length()));
        for (Index column = 0; column < iterators->length(); ++column) {
            if (!(row->items()[column] = TRY(draw(thread, (*iterators)[column]))))
                return rows;
        }
        TRY(rows->append(thread, std::move(row)));
        TRY(thread.poll());
    }
    return rows;
}

// Iterators that end early are padded with None.
Result<Ref<List>> map_rows(Thread& thread, Value function, Tuple& iterators) {
    Ref<List> results = make<List>(thread);
    for (Index live = iterators.length();; TRY(thread.poll())) {
        Ref<Tuple> row = TRY(Tuple::with_length(thread, iterators.length()));
        for (Index column = 0; column < iterators.length(); ++column) {
            Owned& iterator = iterators.items()[column];
            Owned item = iterator.is_none() ? Owned{None} : TRY(draw(thread, iterator));
            if (!item) {
                iterator = item = None;
                --live;
            }
            row->items()[column] = std::move(item);
        }
        if (live == 0)
            return results;
        TRY(results->append(thread, function.is_none() ? Owned{row} : TRY(call_with(thread, function, row->values()))));
    }
}

Result<Ref<List>> builtin_map(Thread& thread, Args args) {
    TRY(refuse_keywords(thread, "map", args));
    if (args.count < 2)
        return thread.raise(Exc::TypeError, "map() requires at least two args");
    Value function = args[0];
    if (args.count == 2 && function.is_none())
        return List::from_iterable(thread, args[1]);
    Ref<Tuple> iterators =
        TRY(iterators_for(thread, args.positional().subspan(1), "argument {} to map() must support iteration", 2));
    if (args.count > 2)
        return map_rows(thread, function, *iterators);
    Ref<List> results = make<List>(thread);
    while (Owned item = TRY(draw(thread, (*iterators)[0]))) {
        TRY(results->append(thread, TRY(call(thread, function, item))));
        TRY(thread.poll());
    }
    return results;
}

// Strings and tuples are read by index, and give their own kind.
Result<Owned> builtin_filter(Thread& thread, Value function, Value source) {
    bool keeps_kind = source.is<Str>() || source.is<Tuple>();
    Index count = source.is<Str>() ? source.as<Str>().length() : keeps_kind ? source.as<Tuple>().length() : INT64_MAX;
    Owned iterator = keeps_kind ? iterate_by_index(thread, source) : TRY(get_iterator(thread, source));
    Ref<List> kept = make<List>(thread);
    for (Owned item; count-- > 0 && (item = TRY(draw(thread, iterator))); TRY(thread.poll())) {
        if (!TRY(is_true(thread, function.is_none() ? item : TRY(call(thread, function, item)))))
            continue;
        if (source.is<Str>() && (!item.is<Str>() || is_str(item) != is_str(source))) {
            const char* kind = is_str(source) ? "str" : "unicode";
            return thread.raise(Exc::TypeError, "can't filter {} to {}: __getitem__ returned different type", kind,
                                kind);
        }
        TRY(kept->append(thread, item));
    }
    if (!source.is<Str>())
        return keeps_kind ? Owned{TRY(Tuple::from(thread, kept->values()))} : Owned{kept};
    Ref<Str> text = TRY(join(thread, *thread.builtins.empty_str, kept->values()));
    return is_str(source) ? text : as_wide_str(thread, std::move(text));
}

// Floats are added one by one, with no compensation for rounding.
Result<Owned> builtin_sum(Thread& thread, Value iterable, Value start) {
    if (start.is<Str>())
        return thread.raise(Exc::TypeError, "sum() can't sum strings [use ''.join(seq) instead]");
    Owned iterator = TRY(get_iterator(thread, iterable));
    Owned total = start;
    auto add_number = [&](Value item) {
        if (total.is_small_int() && (item.is_small_int() || item.is_bool()))
            total = make_int(thread, total.as_small_int() + (item.is_bool() ? item.as_bool() : item.as_small_int()));
        else if (total.is_small_float() && item.is_small_float())
            total = make_float(thread, total.as_small_float() + item.as_small_float());
        else
            return false;
        return true;
    };
    while (Owned item = TRY(drain(thread, iterator, add_number))) {
        total = TRY(binary(thread, BinaryOp::Add, total, item));
        TRY(thread.poll());
    }
    return total;
}

struct Extremes {
    const MethodDef* min;
    const MethodDef* max;
};

// Python 3's, without the default.
template <const MethodDef* Extremes::* Which>
Result<Owned> call_extreme(Thread& thread, const Value* bound, const MethodDef&) {
    return call_definition(thread, *(thread.state<Extremes>().*Which), bound[0], bound[1], Value{});
}
template <FixedString Text, auto Which>
consteval MethodDef extreme(const char* doc) {
    return {Text.text, doc, call_extreme<Which>, parse_signature(Text.text), MethodDef::Binding::Instance};
}

Result<Ref<List>> builtin_sorted(Thread& thread, Value iterable, Value comparison, Value key, bool reverse) {
    Ref<List> items = TRY(List::from_iterable(thread, iterable));
    TRY(sort_list(thread, *items, comparison, key, reverse));
    return items;
}

constexpr MethodDef functions[] = {
    method<"filter(function, sequence, /)", builtin_filter>(
        "Keeps the items for which the function is true: in a string or tuple if given one, else in a list."),
    method<"map(*args, **kwargs)", builtin_map>("Lists a function's results on the items of one or more iterables."),
    extreme<"max(*args, key=None)", &Extremes::max>(
        "Gives the largest of an iterable's items, or of several arguments."),
    extreme<"min(*args, key=None)", &Extremes::min>(
        "Gives the smallest of an iterable's items, or of several arguments."),
    method<"range(first, stop=<unset>, step=1, /)", builtin_range>(
        "Lists evenly spaced integers, leaving out the end."),
    method<"reduce(function, sequence, initial=<unset>, /)", reduce_items>(
        "Folds the items into one value, from the left."),
    method<"sorted(iterable, cmp=None, key=None, reverse=False)", builtin_sorted>("Lists the items in order."),
    method<"sum(sequence, start=0, /)", builtin_sum>("Adds the items to start."),
    method<"zip(*args, **kwargs)", builtin_zip>("Lists tuples of corresponding items, as far as the shortest goes."),
};

}  // namespace

Result<Owned> reduce_items(Thread& thread, Value function, Value iterable, Value initial) {
    Ref<Tuple> iterators = TRY(iterators_for(thread, {&iterable, 1}, "reduce() arg {} must support iteration", 2));
    Owned result = initial;
    while (Owned item = TRY(draw(thread, (*iterators)[0]))) {
        result = result ? TRY(call(thread, function, result, item)) : std::move(item);
        TRY(thread.poll());
    }
    if (!result)
        return thread.raise(Exc::TypeError, "reduce() of empty sequence with no initial value");
    return result;
}

Result<void> add_iteration_functions(Thread& thread, Module& module) {
    auto inherited = [&](const char* name) { return module.globals().get_name(thread, name).as<NativeFunction>().def; };
    thread.state<Extremes>() = {inherited("min"), inherited("max")};
    return add_functions(thread, module, functions);
}

}  // namespace pycore::python2

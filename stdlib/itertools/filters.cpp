// The tools that pass on some of an iterator's items, or a function of each.
#include "tools.h"

namespace pycore::itertools {
namespace {

// A tool that is made from a function and an iterable.
template <class Tool>
struct Applying : Object {
    void trace(Tracer& tracer) { tracer(function, iterator); }

    static Result<Owned> create(Thread& thread, Type& cls, Args args) {
        TRY(check_new_arguments(thread, thread.type<Tool>(), cls, args, 2, 2));
        Owned source = TRY(get_iterator(thread, args[1]));
        Ref<Tool> tool = make_as<Tool>(thread, cls);
        tool->function = args[0];
        tool->iterator = std::move(source);
        return tool;
    }

    Result<bool> accepts(Thread& thread, Value item) const {
        return is_true(thread, TRY(call(thread, function, item)));
    }
    Owned reduce(Thread& thread, Value state = {}) const {
        return reduction(thread, *this, pack(thread, function, iterator), state);
    }

    Owned function;
    Owned iterator;
};

// One whose behaviour changes at the first item that fails the test.
template <class Tool>
struct Switching : Applying<Tool> {
    Owned reduce(Thread& thread) const { return Applying<Tool>::reduce(thread, Value::small_int(has_switched)); }
    Result<void> restore(Thread& thread, Value state) {
        has_switched = TRY(is_true(thread, state));
        return {};
    }

    bool has_switched = false;
};

struct DropWhile : Switching<DropWhile> {
    static const TypeSpec spec;

    Result<Owned> next(Thread& thread) {
        while (Owned item = TRY(draw(thread, iterator))) {
            if (has_switched || !TRY(accepts(thread, item))) {
                has_switched = true;
                return item;
            }
            TRY(thread.poll());
        }
        return Owned{};
    }
};

constexpr MethodDef dropwhile_methods[] = {positional_new<DropWhile>, reduce_method<DropWhile>,
                                           setstate_method<DropWhile>};
constinit const TypeSpec DropWhile::spec = tool_spec<DropWhile>(
    "itertools.dropwhile", dropwhile_methods,
    "dropwhile(predicate, iterable, /)\n--\n\nYields the items from the first that fails the test.");

struct TakeWhile : Switching<TakeWhile> {
    static const TypeSpec spec;

    Result<Owned> next(Thread& thread) {
        Owned item = has_switched ? Owned{} : TRY(draw(thread, iterator));
        if (!item || TRY(accepts(thread, item)))
            return item;
        has_switched = true;
        return Owned{};
    }
};

constexpr MethodDef takewhile_methods[] = {positional_new<TakeWhile>, reduce_method<TakeWhile>,
                                           setstate_method<TakeWhile>};
constinit const TypeSpec TakeWhile::spec = tool_spec<TakeWhile>(
    "itertools.takewhile", takewhile_methods,
    "takewhile(predicate, iterable, /)\n--\n\nYields the items before the first that fails the test.");

struct FilterFalse : Applying<FilterFalse> {
    static const TypeSpec spec;

    Result<Owned> next(Thread& thread) {
        while (Owned item = TRY(draw(thread, iterator))) {
            if (!TRY(function.is_none() ? is_true(thread, item) : accepts(thread, item)))
                return item;
            TRY(thread.poll());
        }
        return Owned{};
    }
};

constexpr MethodDef filterfalse_methods[] = {positional_new<FilterFalse>, reduce_method<FilterFalse>};
constinit const TypeSpec FilterFalse::spec =
    tool_spec<FilterFalse>("itertools.filterfalse", filterfalse_methods,
                           "filterfalse(function, iterable, /)\n--\n\nYields the items for which the function is "
                           "false, or with None the false ones.");

struct StarMap : Applying<StarMap> {
    static const TypeSpec spec;

    Result<Owned> next(Thread& thread) {
        // A pair need not become a tuple.
        if (auto next_pair = type_of(thread, iterator).slots.next_pair) {
            TRY(thread.check_stack());
            Owned first, second;
            Result<PairStep> step = next_pair(thread, iterator, first, second);
            if (step.failed())
                return thread.catch_exception(Exc::StopIteration) ? Result<Owned>{Owned{}} : Raised{};
            if (step.value() != PairStep::Declined)
                return step.value() == PairStep::Produced ? call(thread, function, first, second) : Owned{};
        }
        Owned item = TRY(draw(thread, iterator));
        if (!item)
            return item;
        Ref<Tuple> arguments = TRY(Tuple::from_iterable(thread, item));
        return call_with(thread, function, arguments->values());
    }
};

constexpr MethodDef starmap_methods[] = {positional_new<StarMap>, reduce_method<StarMap>};
constinit const TypeSpec StarMap::spec =
    tool_spec<StarMap>("itertools.starmap", starmap_methods,
                       "starmap(function, iterable, /)\n--\n\nYields function(*item) for each item.");

struct Compress : Object {
    static const TypeSpec spec;

    Compress(Owned items, Owned choices) : data{std::move(items)}, selectors{std::move(choices)} {}
    void trace(Tracer& tracer) { tracer(data, selectors); }

    static Result<Owned> create(Thread& thread, Type& cls, Value data, Value selectors) {
        Owned items = TRY(get_iterator(thread, data));
        return make_as<Compress>(thread, cls, items, TRY(get_iterator(thread, selectors)));
    }

    Result<Owned> next(Thread& thread) {
        while (Owned item = TRY(draw(thread, data))) {
            Owned selector = TRY(draw(thread, selectors));
            if (!selector)
                break;
            if (TRY(is_true(thread, selector)))
                return item;
            TRY(thread.poll());
        }
        return Owned{};
    }

    Owned reduce(Thread& thread) const { return reduction(thread, *this, pack(thread, data, selectors)); }

    Owned data;
    Owned selectors;
};

constexpr MethodDef compress_methods[] = {method<"__new__(cls, /, data, selectors)", Compress::create>(new_doc),
                                          reduce_method<Compress>};
constinit const TypeSpec Compress::spec =
    tool_spec<Compress>("itertools.compress", compress_methods,
                        "compress(data, selectors)\n--\n\nYields the items whose selectors are true.");

struct ISlice : Object {
    static const TypeSpec spec;
    static constexpr Index endless = -1;
    static constexpr Index invalid = -2;

    ISlice(Owned source, Index first, Index last, Index stride)
        : iterator{std::move(source)}, wanted{first}, stop{last}, step{stride} {}
    void trace(Tracer& tracer) { tracer(iterator); }

    static Index read_bound(Thread& thread, Value bound, Index if_none) {
        if (bound.is_none())
            return if_none;
        Result<Index> index = to_index(thread, bound);
        if (index.failed())
            thread.take_exception();
        return index.ok() && index.value() >= 0 ? index.value() : invalid;
    }

    static Result<Owned> create(Thread& thread, Type& cls, Args args) {
        TRY(check_new_arguments(thread, thread.type<ISlice>(), cls, args, 2, 4));
        Index start = args.count > 2 ? read_bound(thread, args[1], 0) : 0;
        Index stop = read_bound(thread, args[args.count > 2 ? 2 : 1], endless);
        if (start == invalid || stop == invalid)
            return thread.raise(Exc::ValueError, "{} for islice() must be None or an integer: 0 <= x <= sys.maxsize.",
                                stop == invalid ? "Stop argument" : "Indices");
        Index step = args.count == 4 ? read_bound(thread, args[3], 1) : 1;
        if (step < 1)
            return thread.raise(Exc::ValueError, "Step for islice() must be a positive integer or None.");
        return make_as<ISlice>(thread, cls, TRY(get_iterator(thread, args[0])), start, stop, step);
    }

    // Gives false if the source ends first.
    [[gnu::noinline]] Result<bool> skip_unwanted(Thread& thread, Value source) {
        for (; drawn < wanted; ++drawn) {
            if (!TRY(draw(thread, source)))
                return false;
            TRY(thread.poll());
        }
        return true;
    }

    PYCORE_INLINE Result<Owned> draw_wanted(Thread& thread, Value source) {
        if ((drawn < wanted && !TRY(skip_unwanted(thread, source))) || (stop != endless && drawn >= stop))
            return Owned{};
        ++drawn;
        Index limit = stop == endless ? INT64_MAX : stop;
        wanted = step > limit - wanted ? limit : wanted + step;
        return draw(thread, source);
    }

    Result<Owned> next(Thread& thread) {
        if (!iterator)
            return Owned{};
        Result<Owned> item = draw_wanted(thread, Owned{iterator});
        if (!item.value())
            iterator = Owned{};
        return item;
    }

    Owned reduce(Thread& thread) const {
        if (!iterator)
            return reduction(thread, *this, pack(thread, make<ListIterator>(thread, make<List>(thread)), 0),
                             Value::small_int(0));
        Owned last = stop == endless ? Owned{None} : make_int(thread, stop);
        return reduction(thread, *this, pack(thread, iterator, wanted, last, step), make_int(thread, drawn));
    }

    Result<void> restore(Thread& thread, Value state) {
        drawn = TRY(to_index(thread, state));
        return {};
    }

    Owned iterator;  // Empty once exhausted.
    Index wanted;    // The position of the next item to yield.
    Index stop;
    Index step;
    Index drawn = 0;
};

constexpr MethodDef islice_methods[] = {positional_new<ISlice>, reduce_method<ISlice>, setstate_method<ISlice>};
constinit const TypeSpec ISlice::spec = tool_spec<ISlice>(
    "itertools.islice", islice_methods,
    "islice(iterable, stop)\nislice(iterable, start, stop[, step])\n\nYields the items that a slice would select.");

}  // namespace

Owned reduce_without_first(Thread& thread, Value iterator) {
    return pack(thread, thread.type<ISlice>(), pack(thread, iterator, 1, None));
}

Result<void> add_filters(Thread& thread, Module& module) {
    return add_tools<Compress, DropWhile, FilterFalse, ISlice, StarMap, TakeWhile>(thread, module);
}

}  // namespace pycore::itertools

// The tools that put items together: accumulate, batched, chain, pairwise and zip_longest.
#include "tools.h"

namespace pycore::itertools {
namespace {

struct Accumulate : Object {
    static const TypeSpec spec;

    Accumulate(Owned source, Owned combine, Owned first)
        : iterator{std::move(source)}, function{std::move(combine)}, initial{std::move(first)} {}
    void trace(Tracer& tracer) { tracer(iterator, function, initial, total); }

    static Result<Owned> create(Thread& thread, Type& cls, Value iterable, Value function, Value initial) {
        return make_as<Accumulate>(thread, cls, TRY(get_iterator(thread, iterable)), function, initial);
    }

    Result<Owned> next(Thread& thread) {
        if (!initial.is_none())
            return total = std::exchange(initial, None);
        Owned item = TRY(draw(thread, iterator));
        if (!item)
            return item;
        if (Owned previous = total)
            item = TRY(function.is_none() ? binary(thread, BinaryOp::Add, previous, item)
                                          : call(thread, function, previous, item));
        total = item;
        return item;
    }

    Result<Owned> reduce(Thread& thread) const {
        if (!initial.is_none())
            return reduction(thread, *this,
                             pack(thread, TRY(chain_of(thread, pack(thread, initial), iterator)), function), None);
        if (!total.is_none())
            return reduction(thread, *this, pack(thread, iterator, function), total.or_none());
        // A state of None would read as no total, so the total goes in as an item that is then skipped.
        Owned items = TRY(chain_of(thread, pack(thread, total), iterator));
        return reduce_without_first(thread, TRY(call(thread, type_of(thread, *this), items, function)));
    }

    Result<void> restore(Thread&, Value state) {
        total = state;
        return {};
    }

    Owned iterator;
    Owned function;
    Owned initial;  // None once yielded.
    Owned total;
};

constexpr MethodDef accumulate_methods[] = {
    method<"__new__(cls, /, iterable, func=None, *, initial=None)", Accumulate::create>(new_doc),
    reduce_method<Accumulate>,
    setstate_method<Accumulate>,
};
constinit const TypeSpec Accumulate::spec =
    tool_spec<Accumulate>("itertools.accumulate", accumulate_methods,
                          "accumulate(iterable, func=None, *, initial=None)\n--\n\nYields running sums, or the running "
                          "results of a function.");

struct Batched : Object {
    static const TypeSpec spec;

    Batched(Owned source, Index size, bool strict) : iterator{std::move(source)}, batch_size{size}, is_strict{strict} {}
    void trace(Tracer& tracer) { tracer(iterator); }

    static Result<Owned> create(Thread& thread, Type& cls, Value iterable, Index size, bool strict) {
        if (size < 1)
            return thread.raise(Exc::ValueError, "n must be at least one");
        return make_as<Batched>(thread, cls, TRY(get_iterator(thread, iterable)), size, strict);
    }

    Result<Owned> draw_batch(Thread& thread, Value source) const {
        Ref<Tuple> batch = TRY(Tuple::with_length(thread, batch_size));
        Index count = 0;
        while (count < batch_size && (batch->items()[count] = TRY(draw(thread, source))))
            ++count;
        if (count == batch_size)
            return batch;
        if (count == 0)
            return Owned{};
        if (is_strict)
            return thread.raise(Exc::ValueError, "batched(): incomplete batch");
        return Tuple::from(thread, batch->values().first(count));
    }

    Result<Owned> next(Thread& thread) {
        if (!iterator)
            return Owned{};
        Result<Owned> batch = draw_batch(thread, Owned{iterator});
        if (!batch.value())
            iterator = Owned{};
        return batch;
    }

    Owned iterator;  // Empty once exhausted.
    Index batch_size;
    bool is_strict;
};

constexpr MethodDef batched_methods[] = {
    method<"__new__(cls, /, iterable, n, *, strict=False)", Batched::create>(new_doc)};
constinit const TypeSpec Batched::spec = tool_spec<Batched>(
    "itertools.batched", batched_methods,
    "batched(iterable, n, *, strict=False)\n--\n\nYields tuples of n items. The last may be shorter, unless strict.");

struct Chain : Object {
    static const TypeSpec spec;

    explicit Chain(Owned iterables) : sources{std::move(iterables)} {}
    void trace(Tracer& tracer) { tracer(sources, active); }

    static Result<Owned> from_iterable(Thread& thread, Type& cls, Value iterables) {
        return make_as<Chain>(thread, cls, TRY(get_iterator(thread, iterables)));
    }

    static Result<Owned> create(Thread& thread, Type& cls, Args args) {
        TRY(check_new_arguments(thread, thread.type<Chain>(), cls, args, 0));
        return from_iterable(thread, cls, TRY(Tuple::from(thread, args.positional())));
    }

    Result<Owned> next(Thread& thread) {
        while (sources) {
            if (active) {
                if (Owned item = TRY(draw(thread, Owned{active})))
                    return item;
                active = Owned{};
                TRY(thread.poll());
                continue;
            }
            Result<Owned> following = draw(thread, Owned{sources});
            if (following.value())
                following = get_iterator(thread, following.value());
            if (!following.value()) {
                sources = Owned{};
                return following;
            }
            active = std::move(following).take();
        }
        return Owned{};
    }

    Owned reduce(Thread& thread) const {
        Ref<Tuple> state = !sources ? nullptr : active ? pack(thread, sources, active) : pack(thread, sources);
        return reduction(thread, *this, Tuple::empty(thread), state);
    }

    Result<void> restore(Thread& thread, Value state) {
        Values parts = TRY(unpack_state(thread, state, 1, 2));
        if (!is_iterator(thread, parts.front()) || !is_iterator(thread, parts.back()))
            return thread.raise(Exc::TypeError, "Arguments must be iterators.");
        sources = parts[0];
        active = parts.size() == 2 ? parts[1] : Value{};
        return {};
    }

    Owned sources;  // Empty once exhausted.
    Owned active;
};

constexpr MethodDef chain_methods[] = {
    positional_new<Chain>,
    class_method<"from_iterable(cls, iterable, /)", Chain::from_iterable>(
        "Chains the iterables that an iterable yields."),
    reduce_method<Chain>,
    setstate_method<Chain>,
    generic_class_getitem,
};
constinit const TypeSpec Chain::spec = tool_spec<Chain>(
    "itertools.chain", chain_methods, "chain(*iterables)\n--\n\nYields the items of each iterable in turn.");

struct Pairwise : Object {
    static const TypeSpec spec;

    explicit Pairwise(Owned source) : iterator{std::move(source)} {}
    void trace(Tracer& tracer) { tracer(iterator, previous); }

    static Result<Owned> create(Thread& thread, Type& cls, Args args) {
        TRY(check_new_arguments(thread, thread.type<Pairwise>(), cls, args, 1, 1));
        return make_as<Pairwise>(thread, cls, TRY(get_iterator(thread, args[0])));
    }

    // The end, or an error, finishes the iterator for good.
    Result<Owned> advance(Thread& thread) {
        Result<Owned> item = iterator ? draw(thread, Owned{iterator}) : Owned{};
        if (!item.value())
            iterator = Owned{};
        previous = item.value();
        return item;
    }

    Result<Owned> next(Thread& thread) {
        Owned first = previous ? previous : TRY(advance(thread));
        Owned second = TRY(advance(thread));
        return second ? Owned{pair_of(thread, std::move(first), std::move(second))} : Owned{};
    }

    Owned iterator;  // Empty once exhausted.
    Owned previous;
};

constexpr MethodDef pairwise_methods[] = {positional_new<Pairwise>};
constinit const TypeSpec Pairwise::spec = tool_spec<Pairwise>(
    "itertools.pairwise", pairwise_methods, "pairwise(iterable, /)\n--\n\nYields each pair of neighbouring items.");

struct ZipLongest : Object {
    static const TypeSpec spec;

    ZipLongest(Ref<Tuple> sources, Owned fill)
        : iterators{std::move(sources)}, filler{std::move(fill)}, active_count{iterators->size} {}
    void trace(Tracer& tracer) { tracer(iterators, filler); }

    static Result<Owned> create(Thread& thread, Type& cls, Args iterables, Value fill) {
        return make_as<ZipLongest>(thread, cls, TRY(iterators_of(thread, iterables.positional())), fill);
    }

    Result<Owned> next(Thread& thread) {
        if (active_count <= 0)
            return Owned{};
        Ref<Tuple> items = TRY(Tuple::with_length(thread, iterators->size));
        for (Index at = 0; at < iterators->size; ++at) {
            Owned& source = iterators->items()[at];
            Result<Owned> item = source.is_none() ? filler : draw(thread, Owned{source});
            if (!item.value() && (item.failed() || --active_count <= 0)) {
                active_count = 0;
                return item;
            }
            if (!item.value())
                source = None;
            items->items()[at] = item.value() ? std::move(item).take() : filler;
        }
        return items;
    }

    Result<Owned> reduce(Thread& thread) const {
        Ref<Tuple> sources = TRY(Tuple::from(thread, iterators->values()));
        for (Owned& source : std::span{sources->items(), sources->values().size()}) {
            if (source.is_none())
                source = Tuple::empty(thread);
        }
        return reduction(thread, *this, sources, filler);
    }

    Result<void> restore(Thread&, Value state) {
        filler = state;
        return {};
    }

    Ref<Tuple> iterators;  // None for each that is exhausted.
    Owned filler;
    Index active_count;
};

constexpr MethodDef zip_longest_methods[] = {
    method<"__new__(cls, /, *iterables, fillvalue=None)", ZipLongest::create>(new_doc),
    reduce_method<ZipLongest>,
    setstate_method<ZipLongest>,
};
constinit const TypeSpec ZipLongest::spec =
    tool_spec<ZipLongest>("itertools.zip_longest", zip_longest_methods,
                          "zip_longest(*iterables, fillvalue=None)\n--\n\nYields tuples of one item from each "
                          "iterable, until the longest ends.");

}  // namespace

Result<Owned> chain_of(Thread& thread, Value first, Value second) {
    return Chain::from_iterable(thread, thread.type<Chain>(), pack(thread, first, second));
}

Result<void> add_combiners(Thread& thread, Module& module) {
    return add_tools<Accumulate, Batched, Chain, Pairwise, ZipLongest>(thread, module);
}

}  // namespace pycore::itertools

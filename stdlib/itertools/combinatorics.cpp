// product, permutations and the two kinds of combinations. Each steps a vector of positions in its pools.
#include <algorithm>
#include <numeric>

#include "tools.h"

namespace pycore::itertools {
namespace {

using Positions = std::vector<Index>;

Result<Ref<Tuple>> to_tuple(Thread& thread, const Positions& positions) {
    Ref<Tuple> tuple = TRY(Tuple::with_length(thread, std::ssize(positions)));
    std::ranges::transform(positions, tuple->items(), Value::small_int);
    return tuple;
}

// Reads pickled positions, and holds each between `lowest` and `highest(at)`.
template <class Highest>
Result<void> read_positions(Thread& thread, Value state, Positions& positions, Index lowest, Highest highest) {
    if (!state.is<Tuple>() || state.as<Tuple>().size != std::ssize(positions))
        return thread.raise(Exc::ValueError, "invalid arguments");
    for (Index at = 0; at < std::ssize(positions); ++at)
        positions[at] = std::max(lowest, std::min(TRY(to_index(thread, state.as<Tuple>()[at])), highest(at)));
    return {};
}

// A Tool has advance(), which gives false at the end, item_at(), arguments(), save() and load().
template <class Tool>
struct Arranger : Object {
    enum class Stage : uint8_t { Unstarted, Running, Finished };

    void trace(Tracer& tracer) { tracer(pool); }
    Tool& tool() { return static_cast<Tool&>(*this); }

    // A tool that is `is_empty` yields nothing, and so needs no positions.
    static Result<Ref<Tool>> start(Thread& thread, Type& cls, Ref<Tuple> items, Index width, Index position_count,
                                   bool is_empty) {
        if (width < 0)
            return thread.raise(Exc::ValueError, "r must be non-negative");
        TRY(check_allocation(thread, std::max(width, position_count), sizeof(Index)));
        Ref<Tool> tool = make_as<Tool>(thread, cls);
        tool->pool = std::move(items);
        tool->width = width;
        tool->positions.resize(is_empty ? 0 : position_count);
        tool->stage = is_empty ? Stage::Finished : Stage::Unstarted;
        return tool;
    }

    Result<Owned> next(Thread& thread) {
        if (stage == Stage::Finished || (stage == Stage::Running && !tool().advance())) {
            stage = Stage::Finished;
            return Owned{};
        }
        stage = Stage::Running;
        if (width == 0)
            return Tuple::empty(thread);
        auto items = Ref<Tuple>::adopt(TRY(allocate_tuple(thread, width)));
        for (Index at = 0, count = width; at < count; ++at)
            new (items->items() + at) Owned{tool().item_at(at)};
        return items;
    }

    Value item_at(Index at) const { return (*pool)[positions[at]]; }
    Ref<Tuple> arguments(Thread& thread) const {
        return stage == Stage::Finished ? pack(thread, Tuple::empty(thread), 1) : pack(thread, pool, width);
    }
    Result<Ref<Tuple>> save(Thread& thread) const { return to_tuple(thread, positions); }

    Result<Owned> reduce(Thread& thread) {
        return reduction(thread, *this, tool().arguments(thread),
                         stage == Stage::Running ? TRY(tool().save(thread)) : nullptr);
    }

    Result<void> restore(Thread& thread, Value state) {
        if (stage == Stage::Finished)
            return {};
        TRY(tool().load(thread, state));
        stage = Stage::Running;
        return {};
    }

    Ref<Tuple> pool;
    Positions positions;
    Index width = 0;  // Of each tuple yielded.
    Stage stage = Stage::Unstarted;
};

// Its pool is a tuple of pools, one for each place.
struct Product : Arranger<Product> {
    static const TypeSpec spec;

    static Result<Owned> create(Thread& thread, Type& cls, Args iterables, Index repeat) {
        if (repeat < 0)
            return thread.raise(Exc::ValueError, "repeat argument cannot be negative");
        auto count = static_cast<Index>(repeat == 0 ? 0 : iterables.count);
        if (count > 0 && repeat > INT64_MAX / Index{sizeof(Index)} / count)
            return thread.raise(Exc::OverflowError, "repeat argument too large");
        Ref<Tuple> pools = TRY(Tuple::with_length(thread, count * repeat));
        for (Index at = 0; at < pools->size; ++at)
            pools->items()[at] =
                at < count ? Owned{TRY(Tuple::from_iterable(thread, iterables[at]))} : pools->items()[at - count];
        bool is_empty = std::ranges::any_of(pools->values(), [](Value pool) { return pool.as<Tuple>().size == 0; });
        return start(thread, cls, pools, pools->size, pools->size, is_empty);
    }

    const Tuple& pool_at(Index at) const { return (*pool)[at].as<Tuple>(); }
    Value item_at(Index at) const { return pool_at(at)[positions[at]]; }

    bool advance() {
        for (Index at = width; at-- > 0; positions[at] = 0) {
            if (++positions[at] < pool_at(at).size)
                return true;
        }
        return false;
    }

    Ref<Tuple> arguments(Thread& thread) const {
        return stage == Stage::Finished ? pack(thread, Tuple::empty(thread)) : pool;
    }
    Result<void> load(Thread& thread, Value state) {
        return read_positions(thread, state, positions, 0, [&](Index at) { return pool_at(at).size - 1; });
    }
};

constexpr MethodDef product_methods[] = {
    method<"__new__(cls, /, *iterables, repeat=1)", Product::create>(new_doc),
    reduce_method<Product>,
    setstate_method<Product>,
};
constinit const TypeSpec Product::spec =
    tool_spec<Product>("itertools.product", product_methods,
                       "product(*iterables, repeat=1)\n--\n\nYields every tuple of one item from each iterable.");

// Each position is at least `Gap` beyond the one before: 1 without replacement, and 0 with it.
template <Index Gap>
struct Combinations : Arranger<Combinations<Gap>> {
    static const TypeSpec spec;

    static Result<Owned> create(Thread& thread, Type& cls, Value iterable, Index width) {
        Ref<Tuple> items = TRY(Tuple::from_iterable(thread, iterable));
        bool is_empty = Gap == 1 ? width > items->size : width > 0 && items->size == 0;
        Ref<Combinations> tool = TRY(Combinations::start(thread, cls, items, width, width, is_empty));
        if (!is_empty)
            tool->lowest_after(0);
        return tool;
    }

    Index highest_at(Index at) const { return this->pool->size - 1 - (this->width - 1 - at) * Gap; }

    void lowest_after(Index at) {
        while (++at < this->width)
            this->positions[at] = this->positions[at - 1] + Gap;
    }

    bool advance() {
        for (Index at = this->width; at-- > 0;) {
            if (this->positions[at] < highest_at(at)) {
                ++this->positions[at];
                lowest_after(at);
                return true;
            }
        }
        return false;
    }

    Result<void> load(Thread& thread, Value state) {
        return read_positions(thread, state, this->positions, 0, [&](Index at) { return highest_at(at); });
    }
};

template <Index Gap>
constexpr MethodDef combinations_methods[] = {
    method<"__new__(cls, /, iterable, r)", Combinations<Gap>::create>(new_doc),
    reduce_method<Combinations<Gap>>,
    setstate_method<Combinations<Gap>>,
};
template <Index Gap>
constinit const TypeSpec Combinations<Gap>::spec = tool_spec<Combinations<Gap>>(
    Gap == 1 ? "itertools.combinations" : "itertools.combinations_with_replacement", combinations_methods<Gap>,
    Gap == 1 ? "combinations(iterable, r)\n--\n\nYields every choice of r items, in their order."
             : "combinations_with_replacement(iterable, r)\n--\n\nYields every choice of r items, in their order, with "
               "repeats.");

struct Permutations : Arranger<Permutations> {
    static const TypeSpec spec;

    static Result<Owned> create(Thread& thread, Type& cls, Value iterable, Value wanted) {
        Ref<Tuple> items = TRY(Tuple::from_iterable(thread, iterable));
        if (!wanted.is_none() && !is_int(wanted))
            return thread.raise(Exc::TypeError, "Expected int as r");
        Index width = wanted.is_none() ? items->size : TRY(convert<Index>(thread, wanted, {}));
        Ref<Permutations> tool = TRY(start(thread, cls, items, width, items->size, width > items->size));
        std::iota(tool->positions.begin(), tool->positions.end(), 0);
        tool->choices_left.reserve(std::min(width, items->size));
        for (Index at = 0; at < std::min(width, items->size); ++at)
            tool->choices_left.push_back(items->size - at);
        return tool;
    }

    bool advance() {
        for (Index at = width; at-- > 0;) {
            if (--choices_left[at] > 0) {
                std::swap(positions[at], positions[pool->size - choices_left[at]]);
                return true;
            }
            for (Index moved = at + 1; moved < pool->size; ++moved)
                std::swap(positions[moved - 1], positions[moved]);
            choices_left[at] = pool->size - at;
        }
        return false;
    }

    Result<Ref<Tuple>> save(Thread& thread) const {
        Ref<Tuple> order = TRY(to_tuple(thread, positions));
        return pack(thread, order, TRY(to_tuple(thread, choices_left)));
    }

    Result<void> load(Thread& thread, Value state) {
        Values parts = TRY(unpack_state(thread, state, 2, 2));
        TRY(read_positions(thread, parts[0], positions, 0, [&](Index) { return pool->size - 1; }));
        return read_positions(thread, parts[1], choices_left, 1, [&](Index at) { return pool->size - at; });
    }

    Positions choices_left;  // For each place, counting the item that is in it.
};

constexpr MethodDef permutations_methods[] = {
    method<"__new__(cls, /, iterable, r=None)", Permutations::create>(new_doc),
    reduce_method<Permutations>,
    setstate_method<Permutations>,
};
constinit const TypeSpec Permutations::spec =
    tool_spec<Permutations>("itertools.permutations", permutations_methods,
                            "permutations(iterable, r=None)\n--\n\nYields every ordering of r of the items.");

}  // namespace

Result<void> add_combinatorics(Thread& thread, Module& module) {
    return add_tools<Combinations<1>, Combinations<0>, Permutations, Product>(thread, module);
}

}  // namespace pycore::itertools

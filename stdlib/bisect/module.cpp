// The _bisect module.
#include "pycore/api.h"
#include "pycore/items.h"

namespace pycore {
namespace {

// Of any items that equal the one sought.
enum class Side : bool { Left, Right };

PYCORE_INLINE Result<Owned> item_at(Thread& thread, Value sequence, Index position) {
    if (sequence.is_exact<List>() && position < sequence.as<List>().size) [[likely]]
        return sequence.as<List>()[position];
    return get_item(thread, sequence, make_int(thread, position));
}

template <Side Which>
Result<Index> bisect(Thread& thread, Value sequence, Value sought, Index low, std::optional<Index> limit, Value key) {
    if (low < 0)
        return thread.raise(Exc::ValueError, "lo must be non-negative");
    if (sequence.is_exact<Dict>())
        return thread.raise(Exc::TypeError, "dict is not a sequence");
    Index high = limit && *limit != -1 ? *limit : TRY(length(thread, sequence));
    while (low < high) {
        Index middle = low + (high - low) / 2;
        Owned item = TRY(item_at(thread, sequence, middle));
        if (!key.is_none())
            item = TRY(call(thread, key, item));
        bool is_after =
            Which == Side::Left ? TRY(item_less(thread, item, sought)) : !TRY(item_less(thread, sought, item));
        low = is_after ? middle + 1 : low;
        high = is_after ? high : middle;
    }
    return low;
}

template <Side Which>
Result<void> insort(Thread& thread, Value sequence, Value item, Index low, std::optional<Index> limit, Value key) {
    Owned sought = key.is_none() ? Owned{item} : TRY(call(thread, key, item));
    Index position = TRY(bisect<Which>(thread, sequence, sought, low, limit, key));
    if (sequence.is_exact<List>())
        return sequence.as<List>().insert(thread, position, item);
    TRY(call_method(thread, sequence, thread.name<"insert">(), make_int(thread, position), item));
    return {};
}

constexpr MethodDef functions[] = {
    method<"bisect_left(a, x, lo=0, hi=None, *, key=None)", bisect<Side::Left>>(
        "Gives the position for x in a sorted sequence, before any equal items."),
    method<"bisect_right(a, x, lo=0, hi=None, *, key=None)", bisect<Side::Right>>(
        "Gives the position for x in a sorted sequence, after any equal items."),
    method<"insort_left(a, x, lo=0, hi=None, *, key=None)", insort<Side::Left>>(
        "Inserts x in a sorted sequence, before any equal items."),
    method<"insort_right(a, x, lo=0, hi=None, *, key=None)", insort<Side::Right>>(
        "Inserts x in a sorted sequence, after any equal items."),
};

constexpr ModuleSpec bisect_module{
    .name = "_bisect", .doc = "Binary search in sorted sequences.", .functions = functions};

}  // namespace

PYCORE_MODULE(bisect_module)

}  // namespace pycore

// list.sort(). One look at the keys chooses the cheapest order that sorts them as `<` would.
#include <algorithm>
#include <bit>

#include "containers/merge_sort.h"
#include "pycore/binary_steps.h"
#include "pycore/call.h"
#include "pycore/tuple_order.h"

namespace pycore {
namespace {

// Both words are borrowed.
struct Element {
    uint64_t key;  // A Value's bits, or a rank: a number that is ordered as the key is.
    uint64_t item;

    Value key_value() const { return Value::from_bits(key); }
};
using Elements = std::span<Element>;

struct InfallibleOrder {
    static bool failed() { return false; }
};

struct RankOrder : InfallibleOrder {
    static bool less(const Element& left, const Element& right) { return left.key < right.key; }
};

struct Latin1Order : InfallibleOrder {
    static bool less(const Element& left, const Element& right) {
        const Str& first = left.key_value().as<Str>();
        const Str& second = right.key_value().as<Str>();
        // Even an empty string has its terminating zero.
        if (*first.data() != *second.data())
            return *first.data() < *second.data();
        return first.bytes() < second.bytes();
    }
};

class GeneralOrder {
public:
    explicit GeneralOrder(Thread& thread) : thread_{thread} {}

    bool failed() const { return failed_; }
    PYCORE_INLINE bool less(const Element& left, const Element& right) {
        if (failed_) [[unlikely]]
            return false;
        Result<bool> answer = key_less(thread_, left.key_value(), right.key_value());
        failed_ = answer.failed();
        return answer.value();
    }

private:
    Thread& thread_;
    bool failed_ = false;
};

// For instances of one class whose __lt__ is a Python function, which need not be looked up each time.
class MethodOrder {
public:
    MethodOrder(Thread& thread, Type& type, Value method)
        : thread_{thread}, version_{version_of(thread, type)}, method_{method} {}

    bool failed() const { return failed_; }
    bool less(const Element& left, const Element& right) {
        if (failed_) [[unlikely]]
            return false;
        Result<bool> answer = ask(left.key_value(), right.key_value());
        failed_ = answer.failed();
        return answer.value();
    }

private:
    PYCORE_INLINE Result<bool> ask(Value left, Value right) {
        // A comparison may have changed the class, or the class of a key.
        if (left.object().shape->type->version != version_ || right.object().shape->type->version != version_)
            [[unlikely]]
            return item_less(thread_, left, right);
        const Value operands[] = {left, right};
        Owned answer = TRY(call_function(thread_, method_, Args{operands, 2}));
        if (answer.is_not_implemented()) [[unlikely]]
            answer = TRY(compare_after_left(thread_, CompareOp::Less, left, right));
        return is_true(thread_, answer);
    }

    Thread& thread_;
    uint64_t version_;
    Owned method_;
    bool failed_ = false;
};

// Room for elements: on the stack if they are few.
class Workspace {
public:
    Workspace() = default;
    Workspace(const Workspace&) = delete;
    Workspace& operator=(const Workspace&) = delete;
    ~Workspace() {
        if (!allocated_.empty())
            free_storage(allocated_.data(), allocated_.size_bytes());
    }

    Result<Elements> take(Thread& thread, size_t count) {
        if (count <= std::size(small_))
            return Elements{small_, count};
        return allocated_ = {static_cast<Element*>(TRY(allocate_storage(thread, count * sizeof(Element)))), count};
    }

private:
    Element small_[sorting::longest_unmerged];
    Elements allocated_;
};

template <class Order>
Result<void> merge_sort(Thread& thread, Elements elements, Order order) {
    Workspace workspace;
    Elements scratch = TRY(workspace.take(thread, elements.size() / 2));
    sorting::MergeSort{elements, scratch.data(), order}.run();
    return order.failed() ? Result<void>{Raised{}} : Result<void>{};
}

// Least significant digit first, over the bits in which the ranks, less `lowest`, can differ.
Result<void> radix_sort(Thread& thread, Elements elements, uint64_t lowest, int bits) {
    constexpr int widest_digit = 11;
    int passes = (bits + widest_digit - 1) / widest_digit;
    int digit_bits = (bits + passes - 1) / passes;
    size_t digit_count = size_t{1} << digit_bits;
    Workspace workspace;
    Elements from = elements;
    Elements to = TRY(workspace.take(thread, elements.size()));
    for (int shift = 0; shift < bits; shift += digit_bits) {
        auto digit = [&](const Element& element) { return (element.key - lowest) >> shift & (digit_count - 1); };
        size_t places[size_t{1} << widest_digit];
        std::fill_n(places, digit_count, 0);
        for (const Element& element : from)
            ++places[digit(element)];
        size_t total = 0;
        for (size_t& place : std::span{places, digit_count})
            total += std::exchange(place, total);
        for (const Element& element : from)
            to[places[digit(element)]++] = element;
        std::swap(from, to);
    }
    if (from.data() != elements.data())
        std::copy(from.begin(), from.end(), elements.begin());
    return {};
}

// Long inputs with little order to exploit go faster by radix.
template <class Rank>
Result<void> sort_by_rank(Thread& thread, Elements elements, Rank rank) {
    uint64_t lowest = ~uint64_t{0}, highest = 0, previous = 0;
    size_t descents = 0;
    for (Element& element : elements) {
        element.key = rank(element.key_value());
        lowest = std::min(lowest, element.key);
        highest = std::max(highest, element.key);
        descents += element.key < std::exchange(previous, element.key);
    }
    bool is_shuffled = std::min(descents, elements.size() - descents) > elements.size() / 16;
    auto bits = static_cast<int>(std::bit_width(highest - lowest));
    if (is_shuffled && elements.size() >= static_cast<size_t>(64 + bits * 8))
        return radix_sort(thread, elements, lowest, bits);
    return merge_sort(thread, elements, RankOrder{});
}

constexpr uint64_t sign_bit = uint64_t{1} << 63;

Result<void> sort_elements(Thread& thread, Elements elements) {
    auto all_keys = [&](auto test) {
        return std::all_of(elements.begin(), elements.end(),
                           [&](const Element& element) { return test(element.key_value()); });
    };
    if (all_keys([](Value key) { return key.is_small_int(); }))
        return sort_by_rank(thread, elements,
                            [](Value key) { return static_cast<uint64_t>(key.as_small_int()) ^ sign_bit; });
    if (all_keys([](Value key) { return is_exact_float(key) && !__builtin_isnan(float_value(key)); })) {
        return sort_by_rank(thread, elements, [](Value key) {
            auto bits = std::bit_cast<uint64_t>(float_value(key) + 0.0);  // The sum makes both zeros one.
            return bits & sign_bit ? ~bits : bits | sign_bit;
        });
    }
    if (all_keys([](Value key) { return key.is_exact<Str>() && key.as<Str>().width() == 1; }))
        return merge_sort(thread, elements, Latin1Order{});
    Type& type = type_of(thread, elements.front().key_value());
    if (Value method = type.has(IsClass) ? type.lookup(thread, thread.name<"__lt__">()) : Value{};
        method.is<Function>()) {
        if (all_keys([&](Value key) { return &type_of(thread, key) == &type; }))
            return merge_sort(thread, elements, MethodOrder{thread, type, method});
    }
    return merge_sort(thread, elements, GeneralOrder{thread});
}

// Small ints that are in order already, or few, are sorted where they lie. Gives false for anything else.
bool sort_ints_in_place(std::span<Owned> items) {
    constexpr size_t few = 8;
    if (!std::ranges::all_of(items, [](const Owned& item) { return item.is_small_int(); }))
        return false;
    if (items.size() > few)
        return std::ranges::is_sorted(items, {}, [](const Owned& item) { return item.as_small_int(); });
    for (size_t next = 1; next < items.size(); ++next) {
        for (size_t at = next; at > 0 && items[at].as_small_int() < items[at - 1].as_small_int(); --at)
            std::swap(items[at], items[at - 1]);
    }
    return true;
}

Result<void> sort_items(Thread& thread, std::span<Owned> items, Value key, bool reverse) {
    Ref<List> keys;
    if (key && !key.is_none()) {
        keys = TRY(List::with_capacity(thread, static_cast<Index>(items.size())));
        for (const Owned& item : items)
            keys->append_reserved(TRY(call(thread, key, item)));
    }
    if (items.size() < 2)
        return {};
    Workspace workspace;
    Elements elements = TRY(workspace.take(thread, items.size()));
    // Reversing before and after keeps equal items in their order.
    auto element_for = [&](size_t at) -> Element& { return elements[reverse ? items.size() - 1 - at : at]; };
    const Owned* key_values = keys ? keys->items() : items.data();
    for (size_t at = 0; at < items.size(); ++at)
        element_for(at) = {key_values[at].bits(), items[at].bits()};
    Result<void> outcome = sort_elements(thread, elements);
    for (size_t at = 0; at < items.size(); ++at)
        new (&items[at]) Owned{Owned::adopt(Value::from_bits(element_for(at).item))};
    return outcome;
}

}  // namespace

Result<void> List::sort(Thread& thread, Value key, bool reverse) {
    if ((!key || key.is_none()) && !reverse && sort_ints_in_place({storage, static_cast<size_t>(size)}))
        return {};
    // The list looks empty meanwhile, so that keys and comparisons cannot pull the items away.
    List detached;
    auto swap_contents = [&] {
        std::swap(storage, detached.storage);
        std::swap(size, detached.size);
        std::swap(capacity, detached.capacity);
    };
    swap_contents();
    Result<void> outcome = sort_items(thread, {detached.storage, static_cast<size_t>(detached.size)}, key, reverse);
    swap_contents();
    if (outcome.ok() && detached.storage)
        return thread.raise(Exc::ValueError, "list modified during sort");
    return outcome;
}

}  // namespace pycore

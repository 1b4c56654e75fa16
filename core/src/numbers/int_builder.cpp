#include "numbers/int_builder.h"
#include "pycore/semantics.h"

#include <algorithm>

namespace pycore {
namespace {

Shape& int_shape(Thread& thread) { return *thread.builtins.shapes[static_cast<size_t>(Kind::Int)]; }

Shape& wide_int_shape(Thread& thread) {
    const Type* wide = thread.state<Semantics>().wide_int;
    return wide ? *wide->instance_shape : int_shape(thread);
}

PYCORE_INLINE Result<Ref<Int>> allocate_int(Thread& thread, Shape& shape, size_t capacity) {
    if (capacity > INT32_MAX)
        return thread.raise(Exc::MemoryError);
    size_t size = sizeof(Int) + capacity * sizeof(Limb);
    bool is_plain = shape.field_count == 0 && !shape.owns_type;
    auto* memory = is_plain ? static_cast<Object*>(thread.heap.try_allocate(Heap::size_class(size, false))) : nullptr;
    if (memory) [[likely]]
        static_cast<ObjectHeader&>(*memory) = shape.new_header;
    else
        memory = TRY(allocate_variable(thread, shape, size));
    Ref<Int> number = construct_in<Int>(*memory);
    number->signed_size = 0;
    number->capacity = capacity;
    return number;
}

void set_size(Int& number, size_t count, bool negative) {
    number.signed_size = negative ? -static_cast<int32_t>(count) : static_cast<int32_t>(count);
}

Result<Owned> box_limbs(Thread& thread, Shape& shape, std::span<const Limb> limbs, bool negative) {
    Ref<Int> number = TRY(allocate_int(thread, shape, limbs.size()));
    std::copy(limbs.begin(), limbs.end(), number->limbs());
    set_size(*number, limbs.size(), negative);
    return number;
}

// The shape must have no fields.
PYCORE_INLINE Owned box_short(Thread& thread, Shape& shape, Limb low, Limb high, bool negative) {
    constexpr size_t size = sizeof(Int) + 2 * sizeof(Limb);
    auto* memory = static_cast<Object*>(thread.heap.try_allocate(Heap::size_class(size, false)));
    if (memory) [[likely]]
        static_cast<ObjectHeader&>(*memory) = shape.new_header;
    else  // A block this small comes from the heap's reserve if need be.
        memory = allocate_variable(thread, shape, size).take();
    Ref<Int> number = construct_in<Int>(*memory);
    number->capacity = 2;
    number->limbs()[0] = low;
    number->limbs()[1] = high;
    set_size(*number, high ? 2 : low != 0, negative);
    return number;
}

size_t significant_count(const Limb* limbs, size_t count) {
    while (count > 0 && limbs[count - 1] == 0)
        --count;
    return count;
}

}  // namespace

Owned int_from_magnitude(Thread& thread, DoubleLimb magnitude, bool negative) {
    auto low = static_cast<Limb>(magnitude);
    auto high = static_cast<Limb>(magnitude >> limb_bits);
    if (high == 0 && low <= static_cast<Limb>(Value::small_int_max) + negative)
        return Owned::adopt(Value::small_int(static_cast<int64_t>(negative ? -low : low)));

    Shape& shape = high == 0 && low <= Limb{INT64_MAX} + negative ? int_shape(thread) : wide_int_shape(thread);
    return box_short(thread, shape, low, high, negative);
}

Owned make_wide_int(Thread& thread, __int128 number) {
    auto bits = static_cast<DoubleLimb>(number);
    return int_from_magnitude(thread, number < 0 ? -bits : bits, number < 0);
}

Result<Owned> int_from_limbs(Thread& thread, std::span<const uint64_t> limbs, bool negative) {
    size_t count = significant_count(limbs.data(), limbs.size());
    if (count > 2)
        return box_limbs(thread, wide_int_shape(thread), limbs.first(count), negative);
    DoubleLimb high = count == 2 ? limbs[1] : 0;
    return int_from_magnitude(thread, high << limb_bits | (count ? limbs[0] : 0), negative);
}

Result<Owned> int_as(Thread& thread, Type& type, Value number) {
    bool wants_exact = &type == &thread.type(Kind::Int);
    if (wants_exact && is_exact_int(number))
        return number;
    IntView view{number};
    if (wants_exact)
        return int_from_limbs(thread, {view.limbs, view.size}, view.negative);
    if (type.has(IsWide) && view.size <= 2)
        return box_short(thread, *type.instance_shape, view.limb(0), view.limb(1), view.negative);
    return box_limbs(thread, *type.instance_shape, {view.limbs, view.size}, view.negative);
}

Result<void> check_scratch(Thread& thread, size_t limb_count) {
    constexpr size_t negligible = 1 << 15;
    constexpr size_t scratch_per_limb = 8 * sizeof(Limb);
    if (limb_count > INT32_MAX)
        return thread.raise(Exc::MemoryError);
    return limb_count < negligible ? Result<void>{} : check_allocation(thread, limb_count, scratch_per_limb);
}

Result<Limb*> IntBuilder::reserve_large() {
    large_ = TRY(allocate_int(thread_, wide_int_shape(thread_), count_));
    return large_->limbs();
}

Result<Owned> IntBuilder::finish(bool negative) {
    if (!large_)
        return int_from_limbs(thread_, {small_, count_}, negative);
    size_t count = significant_count(large_->limbs(), count_);
    if (count <= 2 || count < count_ / 2)
        return int_from_limbs(thread_, {large_->limbs(), count}, negative);
    set_size(*large_, count, negative);
    return std::move(large_);
}

}  // namespace pycore

// The item types, and the memory that holds an array's items.
#include <algorithm>
#include <cstring>

#include "array.h"
#include "pycore/semantics.h"

namespace pycore::arrays {
namespace {

template <class T>
T read(const char* item) {
    T number;
    std::memcpy(&number, item, sizeof number);
    return number;
}

template <class T>
Result<void> write(char* item, T number) {
    std::memcpy(item, &number, sizeof number);
    return {};
}

template <class T>
Result<Owned> load_number(Thread& thread, const char* item) {
    return to_python(thread, read<T>(item));
}

template <class T>
Result<void> store_float(Thread& thread, Value value, char* item) {
    return write(item, static_cast<T>(TRY(convert<double>(thread, value, {}))));
}

template <class T, FixedString TooSmall, FixedString TooLarge>
Result<void> store_integer(Thread& thread, Value value, char* item) {
    Owned number = value.is_small_int() ? Owned{value} : TRY(to_exact_int(thread, value));
    if (number.is_small_int() && std::in_range<T>(number.as_small_int())) [[likely]]
        return write(item, static_cast<T>(number.as_small_int()));
    if constexpr (sizeof(T) == 8) {
        if (T wide = 0; int_fits(number, wide))
            return write(item, wide);
    }
    return thread.raise(Exc::OverflowError, int_sign(number) < 0 ? TooSmall.view() : TooLarge.view());
}

Result<Owned> load_character(Thread& thread, const char* item) {
    auto code_point = read<CodePoint>(item);
    if (code_point <= 0x10ffff)
        return as_wide_str(thread, Str::from_code_point(thread, code_point));
    Ref<Str> digits = TRY(format(thread, make_int(thread, uint32_t{code_point}), *Str::from(thread, "x")));
    return thread.raise(Exc::ValueError, "character U+{} is not in range [U+0000; U+10ffff]", *digits);
}

Result<void> store_character(Thread& thread, Value value, char* item) {
    if (!value.is<Str>() || value.as<Str>().size != 1)
        return thread.raise(Exc::TypeError, "array item must be unicode character");
    return write(item, value.as<Str>()[0]);
}

Result<Owned> load_byte(Thread& thread, const char* item) { return Bytes::from(thread, {item, 1}); }

Result<void> store_byte(Thread& thread, Value value, char* item) {
    if (!value.is<Bytes>() || value.as<Bytes>().size != 1)
        return thread.raise(Exc::TypeError, "array item must be char");
    return write(item, *value.as<Bytes>().data());
}

template <class T, FixedString TooSmall, FixedString TooLarge = TooSmall>
consteval ItemType integer_type(const char* code) {
    auto item_class = std::is_signed_v<T> ? ItemType::Class::Signed : ItemType::Class::Unsigned;
    return {*code, item_class, sizeof(T), code, load_number<T>, store_integer<T, TooSmall, TooLarge>};
}

constexpr ItemType item_types[] = {
    integer_type<int8_t, "signed char is less than minimum", "signed char is greater than maximum">("b"),
    integer_type<uint8_t, "unsigned byte integer is less than minimum",
                 "unsigned byte integer is greater than maximum">("B"),
    {'u', ItemType::Class::Character, sizeof(CodePoint), "w", load_character, store_character},
    {'w', ItemType::Class::Character, sizeof(CodePoint), "w", load_character, store_character},
    integer_type<int16_t, "signed short integer is less than minimum", "signed short integer is greater than maximum">(
        "h"),
    integer_type<uint16_t, "unsigned short is less than minimum", "unsigned short is greater than maximum">("H"),
    integer_type<int32_t, "signed integer is less than minimum", "signed integer is greater than maximum">("i"),
    integer_type<uint32_t, "can't convert negative value to unsigned int", "unsigned int is greater than maximum">("I"),
    integer_type<int64_t, "Python int too large to convert to C long">("l"),
    integer_type<uint64_t, "can't convert negative value to unsigned int",
                 "Python int too large to convert to C unsigned long">("L"),
    integer_type<int64_t, "int too big to convert">("q"),
    integer_type<uint64_t, "can't convert negative int to unsigned", "int too big to convert">("Q"),
    {'f', ItemType::Class::Real, sizeof(float), "f", load_number<float>, store_float<float>},
    {'d', ItemType::Class::Real, sizeof(double), "d", load_number<double>, store_float<double>},
};

}  // namespace

std::span<const ItemType> ItemType::all() { return item_types; }

const ItemType* ItemType::find(CodePoint code) {
    // Only a dialect whose strings hold bytes has arrays of them.
    static constexpr ItemType bytes{'c', Class::Unsigned, 1, "c", load_byte, store_byte};
    if (code == 'c' && semantics(Thread::current()).wide_str)
        return &bytes;
    const auto* found =
        std::ranges::find(item_types, code, [](const ItemType& type) { return static_cast<CodePoint>(type.code); });
    return found == std::end(item_types) ? nullptr : found;
}

Array::~Array() {
    if (data)
        free_storage(data, capacity * type->size);
}

Result<PackedItem> Array::pack_item(Thread& thread, Value value) const {
    PackedItem item{};
    TRY(type->store(thread, value, item.bytes));
    return item;
}

void Array::put(Index position, const PackedItem& item) const {
    // A copy of a known size is one instruction.
    switch (type->size) {
    case 1:
        return void(data[position] = item.bytes[0]);
    case 2:
        return void(std::memcpy(data + position * 2, item.bytes, 2));
    case 4:
        return void(std::memcpy(data + position * 4, item.bytes, 4));
    default:
        return void(std::memcpy(data + position * 8, item.bytes, 8));
    }
}

Result<void> Array::resize(Thread& thread, Index length) {
    if (length == size)
        return {};
    if (exports > 0)
        return thread.raise(Exc::BufferError, "cannot resize an array that is exporting buffers");
    if (length > INT64_MAX / type->size / 2)
        return thread.raise(Exc::MemoryError);
    if (length > capacity || (length < size && length + 64 < capacity / 4)) {
        Index room = std::max<Index>(length > capacity ? std::max(length, capacity + capacity / 4) : length * 2, 8);
        data = static_cast<char*>(TRY(data ? resize_storage(thread, data, capacity * type->size, room * type->size)
                                           : allocate_storage(thread, room * type->size)));
        capacity = room;
    }
    size = length;
    return {};
}

Result<void> Array::splice(Thread& thread, Index start, Index stop, const char* items, Index count) {
    Index tail = size - stop;
    Index length = start + count + tail;
    if (length > size || exports > 0)
        TRY(resize(thread, length));
    if (tail > 0 && start + count != stop)
        std::memmove(at(start + count), at(stop), tail * type->size);
    if (count > 0)
        std::memcpy(at(start), items, count * type->size);
    return resize(thread, length);
}

Result<void> Array::append(Thread& thread, Value value) {
    PackedItem item = TRY(pack_item(thread, value));
    TRY(resize(thread, size + 1));
    put(size - 1, item);
    return {};
}

Result<void> Array::append_all(Thread& thread, Value iterable) {
    Owned iterator = TRY(get_iterator(thread, iterable));
    while (Owned item = TRY(draw(thread, iterator))) {
        TRY(append(thread, item));
        TRY(thread.poll());
    }
    return {};
}

}  // namespace pycore::arrays

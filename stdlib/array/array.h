#pragma once

#include "pycore/api.h"
#include "pycore/items.h"
#include "pycore/iterating.h"

namespace pycore::arrays {

// What a type code stands for.
struct ItemType {
    enum class Class : uint8_t { Unsigned, Signed, Real, Character };

    static const ItemType* find(CodePoint code);  // Or null.
    static std::span<const ItemType> all();
    std::string_view name() const { return {&code, 1}; }

    char code;
    Class item_class;
    Index size;
    const char* buffer_format;
    Result<Owned> (*load)(Thread&, const char* item);
    Result<void> (*store)(Thread&, Value value, char* item);  // May run Python code.
};

// An item that has been converted but not yet stored. Converting may resize the array, so it comes first.
struct PackedItem {
    alignas(8) char bytes[8];
};

struct Array : Object {
    static const TypeSpec spec;

    explicit Array(const ItemType& item_type) : type{&item_type} {}
    ~Array();

    char* at(Index position) const { return data + position * type->size; }
    std::string_view bytes() const { return {data, static_cast<size_t>(size * type->size)}; }
    Result<Owned> load(Thread& thread, Index position) const { return type->load(thread, at(position)); }
    Result<PackedItem> pack_item(Thread& thread, Value value) const;
    void put(Index position, const PackedItem& item) const;

    // Each raises BufferError if it would change the size of an exported array.
    Result<void> resize(Thread& thread, Index length);
    Result<void> splice(Thread& thread, Index start, Index stop, const char* items, Index count);  // Not its own items.
    Result<void> append(Thread& thread, Value value);
    Result<void> append_all(Thread& thread, Value iterable);

    const ItemType* type;
    char* data = nullptr;
    Index size = 0;
    Index capacity = 0;
    Index exports = 0;
};

void array_slots(Slots& slots);
Result<Ref<Array>> array_copy(Thread& thread, const Array& self);
Result<void> extend_with_array(Thread& thread, Array& self, const Array& other);
Result<Index> find_in(Thread& thread, const Array& array, Value item, Index start = 0,
                      Index stop = INT64_MAX);  // Or -1.
Result<Ref<List>> array_tolist(Thread& thread, const Array& self);
Result<Ref<Str>> array_tounicode(Thread& thread, const Array& self);

Result<Owned> create_array(Thread& thread, Type& cls, CodePoint code, Value initializer);
Result<Owned> array_reduce(Thread& thread, const Array& self, Value protocol);
Result<Owned> reconstruct_array(Thread& thread, Value cls, CodePoint code, int format, Value items);

}  // namespace pycore::arrays

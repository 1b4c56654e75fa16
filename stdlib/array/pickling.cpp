// A pickled array holds its bytes and the number of their machine format, so that any machine can read it.
#include <algorithm>
#include <bit>

#include "array.h"
#include "pycore/codecs.h"

namespace pycore::arrays {
namespace {

using enum ItemType::Class;

struct MachineFormat {
    bool describes(const ItemType& type) const { return item_class == type.item_class && size == type.size; }
    bool is_native() const { return size == 1 || is_big_endian == (std::endian::native == std::endian::big); }

    ItemType::Class item_class;
    Index size;
    bool is_big_endian = false;
};

// Pickles refer to these by position.
constexpr MachineFormat machine_formats[] = {
    {Unsigned, 1},  {Signed, 1},                                              //
    {Unsigned, 2},  {Unsigned, 2, true},  {Signed, 2},    {Signed, 2, true},  //
    {Unsigned, 4},  {Unsigned, 4, true},  {Signed, 4},    {Signed, 4, true},  //
    {Unsigned, 8},  {Unsigned, 8, true},  {Signed, 8},    {Signed, 8, true},  //
    {Real, 4},      {Real, 4, true},      {Real, 8},      {Real, 8, true},    //
    {Character, 2}, {Character, 2, true}, {Character, 4}, {Character, 4, true},
};

Result<Owned> convert_text(Thread& thread, const MachineFormat& format, std::string_view bytes) {
    std::string encoding = std::string{format.size == 2 ? "utf-16" : "utf-32"} + (format.is_big_endian ? "-be" : "-le");
    return decode(thread, bytes, encoding, "surrogatepass");
}

Result<Ref<Array>> convert_numbers(Thread& thread, const MachineFormat& format, std::string_view bytes) {
    auto types = ItemType::all();
    const ItemType& type =
        *std::find_if(types.rbegin(), types.rend(), [&](const ItemType& known) { return format.describes(known); });
    Ref<Array> numbers = make<Array>(thread, type);
    TRY(numbers->splice(thread, 0, 0, bytes.data(), std::ssize(bytes) / type.size));
    for (Index at = 0; !format.is_native() && at < numbers->size; ++at)
        std::reverse(numbers->at(at), numbers->at(at + 1));
    return numbers;
}

}  // namespace

Result<Owned> array_reduce(Thread& thread, const Array& self, Value protocol) {
    if (!is_int(protocol))
        return thread.raise(Exc::TypeError, "__reduce_ex__ argument should be an integer");
    Owned attributes = TRY(find_attr(thread, self, thread.name<"__dict__">()));
    Type& type = type_of(thread, self);
    if (TRY(to_index(thread, protocol)) < 3)
        return pack(thread, type, pack(thread, self.type->name(), TRY(array_tolist(thread, self))), attributes);
    auto is_own = [&](const MachineFormat& format) { return format.describes(*self.type) && format.is_native(); };
    Index format = std::ranges::find_if(machine_formats, is_own) - machine_formats;
    Ref<Tuple> arguments = pack(thread, type, self.type->name(), format, TRY(Bytes::from(thread, self.bytes())));
    return pack(thread, TRY(import_attr(thread, "array", "_array_reconstructor")), arguments, attributes);
}

Result<Owned> reconstruct_array(Thread& thread, Value cls, CodePoint code, int format_number, Value items) {
    if (!cls.is<Type>())
        return thread.raise(Exc::TypeError, "first argument must be a type object, not {}", TypeName{cls});
    if (!cls.as<Type>().is_subtype_of(thread.type<Array>()))
        return thread.raise(Exc::TypeError, "{} is not a subtype of array.array", cls.as<Type>());
    const ItemType* type = ItemType::find(code);
    if (!type)
        return thread.raise(Exc::ValueError, "second argument must be a valid type code");
    if (format_number < 0 || format_number >= std::ssize(machine_formats))
        return thread.raise(Exc::ValueError, "third argument must be a valid machine format code.");
    if (!items.is<Bytes>())
        return thread.raise(Exc::TypeError, "fourth argument should be bytes, not {}", TypeName{items});
    const MachineFormat& format = machine_formats[format_number];
    if (format.describes(*type) && format.is_native())
        return create_array(thread, cls.as<Type>(), code, items);
    if (items.as<Bytes>().size % format.size != 0)
        return thread.raise(Exc::ValueError, "string length not a multiple of item size");
    if (format.item_class == Character)
        return create_array(thread, cls.as<Type>(), code, TRY(convert_text(thread, format, items.as<Bytes>().view())));
    // Integers keep their width, which this machine may know by another code.
    Ref<Array> numbers = TRY(convert_numbers(thread, format, items.as<Bytes>().view()));
    return create_array(thread, cls.as<Type>(), format.item_class == Real ? code : numbers->type->code, numbers);
}

}  // namespace pycore::arrays

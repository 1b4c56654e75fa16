// The array module, and the methods of its type.
#include <algorithm>

#include "array.h"
#include "pycore/constructors.h"
#include "pycore/semantics.h"

namespace pycore::arrays {
namespace {

bool holds_text(const ItemType& type) { return type.item_class == ItemType::Class::Character; }

Result<void> require_text(Thread& thread, const Array& array, const char* method) {
    if (!holds_text(*array.type))
        return thread.raise(Exc::ValueError, "{}() may only be called on unicode type arrays ('u' or 'w')", method);
    return {};
}

Result<void> array_fromunicode(Thread& thread, Array& self, const Str& text) {
    TRY(require_text(thread, self, "fromunicode"));
    Index start = self.size;
    TRY(self.resize(thread, start + text.size));
    text.visit([&](auto units) { std::ranges::copy(units, reinterpret_cast<uint32_t*>(self.at(start))); });
    return {};
}

Result<void> array_frombytes(Thread& thread, Array& self, const Buffer& bytes) {
    if (bytes.item_size != 1)
        return thread.raise(Exc::TypeError, "a bytes-like object is required");
    if (bytes.size % self.type->size != 0)
        return thread.raise(Exc::ValueError, "bytes length not a multiple of item size");
    return self.splice(thread, self.size, self.size, bytes.data, bytes.size / self.type->size);
}

Result<void> array_fromlist(Thread& thread, Array& self, Value list) {
    if (!list.is<List>())
        return thread.raise(Exc::TypeError, "arg must be list");
    // Converted apart, so that a bad item leaves the array as it was.
    Ref<Array> converted = make<Array>(thread, *self.type);
    const List& items = list.as<List>();
    for (Index at = 0, count = items.size; at < count; ++at) {
        TRY(converted->append(thread, Owned{items[at]}));
        if (items.size != count)
            return thread.raise(Exc::RuntimeError, "list changed size during iteration");
    }
    return extend_with_array(thread, self, *converted);
}

Result<void> array_fromfile(Thread& thread, Array& self, Value file, Index count) {
    if (count < 0)
        return thread.raise(Exc::ValueError, "negative count");
    if (count > INT64_MAX / self.type->size)
        return thread.raise(Exc::MemoryError);
    Index wanted = count * self.type->size;
    Owned bytes = TRY(call_method(thread, file, thread.name<"read">(), make_int(thread, wanted)));
    if (!bytes.is<Bytes>())
        return thread.raise(Exc::TypeError, "read() didn't return bytes");
    TRY(array_frombytes(thread, self, TRY(Buffer::of(thread, bytes))));
    if (bytes.as<Bytes>().size != wanted)
        return thread.raise(Exc::EOFError, "read() didn't return enough bytes");
    return {};
}

Result<void> array_tofile(Thread& thread, const Array& self, Value file) {
    constexpr size_t block_size = 65536;
    for (size_t at = 0; at < self.bytes().size(); at += block_size)
        TRY(call_method(thread, file, thread.name<"write">(),
                        TRY(Bytes::from(thread, self.bytes().substr(at, block_size)))));
    return {};
}

Result<Owned> array_new(Thread& thread, Type& cls, Args args) {
    if (args.names && !overrides(thread, cls, thread.type<Array>(), thread.name<"__init__">()))
        TRY(refuse_keywords(thread, "array.array", args));
    if (args.count < 1 || args.count > 2)
        return thread.raise(Exc::TypeError, "array() takes {} ({} given)",
                            args.count < 1 ? "at least 1 argument" : "at most 2 arguments", args.count);
    if (!args[0].is<Str>() || args[0].as<Str>().size != 1)
        return thread.raise(Exc::TypeError, "array() argument 1 must be a unicode character, not {}",
                            TypeName{args[0]});
    CodePoint code = args[0].as<Str>()[0];
    if (code == 'u')
        TRY(warn(thread, Exc::DeprecationWarning,
                 "The 'u' type code is deprecated and will be removed in Python 3.16"));
    TRY(audit(thread, "array.__new__", {args[0], args.count == 2 ? args[1] : None}));
    return create_array(thread, cls, code, args.count == 2 ? args[1] : Value{});
}

Result<void> array_append(Thread& thread, Value self, Value item) { return self.as<Array>().append(thread, item); }

Result<void> array_extend(Thread& thread, Array& self, Value items) {
    return items.is<Array>() ? extend_with_array(thread, self, items.as<Array>()) : self.append_all(thread, items);
}

Result<void> array_insert(Thread& thread, Array& self, Index position, Value value) {
    PackedItem item = TRY(self.pack_item(thread, value));
    position = std::min(SliceIndex{position}.from_start(self.size), self.size);
    return self.splice(thread, position, position, item.bytes, 1);
}

Result<Owned> array_pop(Thread& thread, Array& self, Index position) {
    if (self.size == 0)
        return thread.raise(Exc::IndexError, "pop from empty array");
    if (position < 0)
        position += self.size;
    if (position < 0 || position >= self.size)
        return thread.raise(Exc::IndexError, "pop index out of range");
    Owned item = TRY(self.load(thread, position));
    TRY(self.splice(thread, position, position + 1, nullptr, 0));
    return item;
}

Result<void> array_remove(Thread& thread, Array& self, Value item) {
    Index position = TRY(find_in(thread, self, item));
    if (position < 0)
        return thread.raise(Exc::ValueError, "array.remove(x): x not in array");
    return position < self.size ? self.splice(thread, position, position + 1, nullptr, 0) : Result<void>{};
}

Result<Index> array_index(Thread& thread, const Array& self, Value item, SliceIndex start, SliceIndex stop) {
    Index position = TRY(find_in(thread, self, item, start.from_start(self.size), stop.from_start(self.size)));
    if (position < 0)
        return thread.raise(Exc::ValueError, "array.index(x): x not in array");
    return position;
}

Result<Index> array_count(Thread& thread, const Array& self, Value item) {
    Index count = 0;
    for (Index at = 0; (at = TRY(find_in(thread, self, item, at))) >= 0; ++at)
        ++count;
    return count;
}

void array_reverse(Thread&, Array& self) {
    for (Index left = 0, right = self.size - 1; left < right; ++left, --right)
        std::swap_ranges(self.at(left), self.at(left + 1), self.at(right));
}

void array_byteswap(Thread&, Array& self) {
    for (Index at = 0; at < self.size; ++at)
        std::reverse(self.at(at), self.at(at + 1));
}

Result<void> array_clear(Thread& thread, Array& self) { return self.resize(thread, 0); }
Result<Ref<Array>> array_deepcopy(Thread& thread, const Array& self, Value) { return array_copy(thread, self); }
Result<Ref<Bytes>> array_tobytes(Thread& thread, const Array& self) { return Bytes::from(thread, self.bytes()); }
Ref<Tuple> array_buffer_info(Thread& thread, const Array& self) {
    return pack(thread, reinterpret_cast<uintptr_t>(self.data), self.size);
}
Index array_sizeof(Thread&, const Array& self) { return self.shape->instance_size + self.capacity * self.type->size; }
std::string_view array_typecode(Thread&, const Array& self) { return self.type->name(); }
Index array_itemsize(Thread&, const Array& self) { return self.type->size; }

constexpr const char* copy_doc = "Gives a new array of the same items.";
constexpr MethodDef methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", array_new>("Makes an array."),
    method<"__copy__(self, /)", array_copy>(copy_doc),
    method<"__deepcopy__(self, unused, /)", array_deepcopy>(copy_doc),
    method<"__reduce_ex__(self, value, /)", array_reduce>(reduce_doc),
    method<"__sizeof__(self, /)", array_sizeof>("Gives the memory in use, in bytes."),
    method<"append(self, v, /)", array_append>("Adds an item at the end."),
    method<"buffer_info(self, /)", array_buffer_info>("Gives the address of the items and their number."),
    method<"byteswap(self, /)", array_byteswap>("Reverses the bytes of each item."),
    method<"clear(self, /)", array_clear>("Removes every item."),
    method<"count(self, v, /)", array_count>("Gives the number of items equal to the value."),
    method<"extend(self, bb, /)", array_extend>("Adds the items of an iterable, or of an array of the same kind."),
    method<"frombytes(self, buffer, /)", array_frombytes>("Adds items from their bytes in memory."),
    method<"fromfile(self, f, n, /)", array_fromfile>("Adds n items from a binary file."),
    method<"fromlist(self, list, /)", array_fromlist>("Adds all of a list's items, or on an error none."),
    method<"fromunicode(self, ustr, /)", array_fromunicode>("Adds a string's characters."),
    method<"index(self, v, start=0, stop=sys.maxsize, /)", array_index>(
        "Gives the first position of the value, or raises ValueError."),
    method<"insert(self, i, v, /)", array_insert>("Adds an item before the one at the index."),
    method<"pop(self, i=-1, /)", array_pop>("Removes and gives the item at the index."),
    method<"remove(self, v, /)", array_remove>("Removes the first item equal to the value, or raises ValueError."),
    method<"reverse(self, /)", array_reverse>("Reverses the items in place."),
    method<"tobytes(self, /)", array_tobytes>("Gives the items' bytes as they lie in memory."),
    method<"tofile(self, f, /)", array_tofile>("Writes the items' bytes to a binary file."),
    method<"tolist(self, /)", array_tolist>("Gives the items as a list."),
    method<"tounicode(self, /)", array_tounicode>("Gives the characters as a string."),
    generic_class_getitem,
};

constexpr PropertyDef properties[] = {
    property<array_typecode>("typecode", "The letter that names the type of the items."),
    property<array_itemsize>("itemsize", "The size of one item, in bytes."),
};

constexpr MethodDef functions[] = {
    method<"_array_reconstructor(arraytype, typecode, mformat_code, items, /)", reconstruct_array>(
        "Rebuilds a pickled array."),
};

Result<void> initialize(Thread& thread, Module& module) {
    Type& type = thread.type<Array>();
    TRY(module.add_type(thread, type));
    TRY(module.add(thread, "ArrayType", type));
    std::string codes;
    for (const ItemType& item_type : ItemType::all())
        codes += item_type.code;
    TRY(module.add(thread, "typecodes", Str::from(thread, codes)));
    // Not every dialect's Lib has that module.
    Result<Owned> abstract = import_attr(thread, "_collections_abc", "MutableSequence");
    if (abstract.failed() && thread.catch_exception(Exc::ImportError))
        return {};
    TRY(call_method(thread, TRY(std::move(abstract)), "register", type));
    return {};
}

constexpr ModuleSpec array_module{.name = "array",
                                  .doc = "Compact sequences of numbers or characters.",
                                  .functions = functions,
                                  .initialize = initialize};

}  // namespace

constinit const TypeSpec Array::spec{
    .name = "array.array",
    .doc = "array(typecode[, initializer])\n\nA mutable sequence of machine values of one type.",
    .layout = &layout_of<Array>,
    .flags = Subclassable | WeaklyReferenceable | MatchesAsSequence,
    .methods = methods,
    .properties = properties,
    .slots = array_slots,
};

Result<Ref<List>> array_tolist(Thread& thread, const Array& self) {
    Ref<List> items = TRY(List::with_capacity(thread, self.size));
    for (Index at = 0; at < self.size; ++at)
        items->append_reserved(TRY(self.load(thread, at)));
    return items;
}

Result<Ref<Str>> array_tounicode(Thread& thread, const Array& self) {
    TRY(require_text(thread, self, "tounicode"));
    StrBuilder text{thread};
    for (Index at = 0; at < self.size; ++at)
        TRY(text.append(TRY(self.load(thread, at)).as<Str>()));
    return as_wide_str(thread, TRY(text.finish()));
}

Result<Owned> create_array(Thread& thread, Type& cls, CodePoint code, Value initializer) {
    const ItemType* type = ItemType::find(code);
    const Array* model = initializer.as_if<Array>();
    bool is_text = initializer.is<Str>() && !initializer.is<Bytes>();
    if (!(type && holds_text(*type)) && (is_text || (model && holds_text(*model->type))))
        return thread.raise(Exc::TypeError, "cannot use a {} to initialize an array with typecode '{}'",
                            model ? "unicode array" : "str", *Str::from_code_point(thread, code));
    if (!type)
        return thread.raise(Exc::ValueError, "bad typecode (must be b, B, u, h, H, i, I, l, L, q, Q, f or d)");
    Ref<Array> array = make_as<Array>(thread, cls, *type);
    if (initializer.is<Bytes>() || initializer.is<ByteArray>())
        TRY(array_frombytes(thread, *array, TRY(Buffer::of(thread, initializer))));
    else if (initializer.is<Str>())
        TRY(array_fromunicode(thread, *array, initializer.as<Str>()));
    else if (model && model->type == type)
        TRY(extend_with_array(thread, *array, *model));
    else if (initializer)
        TRY(array->append_all(thread, initializer));
    return array;
}

PYCORE_MODULE(array_module)

}  // namespace pycore::arrays

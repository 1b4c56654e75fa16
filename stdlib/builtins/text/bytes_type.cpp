#include "binary.h"

namespace pycore::builtins {
namespace {

Result<Ref<Bytes>> bytes_new(Thread& thread, Type& type, Value source, const Argument& encoding,
                             const Argument& errors) {
    Ref<Bytes> bytes = TRY(bytes_from_arguments(thread, Kind::Bytes, source, encoding, errors));
    if (&type == &thread.type<Bytes>())
        return bytes;
    auto& instance = static_cast<Bytes&>(*TRY(allocate_variable(thread, *type.instance_shape, bytes->byte_size())));
    instance.size = bytes->size;
    instance.cached_hash = bytes->cached_hash;
    std::memcpy(instance.data(), bytes->data(), bytes->size + 1);
    return Ref<Bytes>::adopt(&instance);
}

Result<Owned> construct(Thread& thread, Type&, Args args) {
    Value source = args.count == 1 && !args.names ? args[0] : Value{};
    if (source.is_small_int() || source.has_exact_kind(Kind::Bytes))
        return bytes_from_arguments(thread, Kind::Bytes, source, {}, {});
    if (!source.is_exact<List>() && !source.is_exact<Tuple>() && !source.is_exact<ByteArray>())
        return Owned{};
    return bytes_from_items(thread, source, "cannot convert '{}' object to bytes", "bytes");
}

Result<Hash> hash_of(Thread&, Value self) {
    const auto& bytes = self.as<Bytes>();
    if (bytes.cached_hash == -1)
        bytes.cached_hash = hash_bytes(bytes.view());
    return bytes.cached_hash;
}

Result<void> export_bytes(Thread& thread, Value self, Buffer& view, int flags) {
    if (flags & WritableBuffer)
        return thread.raise(Exc::BufferError, "Object is not writable.");
    view.owner = self;
    view.data = self.as<Bytes>().data();
    view.size = self.as<Bytes>().length();
    return {};
}

constexpr auto methods =
    binary_methods +
    std::array{
        method<"__new__(cls, /, source=<unset>, encoding=<unset>, errors=<unset>)", bytes_new>("Makes a bytes object."),
        method<"__bytes__(self, /)", copy_of>("Gives the same bytes, as exactly that type."),
        method<"__getnewargs__(self, /)", string_new_arguments>("Gives the arguments that would make a copy."),
    };

void fill_slots(Slots& slots) {
    fill_binary_slots(slots);
    slots.repr = [](Thread& thread, Value self) { return quote(thread, self, "b", ""); };
    slots.hash = hash_of;
    slots.construct = construct;
    slots.get_buffer = export_bytes;
}

constinit const TypeSpec spec{
    .name = "bytes",
    .doc = "bytes([source[, encoding[, errors]]])\n\n"
           "An immutable sequence of bytes, made from ints, a buffer, a string and its encoding, or a count of zeros.",
    .flags = Subclassable | MatchesSelf,
    .methods = methods,
    .slots = fill_slots,
};

}  // namespace

Result<void> install_bytes(Thread& thread) { return install_type(thread, Kind::Bytes, spec); }

}  // namespace pycore::builtins

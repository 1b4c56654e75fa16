// _struct: the Struct class, and the functions that look one up by its format.
#include <memory>

#include "format.h"
#include "pycore/codecs.h"
#include "pycore/constructors.h"
#include "pycore/iterating.h"

namespace pycore::structs {
namespace {

// Shared, since __init__ may be called again while a format is in use.
using SharedFormat = std::shared_ptr<const Format>;

struct Struct : Object {
    static const TypeSpec spec;
    Ref<Str> text;
    SharedFormat format;
};

struct State {
    Ref<Type> error;
    Ref<Dict> cache;
};
constexpr Index most_cached = 100;

Result<void> struct_init(Thread& thread, Struct& self, Value source) {
    if (!source.is<Str>() && !source.is<Bytes>())
        return thread.raise(Exc::TypeError, "Struct() argument 1 must be a str or bytes object, not {}",
                            TypeName{source});
    Ref<Bytes> ascii = source.is<Str>() ? TRY(encode(thread, source.as<Str>(), "ascii")) : Ref{source.as<Bytes>()};
    self.format = std::make_shared<const Format>(TRY(Format::compile(thread, ascii->view())));
    self.text = Str::from(thread, ascii->view());
    return {};
}

// The `self` of a method, or the first argument of a function.
struct FormatArgument {
    const Format* operator->() const { return format.get(); }
    SharedFormat format;
};

struct OwnFormat : FormatArgument {
    static Result<OwnFormat> from_argument(Thread& thread, Value self, Parameter) {
        if (!self.as<Struct>().format)
            return thread.raise(Exc::RuntimeError, "Struct object is not initialized");
        return OwnFormat{{self.as<Struct>().format}};
    }
};

struct GivenFormat : FormatArgument {
    static Result<GivenFormat> from_argument(Thread& thread, Value text, Parameter) {
        Dict& cache = *thread.state<State>().cache;
        if (Value known = TRY(cache.get(thread, text)))
            return GivenFormat{{known.as<Struct>().format}};
        Ref<Struct> compiled = make<Struct>(thread);
        TRY(struct_init(thread, *compiled, text));
        if (cache.length() >= most_cached)
            cache.clear();
        TRY(cache.set(thread, text, compiled));
        return GivenFormat{{compiled->format}};
    }
};

Result<void> check_count(Thread& thread, const char* function, const FormatArgument& layout, size_t count) {
    if (static_cast<Index>(count) == layout->value_count())
        return {};
    return thread.raise(struct_error(thread), "{} expected {} items for packing (got {})", function,
                        layout->value_count(), count);
}

template <class Source>
Result<Ref<Bytes>> pack_new(Thread& thread, const Source& layout, Args values) {
    TRY(check_count(thread, "pack", layout, values.count));
    Ref<Bytes> bytes = TRY(Bytes::uninitialized(thread, layout->size()));
    TRY(layout->pack(thread, values.positional(), bytes->data()));
    return bytes;
}

// Where the data starts. A negative offset counts from the end.
Result<Index> locate(Thread& thread, Index size, const Buffer& buffer, Index offset, bool is_packing) {
    Type& error = struct_error(thread);
    if (offset < 0) {
        if (offset + size > 0)
            return thread.raise(error, "{} {} bytes at offset {}",
                                is_packing ? "no space to pack" : "not enough data to unpack", size, offset);
        if (offset + buffer.size < 0)
            return thread.raise(error, "offset {} out of range for {}-byte buffer", offset, buffer.size);
        offset += buffer.size;
    }
    if (buffer.size - offset < size)
        return thread.raise(error,
                            "{} requires a buffer of at least {} bytes for {} {} bytes at offset {} (actual buffer "
                            "size is {})",
                            is_packing ? "pack_into" : "unpack_from",
                            std::to_string(static_cast<uint64_t>(size) + static_cast<uint64_t>(offset)),
                            is_packing ? "packing" : "unpacking", size, offset, buffer.size);
    return offset;
}

template <class Source>
Result<void> pack_into(Thread& thread, const Source& layout, Args args) {
    if (args.count < 2)
        return thread.raise(struct_error(thread), "pack_into expected {} argument", args.count ? "offset" : "buffer");
    TRY(check_count(thread, "pack_into", layout, args.count - 2));
    Result<Buffer> buffer = Buffer::of(thread, args[0], WritableBuffer);
    if (buffer.failed())
        return thread.raise(Exc::TypeError, "argument must be read-write bytes-like object, not {}", TypeName{args[0]});
    Index offset =
        TRY(locate(thread, layout->size(), buffer.value(), TRY(to_index(thread, args[1], Exc::IndexError)), true));
    return layout->pack(thread, args.positional().subspan(2), buffer.value().data + offset);
}

template <class Source>
Result<Ref<Tuple>> unpack(Thread& thread, const Source& layout, const Buffer& buffer) {
    if (buffer.size != layout->size())
        return thread.raise(struct_error(thread), "unpack requires a buffer of {} bytes", layout->size());
    return layout->unpack(thread, buffer.data);
}

template <class Source>
Result<Ref<Tuple>> unpack_from(Thread& thread, const Source& layout, const Buffer& buffer, Index offset) {
    return layout->unpack(thread, buffer.data + TRY(locate(thread, layout->size(), buffer, offset, false)));
}

struct UnpackIterator : Object {
    static const TypeSpec spec;
    UnpackIterator(SharedFormat layout, Buffer bytes) : format{std::move(layout)}, buffer{std::move(bytes)} {}

    Index remaining() const { return buffer.owner ? (buffer.size - position) / format->size() : 0; }

    SharedFormat format;
    Buffer buffer;
    Index position = 0;
};

Result<Owned> unpack_next(Thread& thread, Value iterator) {
    auto& self = iterator.as<UnpackIterator>();
    if (self.remaining() == 0) {
        self.buffer.release();
        return Owned{};
    }
    return self.format->unpack(thread,
                               self.buffer.data + std::exchange(self.position, self.position + self.format->size()));
}

constexpr MethodDef iterator_methods[] = {
    method<"__length_hint__(self, /)", [](Thread&, UnpackIterator& self) { return self.remaining(); }>(
        length_hint_doc)};

constinit const TypeSpec UnpackIterator::spec{.name = "_struct.unpack_iterator",
                                              .layout = &layout_of<UnpackIterator>,
                                              .methods = iterator_methods,
                                              .slots = iterator_slots<unpack_next>};

template <class Source>
Result<Owned> iter_unpack(Thread& thread, const Source& layout, Value bytes) {
    if (layout->size() == 0)
        return thread.raise(struct_error(thread), "cannot iteratively unpack with a struct of length 0");
    Buffer buffer = TRY(Buffer::of(thread, bytes));
    if (buffer.size % layout->size() != 0)
        return thread.raise(struct_error(thread), "iterative unpacking requires a buffer of a multiple of {} bytes",
                            layout->size());
    return make<UnpackIterator>(thread, layout.format, std::move(buffer));
}

Index struct_size(Thread&, Struct& self) { return self.format ? self.format->size() : -1; }

Result<Ref<Str>> struct_repr(Thread& thread, Value self) {
    return format_str(thread, "{}({})", *type_of(thread, self).name, Repr{self.as<Struct>().text.or_none()});
}

constexpr const char* pack_doc = "Gives the values as bytes.";
constexpr const char* pack_into_doc =
    "Writes values into a buffer at an offset: pass the buffer, the offset, the values.";
constexpr const char* unpack_doc = "Gives the values that a buffer of exactly the right size holds.";
constexpr const char* unpack_from_doc = "Gives the values that lie at an offset in a buffer.";
constexpr const char* iter_unpack_doc = "Iterates over the records that fill a buffer.";

constexpr MethodDef methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", new_empty<Struct>>("Makes a Struct that has no format yet."),
    method<"__init__(self, /, format)", struct_init>("Compiles the format."),
    method<"pack(self, /, *values)", pack_new<OwnFormat>>(pack_doc),
    method<"pack_into(self, /, *args)", pack_into<OwnFormat>>(pack_into_doc),
    method<"unpack(self, buffer, /)", unpack<OwnFormat>>(unpack_doc),
    method<"unpack_from(self, /, buffer, offset=0)", unpack_from<OwnFormat>>(unpack_from_doc),
    method<"iter_unpack(self, buffer, /)", iter_unpack<OwnFormat>>(iter_unpack_doc),
};

constexpr PropertyDef properties[] = {field<&Struct::text>("format", "The format, as text."),
                                      property<struct_size>("size", "The number of bytes in a record.")};

constinit const TypeSpec Struct::spec{.name = "_struct.Struct",
                                      .doc = "A compiled format.",
                                      .layout = &layout_of<Struct>,
                                      .flags = Subclassable | WeaklyReferenceable,
                                      .methods = methods,
                                      .properties = properties,
                                      .slots = [](Slots& slots) { slots.repr = struct_repr; }};

constexpr MethodDef functions[] = {
    method<"pack(format, /, *values)", pack_new<GivenFormat>>(pack_doc),
    method<"pack_into(format, /, *args)", pack_into<GivenFormat>>(pack_into_doc),
    method<"unpack(format, buffer, /)", unpack<GivenFormat>>(unpack_doc),
    method<"unpack_from(format, /, buffer, offset=0)", unpack_from<GivenFormat>>(unpack_from_doc),
    method<"iter_unpack(format, buffer, /)", iter_unpack<GivenFormat>>(iter_unpack_doc),
    method<"calcsize(format, /)", [](Thread&, const GivenFormat& layout) { return layout->size(); }>(
        "Gives the number of bytes in a record."),
    method<"_clearcache()", [](Thread& thread) { thread.state<State>().cache->clear(); }>("Forgets compiled formats."),
};

Result<void> initialize(Thread& thread, Module& module) {
    auto& state = thread.state<State>();
    if (!state.error) {
        state.error = TRY(make_class(thread, "struct.error", thread.type(Exc::Exception)));
        state.cache = make<Dict>(thread);
    }
    TRY(module.add_type(thread, *state.error));
    return module.add_type(thread, thread.type<Struct>());
}

constexpr ModuleSpec struct_module{.name = "_struct",
                                   .doc = "Converts between values and the bytes of C structures.",
                                   .functions = functions,
                                   .initialize = initialize};

}  // namespace

Type& struct_error(Thread& thread) { return *thread.state<State>().error; }

PYCORE_MODULE(struct_module)

}  // namespace pycore::structs

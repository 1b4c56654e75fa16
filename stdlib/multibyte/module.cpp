// The _multibytecodec module: the East Asian codecs, and the base classes that Lib's encodings wrap them in.
#include <algorithm>

#include "coder.h"

namespace pycore::multibyte {
namespace {

struct CodecObject : Object {
    static const TypeSpec spec;
    explicit CodecObject(Codec chosen) : codec{chosen} {}
    Codec codec;
};

Result<Ref<Str>> as_text(Thread& thread, Value input) {
    return input.is<Str>() ? Ref<Str>{input.as<Str>()} : to_str(thread, input);
}

using Errors = std::optional<std::string>;

Result<Ref<Tuple>> encode_whole(Thread& thread, CodecObject& self, Value input, const Errors& errors) {
    Ref<Str> text = TRY(as_text(thread, input));
    return pack(thread, TRY(Encoder{self.codec}.encode(thread, *text, errors.value_or("strict"), true)),
                text->length());
}

Result<Ref<Tuple>> decode_whole(Thread& thread, CodecObject& self, const Buffer& input, const Errors& errors) {
    return pack(thread, TRY(Decoder{self.codec}.decode(thread, input.view(), errors.value_or("strict"), true)),
                input.size);
}

constexpr MethodDef codec_methods[] = {
    method<"encode(self, /, input, errors=None)", encode_whole>("Gives the bytes, and the length of the text."),
    method<"decode(self, /, input, errors=None)", decode_whole>("Gives the text, and the number of bytes."),
};
constinit const TypeSpec CodecObject::spec{
    .name = "_multibytecodec.MultibyteCodec", .layout = &layout_of<CodecObject>, .methods = codec_methods};

// An encoder or a decoder that lasts between calls. `stream` is empty in the incremental ones.
template <class Coder>
struct Stateful : Object {
    Stateful(Codec codec, std::string handler, Value file) : coder{codec}, errors{std::move(handler)}, stream{file} {}
    void trace(Tracer& tracer) { tracer(stream); }

    Coder coder;
    std::string errors;  // Copied for each call, since an error handler may assign it.
    Owned stream;
};

struct IncrementalEncoder : Stateful<Encoder> {
    static const TypeSpec spec;
    using Stateful::Stateful;
};
struct IncrementalDecoder : Stateful<Decoder> {
    static const TypeSpec spec;
    using Stateful::Stateful;
};
struct StreamWriter : Stateful<Encoder> {
    static const TypeSpec spec;
    using Stateful::Stateful;
};
struct StreamReader : Stateful<Decoder> {
    static const TypeSpec spec;
    using Stateful::Stateful;
};

template <class T>
Result<Ref<T>> create_for_stream(Thread& thread, Type& type, Value stream, std::string errors) {
    Owned codec = TRY(get_attr(thread, type, "codec"));
    if (!codec.is<CodecObject>())
        return thread.raise(Exc::TypeError, "codec is unexpected type");
    return make_as<T>(thread, type, codec.as<CodecObject>().codec, std::move(errors), stream);
}

template <class T>
Result<Ref<T>> create(Thread& thread, Type& type, std::string errors) {
    return create_for_stream<T>(thread, type, {}, std::move(errors));
}

constexpr MethodDef ignore_arguments = method<"__init__(self, /, *args, **kwargs)", [](Thread&, Value, Args) {}>(
    "Does nothing, and so keeps the other base classes from doing anything.");

template <class T>
Result<void> set_errors(Thread& thread, T& self, Value errors) {
    if (!errors)
        return thread.raise(Exc::AttributeError, "cannot delete attribute");
    if (!errors.is<Str>())
        return thread.raise(Exc::TypeError, "errors must be a string");
    self.errors = TRY(to_utf8(thread, errors.as<Str>()));
    return {};
}

template <class T>
constexpr PropertyDef errors_property =
    property<[](Thread&, T& self) { return self.errors; }, set_errors<T>>("errors", "The name of the error handler.");

Result<Ref<Bytes>> encode_piece(Thread& thread, Stateful<Encoder>& self, Value input, bool is_final) {
    return self.coder.encode(thread, *TRY(as_text(thread, input)), std::string{self.errors}, is_final);
}

Result<Ref<Bytes>> encoder_encode(Thread& thread, IncrementalEncoder& self, Value input, bool is_final) {
    return encode_piece(thread, self, input, is_final);
}

std::string_view bytes_of(const ShiftState& state) {
    return {reinterpret_cast<const char*>(state.data()), state.size()};
}

// From the lowest byte up: the length of the pending text, that text in UTF-8, and the shift state.
constexpr size_t max_pending_text = 8;

Result<Owned> encoder_get_state(Thread& thread, IncrementalEncoder& self) {
    std::string pending = self.coder.pending ? self.coder.pending->utf8() : "";
    std::string bytes = static_cast<char>(pending.size()) + pending + std::string{bytes_of(self.coder.state)};
    return int_from_bytes(thread, bytes, true, false);
}

Result<void> encoder_set_state(Thread& thread, IncrementalEncoder& self, Value state) {
    if (!is_int(state))
        return thread.raise(Exc::TypeError, "setstate() argument must be int, not {}", TypeName{state});
    char bytes[1 + max_pending_text + sizeof(ShiftState)];
    TRY(int_to_bytes(thread, state, bytes, true, false));
    size_t length = static_cast<uint8_t>(bytes[0]);
    if (length > max_pending_text)
        return thread.raise(Exc::UnicodeError, "pending buffer too large");
    self.coder.pending = TRY(decode_utf8(thread, {bytes + 1, length}));
    std::copy_n(bytes + 1 + length, sizeof(ShiftState), self.coder.state.begin());
    return {};
}

Result<void> encoder_reset(Thread& thread, IncrementalEncoder& self) {
    self.coder.pending = nullptr;
    TRY(self.coder.encode(thread, *thread.builtins.empty_str, "strict", true));
    return {};
}

constexpr MethodDef encoder_methods[] = {
    method<"__new__(cls, errors='strict')", create<IncrementalEncoder>>("Makes an encoder for the class's codec."),
    ignore_arguments,
    method<"encode(self, /, input, final=False)", encoder_encode>("Encodes the next piece of text."),
    method<"getstate(self, /)", encoder_get_state>("Gives the state as a number."),
    method<"setstate(self, state, /)", encoder_set_state>("Goes back to a state that getstate() gave."),
    method<"reset(self, /)", encoder_reset>("Forgets pending text and shifts."),
};

Result<Ref<Str>> decoder_decode(Thread& thread, IncrementalDecoder& self, const Buffer& input, bool is_final) {
    return self.coder.decode(thread, input.view(), std::string{self.errors}, is_final);
}

Result<Ref<Tuple>> decoder_get_state(Thread& thread, IncrementalDecoder& self) {
    return pack(thread, TRY(Bytes::from(thread, self.coder.pending)),
                TRY(int_from_bytes(thread, bytes_of(self.coder.state), true, false)));
}

Result<void> decoder_set_state(Thread& thread, IncrementalDecoder& self, const Tuple& state) {
    if (state.length() != 2 || !state[0].is<Bytes>() || !is_int(state[1]))
        return thread.raise(Exc::TypeError, "setstate(): illegal state argument");
    char bytes[sizeof(ShiftState)];
    TRY(int_to_bytes(thread, state[1], bytes, true, false));
    TRY(self.coder.keep_pending(thread, state[0].as<Bytes>().view(), 0, "pending buffer too large"));
    std::ranges::copy(bytes, self.coder.state.begin());
    return {};
}

template <class T>
constexpr MethodDef reset_decoder =
    method<"reset(self, /)", [](Thread&, T& self) { self.coder.reset(); }>("Forgets pending bytes and shifts.");

constexpr MethodDef decoder_methods[] = {
    method<"__new__(cls, errors='strict')", create<IncrementalDecoder>>("Makes a decoder for the class's codec."),
    ignore_arguments,
    method<"decode(self, /, input, final=False)", decoder_decode>("Decodes the next piece of input."),
    method<"getstate(self, /)", decoder_get_state>("Gives the pending bytes, and the shift state as a number."),
    method<"setstate(self, state, /)", decoder_set_state>("Goes back to a state that getstate() gave."),
    reset_decoder<IncrementalDecoder>,
};

Result<void> writer_write(Thread& thread, StreamWriter& self, Value text) {
    TRY(call_method(thread, self.stream.or_none(), "write", TRY(encode_piece(thread, self, text, false))));
    return {};
}

Result<void> writer_write_lines(Thread& thread, StreamWriter& self, Value lines) {
    Owned iterator = TRY(get_iterator(thread, lines));
    while (Owned line = TRY(next_item(thread, iterator)))
        TRY(writer_write(thread, self, line));
    return {};
}

Result<void> writer_reset(Thread& thread, StreamWriter& self) {
    Ref<Str> pending = std::move(self.coder.pending);
    if (pending)
        TRY(call_method(thread, self.stream.or_none(), "write", TRY(encode_piece(thread, self, pending, true))));
    return {};
}

constexpr MethodDef writer_methods[] = {
    method<"__new__(cls, stream, errors='strict')", create_for_stream<StreamWriter>>("Wraps a binary stream."),
    ignore_arguments,
    method<"write(self, strobj, /)", writer_write>("Encodes text, and writes it."),
    method<"writelines(self, lines, /)", writer_write_lines>("Writes each of the texts."),
    method<"reset(self, /)", writer_reset>("Writes the pending text, if there is any."),
};

// A limited read goes on byte by byte until it has a whole character.
Result<Ref<Str>> read_with(Thread& thread, StreamReader& self, std::string_view method_name, Value limit) {
    if (!limit.is_none() && !is_int(limit))
        return thread.raise(Exc::TypeError, "arg 1 must be an integer");
    Index size = limit.is_none() ? -1 : TRY(to_index(thread, limit));
    for (; size != 0; size = 1) {
        Value stream = self.stream.or_none();
        Owned piece = TRY(size < 0 ? call_method(thread, stream, method_name)
                                   : call_method(thread, stream, method_name, make_int(thread, size)));
        if (!piece.is<Bytes>())
            return thread.raise(Exc::TypeError, "stream function returned a non-bytes object ({})", TypeName{piece});
        std::string_view bytes = piece.as<Bytes>().view();
        bool is_final = size < 0 || bytes.empty();
        Ref<Str> text = TRY(self.coder.decode(thread, bytes, std::string{self.errors}, is_final));
        if (is_final || text->length() > 0)
            return text;
    }
    return *thread.builtins.empty_str;
}

Result<Ref<Str>> reader_read(Thread& thread, StreamReader& self, Value limit) {
    return read_with(thread, self, "read", limit);
}
Result<Ref<Str>> reader_read_line(Thread& thread, StreamReader& self, Value limit) {
    return read_with(thread, self, "readline", limit);
}
Result<Owned> reader_read_lines(Thread& thread, StreamReader& self, Value limit) {
    return call_method(thread, TRY(reader_read(thread, self, limit)), "splitlines", True);
}

constexpr MethodDef reader_methods[] = {
    method<"__new__(cls, stream, errors='strict')", create_for_stream<StreamReader>>("Wraps a binary stream."),
    ignore_arguments,
    method<"read(self, sizeobj=None, /)", reader_read>("Reads about that many bytes, or all, and decodes them."),
    method<"readline(self, sizeobj=None, /)", reader_read_line>("Reads and decodes a line."),
    method<"readlines(self, sizehintobj=None, /)", reader_read_lines>("Reads as read() does, and gives the lines."),
    reset_decoder<StreamReader>,
};

template <class T>
constexpr PropertyDef incremental_properties[] = {errors_property<T>};
template <class T>
constexpr PropertyDef stream_properties[] = {errors_property<T>, field<&T::stream>("stream")};

template <class T>
consteval TypeSpec base_class(const char* name, std::span<const MethodDef> methods,
                              std::span<const PropertyDef> properties) {
    return {.name = name, .layout = &layout_of<T>, .flags = Subclassable, .methods = methods, .properties = properties};
}

constinit const TypeSpec IncrementalEncoder::spec = base_class<IncrementalEncoder>(
    "_multibytecodec.MultibyteIncrementalEncoder", encoder_methods, incremental_properties<IncrementalEncoder>);
constinit const TypeSpec IncrementalDecoder::spec = base_class<IncrementalDecoder>(
    "_multibytecodec.MultibyteIncrementalDecoder", decoder_methods, incremental_properties<IncrementalDecoder>);
constinit const TypeSpec StreamWriter::spec =
    base_class<StreamWriter>("_multibytecodec.MultibyteStreamWriter", writer_methods, stream_properties<StreamWriter>);
constinit const TypeSpec StreamReader::spec =
    base_class<StreamReader>("_multibytecodec.MultibyteStreamReader", reader_methods, stream_properties<StreamReader>);

Result<Ref<CodecObject>> get_codec(Thread& thread, Value name) {
    if (!name.is<Str>())
        return thread.raise(Exc::TypeError, "encoding name must be a string.");
    std::optional<Codec> codec = Codec::named(name.as<Str>().utf8());
    if (!codec)
        return thread.raise(Exc::LookupError, "no such codec is supported.");
    return make<CodecObject>(thread, *codec);
}

constexpr MethodDef functions[] = {method<"getcodec(name, /)", get_codec>("Gives the codec of that name.")};

Result<void> initialize(Thread& thread, Module& module) {
    for (const TypeSpec* spec :
         {&IncrementalEncoder::spec, &IncrementalDecoder::spec, &StreamWriter::spec, &StreamReader::spec})
        TRY(module.add_type(thread, thread.type(*spec)));
    return {};
}

constexpr ModuleSpec multibyte_module{.name = "_multibytecodec",
                                      .doc = "The Chinese, Japanese and Korean codecs.",
                                      .functions = functions,
                                      .initialize = initialize};

}  // namespace

PYCORE_MODULE(multibyte_module)

}  // namespace pycore::multibyte

// 2.7's modules that take or give unicode.
#include "file.h"
#include "pycore/classes.h"
#include "pycore/codec_support.h"

namespace pycore::python2 {
namespace {

// An encoder takes a str for the unicode that it decodes to.
Result<Owned> encoding(const WrappedCall& call) {
    return call.proceed_with(0, TRY(coerce_to_unicode(call.thread, call[0])));
}

Result<Owned> decoding(const WrappedCall& call) {
    return widen_texts(call.thread, TRY(call.proceed_with(0, TRY(narrowed(call.thread, call[0])))));
}

// 2.7's UTF-8 has surrogates.
Result<Owned> passing_surrogates(const WrappedCall& call) {
    bool is_strict = call[1].is_none() || (call[1].is<Str>() && call[1].as<Str>().equals("strict"));
    return is_strict ? call.proceed_with(1, call.thread.name<"surrogatepass">()) : call.proceed();
}

template <CodecDirection Direction>
Result<Owned> convert_object(Thread& thread, Value object, std::optional<std::string> name, const Str* errors) {
    std::string encoding = name.value_or(default_encoding(thread));
    return apply_codec(thread, TRY(lookup_codec(thread, encoding)), Direction, object, encoding,
                       errors ? Value{*errors} : Value{});
}

constexpr MethodDef codec_functions[] = {
    method<"encode(obj, encoding=None, errors=None, /)", convert_object<CodecDirection::Encode>>(
        "Encodes any object with a codec."),
    method<"decode(obj, encoding=None, errors=None, /)", convert_object<CodecDirection::Decode>>(
        "Decodes any object with a codec."),
};

Result<void> initialize_codecs(Thread& thread, Module& module) {
    TRY(adapt(thread, module, "_codecs",
              "ascii_* charmap_* escape_* latin_1_* lookup lookup_error raw_* readbuffer_encode "
              "charbuffer_encode=readbuffer_encode register register_error unicode_* utf_* "
              "unicode_internal_encode=utf_32_le_encode unicode_internal_decode=utf_32_le_decode"));
    TRY(wrap(thread, module, "utf_8_encode utf_8_decode", passing_surrogates));
    for (std::string codec : {"ascii", "charmap", "latin_1", "raw_unicode_escape", "unicode_escape", "utf_7", "utf_8",
                              "utf_16", "utf_16_be", "utf_16_le", "utf_32", "utf_32_be", "utf_32_le"}) {
        TRY(wrap(thread, module, codec + "_encode", encoding));
        TRY(wrap(thread, module, codec + "_decode", decoding));
    }
    return wrap(thread, module, "utf_16_ex_decode utf_32_ex_decode", decoding);
}

Result<void> initialize_unicodedata(Thread& thread, Module& module) {
    TRY(adapt(thread, module, "unicodedata",
              "UCD bidirectional category combining decimal decomposition digit east_asian_width lookup mirrored name "
              "normalize numeric ucd_3_2_0 unidata_version"));
    TRY(wrap(thread, *TRY(type_in(thread, module, "UCD")), "lookup normalize", giving_unicode));
    return wrap(thread, module, "lookup normalize", giving_unicode);
}

Result<Owned> writing_unicode(const WrappedCall& call) {
    if (!is_unicode(call[1]))
        return call.thread.raise(Exc::TypeError, "write() argument 1 must be unicode, not {}", TypeName{call[1]});
    return giving_long(call);
}

Result<Owned> storing_unicode(const WrappedCall& call) {
    if (!is_unicode(call[1]))
        return call.thread.raise(Exc::TypeError, "unicode argument expected, got '{}'", TypeName{call[1]});
    return giving_long(call);
}

Result<Owned> starting_with_unicode(const WrappedCall& call) {
    if (Value text = call[1]; text.is<Str>() && !is_unicode(text) && text.as<Str>().length() > 0)
        return call.thread.raise(Exc::TypeError, "initial_value must be unicode or None, not {}", TypeName{text});
    return call.proceed();
}

Result<Owned> refusing_unicode(const WrappedCall& call) {
    if (is_unicode(call[1]))
        return call.thread.raise(Exc::TypeError, "'unicode' does not have the buffer interface");
    return call.proceed();
}

template <FixedString Name>
struct UnicodeLines {
    static Result<Owned> next(Thread& thread, Value self) {
        return widen_texts(thread, TRY(thread.state<UnicodeLines>().original(thread, self)));
    }
    static Result<void> apply(Thread& thread, Type& type) {
        static constinit const TypeSpec amendment{.slots = [](Slots& slots) { slots.next = next; }};
        thread.state<UnicodeLines>().original = type.slots.next;
        TRY(amend_type(thread, type, amendment));
        return wrap(thread, type, "read readline", giving_unicode);
    }

    UnarySlot original;
};

Result<void> blocking_error_init(Thread& thread, Value self, Value number, Value description, Index written) {
    TRY(call_method(thread, io_error(thread), "__init__", self, number, description));
    return set_attr(thread, self, "characters_written", make_int(thread, written));
}
constexpr MethodDef blocking_error_methods[] = {
    method<"__init__(self, errno, strerror, characters_written=0, /)", blocking_error_init>("Keeps its arguments."),
};
constinit const TypeSpec blocking_error_spec{.name = "io.BlockingIOError",
                                             .doc = "A write would have had to wait.",
                                             .base = io_error,
                                             .flags = Subclassable | HasDict,
                                             .methods = blocking_error_methods};

// The bundled module gives the number of bytes written where OSError takes a file's name.
Result<Owned> raising_blocking_error(const WrappedCall& call) {
    Result<Owned> outcome = call.proceed();
    Thread& thread = call.thread;
    if (outcome.ok() || thread.exception->args->length() != 2 ||
        (*thread.exception->args)[0] != Value::small_int(EAGAIN))
        return outcome;
    return recast_os_error(thread, std::move(outcome), thread.type(blocking_error_spec));
}

Result<void> initialize_io(Thread& thread, Module& module) {
    TRY(adapt(thread, module, "_io",
              "Buffered* BytesIO DEFAULT_BUFFER_SIZE FileIO IncrementalNewlineDecoder StringIO "
              "TextIOWrapper UnsupportedOperation _BufferedIOBase _IOBase _RawIOBase _TextIOBase open"));
    set_stream_hooks(thread);
    TRY(assign_bases(thread, *TRY(type_in(thread, module, "UnsupportedOperation")),
                     pack(thread, io_error(thread), thread.type(Exc::ValueError))));
    Type& text_file = *TRY(type_in(thread, module, "TextIOWrapper"));
    TRY(UnicodeLines<"TextIOWrapper">::apply(thread, text_file));
    TRY(wrap(thread, text_file, "write", writing_unicode));
    Type& text_buffer = *TRY(type_in(thread, module, "StringIO"));
    TRY(UnicodeLines<"StringIO">::apply(thread, text_buffer));
    TRY(wrap(thread, text_buffer, "getvalue", giving_unicode));
    TRY(wrap(thread, text_buffer, "write", storing_unicode));
    TRY(wrap(thread, text_buffer, "__init__", starting_with_unicode));
    TRY(wrap(thread, *TRY(type_in(thread, module, "IncrementalNewlineDecoder")), "decode", giving_unicode));
    TRY(wrap(thread, *TRY(type_in(thread, module, "BytesIO")), "__init__ write", refusing_unicode));
    TRY(wrap(thread, *TRY(type_in(thread, module, "BufferedWriter")), "write", refusing_unicode));
    TRY(module.add_type(thread, thread.type(blocking_error_spec)));
    for (const char* name : {"BufferedWriter", "BufferedRandom"})
        TRY(wrap(thread, *TRY(type_in(thread, module, name)), "write flush", raising_blocking_error));
    for (const char* name :
         {"FileIO", "BufferedReader", "BufferedWriter", "BufferedRandom", "StringIO", "TextIOWrapper"})
        TRY(wrap(thread, *TRY(type_in(thread, module, name)), "*", raising_io_error));
    return wrap(thread, module, "open", raising_io_error);
}

Result<void> initialize_csv(Thread& thread, Module& module) {
    TRY(adapt(thread, module, "_csv",
              "Dialect Error QUOTE_ALL QUOTE_MINIMAL QUOTE_NONE QUOTE_NONNUMERIC _dialects field_size_limit "
              "get_dialect list_dialects reader register_dialect unregister_dialect writer"));
    return module.add(thread, "__version__", thread.name<"1.0">());
}

Result<void> initialize_expat(Thread& thread, Module& module) {
    TRY(adapt(thread, module, "pyexpat", "*"));
    return TRY(type_in(thread, module, "XMLParserType"))->define(thread, "returns_unicode", True);
}

constexpr ModuleSpec modules[] = {
    {.name = "_codecs", .functions = codec_functions, .initialize = initialize_codecs},
    {.name = "unicodedata", .initialize = initialize_unicodedata},
    {.name = "pyexpat", .initialize = initialize_expat},
    {.name = "_io", .initialize = initialize_io},
    {.name = "_csv", .initialize = initialize_csv},
};

}  // namespace

std::span<const ModuleSpec> text_modules() { return modules; }

}  // namespace pycore::python2

// basestring, str and unicode: making them, their operators, and the conversions between them.
#include "builtin.h"
#include "pycore/codec_support.h"
#include "pycore/text_view.h"
#include "pycore/unicode.h"

namespace pycore::python2 {
namespace {

struct Strings {
    Slots inherited;  // Python 3's str.
    std::string default_encoding = "ascii";
};

const Slots& inherited(Thread& thread) { return thread.state<Strings>().inherited; }

Result<Owned> widened(Thread& thread, Result<Owned> outcome) {
    Owned text = TRY(std::move(outcome));
    return as_wide_str(thread, std::move(text).cast<Str>());
}

// In 2.7 lone surrogates are valid in UTF-8, and errors call it utf8.
Result<Ref<Str>> decode_any_utf8(Thread& thread, std::string_view bytes, std::string_view errors) {
    Result<Ref<Str>> text = decode_utf8(thread, bytes, errors == "strict" ? "surrogatepass" : errors);
    if (text.ok() || !thread.exception_is(Exc::UnicodeDecodeError))
        return text;
    Ref<Exception> error = thread.take_exception();
    TRY(set_attr(thread, error, "encoding", thread.name<"utf8">()));
    return thread.restore(std::move(error));
}

// A pair of surrogates is encoded as the character that it stands for.
Result<Ref<Str>> with_pairs_joined(Thread& thread, Str& text) {
    auto is_pair = [&](Index at) {
        return at + 1 < text.length() && text[at] >> 10 == 0x36 && text[at + 1] >> 10 == 0x37;
    };
    Index position = text.width() == 1 ? text.length() : 0;
    while (position < text.length() && !is_pair(position))
        ++position;
    if (position == text.length())
        return text;
    StrBuilder joined{thread};
    for (position = 0; position < text.length(); ++position) {
        CodePoint character = text[position];
        if (is_pair(position))
            character = 0x10000 + ((character & 0x3ff) << 10 | (text[++position] & 0x3ff));
        TRY(joined.append(character));
    }
    return joined.finish();
}

Result<Owned> apply_named_codec(Thread& thread, CodecDirection direction, Value object, std::string_view encoding,
                                std::string_view errors) {
    Ref<Str> handler = errors == "strict" ? nullptr : Str::from(thread, errors);
    return apply_codec(thread, TRY(lookup_codec(thread, encoding)), direction, object, encoding, handler);
}

Result<Ref<Str>> decode_to_unicode(Thread& thread, Value source, std::string_view encoding, std::string_view errors) {
    if (is_unicode(source))
        return thread.raise(Exc::TypeError, "decoding Unicode is not supported");
    if (source.is<ByteArray>())
        return thread.raise(Exc::TypeError, "decoding bytearray is not supported");
    if (!has_buffer(thread, source))
        return thread.raise(Exc::TypeError, "coercing to Unicode: need string or buffer, {} found", TypeName{source});
    Owned text = TRY(decode_object(thread, source, encoding, errors));
    if (!is_unicode(text))
        return thread.raise(Exc::TypeError, "decoder did not return an unicode object (type={})", TypeName{text});
    return std::move(text).cast<Str>();
}

// ASCII serves as unicode with no copy, where the result will be widened anyway.
Result<Ref<Str>> as_operand(Thread& thread, Value value) {
    return value.is<Str>() && is_ascii(value.as<Str>()) ? value.as<Str>() : coerce_to_unicode(thread, value);
}

Result<Owned> compare_strings(Thread& thread, Value self, Value other, CompareOp op) {
    if (!other.is<Str>())
        return NotImplemented;
    auto compare_alike = inherited(thread).compare;
    if (is_str(self) == is_str(other))
        return compare_alike(thread, self, other, op);
    Result<Ref<Str>> decoded = as_operand(thread, is_str(self) ? self : other);
    if (decoded.ok())
        return is_str(self) ? compare_alike(thread, decoded.value(), other, op)
                            : compare_alike(thread, self, decoded.value(), op);
    if ((op != CompareOp::Equal && op != CompareOp::NotEqual) || !thread.catch_exception(Exc::UnicodeDecodeError))
        return Raised{};
    TRY(warn(thread, Exc::UnicodeWarning,
             std::string{"Unicode "} + (op == CompareOp::Equal ? "equal" : "unequal") +
                 " comparison failed to convert both arguments to Unicode - interpreting them as being unequal"));
    return Value::boolean(op == CompareOp::NotEqual);
}

Result<Owned> concat_unicode(Thread& thread, Value left, Value right) {
    Ref<Str> first = TRY(as_operand(thread, left));
    return as_wide_str(thread, TRY(concat(thread, *first, *TRY(as_operand(thread, right)))));
}

Result<Owned> concat_strs(Thread& thread, Value self, Value other) {
    if (is_str(other))
        return concat(thread, self.as<Str>(), other.as<Str>());
    if (is_unicode(other))
        return concat_unicode(thread, self, other);
    if (other.is<ByteArray>())
        return ByteArray::from(thread, std::string{self.as<Str>().bytes()}.append(other.as<ByteArray>().view()));
    return thread.raise(Exc::TypeError, "cannot concatenate 'str' and '{}' objects", TypeName{other});
}

Result<bool> string_contains(Thread& thread, Value self, Value item) {
    if (!is_unicode(self) && !is_unicode(item))
        return inherited(thread).contains(thread, self, item);
    Ref<Str> part = TRY(as_operand(thread, item));
    return inherited(thread).contains(thread, TRY(as_operand(thread, self)), part);
}

Result<void> export_str(Thread& thread, Value self, Buffer& view, int flags) {
    if (flags & WritableBuffer)
        return thread.raise(Exc::TypeError, "must be read-write buffer, not {}", TypeName{self});
    Ref<Str> bytes = TRY(coerce_to_str(thread, self.as<Str>()));
    view.data = bytes->data<char>();
    view.size = bytes->length();
    view.owner = std::move(bytes);
    return {};
}

Result<Ref<Str>> unicode_repr(Thread& thread, Value self) {
    Ref<Str> quoted = TRY(inherited(thread).repr(thread, self));
    StrBuilder escaped{thread};
    TRY(escaped.append(U'u'));
    for (Index position = 0; position < quoted->length(); ++position) {
        CodePoint character = (*quoted)[position];
        TRY(character < 0x80 ? escaped.append(character) : escaped.append(unicode::hex_escape(character)));
    }
    return escaped.finish();
}

Result<Ref<Str>> str_new(Thread& thread, Type& cls, Value object) {
    Ref<Str> text = TRY(str_of(thread, object));
    return cls.has(IsClass) ? str_as(thread, cls, *text) : text;
}

Result<Ref<Str>> unicode_new(Thread& thread, Type& cls, Value object, const std::optional<std::string>& encoding,
                             const std::optional<std::string>& errors) {
    Ref<Str> text =
        TRY(encoding || errors ? decode_to_unicode(thread, object, encoding.value_or(default_encoding(thread)),
                                                   errors.value_or("strict"))
                               : unicode_of(thread, object));
    return cls.has(IsClass) ? str_as(thread, cls, *text) : text;
}

Result<void> basestring_new(Thread& thread, Type&, Args) {
    return thread.raise(Exc::TypeError, "The basestring type cannot be instantiated");
}

constexpr MethodDef basestring_methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", basestring_new>("Raises TypeError."),
};
constexpr MethodDef str_methods[] = {method<"__new__(cls, /, object='')", str_new>("Makes a string.")};
constexpr MethodDef unicode_methods[] = {
    method<"__new__(cls, /, string='', encoding=<unset>, errors=<unset>)", unicode_new>("Makes a Unicode string."),
};

void fill_common_slots(Slots& slots) {
    slots.hash = [](Thread&, Value self) -> Result<Hash> { return self.as<Str>().hash(); };
    slots.compare = compare_strings;
    slots.contains = string_contains;
    slots.get_buffer = export_str;
}

void fill_str_slots(Slots& slots) {
    fill_common_slots(slots);
    slots.concat = concat_strs;
    slots.set_both(BinaryOp::Modulo, [](Thread& thread, Value left, Value right) -> Result<Owned> {
        return is_str(left) ? percent_format(thread, left, right) : NotImplemented;
    });
    slots.construct = [](Thread& thread, Type&, Args args) -> Result<Owned> {
        if (args.count != 1 || args.names)
            return Owned{};
        return str_of(thread, args[0]);
    };
}

void fill_unicode_slots(Slots& slots) {
    fill_common_slots(slots);
    slots.repr = unicode_repr;
    slots.str = [](Thread& thread, Value self) { return coerce_to_str(thread, self.as<Str>()); };
    slots.concat = concat_unicode;
    slots.length = [](Thread&, Value self) -> Result<Index> { return self.as<Str>().length(); };
    slots.get_item = [](Thread& thread, Value self, Value key) {
        return widened(thread, inherited(thread).get_item(thread, self, key));
    };
    slots.repeat = [](Thread& thread, Value self, Index count) {
        return widened(thread, inherited(thread).repeat(thread, self, count));
    };
    slots.set_both(BinaryOp::Modulo, [](Thread& thread, Value left, Value right) -> Result<Owned> {
        return is_unicode(left) ? percent_format(thread, left, right) : NotImplemented;
    });
}

struct UnicodeIterator : Object {
    static const TypeSpec spec;
    explicit UnicodeIterator(Str& iterated) : text{iterated} {}
    void trace(Tracer& tracer) { tracer(text); }

    Ref<Str> text;
    Index position = 0;
};

Result<Owned> next_character(Thread& thread, Value iterator) {
    auto& self = iterator.as<UnicodeIterator>();
    if (!self.text || self.position == self.text->length()) {
        self.text = nullptr;
        return Owned{};
    }
    return as_wide_str(thread, Str::from_code_point(thread, (*self.text)[self.position++]));
}

constinit const TypeSpec UnicodeIterator::spec{
    .name = "iterator", .layout = &layout_of<UnicodeIterator>, .slots = [](Slots& slots) {
        slots.iter = iterate_self;
        slots.next = next_character;
    }};

constinit const TypeSpec basestring_spec{
    .name = "basestring", .doc = "The base of str and unicode.", .flags = Subclassable, .methods = basestring_methods};
constinit const TypeSpec str_changes{
    .doc = "str(object='') -> string\n\nAn immutable sequence of bytes: the text of an object.",
    .methods = str_methods,
    .slots = fill_str_slots};
// It starts as a subtype of str, for the layout.
constinit const TypeSpec unicode_spec{
    .name = "unicode",
    .doc = "unicode(object='') -> unicode object\nunicode(string[, encoding[, errors]]) -> unicode object\n\n"
           "An immutable sequence of code points: the text of an object, or bytes decoded.",
    .base = base_type<Kind::Str>,
    .flags = Subclassable,
    .methods = unicode_methods,
    .slots = fill_unicode_slots};

}  // namespace

Type& basestring_type(Thread& thread) { return thread.type(basestring_spec); }
Type& unicode_type(Thread& thread) { return thread.type(unicode_spec); }
std::string& default_encoding(Thread& thread) { return thread.state<Strings>().default_encoding; }

bool is_ascii(const Str& text) {
    return text.is_ascii() || (text.width() == 1 && ascii_prefix(text.bytes()) == text.bytes().size());
}

Result<Owned> encode_object(Thread& thread, Value object, std::string_view encoding, std::string_view errors) {
    NativeEncoding native = object.is<Str>() ? native_encoding_of(encoding) : NativeEncoding::Other;
    if (native == NativeEncoding::Other)
        return apply_named_codec(thread, CodecDirection::Encode, object, encoding, errors);
    Ref<Str> text = TRY(as_operand(thread, object));
    if (native != NativeEncoding::Utf8)
        return encode(thread, *text, encoding, errors);
    return encode_utf8(thread, *TRY(with_pairs_joined(thread, *text)), "surrogatepass");
}

Result<Owned> decode_object(Thread& thread, Value object, std::string_view encoding, std::string_view errors) {
    NativeEncoding native = has_buffer(thread, object) ? native_encoding_of(encoding) : NativeEncoding::Other;
    if (native == NativeEncoding::Other)
        return apply_named_codec(thread, CodecDirection::Decode, object, encoding, errors);
    Buffer bytes = TRY(Buffer::of(thread, object));
    return as_wide_str(thread, TRY(native == NativeEncoding::Utf8 ? decode_any_utf8(thread, bytes.view(), errors)
                                                                  : decode(thread, bytes.view(), encoding, errors)));
}

Result<Ref<Str>> coerce_to_str(Thread& thread, Ref<Str> text) {
    if (holds_bytes(*text))
        return text;
    if (text->is_ascii())
        return make_str(thread, *text);
    Owned bytes = TRY(encode_object(thread, text, std::string{default_encoding(thread)}));
    if (!is_str(bytes))
        return thread.raise(Exc::TypeError, "encoder did not return a string object (type={})", TypeName{bytes});
    return std::move(bytes).cast<Str>();
}

Result<Ref<Str>> coerce_to_unicode(Thread& thread, Value text) {
    if (is_unicode(text))
        return text.as<Str>();
    if (text.is<Str>() && is_ascii(text.as<Str>()))
        return as_wide_str(thread, text.as<Str>());
    return decode_to_unicode(thread, text, std::string{default_encoding(thread)}, "strict");
}

Result<Ref<Str>> str_of(Thread& thread, Value value) { return coerce_to_str(thread, TRY(to_str(thread, value))); }
Result<Ref<Str>> repr_of(Thread& thread, Value value) { return coerce_to_str(thread, TRY(repr(thread, value))); }

Result<Ref<Str>> unicode_of(Thread& thread, Value value) {
    if (Owned method = TRY(find_special(thread, value, thread.name<"__unicode__">())))
        return coerce_to_unicode(thread, TRY(call(thread, method)));
    if (is_unicode(value))
        return as_wide_str(thread, value.as<Str>());
    return coerce_to_unicode(thread, TRY(to_str(thread, value)));
}

Result<void> install_strings(Thread& thread) {
    Type& str = thread.type(Kind::Str);
    thread.state<Strings>().inherited = str.slots;
    Type& unicode = unicode_type(thread);
    unicode.slots.iter = [](Thread& thread, Value self) -> Result<Owned> {
        return make<UnicodeIterator>(thread, self.as<Str>());
    };
    rebase_type(thread, unicode, &basestring_type(thread));
    rebase_type(thread, str, &basestring_type(thread));
    TRY(amend_type(thread, str, str_changes));
    return install_string_methods(thread);
}

}  // namespace pycore::python2

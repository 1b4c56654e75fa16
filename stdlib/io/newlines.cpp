#include "newlines.h"

namespace pycore::io {
namespace {

constexpr std::string_view spellings[] = {"", "", "\n", "\r", "\r\n"};

// Bits of NewlineFilter::seen, in the order that `newlines` lists them.
enum Ending : uint8_t { SawReturn = 1, SawLineFeed = 2, SawBoth = 4 };

bool has_byte(const Str& text, char byte) { return text.bytes().find(byte) != std::string_view::npos; }

struct NewlineDecoder : Object {
    static constexpr const TypeSpec& spec = newline_decoder_spec;
    void trace(Tracer& tracer) { tracer(decoder); }

    Owned decoder;  // None if the input is text already.
    NewlineFilter filter;
};

void initialize(Thread&, NewlineDecoder& self, Value decoder, bool translates, Value) {
    self.filter = {.translates = translates};
    self.decoder = decoder;
}

Result<Owned> decoder_of(Thread& thread, const NewlineDecoder& self) {
    if (!self.decoder)
        return thread.raise(Exc::ValueError, "IncrementalNewlineDecoder.__init__() not called");
    return self.decoder;
}

Result<Ref<Str>> decode(Thread& thread, NewlineDecoder& self, Value input, bool is_final) {
    Owned decoder = TRY(decoder_of(thread, self));
    Owned text = decoder.is_none()
                     ? Owned{input}
                     : TRY(call_method(thread, decoder, thread.name<"decode">(), input, Value::boolean(is_final)));
    return self.filter.apply(thread, TRY(check_decoded(thread, std::move(text))), is_final);
}

Result<Ref<Tuple>> get_state(Thread& thread, NewlineDecoder& self) {
    Owned decoder = TRY(decoder_of(thread, self));
    DecoderState state =
        decoder.is_none() ? DecoderState{TRY(Bytes::from(thread, ""))} : TRY(DecoderState::of(thread, decoder));
    return pack(thread, state.undecoded, state.flags << 1 | self.filter.holds_return);
}

Result<void> set_state(Thread& thread, NewlineDecoder& self, Value state) {
    Owned decoder = TRY(decoder_of(thread, self));
    const Tuple* pair = state.as_if<Tuple>();
    if (!pair)
        return thread.raise(Exc::TypeError, "state argument must be a tuple");
    if (pair->length() != 2 || !is_int((*pair)[1]))
        return thread.raise(Exc::TypeError, "setstate(): illegal state argument");
    uint64_t flags = int_low_bits((*pair)[1]);
    self.filter.holds_return = flags & 1;
    if (!decoder.is_none())
        TRY(call_method(thread, decoder, thread.name<"setstate">(), pack(thread, (*pair)[0], flags >> 1)));
    return {};
}

Result<void> reset(Thread& thread, NewlineDecoder& self) {
    Owned decoder = TRY(decoder_of(thread, self));
    self.filter = {.translates = self.filter.translates};
    if (!decoder.is_none())
        TRY(call_method(thread, decoder, thread.name<"reset">()));
    return {};
}

Result<Owned> endings_seen(Thread& thread, NewlineDecoder& self) {
    TRY(decoder_of(thread, self));
    return self.filter.endings_seen(thread);
}

constexpr MethodDef methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", new_empty<NewlineDecoder>>(
        "Makes a decoder that is yet to be initialized."),
    method<"__init__(self, /, decoder, translate, errors='strict')", initialize>("Wraps a decoder, which may be None."),
    method<"decode(self, /, input, final=False)", decode>("Decodes the next piece."),
    method<"getstate(self, /)", get_state>("Gives the undecoded bytes and the flags."),
    method<"setstate(self, state, /)", set_state>("Restores what getstate() gave."),
    method<"reset(self, /)", reset>("Forgets all input."),
};
constexpr PropertyDef properties[] = {property<endings_seen>("newlines")};

}  // namespace

std::optional<Newline> parse_newline(Value argument) {
    if (argument.is_none())
        return Newline::Translated;
    for (size_t at = 1; at < std::size(spellings); ++at) {
        if (argument.as<Str>().equals(spellings[at]))
            return static_cast<Newline>(at);
    }
    return std::nullopt;
}

Owned newline_argument(Thread& thread, Newline newline) {
    return newline == Newline::Translated ? Owned{None} : to_python(thread, spellings[static_cast<size_t>(newline)]);
}

Result<Ref<Str>> expand_newlines(Thread& thread, const Str& text, Newline newline) {
    if (newline < Newline::Return || !has_byte(text, '\n'))
        return text;
    StrBuilder expanded{thread};
    for (Index at = 0; at < text.length(); ++at)
        TRY(text[at] == '\n' ? expanded.append(spellings[static_cast<size_t>(newline)]) : expanded.append(text[at]));
    return expanded.finish();
}

Index line_length(const Str& text, Index start, Index stop, Newline newline) {
    return text.visit([&](auto units) { return line_length(units.subspan(start, stop - start), newline); });
}

Result<Ref<Str>> NewlineFilter::apply(Thread& thread, Ref<Str> text, bool is_final) {
    if (holds_return && (is_final || text->length() > 0)) {
        text = TRY(concat(thread, thread.name<"\r">(), *text));
        holds_return = false;
    }
    if (!is_final && text->length() > 0 && (*text)[text->length() - 1] == '\r') {
        text = TRY(text->substring(thread, 0, text->length() - 1));
        holds_return = true;
    }
    if (!has_byte(*text, '\r')) {
        if (!(seen & SawLineFeed) && line_length(*text, 0, text->length(), Newline::LineFeed) > 0)
            seen |= SawLineFeed;
        return text;
    }

    StrBuilder translated{thread};
    Index start = 0;
    for (Index length; (length = line_length(*text, start, text->length(), Newline::Any)) > 0; start += length) {
        Index last = start + length - 1;
        Ending ending = (*text)[last] == '\r'                     ? SawReturn
                        : length > 1 && (*text)[last - 1] == '\r' ? SawBoth
                                                                  : SawLineFeed;
        seen |= ending;
        if (translates) {
            TRY(translated.append(*text, start, last - (ending == SawBoth)));
            TRY(translated.append(U'\n'));
        }
    }
    if (!translates)
        return text;
    TRY(translated.append(*text, start, text->length()));
    return translated.finish();
}

Result<Owned> NewlineFilter::endings_seen(Thread& thread) const {
    Value endings[3];
    size_t count = 0;
    if (seen & SawReturn)
        endings[count++] = thread.name<"\r">();
    if (seen & SawLineFeed)
        endings[count++] = thread.name<"\n">();
    if (seen & SawBoth)
        endings[count++] = thread.name<"\r\n">();
    if (count <= 1)
        return count == 1 ? endings[0] : None;
    return Tuple::from(thread, {endings, count});
}

Result<DecoderState> DecoderState::of(Thread& thread, Value decoder) {
    Owned state = TRY(call_method(thread, decoder, thread.name<"getstate">()));
    const Tuple* pair = state.as_if<Tuple>();
    if (!pair || pair->length() != 2 || !is_int((*pair)[1]))
        return thread.raise(Exc::TypeError, "illegal decoder state");
    if (!(*pair)[0].is<Bytes>())
        return thread.raise(Exc::TypeError, "illegal decoder state: the first item should be a bytes object, not '{}'",
                            TypeName{(*pair)[0]});
    return DecoderState{(*pair)[0].as<Bytes>(), int_low_bits((*pair)[1])};
}

Result<Ref<Str>> check_decoded(Thread& thread, Owned text) {
    if (!text.is<Str>())
        return thread.raise(Exc::TypeError, "decoder should return a string result, not '{}'", TypeName{text});
    return std::move(text).cast<Str>();
}

constinit const TypeSpec newline_decoder_spec{
    .name = "_io.IncrementalNewlineDecoder",
    .doc = "IncrementalNewlineDecoder(decoder, translate, errors='strict')\n--\n\n"
           "Wraps an incremental decoder to note line endings, and if asked to turn them into \\n.",
    .layout = &layout_of<NewlineDecoder>,
    .flags = Subclassable,
    .methods = methods,
    .properties = properties,
};

}  // namespace pycore::io

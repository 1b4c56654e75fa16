#include "text_codec.h"

#include "pycore/codecs.h"

namespace pycore::io {

TextCodec::Builtin TextCodec::recognize(const Str& encoding) {
    std::string name;
    for (char character : encoding.utf8()) {
        if (character != '-' && character != '_')
            name += character >= 'A' && character <= 'Z' ? static_cast<char>(character - 'A' + 'a') : character;
    }
    if (name == "utf8")
        return Builtin::Utf8;
    if (name == "latin1" || name == "iso88591")
        return Builtin::Latin1;
    return name == "ascii" ? Builtin::Ascii : Builtin::None;
}

const char* TextCodec::builtin_name() const {
    return builtin_ == Builtin::Utf8 ? "utf-8" : builtin_ == Builtin::Latin1 ? "latin-1" : "ascii";
}

Result<void> TextCodec::configure(Thread& thread, const Str& encoding, const Str& errors, Newline newline, bool decodes,
                                  bool encodes) {
    TextCodec fresh;
    fresh.builtin_ = recognize(encoding);
    fresh.decodes_ = decodes;
    fresh.encodes_ = encodes;
    fresh.filters_ = is_universal(newline);
    fresh.filter_.translates = newline == Newline::Translated;
    fresh.errors_ = errors.utf8();
    if (!fresh.is_native()) {
        Owned codec = TRY(lookup_text_codec(thread, encoding.utf8(), "codecs.open()"));
        if (decodes)
            fresh.decoder_ = TRY(call_method(thread, codec, "incrementaldecoder", errors));
        if (encodes)
            fresh.encoder_ = TRY(call_method(thread, codec, "incrementalencoder", errors));
    }
    std::swap(*this, fresh);
    return {};
}

Result<Ref<Str>> TextCodec::decode_natively(Thread& thread, std::string_view bytes, bool is_final) {
    // An error handler may reconfigure the stream, so nothing of ours is lent to it.
    std::string errors = errors_, joined;
    if (builtin_ != Builtin::Utf8)
        return pycore::decode(thread, bytes, builtin_name(), errors);
    if (!undecoded_.empty()) {
        TRY(check_allocation(thread, bytes.size()));
        bytes = joined.append(undecoded_).append(bytes);
    }
    size_t consumed = bytes.size();
    Ref<Str> text = TRY(decode_utf8(thread, bytes, errors, is_final ? nullptr : &consumed));
    undecoded_ = bytes.substr(consumed);
    return text;
}

Result<Ref<Str>> TextCodec::decode(Thread& thread, Value input, bool is_final) {
    Ref<Str> text;
    if (Owned decoder = decoder_)
        text = TRY(check_decoded(
            thread, TRY(call_method(thread, decoder, thread.name<"decode">(), input, Value::boolean(is_final)))));
    else
        text = TRY(decode_natively(thread, TRY(Buffer::of(thread, input)).view(), is_final));
    return filters_ ? filter_.apply(thread, std::move(text), is_final) : Result<Ref<Str>>{std::move(text)};
}

Result<DecoderState> TextCodec::decoder_state(Thread& thread) const {
    DecoderState state =
        decoder_ ? TRY(DecoderState::of(thread, Owned{decoder_})) : DecoderState{TRY(Bytes::from(thread, undecoded_))};
    if (filters_)
        state.flags = state.flags << 1 | filter_.holds_return;
    return state;
}

Result<void> TextCodec::restore_decoder(Thread& thread, const DecoderState& state) {
    filter_.holds_return = filters_ && (state.flags & 1);
    Ref<Bytes> undecoded = state.undecoded ? state.undecoded : TRY(Bytes::from(thread, ""));
    if (Owned decoder = decoder_)
        TRY(call_method(thread, decoder, thread.name<"setstate">(), pack(thread, undecoded, state.flags >> filters_)));
    else
        undecoded_ = undecoded->view();
    return {};
}

Result<void> TextCodec::reset_decoder(Thread& thread) {
    filter_ = {.translates = filter_.translates};
    undecoded_.clear();
    if (Owned decoder = decoder_)
        TRY(call_method(thread, decoder, thread.name<"reset">()));
    return {};
}

Result<Ref<Bytes>> TextCodec::encode(Thread& thread, const Str& text) {
    if (!encoder_)
        return pycore::encode(thread, text, builtin_name(), std::string{errors_});
    Owned bytes = TRY(call_method(thread, Owned{encoder_}, thread.name<"encode">(), text));
    if (!bytes.is<Bytes>())
        return thread.raise(Exc::TypeError, "encoder should return a bytes object, not '{}'", TypeName{bytes});
    return std::move(bytes).cast<Bytes>();
}

Result<void> TextCodec::restart_encoder(Thread& thread, bool at_start) {
    if (Owned encoder = encoder_)
        TRY(at_start ? call_method(thread, encoder, thread.name<"reset">())
                     : call_method(thread, encoder, thread.name<"setstate">(), Value::small_int(0)));
    return {};
}

}  // namespace pycore::io

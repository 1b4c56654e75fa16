// A text stream's encoder and decoder. UTF-8, Latin-1 and ASCII need no codec objects, and so no Lib code.
#pragma once

#include "newlines.h"

namespace pycore::io {

class TextCodec {
public:
    Result<void> configure(Thread& thread, const Str& encoding, const Str& errors, Newline newline, bool decodes,
                           bool encodes);
    void trace(Tracer& tracer) { tracer(decoder_, encoder_); }

    bool can_decode() const { return decodes_; }
    // `input` is any bytes-like object.
    Result<Ref<Str>> decode(Thread& thread, Value input, bool is_final);
    Result<DecoderState> decoder_state(Thread& thread) const;
    Result<void> restore_decoder(Thread& thread, const DecoderState& state);
    Result<void> reset_decoder(Thread& thread);
    Result<Owned> endings_seen(Thread& thread) const { return filter_.endings_seen(thread); }

    bool can_encode() const { return encodes_; }
    bool is_native() const { return builtin_ != Builtin::None; }
    // Whether the string's stored bytes are its encoding.
    bool leaves_unchanged(const Str& text) const { return is_native() && text.is_ascii(); }
    Result<Ref<Bytes>> encode(Thread& thread, const Str& text);
    // Only at the start of a stream may the encoder write a byte order mark.
    Result<void> restart_encoder(Thread& thread, bool at_start);

private:
    enum class Builtin : uint8_t { None, Utf8, Latin1, Ascii };

    static Builtin recognize(const Str& encoding);
    const char* builtin_name() const;
    Result<Ref<Str>> decode_natively(Thread& thread, std::string_view bytes, bool is_final);

    Builtin builtin_ = Builtin::None;
    bool decodes_ = false;
    bool encodes_ = false;
    bool filters_ = false;
    NewlineFilter filter_;
    std::string errors_;
    std::string undecoded_;  // The start of a UTF-8 sequence.
    Owned decoder_;
    Owned encoder_;
};

}  // namespace pycore::io

// Whole texts, and texts that come in pieces, through a scheme.
#pragma once

#include "scheme.h"

namespace pycore::multibyte {

struct Codec {
    static std::optional<Codec> named(std::string_view name);

    const char* name = nullptr;
    const Table* table = nullptr;
    const Scheme* scheme = nullptr;
};

struct Encoder {
    explicit Encoder(Codec chosen) : codec{chosen}, state{chosen.scheme->encoder_start} {}

    // Unless the text is final, a last character that may be the first of a pair waits for the next call.
    Result<Ref<Bytes>> encode(Thread& thread, const Str& text, std::string_view errors, bool is_final);

    Codec codec;
    ShiftState state;
    Ref<Str> pending;
};

struct Decoder {
    explicit Decoder(Codec chosen) : codec{chosen}, state{chosen.scheme->decoder_start} {}

    // Unless the bytes are final, an incomplete sequence at their end waits for the next call.
    Result<Ref<Str>> decode(Thread& thread, std::string_view bytes, std::string_view errors, bool is_final);
    // Keeps the bytes from `start` on for the next call. Raises UnicodeDecodeError if they are too many.
    Result<void> keep_pending(Thread& thread, std::string_view bytes, size_t start, std::string_view complaint);
    void reset();

    Codec codec;
    ShiftState state;
    std::string pending;
};

}  // namespace pycore::multibyte

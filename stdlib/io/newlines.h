// Line endings in text streams.
#pragma once

#include "base.h"

namespace pycore::io {

extern const TypeSpec newline_decoder_spec;

// The meaning of a stream's `newline` argument.
enum class Newline : uint8_t {
    Translated,  // None: any ending is read as \n.
    Any,         // "": any ending is kept as it is.
    LineFeed,
    Return,
    ReturnLineFeed,
};

// Gives nothing if the argument, which is None or a str, is not one of the five.
std::optional<Newline> parse_newline(Value argument);
Owned newline_argument(Thread& thread, Newline newline);
inline bool is_universal(Newline newline) { return newline <= Newline::Any; }

// Replaces each \n with the ending that is to be written.
Result<Ref<Str>> expand_newlines(Thread& thread, const Str& text, Newline newline);

// The length of the first line with its ending, or -1 if it has none.
template <class Unit>
Index line_length(std::span<const Unit> text, Newline newline) {
    bool seeks_return = newline == Newline::Any || newline == Newline::Return || newline == Newline::ReturnLineFeed;
    if constexpr (sizeof(Unit) == 1) {
        if (!seeks_return) {
            auto* found = static_cast<const Unit*>(__builtin_memchr(text.data(), '\n', text.size()));
            return found ? found - text.data() + 1 : -1;
        }
    }
    for (Index at = 0; at < std::ssize(text); ++at) {
        if (text[at] == '\n' && (!seeks_return || newline == Newline::Any))
            return at + 1;
        if (text[at] != '\r' || !seeks_return)
            continue;
        if (newline != Newline::Return && at + 1 < std::ssize(text) && text[at + 1] == '\n')
            return at + 2;
        if (newline != Newline::ReturnLineFeed)
            return at + 1;
    }
    return -1;
}
Index line_length(const Str& text, Index start, Index stop, Newline newline);

// Notes the endings in text that comes in pieces, and can turn them all into \n.
struct NewlineFilter {
    Result<Ref<Str>> apply(Thread& thread, Ref<Str> text, bool is_final);
    Result<Owned> endings_seen(Thread& thread) const;  // The `newlines` attribute.

    bool translates = false;
    bool holds_return = false;  // A piece's last \r waits, since the next piece may start with \n.
    uint8_t seen = 0;
};

// What an incremental decoder's getstate() gives.
struct DecoderState {
    static Result<DecoderState> of(Thread& thread, Value decoder);

    Ref<Bytes> undecoded;
    uint64_t flags = 0;
};
Result<Ref<Str>> check_decoded(Thread& thread, Owned text);

}  // namespace pycore::io

// tell() and seek() of a TextIOWrapper.
//
// A position in decoded text is a cookie: a byte position at which the decoder holds no bytes, the decoder's flags
// there, and how to get from there to the character. Usually all but the first are zero, and it is the byte position.
#include <unistd.h>

#include "pycore/arithmetic.h"
#include "text_io.h"

namespace pycore::io {

struct TextIO::Cookie {
    static Result<Cookie> from_int(Thread& thread, Value number) {
        IntView view{number};
        if (view.size > 3 || view.limb(2) >> 33 != 0)
            return thread.raise(Exc::OverflowError, "int too big to convert");
        return Cookie{static_cast<Index>(view.limb(0)), view.limb(1) & UINT32_MAX,
                      static_cast<Index>(view.limb(1) >> 32), static_cast<Index>(view.limb(2) & UINT32_MAX),
                      view.limb(2) >> 32 != 0};
    }

    Result<Owned> to_int(Thread& thread) const {
        const uint64_t limbs[] = {static_cast<uint64_t>(start),
                                  (flags & UINT32_MAX) | static_cast<uint64_t>(bytes_to_feed) << 32,
                                  static_cast<uint64_t>(characters_to_skip) | uint64_t{needs_end} << 32};
        return int_from_limbs(thread, limbs, false);
    }

    bool is_at_beginning() const { return start == 0 && flags == 0; }

    Index start = 0;
    uint64_t flags = 0;
    Index bytes_to_feed = 0;
    Index characters_to_skip = 0;
    bool needs_end = false;  // The decoder must be told that the input ends.
};

Result<void> TextIO::check_seekable(Thread& thread) {
    TRY(check_open(thread));
    return is_seekable_ ? Result<void>{} : raise_unsupported_operation(thread, "underlying stream is not seekable");
}

Result<void> TextIO::start_decoder_at(Thread& thread, const Cookie& cookie) {
    return cookie.is_at_beginning() ? codec.reset_decoder(thread)
                                    : codec.restore_decoder(thread, {nullptr, cookie.flags});
}

Result<Index> TextIO::count_decoded(Thread& thread, std::string_view bytes, bool is_final) {
    return TRY(codec.decode(thread, TRY(Bytes::from(thread, bytes)), is_final))->length();
}

// Moves the cookie's start close to the character, by guessing from the text's density and backing off.
Result<void> TextIO::jump_ahead(Thread& thread, Cookie& cookie, std::string_view& input) {
    auto guess = static_cast<Index>(bytes_per_character_ * static_cast<double>(cookie.characters_to_skip));
    guess = std::min<Index>(guess, std::ssize(input));
    for (Index retreat = 1; guess > 0;) {
        TRY(start_decoder_at(thread, cookie));
        Index count = TRY(count_decoded(thread, input.substr(0, guess)));
        if (count > cookie.characters_to_skip) {
            guess -= std::exchange(retreat, retreat * 2);
            continue;
        }
        DecoderState state = TRY(codec.decoder_state(thread));
        if (state.undecoded->length() == 0) {
            cookie = {cookie.start + guess, state.flags, 0, cookie.characters_to_skip - count};
            input.remove_prefix(guess);
            return {};
        }
        guess -= state.undecoded->length();
        retreat = 1;
    }
    return start_decoder_at(thread, cookie);
}

// The cookie starts at `input`. Makes it start as late as it can.
Result<void> TextIO::locate(Thread& thread, Cookie& cookie, std::string_view input) {
    TRY(jump_ahead(thread, cookie, input));
    Index count = 0;
    for (; count < cookie.characters_to_skip && !input.empty(); input.remove_prefix(1)) {
        count += TRY(count_decoded(thread, input.substr(0, 1)));
        ++cookie.bytes_to_feed;
        DecoderState state = TRY(codec.decoder_state(thread));
        if (state.undecoded->length() == 0 && count <= cookie.characters_to_skip)
            cookie = {cookie.start + cookie.bytes_to_feed, state.flags, 0,
                      cookie.characters_to_skip - std::exchange(count, 0)};
    }
    cookie.needs_end = count < cookie.characters_to_skip;
    if (cookie.needs_end && count + TRY(count_decoded(thread, "", true)) < cookie.characters_to_skip)
        return thread.raise(Exc::OSError, "can't reconstruct logical file position");
    return {};
}

Result<Owned> TextIO::tell(Thread& thread) {
    TRY(check_seekable(thread));
    if (!is_telling_)
        return thread.raise(Exc::OSError, "telling position disabled by next() call");
    TRY(send_pending(thread));
    TRY(io::flush(thread, *this));
    Owned position = TRY(call_method(thread, TRY(buffer(thread)), thread.name<"tell">()));
    Ref<Bytes> input = snapshot_;
    if (!input)
        return position;
    Cookie cookie{std::max<Index>(TRY(to_index(thread, position)), 0) - input->length(), snapshot_flags_, 0, used_};
    if (used_ > 0) {
        DecoderState current = TRY(codec.decoder_state(thread));
        Ref<Exception> failure = hold_failure(thread, locate(thread, cookie, input->view()));
        TRY(resume_failure(thread, failure, codec.restore_decoder(thread, current).failed()));
    }
    return cookie.to_int(thread);
}

Result<Owned> TextIO::seek_end(Thread& thread) {
    TRY(io::flush(thread, *this));
    forget_input();
    TRY(codec.reset_decoder(thread));
    Value zero = Value::small_int(0);
    Owned position =
        TRY(call_method(thread, TRY(buffer(thread)), thread.name<"seek">(), zero, Value::small_int(SEEK_END)));
    TRY(codec.restart_encoder(thread, TRY(same_or_equal(thread, position, zero))));
    return position;
}

Result<Owned> TextIO::seek(Thread& thread, Value given, int whence) {
    TRY(check_seekable(thread));
    Value zero = Value::small_int(0);
    if (whence < SEEK_SET || whence > SEEK_END)
        return thread.raise(Exc::ValueError, "invalid whence ({}, should be 0, 1 or 2)", whence);
    if (whence != SEEK_SET && !TRY(same_or_equal(thread, given, zero)))
        return raise_unsupported_operation(thread, whence == SEEK_CUR ? "can't do nonzero cur-relative seeks"
                                                                      : "can't do nonzero end-relative seeks");
    if (whence == SEEK_END)
        return seek_end(thread);
    Owned target = whence == SEEK_CUR ? TRY(call_method(thread, *this, thread.name<"tell">())) : Owned{given};
    if (TRY(compare_truth(thread, CompareOp::Less, target, zero)))
        return thread.raise(Exc::ValueError, "negative seek position {}", Repr{target});
    TRY(io::flush(thread, *this));

    Cookie cookie =
        TRY(Cookie::from_int(thread, TRY(to_exact_int(thread, TRY(call(thread, thread.type(Kind::Int), target))))));
    Owned stream = TRY(buffer(thread));
    TRY(call_method(thread, stream, thread.name<"seek">(), make_int(thread, cookie.start)));
    forget_input();
    TRY(start_decoder_at(thread, cookie));
    Owned input = TRY(Bytes::from(thread, ""));
    if (cookie.characters_to_skip > 0) {
        input = TRY(call_method(thread, stream, thread.name<"read">(), Value::small_int(cookie.bytes_to_feed)));
        if (!input.is<Bytes>())
            return thread.raise(Exc::TypeError, "underlying read() should have returned a bytes object, not '{}'",
                                TypeName{input});
        Ref<Str> text = TRY(codec.decode(thread, input, cookie.needs_end));
        if (text->length() < cookie.characters_to_skip)
            return thread.raise(Exc::OSError, "can't restore logical file position");
        used_ = cookie.characters_to_skip;
        decoded_ = std::move(text);
    }
    if (codec.can_decode())
        snapshot_ = input.as<Bytes>();
    snapshot_flags_ = cookie.flags;
    TRY(codec.restart_encoder(thread, cookie.is_at_beginning()));
    return target;
}

}  // namespace pycore::io

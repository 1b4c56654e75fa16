// Reading and writing a TextIOWrapper.
#include "text_io.h"

namespace pycore::io {
namespace {

Result<bool> answers_yes(Thread& thread, Value stream, Str& question) {
    return is_true(thread, TRY(call_method(thread, stream, question)));
}

Buffered* native_buffered(Value stream, const Str& method) {
    return stream.is<Buffered>() && keeps_method(stream.object(), method) ? &stream.as<Buffered>() : nullptr;
}

bool has_line_ending(const Str& text) {
    return text.visit([](auto units) {
        return std::any_of(units.rbegin(), units.rend(), [](CodePoint unit) { return unit == '\n' || unit == '\r'; });
    });
}

}  // namespace

Result<void> TextIO::configure_codec(Thread& thread, Value buffer, const TextOptions& chosen) {
    bool decodes = TRY(answers_yes(thread, buffer, thread.name<"readable">()));
    bool encodes = TRY(answers_yes(thread, buffer, thread.name<"writable">()));
    return codec.configure(thread, *chosen.encoding, *chosen.errors, chosen.newline, decodes, encodes);
}

Result<void> TextIO::continue_encoding(Thread& thread) {
    if (!is_seekable_ || !codec.can_encode() || codec.is_native())
        return {};
    Owned position = TRY(call_method(thread, TRY(buffer(thread)), thread.name<"tell">()));
    return TRY(same_or_equal(thread, position, Value::small_int(0))) ? Result<void>{}
                                                                     : codec.restart_encoder(thread, false);
}

Result<void> TextIO::attach(Thread& thread, Value buffer, TextOptions chosen) {
    TRY(configure_codec(thread, buffer, chosen));
    is_telling_ = is_seekable_ = TRY(answers_yes(thread, buffer, thread.name<"seekable">()));
    has_read1_ = static_cast<bool>(TRY(find_attr(thread, buffer, thread.name<"read1">())));
    forget_input();
    pending_.clear();
    options = std::move(chosen);
    FileIO* file = buffer.is<Buffered>() ? buffer.as<Buffered>().file() : buffer.as_if<FileIO>();
    file_ = file && is_native(*this) && is_native(buffer.object()) ? Ref<FileIO>{*file} : nullptr;
    buffer_ = buffer;
    state_ = State::Attached;
    return continue_encoding(thread);
}

Result<void> TextIO::reconfigure(Thread& thread, TextOptions chosen, bool changes_codec) {
    TRY(io::flush(thread, *this));
    bytes_per_character_ = 0;
    if (changes_codec)
        TRY(configure_codec(thread, TRY(buffer(thread)), chosen));
    options = std::move(chosen);
    return changes_codec ? continue_encoding(thread) : Result<void>{};
}

Result<Owned> TextIO::detach(Thread& thread) {
    TRY(buffer(thread));
    TRY(io::flush(thread, *this));
    Owned stream = TRY(buffer(thread));
    state_ = State::Detached;
    file_ = nullptr;
    buffer_ = {};
    return stream;
}

Result<void> TextIO::check_initialized(Thread& thread) const {
    if (state_ == State::Uninitialized || !options.encoding)
        return thread.raise(Exc::ValueError, "I/O operation on uninitialized object");
    return {};
}

Result<Owned> TextIO::buffer(Thread& thread) const {
    TRY(check_initialized(thread));
    if (!buffer_)
        return thread.raise(Exc::ValueError, "underlying buffer has been detached");
    return buffer_;
}

Result<void> TextIO::check_open(Thread& thread) {
    if (state_ == State::Attached && file_ && file_->descriptor >= 0) [[likely]]
        return {};
    Owned stream = TRY(buffer(thread));
    if (!is_native(*this))
        return io::check_open(thread, *this);
    if (TRY(reports_closed(thread, stream)))
        return thread.raise(Exc::ValueError, "I/O operation on closed file.");
    return {};
}

void TextIO::forget_input() {
    used_ = 0;
    snapshot_ = nullptr;
    decoded_ = nullptr;
}

Result<void> TextIO::send(Thread& thread, std::string_view bytes) {
    Owned stream = TRY(buffer(thread));
    Str& name = thread.name<"write">();
    if (Buffered* buffered = native_buffered(stream, name); buffered && buffered->is_writable())
        TRY(buffered->write(thread, bytes));
    else
        TRY(call_uninterrupted(thread, stream, name, TRY(Bytes::from(thread, bytes))));
    return {};
}

Result<void> TextIO::send_pending(Thread& thread) {
    if (pending_.empty())
        return {};
    // Other threads may write meanwhile.
    std::string bytes = std::exchange(pending_, {});
    TRY(send(thread, bytes));
    if (pending_.empty()) {
        bytes.clear();
        pending_.swap(bytes);
    }
    return {};
}

Result<void> TextIO::write(Thread& thread, const Str& text) {
    TRY(check_open(thread));
    if (!codec.can_encode())
        return raise_unsupported_operation(thread, "not writable");
    bool must_flush = options.line_buffering && has_line_ending(text);
    Ref<Bytes> encoded;
    if (options.newline >= Newline::Return || !codec.leaves_unchanged(text))
        encoded = TRY(codec.encode(thread, *TRY(expand_newlines(thread, text, options.newline))));
    std::string_view bytes = encoded ? encoded->view() : text.bytes();

    if (std::ssize(bytes) >= chunk_size) {
        while (!pending_.empty())
            TRY(send_pending(thread));
        TRY(send(thread, bytes));
    } else if (std::ssize(pending_.append(bytes)) >= chunk_size || must_flush || options.write_through) {
        TRY(send_pending(thread));
    }
    if (must_flush)
        TRY(io::flush(thread, TRY(buffer(thread))));
    if (!codec.can_decode())
        return {};
    // A stream that cannot seek reads and writes in different places, so what it has read ahead is still good.
    if (snapshot_)
        forget_input();
    return codec.reset_decoder(thread);
}

Result<void> TextIO::flush(Thread& thread) {
    TRY(check_open(thread));
    is_telling_ = is_seekable_;
    TRY(send_pending(thread));
    return io::flush(thread, TRY(buffer(thread)));
}

Result<void> TextIO::prepare_to_read(Thread& thread) {
    TRY(check_open(thread));
    if (!codec.can_decode())
        return raise_unsupported_operation(thread, "not readable");
    return send_pending(thread);
}

// Replaces the decoded text, which may then be empty. Gives false at the end of the stream.
Result<bool> TextIO::read_chunk(Thread& thread, Index wanted) {
    constexpr double largest_request = 0x1p62;
    TRY(thread.poll());
    DecoderState before = is_telling_ ? TRY(codec.decoder_state(thread)) : DecoderState{};
    double estimate = std::min(std::max(bytes_per_character_, 1.0) * static_cast<double>(wanted), largest_request);
    Str& method = has_read1_ ? thread.name<"read1">() : thread.name<"read">();
    Owned chunk = TRY(call_uninterrupted(thread, TRY(buffer(thread)), method,
                                         make_int(thread, std::max(chunk_size, static_cast<Index>(estimate)))));
    if (!has_buffer(thread, chunk))
        return thread.raise(Exc::TypeError, "underlying {}() should have returned a bytes-like object, not '{}'",
                            method, TypeName{chunk});
    Buffer input = TRY(Buffer::of(thread, chunk));
    Ref<Str> text = TRY(codec.decode(thread, chunk, input.size == 0));
    Index count = text->length();
    used_ = 0;
    decoded_ = std::move(text);
    bytes_per_character_ = count > 0 ? static_cast<double>(input.size) / static_cast<double>(count) : 0;

    if (before.undecoded) {
        snapshot_flags_ = before.flags;
        if (before.undecoded->length() == 0 && chunk.is_exact<Bytes>()) {
            snapshot_ = chunk.as<Bytes>();
        } else {
            BytesBuilder bytes{thread};
            TRY(bytes.append(before.undecoded->view()));
            TRY(bytes.append(input.view()));
            snapshot_ = TRY(bytes.finish());
        }
    }
    return input.size > 0 || count > 0;
}

Result<Ref<Str>> TextIO::take(Thread& thread, Index count) {
    if (count == 0)
        return *thread.builtins.empty_str;
    used_ += count;
    return decoded_->substring(thread, used_ - count, used_);
}

Result<void> TextIO::take_into(StrBuilder& output, Index count) {
    used_ += count;
    return count == 0 ? Result<void>{} : output.append(*decoded_, used_ - count, used_);
}

Result<Ref<Str>> TextIO::read_rest(Thread& thread) {
    Owned bytes = TRY(call_method(thread, TRY(buffer(thread)), thread.name<"read">()));
    Ref<Str> rest = TRY(codec.decode(thread, bytes, true));
    if (available() > 0)
        rest = TRY(concat(thread, *TRY(take(thread, available())), *rest));
    if (snapshot_)
        forget_input();
    return rest;
}

Result<Ref<Str>> TextIO::read(Thread& thread, Index size) {
    TRY(prepare_to_read(thread));
    if (size < 0)
        return read_rest(thread);
    if (size <= available())
        return take(thread, size);
    StrBuilder text{thread};
    do {
        TRY(take_into(text, std::min(size - text.length(), available())));
    } while (text.length() < size && TRY(read_chunk(thread, size - text.length())));
    return text.finish();
}

Result<Ref<Str>> TextIO::read_line(Thread& thread, Index limit) {
    TRY(prepare_to_read(thread));
    if (limit < 0)
        limit = INT64_MAX;
    StrBuilder line{thread};
    for (bool after_return = false; line.length() < limit;) {
        if (available() == 0) {
            if (TRY(read_chunk(thread, 0)))
                continue;
            forget_input();
            break;
        }
        Index count = std::min(available(), limit - line.length());
        Index length = after_return && (*decoded_)[used_] == '\n'
                           ? 1
                           : line_length(*decoded_, used_, used_ + count, options.newline);
        if (length > 0 && line.length() == 0)
            return take(thread, length);
        TRY(take_into(line, length > 0 ? length : count));
        if (length > 0)
            break;
        after_return = options.newline == Newline::ReturnLineFeed && (*decoded_)[used_ - 1] == '\r';
    }
    return line.finish();
}

Result<Owned> TextIO::next_line(Thread& thread) {
    is_telling_ = false;
    Owned line = is_native(*this) ? Owned{TRY(read_line(thread, -1))}
                                  : TRY(call_method(thread, *this, thread.name<"readline">()));
    if (!line.is<Str>())
        return thread.raise(Exc::OSError, "readline() should have returned a str object, not '{}'", TypeName{line});
    if (line.as<Str>().length() > 0)
        return line;
    snapshot_ = nullptr;
    is_telling_ = is_seekable_;
    return Owned{};
}

}  // namespace pycore::io

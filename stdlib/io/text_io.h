// TextIOWrapper: text over a binary stream. It decodes a chunk ahead, and gathers a chunk before it writes.
#pragma once

#include "buffered.h"
#include "text_codec.h"

namespace pycore::io {

struct TextOptions {
    Ref<Str> encoding{};
    Ref<Str> errors{};
    Newline newline = Newline::Translated;
    bool line_buffering = false;
    bool write_through = false;
};

struct TextIO : Object {
    static const TypeSpec spec;
    static bool matches(const Object& object) { return object.shape->type->spec_of_layout == &spec; }
    void trace(Tracer& tracer) {
        tracer(buffer_, file_, options.encoding, options.errors, decoded_);
        codec.trace(tracer);
    }

    Result<void> attach(Thread& thread, Value buffer, TextOptions chosen);
    Result<void> reconfigure(Thread& thread, TextOptions chosen, bool changes_codec);
    void uninitialize() { state_ = State::Uninitialized; }
    Result<Owned> detach(Thread& thread);
    Result<void> check_initialized(Thread& thread) const;
    Result<Owned> buffer(Thread& thread) const;  // Raises if there is none.
    Value buffer_or_none() const { return buffer_.or_none(); }
    bool has_read() const { return static_cast<bool>(decoded_); }

    Result<void> write(Thread& thread, const Str& text);
    Result<void> flush(Thread& thread);
    Result<Ref<Str>> read(Thread& thread, Index size);
    Result<Ref<Str>> read_line(Thread& thread, Index limit);
    Result<Owned> next_line(Thread& thread);
    Result<Owned> tell(Thread& thread);
    Result<Owned> seek(Thread& thread, Value target, int whence);

    TextOptions options;
    TextCodec codec;
    Index chunk_size = default_buffer_size;
    bool finalizing = false;

private:
    enum class State : uint8_t { Uninitialized, Attached, Detached };
    struct Cookie;

    Result<void> check_open(Thread& thread);
    Result<void> configure_codec(Thread& thread, Value buffer, const TextOptions& chosen);
    Result<void> continue_encoding(Thread& thread);
    Result<void> send(Thread& thread, std::string_view bytes);
    Result<void> send_pending(Thread& thread);
    Result<void> prepare_to_read(Thread& thread);
    Result<bool> read_chunk(Thread& thread, Index wanted);
    Result<Ref<Str>> read_rest(Thread& thread);
    Index available() const { return decoded_ ? decoded_->length() - used_ : 0; }
    Result<Ref<Str>> take(Thread& thread, Index count);
    Result<void> take_into(StrBuilder& output, Index count);
    void forget_input();

    Result<void> check_seekable(Thread& thread);
    Result<void> start_decoder_at(Thread& thread, const Cookie& cookie);
    Result<Index> count_decoded(Thread& thread, std::string_view bytes, bool is_final = false);
    Result<void> jump_ahead(Thread& thread, Cookie& cookie, std::string_view& input);
    Result<void> locate(Thread& thread, Cookie& cookie, std::string_view input);
    Result<Owned> seek_end(Thread& thread);

    Owned buffer_;
    Ref<FileIO> file_;  // At the bottom, if every layer is native.
    State state_ = State::Uninitialized;
    bool is_seekable_ = false;
    bool has_read1_ = false;
    bool is_telling_ = false;  // Iteration skips the snapshots that tell() needs.
    std::string pending_;
    Ref<Str> decoded_;
    Index used_ = 0;
    // With these flags and no other state, the decoder turns the snapshot's bytes into `decoded_`.
    Ref<Bytes> snapshot_;
    uint64_t snapshot_flags_ = 0;
    double bytes_per_character_ = 0;
};

}  // namespace pycore::io

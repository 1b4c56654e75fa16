// BufferedReader, BufferedWriter and BufferedRandom, which share a layout.
//
// The buffer holds either bytes that were read ahead, or bytes that are waiting to be written, never both.
// So the stream's position is the raw stream's, less the first kind or plus the second.
#pragma once

#include <semaphore.h>

#include <memory>

#include "file_io.h"

namespace pycore::io {

extern const TypeSpec buffered_reader_spec;
extern const TypeSpec buffered_writer_spec;
extern const TypeSpec buffered_random_spec;

struct Buffered : Object {
    static constexpr const TypeSpec& spec = buffered_reader_spec;
    static bool matches(const Object& object) { return object.shape->type->layout == &layout_of<Buffered>; }

    Buffered() { sem_init(&turn_, 0, 1); }
    ~Buffered() { sem_destroy(&turn_); }
    void trace(Tracer& tracer) { tracer(raw_); }

    Result<void> attach(Thread& thread, Value raw, Index size, bool for_reading, bool for_writing);
    Result<Owned> detach(Thread& thread);
    Result<Owned> raw(Thread& thread) const;  // Raises if there is none.
    Value raw_or_none() const { return raw_.or_none(); }
    FileIO* file() const;  // The raw stream, if it is an exact FileIO.
    bool is_writable() const { return writable_; }
    Index capacity() const { return capacity_; }

    // Those that give Owned give None if a non-blocking stream has nothing.
    Result<Owned> read(Thread& thread, Index size);
    Result<Ref<Bytes>> read_once(Thread& thread, Index size);
    Result<Owned> read_into(Thread& thread, std::span<char> target, bool once);
    Result<Ref<Bytes>> read_line(Thread& thread, Index limit);
    Result<Ref<Bytes>> peek(Thread& thread);
    Result<Index> write(Thread& thread, std::string_view bytes);
    Result<void> flush(Thread& thread);
    Result<Index> seek(Thread& thread, Value offset, int whence);
    Result<Index> tell(Thread& thread);
    Result<Owned> truncate(Thread& thread, Value size);
    Result<Owned> close(Thread& thread);

    bool finalizing = false;

private:
    class Turn;

    Result<Turn> take_turn(Thread& thread);
    Result<Turn> take_turn_to_read(Thread& thread);
    Result<bool> is_closed(Thread& thread) const;
    Result<void> check_open(Thread& thread, const char* operation) const;
    Result<Index> raw_read(Thread& thread, std::span<char> target);
    Result<Index> raw_write(Thread& thread, std::string_view bytes);
    Result<Index> raw_position(Thread& thread, Value outcome);
    Result<Index> raw_seek(Thread& thread, Index offset, int whence);
    Result<Index> refill(Thread& thread);
    Result<Index> fill(Thread& thread, std::span<char> target, bool once);
    Result<Owned> read_to_end(Thread& thread);
    Result<bool> try_to_drain(Thread& thread);
    Result<void> drain(Thread& thread);
    Result<void> rewind(Thread& thread);
    Index store(std::string_view bytes);

    std::string_view ahead() const {
        return {bytes_.get() + read_start_, static_cast<size_t>(read_end_ - read_start_)};
    }
    std::string_view consume(size_t count) {
        std::string_view taken = ahead().substr(0, count);
        read_start_ += std::ssize(taken);
        return taken;
    }

    Owned raw_;
    std::unique_ptr<char[]> bytes_;
    Index capacity_ = 0;
    Index read_start_ = 0;
    Index read_end_ = 0;
    Index waiting_ = 0;  // Bytes to be written, at the front.
    bool writable_ = false;
    bool is_detached_ = false;
    // Raw calls let other threads run, so one thread at a time has the turn.
    Thread* user_ = nullptr;
    sem_t turn_;
};

}  // namespace pycore::io

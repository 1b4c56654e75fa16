#include "buffered.h"

#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <ctime>

#include "pycore/interpreter.h"

namespace pycore::io {
namespace {

Raised raise_blocked(Thread& thread, Index written) {
    Owned error = TRY(call(thread, thread.type(Exc::BlockingIOError), Value::small_int(EAGAIN),
                           Str::from(thread, "write could not complete without blocking"), Value::small_int(written)));
    return thread.raise_exception(std::move(error).cast<Exception>());
}

Result<Index> transferred_count(Thread& thread, Value outcome, size_t most, const char* method) {
    if (outcome.is_none())
        return would_block;
    Result<Index> count = to_index(thread, outcome, Exc::ValueError);
    if (Ref<Exception> cause = hold_failure(thread, count))
        return caused_by(thread, thread.raise(Exc::OSError, "raw {}() failed", method), cause);
    if (count.value() < 0 || static_cast<size_t>(count.value()) > most)
        return thread.raise(Exc::OSError, "raw {}() returned invalid length {} (should have been between 0 and {})",
                            method, count.value(), most);
    return count;
}

// A thread that was left behind by fork() or by shutdown never gives up its turn.
bool will_resume(Thread& thread, Thread* other) {
    std::span<Thread* const> threads = threads_of(thread.interpreter);
    return !thread.interpreter.is_finalizing && std::find(threads.begin(), threads.end(), other) != threads.end();
}

bool wait_a_while(Thread& thread, sem_t& semaphore) {
    AllowThreads others{thread};
    timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_sec += 1;
    return sem_clockwait(&semaphore, CLOCK_MONOTONIC, &deadline) == 0;
}

}  // namespace

class Buffered::Turn {
public:
    explicit Turn(Buffered* stream = nullptr) : stream_{stream} {}
    Turn(Turn&& other) noexcept : stream_{std::exchange(other.stream_, nullptr)} {}
    ~Turn() {
        if (stream_) {
            stream_->user_ = nullptr;
            sem_post(&stream_->turn_);
        }
    }

private:
    Buffered* stream_;
};

Result<Buffered::Turn> Buffered::take_turn(Thread& thread) {
    if (user_ == &thread)
        return thread.raise(Exc::RuntimeError, "reentrant call inside {}", Repr{*this});
    if (sem_trywait(&turn_) != 0) {
        // With no user, the turn has gone to a thread that has yet to wake, or to one that never will.
        while (!wait_a_while(thread, turn_) && !thread.interpreter.is_finalizing &&
               (!user_ || will_resume(thread, user_)))
            TRY(thread.poll());
    }
    user_ = &thread;
    return Turn{this};
}

Result<Buffered::Turn> Buffered::take_turn_to_read(Thread& thread) {
    Turn turn = TRY(take_turn(thread));
    TRY(drain(thread));
    return turn;
}

Result<void> Buffered::attach(Thread& thread, Value raw, Index size, bool for_reading, bool for_writing) {
    Turn turn = TRY(take_turn(thread));
    Owned previous = std::move(raw_);
    is_detached_ = false;
    read_start_ = read_end_ = waiting_ = capacity_ = 0;
    if (for_reading && for_writing)
        TRY(check_ability(thread, raw, "seekable"));
    if (for_reading)
        TRY(check_ability(thread, raw, "readable"));
    if (for_writing)
        TRY(check_ability(thread, raw, "writable"));
    if (size <= 0)
        return thread.raise(Exc::ValueError, "buffer size must be strictly positive");
    TRY(check_allocation(thread, size));
    bytes_ = std::make_unique_for_overwrite<char[]>(size);
    capacity_ = size;
    writable_ = for_writing;
    raw_ = raw;
    return {};
}

Result<Owned> Buffered::detach(Thread& thread) {
    TRY(raw(thread));
    TRY(io::flush(thread, *this));
    Owned stream = TRY(raw(thread));
    is_detached_ = true;
    raw_ = {};
    return stream;
}

Result<Owned> Buffered::raw(Thread& thread) const {
    if (raw_)
        return raw_;
    return thread.raise(Exc::ValueError,
                        is_detached_ ? "raw stream has been detached" : "I/O operation on uninitialized object");
}

FileIO* Buffered::file() const { return raw_.is<FileIO>() && is_native(raw_.object()) ? &raw_.as<FileIO>() : nullptr; }

Result<bool> Buffered::is_closed(Thread& thread) const {
    if (FileIO* native = file())
        return native->descriptor < 0;
    return reports_closed(thread, TRY(raw(thread)));
}

Result<void> Buffered::check_open(Thread& thread, const char* operation) const {
    if (TRY(is_closed(thread)) && ahead().empty())
        return thread.raise(Exc::ValueError, "{} of closed file", operation);
    return {};
}

// A stream written in Python might keep the view that it is given, so it never sees our own memory.
Result<Index> Buffered::raw_read(Thread& thread, std::span<char> target) {
    Owned stream = TRY(raw(thread));
    Str& name = thread.name<"readinto">();
    if (file() && keeps_method(*file(), name))
        return file()->read_some(thread, target);
    constexpr size_t largest_copy = 1 << 20;
    Index size = static_cast<Index>(std::min(target.size(), largest_copy));
    Ref<ByteArray> scratch = make<ByteArray>(thread);
    TRY(scratch->resize(thread, size));
    std::fill_n(scratch->data(), size, 0);
    Owned outcome = TRY(call_uninterrupted(thread, stream, name, TRY(memory_view_of(thread, scratch))));
    Index count = TRY(transferred_count(thread, outcome, size, "readinto"));
    return count == would_block ? count : static_cast<Index>(scratch->view().copy(target.data(), count));
}

Result<Index> Buffered::raw_write(Thread& thread, std::string_view bytes) {
    Owned stream = TRY(raw(thread));
    Str& name = thread.name<"write">();
    if (file() && keeps_method(*file(), name))
        return file()->write_some(thread, bytes);
    constexpr size_t largest_copy = 1 << 20;
    bytes = bytes.substr(0, largest_copy);
    Owned view = TRY(memory_view_of(thread, TRY(Bytes::from(thread, bytes))));
    return transferred_count(thread, TRY(call_uninterrupted(thread, stream, name, view)), bytes.size(), "write");
}

Result<Index> Buffered::raw_position(Thread& thread, Value outcome) {
    Index position = TRY(to_index(thread, outcome, Exc::ValueError));
    if (position < 0)
        return thread.raise(Exc::OSError, "Raw stream returned invalid position {}", position);
    return position;
}

Result<Index> Buffered::raw_seek(Thread& thread, Index offset, int whence) {
    return raw_position(thread, TRY(call_method(thread, TRY(raw(thread)), thread.name<"seek">(),
                                                make_int(thread, offset), Value::small_int(whence))));
}

// Only when nothing is ahead.
Result<Index> Buffered::refill(Thread& thread) {
    read_start_ = read_end_ = 0;
    TRY(thread.poll());
    Index count = TRY(raw_read(thread, {bytes_.get(), static_cast<size_t>(capacity_)}));
    read_end_ = std::max<Index>(count, 0);
    return count;
}

// False if the raw stream would block before taking everything.
Result<bool> Buffered::try_to_drain(Thread& thread) {
    while (waiting_ > 0) {
        Index count = TRY(raw_write(thread, {bytes_.get(), static_cast<size_t>(waiting_)}));
        if (count == would_block)
            return false;
        waiting_ -= count;
        std::memmove(bytes_.get(), bytes_.get() + count, waiting_);
        // A signal cuts a write short, and the next might block for ever.
        if (waiting_ > 0)
            TRY(check_signals(thread));
    }
    return true;
}

Result<void> Buffered::drain(Thread& thread) {
    return TRY(try_to_drain(thread)) ? Result<void>{} : raise_blocked(thread, 0);
}

// Gives back what was read ahead.
Result<void> Buffered::rewind(Thread& thread) {
    Index count = std::ssize(ahead());
    read_start_ = read_end_ = 0;
    if (count > 0)
        TRY(raw_seek(thread, -count, SEEK_CUR));
    return {};
}

Result<Index> Buffered::fill(Thread& thread, std::span<char> target, bool once) {
    auto filled = consume(target.size()).copy(target.data(), target.size());
    while (filled < target.size()) {
        std::span<char> rest = target.subspan(filled);
        Index count = 0;
        if (std::ssize(rest) > capacity_) {
            read_start_ = read_end_ = 0;
            TRY(thread.poll());
            count = TRY(
                raw_read(thread, once ? rest : rest.first(rest.size() - rest.size() % std::max<Index>(capacity_, 1))));
        } else if (!(once && filled > 0) && (count = TRY(refill(thread))) > 0) {
            count = static_cast<Index>(consume(rest.size()).copy(rest.data(), rest.size()));
        }
        if (count == would_block && filled == 0)
            return would_block;
        filled += std::max<Index>(count, 0);
        if (count <= 0 || once)
            break;
    }
    return static_cast<Index>(filled);
}

Result<Owned> Buffered::read_to_end(Thread& thread) {
    BytesBuilder contents{thread};
    TRY(contents.append(ahead()));
    read_start_ = read_end_ = 0;
    Owned stream = TRY(raw(thread));
    Owned read_all = TRY(find_attr(thread, stream, thread.name<"readall">()));
    for (;;) {
        Owned piece = TRY(read_all ? call(thread, read_all) : call_method(thread, stream, thread.name<"read">()));
        if (!piece.is_none() && !piece.is<Bytes>())
            return thread.raise(Exc::TypeError, "{}() should return bytes", read_all ? "readall" : "read");
        bool is_last = read_all || piece.is_none() || piece.as<Bytes>().length() == 0;
        if (is_last && contents.view().empty())
            return piece;
        if (!piece.is_none())
            TRY(contents.append(piece.as<Bytes>().view()));
        if (is_last)
            return contents.finish();
    }
}

Result<Owned> Buffered::read(Thread& thread, Index size) {
    if (size < -1) {
        TRY(raw(thread));
        return thread.raise(Exc::ValueError, "read length must be non-negative or -1");
    }
    TRY(check_open(thread, "read"));
    if (size >= 0 && size <= std::ssize(ahead()) && !user_)
        return Bytes::from(thread, consume(size));
    Turn turn = TRY(take_turn_to_read(thread));
    if (size < 0)
        return read_to_end(thread);
    Ref<Bytes> bytes = TRY(Bytes::uninitialized(thread, size));
    Index count = TRY(fill(thread, {bytes->data(), static_cast<size_t>(size)}, false));
    if (count == would_block)
        return None;
    if (count < size)
        TRY(Bytes::resize(thread, bytes, count));
    return bytes;
}

Result<Ref<Bytes>> Buffered::read_once(Thread& thread, Index size) {
    TRY(check_open(thread, "read"));
    Turn turn = TRY(take_turn_to_read(thread));
    if (size < 0)
        size = capacity_;
    if (size == 0 || !ahead().empty())
        return Bytes::from(thread, consume(size));
    read_start_ = read_end_ = 0;
    Ref<Bytes> bytes = TRY(Bytes::uninitialized(thread, size));
    Index count = TRY(raw_read(thread, {bytes->data(), static_cast<size_t>(size)}));
    if (count < size)
        TRY(Bytes::resize(thread, bytes, std::max<Index>(count, 0)));
    return bytes;
}

Result<Owned> Buffered::read_into(Thread& thread, std::span<char> target, bool once) {
    TRY(check_open(thread, "readinto"));
    Turn turn = TRY(take_turn_to_read(thread));
    Index count = TRY(fill(thread, target, once));
    return count == would_block ? None : Value::small_int(count);
}

Result<Ref<Bytes>> Buffered::read_line(Thread& thread, Index limit) {
    TRY(check_open(thread, "readline"));
    auto left = static_cast<size_t>(limit < 0 ? INT64_MAX : limit);
    if (size_t newline = ahead().substr(0, left).find('\n'); newline != std::string_view::npos && !user_)
        return Bytes::from(thread, consume(newline + 1));
    Turn turn = TRY(take_turn_to_read(thread));
    BytesBuilder line{thread};
    while (left > 0 && !line.view().ends_with('\n') && (!ahead().empty() || TRY(refill(thread)) > 0)) {
        size_t newline = ahead().substr(0, left).find('\n');
        std::string_view piece = consume(newline == std::string_view::npos ? left : newline + 1);
        TRY(line.append(piece));
        left -= piece.size();
    }
    return line.finish();
}

Result<Ref<Bytes>> Buffered::peek(Thread& thread) {
    TRY(check_open(thread, "peek"));
    Turn turn = TRY(take_turn_to_read(thread));
    if (ahead().empty())
        TRY(refill(thread));
    return Bytes::from(thread, ahead());
}

// Buffers as much as there is room for, and gives how much that is.
Index Buffered::store(std::string_view bytes) {
    auto count = static_cast<Index>(bytes.copy(bytes_.get() + waiting_, capacity_ - waiting_));
    waiting_ += count;
    return count;
}

Result<Index> Buffered::write(Thread& thread, std::string_view bytes) {
    Index size = std::ssize(bytes);
    if (FileIO* native = file();
        native && native->descriptor >= 0 && !user_ && read_end_ == 0 && size < capacity_ - waiting_)
        return store(bytes);
    Turn turn = TRY(take_turn(thread));
    if (TRY(is_closed(thread)))
        return thread.raise(Exc::ValueError, "write to closed file");
    TRY(rewind(thread));
    Index written = 0;
    if (size > capacity_ - waiting_ && TRY(try_to_drain(thread))) {
        while (size - written > capacity_) {
            Index count = TRY(raw_write(thread, bytes.substr(written)));
            if (count == would_block)
                break;
            written += count;
            TRY(check_signals(thread));
        }
    }
    written += store(bytes.substr(written));
    return written == size ? Result<Index>{size} : raise_blocked(thread, written);
}

Result<void> Buffered::flush(Thread& thread) {
    TRY(check_open(thread, "flush"));
    Turn turn = TRY(take_turn(thread));
    TRY(drain(thread));
    return rewind(thread);
}

Result<Index> Buffered::tell(Thread& thread) {
    Index position = TRY(raw_position(thread, TRY(call_method(thread, TRY(raw(thread)), thread.name<"tell">()))));
    return std::max<Index>(std::min(position, INT64_MAX - waiting_) + waiting_ - std::ssize(ahead()), 0);
}

Result<Index> Buffered::seek(Thread& thread, Value given_offset, int whence) {
    TRY(raw(thread));
    if (whence < SEEK_SET || whence > SEEK_HOLE)
        return thread.raise(Exc::ValueError, "whence value {} unsupported", whence);
    TRY(check_open(thread, "seek"));
    TRY(check_ability(thread, TRY(raw(thread)), "seekable"));
    if (!has_index(thread, given_offset))
        TRY(to_exact_int(thread, given_offset));
    Result<Index> converted = to_index(thread, given_offset);
    if (converted.failed() && thread.catch_exception(Exc::OverflowError))
        return thread.raise(Exc::ValueError, "cannot fit '{}' into an offset-sized integer", TypeName{given_offset});
    Index offset = std::max(TRY(std::move(converted)), INT64_MIN + capacity_);

    Turn turn = TRY(take_turn(thread));
    if (!ahead().empty() && (whence == SEEK_CUR || (whence == SEEK_SET && offset >= 0))) {
        Index position = TRY(tell(thread));
        Index step = whence == SEEK_CUR ? offset : offset - position;
        if (step >= -std::min(read_start_, position) && step <= std::ssize(ahead())) {
            read_start_ += step;
            return position + step;
        }
    }
    TRY(drain(thread));
    Index position = TRY(raw_seek(thread, whence == SEEK_CUR ? offset - std::ssize(ahead()) : offset, whence));
    read_start_ = read_end_ = 0;
    return position;
}

Result<Owned> Buffered::truncate(Thread& thread, Value size) {
    TRY(check_open(thread, "truncate"));
    if (!writable_)
        return raise_unsupported_operation(thread, "truncate");
    TRY(flush(thread));
    return call_method(thread, TRY(raw(thread)), thread.name<"truncate">(), size);
}

Result<Owned> Buffered::close(Thread& thread) {
    Owned stream = TRY(raw(thread));
    if (TRY(is_closed(thread)))
        return None;
    if (finalizing)
        warn_unclosed(thread, stream, *this);
    Ref<Exception> failure = hold_failure(thread, io::flush(thread, *this));
    Turn turn = TRY(take_turn(thread));
    Result<Owned> outcome = call_method(thread, stream, thread.name<"close">());
    bytes_.reset();
    read_start_ = read_end_ = waiting_ = capacity_ = 0;
    TRY(resume_failure(thread, failure, outcome.failed()));
    return outcome;
}

}  // namespace pycore::io

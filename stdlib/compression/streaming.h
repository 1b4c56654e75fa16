// What zlib, _bz2 and _lzma share. The three libraries have streams whose input and output members are named alike.
//
// An engine has a `stream`, and two functions:
//   int run(bool has_all_input)             calls the library, while other threads run;
//   Result<bool> judge(Thread&, int code)   raises if that was an error, and otherwise says whether the stream ended.
#pragma once

#include <algorithm>
#include <climits>

#include "pycore/api.h"
#include "pycore/object_lock.h"

namespace pycore::compression {

struct Pumped {
    Ref<Bytes> output;
    bool has_ended = false;
};

// Runs until the stream ends, the input is used up, or there are `limit` bytes. Leaves in `input` what was not used.
template <class Engine>
Result<Pumped> pump(Thread& thread, Engine& engine, std::string_view& input, Index limit = -1) {
    constexpr size_t first_room = 16384;
    constexpr size_t largest_step = 1 << 30;
    auto& stream = engine.stream;
    BytesBuilder output{thread};
    for (;;) {
        size_t made = output.view().size();
        size_t offered = std::min(input.size(), largest_step);
        size_t room = std::min(std::clamp(made, first_room, largest_step), static_cast<size_t>(limit) - made);
        stream.next_in = reinterpret_cast<decltype(stream.next_in)>(const_cast<char*>(input.data()));
        stream.avail_in = static_cast<unsigned>(offered);
        stream.next_out = reinterpret_cast<decltype(stream.next_out)>(TRY(output.extend(room)));
        stream.avail_out = static_cast<unsigned>(room);
        int code = (AllowThreads{thread}, engine.run(offered == input.size()));
        input.remove_prefix(offered - stream.avail_in);
        output.truncate(made + room - stream.avail_out);
        bool has_ended = TRY(engine.judge(thread, code));
        bool wants_input = stream.avail_out > 0 && (input.empty() || stream.avail_in == offered);
        if (has_ended || wants_input || output.view().size() == static_cast<size_t>(limit))
            return Pumped{TRY(output.finish()), has_ended};
    }
}

// A compressor that can be flushed once. Its engine also has `is_finishing`.
template <class Engine>
struct Compressor : Object {
    static Result<Ref<Bytes>> compress(Thread& thread, Compressor& self, const Buffer& data) {
        auto lock = lock_object(thread, self.mutex);
        if (self.engine.is_finishing)
            return thread.raise(Exc::ValueError, "Compressor has been flushed");
        std::string_view input = data.view();
        return input.empty() ? Bytes::from(thread, {}) : TRY(pump(thread, self.engine, input)).output;
    }
    static Result<Ref<Bytes>> flush(Thread& thread, Compressor& self) {
        auto lock = lock_object(thread, self.mutex);
        if (std::exchange(self.engine.is_finishing, true))
            return thread.raise(Exc::ValueError, "Repeated call to flush()");
        std::string_view nothing;
        return TRY(pump(thread, self.engine, nothing)).output;
    }

    static const TypeSpec spec;
    Engine engine;
    std::mutex mutex;
};

template <class Engine>
constexpr MethodDef compress_method =
    method<"compress(self, data, /)", Compressor<Engine>::compress>("Takes more data, and gives what output is ready.");
template <class Engine>
constexpr MethodDef flush_method =
    method<"flush(self, /)", Compressor<Engine>::flush>("Ends the stream, and gives the rest of the output.");

// A decompressor that keeps the input that it has not used. Its engine also has `ended_message`.
template <class Engine>
struct Decompressor : Object {
    static Result<Ref<Bytes>> decompress(Thread& thread, Decompressor& self, const Buffer& data, Index limit) {
        auto lock = lock_object(thread, self.mutex);
        if (self.has_ended)
            return thread.raise(Exc::EOFError, Engine::ended_message);
        bool uses_backlog = self.used < self.backlog.size();
        if (uses_backlog)
            TRY(self.keep(thread, data.view()));
        std::string_view input = uses_backlog ? std::string_view{self.backlog}.substr(self.used) : data.view();
        Result<Pumped> outcome = pump(thread, self.engine, input, limit < 0 ? -1 : limit);
        self.used = self.backlog.size() - (uses_backlog && outcome.ok() ? input.size() : 0);
        Pumped pumped = TRY(std::move(outcome));
        if (!uses_backlog)
            TRY(self.keep(thread, input));
        self.has_ended = pumped.has_ended;
        // Output that reached the limit may have more behind it, with no more input.
        self.needs_input = !self.has_ended && input.empty() && pumped.output->length() != limit;
        return std::move(pumped.output);
    }

    static Result<Ref<Bytes>> unused_data(Thread& thread, Decompressor& self) {
        return Bytes::from(thread, self.has_ended ? std::string_view{self.backlog}.substr(self.used) : "");
    }

    Result<void> keep(Thread& thread, std::string_view input) {
        if (input.empty())
            return {};
        if (used >= backlog.size() / 2)
            backlog.erase(0, std::exchange(used, 0));
        TRY(check_allocation(thread, backlog.size() + input.size(), 2));
        backlog += input;
        return {};
    }

    static const TypeSpec spec;
    Engine engine;
    std::mutex mutex;
    std::string backlog;
    size_t used = 0;
    bool has_ended = false;
    bool needs_input = true;
};

template <class Engine>
constexpr MethodDef decompress_method =
    method<"decompress(self, /, data, max_length=-1)", Decompressor<Engine>::decompress>(
        "Takes more input, and gives at most max_length bytes of output.");
template <class Engine>
constexpr PropertyDef eof_property = field<&Decompressor<Engine>::has_ended>("eof", "Whether the stream has ended.");
template <class Engine>
constexpr PropertyDef needs_input_property =
    field<&Decompressor<Engine>::needs_input>("needs_input", "Whether there is no more output without more input.");
template <class Engine>
constexpr PropertyDef unused_data_property =
    property<Decompressor<Engine>::unused_data>("unused_data", "What followed the end of the stream.");
template <class Engine>
constexpr PropertyDef decompressor_properties[] = {eof_property<Engine>, needs_input_property<Engine>,
                                                   unused_data_property<Engine>};

}  // namespace pycore::compression

// Generators, coroutines and async generators share one layout, which their frame follows.
#pragma once

#include "pycore/frame.h"

namespace pycore {

enum class GeneratorState : uint8_t { Created, Suspended, Delegating, Running, Finished };

struct Generator : Object {
    static constexpr Kind builtin = Kind::Generator;
    static bool matches(const Object& object) {
        return object.kind >= Kind::Generator && object.kind <= Kind::AsyncGenerator;
    }

    ~Generator();
    void trace(Tracer& tracer);
    size_t byte_size() const { return sizeof(Generator) + frame_size; }

    Frame& frame() { return *reinterpret_cast<Frame*>(this + 1); }  // Meaningless once Finished.
    static Generator& of(Frame& frame) { return reinterpret_cast<Generator*>(&frame)[-1]; }
    Value delegate();  // What it is in `yield from` or `await` on, or empty.

    GeneratorState state = GeneratorState::Created;
    bool async_hooks_ran = false;
    bool async_closed = false;
    bool async_running = false;
    uint16_t resume_register = 0;  // Receives what is sent.
    uint16_t delegate_register = 0;
    uint32_t frame_size = 0;
    std::byte* resume_pc = nullptr;
    HandledException handled;
    Ref<Code> code;
    Ref<Str> name;
    Ref<Str> qualified_name;
    Owned origin_or_finalizer;  // cr_origin, or an async generator's finalizer hook.
};

struct Resumed {
    Owned value;
    bool finished = false;  // The value was returned, not yielded.
};

// These check the state, and forward to the delegate. Only a real error is raised: a return is not StopIteration.
Result<Resumed> generator_send(Thread& thread, Generator& generator, Value sent);
// GeneratorExit closes the delegate, unless `forward_exit` asks that it be thrown like any other.
Result<Resumed> generator_throw(Thread& thread, Generator& generator, Ref<Exception> exception,
                                bool forward_exit = false);
Result<Owned> generator_close(Thread& thread, Generator& generator);
Result<Owned> generator_next(Thread& thread, Value generator);  // The `next` slot.
// One step of `yield from` on any iterator.
Result<Resumed> send_to(Thread& thread, Value iterator, Value sent);

Result<Owned> get_awaitable(Thread& thread, Value value);  // The iterator that `await value` drives.

}  // namespace pycore

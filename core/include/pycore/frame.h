// Frames lie on the thread's frame stack, or inside a generator. A frame object is made only when asked for.
//
//   | Frame | locals and cells ... | temporaries ... |
//            `------------- registers --------------'
//
// A register owns what it holds. A temporary that is not live never holds an object, so unwinding, the collector
// and generators can treat all registers alike.
#pragma once

#include "pycore/call.h"
#include "pycore/code.h"

namespace pycore {

struct FrameObject;

// What happens to a frame's result.
enum class OnReturn : uint8_t {
    Store,  // It goes to a register of the caller.
    Discard,
    LeaveLoop,      // The eval loop returns it to C++.
    Continue,       // It goes to the Continuation that lies below the frame.
    EndIteration,   // A generator that a `for` resumed has finished.
    EndDelegation,  // A generator that `yield from` or `await` resumed has finished.
    EndSend,        // A generator that next() or send() resumed has finished, so StopIteration is raised.
    NextItem,       // As Store, for the __next__ that a `for` called. StopIteration ends the loop.
    Branch,         // As Continue, but it decides whether the caller jumps.
};

struct Frame {
    Owned* registers() { return reinterpret_cast<Owned*>(this + 1); }
    Dict& globals() const { return *function->globals; }
    Value builtins() const { return function->builtins; }
    // The mapping that holds the names of module, class and eval code. Only for code that is not Optimized.
    Value names() { return registers()[code->local_count - 1]; }
    int offset() const;  // f_lasti
    int line() const;
    // A local's value, looking through its cell. Empty if it is unbound.
    Value local(size_t slot);
    // As a write through f_locals does: the old value stays alive until the frame ends, since it may be borrowed.
    Result<void> set_local(Thread& thread, size_t slot, Value value);

    Frame* caller;
    Function* function;  // Owned.
    Code* code;
    std::byte* pc;  // The running instruction. It is brought up to date before anything can look.
    union {
        std::byte* return_pc;  // Where the caller goes on.
        struct Sink* sink;     // In its place, for a generator that C++ resumed. Usually null.
    };
    FrameObject* object;  // Owned; usually null.
    uint16_t return_register;
    OnReturn on_return;
    bool in_generator;
};

// When a frame ends while its object is still referred to, the object takes over the frame and its locals.
struct FrameObject : Object {
    static constexpr Kind builtin = Kind::Frame;

    static FrameObject& of(Thread& thread, Frame& frame);
    ~FrameObject();
    void trace(Tracer& tracer);
    FrameObject* back(Thread& thread) const;
    Result<void> clear(Thread& thread);  // frame.clear()

    Frame* frame = nullptr;
    bool owns_frame = false;
    bool traces_lines = true;
    bool traces_opcodes = false;
    int traced_index = -1;  // Of the last instruction that a tracer saw.
    Ref<FrameObject> final_back;
    Owned trace_function;
    Ref<Dict> extra_locals;  // Names written through f_locals that are not the code's.
    Ref<List> overwritten;
    Owned handled_on_entry;  // If not empty, it is the handled exception again once the frame ends.
};

// What locals() gives: the namespace, or a snapshot of a function's variables.
Result<Owned> frame_locals(Thread& thread, Frame& frame);

// sys.settrace and sys.setprofile. None turns it off.
void set_trace_function(Thread& thread, Value function);
void set_profile_function(Thread& thread, Value function);

}  // namespace pycore

// The state of one Python thread, and its way to what belongs to the interpreter.
#pragma once

#include "pycore/exception_kinds.h"
#include "pycore/heap.h"
#include "pycore/message.h"

namespace pycore {

struct Exception;

template <size_t Size>
struct FixedString {
    consteval FixedString(const char (&literal)[Size]) { __builtin_memcpy(text, literal, Size); }
    constexpr std::string_view view() const { return {text, Size - 1}; }
    char text[Size];
};

// Names a place in a table that each interpreter has, so that a static in a plugin can stand for per-interpreter state.
// The number is given out on first use. Place 0 always holds null.
struct StaticKey {
    uint32_t place = 0;
};
template <FixedString Text>
inline StaticKey name_key;
template <class T>
inline StaticKey state_key;

// One link of the chain that sys.exception() searches. Each running generator adds one.
struct HandledException {
    Owned exception;  // Empty or None if there is none.
    HandledException* outer = nullptr;
};

// Reasons for the eval loop to pause at its next call or backward jump.
enum Interrupt : uint32_t {
    SignalArrived = 1,
    LockWanted = 2,
    CollectionDue = 4,
    MemoryExhausted = 8,
    ExceptionSent = 16,
    CallPending = 32,
};

// What all threads of an interpreter read on fast paths.
struct Builtins {
    Type* types[static_cast<size_t>(Kind::Count)]{};
    Shape* shapes[static_cast<size_t>(Kind::Count)]{};  // The shape of a new instance of each.
    Type* exceptions[static_cast<size_t>(Exc::Count)]{};
    Tuple* empty_tuple = nullptr;
    Str* empty_str = nullptr;
    Str* latin1_strs[256]{};
};

class Thread {
public:
    static constexpr size_t max_opcodes = 1024;

    explicit Thread(Interpreter& interpreter);
    Thread(const Thread&) = delete;
    Thread& operator=(const Thread&) = delete;
    ~Thread();

    // The thread that is running on this OS thread. For destructors, which are passed none.
    static Thread& current();

    Type& type(Kind kind) const { return *builtins.types[static_cast<size_t>(kind)]; }
    Type& type(Exc kind) const { return *builtins.exceptions[static_cast<size_t>(kind)]; }
    // The type that a plugin describes, made on first use.
    Type& type(const TypeSpec& spec);
    template <class T>
    Type& type() {
        if constexpr (requires { T::spec; })
            return type(T::spec);
        else
            return type(T::builtin);
    }

    // An interned name that lives as long as the interpreter: `thread.name<"__init__">()`.
    template <FixedString Text>
    Str& name() {
        if (void* known = statics[name_key<Text>.place]) [[likely]]
            return *static_cast<Str*>(known);
        return add_name(name_key<Text>, Text.view());
    }

    // This interpreter's one T, value-initialised on first use and destroyed with the interpreter.
    // Plugins keep their state here, never in globals.
    template <class T>
    T& state() {
        void* known = statics[state_key<T>.place];
        if (!known) [[unlikely]]
            known = add_state(state_key<T>, new T{}, [](void* state) { delete static_cast<T*>(state); });
        return *static_cast<T*>(known);
    }

    // Raises with a message (message.h), setting __context__.
    template <class... Parts>
    [[gnu::cold]] Raised raise(Exc kind, std::string_view format, const Parts&... parts) {
        return raise_message(type(kind), format, {MessagePart(parts)...});
    }
    template <class... Parts>
    [[gnu::cold]] Raised raise(Type& type, std::string_view format, const Parts&... parts) {
        return raise_message(type, format, {MessagePart(parts)...});
    }
    Raised raise(Exc kind);                       // With no arguments.
    Raised raise_with(Exc kind, Value argument);  // With one, as KeyError has.
    Raised raise_exception(Ref<Exception> exception);
    Raised restore(Ref<Exception> exception);  // Makes it pending again as it is.
    Ref<Exception> take_exception();
    bool exception_is(Exc kind) const;
    bool exception_is(const Type& type) const;
    // Drops the pending exception and returns true if it is of that class.
    bool catch_exception(Exc kind);
    Value handled_exception() const;  // What sys.exception() gives.

    // Every C++ recursion that a program can deepen calls this. `where` ends the message: " in comparison".
    Result<void> check_stack(const char* where = "") {
        if (static_cast<const char*>(__builtin_frame_address(0)) < native_stack_limit) [[unlikely]]
            return raise(Exc::RecursionError, "maximum recursion depth exceeded{}", where);
        return {};
    }

    // Safe to call from a signal handler or another thread.
    // It also diverts the dispatch table, so that handlers never have to poll.
    void interrupt(Interrupt reason);
    bool is_interrupted() const { return __atomic_load_n(&interrupts, __ATOMIC_RELAXED) != 0; }
    // Runs signal handlers, lets other threads run, and collects, as asked. Any Python code may run.
    Result<void> serve_interrupts();
    // Long native loops call this, so that Ctrl-C stops them.
    Result<void> poll() { return is_interrupted() ? serve_interrupts() : Result<void>{}; }

    Frame* frame = nullptr;  // The innermost running frame.
    std::byte* stack_top = nullptr;
    std::byte* stack_limit = nullptr;
    int32_t calls_left = 0;  // The recursion limit less the depth.
    uint32_t interrupts = 0;
    Heap& heap;
    Builtins& builtins;
    void** statics;
    HandledException* handled = &outermost_handled;
    Ref<Exception> exception;  // Pending.
    Interpreter& interpreter;
    const char* native_stack_limit = nullptr;
    std::byte* stack_base = nullptr;
    HandledException outermost_handled;
    struct ThreadDetails* details = nullptr;  // threading.h
    Owned trace_function;
    Owned profile_function;
    bool is_in_observer = false;
    bool postpones_finalizers = false;  // tier.h
    bool tier_must_leave = false;       // Set whenever the dispatch table is diverted, too.
    // The dispatch table lies here, so that handlers need no register for it and an observer can swap it at once.
    void (*handlers[max_opcodes])();

private:
    Raised raise_message(Type& type, std::string_view format, MessageParts parts);
    Str& add_name(StaticKey& key, std::string_view text);
    void* add_state(StaticKey& key, void* state, void (*dispose)(void*));
};

// Lets other threads run during a blocking call. No object may be touched meanwhile. Keeps errno.
class AllowThreads {
public:
    explicit AllowThreads(Thread& thread);
    AllowThreads(const AllowThreads&) = delete;
    AllowThreads& operator=(const AllowThreads&) = delete;
    ~AllowThreads();

private:
    Thread& thread_;
};

}  // namespace pycore

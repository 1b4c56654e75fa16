// What one step of execution comes to, and the operations that give one.
// An operation that may run Python code resolves first: it gives a value, or a frame for the eval loop to enter.
#pragma once

#include "pycore/frame.h"
#include "pycore/slots.h"

namespace pycore {

enum class StepKind : uint8_t {
    Done,  // With the instruction's result, if it has one.
    Jump,  // To the instruction's target.
    Miss,  // A specialised form does not apply, and has changed nothing.
    Raise,
    Reraise,   // As Raise, adding no traceback entry.
    Enter,     // A frame whose result will be the instruction's.
    Transfer,  // To a frame that is already running, at its pc.
    Leave,     // The eval loop, with a value for its C++ caller.
};

template <bool HasResult>
struct [[nodiscard]] BasicStep {
    BasicStep(StepKind step_kind, uint64_t step_bits) : bits{step_bits}, kind{step_kind} {}
    // Not defaulted, so that a step is returned through memory. Once a body is inlined its two fields are then plain
    // variables, and each exit leads straight to its own dispatch. As a pair in registers they are tested again.
    PYCORE_INLINE BasicStep(const BasicStep& other) : bits{other.bits}, kind{other.kind} {}
    BasicStep(Raised) : kind{StepKind::Raise} {}
    PYCORE_INLINE BasicStep(Result<void> result)
        requires(!HasResult)
        : kind{result.ok() ? StepKind::Done : StepKind::Raise} {}
    BasicStep()
        requires(!HasResult)
    = default;
    template <class From>
        requires(HasResult && std::is_convertible_v<From, Owned>)
    PYCORE_INLINE BasicStep(From&& value) : bits{Owned(static_cast<From&&>(value)).leak().bits()} {}
    template <class From>
        requires HasResult
    PYCORE_INLINE BasicStep(Result<From>&& result)
        : bits{Owned(std::move(result.value())).leak().bits()}, kind{result.ok() ? StepKind::Done : StepKind::Raise} {}

    // For a yield, whose result arrives only when the frame is resumed.
    explicit BasicStep(const BasicStep<!HasResult>& other) : bits{other.bits}, kind{other.kind} {}

    static BasicStep miss() { return {StepKind::Miss, 0}; }
    static BasicStep jump() { return {StepKind::Jump, 0}; }
    static BasicStep enter(Frame& frame) { return {StepKind::Enter, reinterpret_cast<uint64_t>(&frame)}; }
    static BasicStep enter(Result<Frame*> frame) { return frame.ok() ? enter(*frame.value()) : Raised{}; }
    static BasicStep transfer(Frame& frame) { return {StepKind::Transfer, reinterpret_cast<uint64_t>(&frame)}; }
    static BasicStep leave(Owned value) { return {StepKind::Leave, value.leak().bits()}; }
    // For a value that is known not to be an object.
    static BasicStep immediate(Value value) { return {StepKind::Done, value.bits()}; }
    static BasicStep boolean(bool truth) { return immediate(Value::boolean(truth)); }

    Frame& frame() const { return *reinterpret_cast<Frame*>(bits); }
    Value value() const { return Value::from_bits(bits); }

    uint64_t bits = 0;  // A value, which the step owns, or a frame.
    StepKind kind = StepKind::Done;
};

using Step = BasicStep<true>;     // Of an instruction that has a result register.
using Effect = BasicStep<false>;  // Of one that has none.

Step resolve_call(Thread& thread, Value callee, Args args);
Step resolve_spread_call(Thread& thread, Value callee, Value iterable, const Dict* keywords);
Step resolve_attr(Thread& thread, Value object, Str& name);
Effect resolve_set_attr(Thread& thread, Value object, Str& name, Value value);
Step resolve_get_item(Thread& thread, Value container, Value key);
Effect resolve_set_item(Thread& thread, Value container, Value key, Value value);
Step resolve_binary(Thread& thread, BinaryOp op, bool is_in_place, Value left, Value right);
Step resolve_compare(Thread& thread, CompareOp op, Value left, Value right);

// The Python __init__ of a class that is called in the default way and has object's __new__. Otherwise null.
Function* plain_initializer(Thread& thread, Type& type);

// A method to call with the object as its first argument, or else the attribute itself.
struct FoundMethod {
    Owned callee;
    bool takes_self = false;
};
Result<FoundMethod> find_method(Thread& thread, Value object, Str& name);
// super(type, self).name, as a method if `as_method` and that can be. `super` is whatever that name is bound to.
Result<FoundMethod> find_super_attr(Thread& thread, Value super, Value type, Value self, Str& name, bool is_explicit,
                                    bool as_method);

// Variables. In the setters, an empty value deletes.
Result<Owned> load_global(Thread& thread, Frame& frame, Str& name);
Result<void> store_global(Thread& thread, Frame& frame, Str& name, Owned value);
Result<Owned> load_name(Thread& thread, Frame& frame, Str& name);
Result<void> store_name(Thread& thread, Frame& frame, Str& name, Owned value);
Raised raise_unbound(Thread& thread, const Code& code, size_t slot);

// Fills `items` with `before` items, and if `after` is not negative a list and that many more.
Result<void> unpack(Thread& thread, Value iterable, Owned* items, Index before, Index after = -1);
Result<Owned> get_slice(Thread& thread, Value container, Value start, Value stop);
Result<Ref<Str>> format_field(Thread& thread, Value value, char conversion, const Str* spec);
Result<void> extend_display(Thread& thread, List& list, Value iterable);
Result<void> update_display(Thread& thread, Dict& dict, Value mapping);
Result<void> merge_keywords(Thread& thread, Dict& keywords, Value mapping, Value callee);
// Either may be empty: no exception raises again what is being handled.
Effect raise_statement(Thread& thread, Value exception, Value cause);
Result<bool> matches_handler(Thread& thread, Value exception, Value classes);

}  // namespace pycore

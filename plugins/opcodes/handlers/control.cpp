// Control flow: jumps, returns, generators and exceptions.
#include "control.h"

#include "gathered.h"
#include "pycore/core_intrinsics.h"
#include "pycore/dispatch.h"
#include "pycore/exception.h"
#include "pycore/intrinsics.h"
#include "pycore/native.h"
#include "pycore/sink.h"

namespace pycore::handlers {
namespace {

Effect nothing() { return {}; }

template <bool Sense>
PYCORE_INLINE Effect jump_if_none(Value value, Target target) {
    return target.taken_if(value.is_none() == Sense);
}

PYCORE_INLINE Effect swap(Slot first, Slot second) {
    std::swap(static_cast<Value&>(first.place), static_cast<Value&>(second.place));
    return {};
}

PYCORE_INLINE Step become_generator(Thread& thread, Frame& frame, Resumption resumption) {
    return frame.in_generator ? Step::miss() : Step{return_generator(thread, frame, resumption)};
}

PYCORE_INLINE Step yield(Thread& thread, Frame& frame, Resumption resumption, Movable value) {
    if (!frame.in_generator) [[unlikely]]
        return Step::miss();
    Frame* outermost = &frame;
    while (outermost->on_return == OnReturn::EndDelegation)
        outermost = outermost->caller;
    // A tracer must see each yield.
    if (Sink* sink = outermost->sink; outermost->on_return == OnReturn::LeaveLoop && sink && !is_diverted(thread) &&
                                      sink->accept(thread, *sink, value)) {
        value.take();
        return Step::immediate(None);
    }
    return Step{yield_from_frame(thread, frame, value.take(), GeneratorState::Suspended, resumption)};
}

PYCORE_INLINE Step yield_from(Thread& thread, Frame& frame, Slot iterator, Slot sent) {
    return frame.in_generator ? delegate_step(thread, frame, iterator.number, sent.number) : Step::miss();
}

Effect raise(Thread& thread, Sources operands) {
    return raise_statement(thread, operands.count > 0 ? operands[0] : Value{},
                           operands.count > 1 ? operands[1] : Value{});
}

Effect reraise(Thread& thread, Value exception) {
    if (!exception.is<Exception>())
        return Effect::miss();
    static_cast<void>(thread.restore(exception.as<Exception>()));
    return {StepKind::Reraise, 0};
}

Effect push_handled(Thread& thread, Owned exception, Out previous, Out current) {
    previous.set(std::exchange(thread.handled->exception, exception).or_none());
    current.set(std::move(exception));
    return {};
}

Effect pop_handled(Thread& thread, Value previous) {
    thread.handled->exception = previous.is<Exception>() ? previous : Value{};
    return {};
}

Step match_exception(Thread& thread, Value exception, Value classes) {
    return Step::boolean(TRY(matches_handler(thread, exception, classes)));
}

template <class Operands>
PYCORE_INLINE Step intrinsic(Thread& thread, Frame& frame, Immediate number, Operands operands) {
    std::span<const Intrinsic> table = intrinsics(thread);
    if (number >= table.size() || table[number].operand_count != operands.count)
        return Step::miss();
    Owned result = TRY(table[number].run(thread, frame, Gathered{operands}.data()));
    operands.release();
    return result;
}

// Whether this is the core's intrinsic of that name, and no plugin has replaced it.
template <CoreIntrinsic Which>
bool is_core(Thread& thread, Immediate number) {
    return number == static_cast<uint32_t>(Which) &&
           find_intrinsic(thread, intrinsics(thread)[number].name) == static_cast<int>(Which);
}

template <TypeFlag Flag>
PYCORE_INLINE Step matches_as(Thread& thread, Immediate, FixedSources<1> operands) {
    bool answer = type_of(thread, operands[0]).has(Flag);
    operands.release();
    return Step::boolean(answer);
}

PYCORE_INLINE Step subject_length(Thread& thread, Immediate, FixedSources<1> operands) {
    Value subject = operands[0];
    Index count = subject.is_exact<Tuple>()  ? subject.as<Tuple>().length()
                  : subject.is_exact<List>() ? subject.as<List>().length()
                                             : TRY(length(thread, subject));
    operands.release();
    return make_int(thread, count);
}

// Binds a context manager's function, or its native type's own method. Neither needs a descriptor's checks.
template <FixedString Text>
PYCORE_INLINE Step manager_method(Thread& thread, Frame& frame, Immediate number, FixedSources<1> operands) {
    const Type& type = type_of(thread, operands[0]);
    Value found = type.has(HasOwnModel) ? Value{} : type.lookup(thread, thread.name<Text>());
    Owned method;
    if (found.is_exact<Function>())
        method = make<BoundMethod>(thread, found, operands[0]);
    else if (found.has_kind(Kind::NativeMethod) && found.as<NativeFunction>().owner.get() == &type)
        method = found.as<NativeFunction>().bound_to(thread, operands[0]);
    else
        return intrinsic(thread, frame, number, operands);
    operands.release();
    return method;
}

constexpr Opcode control_opcodes[] = {
    opcode<nothing>("NOP", "", "Marks a line that has no other instruction.", IsMarker),
    opcode<nothing>("RESUME", "", "Marks where a body starts, or goes on after a yield.", IsMarker | StartsBody),
    op_move,
    op_load_const,
    op_pop,
    opcode<swap>("SWAP", "first, second", "Exchanges two registers."),
    op_jump,
    opcode<jump_if<false>>("JUMP_IF_FALSE", "condition, target", "Jumps if a value is false."),
    opcode<jump_if<true>>("JUMP_IF_TRUE", "condition, target", "Jumps if a value is true."),
    opcode<jump_if_none<true>>("JUMP_IF_NONE", "value, target", "Jumps if a value is None."),
    opcode<jump_if_none<false>>("JUMP_IF_NOT_NONE", "value, target", "Jumps unless a value is None."),
    op_return,
    op_return_const,
    opcode<become_generator>("MAKE_GENERATOR", "", "Returns a generator or coroutine that goes on from here."),
    opcode<yield>("YIELD", "value", "Suspends the frame. Gives what is sent to it.", Returns),
    opcode<yield_from>("YIELD_FROM", "iterator, sent", "Delegates to an iterator, and gives what that returns."),
    opcode<raise>("RAISE", "exception and cause", "Raises; with no operand, what is being handled.", EndsFlow),
    opcode<reraise>("RERAISE", "exception", "Passes on an exception that a handler did not deal with.", EndsFlow),
    opcode<push_handled>("PUSH_HANDLED", "exception, previous, current", "Starts handling an exception.",
                         StartsHandling),
    opcode<pop_handled>("POP_HANDLED", "previous", "Goes back to handling the previous exception."),
    opcode<match_exception>("MATCH_EXCEPTION", "exception, classes", "Says whether an `except` clause applies."),
    opcode<intrinsic<Sources>>("INTRINSIC", "number, operands", "Runs one of the core's or a plugin's intrinsics."),
};

constexpr Opcode false_forms[] = {jump_on_bool<false>};
constexpr Opcode true_forms[] = {jump_on_bool<true>};
constexpr Opcode intrinsic_forms[] = {
    form<matches_as<MatchesAsSequence>, is_core<CoreIntrinsic::IsSequence>>("INTRINSIC_IS_SEQUENCE"),
    form<matches_as<MatchesAsMapping>, is_core<CoreIntrinsic::IsMapping>>("INTRINSIC_IS_MAPPING"),
    form<subject_length, is_core<CoreIntrinsic::Length>>("INTRINSIC_LENGTH"),
    form<manager_method<"__enter__">, is_core<CoreIntrinsic::EnterMethod>>("INTRINSIC_ENTER"),
    form<manager_method<"__exit__">, is_core<CoreIntrinsic::ExitMethod>>("INTRINSIC_EXIT"),
    form<intrinsic<FixedSources<1>>>("INTRINSIC_1"),
};
constexpr Forms control_forms[] = {{"calls", "INTRINSIC", intrinsic_forms},
                                   {"numbers", "JUMP_IF_FALSE", false_forms},
                                   {"numbers", "JUMP_IF_TRUE", true_forms}};

}  // namespace

constexpr Family control_family{control_opcodes, control_forms};

}  // namespace pycore::handlers

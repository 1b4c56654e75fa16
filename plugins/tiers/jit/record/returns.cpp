// Leaving a frame, by return or yield, and resuming a generator's.
#include "recorder.h"

namespace pycore::jit {
namespace {

// Frame::on_return and Frame::in_generator, which lie side by side.
Place manner_of(Id frame) { return {frame, offset_of(&Frame::on_return), Region::Volatile, 2}; }
int manner(OnReturn on_return, bool in_generator) { return static_cast<int>(on_return) | in_generator << 8; }

template <class Member>
Place in_frame(Id frame, Member Frame::* which) {
    return member(frame, which, Region::Volatile);
}

// Of the generator that a frame lies in.
template <class Member>
Place in_generator(Id frame, Member Generator::* which, int32_t further = 0) {
    Place place = member(frame, which, Region::Volatile);
    place.offset += further - static_cast<int32_t>(sizeof(Generator));
    return place;
}

}  // namespace

// Drops the frame's references in the interpreter's order.
void Recorder::pop_frame() {
    const Scope& scope = state_.scope();
    for (size_t number = 0; number < scope.code->local_count; ++number)
        state_.set(number, {bits({})});
    state_.drop(state_.take_extra(Scope::FunctionRegister));
    for (Scope::Extra operand : {Scope::FirstOperand, Scope::SecondOperand})
        state_.drop(state_.take_extra(operand));
    if (!state_.is_real())
        return;
    Id frame = state_.frame_address();
    lir_.store(state_.in_thread(&Thread::frame),
               scope.caller ? state_.frame_address(scope.depth - 1) : lir_.load(in_frame(frame, &Frame::caller)));
    lir_.store(state_.in_thread(&Thread::stack_top),
               lir_.with(Op::Subtract, frame, scope.has_continuation() ? sizeof(Continuation) : 0));
    state_.add_to(state_.in_thread(&Thread::calls_left), 1);
}

// The frame's own memory is still as it was.
bool Recorder::pass_to_unknown_caller(Id frame, Id result) {
    Id pc = lir_.constant(0);
    if (thread_.frame->on_return == OnReturn::LeaveLoop) {
        lir_.store({lir_.address(&jit_.end), 0, Region::Volatile}, result);
    } else {
        Place receiver{lir_.load(in_frame(frame, &Frame::caller)), sizeof(Frame), Region::Volatile, 8,
                       lir_.load(in_frame(frame, &Frame::return_register))};
        state_.drop({lir_.load(receiver), true});
        lir_.store(receiver, result);
        pc = lir_.load(in_frame(frame, &Frame::return_pc));
    }
    state_.release_dropped();
    dispatch(pc);
    return true;
}

bool Recorder::return_value() {
    const Scope& scope = state_.scope();
    const Frame& seen = *thread_.frame;
    Input value = instruction_.has(OperandKind::Constant) ? known(instruction_.constant()) : input();
    bool is_root = !scope.caller;
    if (seen.in_generator || (seen.object && state_.is_real()) ||
        (is_root && seen.on_return != OnReturn::Store && seen.on_return != OnReturn::LeaveLoop))
        return false;
    if (scope.link == Link::Construct ? !value.seen.is_none()
                                      : scope.has_continuation() && value.seen.is_not_implemented())
        return false;
    if (scope.has_continuation() && !state_.virtual_object(value.id)) {
        if (scope.link == Link::Construct)
            expect_tag(value);
        else if (fact(value).tag <= Tag::Immediate)
            guard(NotEqual, value.id, bits(NotImplemented), Reason::Type);
    }
    if (state_.is_real())
        guard(Equal, lir_.load(in_frame(state_.frame_address(), &Frame::object)), 0, Reason::Frame);
    if (is_root) {
        Id frame = state_.frame_address();
        guard(Equal, lir_.load(manner_of(frame)), manner(seen.on_return, false), Reason::Frame);
        word(value);
        Held result = take(value);
        // A local that is returned passes on its count.
        if (!value.source.is_consumed && !instruction_.has(OperandKind::Constant))
            result = state_.take(value.source.number);
        Id owned = state_.own(result);
        pop_frame();
        return pass_to_unknown_caller(frame, owned);
    }
    Held result = take(value);
    if (scope.link == Link::Construct)
        result = state_.take_extra(Scope::FirstOperand);
    pop_frame();
    state_.leave();
    if (scope.link == Link::Discard)
        state_.drop(result);
    else
        state_.set(scope.return_register, result);
    return_to(scope);
    return true;
}

void Recorder::return_to(const Scope& callee) {
    next_ = callee.return_pc;
    finished_pc_ = callee.call_pc;
    has_returned_ = true;
}

bool Recorder::resume_generator(const Input& input) {
    auto& generator = input.seen.as<Generator>();
    Id id = expect_kind(input);
    Place status = member(id, &Generator::state, Region::Volatile);
    if (generator.state == GeneratorState::Finished) {
        guard(Equal, lir_.load(status), static_cast<int>(GeneratorState::Finished), Reason::Iterator);
        return end_loop();
    }
    if (generator.state > GeneratorState::Suspended || thread_.calls_left <= static_cast<int>(max_depth) ||
        generator.code->register_count > Bytecode::tracked_registers)
        return false;
    guard(Below, lir_.load(status), static_cast<int>(GeneratorState::Delegating), Reason::Iterator);
    // That also says which code it runs, which is watched.
    guard(Equal, lir_.load(member(id, &Generator::resume_pc, Region::Volatile)), lir_.address(generator.resume_pc),
          Reason::Callee);
    guard(Greater, lir_.load(state_.in_thread(&Thread::calls_left)), static_cast<int>(max_depth), Reason::Frame);

    const Scope& callee = scope_of_callee(*generator.code, Link::Iterate);
    if (instruction_.has(OperandKind::Out))
        state_.set(instruction_.out(), {bits({})});
    state_.push_frames();
    Id caller = state_.frame_address();
    Id frame = lir_.with(Op::Add, id, sizeof(Generator));
    lir_.store(status, lir_.constant(static_cast<int>(GeneratorState::Running)));
    lir_.store(in_generator(frame, &Generator::handled, offset_of(&HandledException::outer)),
               lir_.load(state_.in_thread(&Thread::handled)));
    lir_.store(state_.in_thread(&Thread::handled), lir_.with(Op::Add, id, offset_of(&Generator::handled)));
    state_.add_to(state_.in_thread(&Thread::calls_left), -1);
    lir_.store(in_frame(caller, &Frame::pc), lir_.address(callee.call_pc));
    lir_.store(in_frame(frame, &Frame::caller), caller);
    lir_.store(in_frame(frame, &Frame::return_pc), lir_.address(callee.return_pc));
    lir_.store({frame, offset_of(&Frame::return_register), Region::Volatile, 4},
               lir_.constant(callee.return_register | manner(OnReturn::EndIteration, true) << 16));
    lir_.store(state_.in_thread(&Thread::frame), frame);
    state_.enter_suspended(callee, frame, generator.resume_pc);
    state_.kill(generator.resume_register);
    state_.set(generator.resume_register, {bits(None)});
    start_callee(generator.resume_pc);
    return true;
}

bool Recorder::yield() {
    const Scope& scope = state_.scope();
    const Frame& seen = *thread_.frame;
    bool is_root = !scope.caller;
    if (!seen.in_generator || (seen.on_return != OnReturn::EndIteration && seen.on_return != OnReturn::LeaveLoop))
        return false;
    Input value = input();
    Id frame = state_.frame_address();
    if (is_root) {
        guard(Equal, lir_.load(manner_of(frame)), manner(seen.on_return, true), Reason::Frame);
        word(value);
    }
    // What is yielded may stay as it is, unless a register that remains holds it too.
    state_.prepare(scope.base, value.source.is_consumed ? scope.index_of(value.source.number) : SIZE_MAX);
    Held result = take(value);
    state_.store_registers(scope.base);

    auto write = [&](auto which, Id word) { lir_.store(in_generator(frame, which), word); };
    write(&Generator::state, lir_.constant(static_cast<int>(GeneratorState::Suspended)));
    write(&Generator::resume_pc, lir_.address(instruction_.next()));
    write(&Generator::resume_register, lir_.constant(instruction_.result()));
    lir_.store(in_frame(frame, &Frame::pc), lir_.address(instruction_.pc()));
    lir_.store(state_.in_thread(&Thread::handled),
               lir_.load(in_generator(frame, &Generator::handled, offset_of(&HandledException::outer))));
    lir_.store(state_.in_thread(&Thread::frame),
               is_root ? lir_.load(in_frame(frame, &Frame::caller)) : state_.frame_address(scope.depth - 1));
    state_.add_to(state_.in_thread(&Thread::calls_left), 1);
    if (is_root)
        return pass_to_unknown_caller(frame, state_.own(result));
    state_.leave();
    state_.set(scope.return_register, result);
    return_to(scope);
    return true;
}

}  // namespace pycore::jit

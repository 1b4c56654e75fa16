// Leaving a frame, by return or yield, and resuming a generator's.
#include "pycore/continuations.h"
#include "pycore/sink.h"
#include "pycore/threading.h"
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

// Whether the frame's continuation, if it has one, would have nothing to do.
bool Recorder::expect_result(const Input& value) {
    const Scope& scope = state_.scope();
    if (!scope.has_continuation() || scope.link == Link::Unary)
        return true;
    if (scope.link == Link::Construct)
        return value.seen.is_none() && expect_tag(value);
    if (scope.link == Link::Length || (scope.link == Link::Truth && (scope.detail & IsLength))) {
        if (!value.seen.is_small_int() || value.seen.as_small_int() < 0)
            return false;
        guard(Greater, int_of(value), 0, Reason::Range);
        return true;
    }
    if (scope.link == Link::Membership || scope.link == Link::Truth)
        return value.seen.is_bool() && expect_tag(value);
    if (!value.seen.is_not_implemented() && fact(value).tag <= Tag::Immediate && !state_.virtual_object(value.id))
        guard(NotEqual, value.id, bits(NotImplemented), Reason::Type);
    return !value.seen.is_not_implemented();
}

bool Recorder::return_value() {
    const Scope& scope = state_.scope();
    const Frame& seen = *thread_.frame;
    Input value = instruction_.has(OperandKind::Constant) ? known(instruction_.constant()) : input();
    bool is_root = !scope.caller;
    bool is_passed_on = seen.on_return == OnReturn::Store || seen.on_return == OnReturn::NextItem ||
                        seen.on_return == OnReturn::LeaveLoop;
    if (seen.in_generator || (seen.object && state_.is_real()) || (is_root && !is_passed_on) || !expect_result(value))
        return false;
    bool is_true = value.seen != False && value.seen != Value::small_int(0);
    if (scope.link == Link::Truth)
        expect_flag(truth_of(value), is_true, Reason::Branch);
    if (scope.link == Link::Membership && scope.detail != 0)
        value.id = lir_.apply(Op::Boolean, lir_.negate(truth_of(value)));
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
    else if (scope.link == Link::Membership)
        result = {value.id};
    pop_frame();
    state_.leave();
    if (scope.gives_result())
        state_.set(scope.return_register, result);
    else
        state_.drop(result);
    return_to(scope);
    if (scope.link == Link::Truth && is_true == ((scope.detail & JumpsIfTrue) != 0))
        next_ = reinterpret_cast<std::byte*>(scope.detail & ~BranchBits);
    return true;
}

void Recorder::return_to(const Scope& callee) {
    next_ = callee.return_pc;
    finished_pc_ = callee.call_pc;
    has_returned_ = true;
}

// For a frame that has not been pushed, whose registers can go straight into the generator.
bool Recorder::make_generator() {
    const Scope& scope = state_.scope();
    Code& code = *scope.code;
    if (state_.is_real() || scope.link != Link::Store || thread_.details->coroutine_origin_depth != 0)
        return false;
    if (code.has(IsCoroutine)) {
        Id details = lir_.load(state_.in_thread(&Thread::details));
        guard(Equal, lir_.load(member(details, &ThreadDetails::coroutine_origin_depth)), 0, Reason::Frame);
    }
    state_.prepare(scope.base);
    Id generator = call_checked(call_of(pycore::make_generator),
                                {lir_.thread(), state_.function(), bits(code), lir_.address(instruction_.next()),
                                 lir_.constant(instruction_.result())});
    Id frame = lir_.with(Op::Add, generator, sizeof(Generator));
    lir_.store(in_frame(frame, &Frame::caller), lir_.constant(0));
    lir_.store(in_frame(frame, &Frame::function), state_.own(state_.take_extra(Scope::FunctionRegister)));
    lir_.store(in_frame(frame, &Frame::code), bits(code));
    lir_.store(in_frame(frame, &Frame::pc), lir_.address(instruction_.pc()));
    lir_.store(in_frame(frame, &Frame::object), lir_.constant(0));
    lir_.store(manner_of(frame), lir_.constant(manner(OnReturn::Store, true)));
    for (size_t number = 0; number < code.register_count; ++number)
        lir_.store({frame, scope.offset_of(scope.index_of(number)), Region::Volatile}, state_.own(state_.take(number)));
    state_.leave();
    Kind kind = code.has(IsCoroutine)        ? Kind::Coroutine
                : code.has(IsAsyncGenerator) ? Kind::AsyncGenerator
                                             : Kind::Generator;
    state_.set(scope.return_register, {state_.learn(generator, Fact::exactly(kind)), true});
    return_to(scope);
    return true;
}

bool Recorder::resume_generator(const Input& input, Link link, const Input& sent, const Inputs& used_up) {
    auto& generator = input.seen.as<Generator>();
    Id id = expect_kind(input);
    Place status = member(id, &Generator::state, Region::Volatile);
    if (generator.state == GeneratorState::Finished && link == Link::Iterate) {
        guard(Equal, lir_.load(status), static_cast<int>(GeneratorState::Finished), Reason::Iterator);
        return end_loop();
    }
    if (generator.state > GeneratorState::Suspended || thread_.calls_left <= static_cast<int>(max_depth) ||
        generator.code->register_count > Bytecode::tracked_registers)
        return false;
    // Nothing else would keep it alive while it runs.
    if (link == Link::Send && (!state_.is_in_local(id) || (generator.state == GeneratorState::Created &&
                                                           !state_.constant_value(sent.id).is_none())))
        return false;
    guard(Below, lir_.load(status), static_cast<int>(GeneratorState::Delegating), Reason::Iterator);
    // That also says which code it runs, which is watched.
    guard(Equal, lir_.load(member(id, &Generator::resume_pc, Region::Volatile)), lir_.address(generator.resume_pc),
          Reason::Callee);
    guard(Greater, lir_.load(state_.in_thread(&Thread::calls_left)), static_cast<int>(max_depth), Reason::Frame);

    const Scope& callee = scope_of_callee(*generator.code, link);
    Held received = take(sent);
    for (const Input& each : used_up)
        consume(each);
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
               lir_.constant(callee.return_register | manner(callee.on_return(), true) << 16));
    lir_.store(state_.in_thread(&Thread::frame), frame);
    state_.enter_suspended(callee, frame, generator.resume_pc);
    state_.kill(generator.resume_register);
    state_.set(generator.resume_register, received);
    start_callee(generator.resume_pc);
    return true;
}

bool Recorder::offer_to_sink(const Input& value) {
    Id frame = state_.frame_address();
    guard(Equal, lir_.load(manner_of(frame)), manner(OnReturn::LeaveLoop, true), Reason::Frame);
    Id sink = lir_.load(in_frame(frame, &Frame::sink));
    guard(NotEqual, sink, 0, Reason::Frame);
    Id item = word(value);
    Id is_taken = call({.op = Op::Call, .a = lir_.load(member(sink, &Sink::accept, Region::Volatile))},
                       {lir_.thread(), sink, item});
    // It may have added to a list or a set.
    for (int32_t offset : {offset_of(&List::size), offset_of(&List::storage), offset_of(&Set::size)})
        lir_.forget({sink, offset});
    guard(AnyBits, is_taken, 1, Reason::Lookup);
    return give(bits(None), {value});
}

bool Recorder::yield() {
    const Scope& scope = state_.scope();
    const Frame& seen = *thread_.frame;
    bool is_root = !scope.caller;
    if (!seen.in_generator || seen.on_return == OnReturn::EndDelegation)
        return false;
    Input value = input();
    bool was_refused = state_.retries > 0 && start_.reason == Reason::Lookup;
    if (seen.on_return == OnReturn::LeaveLoop && seen.sink && !was_refused)
        return offer_to_sink(value);
    Id frame = state_.frame_address();
    if (is_root) {
        guard(Equal, lir_.load(manner_of(frame)), manner(seen.on_return, true), Reason::Frame);
        if (seen.on_return == OnReturn::LeaveLoop && !was_refused)
            guard(Equal, lir_.load(in_frame(frame, &Frame::sink)), 0, Reason::Frame);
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

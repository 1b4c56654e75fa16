// The recording loop, and the instructions that it leaves to the interpreter.
#include "recorder.h"

#include <algorithm>

namespace pycore::jit {
namespace {

constexpr size_t most_nodes = 2500;
// How many traces may start at one instruction, each for other types, before one takes any type.
constexpr uint8_t most_retries = 6;

}  // namespace

// By opcode number. An opcode that a plugin has added or replaced has none.
struct Recorder::Methods {
    Methods() {
        using R = Recorder;
        static constexpr std::pair<std::string_view, Method> by_name[] = {
            {"NOP", &R::nothing},
            {"RESUME", &R::nothing},
            {"MOVE", &R::move},
            {"LOAD_CONST", &R::load_const},
            {"POP", &R::pop},
            {"SWAP", &R::swap},
            {"JUMP", &R::jump},
            {"JUMP_IF_FALSE", &R::jump_if<false>},
            {"JUMP_IF_TRUE", &R::jump_if<true>},
            {"JUMP_IF_NONE", &R::jump_if_none<true>},
            {"JUMP_IF_NOT_NONE", &R::jump_if_none<false>},
            {"NOT", &R::logical_not},
            {"CHECK_LOCAL", &R::check_local},
            {"LOAD_LOCAL", &R::load_local},
            {"CLEAR_LOCAL", &R::clear_local},
            {"DELETE_LOCAL", &R::delete_local},
            {"MAKE_CELL", &R::make_cell},
            {"COPY_FREE_VARS", &R::copy_free_vars},
            {"LOAD_CELL", &R::load_cell},
            {"STORE_CELL", &R::store_cell},
            {"LOAD_GLOBAL", &R::load_global},
            {"LOAD_NAME", &R::load_global},
            {"STORE_GLOBAL", &R::store_global},
            {"STORE_NAME", &R::store_global},
            {"UNARY", &R::unary},
            {"BINARY", &R::binary},
            {"BINARY_CONST", &R::binary},
            {"CONST_BINARY", &R::binary},
            {"COMPARE", &R::compare},
            {"COMPARE_CONST", &R::compare},
            {"IS", &R::is},
            {"CONTAINS", &R::contains},
            {"CONTAINS_CONST", &R::contains},
            {"LOAD_ATTR", &R::load_attr},
            {"LOAD_METHOD", &R::load_method},
            {"LOAD_SUPER_METHOD", &R::load_super_method},
            {"STORE_ATTR", &R::store_attr},
            {"GET_ITEM", &R::get_item},
            {"GET_ITEM_CONST", &R::get_item},
            {"SET_ITEM", &R::set_item},
            {"GET_SLICE", &R::get_slice},
            {"UNPACK", &R::unpack},
            {"BUILD_TUPLE", &R::build_tuple},
            {"BUILD_LIST", &R::build_list},
            {"BUILD_DICT", &R::build_dict},
            {"BUILD_STRING", &R::build_string},
            {"FORMAT", &R::format},
            {"FORMAT_WITH_SPEC", &R::format},
            {"LIST_APPEND", &R::list_append},
            {"SET_ADD", &R::set_add},
            {"DICT_ADD", &R::dict_add},
            {"MAKE_FUNCTION", &R::make_function},
            {"GET_ITER", &R::get_iter},
            {"FOR_ITER", &R::for_iter},
            {"FOR_PAIR", &R::for_iter},
            {"UNPACK_PAIR", &R::unpack_pair},
            {"CALL", &R::call_any},
            {"CALL_KEYWORDS", &R::call_any},
            {"RETURN", &R::return_value},
            {"RETURN_CONST", &R::return_value},
            {"YIELD", &R::yield},
            {"MAKE_GENERATOR", &R::make_generator},
            {"INTRINSIC", &R::intrinsic},
            {"CALL_SPREAD", &R::call_spread},
            {"BUILD_SLICE", &R::build_slice},
            {"DICT_MERGE", &R::dict_merge},
            // These write no register but their operands, as other opcodes might.

            {"BUILD_SET", &R::by_interpreter},
            {"DELETE_ITEM", &R::by_interpreter},
            {"LIST_EXTEND", &R::by_interpreter},
        };
        Thread& thread = Thread::current();
        for (auto [name, method] : by_name) {
            if (int number = opcode_number(thread, name); number >= 0 && !is_replaced(thread, number))
                of[number] = method;
        }
    }

    Method of[Thread::max_opcodes / 8]{};
};

Recorder::Recorder(Jit& jit, Thread& thread, Site& start)
    : jit_{jit}, thread_{thread}, start_{start}, unit_{*start.unit}, options_{jit.options},
      lir_{trace_, options_.shares_work}, state_{unit_, trace_, lir_, options_, jit.forced_exit_countdown} {
    trace_.nodes.reserve(256);
}

Recorder::Outcome Recorder::record(const std::bitset<256>& boxed) {
    state_.restore(start_, boxed);
    outcome_.pc = state_.position.pc;
    if (start_.reason == Reason::Loop)
        guard(Equal, lir_.load(state_.in_thread(&Thread::tier_must_leave)), 0, Reason::Attention);
    for (bool goes_on = true; !has_ended_; ++instruction_count_) {
        if (!unit_.is_valid())
            return outcome_;
        const Bytecode::Point& point = state_.scope().bytecode->at(state_.position.pc);
        if (!goes_on || is_diverted(thread_) || lir_.size() > most_nodes) {
            lir_.append(state_.with_exit({.op = Op::Exit}, Reason::Unfinished));
            break;
        }
        if (merges_here(point)) {
            outcome_.new_version = state_.merge(point.is_loop_header ? Reason::Loop : Reason::Join);
            break;
        }
        goes_on = record_instruction(point);
        state_.retries = 0;
    }
    jit_.statistics.instructions += instruction_count_;
    outcome_.is_usable = !state_.is_too_large && lir_.size() < UINT16_MAX / 2;
    return outcome_;
}

// The likeliest paths run on through a join, and keep all that they know. The rest share what follows it.
bool Recorder::merges_here(const Bytecode::Point& point) const {
    if (state_.position.has_arrived || point.is_loop_header)
        return !state_.position.has_arrived;
    if ((point.predecessors < 2 && !has_returned_) || (point.instruction.opcode().traits & EndsFlow))
        return false;
    size_t patience = state_.has_virtuals() ? 4 : 2;
    return state_.generation >= patience || (state_.generation > 0 && instruction_count_ > 60) ||
           instruction_count_ > 400;
}

// Gives false if the program has not gone where the trace goes.
bool Recorder::record_instruction(const Bytecode::Point& point) {
    instruction_ = point.instruction;
    next_ = instruction_.next();
    finished_pc_ = instruction_.pc();
    has_returned_ = false;
    state_.position.has_arrived = true;
    state_.changed();
    if (options_.bail_out_period != 0)
        state_.force_exits();
    if (!options_.removes_objects)
        state_.make_virtuals();
    if (state_.is_crowded())
        state_.settle();

    Method method = thread_.state<Methods>().of[point.opcode];
    bool is_simple = method == &Recorder::jump_if_none<true> || method == &Recorder::jump_if_none<false>;
    if (!method || (state_.retries > most_retries && !is_simple) || !(this->*method)())
        return record_step(method != nullptr);
    if (has_ended_)
        return false;

    bool has_result = instruction_.has(OperandKind::Result) && finished_pc_ == instruction_.pc();
    finish_instruction();
    // The interpreter may give a bound method where the trace has a function and its self. It must see the same.
    Owned outputs[] = {seen_outputs_[0], std::exchange(seen_outputs_[1], {})};
    seen_outputs_[0] = {};
    if (!run_instruction() || outcome_.pc != state_.position.pc || thread_.frame->code != state_.scope().code)
        return false;
    for (int which = 0; which < 2 && outputs[1]; ++which)
        thread_.frame->registers()[instruction_.out(which)] = std::move(outputs[which]);
    // The trace is for floats like this one, which does not fit in a word.
    if (has_result && thread_.frame->registers()[instruction_.result()].is_object() && unit_.is_valid()) {
        if (Id result = state_.get(instruction_.result()); lir_.is_float(result))
            state_.box(result);
    }
    return true;
}

void Recorder::finish_instruction() {
    state_.release_dropped();
    state_.move_to(next_);
    if (std::exchange(state_.needs_attention, false)) {
        guard(Equal, lir_.load(state_.in_thread(&Thread::tier_must_leave)), 0, Reason::Attention);
        trace_.exits.back().site->finished_pc = finished_pc_;
    }
}

bool Recorder::run_instruction() {
    runtime::Step step{{thread_, thread_.frame, instruction_.pc()}};
    step.flow = steppers(thread_)[step.machine.header().opcode](step.machine, step.end);
    runtime::finish_step(thread_, step);
    outcome_.pc = step.machine.pc;
    return outcome_.pc != nullptr;
}

// The same in the trace. Each such call is made from a place of its own, so the processor can predict it.
Id Recorder::call_step() {
    using runtime::Step;
    static_assert(sizeof(Step) <= scratch_words * 8 && static_cast<int>(Flow::Miss) == 2 &&
                  static_cast<int>(Flow::End) == 3);
    Id step = lir_.scratch();
    Id pc = lir_.address(instruction_.pc());
    lir_.store({step, 0, Region::Volatile}, lir_.thread());
    lir_.store(member(step, &Machine::frame, Region::Volatile), state_.frame_address());
    lir_.store(member(step, &Machine::pc, Region::Volatile), pc);
    Id number = lir_.load(member(pc, &InstructionHeader::opcode, Region::Volatile));
    Id stepper = lir_.load({lir_.address(steppers(thread_)), 0, Region::Volatile, 8, number});
    begin_opaque();
    Id flow = call({.op = Op::Call, .a = stepper}, {step, lir_.scratch(offset_of(&Step::end))});
    lir_.store(member(step, &Step::flow, Region::Volatile), flow);
    call_if_equal(lir_.with(Op::And, flow, 2), lir_.constant(2), call_of(runtime::finish_step), step);
    end_opaque();
    return lir_.load(member(step, &Machine::pc, Region::Volatile));
}

bool Recorder::record_step(bool is_known) {
    ++jit_.statistics.stepped_instructions;
    state_.settle();
    Id next = call_step();

    const Scope& scope = state_.scope();
    Frame* frame = thread_.frame;
    Frame* caller = frame->caller;
    bool may_return = (instruction_.opcode().traits & Returns) || instruction_.opcode().name.view() == "MAKE_GENERATOR";
    bool has_run = run_instruction() && unit_.is_valid();
    if (has_run && thread_.frame == frame && !may_return) {
        instruction_.each_register([&](OperandKind, uint16_t number, bool is_consumed) {
            if (is_consumed)
                state_.kill(number);
        });
        instruction_.each_register([&](OperandKind kind, uint16_t number, bool) {
            if (kind != OperandKind::Source)
                state_.forget(number);
        });
        // `text += more` may empty the local that its result is about to be moved to.
        if (const Instruction& following = scope.bytecode->at(outcome_.pc).instruction;
            (following.opcode().traits & Copies) && following.result() < scope.code->local_count)
            state_.forget(following.result());
        for (size_t number = 0; !is_known && number < scope.code->local_count; ++number)
            state_.forget(number);
    } else if (has_run && thread_.frame == caller && may_return && scope.caller) {
        state_.leave();
        if (scope.gives_result())
            state_.forget(scope.return_register);
        finished_pc_ = scope.call_pc;
    } else {
        dispatch(next);
        return false;
    }
    lir_.append({.op = Op::DispatchUnless, .a = next, .b = lir_.address(next_ = outcome_.pc)});
    finish_instruction();
    return true;
}

void Recorder::dispatch(Id pc) {
    lir_.append({.op = Op::Dispatch, .a = pc});
    has_ended_ = true;
}

}  // namespace pycore::jit

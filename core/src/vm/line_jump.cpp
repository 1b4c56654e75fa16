// A frame may jump to a line if every temporary that is live there is live here too, and holds the same sort of thing.
// What is live is worked out from the opcodes' declarations, so this serves any set.
#include "pycore/line_jump.h"

#include <algorithm>
#include <optional>

#include "pycore/core_intrinsics.h"
#include "pycore/exception.h"
#include "pycore/generator.h"
#include "vm/tracing.h"
#include "vm/verifier.h"

namespace pycore {
namespace {

enum class Content : uint8_t { Dead, Object, Iterator, Exception, PreviouslyHandled };
using Temporaries = std::vector<Content>;

class Liveness {
public:
    Liveness(Thread& thread, const Code& code, DecodedCode decoded)
        : code_{code}, table_{opcodes(thread)}, decoded_{std::move(decoded)}, states_(decoded_.instructions.size()) {
        reach(code.linked->body_start, Temporaries(code.temporary_count));
        while (!pending_.empty()) {
            size_t index = pending_.back();
            pending_.pop_back();
            visit(index);
        }
    }

    // Before the instruction runs. Nothing if it is unreachable.
    const std::optional<Temporaries>& at(size_t index) const { return states_[index]; }

private:
    void reach(size_t index, Temporaries state) {
        if (index < states_.size() && !states_[index]) {
            states_[index] = std::move(state);
            pending_.push_back(index);
        }
    }

    size_t first_at(uint32_t key, uint32_t LinkedInstruction::* field) const {
        const std::vector<LinkedInstruction>& instructions = code_.linked->instructions;
        return std::ranges::lower_bound(instructions, key, {}, field) - instructions.begin();
    }

    void reach_handler(size_t index, Temporaries state) {
        const LinkedCode& linked = *code_.linked;
        if (const LinkedHandler* handler = linked.handler_at(linked.start() + linked.instructions[index].position)) {
            std::fill(state.begin() + handler->depth, state.end(), Content::Dead);
            state[handler->depth] = Content::Exception;
            reach(first_at(handler->target, &LinkedInstruction::position), std::move(state));
        }
    }

    bool gives_iterator(const Opcode& opcode, size_t index) const {
        if (opcode.name.view() != "INTRINSIC")
            return opcode.traits & GivesIterator;
        uint32_t number = decoded_.operands[decoded_.instructions[index].first_operand + 1];
        return number == static_cast<uint32_t>(CoreIntrinsic::AsyncIterator);
    }

    void visit(size_t index) {
        Temporaries state = states_[index].value_or(Temporaries{});
        const Opcode& opcode = *table_[decoded_.instructions[index].opcode];
        if (!(opcode.traits & IsMarker))
            reach_handler(index, state);
        Content local = Content::Object;
        auto place = [&](uint32_t number) -> Content& {
            return number < code_.local_count ? local = Content::Object : state[number - code_.local_count];
        };
        Content first_source = Content::Dead;
        auto read = [&](uint32_t source) {
            first_source = first_source == Content::Dead ? place(source >> 1) : first_source;
            if (source & 1)
                place(source >> 1) = Content::Dead;
        };

        RegisterOperands operands;
        operands.read(opcode, decoded_.operands.data() + decoded_.instructions[index].first_operand);
        const auto& [sources, outputs, slots, target] = operands;
        std::ranges::for_each(sources, read);

        // Two slots are exchanged, or else used up to give a result. A loop's one slot dies when it jumps.
        if (slots.size() == 2 && outputs.empty())
            std::swap(place(slots[0]), place(slots[1]));
        else if (slots.size() == 2)
            place(slots[0]) = place(slots[1]) = Content::Dead;
        if (target) {
            Content kept = slots.empty() ? local : std::exchange(place(slots[0]), Content::Dead);
            reach(first_at(*target, &LinkedInstruction::offset), state);
            if (!slots.empty())
                place(slots[0]) = kept;
        }
        for (uint32_t output : outputs) {
            place(output) = gives_iterator(opcode, index)               ? Content::Iterator
                            : opcode.traits & (Copies | StartsHandling) ? first_source
                                                                        : Content::Object;
        }
        if (opcode.traits & StartsHandling)
            place(outputs.front()) = Content::PreviouslyHandled;
        if (!(opcode.traits & EndsFlow))
            reach(index + 1, std::move(state));
    }

    const Code& code_;
    std::span<const Opcode* const> table_;
    DecodedCode decoded_;
    std::vector<std::optional<Temporaries>> states_;
    std::vector<size_t> pending_;
};

// Null if the jump is allowed.
const char* objection(const Temporaries& from, const Temporaries& to) {
    for (size_t position = to.size(); position-- > 0;) {
        Content wanted = to[position];
        if (wanted == Content::Dead || wanted == from[position])
            continue;
        if (wanted == Content::Object && from[position] != Content::Dead &&
            from[position] != Content::PreviouslyHandled)
            continue;
        if (wanted == Content::Iterator)
            return "can't jump into the body of a for loop";
        return wanted == Content::Object ? "incompatible stacks"
                                         : "can't jump into an 'except' block as there's no exception";
    }
    return nullptr;
}

Result<void> check_event(Thread& thread, const FrameObject& object) {
    auto [event, traced_frame] = current_trace_event();
    if (!event || !thread.is_in_observer || object.owns_frame || object.traced_index < 0)
        return thread.raise(Exc::ValueError, "f_lineno can only be set in a trace function");
    const LinkedCode& linked = *object.frame->code->linked;
    if (event->equals("call") && static_cast<size_t>(object.traced_index) == linked.body_start)
        return thread.raise(Exc::ValueError, "can't jump from the 'call' trace event of a new frame");
    bool is_resuming = event->equals("call") && (linked.instructions[object.traced_index].traits & StartsBody);
    if (!event->equals("line") && !is_resuming)
        return thread.raise(Exc::ValueError, "can only jump from a 'line' trace event");
    // Any other frame is in the middle of an instruction.
    if (object.frame != traced_frame)
        return thread.raise(Exc::ValueError, "f_lineno can only be set by a trace function");
    return {};
}

// The compiler has assumed that they are bound, wherever the jump lands.
Result<void> bind_all_locals(Thread& thread, Frame& frame) {
    auto is_unbound = [&](size_t slot) {
        return !frame.registers()[slot] && !(frame.code->local_kind(slot) & CellLocal);
    };
    size_t count = 0;
    for (size_t slot = 0; slot < frame.code->local_names->values().size(); ++slot)
        count += is_unbound(slot);
    if (count == 0)
        return {};
    std::string message =
        "assigning None to " + std::to_string(count) + (count == 1 ? " unbound local" : " unbound locals");
    TRY(warn(thread, Exc::RuntimeWarning, message, 0));
    for (size_t slot = 0; slot < frame.code->local_names->values().size(); ++slot) {
        if (is_unbound(slot))
            frame.registers()[slot] = None;
    }
    return {};
}

}  // namespace

Result<void> jump_to_line(Thread& thread, FrameObject& object, int line) {
    TRY(check_event(thread, object));
    Frame& frame = *object.frame;
    const Code& code = *frame.code;
    LinkedCode& linked = *code.linked;
    if (line < code.first_line)
        return thread.raise(Exc::ValueError, "line {} comes before the current code block", line);
    int found_line = INT32_MAX;
    for (size_t index = linked.body_start; index < linked.instructions.size(); ++index) {
        if (int each = linked.line_of(code, index); each >= line)
            found_line = std::min(found_line, each);
    }
    if (found_line == INT32_MAX)
        return thread.raise(Exc::ValueError, "line {} comes after the current code block", line);

    Liveness liveness{thread, code, TRY(decode(thread, code))};
    const std::optional<Temporaries>& from = liveness.at(object.traced_index);
    if (!from)
        return thread.raise(Exc::ValueError, "can't jump from unreachable code");
    const char* problem = "code may be unreachable.";
    const Temporaries* best = nullptr;
    size_t target = 0;
    for (size_t index = linked.body_start; index < linked.instructions.size(); ++index) {
        const std::optional<Temporaries>& to = liveness.at(index);
        bool starts_line = linked.line_of(code, index) == found_line &&
                           (index == linked.body_start || linked.line_of(code, index - 1) != found_line);
        if (!starts_line || !to)
            continue;
        if (const char* refusal = objection(*from, *to)) {
            problem = refusal;
        } else if (!best || std::ranges::count(*to, Content::Dead) < std::ranges::count(*best, Content::Dead)) {
            best = &*to;
            target = index;
        }
    }
    if (!best)
        return thread.raise(Exc::ValueError, "{}", problem);

    TRY(bind_all_locals(thread, frame));
    for (size_t position = from->size(); position-- > 0;) {
        Owned& temporary = frame.registers()[code.local_count + position];
        if ((*best)[position] != Content::Dead)
            continue;
        if ((*from)[position] == Content::PreviouslyHandled)
            thread.handled->exception = temporary.is<Exception>() ? temporary : Owned{};
        temporary = Owned{};
    }
    frame.pc = linked.start() + linked.instructions[target].position;
    object.traced_index = static_cast<int>(target);
    return {};
}

}  // namespace pycore

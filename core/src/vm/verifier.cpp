// Works out which registers are certainly set at each instruction, from the opcodes' declarations. A slot is used in
// place and may be empty, so only the opcodes that fill or empty one need to be known by name.
#include "vm/verifier.h"

#include <algorithm>
#include <map>
#include <set>

#include "vm/nested_code.h"

namespace pycore {
namespace {

constexpr uint8_t trusted_bit = 1;  // Of a code object's ObjectHeader::spare.

#ifdef NDEBUG
constexpr bool verifies_trusted_code = false;
#else
constexpr bool verifies_trusted_code = true;
#endif

class Registers {
public:
    explicit Registers(size_t count) : words_((count + 63) / 64) {}

    bool is_set(size_t number) const { return (words_[number / 64] >> number % 64 & 1) != 0; }
    void assign(size_t number, bool is_set) {
        words_[number / 64] &= ~(uint64_t{1} << number % 64);
        words_[number / 64] |= uint64_t{is_set} << number % 64;
    }
    void clear_from(size_t number) {
        words_[number / 64] &= (uint64_t{1} << number % 64) - 1;
        std::ranges::fill(std::span{words_}.subspan(number / 64 + 1), 0);
    }
    // Keeps what both have. Gives whether anything was lost.
    bool meet(const Registers& other) {
        uint64_t lost = 0;
        for (size_t position = 0; position < words_.size(); ++position) {
            lost |= words_[position] & ~other.words_[position];
            words_[position] &= other.words_[position];
        }
        return lost != 0;
    }

private:
    std::vector<uint64_t> words_;
};

class Verifier {
public:
    Verifier(Thread& thread, const Code& code, const DecodedCode& decoded, const LinkedCode& linked)
        : thread_{thread}, code_{code}, decoded_{decoded}, linked_{linked}, table_{opcodes(thread)} {}

    Result<void> run() {
        Registers state{code_.register_count};
        size_t parameters = code_.argument_count + code_.keyword_only_count + size_t{code_.has(TakesRest)} +
                            size_t{code_.has(TakesKeywords)};
        for (size_t number = 0; number < parameters; ++number)
            state.assign(number, true);
        reach(0, state);
        while (!pending_.empty()) {
            size_t index = pending_.extract(pending_.begin()).value();
            state = entries_.at(index);
            while (TRY(step(index, state))) {
                if (entries_.contains(++index)) {
                    reach(index, state);
                    break;
                }
            }
        }
        return {};
    }

private:
    const Opcode& opcode_at(size_t index) const { return *table_[decoded_.instructions[index].opcode]; }

    void reach(size_t index, const Registers& state) {
        auto [entry, is_new] = entries_.try_emplace(index, state);
        if (is_new || entry->second.meet(state))
            pending_.insert(index);
    }

    void reach_handler(size_t index, Registers state) {
        if (const LinkedHandler* handler = linked_.handler_at(linked_.start() + linked_.instructions[index].position)) {
            state.clear_from(code_.local_count + handler->depth);
            state.assign(code_.local_count + handler->depth, true);
            reach(linked_.index_at(linked_.start() + handler->target), state);
        }
    }

    Raised refuse(size_t index, const char* why) {
        return thread_.raise(Exc::ValueError, "malformed code object: {} at offset {} {}", opcode_at(index).name.view(),
                             decoded_.instructions[index].offset, why);
    }

    // LOAD_METHOD may leave a call's first source empty, and FOR_PAIR its second half.
    bool accepts_empty(const Opcode& opcode, size_t position) const {
        std::string_view name = opcode.name.view();
        if (name == "CALL" || name == "CALL_KEYWORDS")
            return position == 0 && operands_.sources.size() > 1;
        return (opcode.traits & Copies) || name == "POP" || (name == "UNPACK_PAIR" && position == 1);
    }
    static bool may_leave_empty(const Opcode& opcode, size_t position) {
        std::string_view name = opcode.name.view();
        return name == "FOR_PAIR" ? position == 1 : name.ends_with("_METHOD") && position == 0;
    }

    bool touches_namespace() const {
        if (code_.has(Optimized))
            return false;
        auto is_namespace = [&](uint32_t number) { return number == code_.local_count - 1; };
        return std::ranges::any_of(operands_.sources, is_namespace, [](uint32_t source) { return source >> 1; }) ||
               std::ranges::any_of(operands_.outputs, is_namespace) ||
               std::ranges::any_of(operands_.slots, is_namespace);
    }

    // What an instruction that completes leaves in its slots.
    void fill_slots(std::string_view name, Registers& state) const {
        const std::vector<uint32_t>& slots = operands_.slots;
        if (name == "CHECK_LOCAL" || name == "LOAD_LOCAL" || name == "MAKE_CELL") {
            state.assign(slots[0], true);
        } else if (name == "CLEAR_LOCAL" || name == "DELETE_LOCAL") {
            state.assign(slots[0], false);
        } else if (name == "SWAP") {
            bool first = state.is_set(slots[0]);
            state.assign(slots[0], state.is_set(slots[1]));
            state.assign(slots[1], first);
        } else if (name == "COPY_FREE_VARS") {
            for (size_t count = 1; count <= code_.free_count; ++count)
                state.assign(code_.local_names->values().size() - count, true);
        }
    }

    // Gives whether the next instruction follows.
    Result<bool> step(size_t index, Registers& state) {
        const Opcode& opcode = opcode_at(index);
        std::string_view name = opcode.name.view();
        operands_.read(opcode, decoded_.operands.data() + decoded_.instructions[index].first_operand);
        if (touches_namespace())
            return refuse(index, "uses the register of the namespace");

        bool are_sources_set = true;
        for (size_t position = 0; uint32_t source : operands_.sources) {
            if (!state.is_set(source >> 1) && !accepts_empty(opcode, position))
                return refuse(index, "may read a register that is not set");
            if (position > 0 && !state.is_set(source >> 1) && source >> 1 == operands_.sources[0] >> 1)
                return refuse(index, "uses a register that it has consumed");
            are_sources_set &= state.is_set(source >> 1);
            if (source & 1)
                state.assign(source >> 1, false);
            ++position;
        }
        if (name == "YIELD_FROM") {
            for (uint32_t slot : operands_.slots) {
                if (!state.is_set(slot))
                    return refuse(index, "may read a register that is not set");
                state.assign(slot, false);
            }
        }
        // These cannot raise, and between them the values that a handler keeps may be out of place.
        if (!(opcode.traits & (IsMarker | Copies)) && name != "SWAP" && name != "POP" && name != "LOAD_CONST")
            reach_handler(index, state);

        if (operands_.target) {
            // A loop gives up its iterator when it jumps, and the second half of a pair is unset.
            Registers jumped = state;
            for (uint32_t number : operands_.slots)
                jumped.assign(number, false);
            if (operands_.outputs.size() > 1)
                jumped.assign(operands_.outputs.back(), false);
            reach(first_at(*operands_.target), jumped);
        }
        fill_slots(name, state);
        for (size_t position = 0; uint32_t output : operands_.outputs)
            state.assign(output, opcode.traits & Copies ? are_sources_set : !may_leave_empty(opcode, position++));
        return !(opcode.traits & EndsFlow);
    }

    // As the linker has it: no jump leads into a prologue that is not stored.
    size_t first_at(uint32_t offset) const {
        size_t after_start = linked_.body_start + 1;
        if (offset == 0 && after_start < linked_.instructions.size() && linked_.instructions[after_start].offset == 0 &&
            (linked_.instructions[linked_.body_start].traits & StartsBody))
            return after_start;
        return std::ranges::lower_bound(linked_.instructions, offset, {}, &LinkedInstruction::offset) -
               linked_.instructions.begin();
    }

    Thread& thread_;
    const Code& code_;
    const DecodedCode& decoded_;
    const LinkedCode& linked_;
    std::span<const Opcode* const> table_;
    RegisterOperands operands_;
    std::map<size_t, Registers> entries_;  // At the instructions that jumps and exceptions lead to.
    std::set<size_t> pending_;
};

}  // namespace

void RegisterOperands::read(const Opcode& opcode, const uint32_t* operand) {
    sources.clear();
    outputs.clear();
    slots.clear();
    target.reset();
    for (OperandKind kind : std::span{opcode.layout.kinds, opcode.layout.count}) {
        uint32_t value = kind == OperandKind::Cache ? 0 : *operand++;
        if (kind == OperandKind::Source) {
            sources.push_back(value);
        } else if (kind == OperandKind::Result || kind == OperandKind::Out) {
            outputs.push_back(value);
        } else if (kind == OperandKind::Slot) {
            slots.push_back(value);
        } else if (kind == OperandKind::Target) {
            target = value;
        } else if (kind == OperandKind::Sources || kind == OperandKind::Outs) {
            std::vector<uint32_t>& list = kind == OperandKind::Sources ? sources : outputs;
            list.insert(list.end(), operand, operand + value);
            operand += value;
        }
    }
}

void trust(Code& code) {
    visit_nested(code, [&](Code& next) {
        bool is_new = &next == &code || !is_trusted(next);
        next.spare |= trusted_bit;
        return is_new;
    });
}

bool is_trusted(const Code& code) { return (code.spare & trusted_bit) != 0; }

Result<void> verify(Thread& thread, const Code& code, const DecodedCode& decoded, const LinkedCode& linked) {
    if (is_trusted(code) && !verifies_trusted_code)
        return {};
    return Verifier{thread, code, decoded, linked}.run();
}

}  // namespace pycore

// Turns stack IR into register code by simulating the stack.
//
// Pushing a local or a constant emits nothing: the entry only remembers where its value is, and the instruction that
// pops it reads it from there. Copy and Swap only rearrange entries. At every jump and block boundary the stack is
// *settled*: entry i is in temporary i, and nothing else is. A temporary is consumed by the last entry that refers to
// it.
#include "emitter.h"

#include <algorithm>
#include <boost/container/small_vector.hpp>

#include "bound_locals.h"
#include "encoding.h"
#include "pycore/ir_edit.h"
#include "pycore/overlay.h"

namespace pycore::register_set {
namespace {

using ir::Op;

template <class T>
using Few = boost::container::small_vector<T, 32>;

// The opcode for an IR operation has its name in capitals, and may have variants that hold a constant operand.
struct Translations {
    struct Entry {
        int plain = -1;
        int constant_last = -1;
        int constant_first = -1;
    };

    void fill(Thread& thread) {
        for (size_t op = 0; op < std::size(entries); ++op) {
            std::string name;
            for (char letter : std::string_view{ir::name_of(static_cast<Op>(op))}) {
                if (letter < 'a' && !name.empty())
                    name += '_';
                name += static_cast<char>(letter < 'a' ? letter : letter - 'a' + 'A');
            }
            entries[op] = {opcode_number(thread, name), opcode_number(thread, name + "_CONST"),
                           opcode_number(thread, "CONST_" + name)};
        }
        move = opcode_number(thread, "MOVE");
        call_keywords = opcode_number(thread, "CALL_KEYWORDS");
        may_derive = !has_replaced_opcodes(thread);
    }
    const Entry& operator[](Op op) const { return entries[static_cast<size_t>(op)]; }

    Entry entries[static_cast<size_t>(Op::Count)];
    int move = -1;
    int call_keywords = -1;
    bool may_derive = true;  // Variants and pairs do what the bundled opcodes do, not what their replacements do.
};

struct Entry {
    enum class Place : uint8_t { Local, Constant, Temporary };
    friend bool operator==(const Entry&, const Entry&) = default;

    Place place;
    uint32_t index;
};
using Place = Entry::Place;

// What an instruction's operands are made from, besides the stack.
struct Request {
    int opcode = -1;
    size_t sources = 0;  // Popped.
    size_t outs = 0;     // The length of its Outs list.
    uint32_t slot = 0;   // Its first Slot; any second is the next register.
    uint32_t immediate = 0;
    Value value{};  // Its name, or a constant that is not on the stack.
    ir::BlockId target = ir::no_block;
};

class Emitter {
public:
    Emitter(Thread& thread, const ir::Unit& unit, std::span<const Ref<Code>> children)
        : thread_{thread}, unit_{unit}, children_{children}, table_{opcodes(thread)},
          translations_{thread.state<Translations>()}, writer_{thread, unit},
          first_temporary_{static_cast<uint32_t>(unit.locals.size() + ((unit.header.code_flags & Optimized) == 0))} {}

    Result<Ref<Code>> run() {
        if (translations_.move < 0)
            translations_.fill(thread_);

        std::vector<int> depths = TRY(ir::entry_depths(thread_, unit_));
        std::vector<LocalSet> bound = find_bound_locals(unit_);
        size_t expected = ir::count_instructions(unit_);
        listing_.instructions.reserve(expected);
        listing_.operands.reserve(expected * 3);
        listing_.block_starts.reserve(unit_.blocks.size());
        for (block_ = 0; static_cast<size_t>(block_) < unit_.blocks.size(); ++block_) {
            listing_.block_starts.push_back(listing_.instructions.size());
            if (depths[block_] >= 0) {
                bound_ = std::move(bound[block_]);
                TRY(emit_block(depths[block_]));
            }
        }
        return writer_.finish(encode(thread_, listing_, unit_, writer_), uses_.size());
    }

private:
    Result<void> emit_block(size_t depth) {
        while (!stack_.empty())
            pop();
        for (uint32_t position = 0; position < depth; ++position)
            push({Place::Temporary, position});
        outputs_.clear();
        line_ = -1;
        const std::vector<ir::Instruction>& instructions = unit_.blocks[block_].instructions;
        end_ = instructions.data() + instructions.size();
        for (at_ = instructions.data(); at_ != end_; ++at_) {
            enter_line(at_->span);
            TRY(emit_instruction(*at_));
            bound_.step(*at_);
            if (!ir::falls_through(at_->op))
                return {};
        }
        settle(stack_.size());
        mark_line();
        return {};
    }

    // A line whose instructions all vanished keeps a NOP, which costs nothing once linked.
    void enter_line(const Span& span) {
        if (span.line != line_) {
            mark_line();
            line_ = span.line;
            is_line_unmarked_ = span.line >= 0;
        }
        span_ = span;
    }
    void mark_line() {
        if (is_line_unmarked_)
            begin(translations_[Op::Nop].plain);
    }

    bool is_followed_by(Op op) const { return at_ + 1 != end_ && at_[1].op == op; }

    Result<void> emit_instruction(const ir::Instruction& instruction) {
        const uint32_t a = instruction.a;
        Request request{.opcode = translations_[instruction.op].plain,
                        .slot = a,
                        .immediate = a,
                        .value = instruction.value,
                        .target = instruction.target};
        request.sources = ir::stack_effect(instruction, false).pops;
        switch (instruction.op) {
        case Op::Nop:
            return {};
        case Op::LoadConst:
            push({Place::Constant, TRY(writer_.constant(instruction.value))});
            return {};
        case Op::LoadLocal:
            if (!bound_.has(a))
                TRY(emit({.opcode = number_of("CHECK_LOCAL"), .slot = a}));
            [[fallthrough]];
        case Op::LoadClosure:
            push({Place::Local, a});
            return {};
        case Op::StoreLocal:
            store_local(a);
            return {};
        case Op::DeleteLocal:
        case Op::ClearLocal:
        case Op::MakeCell:
            copy_readers_of(a, stack_.size());
            break;
        case Op::Copy:
            push(peek(a));
            return {};
        case Op::Swap:
            std::swap(stack_.back(), stack_[stack_.size() - a]);
            if (stack_.size() - a < unit_.blocks[block_].handler_depth)
                settle(stack_.size());
            return {};
        case Op::Pop:
            if (stack_.back().place == Place::Temporary && uses_[stack_.back().index] == 1)
                break;
            pop();
            return {};
        case Op::InPlace:
        case Op::Binary:
            request.immediate = Operator::code(static_cast<BinaryOp>(a), instruction.op == Op::InPlace);
            return emit_with_constant(Op::Binary, request);
        case Op::Compare:
        case Op::Contains:
        case Op::Is:
            // Settling now keeps a test next to its jump, so that the two can be fused.
            if (is_followed_by(Op::JumpIfFalse) || is_followed_by(Op::JumpIfTrue))
                settle(stack_.size() - 2);
            [[fallthrough]];
        case Op::GetItem:
        case Op::Return:
            return emit_with_constant(instruction.op, request);
        case Op::DictMerge:
            return emit_addition(request, {a + 2, a});
        case Op::ListAppend:
        case Op::ListExtend:
        case Op::SetAdd:
        case Op::SetUpdate:
        case Op::DictAdd:
        case Op::DictUpdate:
            return emit_addition(request, {a});
        case Op::MatchException:
            request.sources = 1;
            return emit_addition(request, {1});
        case Op::Unpack:
        case Op::UnpackStar:
            request.outs = instruction.op == Op::Unpack ? a : a + 1 + instruction.b;
            break;
        case Op::Overlay:
            request.opcode = static_cast<int>(a);
            copy_locals_below(request.sources);
            break;
        case Op::Format:
            request.opcode = instruction.b ? number_of("FORMAT_WITH_SPEC") : request.opcode;
            break;
        case Op::MakeFunction:
            request.value = children_[instruction.b];
            break;
        case Op::Call:
        case Op::CallMethod:
            request.opcode = instruction.value ? translations_.call_keywords : translations_[Op::Call].plain;
            [[fallthrough]];
        case Op::CallSpread:
            copy_locals_below(request.sources);
            break;
        case Op::Jump:
        case Op::JumpIfFalse:
        case Op::JumpIfTrue:
        case Op::JumpIfNone:
        case Op::JumpIfNotNone:
            settle(stack_.size() - request.sources);
            break;
        case Op::JumpIfFalseOrPop:
        case Op::JumpIfTrueOrPop:
            settle(stack_.size());
            push(stack_.back());
            request.opcode =
                translations_[instruction.op == Op::JumpIfTrueOrPop ? Op::JumpIfTrue : Op::JumpIfFalse].plain;
            request.sources = 1;
            TRY(emit(request));
            return emit({.opcode = translations_[Op::Pop].plain, .sources = 1});
        case Op::ForIter:
            return emit_for(request);
        case Op::MakeGenerator:
            TRY(emit(request));
            pop();
            return {};
        case Op::Yield:
            copy_locals_below(1);
            TRY(emit(request));
            begin(translations_[Op::Resume].plain);
            return {};
        case Op::YieldFrom:
            settle(stack_.size());
            pop();
            request.slot = register_of(pop());
            request.sources = 0;
            break;
        default:
            break;
        }
        return emit(request);
    }

    Result<void> emit_with_constant(Op op, Request request) {
        const Translations::Entry& choices = translations_[op];
        request.opcode = choices.plain;
        request.value = Value{};
        if (!translations_.may_derive)
            return emit(request);
        if (choices.constant_last >= 0 && peek(1).place == Place::Constant)
            request.opcode = choices.constant_last;
        else if (choices.constant_first >= 0 && peek(2).place == Place::Constant)
            request.opcode = choices.constant_first;
        return emit(request);
    }

    // The entries that stay on the stack, counted from below the popped ones, become the first sources.
    Result<void> emit_addition(Request request, std::initializer_list<uint32_t> kept) {
        size_t base = stack_.size() - request.sources;
        for (uint32_t depth : kept)
            push(stack_[base - depth]);
        std::rotate(stack_.begin() + static_cast<Index>(base), stack_.end() - static_cast<Index>(kept.size()),
                    stack_.end());
        request.sources += kept.size();
        return emit(request);
    }

    Result<void> emit_for(Request request) {
        settle(stack_.size());
        request.slot = register_of(stack_.back());
        request.sources = 0;
        if (!is_followed_by(Op::Unpack) || at_[1].a != 2 || !translations_.may_derive)
            return emit(request);
        request.opcode = number_of("FOR_PAIR");
        TRY(emit(request));
        enter_line((++at_)->span);
        TRY(emit({.opcode = number_of("UNPACK_PAIR"), .sources = 2}));
        std::swap(stack_.back(), stack_[stack_.size() - 2]);
        return {};
    }

    Result<void> emit(const Request& request) {
        const InstructionLayout& layout = table_[request.opcode]->layout;
        std::span<const OperandKind> kinds{layout.kinds, layout.count};
        size_t base = stack_.size() - request.sources;
        auto is_popped_constant = [&](OperandKind kind) { return kind == OperandKind::Constant && !request.value; };

        size_t position = base;
        for (OperandKind kind : kinds) {
            size_t count = kind == OperandKind::Sources ? stack_.size() - position : kind == OperandKind::Source;
            for (position += is_popped_constant(kind); count > 0; --count, ++position) {
                if (stack_[position].place == Place::Constant)
                    copy_to_temporary(position);
            }
        }
        sources_.clear();
        for (position = base; position < stack_.size(); ++position)
            sources_.push_back(stack_[position].place == Place::Constant ? stack_[position].index
                                                                         : use(stack_[position]));
        stack_.erase(stack_.begin() + static_cast<Index>(base), stack_.end());

        begin(request.opcode);
        outputs_.clear();
        std::vector<uint32_t>& operands = listing_.operands;
        auto source = sources_.begin();
        uint32_t slot = request.slot;
        for (OperandKind kind : kinds) {
            switch (kind) {
            case OperandKind::Result:
            case OperandKind::Out:
                add_output();
                break;
            case OperandKind::Outs:
                operands.push_back(request.outs);
                for (size_t count = 0; count < request.outs; ++count)
                    add_output();
                // The first goes on top, in the temporary that it would be settled in.
                std::reverse(operands.end() - static_cast<Index>(request.outs), operands.end());
                break;
            case OperandKind::Source:
                operands.push_back(*source++);
                break;
            case OperandKind::Sources:
                operands.push_back(sources_.end() - source);
                operands.insert(operands.end(), source, sources_.end());
                break;
            case OperandKind::Constant:
                operands.push_back(is_popped_constant(kind) ? *source++ : TRY(writer_.constant(request.value)));
                break;
            case OperandKind::Name:
                operands.push_back(writer_.name(request.value));
                break;
            case OperandKind::Slot:
                operands.push_back(slot++);
                break;
            case OperandKind::Target:
                operands.push_back(request.target);
                break;
            case OperandKind::Immediate:
            case OperandKind::Operator:
            case OperandKind::Comparison:
                operands.push_back(request.immediate);
                break;
            case OperandKind::Context:
            case OperandKind::Cache:
                break;
            }
        }
        // Other opcodes with several outputs take them to be dead temporaries.
        bool writes_in_order = at_->op == Op::Unpack || at_->op == Op::UnpackStar;
        if (outputs_.size() > 1 && !writes_in_order)
            outputs_.clear();
        return {};
    }

    void begin(int opcode) {
        listing_.instructions.push_back(
            {static_cast<uint16_t>(opcode), static_cast<uint32_t>(listing_.operands.size()), block_, span_});
        is_line_unmarked_ = false;
    }

    void add_output() {
        push({Place::Temporary, free_temporary(stack_.size())});
        outputs_.push_back(listing_.operands.size());
        listing_.operands.push_back(register_of(stack_.back()));
    }

    // Where it can, has the instruction that made the value write it straight to the local.
    // Not from another line: a debugger that stops at this one must find the local as it was.
    void store_local(uint32_t local) {
        copy_readers_of(local, stack_.size() - 1);
        Entry value = stack_.back();
        if (!outputs_.empty() && value.place == Place::Temporary && uses_[value.index] == 1 &&
            listing_.operands[outputs_.front()] == register_of(value) && !is_line_unmarked_) {
            listing_.operands[outputs_.front()] = local;
            outputs_.erase(outputs_.begin());
            pop();
            return;
        }
        stack_.pop_back();
        emit_move(local, value);
    }

    // Gives up the entry's use of its temporary.
    void emit_move(uint32_t destination, Entry from) {
        bool is_constant = from.place == Place::Constant;
        begin(is_constant ? translations_[Op::LoadConst].plain : translations_.move);
        listing_.operands.push_back(destination);
        listing_.operands.push_back(is_constant ? from.index : use(from));
        outputs_.clear();
    }

    void move_entry(size_t position, uint32_t temporary) {
        Entry moved{Place::Temporary, temporary};
        emit_move(register_of(moved), stack_[position]);
        stack_[position] = moved;
        count_use(moved);
    }
    void copy_to_temporary(size_t position) { move_entry(position, free_temporary(position)); }

    void copy_readers_of(uint32_t local, size_t count) {
        for (size_t position = 0; position < count && local_entries_ > 0; ++position) {
            if (stack_[position] == Entry{Place::Local, local})
                copy_to_temporary(position);
        }
    }

    // Code that runs during a call or a yield can write locals through f_locals.
    void copy_locals_below(size_t sources) {
        for (size_t position = 0; position + sources < stack_.size() && local_entries_ > 0; ++position) {
            if (stack_[position].place == Place::Local)
                copy_to_temporary(position);
        }
    }

    void settle(size_t count) {
        for (uint32_t position = 0; position < count; ++position) {
            Entry settled{Place::Temporary, position};
            if (stack_[position] == settled)
                continue;
            for (size_t other = position + 1; position < uses_.size() && uses_[position] > 0; ++other) {
                if (stack_[other] == settled)
                    copy_to_temporary_above(other);
            }
            move_entry(position, position);
        }
    }
    // Into its own temporary if that is free, and otherwise out of the way of every settled entry.
    void copy_to_temporary_above(size_t position) {
        move_entry(position, is_free(position) ? position : free_temporary(stack_.size()));
    }

    bool is_free(size_t temporary) const { return temporary >= uses_.size() || uses_[temporary] == 0; }
    uint32_t free_temporary(size_t preferred) const {
        while (!is_free(preferred))
            ++preferred;
        return preferred;
    }

    uint32_t register_of(Entry entry) const {
        return entry.index + (entry.place == Place::Temporary ? first_temporary_ : 0);
    }

    void count_use(Entry entry) {
        local_entries_ += entry.place == Place::Local;
        if (entry.place != Place::Temporary)
            return;
        if (entry.index >= uses_.size())
            uses_.resize(entry.index + 1);
        ++uses_[entry.index];
    }
    // As a source operand, consumed if this was the last use of a temporary.
    uint32_t use(Entry entry) {
        local_entries_ -= entry.place == Place::Local;
        bool is_consumed = entry.place == Place::Temporary && --uses_[entry.index] == 0;
        return register_of(entry) << 1 | uint32_t{is_consumed};
    }

    void push(Entry entry) {
        stack_.push_back(entry);
        count_use(entry);
    }
    Entry pop() {
        Entry entry = stack_.back();
        stack_.pop_back();
        use(entry);
        return entry;
    }
    Entry peek(size_t depth) const { return stack_[stack_.size() - depth]; }

    int number_of(std::string_view name) const { return opcode_number(thread_, name); }

    Thread& thread_;
    const ir::Unit& unit_;
    std::span<const Ref<Code>> children_;
    std::span<const Opcode* const> table_;
    Translations& translations_;
    CodeWriter writer_;
    Listing listing_;
    uint32_t first_temporary_;

    ir::BlockId block_ = 0;
    const ir::Instruction* at_ = nullptr;
    const ir::Instruction* end_ = nullptr;
    Span span_;
    int line_ = -1;
    bool is_line_unmarked_ = false;
    LocalSet bound_;
    Few<Entry> stack_;
    Few<uint32_t> uses_;  // How many entries refer to each temporary.
    size_t local_entries_ = 0;
    Few<uint32_t> sources_;
    Few<size_t> outputs_;  // The operands of the last instruction that may still be redirected to locals.
};

}  // namespace

Result<Ref<Code>> assemble(Thread& thread, const ir::Unit& unit, std::span<const Ref<Code>> children) {
    return Emitter{thread, unit, children}.run();
}

}  // namespace pycore::register_set

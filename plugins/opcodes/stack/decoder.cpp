// Wordcode to the shared opcodes. The stack is as deep at an instruction on every path, so each push and pop can be
// given its register once, here. The code may be damaged: this checks the stack, and the linker the operands.
#include <algorithm>

#include "pycore/intrinsics.h"
#include "wordcode.h"

namespace pycore::stack_set {
namespace {

using ir::Op;

struct Stored {
    uint8_t number;
    uint32_t argument;
    int64_t depth = -1;  // On entry. -1 until a path to it is found.
    size_t first = 0;    // What it was decoded to.
    size_t count = 0;
};

// What a shared opcode's operands are taken from, besides the top of the stack.
struct Request {
    uint16_t handler = 0;
    uint32_t pops = 0;
    uint32_t pushes = 0;
    std::initializer_list<uint32_t> borrowed{};  // Registers that are read before the popped ones, and stay.
    uint32_t slot = 0;
    uint32_t second_slot = 0;
    uint32_t immediate = 0;
    uint32_t table_index = 0;  // Of its constant or name.
    uint32_t target = 0;
};

class Decoder {
public:
    Decoder(Thread& thread, const Code& code, DecodedCode& decoded)
        : thread_{thread}, code_{code}, decoded_{decoded}, handlers_{thread.state<Handlers>()},
          cells_{cell_slots(code)} {}

    // Words are decoded in the order that control finds them, and sorted afterwards.
    Result<void> run() {
        TRY(read_words());
        add_prologue();
        for (const HandlerRange& range : code_.handler_ranges())
            TRY(range.target == 0 ? malformed("it starts with a handler")
                                  : reach(range.target, int64_t{range.depth} + 1));
        TRY(reach(0, 0));
        while (!pending_.empty()) {
            at_ = pending_.back();
            pending_.pop_back();
            depth_ = words_[at_].depth;
            TRY(decode_word(words_[at_]));
            if (is_out_of_range_)
                return malformed("an operand or the stack is out of range");
            if (!(opcodes(thread_)[decoded_.instructions.back().opcode]->traits & EndsFlow))
                TRY(reach(offset() + 2, depth_));
        }
        for (at_ = 0, depth_ = 0; at_ < words_.size(); ++at_) {
            if (words_[at_].depth < 0)
                add({.handler = handler_named("RAISE")});
        }
        std::vector<DecodedCode::Instruction> found = std::exchange(decoded_.instructions, {});
        for (const Stored& word : words_)
            decoded_.instructions.insert(decoded_.instructions.end(), &found[word.first],
                                         &found[word.first] + word.count);
        return {};
    }

private:
    Raised malformed(const char* why) { return thread_.raise(Exc::ValueError, "malformed code object: {}", why); }
    uint32_t offset() const { return static_cast<uint32_t>(at_ * 2); }
    uint16_t handler_named(std::string_view name) const { return static_cast<uint16_t>(opcode_number(thread_, name)); }

    Result<void> read_words() {
        std::string_view bytes = code_.instructions->view();
        if (bytes.empty() || bytes.size() % 2 != 0)
            return malformed("its last instruction is cut short");
        for (size_t at = 0; at < bytes.size(); at += 2) {
            uint32_t high = at > 0 && words_.back().number == ExtendedArg ? words_.back().argument << 8 : 0;
            words_.push_back({static_cast<uint8_t>(bytes[at]), high | static_cast<uint8_t>(bytes[at + 1])});
        }
        return {};
    }

    Result<void> reach(uint32_t target, int64_t depth) {
        if (target % 2 != 0 || target / 2 >= words_.size())
            return malformed("control passes to no instruction");
        Stored& word = words_[target / 2];
        if (word.depth >= 0 && word.depth != depth)
            return malformed("paths meet with different stack depths");
        if (std::exchange(word.depth, depth) < 0)
            pending_.push_back(target / 2);
        return {};
    }

    // The register of the n'th value from the top. 0 is where the next push goes.
    uint32_t from_top(int64_t distance) {
        is_out_of_range_ |= distance > depth_;
        return static_cast<uint32_t>(code_.local_count + depth_ - distance);
    }

    uint32_t checked(uint32_t index, size_t limit) {
        is_out_of_range_ |= index >= limit;
        return index < limit ? index : 0;
    }

    void begin(uint16_t handler) {
        Stored& word = words_[at_];
        if (word.count++ == 0)
            word.first = decoded_.instructions.size();
        decoded_.instructions.push_back(
            {offset(), handler, word.number, static_cast<uint32_t>(decoded_.operands.size()), word.argument});
    }

    void add(const Request& request) {
        begin(request.handler);
        uint32_t popped = from_top(request.pops);
        uint32_t pushed = popped;
        if (is_out_of_range_ |= depth_ + request.pushes > Code::max_registers; is_out_of_range_)
            return;
        std::vector<uint32_t>& operands = decoded_.operands;
        const uint32_t* borrowed = request.borrowed.begin();
        bool is_first_slot = true;
        const InstructionLayout& layout = opcodes(thread_)[request.handler]->layout;
        for (OperandKind kind : std::span{layout.kinds, layout.count}) {
            switch (kind) {
            case OperandKind::Result:
            case OperandKind::Out:
                operands.push_back(pushed++);
                break;
            case OperandKind::Outs:  // The first goes on top.
                operands.push_back(request.pushes);
                for (uint32_t left = request.pushes; left-- > 0;)
                    operands.push_back(pushed + left);
                break;
            case OperandKind::Source:
                operands.push_back(borrowed != request.borrowed.end() ? *borrowed++ << 1 : popped++ << 1 | 1);
                break;
            case OperandKind::Sources:
                operands.push_back(from_top(0) - popped);
                while (popped < from_top(0))
                    operands.push_back(popped++ << 1 | 1);
                break;
            case OperandKind::Constant:
            case OperandKind::Name:
                operands.push_back(request.table_index);
                break;
            case OperandKind::Slot:
                operands.push_back(std::exchange(is_first_slot, false) ? request.slot : request.second_slot);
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
        depth_ += int64_t{request.pushes} - request.pops;
    }

    void add_prologue() {
        if (code_.free_count > 0)
            add({.handler = handler_named("COPY_FREE_VARS")});
        for (uint32_t slot : cells_) {
            if ((code_.local_kind(slot) & (CellLocal | HiddenLocal)) == CellLocal)
                add({.handler = handler_named("MAKE_CELL"), .slot = slot});
        }
        if (code_.has(IsGenerator) || code_.has(IsCoroutine) || code_.has(IsAsyncGenerator))
            add({.handler = handler_named("MAKE_GENERATOR")});
        if (words_[0].number != Resume)
            add({.handler = handlers_.of_word[Resume]});
    }

    void pop() { add({.handler = handlers_.of_word[PopTop], .pops = 1}); }
    void swap(uint32_t distance) {
        add({.handler = handlers_.of_word[RotTwo], .slot = from_top(1), .second_slot = from_top(distance)});
    }
    void copy(uint32_t source) { add({.handler = handlers_.of_word[DupTopTwo], .pushes = 1, .borrowed = {source}}); }

    // The position in co_consts of what the n'th word back has loaded.
    uint32_t constant_before(int count) {
        size_t at = at_;
        while (count > 0 && at > 0)
            count -= words_[--at].number != ExtendedArg;
        is_out_of_range_ |= count > 0 || words_[at].number != LoadConst;
        return words_[at].argument;
    }

    // The IR instruction that a word stands for, as far as its integers go.
    ir::Instruction meaning_of(const Word& word, uint32_t argument) {
        ir::Instruction meaning{.op = word.op, .a = word.argument == Argument::None ? word.variant : argument};
        if (word.argument == Argument::Local)
            meaning.a = checked(argument, code_.local_names->length());
        else if (word.argument == Argument::Cell)
            meaning.a = cells_.empty() ? checked(argument, 0) : cells_[checked(argument, cells_.size())];
        else if (word.op == Op::Intrinsic || word.op == Op::Count)
            meaning.b = word.argument == Argument::Name
                            ? 0
                            : intrinsics(thread_)[checked(meaning.a, intrinsics(thread_).size())].operand_count;
        else if (word.op == Op::UnpackStar)
            meaning = {.op = word.op, .a = argument & 0xff, .b = argument >> 8};
        else if (word.op == Op::Format)
            meaning = {.op = word.op,
                       .a = static_cast<uint32_t>(conversions[argument % has_format_spec]),
                       .b = argument & has_format_spec};
        return meaning;
    }

    Result<void> decode_overlay(const Stored& stored) {
        size_t handler = handlers_.first_overlay + stored.number - FirstOverlay;
        if (stored.number < FirstOverlay || handler >= opcodes(thread_).size())
            return malformed("an opcode is unknown");
        add({.handler = static_cast<uint16_t>(handler), .pops = stored.argument, .pushes = 1});
        return {};
    }

    Result<void> decode_word(const Stored& stored) {
        const Word* word = word_numbered(stored.number);
        if (!word)
            return decode_overlay(stored);
        ir::Instruction meaning = meaning_of(*word, stored.argument);
        ir::StackEffect effect = ir::stack_effect(meaning, false);
        Request request{.handler = handlers_.of_word[word->number],
                        .pops = effect.pops,
                        .pushes = effect.pushes,
                        .slot = meaning.a,
                        .immediate = meaning.a,
                        .table_index = stored.argument};
        if (ir::is_jump(meaning.op)) {
            request.target = stored.argument + (word->argument == Argument::Relative ? offset() + 2 : 0);
            ir::StackEffect taken = ir::stack_effect(meaning, true);
            if (taken.pops > depth_)
                return malformed("an operand or the stack is out of range");
            TRY(reach(request.target, depth_ - taken.pops + taken.pushes));
        }
        if (!decode_by_number(stored, meaning, request))
            decode_by_operation(meaning, request);
        return {};
    }

    // The words that are not exactly one IR instruction. Gives false if the request is still to be added.
    bool decode_by_number(const Stored& stored, const ir::Instruction& meaning, Request& request) {
        switch (stored.number) {
        case RotThree:
            swap(3);
            swap(2);
            return true;
        case DupTopTwo:
            copy(from_top(2));
            copy(from_top(2));
            return true;
        case PrintExpr:
        case ImportStar:
        case SetupAnnotations:
            add({.handler = request.handler, .pops = meaning.b, .pushes = 1, .immediate = meaning.a});
            pop();
            return true;
        case ImportName:
            request.pops = 2;
            request.pushes = 1;
            return false;
        case ImportFrom:
            add({.handler = request.handler, .pushes = 1, .borrowed = {from_top(1)}, .table_index = stored.argument});
            return true;
        case CompareOperation:
            if (stored.argument >= compare_in) {
                request.handler = handler_named(stored.argument < compare_is ? "CONTAINS" : "IS");
                request.immediate = checked(stored.argument, compare_is + 2) & 1;
            }
            return false;
        case BuildSlice:
            if (stored.argument == 2)
                request = {.handler = handler_named("BUILD_BOUNDS"), .pops = 2, .pushes = 1};
            return false;
        case MakeFunction:
            request.table_index = constant_before(2);
            pop();
            pop();
            return false;
        case CallFunctionKw:
        case CallMethodKw:
            request.table_index = constant_before(1);
            pop();
            return false;
        case LoadSuperAttr:
        case LoadSuperMethod:
            request.table_index = stored.argument >> 1;
            request.immediate = stored.argument & 1;
            return false;
        default:
            return false;
        }
    }

    void decode_by_operation(const ir::Instruction& meaning, Request request) {
        uint32_t a = meaning.a;
        switch (meaning.op) {
        case Op::Copy:
            return copy(from_top(std::max(a, 1U)));
        case Op::Swap:
            return swap(std::max(a, 1U));
        case Op::LoadClosure:
            return copy(a);
        case Op::StoreLocal:
            begin(request.handler);
            decoded_.operands.insert(decoded_.operands.end(), {a, from_top(1) << 1 | 1});
            --depth_;
            return;
        case Op::Binary:
        case Op::InPlace:
            request.immediate = Operator::code(static_cast<BinaryOp>(a), meaning.op == Op::InPlace);
            return add(request);
        case Op::ListAppend:
        case Op::ListExtend:
        case Op::SetAdd:
        case Op::SetUpdate:
        case Op::DictAdd:
        case Op::DictUpdate:
            return add(
                {.handler = request.handler, .pops = request.pops, .borrowed = {from_top(int64_t{a} + request.pops)}});
        case Op::DictMerge:
            return add({.handler = request.handler,
                        .pops = 1,
                        .borrowed = {from_top(int64_t{a} + 3), from_top(int64_t{a} + 1)}});
        case Op::MatchException:
            return add({.handler = request.handler, .pops = 1, .pushes = 1, .borrowed = {from_top(2)}});
        case Op::JumpIfFalseOrPop:
        case Op::JumpIfTrueOrPop:
            add({.handler = request.handler, .borrowed = {from_top(1)}, .target = request.target});
            return pop();
        case Op::ForIter:
            return add({.handler = request.handler, .pushes = 1, .slot = from_top(1), .target = request.target});
        case Op::YieldFrom:
            request.slot = from_top(2);
            request.second_slot = from_top(1);
            return add(request);
        case Op::Yield:
            add(request);
            return add({.handler = handlers_.of_word[Resume]});
        case Op::Format:
            if (meaning.b)
                request.handler = handler_named("FORMAT_WITH_SPEC");
            return add(request);
        default:
            return add(request);
        }
    }

    Thread& thread_;
    const Code& code_;
    DecodedCode& decoded_;
    const Handlers& handlers_;
    std::vector<uint32_t> cells_;
    std::vector<Stored> words_;
    std::vector<size_t> pending_;
    size_t at_ = 0;
    int64_t depth_ = 0;
    bool is_out_of_range_ = false;
};

}  // namespace

Result<void> decode(Thread& thread, const Code& code, DecodedCode& decoded) {
    return Decoder{thread, code, decoded}.run();
}

}  // namespace pycore::stack_set

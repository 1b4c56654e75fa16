#include "program.h"

#include <map>

#include "pycore/thread.h"

namespace pycore::sre {
namespace {

using Code = std::span<const Word>;

bool is_repeat(Op op) { return op == Op::Greedy || op == Op::Possessive || op == Op::Lazy; }

class Translator {
public:
    Translator(Thread& thread, Program& program) : thread_{thread}, program_{program} {}

    Result<void> translate_all() {
        TRY(sequence(TRY(ending_in(Opcode::Success, program_.code))));
        emit({Op::Accept});
        program_.instructions.shrink_to_fit();
        program_.tests.shrink_to_fit();
        // The tests have stopped moving, so positions can become pointers.
        for (Instruction& instruction : program_.instructions) {
            if (instruction.op == Op::Test || is_repeat(instruction.op))
                instruction.test = &program_.tests[instruction.operand];
        }
        return {};
    }

private:
    Raised malformed() { return thread_.raise(Exc::RuntimeError, "invalid SRE code"); }

    Result<Code> take(Code& code, size_t count) {
        if (count > code.size())
            return malformed();
        return std::exchange(code, code.subspan(count)).first(count);
    }
    Result<Word> take_word(Code& code, size_t limit = SIZE_MAX) {
        Word word = TRY(take(code, 1))[0];
        return word < limit ? Result<Word>{word} : malformed();
    }
    // A length, which counts itself, and the words that it covers.
    Result<Code> take_block(Code& code) { return take(code, size_t{TRY(take_word(code))} - 1); }
    Result<Code> ending_in(Opcode last, Code code) {
        if (code.empty() || static_cast<Opcode>(code.back()) != last)
            return malformed();
        return code.first(code.size() - 1);
    }

    Word here() const { return static_cast<Word>(program_.instructions.size()); }
    Word emit(Instruction instruction) {
        instruction.loop = loop_;
        program_.instructions.push_back(instruction);
        return here() - 1;
    }
    void land(Word jump) { program_.instructions[jump].target = here(); }

    Word add_test(Code code) {
        std::string_view key{reinterpret_cast<const char*>(code.data()), code.size_bytes()};
        auto [entry, is_new] = known_tests_.try_emplace(key, static_cast<Word>(program_.tests.size()));
        if (is_new)
            program_.tests.emplace_back(code.data());
        return entry->second;
    }

    Result<void> sequence(Code code) { return TRY(sequence_up_to_jump(code)).empty() ? Result<void>{} : malformed(); }

    // Gives the Jump with which the code ends, if there is one.
    Result<Code> sequence_up_to_jump(Code code) {
        TRY(thread_.check_stack());
        while (!code.empty() && !(code.size() == 2 && static_cast<Opcode>(code[0]) == Opcode::Jump)) {
            if (size_t length = CharacterTest::measure(code)) {
                Code test = TRY(take(code, length));
                bool is_literal = static_cast<Opcode>(test[0]) == Opcode::Literal;
                emit(is_literal ? Instruction{.op = Op::Character, .operand = test[1]}
                                : Instruction{.op = Op::Test, .operand = add_test(test)});
            } else {
                auto opcode = static_cast<Opcode>(TRY(take_word(code)));
                TRY(construct(opcode, code));
            }
        }
        return code;
    }

    Result<void> construct(Opcode opcode, Code& code) {
        switch (exact_variant_of(opcode)) {
        case Opcode::Info: {
            Code info = TRY(take_block(code));
            if (here() == 0)
                program_.shortest_match = TRY(take(info, 2))[1];
            return {};
        }
        case Opcode::Failure:
            emit({Op::Fail});
            return {};
        case Opcode::At:
            emit({.op = Op::Anchor, .operand = TRY(take_word(code, static_cast<size_t>(Anchor::Count)))});
            return {};
        case Opcode::Mark: {
            Word mark = TRY(take_word(code, 2 * program_.group_count));
            emit({.op = mark % 2 == 0 ? Op::OpenGroup : Op::CloseGroup, .operand = mark + 2});
            return {};
        }
        case Opcode::GroupRef:
            emit({.op = Op::Backreference, .folding = folding_of(opcode), .operand = TRY(take_group(code))});
            return {};
        case Opcode::GroupRefExists:
            return conditional(code);
        case Opcode::Branch:
            return alternatives(code);
        case Opcode::RepeatOne:
            return repeat_character(Op::Greedy, code);
        case Opcode::MinRepeatOne:
            return repeat_character(Op::Lazy, code);
        case Opcode::PossessiveRepeatOne:
            return repeat_character(Op::Possessive, code);
        case Opcode::Repeat:
        case Opcode::PossessiveRepeat:
            return repeat(code);
        case Opcode::AtomicGroup: {
            Code body = TRY(ending_in(Opcode::Success, TRY(take_block(code))));
            return atomically([&] { return sequence(body); });
        }
        case Opcode::Assert:
        case Opcode::AssertNot: {
            Code body = TRY(ending_in(Opcode::Success, TRY(take_block(code))));
            bool is_positive = opcode == Opcode::Assert;
            Instruction enter{.op = is_positive ? Op::EnterAssertion : Op::EnterNegation,
                              .operand = TRY(take_word(body))};
            return enclose(enter, is_positive ? Op::LeaveAssertion : Op::LeaveNegation, [&] { return sequence(body); });
        }
        default:
            return malformed();
        }
    }

    Result<Word> take_group(Code& code) {
        program_.reads_groups = true;
        return TRY(take_word(code, program_.group_count)) + 1;
    }

    template <class Body>
    Result<void> enclose(Instruction enter, Op leave, Body body) {
        Word start = emit(enter);
        Word outer = std::exchange(loop_, no_loop);
        TRY(body());
        emit({leave});
        loop_ = outer;
        land(start);
        return {};
    }
    template <class Body>
    Result<void> atomically(Body body) {
        return enclose({Op::EnterAtomic}, Op::LeaveAtomic, body);
    }

    Result<void> conditional(Code& code) {
        Word test = emit({.op = Op::IfGroup, .operand = TRY(take_group(code))});
        Code yes = TRY(take(code, size_t{TRY(take_word(code))} - 2));
        Code jump_over_else = TRY(sequence_up_to_jump(yes));
        Word jump = emit({Op::Jump});
        land(test);
        if (!jump_over_else.empty())
            TRY(sequence(TRY(take(code, size_t{jump_over_else.back()} - 1))));
        land(jump);
        return {};
    }

    Result<void> alternatives(Code& code) {
        std::vector<Word> exits;
        for (bool is_last = false; !is_last;) {
            Code alternative = TRY(take_block(code));
            if (alternative.empty() || code.empty())
                return malformed();
            is_last = code[0] == 0;
            Word split = is_last ? 0 : emit({Op::Split});
            TRY(sequence(TRY(ending_in(Opcode::Jump, alternative.first(alternative.size() - 1)))));
            if (!is_last) {
                exits.push_back(emit({Op::Jump}));
                land(split);
            }
        }
        for (Word exit : exits)
            land(exit);
        code = code.subspan(1);
        return {};
    }

    Result<void> repeat_character(Op op, Code& code) {
        Code body = TRY(ending_in(Opcode::Success, TRY(take_block(code))));
        Code bounds = TRY(take(body, 2));
        if (body.empty() || CharacterTest::measure(body) != body.size() || bounds[0] > bounds[1])
            return malformed();
        emit({.op = bounds[0] == bounds[1] ? Op::Possessive : op,
              .operand = add_test(body),
              .min = bounds[0],
              .max = bounds[1]});
        return {};
    }

    Result<void> repeat(Code& code) {
        Code body = TRY(take_block(code));
        Code bounds = TRY(take(body, 2));
        auto plain_body = [&] { return sequence(body); };
        switch (static_cast<Opcode>(TRY(take_word(code)))) {
        case Opcode::MaxUntil:
            return loop(Op::GreedyLoop, bounds[0], bounds[1], plain_body);
        case Opcode::MinUntil:
            return loop(Op::LazyLoop, bounds[0], bounds[1], plain_body);
        case Opcode::Success:
            return atomically(
                [&] { return loop(Op::GreedyLoop, bounds[0], bounds[1], [&] { return atomically(plain_body); }); });
        default:
            return malformed();
        }
    }

    template <class Body>
    Result<void> loop(Op op, Word min, Word max, Body body) {
        if (op == Op::GreedyLoop && min == 0 && max == 1) {
            Word split = emit({Op::Split});
            TRY(body());
            land(split);
            return {};
        }
        auto number = static_cast<Word>(program_.loops.size());
        Word enter = emit({.op = Op::EnterLoop, .operand = number});
        program_.loops.push_back({min, max, std::exchange(loop_, number)});
        TRY(body());
        land(enter);
        emit({.op = op, .operand = number, .target = enter + 1, .min = min, .max = max});
        loop_ = program_.loops[number].outer;
        return {};
    }

    Thread& thread_;
    Program& program_;
    Word loop_ = no_loop;
    std::map<std::string_view, Word> known_tests_;
};

using Bits = std::bitset<258>;

Bits passing(const CharacterTest& test) {
    Bits bits;
    for (CodePoint character = 0; character < 256; ++character)
        bits[character] = test.depends_on_locale() || test(character);
    return bits.set(Lookahead::beyond_latin1, test.may_pass_beyond_latin1());
}

// Leaving an atomic group or an assertion has effects even if what follows fails, so nothing is ruled out there.
Bits lookahead_of(const Program& program, const Instruction& instruction, const std::vector<Bits>& tests) {
    if (instruction.op == Op::Accept)
        return Bits{}.set();
    const Bits& next = (&instruction)[1].lookahead;
    const Instruction& target = program.instructions[instruction.target];
    switch (instruction.op) {
    case Op::Character:
        return Bits{}.set(std::min<size_t>(instruction.operand, Lookahead::beyond_latin1));
    case Op::Test:
        return tests[instruction.operand];
    case Op::Greedy:
    case Op::Possessive:
    case Op::Lazy:
        return instruction.min > 0 ? tests[instruction.operand] : tests[instruction.operand] | next;
    case Op::Anchor: {
        auto anchor = static_cast<Anchor>(instruction.operand);
        bool is_end = anchor >= Anchor::End && anchor <= Anchor::EndOfString;
        return is_end ? next & Bits{}.set('\n').set(Lookahead::end_of_text) : next;
    }
    case Op::OpenGroup:
    case Op::CloseGroup:
    case Op::EnterAtomic:
        return next;
    case Op::EnterLoop:
        return target.min > 0 ? next : target.lookahead;
    case Op::EnterAssertion:
        return instruction.operand == 0 ? next & target.lookahead : Bits{target.lookahead};
    case Op::Jump:
    case Op::EnterNegation:
        return target.lookahead;
    case Op::Split:
    case Op::GreedyLoop:
    case Op::LazyLoop:
    case Op::IfGroup:
        return next | target.lookahead;
    case Op::Fail:
        return {};
    default:
        return Bits{}.set();
    }
}

void analyse(Program& program) {
    std::vector<Bits> tests;
    for (const CharacterTest& test : program.tests)
        tests.push_back(passing(test));
    std::vector<Instruction>& instructions = program.instructions;
    for (bool has_grown = true; std::exchange(has_grown, false);) {
        for (size_t position = instructions.size(); position-- > 0;) {
            Bits found = lookahead_of(program, instructions[position], tests);
            has_grown |= found != instructions[position].lookahead && !program.loops.empty();
            instructions[position].lookahead = {found};
        }
    }
    // Giving characters back is useless if what follows cannot start with one of them.
    for (Instruction& instruction : instructions) {
        if (instruction.op == Op::Greedy && (tests[instruction.operand] & (&instruction)[1].lookahead).none()) {
            instruction.op = Op::Possessive;
            instruction.was_greedy = true;
        }
    }
    for (const Instruction& instruction : instructions) {
        if (instruction.op == Op::Character && instruction.operand < 256)
            program.prefix.push_back(static_cast<char>(instruction.operand));
        else if (instruction.op != Op::OpenGroup && instruction.op != Op::CloseGroup && instruction.op != Op::Anchor)
            break;
    }
    auto anchor = static_cast<Anchor>(instructions[0].operand);
    program.is_anchored =
        instructions[0].op == Op::Anchor && (anchor == Anchor::Beginning || anchor == Anchor::BeginningOfString);
}

}  // namespace

Result<void> Program::translate(Thread& thread, std::vector<Word> source, size_t groups) {
    code = std::move(source);
    group_count = groups;
    TRY(Translator{thread, *this}.translate_all());
    analyse(*this);
    return {};
}

}  // namespace pycore::sre

#include "re2_syntax.h"

#include <algorithm>

namespace pycore::sre {
namespace {

constexpr size_t most_instructions = 2000;
constexpr int deepest_nesting = 50;
// A count is unrolled, and can double the automaton's states with each step.
constexpr Word largest_count = 10;

class Writer {
public:
    Writer(const Program& program, const Alphabet& alphabet) : code_{program.instructions}, alphabet_{alphabet} {}

    std::optional<Re2Source> write_all() {
        write_group(0, static_cast<Word>(code_.size()) - 1);
        return is_possible_ ? std::optional{std::move(source_)} : std::nullopt;
    }

private:
    void write(std::string_view text) { source_.text += text; }
    void widen() { source_.is_exact = false; }

    // Gives whether the instructions can match nothing.
    bool write_group(Word from, Word to) {
        is_possible_ &= ++depth_ <= deepest_nesting;
        bool may_be_empty = false;
        write("(?:");
        while (from < to && chooses(from) && end_of_choice(from) == to && end_of_first(from) != to) {
            may_be_empty |= write_first_choice(from);
            from = code_[from].target;
        }
        may_be_empty |= write_sequence(from, to);
        write(")");
        --depth_;
        return may_be_empty;
    }

    // The first way of a choice ends with a jump over the others, unless they are empty.
    bool chooses(Word at) const { return code_[at].op == Op::Split || code_[at].op == Op::IfGroup; }
    Word end_of_choice(Word choice) const {
        const Instruction& last = code_[code_[choice].target - 1];
        return last.op == Op::Jump ? last.target : code_[choice].target;
    }
    Word end_of_first(Word choice) const {
        return code_[choice].target - (end_of_choice(choice) != code_[choice].target);
    }

    bool write_first_choice(Word choice) {
        if (code_[choice].op == Op::IfGroup)
            widen();
        bool may_be_empty = write_group(choice + 1, end_of_first(choice));
        write("|");
        return may_be_empty;
    }

    bool write_sequence(Word from, Word to) {
        bool may_be_empty = true;
        while (from < to && is_possible_)
            may_be_empty &= write_next(from);
        return may_be_empty;
    }

    bool write_next(Word& next) {
        Word here = next++;
        const Instruction& instruction = code_[here];
        switch (instruction.op) {
        case Op::Character:
            write_class([&](CodePoint character) { return character == instruction.operand; });
            return false;
        case Op::Test:
            write_test(*instruction.test);
            return false;
        case Op::Possessive:
            if (instruction.min != instruction.max && !instruction.was_greedy)
                widen();
            [[fallthrough]];
        case Op::Greedy:
        case Op::Lazy:
            write_test(*instruction.test);
            write_count(instruction, instruction.op == Op::Lazy);
            return instruction.min == 0;
        case Op::Anchor:
            write_anchor(here);
            return true;
        case Op::Split:
        case Op::IfGroup:
            next = end_of_choice(here);
            if (next != instruction.target)
                return write_group(here, next);
            write("(?:");
            write_first_choice(here);
            write(")");
            return true;
        case Op::EnterLoop: {
            const Instruction& loop = code_[instruction.target];
            next = instruction.target + 1;
            bool may_be_empty = write_group(here + 1, instruction.target);
            if (may_be_empty)  // The same texts match, but RE2 orders empty turns differently.
                widen();
            write_count(loop, loop.op == Op::LazyLoop);
            return may_be_empty || loop.min == 0;
        }
        case Op::EnterAtomic:
            widen();
            next = instruction.target;
            return write_group(here + 1, next - 1);
        case Op::EnterAssertion:
        case Op::EnterNegation:
            widen();
            next = instruction.target;
            return true;
        case Op::Backreference:
            widen();
            write("(?s:.*)");
            return true;
        case Op::Fail:
            write_class([](CodePoint) { return false; });
            return false;
        default:
            return true;
        }
    }

    void write_count(const Instruction& repeat, bool is_lazy) {
        bool is_bounded = repeat.max <= largest_count;
        if (repeat.min > largest_count || (!is_bounded && repeat.max != unbounded))
            widen();
        write("{" + std::to_string(std::min(repeat.min, largest_count)) + "," +
              (is_bounded ? std::to_string(repeat.max) : "") + (is_lazy ? "}?" : "}"));
    }

    void write_anchor(Word here) {
        switch (auto anchor = static_cast<Anchor>(code_[here].operand)) {
        case Anchor::Beginning:
        case Anchor::BeginningOfString:
            return write("(?:\\A)");
        case Anchor::BeginningOfLine:
            return write("(?m:^)");
        case Anchor::EndOfLine:
            return write("(?m:$)");
        case Anchor::EndOfString:
            return write("(?:\\z)");
        case Anchor::End:
            // RE2 cannot look past a final newline. Taking it is the same, where nothing follows.
            if (ends_match(here + 1))
                return write("(?:\\n?\\z)");
            widen();
            return write("(?m:$)");
        case Anchor::Boundary:
        case Anchor::NonBoundary:
            return write_boundary(Category::AsciiWord, anchor == Anchor::Boundary);
        case Anchor::UnicodeBoundary:
        case Anchor::UnicodeNonBoundary:
            return write_boundary(Category::UnicodeWord, anchor == Anchor::UnicodeBoundary);
        default:
            is_possible_ = false;
        }
    }

    bool ends_match(Word at) const {
        while (code_[at].op == Op::Jump || code_[at].op == Op::CloseGroup)
            at = code_[at].op == Op::Jump ? code_[at].target : at + 1;
        return code_[at].op == Op::Accept;
    }

    void write_boundary(Category word, bool is_wanted) {
        if (source_.word.value_or(word) != word)
            return widen();
        source_.word = word;
        write(is_wanted ? "(?:\\b)" : "(?:\\B)");
    }

    void write_test(const CharacterTest& test) {
        is_possible_ &= !test.depends_on_locale();
        write_class(test);
    }

    template <class Test>
    void write_class(const Test& passes) {
        std::string ranges;
        auto add_byte = [&](size_t byte) { ranges += {'\\', 'x', hex_digits[byte / 16], hex_digits[byte % 16]}; };
        for (size_t byte = 0; byte < alphabet_.size(); ++byte) {
            if (!passes(alphabet_[byte]))
                continue;
            add_byte(byte);
            while (byte + 1 < alphabet_.size() && passes(alphabet_[byte + 1]))
                ++byte;
            ranges += '-';
            add_byte(byte);
        }
        // The group stops RE2 from taking `[aA]` for a letter that ignores case, which it merges wrongly with `a`.
        write("([" + (ranges.empty() ? "^\\x00-\\xff" : ranges) + "])");
    }

    static constexpr char hex_digits[] = "0123456789abcdef";

    const std::vector<Instruction>& code_;
    const Alphabet& alphabet_;
    Re2Source source_;
    int depth_ = 0;
    bool is_possible_ = true;
};

}  // namespace

std::optional<Re2Source> to_re2_syntax(const Program& program, const Alphabet& alphabet) {
    if (program.instructions.size() > most_instructions)
        return std::nullopt;
    return Writer{program, alphabet}.write_all();
}

}  // namespace pycore::sre

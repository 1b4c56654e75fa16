// The code that Lib's `re` compiles patterns to, and what its tests of single characters mean.
#pragma once

#include <cstdint>
#include <span>

#include "pycore/value.h"

namespace pycore::sre {

using Word = uint32_t;

inline constexpr Word code_version = 20230612;
inline constexpr Word unbounded = ~Word{0};
inline constexpr Word max_groups = INT32_MAX / 2;

// In the order of re._constants.
// clang-format off
enum class Opcode : Word {
    Failure, Success, Any, AnyAll, Assert, AssertNot, At, Branch, Category, Charset, BigCharset, GroupRef,
    GroupRefExists, In, Info, Jump, Literal, Mark, MaxUntil, MinUntil, NotLiteral, Negate, Range, Repeat, RepeatOne,
    Subpattern, MinRepeatOne, AtomicGroup, PossessiveRepeat, PossessiveRepeatOne,
    GroupRefIgnore, InIgnore, LiteralIgnore, NotLiteralIgnore,
    GroupRefLocaleIgnore, InLocaleIgnore, LiteralLocaleIgnore, NotLiteralLocaleIgnore,
    GroupRefUnicodeIgnore, InUnicodeIgnore, LiteralUnicodeIgnore, NotLiteralUnicodeIgnore, RangeUnicodeIgnore,
};
enum class Anchor : Word {
    Beginning, BeginningOfLine, BeginningOfString, Boundary, NonBoundary, End, EndOfLine, EndOfString,
    LocaleBoundary, LocaleNonBoundary, UnicodeBoundary, UnicodeNonBoundary, Count,
};
// Each has two codes: twice its number, and one more for its negation.
enum class Category : Word {
    Digit, Space, AsciiWord, LineBreak, LocaleWord, UnicodeDigit, UnicodeSpace, UnicodeWord, UnicodeLineBreak, Count,
};
// clang-format on

enum class Folding : uint8_t { Exact, Ascii, Locale, Unicode };

CodePoint fold(CodePoint character, Folding folding);
bool is_in_category(CodePoint character, Category category);

// One instruction of the code that matches exactly one character.
class CharacterTest {
public:
    // The length of the instruction at the start of `code`, or 0 if it is no such test or is malformed.
    static size_t measure(std::span<const Word> code);
    explicit CharacterTest(const Word* code);

    bool operator()(CodePoint character) const {
        return character < table_limit_ ? table_[character] : evaluate(character);
    }
    // Skips characters that pass.
    template <class Unit>
    const Unit* skip(const Unit* at, const Unit* limit) const {
        if (sizeof(Unit) == 1 && table_limit_ != 0) {
            while (at < limit && table_[*at])
                ++at;
        } else {
            while (at < limit && (*this)(*at))
                ++at;
        }
        return at;
    }

    bool depends_on_locale() const { return table_limit_ == 0; }
    bool may_pass_beyond_latin1() const { return may_pass_beyond_latin1_; }

private:
    bool evaluate(CodePoint character) const;
    bool tabulate_by_runs();

    const Word* code_;
    CodePoint table_limit_ = 256;  // 0 if the answers can change, and so are not tabulated.
    bool may_pass_beyond_latin1_ = true;
    bool table_[256]{};
};

// The folding of an instruction that has variants for ignoring case, and its exact variant.
Folding folding_of(Opcode opcode);
Opcode exact_variant_of(Opcode opcode);

}  // namespace pycore::sre

#include "characters.h"

#include <algorithm>
#include <cctype>

#include "pycore/unicode.h"

namespace pycore::sre {
namespace {

constexpr size_t bitmap_words = 256 / 32;
constexpr size_t block_index_words = 256 / sizeof(Word);

bool has_bit(const Word* bitmap, CodePoint position) { return (bitmap[position / 32] >> position % 32 & 1) != 0; }

bool passes_category_code(CodePoint character, Word code) {
    return is_in_category(character, static_cast<Category>(code / 2)) != (code % 2 == 1);
}

// With its opcode. 0 if it is not a member of a set.
size_t length_of_member(const Word* member) {
    switch (static_cast<Opcode>(member[0])) {
    case Opcode::Negate:
        return 1;
    case Opcode::Literal:
    case Opcode::Category:
        return 2;
    case Opcode::Range:
    case Opcode::RangeUnicodeIgnore:
        return 3;
    case Opcode::Charset:
        return 1 + bitmap_words;
    case Opcode::BigCharset:
        return 2 + block_index_words + size_t{member[1]} * bitmap_words;
    default:
        return 0;
    }
}

const uint8_t* block_index_of(const Word* big_charset) { return reinterpret_cast<const uint8_t*>(big_charset + 2); }

bool member_has(const Word* member, CodePoint character) {
    auto is_in_range = [&](CodePoint candidate) { return member[1] <= candidate && candidate <= member[2]; };
    switch (static_cast<Opcode>(member[0])) {
    case Opcode::Literal:
        return character == member[1];
    case Opcode::Category:
        return passes_category_code(character, member[1]);
    case Opcode::Range:
        return is_in_range(character);
    case Opcode::RangeUnicodeIgnore:
        return is_in_range(character) || is_in_range(unicode::to_upper(character));
    case Opcode::Charset:
        return character < 256 && has_bit(member + 1, character);
    case Opcode::BigCharset:
        return character < 0x10000 &&
               has_bit(member + 2 + block_index_words + block_index_of(member)[character >> 8] * bitmap_words,
                       character & 0xFF);
    default:
        return false;
    }
}

bool ends_set(const Word* member) { return static_cast<Opcode>(*member) == Opcode::Failure; }

bool set_has(const Word* member, CodePoint character) {
    bool is_negated = false;
    for (; !ends_set(member); member += length_of_member(member)) {
        if (static_cast<Opcode>(*member) == Opcode::Negate)
            is_negated = !is_negated;
        else if (member_has(member, character))
            return !is_negated;
    }
    return is_negated;
}

bool is_category_code(Word code) { return code / 2 < static_cast<Word>(Category::Count); }

bool is_valid_set(std::span<const Word> members) {
    while (members.size() > 1) {
        size_t length = length_of_member(members.data());
        auto opcode = static_cast<Opcode>(members[0]);
        if (length == 0 || length >= members.size() || (opcode == Opcode::Category && !is_category_code(members[1])))
            return false;
        for (size_t block = 0; opcode == Opcode::BigCharset && block < 256; ++block) {
            if (block_index_of(members.data())[block] >= members[1])
                return false;
        }
        members = members.subspan(length);
    }
    return members.size() == 1 && ends_set(members.data());
}

CodePoint upper_in_locale(CodePoint character) {
    return character < 256 ? std::toupper(static_cast<int>(character)) : character;
}

constexpr Word variants_per_folding = 4;

}  // namespace

Folding folding_of(Opcode opcode) {
    if (opcode < Opcode::GroupRefIgnore || opcode >= Opcode::RangeUnicodeIgnore)
        return Folding::Exact;
    return static_cast<Folding>(1 + (static_cast<Word>(opcode) - static_cast<Word>(Opcode::GroupRefIgnore)) /
                                        variants_per_folding);
}

Opcode exact_variant_of(Opcode opcode) {
    constexpr Opcode exact[] = {Opcode::GroupRef, Opcode::In, Opcode::Literal, Opcode::NotLiteral};
    if (folding_of(opcode) == Folding::Exact)
        return opcode;
    return exact[(static_cast<Word>(opcode) - static_cast<Word>(Opcode::GroupRefIgnore)) % variants_per_folding];
}

CodePoint fold(CodePoint character, Folding folding) {
    if (folding == Folding::Locale)
        return character < 256 ? std::tolower(static_cast<int>(character)) : character;
    if (folding == Folding::Unicode && character >= 128)
        return unicode::to_lower(character);
    return folding != Folding::Exact && character >= 'A' && character <= 'Z' ? character | 32 : character;
}

bool is_in_category(CodePoint character, Category category) {
    switch (category) {
    case Category::Digit:
        return character >= '0' && character <= '9';
    case Category::Space:
        return character == ' ' || (character >= '\t' && character <= '\r');
    case Category::AsciiWord:
        return character < 128 && (unicode::is_alnum(character) || character == '_');
    case Category::LineBreak:
        return character == '\n';
    case Category::LocaleWord:
        return character < 256 && (std::isalnum(static_cast<int>(character)) || character == '_');
    case Category::UnicodeDigit:
        return unicode::is_decimal(character);
    case Category::UnicodeSpace:
        return unicode::is_space(character);
    case Category::UnicodeWord:
        return unicode::is_alnum(character) || character == '_';
    default:
        return unicode::is_line_break(character);
    }
}

size_t CharacterTest::measure(std::span<const Word> code) {
    if (code.empty())
        return 0;
    Opcode opcode = exact_variant_of(static_cast<Opcode>(code[0]));
    if (opcode == Opcode::Any || opcode == Opcode::AnyAll)
        return 1;
    if (code.size() < 2)
        return 0;
    if (opcode == Opcode::In)
        return code[1] >= 2 && code[1] < code.size() && is_valid_set(code.subspan(2, code[1] - 1)) ? 1 + code[1] : 0;
    bool is_valid = opcode == Opcode::Literal || opcode == Opcode::NotLiteral ||
                    (opcode == Opcode::Category && is_category_code(code[1]));
    return is_valid ? 2 : 0;
}

CharacterTest::CharacterTest(const Word* code) : code_{code} {
    auto opcode = static_cast<Opcode>(code[0]);
    auto is_locale_category = [](const Word* test) {
        return static_cast<Opcode>(test[0]) == Opcode::Category &&
               static_cast<Category>(test[1] / 2) == Category::LocaleWord;
    };
    auto stays_in_latin1 = [](const Word* test) {
        auto kind = static_cast<Opcode>(test[0]);
        return kind == Opcode::Charset || (kind == Opcode::Literal && test[1] < 256) ||
               (kind == Opcode::Range && test[2] < 256);
    };
    bool uses_locale = folding_of(opcode) == Folding::Locale || is_locale_category(code);
    may_pass_beyond_latin1_ = opcode != Opcode::In && !stays_in_latin1(code);
    if (exact_variant_of(opcode) == Opcode::In) {
        for (const Word* member = code + 2; !ends_set(member); member += length_of_member(member)) {
            uses_locale |= is_locale_category(member);
            may_pass_beyond_latin1_ |= !stays_in_latin1(member);
        }
    }
    table_limit_ = uses_locale ? 0 : 256;
    if (uses_locale || tabulate_by_runs())
        return;
    for (CodePoint character = 0; character < table_limit_; ++character)
        table_[character] = evaluate(character);
}

// Gives false for a test that must be evaluated for each character instead.
bool CharacterTest::tabulate_by_runs() {
    auto mark = [&](Word first, Word last, bool passes) {
        if (first <= last && first < table_limit_)
            std::fill(table_ + first, table_ + std::min<Word>(last, table_limit_ - 1) + 1, passes);
    };
    auto opcode = static_cast<Opcode>(code_[0]);
    if (opcode == Opcode::Any || opcode == Opcode::AnyAll) {
        std::ranges::fill(table_, true);
        table_['\n'] = opcode == Opcode::AnyAll;
        return true;
    }
    if (opcode == Opcode::Literal || opcode == Opcode::NotLiteral) {
        std::ranges::fill(table_, opcode == Opcode::NotLiteral);
        mark(code_[1], code_[1], opcode == Opcode::Literal);
        return true;
    }
    if (opcode != Opcode::In)
        return false;
    bool is_negated = static_cast<Opcode>(code_[2]) == Opcode::Negate;
    std::ranges::fill(table_, is_negated);
    for (const Word* member = code_ + (is_negated ? 3 : 2); !ends_set(member); member += length_of_member(member)) {
        auto kind = static_cast<Opcode>(*member);
        if (kind == Opcode::Negate)
            return false;
        if (kind == Opcode::Literal || kind == Opcode::Range) {
            mark(member[1], member[kind == Opcode::Range ? 2 : 1], !is_negated);
            continue;
        }
        for (CodePoint character = 0; character < std::size(table_); ++character) {
            if (member_has(member, character))
                table_[character] = !is_negated;
        }
    }
    return true;
}

bool CharacterTest::evaluate(CodePoint character) const {
    Opcode opcode = exact_variant_of(static_cast<Opcode>(code_[0]));
    if (opcode == Opcode::Any || opcode == Opcode::AnyAll)
        return opcode == Opcode::AnyAll || character != '\n';
    if (opcode == Opcode::Category)
        return passes_category_code(character, code_[1]);

    auto passes = [&](CodePoint form) { return opcode == Opcode::In ? set_has(code_ + 2, form) : form == code_[1]; };
    Folding folding = folding_of(static_cast<Opcode>(code_[0]));
    bool is_found =
        passes(fold(character, folding)) || (folding == Folding::Locale && passes(upper_in_locale(character)));
    return is_found != (opcode == Opcode::NotLiteral);
}

}  // namespace pycore::sre

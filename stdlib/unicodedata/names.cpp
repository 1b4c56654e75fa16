// Character names. Those of Hangul syllables and of ideographs follow rules. The rest lie in one sorted list,
// in groups, where each but the first of a group stores only how it differs from the one before.
#include <algorithm>
#include <charconv>
#include <cstdio>
#include <cstring>

#include "database.h"
#include "pycore/unicode.h"

namespace pycore::unicodedata {
namespace {

#include "name_tables.h"

constexpr std::string_view hangul_prefix = "HANGUL SYLLABLE ";
constexpr std::string_view ideograph_prefix = "CJK UNIFIED IDEOGRAPH-";
constexpr char leads[hangul::lead_count][3] = {"G",  "GG", "N", "D",  "DD", "R", "M", "B", "BB", "S",
                                               "SS", "",   "J", "JJ", "C",  "K", "T", "P", "H"};
constexpr char vowels[hangul::vowel_count][4] = {"A",  "AE", "YA", "YAE", "EO", "E",  "YEO", "YE", "O",  "WA", "WAE",
                                                 "OE", "YO", "U",  "WEO", "WE", "WI", "YU",  "EU", "YI", "I"};
constexpr char tails[hangul::tail_count][3] = {"",   "G",  "GG", "GS", "N",  "NJ", "NH", "D", "L",  "LG",
                                               "LM", "LB", "LS", "LT", "LP", "LH", "M",  "B", "BS", "S",
                                               "SS", "NG", "J",  "C",  "K",  "T",  "P",  "H"};

bool is_ideograph(CodePoint code_point) {
    return (std::upper_bound(ideograph_edges, std::end(ideograph_edges), code_point) - ideograph_edges) % 2 == 1;
}

// Reads the names of one group in turn.
class GroupReader {
public:
    explicit GroupReader(size_t group) : at_{&name_entries[group_starts[group]]} {}

    const std::string& next() {
        name_.resize(*at_++);
        name_ += at_;
        at_ += std::strlen(at_) + 1;
        return name_;
    }

private:
    const char* at_;
    std::string name_;
};

// Takes the longest spelling that begins `rest`, and gives its number. That is Count if there is none.
template <size_t Count, size_t Size>
unsigned take_jamo(std::string_view& rest, const char (&spellings)[Count][Size]) {
    unsigned best = Count;
    for (unsigned number = 0; number < Count; ++number) {
        if (rest.starts_with(spellings[number]) &&
            (best == Count || std::strlen(spellings[number]) > std::strlen(spellings[best])))
            best = number;
    }
    if (best < Count)
        rest.remove_prefix(std::strlen(spellings[best]));
    return best;
}

std::u32string syllable_named(std::string_view spelling) {
    hangul::Syllable syllable{take_jamo(spelling, leads), take_jamo(spelling, vowels), take_jamo(spelling, tails)};
    if (syllable.vowel == hangul::vowel_count || !spelling.empty())
        return {};
    return {syllable.code_point()};
}

std::u32string ideograph_named(std::string_view digits) {
    uint32_t code_point = 0;
    if (digits.size() < 4 || digits.size() > 5 ||
        digits.find_first_not_of("0123456789ABCDEF") != std::string_view::npos)
        return {};
    std::from_chars(digits.begin(), digits.end(), code_point, 16);
    return is_ideograph(code_point) ? std::u32string{code_point} : U"";
}

}  // namespace

std::string character_name(CodePoint code_point) {
    if (std::optional syllable = hangul::Syllable::of(code_point))
        return std::string{hangul_prefix} + leads[syllable->lead] + vowels[syllable->vowel] + tails[syllable->tail];
    if (is_ideograph(code_point)) {
        char digits[16];
        std::snprintf(digits, sizeof(digits), "%X", static_cast<unsigned>(code_point));
        return std::string{ideograph_prefix} + digits;
    }
    size_t place = name_place(code_point);
    if (place-- == 0)
        return {};
    GroupReader reader{place / names_per_group};
    for (size_t skipped = 0; skipped < place % names_per_group; ++skipped)
        reader.next();
    return reader.next();
}

std::u32string characters_named(std::string name) {
    if (name.starts_with(hangul_prefix))
        return syllable_named(std::string_view{name}.substr(hangul_prefix.size()));
    if (name.starts_with(ideograph_prefix))
        return ideograph_named(std::string_view{name}.substr(ideograph_prefix.size()));
    for (char& letter : name)
        letter = letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
    const auto* after = std::partition_point(group_starts + 1, std::end(group_starts),
                                             [&](size_t start) { return name.compare(&name_entries[start + 1]) >= 0; });
    size_t group = after - group_starts - 1;
    GroupReader reader{group};
    size_t end = std::min((group + 1) * names_per_group, std::size(meanings));
    for (size_t place = group * names_per_group; place < end; ++place) {
        if (reader.next() != name)
            continue;
        if (CodePoint meaning = meanings[place]; meaning > unicode::max_code_point)
            return &named_sequences[meaning - unicode::max_code_point - 1];
        return {meanings[place]};
    }
    return {};
}

}  // namespace pycore::unicodedata

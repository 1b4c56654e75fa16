#include <algorithm>
#include <memory>

#include "shared_methods.h"

namespace pycore::builtins {
namespace {

using unicode::Case;

constexpr CodePoint capital_sigma = 0x3a3;
constexpr CodePoint small_sigma = 0x3c3;
constexpr CodePoint final_sigma = 0x3c2;

constexpr uint8_t lower_case_bit = 0x20;

constexpr uint8_t ascii_letter_in(Case target, uint8_t letter) {
    return target == Case::Lower || target == Case::Folded ? letter | lower_case_bit : letter & ~lower_case_bit;
}

// The case that one character takes.
constexpr Case case_for(Casing casing, bool is_first, bool follows_cased, bool is_upper) {
    switch (casing) {
    case Casing::Lower:
        return Case::Lower;
    case Casing::Upper:
        return Case::Upper;
    case Casing::Folded:
        return Case::Folded;
    case Casing::Swapped:
        return is_upper ? Case::Lower : Case::Upper;
    case Casing::Capitalized:
        return is_first ? Case::Title : Case::Lower;
    case Casing::Title:
        return follows_cased ? Case::Lower : Case::Title;
    }
    __builtin_unreachable();
}

// Whether a cased letter comes next in that direction, past whatever is ignorable.
bool has_cased_neighbour(TextView text, Index position, int step) {
    for (position += step; position >= 0 && position < text.length; position += step) {
        if (!unicode::has(text[position], unicode::CaseIgnorable))
            return unicode::has(text[position], unicode::Cased);
    }
    return false;
}

PYCORE_INLINE Result<Ref<Str>> change_unicode_case(Thread& thread, TextView text, Casing casing) {
    constexpr size_t longest_mapping = 3;
    TRY(check_allocation(thread, text.length, longest_mapping * sizeof(CodePoint)));
    auto changed = std::make_unique_for_overwrite<CodePoint[]>(text.length * longest_mapping);
    CodePoint* out = changed.get();
    bool follows_cased = false;
    for (Index position = 0; position < text.length; ++position) {
        CodePoint character = text[position];
        uint16_t traits = unicode::traits_of(character);
        Case target = case_for(casing, position == 0, follows_cased, traits & unicode::Upper);
        follows_cased = traits & unicode::Cased;
        if (character < 0x80) {
            *out++ = follows_cased ? ascii_letter_in(target, static_cast<uint8_t>(character)) : character;
        } else if (casing == Casing::Swapped && !(traits & (unicode::Upper | unicode::Lower))) {
            *out++ = character;
        } else if (character == capital_sigma && target == Case::Lower) {
            bool ends_word = has_cased_neighbour(text, position, -1) && !has_cased_neighbour(text, position, 1);
            *out++ = ends_word ? final_sigma : small_sigma;
        } else {
            for (CodePoint mapped : unicode::map_case(character, target))
                *out++ = mapped;
        }
    }
    return make_str(thread, {changed.get(), out - changed.get(), sizeof(CodePoint)});
}

// Whether the traits of each character pass a test, in order.
template <class Test>
PYCORE_INLINE bool all_traits(Value string, Test test) {
    TextView text = view_of(string);
    if (text.width == 1) [[likely]] {
        const uint16_t* traits = narrow_traits(is_unicode(string));
        return std::all_of(text.data, text.data + text.length, [&](uint8_t unit) { return test(traits[unit]); });
    }
    for (Index position = 0; position < text.length; ++position) {
        if (!test(unicode::traits_of(text[position])))
            return false;
    }
    return true;
}

}  // namespace

template <Casing To>
Result<Owned> change_case(Thread& thread, Value self) {

    TextView text = view_of(self);
    if (!text.is_ascii && is_unicode(self))
        return change_unicode_case(thread, text, To);
    Draft draft = TRY(Draft::like(thread, self, text.length, text.ceiling()));
    uint8_t* out = draft.at;
    bool follows_letter = false;
    for (Index position = 0; position < text.length; ++position) {
        uint8_t unit = text.data[position];
        bool is_letter = static_cast<uint8_t>((unit | lower_case_bit) - 'a') < 26;
        Case target = case_for(To, position == 0, follows_letter, !(unit & lower_case_bit));
        out[position] = is_letter ? ascii_letter_in(target, unit) : unit;
        follows_letter = is_letter;
    }
    return draft.finish();
}

bool all_have(Value self, unsigned any_of_traits) {
    return all_traits(self, [=](unsigned traits) { return (traits & any_of_traits) != 0; }) && view_of(self).length > 0;
}

bool has_one_case(Value self, unicode::Trait wanted) {
    unsigned others = (unicode::Lower | unicode::Upper | unicode::Title) & ~wanted;
    unsigned seen = 0;
    return all_traits(self, [&](unsigned traits) { return seen |= traits, !(traits & others); }) && (seen & wanted);
}

bool is_title(Thread&, Value self) {
    constexpr unsigned capital = unicode::Upper | unicode::Title, cased = capital | unicode::Lower;
    unsigned seen = 0;
    unsigned forbidden = unicode::Lower;
    auto may_follow = [&](unsigned traits) {
        seen |= traits;
        return !(traits & std::exchange(forbidden, traits & cased ? capital : unsigned{unicode::Lower}));
    };
    return all_traits(self, may_follow) && (seen & cased);
}

bool is_ascii(Thread&, Value self) {
    return is_text(self) ? self.as<Str>().is_ascii() : view_of(self).lowest_ceiling() == 0x7f;
}

template Result<Owned> change_case<Casing::Lower>(Thread&, Value);
template Result<Owned> change_case<Casing::Upper>(Thread&, Value);
template Result<Owned> change_case<Casing::Folded>(Thread&, Value);
template Result<Owned> change_case<Casing::Swapped>(Thread&, Value);
template Result<Owned> change_case<Casing::Capitalized>(Thread&, Value);
template Result<Owned> change_case<Casing::Title>(Thread&, Value);

}  // namespace pycore::builtins

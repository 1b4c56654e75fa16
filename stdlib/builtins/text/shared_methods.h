// The methods that str, bytes and bytearray share.
#pragma once

#include <algorithm>
#include <array>

#include "strings.h"

namespace pycore::builtins {

enum class Side : uint8_t { Left = 1, Right = 2, Both = 3 };

// searching.cpp
template <Side From>
Result<Index> find(Thread& thread, Value self, const Argument& needle, Value start, Value end);
template <Side From>
Result<Index> index(Thread& thread, Value self, const Argument& needle, Value start, Value end);
Result<Index> count(Thread& thread, Value self, const Argument& needle, Value start, Value end);
template <Side At>
Result<bool> has_affix(Thread& thread, Value self, Value affixes, Value start, Value end);
template <Side At>
Result<Owned> remove_affix(Thread& thread, Value self, const Argument& affix);

// splitting.cpp
template <Side From>
Result<Ref<List>> split(Thread& thread, Value self, Value separator, Index limit);
Result<Ref<List>> split_lines(Thread& thread, Value self, bool keeps_ends);
template <Side From>
Result<Ref<Tuple>> partition(Thread& thread, Value self, Value separator);
template <Side At>
Result<Owned> strip(Thread& thread, Value self, Value characters);

// rewriting.cpp
Result<Owned> replace(Thread& thread, Value self, const Argument& old_part, const Argument& new_part, Index limit);
template <Side At>
Result<Owned> pad(Thread& thread, Value self, Index width, const Argument& fill);
Result<Owned> pad_with_zeros(Thread& thread, Value self, Index width);
Result<Owned> expand_tabs(Thread& thread, Value self, int tab_size);

// letter_case.cpp
enum class Casing : uint8_t { Lower, Upper, Folded, Swapped, Capitalized, Title };
template <Casing To>
Result<Owned> change_case(Thread& thread, Value self);
bool all_have(Value self, unsigned any_of_traits);
bool has_one_case(Value self, unicode::Trait wanted);
bool is_title(Thread& thread, Value self);
bool is_ascii(Thread& thread, Value self);

template <unsigned AnyOfTraits>
bool is_made_of(Thread&, Value self) {
    return all_have(self, AnyOfTraits);
}
template <unicode::Trait Wanted>
bool is_in_case(Thread&, Value self) {
    return has_one_case(self, Wanted);
}

inline constexpr std::array shared_methods{
    method<"find(self, sub, start=None, end=None, /)", find<Side::Left>>(
        "Gives the first position of sub within self[start:end], or -1."),
    method<"rfind(self, sub, start=None, end=None, /)", find<Side::Right>>(
        "Gives the last position of sub within self[start:end], or -1."),
    method<"index(self, sub, start=None, end=None, /)", index<Side::Left>>(
        "As find(), but raises ValueError if sub is absent."),
    method<"rindex(self, sub, start=None, end=None, /)", index<Side::Right>>(
        "As rfind(), but raises ValueError if sub is absent."),
    method<"count(self, sub, start=None, end=None, /)", count>(
        "Counts the occurrences of sub within self[start:end] that do not overlap."),
    method<"startswith(self, prefix, start=None, end=None, /)", has_affix<Side::Left>>(
        "Whether self[start:end] begins with the prefix, or with one of a tuple of them."),
    method<"endswith(self, suffix, start=None, end=None, /)", has_affix<Side::Right>>(
        "Whether self[start:end] ends with the suffix, or with one of a tuple of them."),
    method<"removeprefix(self, prefix, /)", remove_affix<Side::Left>>("Drops the prefix, if it is there."),
    method<"removesuffix(self, suffix, /)", remove_affix<Side::Right>>("Drops the suffix, if it is there."),
    method<"split(self, /, sep=None, maxsplit=-1)", split<Side::Left>>(
        "Lists the parts between separators, or between runs of whitespace, cutting from the left."),
    method<"rsplit(self, /, sep=None, maxsplit=-1)", split<Side::Right>>("As split(), but cuts from the right."),
    method<"splitlines(self, /, keepends=False)", split_lines>("Lists the lines."),
    method<"partition(self, sep, /)", partition<Side::Left>>(
        "Gives what precedes the first separator, the separator, and what follows."),
    method<"rpartition(self, sep, /)", partition<Side::Right>>(
        "Gives what precedes the last separator, the separator, and what follows."),
    method<"strip(self, chars=None, /)", strip<Side::Both>>("Drops these characters, or whitespace, from both ends."),
    method<"lstrip(self, chars=None, /)", strip<Side::Left>>("Drops these characters, or whitespace, from the start."),
    method<"rstrip(self, chars=None, /)", strip<Side::Right>>("Drops these characters, or whitespace, from the end."),
    method<"zfill(self, width, /)", pad_with_zeros>("Pads a number with zeros, after its sign, to the width."),
    method<"expandtabs(self, /, tabsize=8)", expand_tabs>("Replaces each tab by spaces up to the next tab stop."),
    method<"lower(self, /)", change_case<Casing::Lower>>("Converts to lower case."),
    method<"upper(self, /)", change_case<Casing::Upper>>("Converts to upper case."),
    method<"swapcase(self, /)", change_case<Casing::Swapped>>("Exchanges upper and lower case."),
    method<"capitalize(self, /)", change_case<Casing::Capitalized>>(
        "Makes the first character a capital, and the rest lower case."),
    method<"title(self, /)", change_case<Casing::Title>>("Makes each word a capital followed by lower case."),
    method<"isalpha(self, /)", is_made_of<unicode::Alphabetic>>("Whether it is one or more letters."),
    method<"isalnum(self, /)", is_made_of<unicode::Alphanumeric>>("Whether it is one or more letters or numerals."),
    method<"isdigit(self, /)", is_made_of<unicode::Digit>>("Whether it is one or more digits."),
    method<"isspace(self, /)", is_made_of<unicode::Space>>("Whether it is one or more whitespace characters."),
    method<"islower(self, /)", is_in_case<unicode::Lower>>("Whether it has cased letters, all in lower case."),
    method<"isupper(self, /)", is_in_case<unicode::Upper>>("Whether it has cased letters, all in upper case."),
    method<"istitle(self, /)", is_title>("Whether it has words, each a capital followed by lower case."),
    method<"isascii(self, /)", is_ascii>("Whether every character is ASCII."),
};

template <size_t FirstCount, size_t SecondCount>
consteval auto operator+(const std::array<MethodDef, FirstCount>& first,
                         const std::array<MethodDef, SecondCount>& second) {
    std::array<MethodDef, FirstCount + SecondCount> both{};
    std::copy(second.begin(), second.end(), std::copy(first.begin(), first.end(), both.begin()));
    return both;
}

}  // namespace pycore::builtins

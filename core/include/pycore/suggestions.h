// "Did you mean" for plain text. It is all inline, so that tools with no interpreter can use it too.
//
// The measure is an edit distance in which a change of case costs half of any other edit. The limits give CPython's
// suggestions.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace pycore {
namespace spelling {

inline constexpr size_t edit_cost = 2;
inline constexpr size_t longest_difference = 40;

inline size_t replacement_cost(char from, char to) {
    auto lowered = [](char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter; };
    return from == to ? 0 : lowered(from) == lowered(to) ? 1 : edit_cost;
}

inline size_t edit_distance(std::string_view left, std::string_view right) {
    while (!left.empty() && !right.empty() && left.front() == right.front()) {
        left.remove_prefix(1);
        right.remove_prefix(1);
    }
    while (!left.empty() && !right.empty() && left.back() == right.back()) {
        left.remove_suffix(1);
        right.remove_suffix(1);
    }
    if (left.empty() || right.empty())
        return (left.size() + right.size()) * edit_cost;
    if (std::max(left.size(), right.size()) > longest_difference)
        return SIZE_MAX;

    size_t row[longest_difference + 1];
    for (size_t column = 0; column <= right.size(); ++column)
        row[column] = column * edit_cost;
    for (char letter : left) {
        size_t diagonal = std::exchange(row[0], row[0] + edit_cost);
        for (size_t column = 1; column <= right.size(); ++column) {
            size_t replaced = diagonal + replacement_cost(letter, right[column - 1]);
            diagonal = row[column];
            row[column] = std::min(replaced, std::min(row[column], row[column - 1]) + edit_cost);
        }
    }
    return row[right.size()];
}

}  // namespace spelling

// Null if no candidate is close enough.
inline const std::string_view* closest_spelling(std::string_view given, std::span<const std::string_view> candidates) {
    using namespace spelling;
    const std::string_view* closest = nullptr;
    size_t least = SIZE_MAX;
    for (const std::string_view& known : candidates) {
        size_t distance = edit_distance(given, known);
        // At most about a third of the characters may differ.
        if (distance > 0 && distance < least && distance <= (given.size() + known.size() + 3) * edit_cost / 6) {
            closest = &known;
            least = distance;
        }
    }
    return closest;
}

// "; did you mean 'x'?" if a candidate is close, or else nothing. It is for what people type in a shell, where two
// letters that changed places count as close in the shortest word.
inline std::string suggestion_for(std::string_view typed, std::span<const std::string_view> candidates,
                                  std::string_view prefix = "") {
    const std::string_view* closest = closest_spelling(typed, candidates);
    for (const std::string_view& known : candidates) {
        if (!closest && known != typed && std::ranges::is_permutation(known, typed))
            closest = &known;
    }
    return closest ? "; did you mean '" + std::string{prefix}.append(*closest) + "'?" : "";
}

}  // namespace pycore

// An edit distance in which a change of case costs half of any other edit. The limits give CPython's suggestions.
#include "pycore/spelling.h"

#include <algorithm>

namespace pycore {
namespace {

constexpr size_t edit_cost = 2;
constexpr size_t longest_difference = 40;
constexpr size_t most_candidates = 750;

size_t replacement_cost(char from, char to) {
    auto lowered = [](char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter; };
    return from == to ? 0 : lowered(from) == lowered(to) ? 1 : edit_cost;
}

size_t edit_distance(std::string_view left, std::string_view right) {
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

}  // namespace

const std::string_view* closest_spelling(std::string_view given, std::span<const std::string_view> candidates) {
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

const Str* closest_spelling(const Str& misspelt, Values candidates) {
    if (candidates.size() >= most_candidates)
        return nullptr;
    std::vector<std::string> texts;
    for (Value candidate : candidates)
        texts.push_back(candidate.as<Str>().utf8());
    std::vector<std::string_view> views{texts.begin(), texts.end()};
    const std::string_view* closest = closest_spelling(misspelt.utf8(), views);
    return closest ? &candidates[closest - views.data()].as<Str>() : nullptr;
}

}  // namespace pycore

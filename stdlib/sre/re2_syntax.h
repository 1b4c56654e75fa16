// Writes a program in RE2's syntax, over bytes that each stand for a character.
#pragma once

#include <array>
#include <optional>

#include "program.h"

namespace pycore::sre {

// The character that each byte stands for. Classes and case folding are spelled out from the program's own tests,
// so RE2's ideas of them never apply.
using Alphabet = std::array<CodePoint, 256>;

struct Re2Source {
    std::string text;
    // If so, it matches from exactly the positions that the program does, and tries alternatives in the same order.
    // Otherwise it matches at least wherever the program does.
    bool is_exact = true;
    // What \b takes for a word character, if the program asks. RE2 takes ASCII's, so the alphabet must map the two.
    std::optional<Category> word;
};

// Gives nothing for a program that is very large, or whose meaning depends on the locale.
std::optional<Re2Source> to_re2_syntax(const Program& program, const Alphabet& alphabet);

}  // namespace pycore::sre

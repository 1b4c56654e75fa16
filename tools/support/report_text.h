#pragma once

#include <string>
#include <vector>

namespace pycore::tools {

enum class Colour { red = 31, green = 32, yellow = 33 };

// For standard output. The text stays plain unless that is a terminal and NO_COLOR is unset.
std::string coloured(Colour colour, const std::string& text);

// Aligns columns: the first to the left, the others to the right.
std::string format_table(const std::vector<std::vector<std::string>>& rows);

// Also spells out, as \xNN, control characters and bytes outside ASCII, which may not be valid in XML.
std::string escape_xml(const std::string& text);

// Replaces the progress line; empty text clears it. Does nothing unless error output is a terminal.
void show_progress(const std::string& text);

}  // namespace pycore::tools

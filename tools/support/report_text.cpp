#include "report_text.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_replace.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

namespace pycore::tools {
namespace {

std::string_view variable(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

bool takes_escapes(int descriptor) { return isatty(descriptor) && variable("TERM") != "dumb"; }

}  // namespace

std::string coloured(Colour colour, const std::string& text) {
    if (!takes_escapes(STDOUT_FILENO) || !variable("NO_COLOR").empty())
        return text;
    return absl::StrFormat("\033[%dm%s\033[0m", static_cast<int>(colour), text);
}

std::string format_table(const std::vector<std::vector<std::string>>& rows) {
    std::vector<int> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (size_t column = 0; column < row.size(); ++column)
            widths[column] = std::max(widths[column], static_cast<int>(row[column].size()));
    }
    std::string table;
    for (const auto& row : rows) {
        std::string line = absl::StrFormat("%-*s", widths[0], row[0]);
        for (size_t column = 1; column < row.size(); ++column)
            absl::StrAppendFormat(&line, "  %*s", widths[column], row[column]);
        absl::StrAppendFormat(&table, "%s\n", absl::StripTrailingAsciiWhitespace(line));
    }
    return table;
}

std::string escape_xml(const std::string& text) {
    std::string printable;
    for (unsigned char byte : text) {
        if (absl::ascii_isprint(byte) || byte == '\n' || byte == '\t')
            printable += static_cast<char>(byte);
        else
            absl::StrAppendFormat(&printable, "\\x%02x", byte);
    }
    return absl::StrReplaceAll(printable, {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}});
}

void show_progress(const std::string& text) {
    if (takes_escapes(STDERR_FILENO))
        absl::FPrintF(stderr, "\r\033[K%.78s", text);
}

}  // namespace pycore::tools

// Quoted-printable (RFC 1521), and its variant for headers (RFC 1522).
#include "binascii.h"
#include "pycore/hex.h"

namespace pycore::binascii {
namespace {

constexpr size_t line_limit = 76;

bool is_blank(char byte) { return byte == ' ' || byte == '\t'; }

std::string quoted(uint8_t byte) {
    constexpr char digits[] = "0123456789ABCDEF";
    return {'=', digits[byte >> 4], digits[byte & 15]};
}

struct QuotingRules {
    // `rest` begins with the byte in question.
    bool must_quote(std::string_view rest, size_t column) const {
        auto byte = static_cast<uint8_t>(rest[0]);
        if (byte == '\r' || byte == '\n')
            return !is_text;
        if (is_blank(rest[0]))
            return quotes_tabs || rest.size() == 1;
        // A dot alone on its line would end a mail message.
        if (byte == '.')
            return column == 0 && (rest.size() == 1 || rest[1] == '\n' || rest[1] == '\r' || rest[1] == '\0');
        return byte < ' ' || byte > '~' || byte == '=' || (byte == '_' && is_header);
    }

    bool quotes_tabs;
    bool is_text;
    bool is_header;
};

}  // namespace

Result<Ref<Bytes>> decode_quoted(Thread& thread, const AsciiData& data, bool is_header) {
    BytesBuilder output{thread};
    for (std::string_view rest = data.text; !rest.empty();) {
        char byte = rest[0];
        rest.remove_prefix(1);
        if (byte != '=') {
            TRY(output.append(is_header && byte == '_' ? ' ' : byte));
        } else if (rest.empty() || rest[0] == '\n' || rest[0] == '\r') {
            size_t newline = rest.find('\n');
            rest.remove_prefix(newline == std::string_view::npos ? rest.size() : newline + 1);
        } else if (rest.size() > 1 && hex_digit_value(rest[0]) >= 0 && hex_digit_value(rest[1]) >= 0) {
            TRY(output.append(static_cast<char>(hex_digit_value(rest[0]) << 4 | hex_digit_value(rest[1]))));
            rest.remove_prefix(2);
        } else {
            TRY(output.append('='));
            rest.remove_prefix(rest[0] == '=');
        }
    }
    return output.finish();
}

Result<Ref<Bytes>> encode_quoted(Thread& thread, const Buffer& data, bool quotes_tabs, bool is_text, bool is_header) {
    QuotingRules rules{quotes_tabs, is_text, is_header};
    std::string_view rest = data.view();
    size_t first_newline = rest.find('\n');
    std::string_view newline =
        first_newline != std::string_view::npos && rest.substr(0, first_newline).ends_with('\r') ? "\r\n" : "\n";
    BytesBuilder output{thread};
    for (size_t column = 0; !rest.empty(); rest.remove_prefix(1)) {
        if (is_text && (rest[0] == '\n' || rest.starts_with("\r\n"))) {
            if (std::string_view written = output.view(); !written.empty() && is_blank(written.back())) {
                output.truncate(written.size() - 1);
                TRY(output.append(quoted(written.back())));
            }
            TRY(output.append(newline));
            rest.remove_prefix(rest[0] == '\r');
            column = 0;
            continue;
        }
        bool is_quoted = rules.must_quote(rest, column);
        std::string piece = is_quoted ? quoted(rest[0]) : std::string(1, is_header && rest[0] == ' ' ? '_' : rest[0]);
        bool may_fill_line = !is_quoted && (rest.size() == 1 || rest[1] == '\n');
        if (column + piece.size() >= line_limit && !may_fill_line) {
            TRY(output.append('='));
            TRY(output.append(newline));
            column = 0;
        }
        TRY(output.append(piece));
        column += piece.size();
    }
    return output.finish();
}

}  // namespace pycore::binascii

// Reads a Python signature, such as "split(self, /, sep=None, maxsplit=-1)", at compile time or run time.
#pragma once

#include "pycore/native.h"

namespace pycore {

// Steps through the comma-separated parts between the parentheses.
class ParameterReader {
public:
    constexpr explicit ParameterReader(const char* text) : at_{text} {
        while (*at_++ != '(') {
        }
    }

    constexpr bool next() {
        while (*at_ == ',' || *at_ == ' ')
            ++at_;
        if (*at_ == '\0' || at_[1] == '\0')
            return false;
        start = at_;
        equals = nullptr;
        for (bool quoted = false; quoted || (*at_ != ',' && at_[1] != '\0'); ++at_) {
            if (*at_ == '\'')
                quoted = !quoted;
            else if (*at_ == '=' && !equals)
                equals = at_;
        }
        end = at_;
        return true;
    }

    constexpr std::string_view name() const { return {start, equals ? equals : end}; }
    constexpr std::string_view default_text() const { return equals ? std::string_view{equals + 1, end} : ""; }

    const char* start = nullptr;
    const char* equals = nullptr;
    const char* end = nullptr;

private:
    const char* at_;
};

consteval Signature parse_signature(const char* text) {
    Signature signature;
    while (text[signature.name_length] != '(')
        ++signature.name_length;
    bool keyword_only = false;
    for (ParameterReader part{text}; part.next();) {
        if (*part.start == '/') {
            signature.positional_only = signature.count;
        } else if (*part.start == '*') {
            keyword_only = true;
            if (part.end - part.start == 1)
                continue;
            (part.start[1] == '*' ? signature.takes_keywords : signature.takes_rest) = true;
            if (signature.rest_position == Signature::absent)
                signature.rest_position = signature.count++;
        } else {
            if (signature.count++ == 0 && !keyword_only && (part.name() == "self" || part.name() == "cls")) {
                signature.has_self = true;
                signature.positional_only = 1;
            }
            signature.positional += !keyword_only;
            signature.required += !keyword_only && !part.equals;
        }
    }
    return signature;
}

}  // namespace pycore

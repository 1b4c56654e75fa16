#include <algorithm>
#include <charconv>

#include "pycore/operations.h"
#include "pycore/str.h"

namespace pycore {
namespace {

// find_first_of() would make a call for each character, and programs raise in loops.
size_t find_brace(std::string_view text) {
    const char* brace = std::ranges::find_if(text, [](char each) { return each == '{' || each == '}'; });
    return brace == text.end() ? std::string_view::npos : brace - text.begin();
}

Result<void> append_part(Thread& thread, StrBuilder& message, const MessagePart& part) {
    switch (part.tag) {
    case MessagePart::Tag::Text:
        return message.append(part.text);
    case MessagePart::Tag::Integer: {
        char digits[24];
        return message.append(std::string_view{digits, std::to_chars(digits, std::end(digits), part.integer).ptr});
    }
    case MessagePart::Tag::Str:
        return message.append(*TRY(to_str(thread, part.value)));
    case MessagePart::Tag::Repr:
        return message.append_repr(part.value);
    case MessagePart::Tag::TypeName:
        return message.append(type_of(thread, part.value).display_name);
    case MessagePart::Tag::Type:
        return message.append(part.value.as<Type>().display_name);
    }
    __builtin_unreachable();
}

}  // namespace

Result<Ref<Str>> format_message(Thread& thread, std::string_view format, MessageParts parts) {
    size_t brace = find_brace(format);
    if (brace == std::string_view::npos)
        return Str::from(thread, format);
    StrBuilder message{thread};
    for (const MessagePart* part = parts.begin(); brace != std::string_view::npos; brace = find_brace(format)) {
        std::string_view pair = format.substr(brace, 2);
        if (pair == "{}" && part != parts.end()) {
            TRY(message.append(format.substr(0, brace)));
            TRY(append_part(thread, message, *part++));
            format.remove_prefix(brace + 2);
        } else {
            TRY(message.append(format.substr(0, brace + 1)));
            format.remove_prefix(brace + (pair == "{{" || pair == "}}" ? 2 : 1));
        }
    }
    TRY(message.append(format));
    return message.finish();
}

}  // namespace pycore

// The arguments of an error message. Each `{}` in the format takes the next one; `{{` is a brace.
#pragma once

#include <string>
#include <string_view>

#include "pycore/result.h"

namespace pycore {

struct Repr {
    Value value;
};  // repr(value)
struct StrOf {
    Value value;
};  // str(value)
struct TypeName {
    Value value;
};  // The name of value's type, as CPython's messages give it.

struct MessagePart {
    enum class Tag : uint8_t { Text, Integer, Str, Repr, TypeName, Type };

    MessagePart(std::string_view utf8) : tag{Tag::Text}, text{utf8} {}
    MessagePart(const char* utf8) : MessagePart{std::string_view{utf8}} {}
    MessagePart(const std::string& utf8) : MessagePart{std::string_view{utf8}} {}
    template <class Integer>
        requires std::is_integral_v<Integer>
    MessagePart(Integer number) : tag{Tag::Integer}, integer{static_cast<int64_t>(number)} {}
    MessagePart(const Str& str) : tag{Tag::Str}, value{reinterpret_cast<const Object&>(str)} {}
    MessagePart(const Type& type) : tag{Tag::Type}, value{reinterpret_cast<const Object&>(type)} {}
    MessagePart(StrOf part) : tag{Tag::Str}, value{part.value} {}
    MessagePart(Repr part) : tag{Tag::Repr}, value{part.value} {}
    MessagePart(TypeName part) : tag{Tag::TypeName}, value{part.value} {}

    Tag tag;
    std::string_view text;
    int64_t integer = 0;
    Value value;
};

using MessageParts = std::initializer_list<MessagePart>;

Result<Ref<Str>> format_message(Thread& thread, std::string_view format, MessageParts parts);

// Also the way to build a repr: `return format_str(thread, "<cell of {}>", Repr{value});`
template <class... Parts>
Result<Ref<Str>> format_str(Thread& thread, std::string_view format, const Parts&... parts) {
    return format_message(thread, format, {MessagePart(parts)...});
}

}  // namespace pycore

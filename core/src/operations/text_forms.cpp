// repr(), str(), ascii() and format().
#include <algorithm>

#include "pycore/call.h"
#include "pycore/hex.h"
#include "pycore/operations.h"
#include "pycore/str.h"
#include "pycore/threading.h"

namespace pycore {

Result<Ref<Str>> repr(Thread& thread, Value value) {
    TRY(thread.check_stack(" while getting the repr of an object"));
    if (auto* slot = type_of(thread, value).slots.repr) [[likely]]
        return slot(thread, value);
    return format_str(thread, "<{} object>", TypeName{value});
}

Result<Ref<Str>> to_str(Thread& thread, Value value) {
    if (value.is_exact<Str>())
        return value.as<Str>();
    auto* slot = type_of(thread, value).slots.str;
    if (!slot)
        return repr(thread, value);
    TRY(thread.check_stack(" while getting the str of an object"));
    return slot(thread, value);
}

Result<Ref<Str>> ascii_repr(Thread& thread, Value value) {
    Ref<Str> text = TRY(repr(thread, value));
    if (text->is_ascii())
        return text;
    return text->visit([&](auto units) -> Result<Ref<Str>> {
        Index length = 0;
        for (CodePoint character : units)
            length += character < 0x80 ? 1 : 2 + escape_digit_count(character);
        Ref<Str> escaped = TRY(Str::uninitialized(thread, length, 0x7f));
        char* out = escaped->data<char>();
        for (CodePoint character : units) {
            if (character < 0x80)
                *out++ = static_cast<char>(character);
            else
                out = write_hex_escape(out, character);
        }
        return escaped;
    });
}

Result<Ref<Str>> format(Thread& thread, Value value, const Str& spec) {
    if (spec.length() == 0 && (value.is_exact<Str>() || !value.is_object()))
        return to_str(thread, value);
    Owned method = type_of(thread, value).lookup(thread, thread.name<"__format__">());
    if (!method)
        return thread.raise(Exc::TypeError, "Type {} doesn't define __format__", TypeName{value});
    Value argument = spec;
    Owned text = TRY(call_unbound(thread, method, value, Args{&argument, 1}));
    if (!text.is<Str>())
        return thread.raise(Exc::TypeError, "__format__ must return a str, not {}", TypeName{text});
    return std::move(text).cast<Str>();
}

ReprGuard::ReprGuard(Thread& thread, Value container) : thread_{thread} {
    std::vector<Value>& in_progress = thread.details->reprs_in_progress;
    is_nested_ = std::find(in_progress.rbegin(), in_progress.rend(), container) != in_progress.rend();
    if (!is_nested_)
        in_progress.push_back(container);
}

ReprGuard::~ReprGuard() {
    if (!is_nested_)
        thread_.details->reprs_in_progress.pop_back();
}

}  // namespace pycore

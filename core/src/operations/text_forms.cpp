// repr(), str(), ascii() and format().
#include <algorithm>

#include "pycore/call.h"
#include "pycore/operations.h"
#include "pycore/str.h"
#include "pycore/threading.h"
#include "pycore/unicode.h"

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
    StrBuilder escaped{thread};
    for (Index position = 0; position < text->length(); ++position) {
        CodePoint character = (*text)[position];
        TRY(character < 0x80 ? escaped.append(character) : escaped.append(unicode::hex_escape(character)));
    }
    return escaped.finish();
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

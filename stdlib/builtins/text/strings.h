// What str, bytes and bytearray have in common. A "string" here is any of the three.
//
// Python code can resize a bytearray. So a method converts its arguments first, and only then takes a view of `self`.
#pragma once

#include "pycore/api.h"
#include "pycore/text_view.h"
#include "pycore/unicode.h"

namespace pycore::builtins {

PYCORE_INLINE bool is_text(Value string) { return string.object().kind == Kind::Str; }
PYCORE_INLINE std::string_view bytes_of(Value binary) {
    return binary.object().kind == Kind::Bytes ? binary.as<Bytes>().view() : binary.as<ByteArray>().view();
}
PYCORE_INLINE TextView view_of(Value string) {
    return is_text(string) ? TextView{string.as<Str>()} : TextView{bytes_of(string)};
}

// These make strings of the built-in type that `model` is an instance of.
Result<Owned> make_like(Thread& thread, Value model, TextView text);
Result<Owned> part_of(Thread& thread, Value model, Index start, Index stop);
inline Result<Owned> copy_of(Thread& thread, Value model) { return part_of(thread, model, 0, view_of(model).length); }

// A string whose length is known, and whose contents are yet to be written.
struct Draft {
    // `ceiling` must be that of the contents, unless they are then narrowed.
    static Result<Draft> like(Thread& thread, Value model, Index length, CodePoint ceiling);
    Result<Owned> finish() { return std::move(string); }
    Result<Owned> finish_narrowed(Thread& thread);

    Owned string;
    TextWriter writer;
};

// An argument whose conversion depends on the type of `self`.
struct Argument {
    static Result<Argument> from_argument(Thread&, Value value, Parameter parameter) {
        return Argument{value, parameter};
    }

    Value value;
    Parameter parameter;
};

// The text of an argument: a str for a str's method, and otherwise anything bytes-like.
class Operand {
public:
    Operand() = default;
    Operand(const Operand&) = delete;
    Operand& operator=(const Operand&) = delete;

    // `complaint` is the message for a str's method, with a place for the name of the wrong type.
    PYCORE_INLINE Result<TextView> read(Thread& thread, Value self, Value value, const char* complaint) {
        if (!is_text(self))
            return read_bytes(thread, value);
        if (!value.is<Str>()) [[unlikely]]
            return thread.raise(Exc::TypeError, complaint, TypeName{value});
        return TextView{value.as<Str>()};
    }
    PYCORE_INLINE Result<TextView> read(Thread& thread, Value self, const Argument& argument) {
        if (is_text(self) && !argument.value.is<Str>()) [[unlikely]]
            return argument.parameter.reject(thread, "str", argument.value);
        return read(thread, self, argument.value, nullptr);
    }
    Result<TextView> read_bytes(Thread& thread, Value value);
    Result<TextView> read_bytes_or_byte(Thread& thread, Value value);

private:
    std::optional<Buffer> buffer_;
    char byte_ = 0;
};

// The `encoding` and `errors` arguments, either of which may be empty.
struct CodecChoice {
    static Result<CodecChoice> of(Thread& thread, const Argument& encoding, const Argument& errors);

    std::string encoding = "utf-8";
    std::string errors = "strict";
};

// The argument of join(), as an exact list or tuple.
Result<Owned> parts_to_join(Thread& thread, Value iterable);

// Through __index__. `what` is the subject of the complaint about a value out of range.
Result<uint8_t> to_byte(Thread& thread, Value value, const char* what = "byte");

// Bytes know only ASCII's letters, digits and six spaces.
PYCORE_INLINE uint16_t traits_in(bool in_text, CodePoint unit) {
    if (in_text)
        return unicode::traits_of(unit);
    return unit >= 0x80 || (unit >= 0x1c && unit <= 0x1f) ? 0 : unicode::latin1_traits[unit];
}

void fill_shared_slots(Slots& slots);
Result<bool> string_contains(Thread& thread, Value self, Value item);
Result<Owned> iterate_string(Thread& thread, Value self);
Result<Ref<Tuple>> string_new_arguments(Thread& thread, Value self);

// The repr, between `prefix` and `suffix`.
Result<Ref<Str>> quote(Thread& thread, Value string, std::string_view prefix, std::string_view suffix);

Result<void> install_str(Thread& thread);
Result<void> install_bytes(Thread& thread);
Result<void> install_bytearray(Thread& thread);

}  // namespace pycore::builtins

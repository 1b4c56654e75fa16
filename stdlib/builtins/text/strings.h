// What str, bytes and bytearray have in common. A "string" here is any of the three.
//
// Python code can resize a bytearray. So a method converts its arguments first, and only then takes a view of `self`.
#pragma once

#include "pycore/api.h"
#include "pycore/semantics.h"
#include "pycore/short_strings.h"
#include "pycore/text_view.h"
#include "pycore/unicode.h"

namespace pycore::builtins {

PYCORE_INLINE bool is_text(Value string) { return string.object().kind == Kind::Str; }
PYCORE_INLINE std::string_view bytes_of(Value binary) {
    return binary.object().kind == Kind::ByteArray ? binary.as<ByteArray>().view() : binary.as<Bytes>().view();
}
// Whether its letters and spaces are Unicode's, and not only ASCII's.
PYCORE_INLINE bool is_unicode(Value string) { return is_text(string) && !holds_bytes(string.object()); }
inline bool is_unicode_text(Value any) { return any.is_object() && is_unicode(any); }
PYCORE_INLINE TextView view_of(Value string) {
    return is_text(string) ? TextView{string.as<Str>()} : TextView{bytes_of(string)};
}

// These make strings of the built-in type that `model` is an instance of.

Result<Owned> part_of_binary(Thread& thread, Value model, Index start, Index stop);
PYCORE_INLINE Result<Owned> part_of(Thread& thread, Value model, Index start, Index stop) {
    if (!is_text(model))
        return part_of_binary(thread, model, start, stop);
    const Str& text = model.as<Str>();
    if (text.is_ascii() && stop - start != text.length())
        return make_ascii_str(thread, text.data() + start, stop - start);
    return text.substring(thread, start, stop);
}
inline Result<Owned> copy_of(Thread& thread, Value model) { return part_of(thread, model, 0, view_of(model).length); }

// A string whose length is known, and whose contents are yet to be written.
struct Draft {
    // `ceiling` must be that of the contents, unless they are then narrowed.
    PYCORE_INLINE static Result<Draft> like(Thread& thread, Value model, Index length, CodePoint ceiling) {
        if (is_text(model) && ceiling <= 0xff && length > 0) [[likely]] {
            Ref<Str> text = TRY(allocate_narrow_str(thread, length, ceiling <= 0x7f));
            uint8_t* start = text->data();
            return Draft{std::move(text), start, 1};
        }
        Owned string = TRY(allocate_like(thread, model, length, ceiling));
        TextView view = view_of(string);
        return Draft{std::move(string), const_cast<uint8_t*>(view.data), view.width};
    }

    PYCORE_INLINE void write(TextView text) {
        if (text.width == width) [[likely]]
            copy_bytes(at, text.data, text.length * width);
        else
            TextWriter{at, width}.write(text);
        at += text.length * width;
    }
    PYCORE_INLINE void fill(CodePoint unit, Index count) {
        if (count > 0)
            TextWriter{std::exchange(at, at + count * width), width}.fill(unit, count);
    }
    PYCORE_INLINE Result<Owned> finish() { return std::move(string); }
    PYCORE_INLINE Result<Owned> finish_narrowed(Thread& thread) {
        if (!is_text(string) || string.as<Str>().is_ascii())
            return finish();
        return narrowed(thread, string.as<Str>());
    }

    Owned string;
    uint8_t* at = nullptr;
    unsigned width = 1;

    static Result<Owned> allocate_like(Thread& thread, Value model, Index length, CodePoint ceiling);
    static Result<Ref<Str>> narrowed(Thread& thread, const Str& text);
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
    ~Operand() {
        if (pinned_)
            --pinned_->exports;
    }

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
    PYCORE_INLINE Result<TextView> read_bytes(Thread& thread, Value value) {
        if (value.is_exact<Bytes>())
            return TextView{value.as<Bytes>().view()};
        if (value.is_exact<ByteArray>() && !pinned_) {
            pinned_ = value.as<ByteArray>();
            ++pinned_->exports;
            return TextView{pinned_->view()};
        }
        TRY(hold(thread, value));
        return TextView{buffer_->view()};
    }
    PYCORE_INLINE Result<TextView> read_bytes_or_byte(Thread& thread, Value value) {
        if (has_buffer(thread, value))
            return read_bytes(thread, value);
        TRY(hold_byte(thread, value));
        return TextView{&byte_, 1, 1};
    }

private:
    Result<void> hold(Thread& thread, Value value);
    Result<void> hold_byte(Thread& thread, Value value);

    std::optional<Buffer> buffer_;
    Ref<ByteArray> pinned_;
    char byte_ = 0;
};

// The `encoding` and `errors` arguments, either of which may be empty.
class CodecChoice {
public:
    PYCORE_INLINE Result<void> read(Thread& thread, const Argument& given_encoding, const Argument& given_errors) {
        TRY(read_name(thread, given_encoding, encoding, converted_[0]));
        return read_name(thread, given_errors, errors, converted_[1]);
    }

    std::string_view encoding = "utf-8";
    std::string_view errors = "strict";

private:
    PYCORE_INLINE static Result<void> read_name(Thread& thread, const Argument& given, std::string_view& name,
                                                Ref<Bytes>& converted) {
        const auto* text = given.value.as_if<Str>();
        if (text && (text->equals("strict") || text->equals("utf-8") ||
                     (text->is_ascii() && std::strlen(text->data<char>()) == text->bytes().size())))
            name = text->bytes();
        else if (given.value)
            name = (converted = TRY(convert_name(thread, given)))->view();
        return {};
    }
    static Result<Ref<Bytes>> convert_name(Thread& thread, const Argument& given);

    Ref<Bytes> converted_[2];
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

// traits_in() for each unit below 256.
const uint16_t* narrow_traits(bool in_text);

PYCORE_INLINE bool is_space_in(bool in_text, CodePoint unit) {
    return unit - U'!' > U'~' - U'!' && (traits_in(in_text, unit) & unicode::Space);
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

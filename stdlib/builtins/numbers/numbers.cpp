#include "numbers.h"

#include "../families.h"
#include "pycore/unicode.h"

namespace pycore::builtins {

Result<bool> NumberText::read(Thread& thread, Value source) {
    const Str* text = source.as_if<Str>();
    if (!text) {
        if (!has_buffer(thread, source))
            return false;
        Result<Buffer> buffer = Buffer::of(thread, source);
        if (buffer.failed()) {
            thread.take_exception();
            return false;
        }
        buffer_ = std::move(buffer).take();
        view_ = buffer_.view();
    } else if (text->is_ascii()) {
        view_ = text->bytes();
    } else {
        for (Index at = 0; at < text->length(); ++at) {
            CodePoint character = (*text)[at];
            int digit = unicode::decimal_value(character);
            translated_ += static_cast<char>(character < 128                ? character
                                             : unicode::is_space(character) ? ' '
                                             : digit >= 0                   ? '0' + digit
                                                                            : '?');
        }
        view_ = translated_;
    }
    return true;
}

Result<void> install_number_types(Thread& thread) {
    TRY(install_type(thread, Kind::Int, int_spec));
    TRY(install_type(thread, Kind::Bool, bool_spec));
    TRY(install_type(thread, Kind::Float, float_spec));
    return install_type(thread, Kind::Complex, complex_spec);
}

Result<void> add_number_names(Thread& thread, Module& module) {
    for (Kind kind : {Kind::Bool, Kind::Complex, Kind::Float, Kind::Int})
        TRY(module.add_type(thread, thread.type(kind)));
    return {};
}

}  // namespace pycore::builtins

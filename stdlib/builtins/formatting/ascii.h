// Short cuts for the short ASCII texts that numbers become.
#pragma once

#include <charconv>

#include "pycore/text_view.h"

namespace pycore::builtins {

inline Result<Ref<Str>> ascii_str(Thread& thread, std::string_view ascii) {
    return make_str(thread, {ascii.data(), std::ssize(ascii), 1, true});
}

// A machine integer's sign and digits.
class Digits {
public:
    explicit Digits(int64_t number, int base = 10)
        : end_{base == 10 ? std::to_chars(text_, std::end(text_), number).ptr
                          : std::to_chars(text_, std::end(text_), number, base).ptr} {}
    Digits(const Digits&) = delete;
    operator std::string_view() const { return {text_, end_}; }

private:
    char text_[66];
    char* end_;
};

}  // namespace pycore::builtins

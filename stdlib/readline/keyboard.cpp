#include "keyboard.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>

#include "pycore/system_calls.h"

namespace pycore::line_editing {
namespace {

constexpr std::string_view paste_start = "\033[200~";
constexpr std::string_view paste_end = "\033[201~";
constexpr char quote_next = 'V' & 0x1f;

bool is_more_coming() {
    constexpr int patience_milliseconds = 50;
    pollfd input{STDIN_FILENO, POLLIN, 0};
    return poll(&input, 1, patience_milliseconds) > 0;
}

bool read_into(Thread& thread, std::string& text) {
    char byte = 0;
    Result<ssize_t> count = blocking_call(thread, [&] { return read(STDIN_FILENO, &byte, 1); });
    if (count.failed() || count.value() <= 0)
        return false;
    text += byte;
    return true;
}

}  // namespace

std::optional<char> Keyboard::next(Thread& thread) {
    while (pasted().empty() && typed_.empty()) {
        if (!read_keys(thread))
            return {};
    }
    if (pasted().empty()) {
        char byte = typed_.front();
        typed_.erase(0, 1);
        return byte;
    }
    // A pasted tab is text, and must not start a completion.
    is_quoting_ = !is_quoting_ && pasted().front() == '\t';
    return is_quoting_ ? quote_next : paste_[position_++];
}

bool Keyboard::read_keys(Thread& thread) {
    do {
        if (!read_into(thread, typed_))
            return false;
        if (typed_ == paste_start)
            return read_paste(thread);
    } while (paste_start.starts_with(typed_) && is_more_coming());
    return true;
}

bool Keyboard::read_paste(Thread& thread) {
    typed_.clear();
    std::string text;
    while (!text.ends_with(paste_end)) {
        if (!read_into(thread, text))
            return false;
    }
    text.resize(text.size() - paste_end.size());
    std::ranges::replace(text, '\r', '\n');
    paste_ = std::move(text);
    position_ = 0;
    return true;
}

}  // namespace pycore::line_editing

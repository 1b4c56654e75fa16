// What the `regex-re2` plugin offers. It is a library of its own, since most programs never need it.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace pycore::sre {

// A pattern over bytes that is matched in linear time.
class Automaton {
public:
    enum class Anchoring { None, Start, Both };

    virtual ~Automaton() = default;
    // Where the leftmost match at or after `from` starts. Anchors see the whole text.
    virtual std::optional<size_t> first_start(std::string_view text, size_t from) const = 0;
    virtual bool has_match(std::string_view text, size_t from, Anchoring anchoring) const = 0;
};

struct LinearEngine {
    static constexpr std::string_view interface = "linear regular expressions";

    // The source is in RE2's syntax. Gives null if it is too large.
    std::unique_ptr<Automaton> (*compile)(const std::string& source);
};

}  // namespace pycore::sre

#include <re2/re2.h>

#include "linear_engine.h"
#include "pycore/plugin.h"

namespace pycore::sre {
namespace {

// RE2 cannot be interrupted, and its worst case is the product of this and the length of the text.
constexpr int largest_program = 4000;

RE2::Options byte_options() {
    RE2::Options options{RE2::Latin1};
    options.set_log_errors(false);
    return options;
}

class Re2Automaton final : public Automaton {
public:
    explicit Re2Automaton(const std::string& source) : pattern_{source, byte_options()} {}

    bool is_usable() const { return pattern_.ok() && pattern_.ProgramSize() <= largest_program; }

    std::optional<size_t> first_start(std::string_view text, size_t from) const override {
        re2::StringPiece found;
        if (!pattern_.Match({text.data(), text.size()}, from, text.size(), RE2::UNANCHORED, &found, 1))
            return std::nullopt;
        return found.data() - text.data();
    }

    bool has_match(std::string_view text, size_t from, Anchoring anchoring) const override {
        constexpr RE2::Anchor anchors[] = {RE2::UNANCHORED, RE2::ANCHOR_START, RE2::ANCHOR_BOTH};
        return pattern_.Match({text.data(), text.size()}, from, text.size(), anchors[static_cast<int>(anchoring)],
                              nullptr, 0);
    }

private:
    RE2 pattern_;
};

std::unique_ptr<Automaton> compile(const std::string& source) {
    auto automaton = std::make_unique<Re2Automaton>(source);
    return automaton->is_usable() ? std::move(automaton) : nullptr;
}

constexpr LinearEngine engine{compile};

Result<void> install(Registry& registry) {
    registry.offer(LinearEngine::interface, &engine);
    return {};
}

}  // namespace
}  // namespace pycore::sre

PYCORE_PLUGIN(.name = "re2", .summary = "Finds where regular expressions can match, in linear time.",
              .install = pycore::sre::install)

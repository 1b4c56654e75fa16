#include "pycore/spelling.h"

namespace pycore {

const Str* closest_spelling(const Str& misspelt, Values candidates) {
    constexpr size_t most_candidates = 750;
    if (candidates.size() >= most_candidates)
        return nullptr;
    std::vector<std::string> texts;
    for (Value candidate : candidates)
        texts.push_back(candidate.as<Str>().utf8());
    std::vector<std::string_view> views{texts.begin(), texts.end()};
    const std::string_view* closest = closest_spelling(misspelt.utf8(), views);
    return closest ? &candidates[closest - views.data()].as<Str>() : nullptr;
}

}  // namespace pycore

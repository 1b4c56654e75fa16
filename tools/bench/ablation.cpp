#include "ablation.h"

#include <absl/strings/str_split.h>

namespace pycore::tools {

std::vector<Contender> ablations_of(const Contender& baseline, const std::string& listing) {
    std::vector<Contender> contenders{baseline};
    Contender without_any{"without any", concatenate(baseline.command, {"--passes", "none"}), baseline.build};
    for (absl::string_view line : absl::StrSplit(listing, '\n', absl::SkipEmpty())) {
        Command fields = absl::StrSplit(line, '\t');
        Command options{fields.begin() + 1, fields.end()};
        contenders.push_back({"without " + fields.front(), concatenate(baseline.command, options), baseline.build});
        if (!options.empty() && options.front() != "--passes")
            without_any.command = concatenate(without_any.command, options);
    }
    if (contenders.size() > 2)
        contenders.push_back(without_any);
    return contenders;
}

}  // namespace pycore::tools

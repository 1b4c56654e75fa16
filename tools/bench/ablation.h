#pragma once

#include "measurement.h"

namespace pycore::tools {

// The baseline, then the baseline without each optimisation, then without any.
// `listing` is what `pycore plugins --ablations` prints for the baseline's variant.
std::vector<Contender> ablations_of(const Contender& baseline, const std::string& listing);

}  // namespace pycore::tools

// What `pycore bench` times.
#pragma once

#include <absl/status/statusor.h>

#include "measurement.h"

namespace pycore::tools {

struct WorkloadChoice {
    int runs = 5;
    int scale = 1;
    std::string packages;
    bool portable = false;
    bool startup = false;
    bool startup_only = false;
    bool compile_lib = false;
};

// Each name is a group, a bundled program or a path. With none, it is the language group.
absl::StatusOr<std::vector<Workload>> choose_workloads(const WorkloadChoice& choice, std::vector<std::string> names);

}  // namespace pycore::tools

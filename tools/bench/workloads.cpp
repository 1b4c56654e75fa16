#include "workloads.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include <algorithm>

#include "../support/files.h"
#include "../support/installation.h"
#include "pycore/suggestions.h"

namespace pycore::tools {
namespace {

// Start-up is short and noisy, so it gets more rounds.
constexpr int startup_rounds_factor = 10;
// In the docstring of a program that is valid in both dialects.
constexpr const char* portable_mark = "Also runs on 2.7.";

// The arguments are a program and a count. It runs on any Python from 2.7 on.
constexpr const char* repeater = R"(import os, sys
def start(path, count):
    sys.argv, sys.path[0] = [path], os.path.dirname(path)
    with open(path, "rb") as file:
        exec(compile(file.read(), path, "exec"), globals())
    for _ in range(int(count) - 1):
        main()
start(*sys.argv[1:])
)";

constexpr const char* lib_compiler = R"(import os, sys, warnings
warnings.simplefilter("ignore")
for folder, folders, names in os.walk(sys.argv[1], followlinks=True):
    folders[:] = [name for name in folders if name not in ("test", "site-packages", "__pycache__")]
    for name in names:
        if name.endswith(".py"):
            with open(os.path.join(folder, name), "rb") as file:
                compile(file.read(), name, "exec")
)";

fs::path package_programs_folder() { return library_benchmark_folder() / "packages"; }

bool is_in(const fs::path& program, const fs::path& folder) {
    std::error_code error;
    return fs::equivalent(program.parent_path(), folder, error);
}

std::string group_of(const fs::path& program) {
    if (is_in(program, benchmark_folder()))
        return "language";
    return is_in(program, library_benchmark_folder()) || is_in(program, package_programs_folder()) ? "library"
                                                                                                   : "programs";
}

std::string path_of(const std::string& name) {
    if (name == "language" || name == "library")
        return name == "language" ? benchmark_folder() : library_benchmark_folder();
    if (std::error_code error; fs::exists(name, error))
        return name;
    for (const fs::path& folder : {benchmark_folder(), library_benchmark_folder(), package_programs_folder()}) {
        if (is_file(folder / (name + ".py")))
            return folder / (name + ".py");
    }
    return name;
}

absl::Status unknown_benchmark(const std::string& name) {
    std::vector<std::string> known{"language", "library"};
    for (const fs::path& program :
         find_programs({benchmark_folder(), library_benchmark_folder()}).value_or(std::vector<fs::path>{}))
        known.push_back(program.stem());
    return absl::NotFoundError("there is no file or benchmark '" + name + "'" +
                               suggestion_for(name, std::vector<std::string_view>{known.begin(), known.end()}));
}

absl::StatusOr<Workload> compiling_lib(int runs) {
    ProcessResult lib = run_process({{pycore_executable(), "-c", "import os; print(os.path.dirname(os.__file__))"}});
    if (!lib.succeeded())
        return absl::NotFoundError("cannot find Lib: " + lib.describe_ending());
    return Workload{
        "(compiling Lib)", {"-c", lib_compiler, std::string{absl::StripAsciiWhitespace(lib.out)}}, runs, ""};
}

Workload running(const fs::path& program, const WorkloadChoice& choice) {
    Workload workload{program.stem(), {program}, choice.runs, group_of(program), program};
    if (choice.scale > 1)
        workload.arguments = {"-c", repeater, program, std::to_string(choice.scale)};
    if (!choice.packages.empty() && (workload.group == "programs" || is_in(program, package_programs_folder())))
        workload.launcher = {"env", "PYTHONPATH=" + fs::absolute(choice.packages).string()};
    return workload;
}

}  // namespace

absl::StatusOr<std::vector<Workload>> choose_workloads(const WorkloadChoice& choice, std::vector<std::string> names) {
    std::vector<Workload> workloads;
    if (choice.startup || choice.startup_only) {
        int rounds = choice.runs * startup_rounds_factor;
        workloads.push_back({"(start-up)", {"-c", "pass"}, rounds, ""});
        if (!choice.portable)
            workloads.push_back({"(four imports)", {"-c", "import json, re, argparse, dataclasses"}, rounds, ""});
    }
    if (choice.compile_lib) {
        absl::StatusOr<Workload> compiling = compiling_lib(choice.runs);
        if (!compiling.ok())
            return compiling.status();
        workloads.push_back(*compiling);
    }
    if (choice.startup_only)
        return workloads;

    if (names.empty())
        names.emplace_back("language");
    std::ranges::transform(names, names.begin(), path_of);
    for (const std::string& name : names) {
        if (std::error_code error; !fs::exists(name, error))
            return unknown_benchmark(name);
    }
    absl::StatusOr<std::vector<fs::path>> programs = find_programs(names);
    if (!programs.ok())
        return programs.status();
    std::ranges::sort(*programs, {}, [](const fs::path& program) { return std::pair{group_of(program), program}; });
    for (const fs::path& program : *programs) {
        if (choice.packages.empty() && is_in(program, package_programs_folder())) {
            if (std::ranges::count(names, (package_programs_folder() / program.filename()).string()) > 0)
                return absl::InvalidArgumentError(program.stem().string() + " needs --packages");
        } else if (!choice.portable || absl::StrContains(read_file(program).value_or(""), portable_mark)) {
            workloads.push_back(running(program, choice));
        }
    }
    return workloads;
}

}  // namespace pycore::tools

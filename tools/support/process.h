// Runs a child in a process group of its own, with a time limit, and collects what it printed and used.
#pragma once

#include <absl/status/status.h>

#include <filesystem>
#include <string>
#include <vector>

namespace pycore::tools {

using Command = std::vector<std::string>;

struct ProcessRequest {
    Command command;
    std::filesystem::path directory = {};  // Empty for ours.
    double time_limit_seconds = 60;
};

enum class Ending { exited, signalled, timed_out, too_much_output, interrupted, not_started };

struct ProcessResult {
    Ending ending = Ending::not_started;
    int code = 0;  // The exit code, the signal, or errno when not started.
    std::string out;
    std::string err;
    double seconds = 0;
    long peak_kilobytes = 0;

    bool succeeded() const { return ending == Ending::exited && code == 0; }
    std::string describe_ending() const;
};

// Points into the command, and ends with null, as exec and getopt want.
std::vector<char*> argument_vector(Command& command);

// Replaces this process with the command, so it returns only if that fails.
absl::Status become(Command command);

// Safe to call from several threads. Nothing in the child's group outlives the call.
ProcessResult run_process(const ProcessRequest& request);

// Children are outside the terminal's process group, so Ctrl-C reaches them only through us.
void stop_children_on_interrupt();
bool was_interrupted();
constexpr int exit_interrupted = 130;

// Removes the user's Python settings and locale from our environment, so that children behave alike everywhere.
void neutralise_environment();

inline Command concatenate(Command command, const Command& more) {
    command.insert(command.end(), more.begin(), more.end());
    return command;
}

}  // namespace pycore::tools

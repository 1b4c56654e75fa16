#include "process.h"

#include <absl/strings/str_format.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstring>

namespace pycore::tools {
namespace {

using Clock = std::chrono::steady_clock;
constexpr size_t output_limit = size_t{64} << 20;
std::atomic<bool> interrupted{false};

double seconds_since(Clock::time_point start) { return std::chrono::duration<double>(Clock::now() - start).count(); }

class Descriptor {
public:
    explicit Descriptor(int number = -1) : number_{number} {}
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() { reset(); }

    int get() const { return number_; }
    void reset(int number = -1) {
        if (number_ >= 0)
            close(number_);
        number_ = number;
    }

private:
    int number_;
};

struct Pipe {
    Descriptor reader;
    Descriptor writer;

    bool open() {
        int ends[2];
        if (pipe2(ends, O_CLOEXEC) != 0)
            return false;
        reader.reset(ends[0]);
        writer.reset(ends[1]);
        return fcntl(ends[0], F_SETFL, O_NONBLOCK) == 0;
    }

    void drain_into(std::string& text) {
        std::array<char, 16384> buffer;
        while (reader.get() >= 0 && text.size() <= output_limit) {
            ssize_t count = read(reader.get(), buffer.data(), buffer.size());
            if (count < 0)
                return;
            if (count == 0)
                reader.reset();
            text.append(buffer.data(), static_cast<size_t>(count));
        }
    }
};

// Runs between fork and exec, so it must not allocate. If it cannot start the program, errno goes to `failure`.
[[noreturn]] void start_child(char* const* arguments, const char* directory, int out, int err, int failure) {
    setpgid(0, 0);
    // A shell's background jobs inherit ignored signals, and programs can see that.
    signal(SIGINT, SIG_DFL);
    signal(SIGPIPE, SIG_DFL);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(out, STDOUT_FILENO);
    dup2(err, STDERR_FILENO);
    if (*directory == '\0' || chdir(directory) == 0)
        execvp(arguments[0], arguments);
    int error = errno;
    std::ignore = write(failure, &error, sizeof error);
    _exit(127);
}

// Leaves the child unreaped, so that its number still names its process group.
bool has_ended(pid_t child) {
    siginfo_t info{};
    return waitid(P_PID, static_cast<id_t>(child), &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

Ending supervise(pid_t child, Pipe& out, Pipe& err, double time_limit, ProcessResult& result) {
    Clock::time_point start = Clock::now();
    Descriptor exit_notice{static_cast<int>(syscall(SYS_pidfd_open, child, 0))};
    while (!has_ended(child)) {
        if (interrupted)
            return Ending::interrupted;
        if (seconds_since(start) > time_limit)
            return Ending::timed_out;
        if (result.out.size() > output_limit || result.err.size() > output_limit)
            return Ending::too_much_output;
        pollfd events[] = {
            {out.reader.get(), POLLIN, 0}, {err.reader.get(), POLLIN, 0}, {exit_notice.get(), POLLIN, 0}};
        // Without pidfds, closed pipes are the sign that the end is near; look often then, to keep times exact.
        bool ending_unannounced = exit_notice.get() < 0 && out.reader.get() < 0 && err.reader.get() < 0;
        timespec pause{0, ending_unannounced ? 50'000 : 50'000'000};
        ppoll(events, std::size(events), &pause, nullptr);
        out.drain_into(result.out);
        err.drain_into(result.err);
    }
    return Ending::exited;
}

}  // namespace

std::string ProcessResult::describe_ending() const {
    switch (ending) {
    case Ending::exited:
        return absl::StrFormat("exit code %d", code);
    case Ending::signalled:
        return absl::StrFormat("killed by signal %d (%s)", code, strsignal(code));
    case Ending::timed_out:
        return absl::StrFormat("timed out after %.1f s", seconds);
    case Ending::too_much_output:
        return absl::StrFormat("printed more than %d MiB", output_limit >> 20);
    case Ending::interrupted:
        return "interrupted";
    case Ending::not_started:
        break;
    }
    return absl::StrFormat("could not start: %s", std::strerror(code));
}

std::vector<char*> argument_vector(Command& command) {
    std::vector<char*> arguments;
    for (std::string& word : command)
        arguments.push_back(word.data());
    arguments.push_back(nullptr);
    return arguments;
}

absl::Status become(Command command) {
    execvp(command[0].c_str(), argument_vector(command).data());
    return absl::ErrnoToStatus(errno, "cannot run " + command[0]);
}

ProcessResult run_process(const ProcessRequest& request) {
    Command words = request.command;
    std::vector<char*> arguments = argument_vector(words);

    ProcessResult result;
    Pipe out, err, failure;
    bool piped = out.open() && err.open() && failure.open();
    Clock::time_point start = Clock::now();
    // Not posix_spawn: its child shares our memory until exec, and Linux would count that in the child's peak.
    pid_t child = piped ? fork() : -1;
    if (child < 0) {
        result.code = errno;
        return result;
    }
    if (child == 0)
        start_child(arguments.data(), request.directory.c_str(), out.writer.get(), err.writer.get(),
                    failure.writer.get());
    setpgid(child, child);  // Either side may run first.
    out.writer.reset();
    err.writer.reset();

    result.ending = supervise(child, out, err, request.time_limit_seconds, result);
    result.seconds = seconds_since(start);
    kill(-child, SIGKILL);
    int status = 0;
    rusage usage{};
    wait4(child, &status, 0, &usage);
    out.drain_into(result.out);
    err.drain_into(result.err);
    result.peak_kilobytes = usage.ru_maxrss;
    if (read(failure.reader.get(), &result.code, sizeof result.code) > 0) {
        result.ending = Ending::not_started;
    } else if (result.ending == Ending::exited) {
        result.ending = WIFSIGNALED(status) ? Ending::signalled : Ending::exited;
        result.code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    }
    return result;
}

void stop_children_on_interrupt() {
    for (int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE})
        std::signal(number, [](int) { interrupted = true; });
}

bool was_interrupted() { return interrupted; }

void neutralise_environment() {
    std::vector<std::string> names;
    for (char** entry = environ; *entry; ++entry) {
        std::string_view text = *entry;
        if (text.starts_with("PYTHON") || text.starts_with("FORCE_COLOR="))
            names.emplace_back(text.substr(0, text.find('=')));
    }
    for (const std::string& name : names)
        unsetenv(name.c_str());
    setenv("LC_ALL", "C.UTF-8", 1);
    setenv("TZ", "UTC", 1);
}

}  // namespace pycore::tools

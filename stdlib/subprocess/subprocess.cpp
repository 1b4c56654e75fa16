// _posixsubprocess: fork and exec for the subprocess module.
//
// Another thread may hold the allocator's lock at the fork, so the parent prepares everything, and the child makes
// only system calls. If one fails, the child writes "ExceptionName:errno in hex:detail" to a pipe that exec closes.
#include <fcntl.h>
#include <grp.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <climits>
#include <csignal>

#include "pycore/api.h"
#include "pycore/interpreter.h"
#include "pycore/processes.h"
#include "pycore/system_calls.h"

namespace pycore {
namespace {

class Child {
public:
    [[noreturn]] void run(Thread& thread) {
        if (!arrange_descriptors())
            fail("noexec");
        if (folder && chdir(folder->c_str()) != 0)
            fail("noexec:chdir");
        if (!arrange_process())
            fail("noexec");
        if (!preparation.is_none() && call(thread, preparation).failed())
            report("SubprocessError:", 0, "Exception occurred in preexec_fn.");
        if (closes_others)
            close_others();
        execute();
    }

    char** arguments = nullptr;
    char** environment = nullptr;  // Null: the parent's.
    StringArray programs;
    std::optional<std::string> folder;
    std::vector<int> kept;  // In order.
    bool closes_others = false;
    int standard[3] = {-1, -1, -1};  // What become descriptors 0, 1 and 2.
    std::array<int, 4> parent_ends{};
    int report_pipe = -1;
    bool restores_signals = false;
    bool starts_session = false;
    pid_t process_group = -1;
    std::optional<gid_t> group;
    std::optional<std::vector<gid_t>> extra_groups;
    std::optional<uid_t> user;
    int mask = -1;
    Value preparation;

private:
    bool arrange_descriptors() {
        for (int descriptor : kept) {
            if (descriptor != report_pipe && fcntl(descriptor, F_SETFD, 0) < 0)
                return false;
        }
        for (int descriptor : parent_ends) {
            if (descriptor != -1 && close(descriptor) != 0)
                return false;
        }
        // A source that has the number of an earlier target must move out of its way first.
        for (int target = 0; target < 3; ++target) {
            int& source = standard[target];
            if (source >= 0 && source < target && (source = fcntl(source, F_DUPFD_CLOEXEC, 3)) < 0)
                return false;
        }
        for (int target = 0; target < 3; ++target) {
            int source = standard[target];
            if (source != -1 && (source == target ? fcntl(source, F_SETFD, 0) : dup2(source, target)) < 0)
                return false;
        }
        return true;
    }

    bool arrange_process() const {
        if (mask >= 0)
            umask(mask);
        if (restores_signals) {
            signal(SIGPIPE, SIG_DFL);
            signal(SIGXFSZ, SIG_DFL);
        }
        return (!starts_session || setsid() >= 0) && (process_group < 0 || setpgid(0, process_group) == 0) &&
               (!extra_groups || setgroups(extra_groups->size(), extra_groups->data()) == 0) &&
               (!group || setregid(*group, *group) == 0) && (!user || setreuid(*user, *user) == 0);
    }

    void close_others() const {
        int first = 3;
        for (int descriptor : kept) {
            close_descriptors(first, descriptor);
            first = std::max(first, descriptor + 1);
        }
        close_descriptors(first, INT_MAX);
    }

    // Reports the first error that is more telling than a missing file.
    [[noreturn]] void execute() {
        int telling = 0;
        errno = ENOENT;
        for (const std::string& program : programs.strings()) {
            execve(program.c_str(), arguments, environment ? environment : environ);
            if (telling == 0 && errno != ENOENT && errno != ENOTDIR)
                telling = errno;
        }
        report("OSError:", telling ? telling : errno, "");
    }

    [[noreturn]] void fail(std::string_view step) const { report("OSError:", errno, step); }

    [[noreturn]] void report(std::string_view kind, int error, std::string_view detail) const {
        char text[128];
        char* end = std::to_chars(std::copy(kind.begin(), kind.end(), text), text + 32, error, 16).ptr;
        *end++ = ':';
        end = std::copy(detail.begin(), detail.end(), end);
        [[maybe_unused]] ssize_t written = write(report_pipe, text, end - text);
        _exit(255);
    }
};

Result<std::vector<int>> read_kept(Thread& thread, const Tuple& given) {
    std::vector<int> kept;
    for (Value item : given) {
        int64_t descriptor = -1;
        if (!is_int(item) || !int_fits(item, descriptor) || descriptor <= (kept.empty() ? -1 : kept.back()) ||
            descriptor >= INT_MAX)
            return thread.raise(Exc::ValueError, "bad value(s) in fds_to_keep");
        kept.push_back(static_cast<int>(descriptor));
    }
    return kept;
}

Result<std::vector<gid_t>> read_groups(Thread& thread, Value given) {
    if (!given.is<List>())
        return thread.raise(Exc::TypeError, "setgroups argument must be a list");
    if (given.as<List>().length() > NGROUPS_MAX)
        return thread.raise(Exc::ValueError, "too many extra_groups");
    std::vector<gid_t> groups;
    for (Value item : given.as<List>().values()) {
        if (!is_int(item))
            return thread.raise(Exc::TypeError, "extra_groups must be integers");
        Result<id_t> group = to_id(thread, item, "gid");
        if (group.failed() && thread.catch_exception(Exc::OverflowError))
            return thread.raise(Exc::ValueError, "invalid group id");
        groups.push_back(TRY(std::move(group)));
    }
    return groups;
}

Result<pid_t> fork_exec(Thread& thread, Value given_arguments, Value programs, bool closes_others, const Tuple& kept,
                        std::optional<SystemString> folder, Value given_environment, int input, int input_end,
                        int output_end, int output, int error_end, int error, int report_end, int report_pipe,
                        bool restores_signals, bool starts_session, pid_t process_group, std::optional<GroupId> group,
                        Value extra_groups, std::optional<UserId> user, int mask, Value preparation, bool) {
    if (!preparation.is_none() && thread.interpreter.is_finalizing)
        return thread.raise(Exc::PythonFinalizationError, "preexec_fn not supported at interpreter shutdown");
    if (closes_others && report_pipe < 3)
        return thread.raise(Exc::ValueError, "errpipe_write must be >= 3");
    Child child{.folder = std::move(folder),
                .kept = TRY(read_kept(thread, kept)),
                .closes_others = closes_others,
                .standard = {input, output, error},
                .parent_ends = {input_end, output_end, error_end, report_end},
                .report_pipe = report_pipe,
                .restores_signals = restores_signals,
                .starts_session = starts_session,
                .process_group = process_group,
                .group = group,
                .user = user,
                .mask = mask,
                .preparation = preparation};
    StringArray arguments, environment;
    TRY(child.programs.add_all(thread, programs));
    if (!given_arguments.is_none())
        TRY(arguments.add_all(thread, given_arguments));
    child.arguments = arguments.pointers();
    if (!given_environment.is_none()) {
        TRY(environment.add_all(thread, given_environment));
        child.environment = environment.pointers();
    }
    if (!extra_groups.is_none())
        child.extra_groups = TRY(read_groups(thread, extra_groups));

    pid_t process = TRY(preparation.is_none() ? check_errno(thread, fork()) : fork_interpreter(thread));
    if (process == 0)
        child.run(thread);
    return process;
}

constexpr MethodDef functions[] = {
    method<"fork_exec(args, executable_list, close_fds, pass_fds, cwd, env, p2cread, p2cwrite, c2pread, c2pwrite, "
           "errread, "
           "errwrite, errpipe_read, errpipe_write, restore_signals, call_setsid, pgid_to_set, gid, extra_groups, uid, "
           "child_umask, preexec_fn, allow_vfork=False, /)",
           fork_exec>("Starts the first of the programs that can be run, and gives its process id."),
};

constexpr ModuleSpec subprocess_module{
    .name = "_posixsubprocess", .doc = "Starts programs for the subprocess module.", .functions = functions};

}  // namespace

PYCORE_MODULE(subprocess_module)

}  // namespace pycore

// Forking, signalling, waiting for and ending processes.
#include <pty.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/times.h>
#include <sys/wait.h>
#include <utmp.h>

#include <csignal>
#include <cstdlib>

#include "../shared/usage.h"
#include "posix.h"

namespace pycore::posix {
namespace {

constexpr const char* times_fields[] = {"user", "system", "children_user", "children_system", "elapsed"};
constexpr RecordSpec times_record{"posix.times_result", "The time that a process has used, in seconds.", times_fields};
constexpr const char* waitid_fields[] = {"si_pid", "si_uid", "si_signo", "si_status", "si_code"};
constexpr RecordSpec waitid_record{"posix.waitid_result", "What happened to a child process.", waitid_fields};

Result<pid_t> fork_process(Thread& thread, std::string_view function) {
    TRY(audit(thread, "os." + std::string{function}));
    pid_t child = TRY(fork_interpreter(thread));
    if (child != 0 && threads_of(thread.interpreter).size() > 1) {
        Ref<Str> message = TRY(format_str(
            thread, "This process (pid={}) is multi-threaded, use of {}() may lead to deadlocks in the child.",
            getpid(), function));
        // The child exists by now, so a warning that is an error must not hide its id.
        if (warn(thread, Exc::DeprecationWarning, message->utf8()).failed())
            thread.take_exception();
    }
    return child;
}

Result<Ref<Tuple>> fork_with_terminal(Thread& thread) {
    int controller = -1, terminal = -1;
    TRY(check_status(thread, openpty(&controller, &terminal, nullptr, nullptr, nullptr)));
    Result<pid_t> child = fork_process(thread, "forkpty");
    if (child.ok() && child.value() == 0) {
        close(controller);
        if (login_tty(terminal) != 0)
            _exit(EXIT_FAILURE);
        return pack(thread, 0, -1);
    }
    close(terminal);
    if (child.failed())
        close(controller);
    return pack(thread, TRY(std::move(child)), controller);
}

Result<void> register_at_fork(Thread& thread, Value before, Value in_child, Value in_parent) {
    if (!before && !in_child && !in_parent)
        return thread.raise(Exc::TypeError, "At least one argument is required.");
    ForkHooks& hooks = fork_hooks(thread);
    const struct {
        const char* name;
        Value hook;
        std::vector<Owned>& list;
    } given[] = {{"before", before, hooks.before},
                 {"after_in_child", in_child, hooks.in_child},
                 {"after_in_parent", in_parent, hooks.in_parent}};
    for (const auto& [name, hook, list] : given) {
        if (hook && !is_callable(thread, hook))
            return thread.raise(Exc::TypeError, "'{}' must be callable, not {}", name, *type_of(thread, hook).name);
    }
    for (const auto& [name, hook, list] : given) {
        if (hook)
            list.emplace_back(hook);
    }
    return {};
}

template <auto Send, FixedString Event>
Result<void> send_signal(Thread& thread, pid_t target, int number) {
    TRY(audit(thread, Event.view(), {Value::small_int(target), Value::small_int(number)}));
    TRY(check_status(thread, Send(target, number)));
    return check_signals(thread);
}

Result<Ref<Tuple>> wait_for(Thread& thread, pid_t wanted, int options) {
    int status = 0;
    pid_t child = TRY(checked_call(thread, [&] { return waitpid(wanted, &status, options); }));
    return pack(thread, child, status);
}

Result<Ref<Tuple>> wait_with_usage(Thread& thread, pid_t wanted, int options) {
    int status = 0;
    rusage usage{};
    pid_t child = TRY(checked_call(thread, [&] { return wait4(wanted, &status, options, &usage); }));
    Owned type = TRY(import_attr(thread, "resource", "struct_rusage"));
    return pack(thread, child, status, TRY(call(thread, type, usage_fields(thread, usage))));
}

Result<Owned> wait_for_change(Thread& thread, int kind, int id, int options) {
    siginfo_t change{};
    TRY(checked_call(thread, [&] { return waitid(static_cast<idtype_t>(kind), id, &change, options); }));
    if (change.si_pid == 0)
        return None;
    return record<waitid_record>(thread, change.si_pid, signed_id(change.si_uid), change.si_signo, change.si_status,
                                 change.si_code);
}

Result<int> exit_code(Thread& thread, int status) {
    if (WIFEXITED(status))
        return WEXITSTATUS(status);
    if (WIFSIGNALED(status))
        return -WTERMSIG(status);
    if (WIFSTOPPED(status))
        return thread.raise(Exc::ValueError, "process stopped by delivery of signal {}", WSTOPSIG(status));
    return thread.raise(Exc::ValueError, "unknown wait status: {}", status);
}

Result<int> run_shell(Thread& thread, const SystemString& command) {
    TRY(audit(thread, "os.system", {TRY(Bytes::from(thread, command))}));
    return (AllowThreads{thread}, system(command.c_str()));
}

Result<Owned> process_times(Thread& thread) {
    tms used;
    clock_t elapsed = times(&used);
    auto seconds = [rate = static_cast<double>(sysconf(_SC_CLK_TCK))](clock_t ticks) {
        return static_cast<double>(ticks) / rate;
    };
    return record<times_record>(thread, seconds(used.tms_utime), seconds(used.tms_stime), seconds(used.tms_cutime),
                                seconds(used.tms_cstime), seconds(elapsed));
}

Result<void> join_namespace(Thread& thread, Descriptor descriptor, int kinds) {
    return slow_action<setns, int, int>(thread, descriptor, kinds);
}

Result<long> open_process(Thread& thread, pid_t process, unsigned flags) {
    return check_errno(thread, syscall(SYS_pidfd_open, process, flags));
}

constexpr MethodDef functions[] = {
    method<"fork()", [](Thread& thread) { return fork_process(thread, "fork"); }>(
        "Copies the process. Gives the child's id, or in the child 0."),
    method<"forkpty()", fork_with_terminal>(
        "Forks a child with a new pseudo-terminal, and gives its id and the terminal."),
    method<"register_at_fork(*, before=<unset>, after_in_child=<unset>, after_in_parent=<unset>)", register_at_fork>(
        "Adds functions to be called around each fork."),
    method<"kill(pid, signal, /)", send_signal<kill, "os.kill">>("Sends a signal to a process."),
    method<"killpg(pgid, signal, /)", send_signal<killpg, "os.killpg">>("Sends a signal to a process group."),
    method<"wait()", [](Thread& thread) { return wait_for(thread, -1, 0); }>(
        "Waits for any child, and gives its id and status."),
    method<"waitpid(pid, options, /)", wait_for>("Waits for a child, and gives its id and status."),
    method<"wait3(options)", [](Thread& thread, int options) { return wait_with_usage(thread, -1, options); }>(
        "Waits for any child, and gives its id, status and use of resources."),
    method<"wait4(pid, options)", wait_with_usage>("Waits for a child, and gives its id, status and use of resources."),
    method<"waitid(idtype, id, options, /)", wait_for_change>("Waits for a child to change its state."),
    method<"waitstatus_to_exitcode(status)", exit_code>(
        "Gives the exit code, or minus the signal that ended the process."),
    method<"WCOREDUMP(status, /)", [](Thread&, int status) { return WCOREDUMP(status) != 0; }>(
        "Tells whether the process dumped core."),
    method<"WIFCONTINUED(status)", [](Thread&, int status) -> bool { return WIFCONTINUED(status); }>(
        "Tells whether the process was resumed."),
    method<"WIFSTOPPED(status)", [](Thread&, int status) -> bool { return WIFSTOPPED(status); }>(
        "Tells whether the process was stopped."),
    method<"WIFSIGNALED(status)", [](Thread&, int status) -> bool { return WIFSIGNALED(status); }>(
        "Tells whether a signal ended the process."),
    method<"WIFEXITED(status)", [](Thread&, int status) -> bool { return WIFEXITED(status); }>(
        "Tells whether the process exited."),
    method<"WEXITSTATUS(status)", [](Thread&, int status) { return WEXITSTATUS(status); }>("Gives the exit code."),
    method<"WTERMSIG(status)", [](Thread&, int status) { return WTERMSIG(status); }>(
        "Gives the signal that ended the process."),
    method<"WSTOPSIG(status)", [](Thread&, int status) { return WSTOPSIG(status); }>(
        "Gives the signal that stopped the process."),
    method<"system(command)", run_shell>("Runs a command in a shell, and gives its wait status."),
    method<"times()", process_times>("Gives the time that the process and its children have used."),
    method<"setns(fd, nstype=0)", join_namespace>("Moves this thread into the namespace that a descriptor refers to."),
    method<"unshare(flags)", slow_action<unshare, int>>("Stops sharing parts of this process's context."),
    method<"pidfd_open(pid, flags=0)", open_process>("Gives a descriptor that refers to a process."),
    method<"_exit(status)", [](Thread&, int status) { _exit(status); }>("Ends the process at once, with no clean-up."),
    method<"abort()", [](Thread&) { abort(); }>("Ends the process with SIGABRT."),
};

}  // namespace

Result<void> add_process_functions(Thread& thread, Module& module) {
    TRY(module.add_type(thread, *TRY(record_type<times_record>(thread))));
    TRY(module.add_type(thread, *TRY(record_type<waitid_record>(thread))));
    return add_functions(thread, module, functions);
}

}  // namespace pycore::posix

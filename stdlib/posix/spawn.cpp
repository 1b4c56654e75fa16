// Running another program: exec and posix_spawn.
#include <spawn.h>

#include <csignal>

#include "posix.h"

namespace pycore::posix {
namespace {

enum FileAction : uint8_t { Open, Close, Duplicate, CloseFrom };

bool is_list_or_tuple(Value value) { return value.is<List>() || value.is<Tuple>(); }

Result<StringArray> read_arguments(Thread& thread, const char* function, Value given) {
    bool is_execv = std::string_view{function} == "execv";
    std::string subject = std::string{function} + (is_execv ? "() arg 2" : ": argv");
    if (!is_list_or_tuple(given))
        return thread.raise(Exc::TypeError, "{} must be a tuple or list", subject);
    StringArray arguments;
    TRY(arguments.add_all(thread, given));
    if (arguments.strings().empty())
        return thread.raise(Exc::ValueError, "{} must not be empty", subject);
    if (arguments.strings()[0].empty())
        return thread.raise(Exc::ValueError, "{} first element cannot be empty", subject);
    return arguments;
}

Result<StringArray> read_environment(Thread& thread, const char* function, Value mapping) {
    if (!type_of(thread, mapping).slots.get_item)
        return thread.raise(Exc::TypeError, "{}: environment must be a mapping object", function);
    StringArray names, values, environment;
    TRY(names.add_all(thread, TRY(List::from_iterable(thread, TRY(call_method(thread, mapping, "keys"))))));
    TRY(values.add_all(thread, TRY(List::from_iterable(thread, TRY(call_method(thread, mapping, "values"))))));
    for (size_t at = 0; at < std::min(names.strings().size(), values.strings().size()); ++at) {
        const std::string& name = names.strings()[at];
        if (name.empty() || name.find('=', 1) != std::string::npos)
            return thread.raise(Exc::ValueError, "illegal environment variable name");
        environment.add(name + '=' + values.strings()[at]);
    }
    return environment;
}

Result<void> execute(Thread& thread, const Path& path, Value given) {
    StringArray arguments = TRY(read_arguments(thread, "execv", given));
    TRY(audit(thread, "os.exec", {path.object, given, None}));
    return check_status(thread, execv(path.c_str(), arguments.pointers()));
}

Result<void> execute_in(Thread& thread, const PathOrDescriptor& path, Value given, Value mapping) {
    StringArray arguments = TRY(read_arguments(thread, "execve", given));
    StringArray environment = TRY(read_environment(thread, "execve", mapping));
    TRY(audit(thread, "os.exec", {path.object, given, mapping}));
    return check_status(thread,
                        path.is_descriptor ? fexecve(path.descriptor, arguments.pointers(), environment.pointers())
                                           : execve(path.c_str(), arguments.pointers(), environment.pointers()),
                        path.object);
}

Result<sigset_t> read_signals(Thread& thread, Value iterable) {
    sigset_t signals;
    sigemptyset(&signals);
    Owned iterator = TRY(get_iterator(thread, iterable));
    while (Owned item = TRY(next_item(thread, iterator))) {
        Index number = TRY(to_clamped_index(thread, item));
        if (number <= 0 || number >= NSIG)
            return thread.raise(Exc::ValueError, "signal number {} out of range [1; {}]", number, NSIG - 1);
        sigaddset(&signals, static_cast<int>(number));
    }
    return signals;
}

class SpawnPlan {
public:
    explicit SpawnPlan(Thread& thread) : thread_{thread} {
        posix_spawn_file_actions_init(&actions);
        posix_spawnattr_init(&attributes);
    }
    SpawnPlan(const SpawnPlan&) = delete;
    ~SpawnPlan() {
        posix_spawn_file_actions_destroy(&actions);
        posix_spawnattr_destroy(&attributes);
    }

    Result<void> add_actions(Value given) {
        if (!is_iterable(thread_, given))
            return thread_.raise(Exc::TypeError, "file_actions must be a sequence or None");
        Ref<Tuple> all = TRY(Tuple::from_iterable(thread_, given));
        for (Value action : *all) {
            if (!action.is<Tuple>() || action.as<Tuple>().length() == 0)
                return thread_.raise(Exc::TypeError, "Each file_actions element must be a non-empty tuple");
            TRY(check(TRY(add_action(action.as<Tuple>()))));
        }
        return {};
    }

    Result<void> set_scheduler(Value given) {
        if (!given.is<Tuple>() || given.as<Tuple>().length() != 2)
            return thread_.raise(Exc::TypeError, "posix_spawn: scheduler must be a tuple or None");
        sched_param parameters{TRY(scheduling_priority(thread_, given.as<Tuple>()[1]))};
        if (!given.as<Tuple>()[0].is_none())
            TRY(use(POSIX_SPAWN_SETSCHEDULER,
                    posix_spawnattr_setschedpolicy(&attributes, TRY(number(given.as<Tuple>()[0])))));
        return use(POSIX_SPAWN_SETSCHEDPARAM, posix_spawnattr_setschedparam(&attributes, &parameters));
    }

    // Turns on a flag, given the outcome of setting the attribute that it enables.
    Result<void> use(int flag, int error = 0) {
        flags_ |= flag;
        TRY(check(error));
        return check(posix_spawnattr_setflags(&attributes, static_cast<short>(flags_)));
    }

    Result<int> number(Value given) { return convert<int>(thread_, given, {}); }

    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;

private:
    Result<void> check(int error) { return error ? raise_os_error(thread_, error) : Result<void>{}; }

    Result<int> add_action(const Tuple& action) {
        constexpr struct {
            const char* name;
            Index length;
        } forms[] = {{"An open", 5}, {"A close", 2}, {"A dup2", 3}, {"A closefrom", 2}};
        int kind = TRY(number(action[0]));
        if (kind < Open || kind > CloseFrom)
            return thread_.raise(Exc::TypeError, "Unknown file_actions identifier");
        if (action.length() != forms[kind].length)
            return thread_.raise(Exc::TypeError, "{} file_action tuple must have {} elements", forms[kind].name,
                                 forms[kind].length);
        int descriptor = TRY(number(action[1]));
        if (kind == Close)
            return posix_spawn_file_actions_addclose(&actions, descriptor);
        if (kind == CloseFrom)
            return posix_spawn_file_actions_addclosefrom_np(&actions, descriptor);
        if (kind == Duplicate)
            return posix_spawn_file_actions_adddup2(&actions, descriptor, TRY(number(action[2])));
        std::string path = TRY(to_system_path(thread_, action[2]));
        int flags = TRY(number(action[3]));
        return posix_spawn_file_actions_addopen(&actions, descriptor, path.c_str(), flags, TRY(number(action[4])));
    }

    Thread& thread_;
    int flags_ = 0;
};

template <auto Spawn, FixedString Name>
Result<pid_t> spawn(Thread& thread, const Path& path, Value given_arguments, Value mapping, Value actions, Value group,
                    bool resets_ids, bool starts_session, Value blocked, Value defaulted, Value scheduler) {
    StringArray arguments = TRY(read_arguments(thread, Name.text, given_arguments));
    StringArray environment = mapping.is_none() ? StringArray{} : TRY(read_environment(thread, Name.text, mapping));
    SpawnPlan plan{thread};
    if (!actions.is_none())
        TRY(plan.add_actions(actions));
    TRY(plan.use((resets_ids ? POSIX_SPAWN_RESETIDS : 0) | (starts_session ? POSIX_SPAWN_SETSID : 0)));
    if (group)
        TRY(plan.use(POSIX_SPAWN_SETPGROUP, posix_spawnattr_setpgroup(&plan.attributes, TRY(plan.number(group)))));
    if (blocked) {
        sigset_t signals = TRY(read_signals(thread, blocked));
        TRY(plan.use(POSIX_SPAWN_SETSIGMASK, posix_spawnattr_setsigmask(&plan.attributes, &signals)));
    }
    if (defaulted) {
        sigset_t signals = TRY(read_signals(thread, defaulted));
        TRY(plan.use(POSIX_SPAWN_SETSIGDEF, posix_spawnattr_setsigdefault(&plan.attributes, &signals)));
    }
    if (!scheduler.is_none())
        TRY(plan.set_scheduler(scheduler));
    TRY(audit(thread, "os.posix_spawn", {path.object, given_arguments, mapping}));
    pid_t child = 0;
    int error = Spawn(&child, path.c_str(), &plan.actions, &plan.attributes, arguments.pointers(),
                      mapping.is_none() ? environ : environment.pointers());
    return error ? raise_os_error(thread, error, path.object) : Result<pid_t>{child};
}

constexpr MethodDef functions[] = {
    method<"execv(path, argv, /)", execute>("Replaces the process with a program."),
    method<"execve(path, argv, env)", execute_in>("Replaces the process with a program that has that environment."),
    method<"posix_spawn(path, argv, env, /, *, file_actions=(), setpgroup=<unset>, resetids=False, setsid=False, "
           "setsigmask=<unset>, setsigdef=<unset>, scheduler=None)",
           spawn<posix_spawn, "posix_spawn">>("Starts a program, and gives its process id."),
    method<"posix_spawnp(path, argv, env, /, *, file_actions=(), setpgroup=<unset>, resetids=False, setsid=False, "
           "setsigmask=<unset>, setsigdef=<unset>, scheduler=None)",
           spawn<posix_spawnp, "posix_spawnp">>("Starts a program found on PATH, and gives its process id."),
};

constexpr Module::IntConstant constants[] = {{"POSIX_SPAWN_OPEN", Open},
                                             {"POSIX_SPAWN_CLOSE", Close},
                                             {"POSIX_SPAWN_DUP2", Duplicate},
                                             {"POSIX_SPAWN_CLOSEFROM", CloseFrom}};

}  // namespace

Result<void> add_spawn_functions(Thread& thread, Module& module) {
    TRY(module.add_ints(thread, constants));
    return add_functions(thread, module, functions);
}

}  // namespace pycore::posix

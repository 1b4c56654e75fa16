// What a process has used, and its limits.
#include <unistd.h>

#include "../shared/usage.h"
#include "pycore/api.h"
#include "pycore/records.h"
#include "pycore/system_calls.h"

namespace pycore {
namespace {

constexpr const char* usage_names[] = {"ru_utime",  "ru_stime",    "ru_maxrss", "ru_ixrss",   "ru_idrss",   "ru_isrss",
                                       "ru_minflt", "ru_majflt",   "ru_nswap",  "ru_inblock", "ru_oublock", "ru_msgsnd",
                                       "ru_msgrcv", "ru_nsignals", "ru_nvcsw",  "ru_nivcsw"};
constexpr RecordSpec usage_record{"resource.struct_rusage", "The resources that a process has used.", usage_names};

Result<Owned> get_usage(Thread& thread, int who) {
    rusage usage;
    if (getrusage(who, &usage) != 0)
        return thread.raise(Exc::ValueError, "invalid who parameter");
    return make_record(thread, *TRY(record_type<usage_record>(thread)), posix::usage_fields(thread, usage)->values());
}

Result<rlimit> read_limits(Thread& thread, Value given) {
    Ref<Tuple> pair = TRY(Tuple::from_iterable(thread, given));
    if (pair->length() != 2)
        return thread.raise(Exc::ValueError, "expected a tuple of 2 integers");
    auto soft = static_cast<rlim_t>(TRY(convert<int64_t>(thread, (*pair)[0], {})));
    return rlimit{soft, static_cast<rlim_t>(TRY(convert<int64_t>(thread, (*pair)[1], {})))};
}

// Gives the old limits. `given` is empty to keep them.
Result<Ref<Tuple>> exchange_limits(Thread& thread, pid_t process, int resource, Value given) {
    if (resource < 0 || resource >= RLIM_NLIMITS)
        return thread.raise(Exc::ValueError, "invalid resource specified");
    rlimit wanted = given ? TRY(read_limits(thread, given)) : rlimit{}, old;
    if (prlimit(process, static_cast<decltype(RLIMIT_CPU)>(resource), given ? &wanted : nullptr, &old) == 0)
        return pack(thread, static_cast<int64_t>(old.rlim_cur), static_cast<int64_t>(old.rlim_max));
    return errno == EINVAL ? thread.raise(Exc::ValueError, "current limit exceeds maximum limit")
                           : raise_os_error(thread, errno);
}

Result<Ref<Tuple>> get_limits(Thread& thread, int resource) { return exchange_limits(thread, 0, resource, {}); }

Result<void> set_limits(Thread& thread, int resource, Value limits) {
    TRY(audit(thread, "resource.setrlimit", {Value::small_int(resource), limits}));
    if (exchange_limits(thread, 0, resource, limits).ok())
        return {};
    return thread.catch_exception(Exc::PermissionError)
               ? thread.raise(Exc::ValueError, "not allowed to raise maximum limit")
               : Raised{};
}

Result<Ref<Tuple>> process_limits(Thread& thread, pid_t process, int resource, Value limits) {
    TRY(audit(thread, "resource.prlimit", {Value::small_int(process), Value::small_int(resource), limits}));
    return exchange_limits(thread, process, resource, limits.is_none() ? Value{} : limits);
}

constexpr MethodDef functions[] = {
    method<"getrusage(who, /)", get_usage>("Gives what the process, its children or the thread have used."),
    method<"getrlimit(resource, /)", get_limits>("Gives the soft and hard limits."),
    method<"setrlimit(resource, limits, /)", set_limits>("Sets the soft and hard limits."),
    method<"prlimit(pid, resource, limits=None, /)", process_limits>(
        "Gives a process's limits, and sets them if asked."),
    method<"getpagesize()", [](Thread&) { return getpagesize(); }>("Gives the size of a page of memory."),
};

constexpr Module::IntConstant constants[] = {
    SYSTEM_CONSTANT(RLIMIT_CORE),       SYSTEM_CONSTANT(RLIMIT_CPU),     SYSTEM_CONSTANT(RLIMIT_FSIZE),
    SYSTEM_CONSTANT(RLIMIT_DATA),       SYSTEM_CONSTANT(RLIMIT_STACK),   SYSTEM_CONSTANT(RLIMIT_NOFILE),
    SYSTEM_CONSTANT(RLIMIT_OFILE),      SYSTEM_CONSTANT(RLIMIT_AS),      SYSTEM_CONSTANT(RLIMIT_RSS),
    SYSTEM_CONSTANT(RLIMIT_NPROC),      SYSTEM_CONSTANT(RLIMIT_MEMLOCK), SYSTEM_CONSTANT(RLIMIT_MSGQUEUE),
    SYSTEM_CONSTANT(RLIMIT_NICE),       SYSTEM_CONSTANT(RLIMIT_RTPRIO),  SYSTEM_CONSTANT(RLIMIT_RTTIME),
    SYSTEM_CONSTANT(RLIMIT_SIGPENDING), SYSTEM_CONSTANT(RLIM_INFINITY),  SYSTEM_CONSTANT(RUSAGE_SELF),
    SYSTEM_CONSTANT(RUSAGE_CHILDREN),   SYSTEM_CONSTANT(RUSAGE_THREAD)};

Result<void> initialize(Thread& thread, Module& module) {
    TRY(module.add(thread, "error", thread.type(Exc::OSError)));
    TRY(module.add_type(thread, *TRY(record_type<usage_record>(thread))));
    return module.add_ints(thread, constants);
}

constexpr ModuleSpec resource_module{.name = "resource",
                                     .doc = "What a process has used, and its limits.",
                                     .functions = functions,
                                     .initialize = initialize};

}  // namespace

PYCORE_MODULE(resource_module)

}  // namespace pycore

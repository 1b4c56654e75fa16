// Priorities, scheduling policies and processors.
#include <sched.h>
#include <sys/resource.h>

#include <climits>
#include <cstdlib>

#include "posix.h"
#include "pycore/clock.h"
#include "pycore/interpreter.h"

namespace pycore::posix {
namespace {

constexpr const char* parameter_fields[] = {"sched_priority"};
constexpr RecordSpec parameter_record{"posix.sched_param", "The parameters of a scheduling policy.", parameter_fields};

Result<Owned> make_parameters(Thread& thread, Type&, Value priority) {
    return record<parameter_record>(thread, priority);
}
Ref<Tuple> reduce_parameters(Thread& thread, const Tuple& self) {
    return pack(thread, type_of(thread, self), pack(thread, self[0]));
}

constexpr MethodDef parameter_methods[] = {
    method<"__new__(cls, /, sched_priority)", make_parameters>("Makes the parameters from a priority."),
    method<"__reduce__(self, /)", reduce_parameters>("Gives what pickle and copy need to rebuild the object."),
};

// -1 is a valid priority, so only errno shows a failure.
template <auto Call, class... Parameters>
Result<int> priority_query(Thread& thread, Parameters... arguments) {
    errno = 0;
    int priority = Call(arguments...);
    return errno ? raise_os_error(thread, errno) : Result<int>{priority};
}

Result<Owned> get_parameters(Thread& thread, pid_t process) {
    sched_param parameters{};
    TRY(check_status(thread, sched_getparam(process, &parameters)));
    return record<parameter_record>(thread, parameters.sched_priority);
}

Result<void> set_parameters(Thread& thread, pid_t process, Value given) {
    sched_param parameters{TRY(scheduling_priority(thread, given))};
    return check_status(thread, sched_setparam(process, &parameters));
}

Result<void> set_policy(Thread& thread, pid_t process, int policy, Value given) {
    sched_param parameters{TRY(scheduling_priority(thread, given))};
    return check_status(thread, sched_setscheduler(process, policy, &parameters));
}

Result<double> time_slice(Thread& thread, pid_t process) {
    timespec interval;
    TRY(check_status(thread, sched_rr_get_interval(process, &interval)));
    return to_seconds(to_nanoseconds(interval));
}

// Room for more processors than a kernel can be built for.
struct ProcessorMask {
    static constexpr Index capacity = 16 * CPU_SETSIZE;
    cpu_set_t sets[capacity / CPU_SETSIZE]{};
};

Result<Ref<Set>> get_affinity(Thread& thread, pid_t process) {
    ProcessorMask mask;
    TRY(check_status(thread, sched_getaffinity(process, sizeof mask, mask.sets)));
    Ref<Set> processors = TRY(Set::from_iterable(thread, Kind::Set, Tuple::empty(thread)));
    for (Index processor = 0; processor < mask.capacity; ++processor) {
        if (CPU_ISSET_S(processor, sizeof mask, mask.sets))
            TRY(processors->add(thread, Value::small_int(processor)));
    }
    return processors;
}

Result<void> set_affinity(Thread& thread, pid_t process, Value processors) {
    ProcessorMask mask;
    Owned iterator = TRY(get_iterator(thread, processors));
    while (Owned item = TRY(next_item(thread, iterator))) {
        if (!is_int(item))
            return thread.raise(Exc::TypeError, "expected an iterator of ints, but iterator yielded {}",
                                Repr{type_of(thread, item)});
        Index processor = TRY(to_clamped_index(thread, item));
        if (processor < 0)
            return thread.raise(Exc::ValueError, "negative CPU number");
        if (processor >= INT_MAX)
            return thread.raise(Exc::OverflowError, "CPU number too large");
        CPU_SET_S(processor, sizeof mask, mask.sets);
    }
    return check_status(thread, sched_setaffinity(process, sizeof mask, mask.sets));
}

std::optional<long> processor_count(Thread& thread) {
    const Options& options = thread.interpreter.options();
    const char* variable = options.ignore_environment ? nullptr : getenv("PYTHON_CPU_COUNT");
    long count = atol(std::string{options.extra("cpu_count").value_or(variable ? variable : "")}.c_str());
    if (count <= 0)
        count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? std::optional{count} : std::nullopt;
}

constexpr MethodDef functions[] = {
    method<"nice(increment, /)", priority_query<nice, int>>("Adds to the process's niceness, and gives the result."),
    method<"getpriority(which, who)", priority_query<getpriority, int, int>>(
        "Gives the priority of a process, group or user."),
    method<"setpriority(which, who, priority)", action<setpriority, int, int, int>>(
        "Sets the priority of a process, group or user."),
    method<"sched_get_priority_min(policy)", query<sched_get_priority_min, int>>("Gives a policy's lowest priority."),
    method<"sched_get_priority_max(policy)", query<sched_get_priority_max, int>>("Gives a policy's highest priority."),
    method<"sched_getparam(pid, /)", get_parameters>("Gives a process's scheduling parameters."),
    method<"sched_setparam(pid, param, /)", set_parameters>("Sets a process's scheduling parameters."),
    method<"sched_getscheduler(pid, /)", query<sched_getscheduler, int>>("Gives a process's scheduling policy."),
    method<"sched_setscheduler(pid, policy, param, /)", set_policy>("Sets a process's scheduling policy."),
    method<"sched_rr_get_interval(pid, /)", time_slice>("Gives a process's round-robin time slice, in seconds."),
    method<"sched_yield()", slow_action<sched_yield>>("Lets another thread have the processor."),
    method<"sched_getaffinity(pid, /)", get_affinity>("Gives the set of processors that a process may use."),
    method<"sched_setaffinity(pid, mask, /)", set_affinity>("Restricts a process to those processors."),
    method<"cpu_count()", processor_count>("Gives the number of processors, or None if it is unknown."),
};

}  // namespace

Result<int> scheduling_priority(Thread& thread, Value parameters) {
    if (&type_of(thread, parameters) != TRY(record_type<parameter_record>(thread)))
        return thread.raise(Exc::TypeError, "must have a sched_param object");
    return convert<int>(thread, parameters.as<Tuple>()[0], {});
}

Result<void> add_scheduling_functions(Thread& thread, Module& module) {
    Type& type = *TRY(record_type<parameter_record>(thread));
    for (const MethodDef& def : parameter_methods)
        TRY(type.define(thread, def.name(), NativeFunction::create_method(thread, def, type)));
    TRY(module.add_type(thread, type));
    return add_functions(thread, module, functions);
}

}  // namespace pycore::posix

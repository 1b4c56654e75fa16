// The environment, the machine's description and limits, and randomness.
#include <sys/random.h>
#include <sys/utsname.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "posix.h"

namespace pycore::posix {
namespace {

constexpr const char* uname_fields[] = {"sysname", "nodename", "release", "version", "machine"};
constexpr RecordSpec uname_record{"posix.uname_result", "The description of the operating system.", uname_fields};

// The C names start with an underscore, which Python leaves out.
#define LIMIT(name) {#name, _##name}
constexpr Module::IntConstant sysconf_names[] = {
    LIMIT(SC_ARG_MAX),          LIMIT(SC_ATEXIT_MAX),       LIMIT(SC_AVPHYS_PAGES),
    LIMIT(SC_CHILD_MAX),        LIMIT(SC_CLK_TCK),          LIMIT(SC_GETGR_R_SIZE_MAX),
    LIMIT(SC_GETPW_R_SIZE_MAX), LIMIT(SC_HOST_NAME_MAX),    LIMIT(SC_IOV_MAX),
    LIMIT(SC_JOB_CONTROL),      LIMIT(SC_LINE_MAX),         LIMIT(SC_LOGIN_NAME_MAX),
    LIMIT(SC_LONG_BIT),         LIMIT(SC_MINSIGSTKSZ),      LIMIT(SC_MQ_OPEN_MAX),
    LIMIT(SC_NGROUPS_MAX),      LIMIT(SC_NPROCESSORS_CONF), LIMIT(SC_NPROCESSORS_ONLN),
    LIMIT(SC_OPEN_MAX),         LIMIT(SC_PAGESIZE),         LIMIT(SC_PAGE_SIZE),
    LIMIT(SC_PHYS_PAGES),       LIMIT(SC_RTSIG_MAX),        LIMIT(SC_SAVED_IDS),
    LIMIT(SC_SEMAPHORES),       LIMIT(SC_SEM_NSEMS_MAX),    LIMIT(SC_SEM_VALUE_MAX),
    LIMIT(SC_SIGQUEUE_MAX),     LIMIT(SC_STREAM_MAX),       LIMIT(SC_THREADS),
    LIMIT(SC_THREAD_KEYS_MAX),  LIMIT(SC_THREAD_STACK_MIN), LIMIT(SC_THREAD_THREADS_MAX),
    LIMIT(SC_TTY_NAME_MAX),     LIMIT(SC_TZNAME_MAX),       LIMIT(SC_VERSION),
    LIMIT(SC_WORD_BIT)};
constexpr Module::IntConstant pathconf_names[] = {
    LIMIT(PC_ALLOC_SIZE_MIN),     LIMIT(PC_ASYNC_IO),          LIMIT(PC_CHOWN_RESTRICTED),  LIMIT(PC_FILESIZEBITS),
    LIMIT(PC_LINK_MAX),           LIMIT(PC_MAX_CANON),         LIMIT(PC_MAX_INPUT),         LIMIT(PC_NAME_MAX),
    LIMIT(PC_NO_TRUNC),           LIMIT(PC_PATH_MAX),          LIMIT(PC_PIPE_BUF),          LIMIT(PC_PRIO_IO),
    LIMIT(PC_REC_INCR_XFER_SIZE), LIMIT(PC_REC_MAX_XFER_SIZE), LIMIT(PC_REC_MIN_XFER_SIZE), LIMIT(PC_REC_XFER_ALIGN),
    LIMIT(PC_SOCK_MAXBUF),        LIMIT(PC_SYMLINK_MAX),       LIMIT(PC_SYNC_IO),           LIMIT(PC_VDISABLE)};
constexpr Module::IntConstant confstr_names[] = {LIMIT(CS_GNU_LIBC_VERSION), LIMIT(CS_GNU_LIBPTHREAD_VERSION),
                                                 LIMIT(CS_PATH)};
#undef LIMIT

using Names = std::span<const Module::IntConstant>;

Result<int> number_of(Thread& thread, Value name, Names names) {
    if (is_int(name))
        return convert<int>(thread, name, {});
    if (!name.is<Str>())
        return thread.raise(Exc::TypeError, "configuration names must be strings or integers");
    for (const auto& known : names) {
        if (name.as<Str>().equals(known.name))
            return static_cast<int>(known.value);
    }
    return thread.raise(Exc::ValueError, "unrecognized configuration name");
}

Result<void> add_names(Thread& thread, Module& module, std::string_view attribute, Names names) {
    Ref<Dict> table = make<Dict>(thread);
    for (const auto& [name, value] : names)
        TRY(table->set_name(thread, name, Value::small_int(value)));
    return module.add(thread, attribute, table);
}

// -1 without an error means that there is no limit.
Result<long> system_limit(Thread& thread, Value name) {
    int number = TRY(number_of(thread, name, sysconf_names));
    errno = 0;
    long limit = sysconf(number);
    return limit == -1 && errno ? raise_os_error(thread, errno) : Result<long>{limit};
}

Result<long> path_limit(Thread& thread, const PathOrDescriptor& path, Value name) {
    int number = TRY(number_of(thread, name, pathconf_names));
    errno = 0;
    long limit = path.is_descriptor ? fpathconf(path.descriptor, number) : pathconf(path.c_str(), number);
    return limit == -1 && errno ? raise_os_error(thread, errno, errno == EINVAL ? Value{} : path.object.get())
                                : Result<long>{limit};
}

Result<long> descriptor_limit(Thread& thread, Descriptor descriptor, Value name) {
    return path_limit(thread, {{{}, {}, true, descriptor}}, name);
}

Result<Owned> system_string(Thread& thread, Value name) {
    int number = TRY(number_of(thread, name, confstr_names));
    errno = 0;
    std::string text(confstr(number, nullptr, 0), '\0');
    if (text.empty())
        return errno ? raise_os_error(thread, errno) : Result<Owned>{None};
    confstr(number, text.data(), text.size());
    text.pop_back();
    return Str::from(thread, text);
}

Result<Ref<Dict>> read_environment(Thread& thread) {
    Ref<Dict> variables = make<Dict>(thread);
    for (char** entry = environ; entry && *entry; ++entry) {
        std::string_view text = *entry;
        if (size_t equals = text.find('='); equals != text.npos) {
            Ref<Bytes> name = TRY(Bytes::from(thread, text.substr(0, equals)));
            TRY(variables->set_default(thread, name, TRY(Bytes::from(thread, text.substr(equals + 1)))));
        }
    }
    return variables;
}

Result<void> set_variable(Thread& thread, const SystemString& name, const SystemString& value) {
    if (name.find('=') != std::string::npos)
        return thread.raise(Exc::ValueError, "illegal environment variable name");
    Ref<Bytes> audited_name = TRY(Bytes::from(thread, name));
    TRY(audit(thread, "os.putenv", {audited_name, TRY(Bytes::from(thread, value))}));
    return check_status(thread, setenv(name.c_str(), value.c_str(), 1));
}

Result<void> remove_variable(Thread& thread, const SystemString& name) {
    TRY(audit(thread, "os.unsetenv", {TRY(Bytes::from(thread, name))}));
    return check_status(thread, unsetenv(name.c_str()));
}

Result<Owned> describe_system(Thread& thread) {
    utsname names;
    TRY(check_status(thread, uname(&names)));
    return record<uname_record>(thread, +names.sysname, +names.nodename, +names.release, +names.version,
                                +names.machine);
}

Result<Ref<Tuple>> load_average(Thread& thread) {
    double loads[3];
    if (getloadavg(loads, 3) != 3)
        return thread.raise(Exc::OSError, "Load averages are unobtainable");
    return pack(thread, loads[0], loads[1], loads[2]);
}

Result<Ref<Bytes>> random_bytes(Thread& thread, Index size) {
    if (size < 0)
        return thread.raise(Exc::ValueError, "negative argument not allowed");
    Ref<Bytes> bytes = TRY(Bytes::uninitialized(thread, size));
    for (Index filled = 0; filled < size;)
        filled += TRY(checked_call(thread, [&] { return getrandom(bytes->data() + filled, size - filled, 0); }));
    return bytes;
}

Result<Ref<Bytes>> some_random_bytes(Thread& thread, Index size, int flags) {
    return read_bytes(thread, size, [&](char* target) { return getrandom(target, size, flags); });
}

constexpr MethodDef functions[] = {
    method<"putenv(name, value, /)", set_variable>(
        "Sets an environment variable for the programs that this one starts."),
    method<"unsetenv(name, /)", remove_variable>("Removes an environment variable."),
    method<"uname()", describe_system>("Describes the operating system."),
    method<"strerror(code, /)", [](Thread&, int code) -> const char* { return strerror(code); }>(
        "Gives the message for an error number."),
    method<"ctermid()", [](Thread&) -> const char* { return ctermid(nullptr); }>(
        "Gives the path of the controlling terminal."),
    method<"getloadavg()", load_average>("Gives the load over the last 1, 5 and 15 minutes."),
    method<"sysconf(name, /)", system_limit>("Gives a limit or option of the system."),
    method<"pathconf(path, name)", path_limit>("Gives a limit or option for a file."),
    method<"fpathconf(fd, name, /)", descriptor_limit>("Gives a limit or option for an open file."),
    method<"confstr(name, /)", system_string>("Gives a text that describes the system, or None."),
    method<"urandom(size, /)", random_bytes>("Gives random bytes that are fit for cryptography."),
    method<"getrandom(size, flags=0)", some_random_bytes>("Gives up to that many random bytes."),
};

}  // namespace

Result<void> add_system_functions(Thread& thread, Module& module) {
    TRY(module.add(thread, "environ", TRY(read_environment(thread))));
    TRY(add_names(thread, module, "sysconf_names", sysconf_names));
    TRY(add_names(thread, module, "pathconf_names", pathconf_names));
    TRY(add_names(thread, module, "confstr_names", confstr_names));
    TRY(module.add_type(thread, *TRY(record_type<uname_record>(thread))));
    return add_functions(thread, module, functions);
}

}  // namespace pycore::posix

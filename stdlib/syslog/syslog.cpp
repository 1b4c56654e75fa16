// The syslog module. The connection belongs to the process.
#include <syslog.h>

#include "pycore/api.h"
#include "pycore/files.h"
#include "pycore/system_calls.h"

namespace pycore {
namespace {

struct Connection {
    ~Connection() { close(); }
    void close() {
        if (std::exchange(is_open, false))
            closelog();
    }

    std::optional<std::string> identity;  // The C library keeps a pointer to it.
    bool is_open = false;
};

std::optional<std::string> script_name(Thread& thread) {
    Value arguments = sys_namespace(thread).get_name(thread.name<"argv">());
    if (!arguments.is<List>() || arguments.as<List>().length() == 0 || !arguments.as<List>()[0].is<Str>())
        return std::nullopt;
    std::string path = arguments.as<List>()[0].as<Str>().utf8();
    return path.empty() ? std::nullopt : std::optional<std::string>{files::base_name(path)};
}

Result<void> open_log(Thread& thread, std::optional<std::string> identity, int options, int facility) {
    if (!identity)
        identity = script_name(thread);
    TRY(audit(thread, "syslog.openlog",
              {to_python(thread, identity), Value::small_int(options), Value::small_int(facility)}));
    Connection& connection = thread.state<Connection>();
    connection.close();
    connection.identity = std::move(identity);
    connection.is_open = true;
    openlog(connection.identity ? connection.identity->c_str() : nullptr, options, facility);
    return {};
}

Result<void> send_message(Thread& thread, Args args) {
    if (args.count < 1 || args.count > 2)
        return thread.raise(Exc::TypeError, "syslog.syslog requires 1 to 2 arguments");
    int priority = args.count == 2 ? TRY(convert<int>(thread, args[0], {})) : LOG_INFO;
    Value text = args[args.count - 1];
    if (!text.is<Str>())
        return thread.raise(Exc::TypeError, "syslog() argument {} must be str, not {}", args.count, TypeName{text});
    std::string message = TRY(convert_string(thread, text, {}));
    TRY(audit(thread, "syslog.syslog", {Value::small_int(priority), text}));
    if (!thread.state<Connection>().is_open)
        TRY(open_log(thread, std::nullopt, 0, LOG_USER));
    (AllowThreads{thread}, syslog(priority, "%s", message.c_str()));
    return {};
}

Result<void> close_log(Thread& thread) {
    TRY(audit(thread, "syslog.closelog"));
    thread.state<Connection>().close();
    return {};
}

Result<int> set_mask(Thread& thread, int mask) {
    TRY(audit(thread, "syslog.setlogmask", {Value::small_int(mask)}));
    return setlogmask(mask);
}

int64_t mask_of(Thread&, int priority) { return int64_t{1} << (priority & 31); }
int64_t mask_up_to(Thread& thread, int priority) { return 2 * mask_of(thread, priority) - 1; }

constexpr MethodDef functions[] = {
    method<"openlog(ident=<unset>, logoption=0, facility=8)", open_log>("Sets the name and options of later messages."),
    method<"syslog(*args)", send_message>("Sends a message, with a priority if one comes first."),
    method<"closelog()", close_log>("Closes the connection, and forgets its name and options."),
    method<"setlogmask(maskpri, /)", set_mask>("Sets which priorities are sent, and gives the previous mask."),
    method<"LOG_MASK(pri, /)", mask_of>("Gives the mask of one priority."),
    method<"LOG_UPTO(pri, /)", mask_up_to>("Gives the mask of a priority and of all that are more urgent."),
};

constexpr Module::IntConstant constants[] = {
    SYSTEM_CONSTANT(LOG_ALERT),  SYSTEM_CONSTANT(LOG_AUTH),   SYSTEM_CONSTANT(LOG_AUTHPRIV),
    SYSTEM_CONSTANT(LOG_CONS),   SYSTEM_CONSTANT(LOG_CRIT),   SYSTEM_CONSTANT(LOG_CRON),
    SYSTEM_CONSTANT(LOG_DAEMON), SYSTEM_CONSTANT(LOG_DEBUG),  SYSTEM_CONSTANT(LOG_EMERG),
    SYSTEM_CONSTANT(LOG_ERR),    SYSTEM_CONSTANT(LOG_FTP),    SYSTEM_CONSTANT(LOG_INFO),
    SYSTEM_CONSTANT(LOG_KERN),   SYSTEM_CONSTANT(LOG_LOCAL0), SYSTEM_CONSTANT(LOG_LOCAL1),
    SYSTEM_CONSTANT(LOG_LOCAL2), SYSTEM_CONSTANT(LOG_LOCAL3), SYSTEM_CONSTANT(LOG_LOCAL4),
    SYSTEM_CONSTANT(LOG_LOCAL5), SYSTEM_CONSTANT(LOG_LOCAL6), SYSTEM_CONSTANT(LOG_LOCAL7),
    SYSTEM_CONSTANT(LOG_LPR),    SYSTEM_CONSTANT(LOG_MAIL),   SYSTEM_CONSTANT(LOG_NDELAY),
    SYSTEM_CONSTANT(LOG_NEWS),   SYSTEM_CONSTANT(LOG_NOTICE), SYSTEM_CONSTANT(LOG_NOWAIT),
    SYSTEM_CONSTANT(LOG_ODELAY), SYSTEM_CONSTANT(LOG_PERROR), SYSTEM_CONSTANT(LOG_PID),
    SYSTEM_CONSTANT(LOG_SYSLOG), SYSTEM_CONSTANT(LOG_USER),   SYSTEM_CONSTANT(LOG_UUCP),
    SYSTEM_CONSTANT(LOG_WARNING)};

constexpr ModuleSpec syslog_module{
    .name = "syslog",
    .doc = "Sends messages to the system's log.",
    .functions = functions,
    .initialize = [](Thread& thread, Module& module) { return module.add_ints(thread, constants); }};

}  // namespace

PYCORE_MODULE(syslog_module)

}  // namespace pycore

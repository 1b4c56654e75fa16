// 2.7's posix.
#include <sys/stat.h>

#include "file.h"
#include "pycore/codecs.h"
#include "pycore/system_calls.h"

namespace pycore::python2 {
namespace {

// New descriptors outlive exec in 2.7.
Result<Owned> giving_inheritable(const WrappedCall& call) {
    Owned made = TRY(call.proceed());
    for (Value descriptor : made.is<Tuple>() ? items_of(made) : borrow(&made, 1))
        TRY(set_inheritable(call.thread, static_cast<int>(descriptor.as_small_int()), true));
    return made;
}

// A name that is not UTF-8 stays a str.
Result<Owned> decoded_name(Thread& thread, Value name) {
    Result<Ref<Str>> text = decode_utf8(thread, name.as<Str>().bytes());
    if (text.failed() && thread.catch_exception(Exc::UnicodeDecodeError))
        return name;
    return as_wide_str(thread, TRY(std::move(text)));
}

// Unicode paths give unicode names.
Result<Owned> giving_names(const WrappedCall& call) {
    Thread& thread = call.thread;
    Owned found = TRY(call.proceed_with(0, Str::from(thread, TRY(system_path(thread, call[0])))));
    if (!is_unicode(call[0]))
        return found;
    if (!found.is<List>())
        return decoded_name(thread, found);
    for (Owned& name : std::span{found.as<List>().items(), items_of(found).size()})
        name = TRY(decoded_name(thread, name));
    return found;
}

// These two-path calls name neither path in their errors.
Result<Owned> raising_without_names(const WrappedCall& call) {
    Result<Owned> outcome = call.proceed();
    if (outcome.ok() || !call.thread.exception_is(Exc::OSError))
        return outcome;
    Ref<Exception> error = call.thread.take_exception();
    return raise_os_error(call.thread, TRY(convert<int>(call.thread, (*error->args)[0], {})));
}

Result<Owned> current_folder_as_unicode(Thread& thread) {
    return decoded_name(thread, TRY(call(thread, TRY(import_attr(thread, "posix", "getcwd")))));
}

Result<Ref<File>> file_over(Thread& thread, std::FILE* stream, Value name, std::string_view mode, File::Closer closer,
                            int buffering) {
    if (!stream)
        return raise_os_error(thread, errno);
    Ref<File> file = TRY(File::over(thread, stream, name, mode, closer));
    file->set_buffering(buffering);
    return file;
}

Result<Ref<File>> open_descriptor(Thread& thread, int descriptor, const std::string& mode, int buffering) {
    std::string checked_mode = TRY(stream_mode(thread, mode));
    if (struct stat status; fstat(descriptor, &status) == 0 && S_ISDIR(status.st_mode))
        return raise_io_error(thread, EISDIR, thread.name<"<fdopen>">());
    return file_over(thread, fdopen(descriptor, checked_mode.c_str()), thread.name<"<fdopen>">(), mode, std::fclose,
                     buffering);
}

Result<Ref<File>> open_pipe(Thread& thread, const std::string& command, std::string mode, int buffering) {
    std::erase_if(mode, [](char letter) { return letter == 'b' || letter == 't'; });
    std::FILE* stream = (AllowThreads{thread}, popen(command.c_str(), mode.c_str()));
    int error = errno;
    Ref<Str> name = Str::from(thread, command);
    errno = error;
    return file_over(thread, stream, name, mode, pclose, buffering);
}

Result<Ref<File>> open_temporary(Thread& thread) {
    return file_over(thread, std::tmpfile(), thread.name<"<tmpfile>">(), "w+b", std::fclose, -1);
}

Result<Value> stat_float_times(Thread& thread, std::optional<bool> uses_floats) {
    if (!uses_floats.value_or(true))
        return thread.raise(Exc::NotImplementedError, "pycore's 2.7 dialect does not support stat_float_times(False)");
    return uses_floats ? None : True;
}

constexpr MethodDef functions[] = {
    method<"fdopen(fd, mode='r', bufsize=-1, /)", open_descriptor>("Gives a file over a descriptor."),
    method<"popen(command, mode='r', bufsize=-1, /)", open_pipe>("Gives a file that is a pipe to or from a command."),
    method<"tmpfile()", open_temporary>("Gives a file that has no name, and goes when it is closed."),
    method<"getcwdu()", current_folder_as_unicode>("Gives the current folder as unicode."),
    method<"stat_float_times(newvalue=None, /)", stat_float_times>("Gives True: stat()'s times are floats."),
};

Result<void> initialize(Thread& thread, Module& module) {
    TRY(adapt(thread, module, "posix",
              "EX_* F_OK NGROUPS_MAX O_* R_OK ST_* TMP_MAX W* X_OK _exit abort access chdir chmod chown chroot close "
              "closerange confstr confstr_names ctermid dup dup2 environ error execv execve fchdir fchmod fchown "
              "fdatasync fork forkpty fpathconf fstat fstatvfs fsync ftruncate getcwd getegid geteuid getgid getgroups "
              "getloadavg getlogin getpgid getpgrp getpid getppid getresgid getresuid getsid getuid initgroups isatty "
              "kill killpg lchown link listdir lseek lstat major makedev minor mkdir mkfifo mknod nice open openpty "
              "pathconf pathconf_names pipe putenv read readlink remove rename rmdir setegid seteuid setgid setgroups "
              "setpgid setpgrp setregid setresgid setresuid setreuid setsid setuid stat stat_result statvfs "
              "statvfs_result strerror symlink sysconf sysconf_names system tcgetpgrp tcsetpgrp times ttyname umask "
              "uname unlink unsetenv urandom utime wait wait3 wait4 waitpid write"));
    for (std::string name : {"stat_result", "statvfs_result"})
        rename_type(thread, *TRY(type_in(thread, module, name)), "posix." + name);
    TRY(wrap(thread, module, "open dup pipe openpty", giving_inheritable));
    TRY(wrap(thread, module, "listdir readlink", giving_names));
    TRY(wrap(thread, module, "rename link symlink", raising_without_names));
    TRY(wrap(thread, module, "times uname", giving_tuple));
    TRY(wrap(thread, module, "dup2", [](const WrappedCall& call) -> Result<Owned> {
        TRY(call.proceed());
        return None;
    }));
    return wrap(thread, module, "write", taking_unicode<1>);
}

}  // namespace

constinit const ModuleSpec posix_module{.name = "posix", .functions = functions, .initialize = initialize};

}  // namespace pycore::python2

#include <dlfcn.h>
#include <linux/limits.h>
#include <linux/memfd.h>
#include <sched.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <sysexits.h>

#include <cstdio>

#include "posix.h"

namespace pycore::posix {
namespace {

constexpr Module::IntConstant file_constants[] = {SYSTEM_CONSTANT(F_OK),
                                                  SYSTEM_CONSTANT(R_OK),
                                                  SYSTEM_CONSTANT(W_OK),
                                                  SYSTEM_CONSTANT(X_OK),
                                                  SYSTEM_CONSTANT(TMP_MAX),
                                                  SYSTEM_CONSTANT(O_RDONLY),
                                                  SYSTEM_CONSTANT(O_WRONLY),
                                                  SYSTEM_CONSTANT(O_RDWR),
                                                  SYSTEM_CONSTANT(O_ACCMODE),
                                                  SYSTEM_CONSTANT(O_NDELAY),
                                                  SYSTEM_CONSTANT(O_NONBLOCK),
                                                  SYSTEM_CONSTANT(O_APPEND),
                                                  SYSTEM_CONSTANT(O_DSYNC),
                                                  SYSTEM_CONSTANT(O_RSYNC),
                                                  SYSTEM_CONSTANT(O_SYNC),
                                                  SYSTEM_CONSTANT(O_FSYNC),
                                                  SYSTEM_CONSTANT(O_NOCTTY),
                                                  SYSTEM_CONSTANT(O_CREAT),
                                                  SYSTEM_CONSTANT(O_EXCL),
                                                  SYSTEM_CONSTANT(O_TRUNC),
                                                  SYSTEM_CONSTANT(O_PATH),
                                                  SYSTEM_CONSTANT(O_TMPFILE),
                                                  SYSTEM_CONSTANT(O_CLOEXEC),
                                                  SYSTEM_CONSTANT(O_LARGEFILE),
                                                  SYSTEM_CONSTANT(O_ASYNC),
                                                  SYSTEM_CONSTANT(O_DIRECT),
                                                  SYSTEM_CONSTANT(O_DIRECTORY),
                                                  SYSTEM_CONSTANT(O_NOFOLLOW),
                                                  SYSTEM_CONSTANT(O_NOATIME),
                                                  SYSTEM_CONSTANT(SEEK_HOLE),
                                                  SYSTEM_CONSTANT(SEEK_DATA),
                                                  SYSTEM_CONSTANT(F_LOCK),
                                                  SYSTEM_CONSTANT(F_TLOCK),
                                                  SYSTEM_CONSTANT(F_ULOCK),
                                                  SYSTEM_CONSTANT(F_TEST),
                                                  SYSTEM_CONSTANT(ST_RDONLY),
                                                  SYSTEM_CONSTANT(ST_NOSUID),
                                                  SYSTEM_CONSTANT(ST_NODEV),
                                                  SYSTEM_CONSTANT(ST_NOEXEC),
                                                  SYSTEM_CONSTANT(ST_SYNCHRONOUS),
                                                  SYSTEM_CONSTANT(ST_MANDLOCK),
                                                  SYSTEM_CONSTANT(ST_WRITE),
                                                  SYSTEM_CONSTANT(ST_APPEND),
                                                  SYSTEM_CONSTANT(ST_NOATIME),
                                                  SYSTEM_CONSTANT(ST_NODIRATIME),
                                                  SYSTEM_CONSTANT(ST_RELATIME),
                                                  SYSTEM_CONSTANT(POSIX_FADV_NORMAL),
                                                  SYSTEM_CONSTANT(POSIX_FADV_SEQUENTIAL),
                                                  SYSTEM_CONSTANT(POSIX_FADV_RANDOM),
                                                  SYSTEM_CONSTANT(POSIX_FADV_NOREUSE),
                                                  SYSTEM_CONSTANT(POSIX_FADV_WILLNEED),
                                                  SYSTEM_CONSTANT(POSIX_FADV_DONTNEED),
                                                  SYSTEM_CONSTANT(RWF_NOWAIT),
                                                  SYSTEM_CONSTANT(RWF_HIPRI),
                                                  SYSTEM_CONSTANT(RWF_DSYNC),
                                                  SYSTEM_CONSTANT(RWF_SYNC),
                                                  SYSTEM_CONSTANT(RWF_APPEND),
                                                  SYSTEM_CONSTANT(SPLICE_F_MOVE),
                                                  SYSTEM_CONSTANT(SPLICE_F_NONBLOCK),
                                                  SYSTEM_CONSTANT(SPLICE_F_MORE),
                                                  SYSTEM_CONSTANT(XATTR_CREATE),
                                                  SYSTEM_CONSTANT(XATTR_REPLACE),
                                                  SYSTEM_CONSTANT(XATTR_SIZE_MAX),
                                                  SYSTEM_CONSTANT(MFD_CLOEXEC),
                                                  SYSTEM_CONSTANT(MFD_ALLOW_SEALING),
                                                  SYSTEM_CONSTANT(MFD_HUGETLB),
                                                  SYSTEM_CONSTANT(CLONE_FILES),
                                                  SYSTEM_CONSTANT(CLONE_FS),
                                                  SYSTEM_CONSTANT(CLONE_NEWCGROUP),
                                                  SYSTEM_CONSTANT(CLONE_NEWIPC),
                                                  SYSTEM_CONSTANT(CLONE_NEWNET),
                                                  SYSTEM_CONSTANT(CLONE_NEWNS),
                                                  SYSTEM_CONSTANT(CLONE_NEWPID),
                                                  SYSTEM_CONSTANT(CLONE_NEWTIME),
                                                  SYSTEM_CONSTANT(CLONE_NEWUSER),
                                                  SYSTEM_CONSTANT(CLONE_NEWUTS),
                                                  SYSTEM_CONSTANT(CLONE_SIGHAND),
                                                  SYSTEM_CONSTANT(CLONE_SYSVSEM),
                                                  SYSTEM_CONSTANT(CLONE_THREAD),
                                                  SYSTEM_CONSTANT(CLONE_VM),
                                                  SYSTEM_CONSTANT(MFD_HUGE_16GB),
                                                  SYSTEM_CONSTANT(MFD_HUGE_16MB),
                                                  SYSTEM_CONSTANT(MFD_HUGE_1GB),
                                                  SYSTEM_CONSTANT(MFD_HUGE_1MB),
                                                  SYSTEM_CONSTANT(MFD_HUGE_256MB),
                                                  SYSTEM_CONSTANT(MFD_HUGE_2GB),
                                                  SYSTEM_CONSTANT(MFD_HUGE_2MB),
                                                  SYSTEM_CONSTANT(MFD_HUGE_32MB),
                                                  SYSTEM_CONSTANT(MFD_HUGE_512KB),
                                                  SYSTEM_CONSTANT(MFD_HUGE_512MB),
                                                  SYSTEM_CONSTANT(MFD_HUGE_64KB),
                                                  SYSTEM_CONSTANT(MFD_HUGE_8MB),
                                                  SYSTEM_CONSTANT(MFD_HUGE_MASK),
                                                  SYSTEM_CONSTANT(MFD_HUGE_SHIFT),
                                                  SYSTEM_CONSTANT(EFD_CLOEXEC),
                                                  SYSTEM_CONSTANT(EFD_NONBLOCK),
                                                  SYSTEM_CONSTANT(EFD_SEMAPHORE),
                                                  SYSTEM_CONSTANT(GRND_RANDOM),
                                                  SYSTEM_CONSTANT(GRND_NONBLOCK)};

constexpr Module::IntConstant process_constants[] = {
    SYSTEM_CONSTANT(NGROUPS_MAX),    SYSTEM_CONSTANT(WNOHANG),
    SYSTEM_CONSTANT(WUNTRACED),      SYSTEM_CONSTANT(WCONTINUED),
    SYSTEM_CONSTANT(WEXITED),        SYSTEM_CONSTANT(WSTOPPED),
    SYSTEM_CONSTANT(WNOWAIT),        SYSTEM_CONSTANT(P_PID),
    SYSTEM_CONSTANT(P_PGID),         SYSTEM_CONSTANT(P_ALL),
    SYSTEM_CONSTANT(P_PIDFD),        SYSTEM_CONSTANT(CLD_EXITED),
    SYSTEM_CONSTANT(CLD_KILLED),     SYSTEM_CONSTANT(CLD_DUMPED),
    SYSTEM_CONSTANT(CLD_TRAPPED),    SYSTEM_CONSTANT(CLD_STOPPED),
    SYSTEM_CONSTANT(CLD_CONTINUED),  SYSTEM_CONSTANT(PRIO_PROCESS),
    SYSTEM_CONSTANT(PRIO_PGRP),      SYSTEM_CONSTANT(PRIO_USER),
    SYSTEM_CONSTANT(SCHED_OTHER),    SYSTEM_CONSTANT(SCHED_FIFO),
    SYSTEM_CONSTANT(SCHED_RR),       SYSTEM_CONSTANT(SCHED_BATCH),
    SYSTEM_CONSTANT(SCHED_IDLE),     SYSTEM_CONSTANT(SCHED_RESET_ON_FORK),
    SYSTEM_CONSTANT(EX_OK),          SYSTEM_CONSTANT(EX_USAGE),
    SYSTEM_CONSTANT(EX_DATAERR),     SYSTEM_CONSTANT(EX_NOINPUT),
    SYSTEM_CONSTANT(EX_NOUSER),      SYSTEM_CONSTANT(EX_NOHOST),
    SYSTEM_CONSTANT(EX_UNAVAILABLE), SYSTEM_CONSTANT(EX_SOFTWARE),
    SYSTEM_CONSTANT(EX_OSERR),       SYSTEM_CONSTANT(EX_OSFILE),
    SYSTEM_CONSTANT(EX_CANTCREAT),   SYSTEM_CONSTANT(EX_IOERR),
    SYSTEM_CONSTANT(EX_TEMPFAIL),    SYSTEM_CONSTANT(EX_PROTOCOL),
    SYSTEM_CONSTANT(EX_NOPERM),      SYSTEM_CONSTANT(EX_CONFIG),
    SYSTEM_CONSTANT(RTLD_LAZY),      SYSTEM_CONSTANT(RTLD_NOW),
    SYSTEM_CONSTANT(RTLD_GLOBAL),    SYSTEM_CONSTANT(RTLD_LOCAL),
    SYSTEM_CONSTANT(RTLD_NODELETE),  SYSTEM_CONSTANT(RTLD_NOLOAD),
    SYSTEM_CONSTANT(RTLD_DEEPBIND)};

}  // namespace

Result<void> add_constants(Thread& thread, Module& module) {
    TRY(module.add_ints(thread, file_constants));
    return module.add_ints(thread, process_constants);
}

}  // namespace pycore::posix

#pragma once

#include <sys/resource.h>

#include "pycore/bind.h"

namespace pycore::posix {

// The items of a resource.struct_rusage.
inline Ref<Tuple> usage_fields(Thread& thread, const rusage& usage) {
    auto seconds = [](timeval time) {
        return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) * 1e-6;
    };
    return pack(thread, seconds(usage.ru_utime), seconds(usage.ru_stime), usage.ru_maxrss, usage.ru_ixrss,
                usage.ru_idrss, usage.ru_isrss, usage.ru_minflt, usage.ru_majflt, usage.ru_nswap, usage.ru_inblock,
                usage.ru_oublock, usage.ru_msgsnd, usage.ru_msgrcv, usage.ru_nsignals, usage.ru_nvcsw, usage.ru_nivcsw);
}

}  // namespace pycore::posix

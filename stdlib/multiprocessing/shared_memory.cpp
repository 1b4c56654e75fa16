// Named shared memory, for multiprocessing.shared_memory.
#include <sys/mman.h>

#include "pycore/api.h"
#include "pycore/system_calls.h"

namespace pycore {
namespace {

Result<std::string> name_of(Thread& thread, const char* function, Value path) {
    if (!path.is<Str>())
        return thread.raise(Exc::TypeError, "{}() argument 1 must be str, not {}", function, TypeName{path});
    return convert_string(thread, path, {});
}

Result<int> open_memory(Thread& thread, Value path, int flags, int mode) {
    std::string name = TRY(name_of(thread, "shm_open", path));
    return checked_call(thread, [&] { return shm_open(name.c_str(), flags, mode); }, path);
}

Result<void> unlink_memory(Thread& thread, Value path) {
    std::string name = TRY(name_of(thread, "shm_unlink", path));
    return checked_action(thread, [&] { return shm_unlink(name.c_str()); }, path);
}

constexpr MethodDef functions[] = {
    method<"shm_open(path, flags, mode=511)", open_memory>("Opens shared memory by name, and gives a descriptor."),
    method<"shm_unlink(path, /)", unlink_memory>("Removes the name of shared memory."),
};

constexpr ModuleSpec shared_memory_module{.name = "_posixshmem", .doc = "Named shared memory.", .functions = functions};

}  // namespace

PYCORE_MODULE(shared_memory_module)

}  // namespace pycore

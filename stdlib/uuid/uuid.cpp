// The _uuid module: identifiers from libuuid, which keeps those of different processes apart.
#include <uuid.h>

#include "pycore/api.h"

namespace pycore {
namespace {

Result<Ref<Tuple>> generate_from_time(Thread& thread) {
    uuid_t identifier;
    int status = uuid_generate_time_safe(identifier);
    return pack(thread, TRY(Bytes::from(thread, {reinterpret_cast<char*>(identifier), sizeof identifier})), status);
}

constexpr MethodDef functions[] = {
    method<"generate_time_safe()", generate_from_time>(
        "Gives the bytes of a time-based UUID, and 0 if no other process can have made the same."),
};

constexpr ModuleSpec uuid_module{.name = "_uuid",
                                 .doc = "Time-based UUIDs from the system's library.",
                                 .functions = functions,
                                 .initialize = [](Thread& thread, Module& module) {
                                     return module.add(thread, "has_uuid_generate_time_safe", Value::small_int(1));
                                 }};

}  // namespace

PYCORE_MODULE(uuid_module)

}  // namespace pycore

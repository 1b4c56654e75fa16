#include "pycore/marshal.h"

#include "pycore/api.h"

namespace pycore {
namespace {

Result<Ref<Bytes>> dumps(Thread& thread, Value value, int version, bool allows_code) {
    TRY(audit(thread, "marshal.dumps", {value, Value::small_int(version)}));
    return marshal(thread, value, version, allows_code);
}

Result<Owned> dump(Thread& thread, Value value, Value file, int version, bool allows_code) {
    return call_method(thread, file, "write", TRY(dumps(thread, value, version, allows_code)));
}

Result<Owned> loads(Thread& thread, const Buffer& bytes, bool allows_code) {
    TRY(audit(thread, "marshal.loads", {bytes.owner}));
    return unmarshal(thread, bytes.view(), allows_code);
}

Result<Owned> load(Thread& thread, Value file, bool allows_code) {
    TRY(audit(thread, "marshal.load"));
    return unmarshal_file(thread, file, allows_code);
}

constexpr MethodDef functions[] = {
    method<"dumps(value, version=4, /, *, allow_code=True)", dumps>("Gives the bytes of a value."),
    method<"dump(value, file, version=4, /, *, allow_code=True)", dump>("Writes a value to a binary file."),
    method<"loads(bytes, /, *, allow_code=True)", loads>("Reads a value from bytes, ignoring any that follow it."),
    method<"load(file, /, *, allow_code=True)", load>("Reads one value from a binary file."),
};

Result<void> initialize(Thread& thread, Module& module) {
    return module.add(thread, "version", Value::small_int(marshal_version));
}

constexpr ModuleSpec marshal_module{.name = "marshal",
                                    .doc = "Writes and reads plain values and code objects as bytes.",
                                    .functions = functions,
                                    .initialize = initialize};

}  // namespace

PYCORE_MODULE(marshal_module)

}  // namespace pycore

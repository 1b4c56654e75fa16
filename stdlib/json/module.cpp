#include "json.h"

namespace pycore::json {
namespace {

constexpr MethodDef functions[] = {
    method<"scanstring(string, end, strict=True, /)", scan_string>(
        "Reads the JSON string whose opening quote comes just before end. Gives it, and where it stops."),
};

Result<void> initialize(Thread& thread, Module& module) {
    TRY(add_functions(thread, module, quoting_functions));
    TRY(module.add(thread, "make_scanner", scanner_type(thread)));
    return module.add(thread, "make_encoder", encoder_type(thread));
}

constexpr ModuleSpec module{.name = "_json",
                            .doc = "The native scanner and encoder of json.",
                            .functions = functions,
                            .initialize = initialize};

}  // namespace

Result<void> check_text(Thread& thread, Value first_argument) {
    if (!first_argument.is<Str>())
        return thread.raise(Exc::TypeError, "first argument must be a string, not {}", TypeName{first_argument});
    return {};
}

}  // namespace pycore::json

PYCORE_MODULE(pycore::json::module)

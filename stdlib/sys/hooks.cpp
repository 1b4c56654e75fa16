// The hooks that a program may replace, and auditing.
#include <cstdlib>

#include "parts.h"
#include "pycore/codecs.h"
#include "pycore/interpreter.h"
#include "pycore/reporting.h"
#include "pycore/streams.h"

namespace pycore::sys {
namespace {

Result<void> write_escaped(Thread& thread, Value file, const Str& text) {
    std::string encoding = TRY(to_str(thread, TRY(get_attr(thread, file, "encoding"))))->utf8();
    Ref<Bytes> escaped = TRY(encode(thread, text, encoding, "backslashreplace"));
    return write_text(thread, file, *TRY(decode(thread, escaped->view(), encoding)));
}

Result<void> display_hook(Thread& thread, Value value) {
    if (value.is_none())
        return {};
    TRY(builtins_namespace(thread).set_name(thread, "_", None));
    Owned output = sys_namespace(thread).get_name(thread, "stdout");
    if (!output || output.is_none())
        return thread.raise(Exc::RuntimeError, "lost sys.stdout");
    Ref<Str> text = TRY(repr(thread, value));
    if (write_text(thread, output, *text).failed()) {
        if (!thread.catch_exception(Exc::UnicodeEncodeError))
            return Raised{};
        TRY(write_escaped(thread, output, *text));
    }
    TRY(write_text(thread, output, thread.name<"\n">()));
    return builtins_namespace(thread).set_name(thread, "_", value);
}

void except_hook(Thread& thread, Value, Value exception, Value traceback) {
    print_exception(thread, exception, traceback);
}

Result<Owned> breakpoint_hook(Thread& thread, Args args) {
    const char* variable = thread.interpreter.options().ignore_environment ? nullptr : std::getenv("PYTHONBREAKPOINT");
    std::string target = variable && *variable ? variable : "pdb.set_trace";
    if (target == "0")
        return None;
    size_t dot = target.rfind('.');
    Result<Owned> hook =
        import_attr(thread, dot == std::string::npos ? "builtins" : target.substr(0, dot), target.substr(dot + 1));
    if (hook.ok())
        return call_with(thread, hook.value(), args);
    if (!thread.catch_exception(Exc::ImportError) && !thread.catch_exception(Exc::AttributeError))
        return Raised{};
    TRY(warn(thread, Exc::RuntimeWarning, "Ignoring unimportable $PYTHONBREAKPOINT: \"" + target + "\"", 0));
    return None;
}

Result<void> raise_audit_event(Thread& thread, const Str& event, Args rest) {
    const std::vector<Owned>& hooks = thread.interpreter.audit_hooks;
    for (size_t position = 0; position < hooks.size(); ++position)
        TRY(call(thread, hooks[position].get(), event, TRY(Tuple::from(thread, rest.positional()))));
    return {};
}

Result<void> add_audit_hook(Thread& thread, Value hook) {
    // An existing hook may veto the new one.
    if (audit(thread, "sys.addaudithook").failed())
        return thread.catch_exception(Exc::Exception) ? Result<void>{} : Raised{};
    thread.interpreter.audit_hooks.emplace_back(hook);
    return {};
}

constexpr MethodDef replaceable_hooks[] = {
    method<"displayhook(object, /)", display_hook>("Prints a value at the prompt, and keeps it in builtins._."),
    method<"excepthook(exctype, value, traceback, /)", except_hook>("Prints an uncaught exception to sys.stderr."),
    method<"unraisablehook(unraisable, /)", default_unraisable_hook>("Prints an exception that could not be raised."),
    method<"breakpointhook(*args, **kwargs)", breakpoint_hook>("Enters the debugger that PYTHONBREAKPOINT names."),
};

constexpr MethodDef audit_functions[] = {
    method<"audit(event, /, *args)", raise_audit_event>("Passes an event to the audit hooks."),
    method<"addaudithook(hook)", add_audit_hook>("Adds a function that is called for each audit event."),
};

}  // namespace

Result<void> add_hooks(Thread& thread, Module& module) {
    TRY(add_functions(thread, module, replaceable_hooks));
    for (const MethodDef& hook : replaceable_hooks)
        TRY(module.add(thread, "__" + std::string{hook.name()} + "__", module.globals().get_name(thread, hook.name())));
    return add_functions(thread, module, audit_functions);
}

}  // namespace pycore::sys

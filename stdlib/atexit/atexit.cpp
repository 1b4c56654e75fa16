#include "pycore/api.h"
#include "pycore/interpreter.h"
#include "pycore/unraisable.h"

namespace pycore {
namespace {

struct ExitCall {
    Owned function;  // Empty once unregistered, since a function that runs may unregister another.
    Ref<Tuple> arguments;
    Ref<Dict> keywords;
};

struct ExitCalls {
    std::vector<ExitCall> calls;
};

std::vector<ExitCall>& calls_of(Thread& thread) { return thread.state<ExitCalls>().calls; }

Result<Value> register_call(Thread& thread, Args args) {
    if (args.count == 0)
        return thread.raise(Exc::TypeError, "register() takes at least 1 argument (0 given)");
    if (!is_callable(thread, args[0]))
        return thread.raise(Exc::TypeError, "the first argument must be callable");
    ExitCall call{args[0], TRY(Tuple::from(thread, args.without_first().positional())),
                  TRY(keywords_to_dict(thread, args))};
    calls_of(thread).push_back(std::move(call));
    return args[0];
}

Result<void> unregister(Thread& thread, Value function) {
    std::vector<ExitCall>& calls = calls_of(thread);
    for (size_t position = 0; position < calls.size(); ++position) {
        Owned candidate = calls[position].function;
        if (candidate && TRY(same_or_equal(thread, candidate, function)) && position < calls.size())
            std::exchange(calls[position], {});
    }
    while (!calls.empty() && !calls.back().function)
        calls.pop_back();
    return {};
}

void clear(Thread& thread) { std::exchange(calls_of(thread), {}); }

void run_calls(Thread& thread) {
    std::vector<ExitCall>& calls = calls_of(thread);
    for (size_t position = calls.size(); position-- > 0;) {
        ExitCall next = position < calls.size() ? calls[position] : ExitCall{};
        if (next.function && call_spread(thread, next.function, next.arguments->values(), next.keywords.get()).failed())
            report_unraisable_call(thread, "Exception ignored in atexit callback", next.function);
    }
    clear(thread);
}

Index count_calls(Thread& thread) {
    Index count = 0;
    for (const ExitCall& call : calls_of(thread))
        count += static_cast<bool>(call.function);
    return count;
}

constexpr MethodDef functions[] = {
    method<"register(*args, **kwargs)", register_call>(
        "Has a function called at exit, with the arguments that follow it."),
    method<"unregister(func, /)", unregister>("Cancels every registration of a function."),
    method<"_run_exitfuncs()", run_calls>("Makes the registered calls now, latest first, and forgets them."),
    method<"_clear()", clear>("Forgets the registered calls."),
    method<"_ncallbacks()", count_calls>("Counts the registered calls."),
};

Result<void> initialize(Thread& thread, Module& module) {
    thread.interpreter.run_exit_functions = module.globals().get_name(thread, "_run_exitfuncs");
    return {};
}

constexpr ModuleSpec atexit_module{.name = "atexit",
                                   .doc = "Calls functions when the program ends.",
                                   .functions = functions,
                                   .initialize = initialize};

}  // namespace

PYCORE_MODULE(atexit_module)

}  // namespace pycore

// The functions of sys that concern frames, threads and tracing.
#include "parts.h"
#include "pycore/frame.h"
#include "pycore/interpreter.h"
#include "pycore/threading.h"

namespace pycore::sys {
namespace {

Frame* frame_at(Thread& thread, int depth) {
    Frame* frame = thread.frame;
    for (; frame && depth > 0; --depth)
        frame = frame->caller;
    return frame;
}

Result<Owned> get_frame(Thread& thread, int depth) {
    Frame* frame = frame_at(thread, depth);
    if (!frame)
        return thread.raise(Exc::ValueError, "call stack is not deep enough");
    Owned object = FrameObject::of(thread, *frame);
    TRY(audit(thread, "sys._getframe", {object}));
    return object;
}

Value get_frame_module_name(Thread& thread, int depth) {
    Frame* frame = frame_at(thread, depth);
    return frame ? frame->globals().get_name(thread.name<"__name__">()) : None;
}

Result<Owned> current_frames(Thread& thread) {
    Ref<Dict> frames = make<Dict>(thread);
    for (Thread* other : threads_of(thread.interpreter)) {
        if (other->frame)
            TRY(frames->set(thread, make_int(thread, other->details->ident), FrameObject::of(thread, *other->frame)));
    }
    return frames;
}

Result<Owned> current_exceptions(Thread& thread) {
    Ref<Dict> exceptions = make<Dict>(thread);
    for (Thread* other : threads_of(thread.interpreter))
        TRY(exceptions->set(thread, make_int(thread, other->details->ident),
                            to_python(thread, other->handled_exception())));
    return exceptions;
}

Value current_exception(Thread& thread) { return thread.handled_exception(); }

Ref<Tuple> exception_info(Thread& thread) {
    Value exception = thread.handled_exception();
    if (!exception.is<Exception>())
        return pack(thread, None, None, None);
    return pack(thread, type_of(thread, exception), exception, exception.as<Exception>().traceback);
}

Result<void> exit_program(Thread& thread, Value status) {
    if (status.is_none())
        return thread.raise(Exc::SystemExit);
    if (has_type(thread, status, thread.type(Exc::SystemExit)))
        return thread.raise_exception(status.as<Exception>());
    Owned exit = TRY(call_with(thread, thread.type(Exc::SystemExit),
                               status.is<Tuple>() ? status.as<Tuple>().values() : Values{&status, 1}));
    return thread.raise_exception(std::move(exit).cast<Exception>());
}

template <FixedString Event, void (*Set)(Thread&, Value), bool OnAllThreads>
Result<void> set_observer(Thread& thread, Value function) {
    TRY(audit(thread, Event.view()));
    std::span<Thread* const> all = threads_of(thread.interpreter);
    for (size_t position = 0; OnAllThreads && position < all.size(); all = threads_of(thread.interpreter))
        Set(*all[position++], function);
    Set(thread, function);
    return {};
}

Result<Owned> call_tracing(Thread& thread, Value function, const Tuple& arguments) {
    bool was_in_observer = std::exchange(thread.is_in_observer, false);
    Result<Owned> result = call_with(thread, function, arguments.values());
    thread.is_in_observer = was_in_observer;
    return result;
}

Result<void> set_interval(Thread& thread, double seconds) {
    if (!(seconds > 0))
        return thread.raise(Exc::ValueError, "switch interval must be strictly positive");
    set_switch_interval(thread, std::min(seconds, 1e6));
    return {};
}

Result<void> set_origin_depth(Thread& thread, int depth) {
    if (depth < 0)
        return thread.raise(Exc::ValueError, "depth must be >= 0");
    thread.details->coroutine_origin_depth = depth;
    return {};
}

Result<void> set_async_generator_hooks(Thread& thread, Value first_iteration, Value finalizer) {
    for (auto [hook, name] : {std::pair{finalizer, "finalizer"}, {first_iteration, "firstiter"}}) {
        if (hook && !hook.is_none() && !is_callable(thread, hook))
            return thread.raise(Exc::TypeError, "callable {} expected, got {}", name, TypeName{hook});
    }
    if (finalizer)
        thread.details->async_generator_finalizer = finalizer.is_none() ? Value{} : finalizer;
    if (first_iteration)
        thread.details->async_generator_first_iteration = first_iteration.is_none() ? Value{} : first_iteration;
    return {};
}

struct AsyncGeneratorHooks {
    Ref<Type> record;
};

Result<Owned> get_async_generator_hooks(Thread& thread) {
    static constexpr const char* fields[] = {"firstiter", "finalizer"};
    Ref<Type>& record = thread.state<AsyncGeneratorHooks>().record;
    if (!record)
        record = TRY(make_record_type(thread, "asyncgen_hooks", "The hooks of async generators.", fields, 2));
    const ThreadDetails& details = *thread.details;
    return make_record(
        thread, *record,
        pack(thread, details.async_generator_first_iteration, details.async_generator_finalizer)->values());
}

constexpr MethodDef functions[] = {
    method<"_getframe(depth=0, /)", get_frame>("Gives the frame that is this many calls below the top."),
    method<"_getframemodulename(depth=0)", get_frame_module_name>("Gives the name of that frame's module, or None."),
    method<"_current_frames()", current_frames>("Maps each thread's ident to its top frame."),
    method<"_current_exceptions()", current_exceptions>("Maps each thread's ident to the exception it is handling."),
    method<"exception()", current_exception>("Gives the exception being handled, or None."),
    method<"exc_info()", exception_info>("Gives the class, value and traceback of the exception being handled."),
    method<"exit(status=None, /)", exit_program>("Raises SystemExit."),
    method<"settrace(function, /)", set_observer<"sys.settrace", set_trace_function, false>>(
        "Sets this thread's trace function."),
    method<"_settraceallthreads(function, /)", set_observer<"sys.settrace", set_trace_function, true>>(
        "Sets every thread's trace function."),
    method<"setprofile(function, /)", set_observer<"sys.setprofile", set_profile_function, false>>(
        "Sets this thread's profile function."),
    method<"_setprofileallthreads(function, /)", set_observer<"sys.setprofile", set_profile_function, true>>(
        "Sets every thread's profile function."),
    method<"gettrace()", [](Thread& thread) { return thread.trace_function; }>("Gives this thread's trace function."),
    method<"getprofile()", [](Thread& thread) { return thread.profile_function; }>(
        "Gives this thread's profile function."),
    method<"call_tracing(func, args, /)", call_tracing>("Calls a function with tracing on, from within a tracer."),
    method<"setrecursionlimit(limit, /)", set_recursion_limit>("Sets how deep Python calls may nest."),
    method<"getrecursionlimit()", [](Thread& thread) { return thread.interpreter.recursion_limit; }>(
        "Gives how deep Python calls may nest."),
    method<"setswitchinterval(interval, /)", set_interval>("Sets how long a thread may run while another waits."),
    method<"getswitchinterval()", switch_interval>("Gives how long a thread may run while another waits."),
    method<"set_coroutine_origin_tracking_depth(depth)", set_origin_depth>("Sets how many frames cr_origin records."),
    method<"get_coroutine_origin_tracking_depth()",
           [](Thread& thread) { return thread.details->coroutine_origin_depth; }>(
        "Gives how many frames cr_origin records."),
    method<"set_asyncgen_hooks(firstiter=<unset>, finalizer=<unset>)", set_async_generator_hooks>(
        "Sets what is called when an async generator starts, and when it is dropped."),
    method<"get_asyncgen_hooks()", get_async_generator_hooks>("Gives the hooks of async generators."),
    method<"is_finalizing()", [](Thread& thread) { return thread.interpreter.is_finalizing; }>(
        "Whether the interpreter is shutting down."),
    method<"_is_gil_enabled()", [](Thread&) { return true; }>("Gives True: threads take turns under one lock."),
};

}  // namespace

Result<void> add_execution_functions(Thread& thread, Module& module) {
    return add_functions(thread, module, functions);
}

}  // namespace pycore::sys

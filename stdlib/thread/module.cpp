// The _thread module: starting threads, and waiting for them.
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "parts.h"
#include "pycore/interpreter.h"
#include "pycore/reporting.h"
#include "pycore/streams.h"
#include "pycore/unraisable.h"

namespace pycore::threads {
namespace {

struct Handle : Object {
    static const TypeSpec spec;
    enum class Stage : uint8_t { New, Running, Done };

    void finish() {
        if (std::exchange(stage, Stage::Done) != Stage::Done)
            finished.open();
    }

    Gate finished{false};
    Stage stage = Stage::New;
    uint64_t ident = 0;
};

struct State {
    std::vector<Ref<Handle>> awaited;  // The threads that are not daemons.
    Index running = 0;
    size_t stack_size = 0;
    Ref<Type> hook_arguments;
};

// A thread keeps this, and it goes last: once the thread's locals are gone, or when a fork has left the thread behind.
struct HandleKeeper : Object {
    static const TypeSpec spec;
    explicit HandleKeeper(Ref<Handle> kept) : handle{std::move(kept)} {}
    ~HandleKeeper() {
        handle->finish();
        std::erase_if(Thread::current().state<State>().awaited,
                      [&](const Ref<Handle>& other) { return other.get() == handle.get(); });
    }
    Ref<Handle> handle;
};
constinit const TypeSpec HandleKeeper::spec{.name = "_thread._HandleKeeper", .layout = &layout_of<HandleKeeper>};

void attach(Thread& thread, Handle& handle, uint64_t ident) {
    handle.ident = ident;
    handle.stage = Handle::Stage::Running;
    for (Thread* other : threads_of(thread.interpreter)) {
        if (std::vector<Owned>& kept = other->details->kept; other->details->ident == ident)
            kept.insert(kept.begin(), make<HandleKeeper>(thread, handle));
    }
}

Result<void> require_started(Thread& thread, const Handle& handle) {
    return handle.stage == Handle::Stage::New ? thread.raise(Exc::RuntimeError, "thread not started") : Result<void>{};
}

Result<void> handle_join(Thread& thread, Handle& self, std::optional<double> timeout) {
    double seconds = TRY(checked_timeout(thread, timeout.value_or(forever)));
    TRY(require_started(thread, self));
    if (self.stage == Handle::Stage::Done)
        return {};
    if (self.ident == thread.details->ident)
        return thread.raise(Exc::RuntimeError, "Cannot join current thread");
    if (TRY(self.finished.pass(thread, seconds)))
        self.finished.open();
    return {};
}

Result<void> handle_set_done(Thread& thread, Handle& self) {
    TRY(require_started(thread, self));
    self.finish();
    return {};
}

Ref<Handle> handle_new(Thread& thread, Type&) { return make<Handle>(thread); }
bool handle_is_done(Thread&, Handle& self) { return self.stage == Handle::Stage::Done; }

Result<Ref<Str>> handle_repr(Thread& thread, Value self) {
    return format_str(thread, "<{} object: ident={}>", TypeName{self}, self.as<Handle>().ident);
}

constexpr MethodDef handle_methods[] = {
    method<"__new__(cls, /)", handle_new>("Makes a handle for a thread that is yet to start."),
    method<"join(self, timeout=None, /)", handle_join>("Waits until the thread ends, or the time runs out."),
    method<"is_done(self, /)", handle_is_done>("Whether the thread has ended."),
    method<"_set_done(self, /)", handle_set_done>("Has the thread count as ended."),
};
constexpr PropertyDef handle_properties[] = {field<&Handle::ident>("ident")};
constinit const TypeSpec Handle::spec{.name = "_thread._ThreadHandle",
                                      .doc = "The means to wait for a thread.",
                                      .layout = &layout_of<Handle>,
                                      .methods = handle_methods,
                                      .properties = handle_properties,
                                      .slots = [](Slots& slots) { slots.repr = handle_repr; }};

// `job` holds the function, its arguments and its keywords.
Result<void> run_job(Thread& thread, Value job) {
    const Tuple& parts = job.as<Tuple>();
    ++thread.state<State>().running;
    if (call_spread(thread, parts[0], parts[1].as<Tuple>().values(), parts[2].as_if<Dict>()).failed() &&
        !thread.catch_exception(Exc::SystemExit))
        report_unraisable_call(thread, "Exception ignored in thread started by", parts[0]);
    --thread.state<State>().running;
    return {};
}

Result<uint64_t> start_plain(Thread& thread, Value function, Value arguments, Value keywords) {
    if (!is_callable(thread, function))
        return thread.raise(Exc::TypeError, "first arg must be callable");
    if (!arguments.is<Tuple>())
        return thread.raise(Exc::TypeError, "2nd arg must be a tuple");
    if (keywords && !keywords.is<Dict>())
        return thread.raise(Exc::TypeError, "optional 3rd arg must be a dictionary");
    TRY(audit(thread, "_thread.start_new_thread", {function, arguments, keywords ? keywords : None}));
    return start_thread(thread, run_job, pack(thread, function, arguments, keywords), thread.state<State>().stack_size);
}

Result<Ref<Handle>> start_joinable(Thread& thread, Value function, Value given, bool is_daemon) {
    if (!is_callable(thread, function))
        return thread.raise(Exc::TypeError, "thread function must be callable");
    if (!given.is_none() && !given.is<Handle>())
        return thread.raise(Exc::TypeError, "'handle' must be a _ThreadHandle");
    TRY(audit(thread, "_thread.start_joinable_thread", {function, Value::small_int(is_daemon), given}));
    Ref<Handle> handle = given.is_none() ? make<Handle>(thread) : given.as<Handle>();
    if (handle->stage != Handle::Stage::New)
        return thread.raise(Exc::RuntimeError, "thread already started");
    auto& state = thread.state<State>();
    attach(thread, *handle,
           TRY(start_thread(thread, run_job, pack(thread, function, Tuple::empty(thread), None), state.stack_size)));
    if (!is_daemon)
        state.awaited.push_back(handle);
    return handle;
}

Result<Ref<Handle>> make_handle(Thread& thread, Value ident) {
    if (!is_int(ident))
        return thread.raise(Exc::TypeError, "ident must be an integer");
    Ref<Handle> handle = make<Handle>(thread);
    attach(thread, *handle, int_low_bits(ident));
    return handle;
}

Result<void> wait_for_all(Thread& thread) {
    const auto& awaited = thread.state<State>().awaited;
    while (true) {
        auto next = std::find_if(awaited.begin(), awaited.end(), [&](const Ref<Handle>& handle) {
            return handle->stage == Handle::Stage::Running && handle->ident != thread.details->ident;
        });
        if (next == awaited.end())
            return {};
        TRY(handle_join(thread, *Ref<Handle>{*next}, {}));
    }
}

Result<size_t> exchange_stack_size(Thread& thread, Index size) {
    constexpr Index smallest = 32 << 10;
    if (size < 0)
        return thread.raise(Exc::ValueError, "size must be 0 or a positive value");
    if (size != 0 && size < smallest)
        return thread.raise(Exc::ValueError, "size not valid: {} bytes", size);
    return std::exchange(thread.state<State>().stack_size, size);
}

Result<void> interrupt_main(Thread& thread, int number) {
    if (number < 1 || number >= NSIG)
        return thread.raise(Exc::ValueError, "signal number out of range");
    if (signal_handler(thread, number).is_object())
        simulate_signal(number);
    return {};
}

uint64_t main_ident(Thread& thread) {
    std::span<Thread* const> all = threads_of(thread.interpreter);
    return (*std::find_if(all.begin(), all.end(), [](Thread* other) { return is_main_thread(*other); }))
        ->details->ident;
}

Result<void> except_hook(Thread& thread, Value arguments) {
    if (!has_type(thread, arguments, *thread.state<State>().hook_arguments))
        return thread.raise(Exc::TypeError, "_thread.excepthook argument type must be ExceptHookArgs");
    const Tuple& fields = arguments.as<Tuple>();
    Value culprit = fields[3];
    if (fields[0].is<Type>() && fields[0].as<Type>().is_subtype_of(thread.type(Exc::SystemExit)))
        return {};
    Owned file = Owned{sys_namespace(thread).get_name(thread, "stderr")}.or_none();
    if (file.is_none() && !culprit.is_none())
        file = TRY(get_attr(thread, culprit, "_stderr"));
    if (file.is_none())
        return {};
    Owned name = culprit.is_none() ? Owned{} : TRY(find_attr(thread, culprit, "name"));
    Owned shown = name ? name : make_int(thread, thread.details->ident);
    TRY(write_text(thread, file, *TRY(format_str(thread, "Exception in thread {}:\n", StrOf{shown}))));
    if (file == sys_namespace(thread).get_name(thread, "stderr"))
        print_exception(thread, fields[1], fields[2]);
    else
        TRY(write_exception(thread, file, fields[1]));
    TRY(call_method(thread, file, "flush"));
    return {};
}

Result<void> exit_thread(Thread& thread) { return thread.raise(Exc::SystemExit); }
bool always_true(Thread&) { return true; }

constexpr MethodDef functions[] = {
    method<"start_new_thread(function, args, kwargs=<unset>, /)", start_plain>(
        "Runs a function in a new thread, and gives its ident."),
    method<"start_new(function, args, kwargs=<unset>, /)", start_plain>("An old name of start_new_thread()."),
    method<"start_joinable_thread(function, handle=None, daemon=True)", start_joinable>(
        "Runs a function in a new thread, and gives a handle."),
    method<"_make_thread_handle(ident, /)", make_handle>("Gives a handle for a thread that is already running."),
    method<"_shutdown()", wait_for_all>("Waits for every thread that is not a daemon."),
    method<"exit()", exit_thread>("Raises SystemExit, which ends a thread silently."),
    method<"exit_thread()", exit_thread>("An old name of exit()."),
    method<"interrupt_main(signum=2, /)", interrupt_main>("Acts as if a signal had arrived."),
    method<"get_ident()", [](Thread& thread) { return thread.details->ident; }>(
        "Gives a number that no other live thread has."),
    method<"get_native_id()", [](Thread&) { return gettid(); }>("Gives the kernel's number for this thread."),
    method<"_get_main_thread_ident()", main_ident>("Gives the main thread's ident."),
    method<"_count()", [](Thread& thread) { return thread.state<State>().running; }>(
        "Counts the running threads, but for the main one."),
    method<"stack_size(size=0, /)", exchange_stack_size>("Sets the stack size of new threads, and gives the old one."),
    method<"daemon_threads_allowed()", always_true>("Gives True."),
    method<"_is_main_interpreter()", always_true>("Gives True: every interpreter stands alone."),
    method<"_excepthook(args, /)", except_hook>("Prints an exception that ended a thread."),
};

Result<void> initialize(Thread& thread, Module& module) {
    static constexpr const char* fields[] = {"exc_type", "exc_value", "exc_traceback", "thread"};
    Ref<Type>& arguments = thread.state<State>().hook_arguments;
    arguments = TRY(make_record_type(thread, "_thread._ExceptHookArgs", "What threading.excepthook receives.", fields,
                                     std::size(fields)));
    TRY(module.add_type(thread, *arguments));
    TRY(module.add_type(thread, thread.type<Handle>()));
    TRY(module.add(thread, "error", thread.type(Exc::RuntimeError)));
    TRY(module.add(thread, "TIMEOUT_MAX", make_float(thread, longest_timeout)));
    TRY(add_locks(thread, module));
    return add_locals(thread, module);
}

constexpr ModuleSpec thread_module{.name = "_thread",
                                   .doc = "Threads and locks, beneath the threading module.",
                                   .functions = functions,
                                   .initialize = initialize};

}  // namespace

PYCORE_MODULE(thread_module)

}  // namespace pycore::threads

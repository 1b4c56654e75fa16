// The life of a Thread, the table behind name() and state(), and what happens at a safe point.
#include <pthread.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "imports/import_state.h"
#include "pycore/call.h"
#include "pycore/collector.h"
#include "pycore/exception.h"
#include "pycore/frame.h"
#include "pycore/interpreter.h"
#include "pycore/opcode_set.h"
#include "runtime/thread_table.h"

namespace pycore {
namespace {

[[gnu::tls_model("initial-exec")]] thread_local Thread* current_thread = nullptr;
std::atomic<uint32_t> last_place;

constexpr size_t default_stack_size = size_t{16} << 20;

// Leaves room for what runs between two checks, and for raising the error.
const char* stack_limit_of(const char* top, size_t size) { return top - size + std::min<size_t>(size / 4, 512 << 10); }

const char* find_native_stack_limit() {
    // For the first thread glibc would parse /proc/self/maps. The program's name lies at the top of that stack.
    if (rlimit limit; gettid() == getpid() && getrlimit(RLIMIT_STACK, &limit) == 0) {
        const auto* top = reinterpret_cast<const char*>(getauxval(AT_EXECFN));
        size_t size = std::min<rlim_t>(limit.rlim_cur, rlim_t{256} << 20);
        if (static_cast<size_t>(top - static_cast<const char*>(__builtin_frame_address(0))) < size)
            return stack_limit_of(top, size);
    }
    pthread_attr_t attributes;
    void* bottom = nullptr;
    size_t size = 0;
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstack(&attributes, &bottom, &size);
    pthread_attr_destroy(&attributes);
    return stack_limit_of(static_cast<const char*>(bottom) + size, size);
}

uint32_t place_of(StaticKey& key) {
    uint32_t place = __atomic_load_n(&key.place, __ATOMIC_ACQUIRE);
    if (place != 0)
        return place;
    uint32_t fresh = ++last_place;
    if (fresh >= StaticTable::capacity) {
        std::fputs("pycore: the loaded plugins use too many static names and states\n", stderr);
        std::abort();
    }
    return __atomic_compare_exchange_n(&key.place, &place, fresh, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE) ? fresh
                                                                                                             : place;
}

// Latest first. A finalizer may keep more.
void release_kept(ThreadDetails& details) {
    while (!details.kept.empty()) {
        Owned last = std::move(details.kept.back());
        details.kept.pop_back();
    }
}

struct Launch {
    Thread* thread;
    Result<void> (*body)(Thread&, Value);
    Owned argument;
};

void* run_thread(void* argument) {
    std::unique_ptr<Launch> launch{static_cast<Launch*>(argument)};
    Thread& thread = *launch->thread;
    ThreadTable& table = *record_of(thread).table;
    table.lock.acquire(thread);
    make_current(thread);
    prepare_to_run(thread);
    if (launch->body(thread, launch->argument).failed() && !thread.catch_exception(Exc::SystemExit))
        report_unraisable(thread, launch->argument, "Exception ignored in thread started by");
    launch.reset();
    clear_thread(thread);
    finish_running(thread);
    table.lock.forget_holder();
    delete &thread;
    table.lock.release();
    return nullptr;
}

}  // namespace

StaticTable::StaticTable() : places{static_cast<void**>(std::calloc(capacity, sizeof(void*)))} {}
StaticTable::~StaticTable() { std::free(static_cast<void*>(places)); }

void StaticTable::dispose_states() {
    // Disposing of one may use another, or even make it again.
    while (!states.empty()) {
        State last = states.back();
        states.pop_back();
        last.dispose(places[last.place]);
        places[last.place] = nullptr;
    }
}

Thread::Thread(Interpreter& owner)
    : calls_left{owner.recursion_limit}, heap{owner.heap}, builtins{owner.builtins}, statics{owner.statics->places},
      interpreter{owner}, details{new ThreadRecord} {
    record_of(*this).table = owner.threads.get();
    owner.threads->threads.push_back(this);
}

Thread::~Thread() {
    std::erase(record_of(*this).table->threads, this);
    delete &record_of(*this);
    if (current_thread == this)
        current_thread = nullptr;
}

Thread& Thread::current() { return *current_thread; }

void make_current(Thread& thread) {
    current_thread = &thread;
    if (uint64_t ident = pthread_self(); thread.details->ident != ident || !thread.native_stack_limit) {
        thread.details->ident = ident;
        thread.native_stack_limit = find_native_stack_limit();
    }
}

Thread* current_thread_if_any() { return current_thread; }

Str& Thread::add_name(StaticKey& key, std::string_view text) {
    Str* name = intern(*this, text).leak();
    add_state(key, name, [](void* kept) { release(*static_cast<Str*>(kept)); });
    return *name;
}

void* Thread::add_state(StaticKey& key, void* state, void (*dispose)(void*)) {
    uint32_t place = place_of(key);
    interpreter.statics->states.push_back({place, dispose});
    return statics[place] = state;
}

Result<void> Thread::serve_interrupts() {
    if (postpones_finalizers)
        return {};
    uint32_t reasons = __atomic_exchange_n(&interrupts, 0, __ATOMIC_SEQ_CST);
    if (reasons & LockWanted)
        record_of(*this).table->lock.yield(*this);
    if (reasons & CollectionDue)
        collect_as_due(*this);
    // Only one exception can be raised now, so the other reasons for one are asked again.
    auto postpone = [&](uint32_t others) {
        if (reasons & others)
            interrupt(static_cast<Interrupt>(reasons & others));
    };
    if (reasons & MemoryExhausted) {
        postpone(SignalArrived | ExceptionSent);
        return raise(Exc::MemoryError);
    }
    if (Owned sent = std::move(details->sent_exception)) {
        postpone(SignalArrived);
        return raise_exception(TRY(to_exception(*this, sent)));
    }
    return reasons & SignalArrived ? check_signals(*this) : Result<void>{};
}

void clear_thread(Thread& thread) {
    ThreadDetails& details = *thread.details;
    for (Owned* held : {&details.context, &details.sent_exception, &details.async_generator_first_iteration,
                        &details.async_generator_finalizer, &thread.outermost_handled.exception})
        *held = {};
    if (thread.trace_function)
        set_trace_function(thread, None);
    if (thread.profile_function)
        set_profile_function(thread, None);
    thread.trace_function = thread.profile_function = {};
    thread.exception = nullptr;
    release_kept(details);
}

std::span<Thread* const> threads_of(Interpreter& interpreter) { return interpreter.threads->threads; }
bool is_main_thread(const Thread& thread) { return record_of(thread).table->main == &thread; }

Result<uint64_t> start_thread(Thread& thread, Result<void> (*body)(Thread&, Value), Owned argument, size_t stack_size) {
    if (thread.interpreter.is_finalizing)
        return thread.raise(Exc::PythonFinalizationError, "can't create new thread at interpreter shutdown");
    record_of(thread).table->lock.share(thread);
    auto* launch = new Launch{new Thread{thread.interpreter}, body, std::move(argument)};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_t ident{};
    bool has_started = pthread_attr_setstacksize(&attributes, stack_size ? stack_size : default_stack_size) == 0 &&
                       pthread_create(&ident, &attributes, run_thread, launch) == 0;
    pthread_attr_destroy(&attributes);
    if (!has_started) {
        delete launch->thread;
        delete launch;
        return thread.raise(Exc::RuntimeError, "can't start new thread");
    }
    // The new thread waits for the lock, so this cannot race with it.
    return launch->thread->details->ident = ident;
}

Result<void> set_recursion_limit(Thread& thread, int limit) {
    int& current = thread.interpreter.recursion_limit;
    if (limit < 1)
        return thread.raise(Exc::ValueError, "recursion limit must be greater or equal than 1");
    if (int depth = current - thread.calls_left; depth >= limit) {
        return thread.raise(Exc::RecursionError,
                            "cannot set the recursion limit to {} at the recursion depth {}: the limit is too low",
                            limit, depth);
    }
    for (Thread* other : threads_of(thread.interpreter))
        other->calls_left += limit - current;
    current = limit;
    return {};
}

double switch_interval(Thread& thread) { return record_of(thread).table->lock.interval; }
void set_switch_interval(Thread& thread, double seconds) { record_of(thread).table->lock.interval = seconds; }

void send_exception(Thread& target, Value exception_class) {
    target.details->sent_exception = exception_class;
    target.interrupt(ExceptionSent);
}

void interrupt_run(Interpreter& interpreter) {
    record_of(interpreter.main_thread()).is_asked_to_stop = true;
    interpreter.main_thread().interrupt(SignalArrived);
}

void reset_after_fork(Thread& thread) {
    ThreadTable& table = *record_of(thread).table;
    // The old lock may be in any state, so it is abandoned and not destroyed.
    double interval = table.lock.interval;
    new (&table.lock) InterpreterLock;
    table.lock.interval = interval;
    table.main = &thread;
    reset_signals_after_fork(thread);
    reset_import_locks(thread);
    abandon_other_threads(thread);
}

void abandon_other_threads(Thread& thread) {
    for (Thread* other : std::exchange(record_of(thread).table->threads, {&thread})) {
        if (other == &thread)
            continue;
        record_of(thread).table->has_abandoned_threads = true;
        release_kept(*other->details);
    }
}

Result<void> audit(Thread& thread, std::string_view event, std::initializer_list<Value> arguments) {
    const std::vector<Owned>& hooks = thread.interpreter.audit_hooks;
    if (hooks.empty()) [[likely]]
        return {};
    Ref<Str> name = Str::from(thread, event);
    Ref<Tuple> packed = Tuple::of(thread, arguments);
    for (size_t position = 0; position < hooks.size(); ++position)
        TRY(call(thread, hooks[position].get(), name, packed));
    return {};
}

}  // namespace pycore

// The _queue module. The interpreter's lock guards the items; the semaphore only wakes threads that wait for one.
#include <semaphore.h>

#include <algorithm>
#include <cerrno>

#include "../shared/ring.h"
#include "pycore/api.h"
#include "pycore/clock.h"
#include "pycore/constructors.h"
#include "pycore/threading.h"

namespace pycore {
namespace {

struct QueueState {
    Ref<Type> empty_error;
};

struct SimpleQueue : Object {
    static const TypeSpec spec;

    SimpleQueue() { sem_init(&wakeups, 0, 0); }
    ~SimpleQueue() { sem_destroy(&wakeups); }
    void trace(Tracer& tracer) { items.trace(tracer); }

    Ring items;
    sem_t wakeups;
    int waiting = 0;
};

Result<Owned> queue_new(Thread& thread, Type& cls, Args args) {
    Type& exact = thread.type<SimpleQueue>();
    if (!overrides(thread, cls, exact, thread.name<"__init__">())) {
        if (args.count > 0)
            return thread.raise(Exc::TypeError, "SimpleQueue() takes no positional arguments");
        TRY(refuse_keywords(thread, "SimpleQueue", args));
    }
    return make_as<SimpleQueue>(thread, cls);
}

Result<void> put_nowait(Thread& thread, SimpleQueue& self, Value item) {
    TRY(self.items.push_back(thread, item));
    if (self.waiting > 0)
        sem_post(&self.wakeups);
    return {};
}

Result<void> put(Thread& thread, SimpleQueue& self, Value item, bool, Value) { return put_nowait(thread, self, item); }

Result<timespec> deadline_after(Thread& thread, Value timeout) {
    int64_t duration = TRY(timeout_nanoseconds(thread, timeout));
    if (duration < 0)
        return thread.raise(Exc::ValueError, "'timeout' must be a non-negative number");
    int64_t now = read_clock(CLOCK_MONOTONIC);
    return timespec_of(now + std::min(duration, INT64_MAX - now));
}

// Gives false once the deadline has passed. Waking does not mean that an item is still there.
Result<bool> wait_for_put(Thread& thread, SimpleQueue& queue, const std::optional<timespec>& deadline) {
    int error = 0;
    ++queue.waiting;
    {
        AllowThreads others{thread};
        if ((deadline ? sem_clockwait(&queue.wakeups, CLOCK_MONOTONIC, &*deadline) : sem_wait(&queue.wakeups)) != 0)
            error = errno;
    }
    --queue.waiting;
    if (error == EINTR)
        TRY(check_signals(thread));
    return error != ETIMEDOUT;
}

Result<Owned> get(Thread& thread, SimpleQueue& self, bool may_wait, Value timeout) {
    std::optional<timespec> deadline;
    if (may_wait && !timeout.is_none())
        deadline = TRY(deadline_after(thread, timeout));
    while (self.items.length() == 0) {
        if (!may_wait)
            return thread.raise_exception(TRY(to_exception(thread, thread.state<QueueState>().empty_error)));
        may_wait = TRY(wait_for_put(thread, self, deadline));
    }
    return self.items.pop_front(thread);
}

Result<Owned> get_nowait(Thread& thread, SimpleQueue& self) { return get(thread, self, false, None); }
bool is_empty(Thread&, const SimpleQueue& self) { return self.items.length() == 0; }
Index size(Thread&, const SimpleQueue& self) { return self.items.length(); }

constexpr MethodDef methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", queue_new>("Makes an empty queue."),
    method<"put(self, /, item, block=True, timeout=None)", put>(
        "Adds an item. It never waits, so block and timeout have no effect."),
    method<"put_nowait(self, /, item)", put_nowait>("Adds an item."),
    method<"get(self, /, block=True, timeout=None)", get>(
        "Removes and gives the oldest item, or raises Empty if none comes in time."),
    method<"get_nowait(self, /)", get_nowait>("Removes and gives the oldest item, or raises Empty."),
    method<"empty(self, /)", is_empty>("Says whether there are no items just now."),
    method<"qsize(self, /)", size>("Gives the number of items just now."),
    generic_class_getitem,
};

constinit const TypeSpec SimpleQueue::spec{
    .name = "_queue.SimpleQueue",
    .doc = "SimpleQueue()\n--\n\nAn unbounded first-in, first-out queue that is safe to use from finalizers and signal "
           "handlers.",
    .layout = &layout_of<SimpleQueue>,
    .flags = Subclassable | WeaklyReferenceable,
    .methods = methods,
};

Result<void> initialize(Thread& thread, Module& module) {
    Ref<Type>& empty_error = thread.state<QueueState>().empty_error;
    if (!empty_error)
        empty_error = TRY(make_class(thread, "_queue.Empty", thread.type(Exc::Exception), "There was no item to get."));
    TRY(module.add_type(thread, *empty_error));
    return module.add_type(thread, thread.type<SimpleQueue>());
}

constexpr ModuleSpec queue_module{.name = "_queue", .doc = "The native parts of queue.", .initialize = initialize};

}  // namespace

PYCORE_MODULE(queue_module)

}  // namespace pycore

// Waiting for descriptors: select(), poll objects and epoll objects.
#include <poll.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <unistd.h>

#include <algorithm>
#include <climits>

#include "pycore/api.h"
#include "pycore/clock.h"
#include "pycore/system_calls.h"

namespace pycore {
namespace {

constexpr int64_t nanoseconds_per_millisecond = 1'000'000;

// Negative for None.
Result<int64_t> read_timeout(Thread& thread, Value given, int64_t unit, const char* expected) {
    if (given.is_none())
        return -1;
    Result<int64_t> timeout = timeout_nanoseconds(thread, given, unit);
    if (timeout.failed() && thread.catch_exception(Exc::TypeError))
        return thread.raise(Exc::TypeError, "timeout must be {} or None", expected);
    return timeout;
}

Result<Deadline> millisecond_deadline(Thread& thread, Value given, int64_t unit) {
    int64_t timeout = TRY(read_timeout(thread, given, unit, "an integer"));
    if (timeout > INT_MAX * nanoseconds_per_millisecond || timeout < INT_MIN * nanoseconds_per_millisecond)
        return thread.raise(Exc::OverflowError, "timeout is too large");
    return Deadline{timeout};
}

int milliseconds_left(const Deadline& deadline) {
    int64_t left = deadline.left();
    return left < 0 ? -1 : static_cast<int>((left + nanoseconds_per_millisecond - 1) / nanoseconds_per_millisecond);
}

struct Watched {
    Result<void> read(Thread& thread, Value files) {
        if (!is_iterable(thread, files))
            return thread.raise(Exc::TypeError, "arguments 1-3 must be sequences");
        // A fileno() method may change the list, and the change counts.
        Ref<List> list = files.is_exact<List>() ? Ref<List>{files.as<List>()} : TRY(List::from_iterable(thread, files));
        for (Index at = 0; at < list->length(); ++at) {
            Owned file = (*list)[at];
            int descriptor = TRY(Descriptor::of(thread, file));
            if (descriptor >= FD_SETSIZE)
                return thread.raise(Exc::ValueError, "filedescriptor out of range in select()");
            if (members.size() >= FD_SETSIZE)
                return thread.raise(Exc::ValueError, "too many file descriptors in select()");
            FD_SET(descriptor, &set);
            limit = std::max(limit, descriptor + 1);
            members.emplace_back(std::move(file), descriptor);
        }
        return {};
    }

    Result<Ref<List>> ready(Thread& thread) const {
        Ref<List> files = make<List>(thread);
        for (const auto& [file, descriptor] : members) {
            if (FD_ISSET(descriptor, &set))
                TRY(files->append(thread, file));
        }
        return files;
    }

    fd_set set{};
    int limit = 0;
    std::vector<std::pair<Owned, int>> members;
};

Result<Ref<Tuple>> select_ready(Thread& thread, Value reading, Value writing, Value urgent, Value given) {
    int64_t timeout = TRY(read_timeout(thread, given, nanoseconds_per_second, "a float"));
    if (timeout < 0 && !given.is_none())
        return thread.raise(Exc::ValueError, "timeout must be non-negative");
    Watched readers, writers, others;
    TRY(readers.read(thread, reading));
    TRY(writers.read(thread, writing));
    TRY(others.read(thread, urgent));
    Deadline deadline{timeout};
    TRY(checked_call(thread, [&] {
        timespec left;
        return pselect(std::max({readers.limit, writers.limit, others.limit}), &readers.set, &writers.set, &others.set,
                       deadline.left(left), nullptr);
    }));
    Ref<List> readable = TRY(readers.ready(thread));
    Ref<List> writable = TRY(writers.ready(thread));
    return pack(thread, readable, writable, TRY(others.ready(thread)));
}

struct Poll : Object {
    static const TypeSpec spec;

    Ref<Dict> events;  // By descriptor.
    bool is_waiting = false;
};

struct PollEvents {
    static Result<PollEvents> from_argument(Thread& thread, Value given, Parameter) {
        if (is_int(given) && int_sign(given) < 0)
            return thread.raise(Exc::ValueError, "value must be positive");
        return PollEvents{Value::small_int(TRY(convert<unsigned short>(thread, given, {})))};
    }
    Value mask;
};

Result<void> poll_register(Thread& thread, Poll& self, Descriptor descriptor, PollEvents events) {
    return self.events->set(thread, Value::small_int(descriptor), events.mask);
}

Result<void> poll_modify(Thread& thread, Poll& self, Descriptor descriptor, PollEvents events) {
    if (!TRY(self.events->get(thread, Value::small_int(descriptor))))
        return raise_os_error(thread, ENOENT);
    return poll_register(thread, self, descriptor, events);
}

Result<void> poll_unregister(Thread& thread, Poll& self, Descriptor descriptor) {
    return set_item(thread, self.events, Value::small_int(descriptor), {});
}

Result<Ref<List>> poll_wait(Thread& thread, Poll& self, Value timeout) {
    Deadline deadline = TRY(millisecond_deadline(thread, timeout, nanoseconds_per_millisecond));
    if (self.is_waiting)
        return thread.raise(Exc::RuntimeError, "concurrent poll() invocation");
    std::vector<pollfd> watched;
    for (size_t at = 0; DictEntry* entry = self.events->next(at);)
        watched.push_back(
            {static_cast<int>(entry->key.as_small_int()), static_cast<short>(entry->value.as_small_int()), 0});
    self.is_waiting = true;
    Result<int> count =
        checked_call(thread, [&] { return poll(watched.data(), watched.size(), milliseconds_left(deadline)); });
    self.is_waiting = false;
    Ref<List> ready = TRY(List::with_capacity(thread, TRY(std::move(count))));
    for (const pollfd& entry : watched) {
        if (entry.revents)
            TRY(ready->append(thread, pack(thread, entry.fd, static_cast<unsigned short>(entry.revents))));
    }
    return ready;
}

static_assert((POLLIN | POLLPRI | POLLOUT) == 7 && (EPOLLIN | EPOLLPRI | EPOLLOUT) == 7,
              "the signatures spell this out");

constexpr MethodDef poll_methods[] = {
    method<"register(self, fd, eventmask=7, /)", poll_register>("Watches a descriptor for those events."),
    method<"modify(self, fd, eventmask, /)", poll_modify>("Changes the events that a descriptor is watched for."),
    method<"unregister(self, fd, /)", poll_unregister>("Stops watching a descriptor."),
    method<"poll(self, timeout=None, /)", poll_wait>(
        "Waits up to that many milliseconds, and lists (descriptor, events)."),
};
constinit const TypeSpec Poll::spec{.name = "select.poll", .layout = &layout_of<Poll>, .methods = poll_methods};

Ref<Poll> make_poll(Thread& thread) {
    Ref<Poll> poll = make<Poll>(thread);
    poll->events = make<Dict>(thread);
    return poll;
}

struct Epoll : Object {
    static const TypeSpec spec;
    explicit Epoll(int opened) : descriptor{opened} {}
    ~Epoll() { close(); }
    void close() {
        if (descriptor >= 0)
            ::close(std::exchange(descriptor, -1));
    }

    int descriptor;
};

Ref<Epoll> epoll_from(Thread& thread, Type& type, int descriptor) { return make_as<Epoll>(thread, type, descriptor); }

Result<Ref<Epoll>> epoll_new(Thread& thread, Type& type, int size_hint, int flags) {
    if (size_hint != -1 && size_hint <= 0)
        return thread.raise(Exc::ValueError, "negative sizehint");
    if (flags != 0 && flags != EPOLL_CLOEXEC)
        return thread.raise(Exc::OSError, "invalid flags");
    return epoll_from(thread, type, TRY(check_errno(thread, epoll_create1(EPOLL_CLOEXEC))));
}

Result<int> epoll_descriptor(Thread& thread, Epoll& self) {
    return self.descriptor < 0 ? thread.raise(Exc::ValueError, "I/O operation on closed epoll object")
                               : Result<int>{self.descriptor};
}

template <int Operation>
Result<void> epoll_change(Thread& thread, Epoll& self, Descriptor descriptor, int64_t events) {
    epoll_event event{static_cast<uint32_t>(events), {.fd = descriptor}};
    return check_status(thread, epoll_ctl(TRY(epoll_descriptor(thread, self)), Operation, descriptor, &event));
}

Result<void> epoll_remove(Thread& thread, Epoll& self, Descriptor descriptor) {
    return epoll_change<EPOLL_CTL_DEL>(thread, self, descriptor, 0);
}

Result<Ref<List>> epoll_ready(Thread& thread, Epoll& self, Value timeout, int most) {
    int descriptor = TRY(epoll_descriptor(thread, self));
    Deadline deadline = TRY(millisecond_deadline(thread, timeout, nanoseconds_per_second));
    if (most == -1)
        most = FD_SETSIZE - 1;
    if (most < 1)
        return thread.raise(Exc::ValueError, "maxevents must be greater than 0, got {}", most);
    TRY(check_allocation(thread, most, sizeof(epoll_event)));
    std::vector<epoll_event> events(most);
    events.resize(TRY(checked_call(
        thread, [&] { return epoll_wait(descriptor, events.data(), most, milliseconds_left(deadline)); })));
    Ref<List> ready = TRY(List::with_capacity(thread, std::ssize(events)));
    for (const epoll_event& event : events)
        TRY(ready->append(thread, pack(thread, +event.data.fd, +event.events)));
    return ready;
}

Result<Owned> epoll_enter(Thread& thread, Epoll& self) {
    TRY(epoll_descriptor(thread, self));
    return self;
}

constexpr MethodDef epoll_methods[] = {
    method<"__new__(cls, /, sizehint=-1, flags=0)", epoll_new>("Makes an epoll object that watches nothing."),
    class_method<"fromfd(cls, fd, /)", epoll_from>("Takes over an epoll descriptor."),
    method<"close(self, /)", [](Thread&, Epoll& self) { self.close(); }>("Closes the descriptor."),
    method<"fileno(self, /)", epoll_descriptor>("Gives the descriptor."),
    method<"register(self, /, fd, eventmask=7)", epoll_change<EPOLL_CTL_ADD>>("Watches a descriptor for those events."),
    method<"modify(self, /, fd, eventmask)", epoll_change<EPOLL_CTL_MOD>>(
        "Changes the events that a descriptor is watched for."),
    method<"unregister(self, /, fd)", epoll_remove>("Stops watching a descriptor."),
    method<"poll(self, /, timeout=None, maxevents=-1)", epoll_ready>(
        "Waits up to that many seconds, and lists (descriptor, events)."),
    method<"__enter__(self, /)", epoll_enter>("Gives the object, which must be open."),
    method<"__exit__(self, /, *args)", [](Thread&, Epoll& self, Args) { self.close(); }>("Closes the descriptor."),
};
bool epoll_is_closed(Thread&, Epoll& self) { return self.descriptor < 0; }
constexpr PropertyDef epoll_properties[] = {property<epoll_is_closed>("closed")};

constinit const TypeSpec Epoll::spec{.name = "select.epoll",
                                     .doc = "epoll(sizehint=-1, flags=0)\n--\n\nWatches many descriptors at once.",
                                     .layout = &layout_of<Epoll>,
                                     .methods = epoll_methods,
                                     .properties = epoll_properties};

constexpr MethodDef functions[] = {
    method<"select(rlist, wlist, xlist, timeout=None, /)", select_ready>(
        "Waits until a file can be read, can be written or has an urgent condition, and gives three lists of those."),
    method<"poll()", make_poll>("Makes a poll object that watches nothing."),
};

constexpr Module::IntConstant constants[] = {
    SYSTEM_CONSTANT(PIPE_BUF),       SYSTEM_CONSTANT(POLLIN),      SYSTEM_CONSTANT(POLLPRI),
    SYSTEM_CONSTANT(POLLOUT),        SYSTEM_CONSTANT(POLLERR),     SYSTEM_CONSTANT(POLLHUP),
    SYSTEM_CONSTANT(POLLNVAL),       SYSTEM_CONSTANT(POLLRDNORM),  SYSTEM_CONSTANT(POLLRDBAND),
    SYSTEM_CONSTANT(POLLWRNORM),     SYSTEM_CONSTANT(POLLWRBAND),  SYSTEM_CONSTANT(POLLMSG),
    SYSTEM_CONSTANT(POLLRDHUP),      SYSTEM_CONSTANT(EPOLLIN),     SYSTEM_CONSTANT(EPOLLOUT),
    SYSTEM_CONSTANT(EPOLLPRI),       SYSTEM_CONSTANT(EPOLLERR),    SYSTEM_CONSTANT(EPOLLHUP),
    SYSTEM_CONSTANT(EPOLLRDHUP),     SYSTEM_CONSTANT(EPOLLET),     SYSTEM_CONSTANT(EPOLLONESHOT),
    SYSTEM_CONSTANT(EPOLLEXCLUSIVE), SYSTEM_CONSTANT(EPOLLRDNORM), SYSTEM_CONSTANT(EPOLLRDBAND),
    SYSTEM_CONSTANT(EPOLLWRNORM),    SYSTEM_CONSTANT(EPOLLWRBAND), SYSTEM_CONSTANT(EPOLLMSG),
    SYSTEM_CONSTANT(EPOLL_CLOEXEC)};

Result<void> initialize(Thread& thread, Module& module) {
    TRY(module.add(thread, "error", thread.type(Exc::OSError)));
    TRY(module.add_type(thread, thread.type<Epoll>()));
    return module.add_ints(thread, constants);
}

constexpr ModuleSpec select_module{
    .name = "select", .doc = "Waiting until files are ready.", .functions = functions, .initialize = initialize};

}  // namespace

PYCORE_MODULE(select_module)

}  // namespace pycore

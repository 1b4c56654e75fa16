// The socket type. With a timeout its descriptor does not block, and each call waits in poll() until its deadline.
#include "socket.h"

#include <poll.h>
#include <unistd.h>

#include <climits>
#include <cstring>

#include "pycore/clock.h"
#include "pycore/constructors.h"

namespace pycore::sockets {
namespace {

struct Socket : Object {
    static constexpr const TypeSpec& spec = socket_spec;

    int descriptor = -1;
    int family = 0;
    int type = 0;
    int protocol = 0;
    Timeout timeout;
};

Result<void> set_timeout(Thread& thread, Socket& self, Timeout timeout) {
    self.timeout = timeout;
    return set_blocking(thread, self.descriptor, timeout.nanoseconds < 0);
}

Result<void> take_over(Thread& thread, Socket& self, int descriptor, int family, int type, int protocol) {
    self.descriptor = descriptor;
    self.family = family;
    self.type = type & ~(SOCK_NONBLOCK | SOCK_CLOEXEC);
    self.protocol = protocol;
    self.timeout = {type & SOCK_NONBLOCK ? 0 : thread.state<State>().default_timeout};
    return self.timeout.nanoseconds >= 0 ? set_timeout(thread, self, self.timeout) : Result<void>{};
}

Result<int> int_option(Thread& thread, int descriptor, int level, int name) {
    int value = 0;
    socklen_t size = sizeof value;
    TRY(check_status(thread, getsockopt(descriptor, level, name, &value, &size)));
    return value;
}

Result<void> initialize(Thread& thread, Socket& self, int family, int type, int protocol, std::optional<int> given) {
    TRY(audit(thread, "socket.__new__",
              {self, Value::small_int(family), Value::small_int(type), Value::small_int(protocol)}));
    if (!given) {
        family = family == -1 ? AF_INET : family;
        type = type == -1 ? SOCK_STREAM : type;
        protocol = protocol == -1 ? 0 : protocol;
        return take_over(thread, self, TRY(check_errno(thread, socket(family, type | SOCK_CLOEXEC, protocol))), family,
                         type, protocol);
    }
    if (*given < 0)
        return thread.raise(Exc::ValueError, "negative file descriptor");
    int actual_family = TRY(int_option(thread, *given, SOL_SOCKET, SO_DOMAIN));
    if (type == -1)
        type = TRY(int_option(thread, *given, SOL_SOCKET, SO_TYPE));
    if (protocol == -1)
        protocol = TRY(int_option(thread, *given, SOL_SOCKET, SO_PROTOCOL));
    return take_over(thread, self, *given, family == -1 ? actual_family : family, type, protocol);
}

// False if the deadline comes first.
Result<bool> wait_for(Thread& thread, const Socket& self, short event, const Deadline& deadline) {
    pollfd watched{self.descriptor, event, 0};
    timespec left;
    return self.descriptor < 0 ||
           TRY(checked_call(thread, [&] { return ppoll(&watched, 1, deadline.left(left), nullptr); })) > 0;
}

Raised raise_timeout(Thread& thread) { return thread.raise(Exc::TimeoutError, "timed out"); }

// `call` takes the descriptor.
template <class Call>
Result<Index> when_ready(Thread& thread, const Socket& self, short event, const Deadline& deadline, Call call) {
    for (;;) {
        bool has_timeout = self.timeout.nanoseconds > 0;
        if (has_timeout && !TRY(wait_for(thread, self, event, deadline)))
            return raise_timeout(thread);
        Index outcome = TRY(blocking_call(thread, [&, descriptor = self.descriptor] { return call(descriptor); }));
        if (outcome >= 0 || !has_timeout || errno != EAGAIN)
            return check_errno(thread, outcome);
    }
}
template <class Call>
Result<Index> when_ready(Thread& thread, const Socket& self, short event, Call call) {
    return when_ready(thread, self, event, Deadline{self.timeout.nanoseconds}, call);
}

Result<Ref<Tuple>> accept_connection(Thread& thread, Socket& self) {
    Address peer;
    Index accepted = TRY(when_ready(thread, self, POLLIN, [&](int descriptor) {
        return accept4(descriptor, peer.get(), &peer.size, SOCK_CLOEXEC);
    }));
    return pack(thread, accepted, TRY(peer.to_python(thread)));
}

Result<void> bind_address(Thread& thread, Socket& self, Value given) {
    Address address = TRY(Address::from(thread, self.family, given, "bind"));
    TRY(audit(thread, "socket.bind", {self, given}));
    return check_status(thread, bind(self.descriptor, address.get(), address.size));
}

// Gives an error's number, or 0, or nothing if the time ran out.
Result<std::optional<int>> try_to_connect(Thread& thread, Socket& self, Value given, const char* function) {
    Address address = TRY(Address::from(thread, self.family, given, function));
    TRY(audit(thread, "socket.connect", {self, given}));
    int descriptor = self.descriptor;
    int error = (AllowThreads{thread}, connect(descriptor, address.get(), address.size)) == 0 ? 0 : errno;
    // An interrupted connect() goes on in the background, and must not be repeated.
    if (error == EINTR)
        TRY(check_signals(thread));
    if (!(error == EINTR && self.timeout.nanoseconds != 0) && !(error == EINPROGRESS && self.timeout.nanoseconds > 0))
        return error;
    if (!TRY(wait_for(thread, self, POLLOUT, Deadline{self.timeout.nanoseconds})))
        return std::nullopt;
    return TRY(int_option(thread, self.descriptor, SOL_SOCKET, SO_ERROR));
}

Result<void> connect_or_raise(Thread& thread, Socket& self, Value address) {
    std::optional<int> error = TRY(try_to_connect(thread, self, address, "connect"));
    if (!error)
        return raise_timeout(thread);
    return *error ? raise_os_error(thread, *error) : Result<void>{};
}

Result<int> connect_or_report(Thread& thread, Socket& self, Value address) {
    return TRY(try_to_connect(thread, self, address, "connect_ex")).value_or(EWOULDBLOCK);
}

int detach(Thread&, Socket& self) { return std::exchange(self.descriptor, -1); }
Result<void> close_own(Thread& thread, Socket& self) {
    return self.descriptor < 0 ? Result<void>{} : close_socket(thread, detach(thread, self));
}
Result<void> start_listening(Thread& thread, Socket& self, int backlog) {
    return check_status(thread, listen(self.descriptor, std::max(backlog, 0)));
}
Result<void> shut_down(Thread& thread, Socket& self, int how) {
    return check_status(thread, shutdown(self.descriptor, how));
}

template <auto Get>
Result<Owned> address_of(Thread& thread, Socket& self) {
    Address address;
    TRY(check_status(thread, Get(self.descriptor, address.get(), &address.size)));
    return address.to_python(thread);
}

Result<Owned> get_option(Thread& thread, Socket& self, int level, int name, int given_size) {
    alignas(max_align_t) char value[1024];
    if (given_size == 0)
        return make_int(thread, TRY(int_option(thread, self.descriptor, level, name)));
    auto size = static_cast<socklen_t>(given_size);
    if (size > sizeof value)
        return thread.raise(Exc::OSError, "getsockopt buflen out of range");
    TRY(check_status(thread, getsockopt(self.descriptor, level, name, value, &size)));
    return Bytes::from(thread, {value, size});
}

Result<void> set_option(Thread& thread, Socket& self, int level, int name, Value value, std::optional<unsigned> size) {
    if (value.is_none() && size)
        return check_status(thread, setsockopt(self.descriptor, level, name, nullptr, *size));
    if (has_index(thread, value)) {
        int number = TRY(convert<int>(thread, value, {}));
        return check_status(thread, setsockopt(self.descriptor, level, name, &number, sizeof number));
    }
    Buffer bytes = TRY(Buffer::of(thread, value));
    return check_status(thread, setsockopt(self.descriptor, level, name, bytes.data, bytes.size));
}

Result<Index> receive(Thread& thread, Socket& self, char* target, Index size, int flags, Address* sender) {
    if (size == 0 && !sender)
        return 0;
    return when_ready(thread, self, POLLIN, [&](int descriptor) {
        return recvfrom(descriptor, target, size, flags, sender ? sender->get() : nullptr,
                        sender ? &sender->size : nullptr);
    });
}

template <bool WithSender>
Result<Owned> with_sender(Thread& thread, Owned outcome, const Address& sender) {
    return WithSender ? Owned{pack(thread, outcome, TRY(sender.to_python(thread)))} : outcome;
}

template <bool WithSender>
Result<Owned> receive_bytes(Thread& thread, Socket& self, Index size, int flags) {
    if (size < 0)
        return thread.raise(Exc::ValueError, "negative buffersize in {}", WithSender ? "recvfrom" : "recv");
    Ref<Bytes> bytes = TRY(Bytes::uninitialized(thread, size));
    Address sender;
    if (Index count = TRY(receive(thread, self, bytes->data(), size, flags, WithSender ? &sender : nullptr));
        count < size)
        TRY(Bytes::resize(thread, bytes, count));
    return with_sender<WithSender>(thread, bytes, sender);
}

template <bool WithSender>
Result<Owned> receive_into(Thread& thread, Socket& self, const WritableBytes& target, Index size, int flags) {
    if (size < 0)
        return thread.raise(Exc::ValueError, "negative buffersize in {}", WithSender ? "recvfrom_into" : "recv_into");
    if (size > target.size)
        return thread.raise(Exc::ValueError, WithSender ? "nbytes is greater than the length of the buffer"
                                                        : "buffer too small for requested bytes");
    Address sender;
    Index count =
        TRY(receive(thread, self, target.data, size ? size : target.size, flags, WithSender ? &sender : nullptr));
    return with_sender<WithSender>(thread, make_int(thread, count), sender);
}

Result<Index> send_some(Thread& thread, Socket& self, const Buffer& bytes, int flags) {
    return when_ready(thread, self, POLLOUT,
                      [&](int descriptor) { return send(descriptor, bytes.data, bytes.size, flags); });
}

Result<void> send_all(Thread& thread, Socket& self, const Buffer& bytes, int flags) {
    Deadline deadline{self.timeout.nanoseconds};
    std::string_view rest = bytes.view();
    do {
        rest.remove_prefix(TRY(when_ready(thread, self, POLLOUT, deadline, [&](int descriptor) {
            return send(descriptor, rest.data(), rest.size(), flags);
        })));
        TRY(check_signals(thread));
    } while (!rest.empty());
    return {};
}

Result<Index> send_to(Thread& thread, Socket& self, Args args) {
    if (args.count != 2 && args.count != 3)
        return thread.raise(Exc::TypeError, "sendto() takes 2 or 3 arguments ({} given)", args.count);
    Buffer bytes = TRY(Buffer::of(thread, args[0]));
    int flags = args.count == 3 ? TRY(convert<int>(thread, args[1], {})) : 0;
    Address address = TRY(Address::from(thread, self.family, args[args.count - 1], "sendto"));
    TRY(audit(thread, "socket.sendto", {self, args[args.count - 1]}));
    return when_ready(thread, self, POLLOUT, [&](int descriptor) {
        return sendto(descriptor, bytes.data, bytes.size, flags, address.get(), address.size);
    });
}

// Each item is (level, type, bytes).
Result<std::vector<char>> encode_ancillary(Thread& thread, Value given) {
    std::vector<char> encoded;
    Ref<Tuple> items = TRY(Tuple::from_iterable(thread, given));
    for (Value item : *items) {
        Ref<Tuple> parts = TRY(Tuple::from_iterable(thread, item));
        if (parts->length() != 3)
            return thread.raise(Exc::TypeError,
                                "[sendmsg ancillary data items]() argument must be sequence of length 3, not {}",
                                parts->length());
        cmsghdr header{};
        header.cmsg_level = TRY(convert<int>(thread, (*parts)[0], {}));
        header.cmsg_type = TRY(convert<int>(thread, (*parts)[1], {}));
        Buffer data = TRY(Buffer::of(thread, (*parts)[2]));
        header.cmsg_len = CMSG_LEN(data.size);
        size_t start = encoded.size();
        if (start + CMSG_SPACE(data.size) > INT_MAX)
            return thread.raise(Exc::OSError, "too much ancillary data");
        encoded.resize(start + CMSG_SPACE(data.size));
        std::memcpy(&encoded[start], &header, sizeof header);
        data.view().copy(encoded.data() + start + CMSG_LEN(0), data.size);
    }
    return encoded;
}

Result<Index> send_message(Thread& thread, Socket& self, Value parts, Value ancillary, int flags, Value given_address) {
    Address address = given_address.is_none() ? Address{.size = 0}
                                              : TRY(Address::from(thread, self.family, given_address, "sendmsg"));
    TRY(audit(thread, "socket.sendmsg", {self, given_address}));
    BufferList buffers;
    TRY(buffers.add_all(thread, parts, SimpleBuffer));
    std::vector<char> control = TRY(encode_ancillary(thread, ancillary));
    msghdr message{address.size ? address.get() : nullptr,
                   address.size,
                   buffers.parts.data(),
                   buffers.parts.size(),
                   control.data(),
                   control.size(),
                   0};
    return when_ready(thread, self, POLLOUT, [&](int descriptor) { return sendmsg(descriptor, &message, flags); });
}

// Gives (count, ancillary items, flags, address).
Result<Ref<Tuple>> receive_parts(Thread& thread, Socket& self, std::span<iovec> parts, Index control_size, int flags) {
    if (control_size < 0 || control_size > INT_MAX)
        return thread.raise(Exc::ValueError, "invalid ancillary data buffer length");
    TRY(check_allocation(thread, control_size));
    std::vector<char> control(control_size);
    Address sender;
    msghdr message{sender.get(), sender.size, parts.data(), parts.size(), control.data(), control.size(), 0};
    Index count =
        TRY(when_ready(thread, self, POLLIN, [&](int descriptor) { return recvmsg(descriptor, &message, flags); }));
    sender.size = message.msg_namelen;
    Ref<List> items = make<List>(thread);
    for (cmsghdr* header = CMSG_FIRSTHDR(&message); header; header = CMSG_NXTHDR(&message, header)) {
        std::string_view rest{reinterpret_cast<char*>(CMSG_DATA(header)), control.data() + message.msg_controllen};
        Ref<Bytes> data = TRY(Bytes::from(thread, rest.substr(0, header->cmsg_len - CMSG_LEN(0))));
        TRY(items->append(thread, pack(thread, header->cmsg_level, header->cmsg_type, data)));
    }
    return pack(thread, count, items, message.msg_flags, TRY(sender.to_python(thread)));
}

Result<Ref<Tuple>> receive_message(Thread& thread, Socket& self, Index size, Index control_size, int flags) {
    if (size < 0)
        return thread.raise(Exc::ValueError, "negative buffer size in recvmsg()");
    Ref<Bytes> bytes = TRY(Bytes::uninitialized(thread, size));
    iovec whole{bytes->data(), static_cast<size_t>(size)};
    Ref<Tuple> message = TRY(receive_parts(thread, self, {&whole, 1}, control_size, flags));
    if (Index count = (*message)[0].as_small_int(); count < size)
        TRY(Bytes::resize(thread, bytes, count));
    message->items()[0] = bytes;
    return message;
}

Result<Ref<Tuple>> receive_message_into(Thread& thread, Socket& self, Value parts, Index control_size, int flags) {
    BufferList buffers;
    if (buffers.add_all(thread, parts, WritableBuffer).ok())
        return receive_parts(thread, self, buffers.parts, control_size, flags);
    if (!thread.catch_exception(Exc::BufferError))
        return Raised{};
    return thread.raise(Exc::TypeError,
                        "recvmsg_into() argument 1 must be an iterable of single-segment read-write buffers");
}

Result<void> choose_blocking(Thread& thread, Socket& self, bool blocks) {
    return set_timeout(thread, self, {blocks ? -1 : 0});
}
bool is_blocking(Thread&, Socket& self) { return self.timeout.nanoseconds != 0; }
std::optional<double> get_timeout(Thread&, Socket& self) { return self.timeout.seconds(); }

Result<Ref<Str>> describe(Thread& thread, Value value) {
    const auto& self = value.as<Socket>();
    return format_str(thread, "<socket object, fd={}, family={}, type={}, proto={}>", self.descriptor, self.family,
                      self.type, self.protocol);
}

Result<void> warn_if_open(Thread& thread, Value self) {
    if (self.as<Socket>().descriptor < 0)
        return {};
    Result<Ref<Str>> message = format_str(thread, "unclosed {}", Repr{self});
    bool failed = message.failed() || warn(thread, Exc::ResourceWarning, message.value()->utf8(), 1, self).failed();
    if (int descriptor = detach(thread, self.as<Socket>()); descriptor >= 0)
        close(descriptor);
    return failed ? Raised{} : Result<void>{};
}

constexpr MethodDef methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", new_empty<Socket>>("Makes a socket that is yet to be opened."),
    method<"__init__(self, /, family=-1, type=-1, proto=-1, fileno=None)", initialize>(
        "Opens a socket, or takes over a descriptor."),
    method<"_accept(self, /)", accept_connection>("Waits for a connection, and gives its descriptor and address."),
    method<"bind(self, address, /)", bind_address>("Gives the socket a local address."),
    method<"close(self, /)", close_own>("Closes the socket."),
    method<"connect(self, address, /)", connect_or_raise>("Connects to an address."),
    method<"connect_ex(self, address, /)", connect_or_report>(
        "Connects to an address, and gives the error's number or 0."),
    method<"detach(self, /)", detach>("Gives the descriptor, and leaves the socket closed."),
    method<"fileno(self, /)", binding::get_field<&Socket::descriptor>>("Gives the descriptor, or -1."),
    method<"getpeername(self, /)", address_of<getpeername>>("Gives the other end's address."),
    method<"getsockname(self, /)", address_of<getsockname>>("Gives the local address."),
    method<"getsockopt(self, level, option, buffersize=0, /)", get_option>(
        "Gives an option as an int, or as that many bytes."),
    method<"setsockopt(self, level, option, value, optlen=<unset>, /)", set_option>(
        "Sets an option to an int or to bytes."),
    method<"listen(self, backlog=128, /)", start_listening>("Starts to take connections."),
    method<"recv(self, buffersize, flags=0, /)", receive_bytes<false>>("Receives at most that many bytes."),
    method<"recvfrom(self, buffersize, flags=0, /)", receive_bytes<true>>(
        "Receives bytes, and gives them with their sender."),
    method<"recv_into(self, /, buffer, nbytes=0, flags=0)", receive_into<false>>(
        "Receives into a buffer, and gives the count."),
    method<"recvfrom_into(self, /, buffer, nbytes=0, flags=0)", receive_into<true>>(
        "Receives into a buffer, and gives the count and sender."),
    method<"recvmsg(self, bufsize, ancbufsize=0, flags=0, /)", receive_message>(
        "Receives (data, ancillary items, flags, sender)."),
    method<"recvmsg_into(self, buffers, ancbufsize=0, flags=0, /)", receive_message_into>(
        "As recvmsg(), but fills buffers and gives the count."),
    method<"send(self, data, flags=0, /)", send_some>("Sends some of the bytes, and gives the count."),
    method<"sendall(self, data, flags=0, /)", send_all>("Sends all of the bytes."),
    method<"sendto(self, /, *args)", send_to>("Sends bytes, with optional flags, to the address that comes last."),
    method<"sendmsg(self, buffers, ancdata=(), flags=0, address=None, /)", send_message>(
        "Sends several buffers with ancillary items."),
    method<"setblocking(self, flag, /)", choose_blocking>("Says whether calls wait."),
    method<"getblocking(self, /)", is_blocking>("Tells whether calls wait."),
    method<"settimeout(self, timeout, /)", set_timeout>(
        "Limits each call to that many seconds, or with None not at all."),
    method<"gettimeout(self, /)", get_timeout>("Gives the limit on each call, or None."),
    method<"shutdown(self, how, /)", shut_down>("Ends reading, writing or both."),
};

constexpr PropertyDef properties[] = {
    field<&Socket::family>("family"),
    field<&Socket::type>("type"),
    field<&Socket::protocol>("proto"),
    property<get_timeout>("timeout"),
};

}  // namespace

Result<Timeout> Timeout::from_argument(Thread& thread, Value given, Parameter) {
    if (given.is_none())
        return Timeout{};
    int64_t nanoseconds = TRY(timeout_nanoseconds(thread, given));
    return nanoseconds < 0 ? thread.raise(Exc::ValueError, "Timeout value out of range")
                           : Result<Timeout>{Timeout{nanoseconds}};
}

std::optional<double> Timeout::seconds() const {
    return nanoseconds < 0 ? std::nullopt : std::optional{to_seconds(nanoseconds)};
}

Result<Owned> adopt_socket(Thread& thread, int descriptor, int family, int type, int protocol) {
    Ref<Socket> socket = make<Socket>(thread);
    TRY(take_over(thread, *socket, descriptor, family, type, protocol));
    return socket;
}

Result<void> close_socket(Thread& thread, int descriptor) {
    int status = (AllowThreads{thread}, close(descriptor));
    return status != 0 && errno == ECONNRESET ? Result<void>{} : check_status(thread, status);
}

constinit const TypeSpec socket_spec{
    .name = "_socket.socket",
    .doc = "socket(family=-1, type=-1, proto=-1, fileno=None)\n--\n\nOne end of a connection. The default is TCP over "
           "IPv4.",
    .layout = &layout_of<Socket>,
    .flags = Subclassable,
    .methods = methods,
    .properties = properties,
    .slots =
        [](Slots& slots) {
            slots.repr = describe;
            slots.finalize = warn_if_open;
        },
};

}  // namespace pycore::sockets

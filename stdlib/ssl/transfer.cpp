// The calls of a connection that send and receive, and may have to wait.
#include <poll.h>
#include <sys/socket.h>

#include "pycore/clock.h"
#include "pycore/object_lock.h"
#include "pycore/system_calls.h"
#include "ssl.h"

namespace pycore::ssl {
namespace {

int descriptor_of(BIO* bio) { return static_cast<Connection*>(BIO_get_data(bio))->descriptor; }

int note_outcome(BIO* bio, ssize_t count, int direction) {
    BIO_clear_retry_flags(bio);
    if (count < 0 && (errno == EAGAIN || errno == EINTR))
        BIO_set_flags(bio, direction | BIO_FLAGS_SHOULD_RETRY);
    return static_cast<int>(count);
}

BIO_METHOD* make_socket_method() {
    BIO_METHOD* method = BIO_meth_new(BIO_get_new_index() | BIO_TYPE_SOURCE_SINK, "socket that never blocks");
    if (!method)
        return nullptr;
    BIO_meth_set_read(method, [](BIO* bio, char* data, int size) {
        ssize_t count = recv(descriptor_of(bio), data, size, MSG_DONTWAIT);
        if (count == 0)
            BIO_set_flags(bio, BIO_FLAGS_IN_EOF);
        return note_outcome(bio, count, BIO_FLAGS_READ);
    });
    BIO_meth_set_write(method, [](BIO* bio, const char* data, int size) {
        return note_outcome(bio, send(descriptor_of(bio), data, size, MSG_DONTWAIT), BIO_FLAGS_WRITE);
    });
    BIO_meth_set_ctrl(method, [](BIO* bio, int command, long, void*) -> long {
        return command == BIO_CTRL_FLUSH || (command == BIO_CTRL_EOF && BIO_test_flags(bio, BIO_FLAGS_IN_EOF));
    });
    return method;
}

// One call of a method, which repeats a call of OpenSSL until it is done or the socket's timeout has passed.
class Transfer {
public:
    Transfer(Thread& thread, Connection& connection) : thread_{thread}, connection_{connection} {}

    // `attempt` gives a positive number for success. `name` is for the message of a timeout.
    template <class Attempt>
    Result<bool> run(const char* name, Attempt attempt) {
        TRY(read_timeout());
        for (;;) {
            TRY(try_once(attempt));
            if (reason_ == SSL_ERROR_NONE)
                return true;
            if (timeout_ == 0 || (reason_ != SSL_ERROR_WANT_READ && reason_ != SSL_ERROR_WANT_WRITE))
                return false;
            TRY(wait(name));
        }
    }

    template <class Attempt>
    Result<void> finish(const char* name, Attempt attempt) {
        return TRY(run(name, attempt)) ? Result<void>{} : fail();
    }

    Raised fail() { return raise_transfer_error(thread_, connection_.handle.get(), reason_, system_error_); }
    int reason() const { return reason_; }
    Value socket() const { return socket_.or_none(); }

private:
    Result<void> read_timeout() {
        if (!connection_.socket)
            return {};
        socket_ = connection_.socket->get();
        if (!socket_)
            return raise_ssl_error(thread_, "Underlying socket connection gone");
        Owned seconds = TRY(call_method(thread_, socket_, thread_.name<"gettimeout">()));
        timeout_ = seconds.is_none() ? -1 : TRY(timeout_nanoseconds(thread_, seconds));
        deadline_ = Deadline{timeout_};
        return {};
    }

    template <class Attempt>
    Result<void> try_once(Attempt attempt) {
        if (connection_.caller == &thread_)
            return raise_ssl_error(thread_, "A callback cannot send or receive on its own connection");
        // Asked each time, since another thread may close the socket and its number be used again.
        if (socket_) {
            Owned number = TRY(call_method(thread_, socket_, thread_.name<"fileno">()));
            connection_.descriptor = TRY(convert<int>(thread_, number, {}));
        }
        auto lock = lock_object(thread_, connection_.mutex);
        SSL* handle = connection_.handle.get();
        ERR_clear_error();
        errno = 0;
        connection_.caller = &thread_;
        int outcome = attempt(handle);
        connection_.caller = nullptr;
        system_error_ = errno;
        reason_ = SSL_get_error(handle, outcome);
        return connection_.callback_error ? thread_.restore(std::move(connection_.callback_error)) : Result<void>{};
    }

    Result<void> wait(const char* name) {
        bool wants_read = reason_ == SSL_ERROR_WANT_READ;
        pollfd watched{connection_.descriptor, static_cast<short>(wants_read ? POLLIN : POLLOUT), 0};
        timespec left;
        TRY(thread_.poll());
        if (TRY(checked_call(thread_, [&] { return ppoll(&watched, 1, deadline_.left(left), nullptr); })) > 0)
            return {};
        return thread_.raise(Exc::TimeoutError, "The {} operation timed out",
                             name         ? name
                             : wants_read ? "read"
                                          : "write");
    }

    Thread& thread_;
    Connection& connection_;
    Owned socket_;
    int64_t timeout_ = 0;
    Deadline deadline_;
    int reason_ = SSL_ERROR_NONE;
    int system_error_ = 0;
};

Result<size_t> read_into(Thread& thread, Connection& self, char* data, size_t size) {
    size_t count = 0;
    Transfer transfer{thread, self};
    if (size == 0 || TRY(transfer.run("read", [&](SSL* handle) { return SSL_read_ex(handle, data, size, &count); })))
        return count;
    if (transfer.reason() == SSL_ERROR_ZERO_RETURN && SSL_get_shutdown(self.handle.get()) == SSL_RECEIVED_SHUTDOWN)
        return count;
    return transfer.fail();
}

}  // namespace

BIO* make_socket_bio(Connection& connection) {
    static BIO_METHOD* const method = make_socket_method();
    BIO* bio = method ? BIO_new(method) : nullptr;
    if (bio)
        BIO_set_data(bio, &connection);
    return bio;
}

Result<void> do_handshake(Thread& thread, Connection& self) {
    return Transfer{thread, self}.finish("handshake", SSL_do_handshake);
}

Result<size_t> write(Thread& thread, Connection& self, const Buffer& data) {
    size_t count = 0;
    TRY(Transfer{thread, self}.finish("write",
                                      [&](SSL* handle) { return SSL_write_ex(handle, data.data, data.size, &count); }));
    return count;
}

Result<Owned> read(Thread& thread, Connection& self, Index size, Value buffer) {
    if (buffer) {
        Buffer room = TRY(Buffer::of(thread, buffer, WritableBuffer));
        return make_int(thread,
                        TRY(read_into(thread, self, room.data, size <= 0 ? room.size : std::min(size, room.size))));
    }
    if (size < 0)
        return thread.raise(Exc::ValueError, "size should not be negative");
    char record[SSL3_RT_MAX_PLAIN_LENGTH];  // OpenSSL gives no more at once.
    return Bytes::from(thread, {record, TRY(read_into(thread, self, record, std::min<size_t>(size, sizeof record)))});
}

Result<Owned> shutdown(Thread& thread, Connection& self) {
    Transfer transfer{thread, self};
    TRY(transfer.finish(nullptr, [](SSL* handle) {
        // Zero means that our notice has gone out. The second call looks for the peer's.
        int outcome = SSL_shutdown(handle);
        if (outcome == 0)
            outcome = SSL_shutdown(handle);
        return outcome == 0 ? 1 : outcome;
    }));
    return transfer.socket();
}

}  // namespace pycore::ssl

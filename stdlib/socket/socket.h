// What the parts of _socket share.
#pragma once

#include <netdb.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include "pycore/api.h"
#include "pycore/system_calls.h"

namespace pycore::sockets {

struct State {
    Ref<Type> host_error;     // socket.herror
    Ref<Type> address_error;  // socket.gaierror
    int64_t default_timeout = -1;
};

struct Address {
    // From the Python form of an address of that family. `function` is for messages.
    static Result<Address> from(Thread& thread, int family, Value given, const char* function);
    // From a host's name or number. An empty name is the wildcard address.
    static Result<Address> of_host(Thread& thread, const std::string& host, int family);

    Result<Owned> to_python(Thread& thread) const;
    std::string host() const;  // The number of an IP address.
    sockaddr* get() { return reinterpret_cast<sockaddr*>(&storage); }
    template <class Form>
    Form& as() const {
        return *reinterpret_cast<Form*>(const_cast<sockaddr_storage*>(&storage));
    }

    sockaddr_storage storage{};
    socklen_t size = sizeof storage;
};

// A str, as IDNA, or bytes.
struct HostName : std::string {
    static Result<HostName> from_argument(Thread& thread, Value given, Parameter = {});
};

// In nanoseconds. None is -1, and means that calls block.
struct Timeout {
    static Result<Timeout> from_argument(Thread& thread, Value given, Parameter);
    std::optional<double> seconds() const;

    int64_t nanoseconds = -1;
};

Raised raise_address_error(Thread& thread, int code);

extern const TypeSpec socket_spec;
Result<Owned> adopt_socket(Thread& thread, int descriptor, int family, int type, int protocol);
Result<void> close_socket(Thread& thread, int descriptor);

Result<void> add_name_functions(Thread& thread, Module& module);

}  // namespace pycore::sockets

// Addresses, and finding them from names.
#include <arpa/inet.h>
#include <linux/netlink.h>
#include <net/if.h>
#include <netpacket/packet.h>
#include <sys/un.h>
#include <unistd.h>

#include <climits>
#include <cstring>
#include <memory>

#include "pycore/processes.h"
#include "socket.h"

namespace pycore::sockets {
namespace {

constexpr int64_t highest_port = 0xffff;
constexpr int64_t highest_flow = 0xfffff;

using Candidates = std::unique_ptr<addrinfo, decltype([](addrinfo* first) { freeaddrinfo(first); })>;

Result<void> resolve(Thread& thread, const char* host, const char* service, const addrinfo& hints,
                     Candidates& candidates) {
    addrinfo* first = nullptr;
    if (int error = (AllowThreads{thread}, getaddrinfo(host, service, &hints, &first)))
        return raise_address_error(thread, error);
    candidates.reset(first);
    return {};
}

Address address_of(const addrinfo& candidate) {
    Address address{.size = candidate.ai_addrlen};
    std::memcpy(&address.storage, candidate.ai_addr, address.size);
    return address;
}

Result<Address> local_address(Thread& thread, Value given) {
    Owned encoded = given.is<Str>() && !given.is<Bytes>()
                        ? Owned{TRY(encode(thread, given.as<Str>(), "utf-8", "surrogateescape"))}
                        : Owned{given};
    Buffer path = TRY(Buffer::of(thread, encoded));
    Address address;
    auto& local = address.as<sockaddr_un>();
    // A name in Linux's abstract space starts with a zero, and does not end with one.
    size_t size = path.size + (path.size > 0 && path.data[0] != 0);
    if (size > sizeof local.sun_path)
        return thread.raise(Exc::OSError, "AF_UNIX path too long");
    local.sun_family = AF_UNIX;
    path.view().copy(local.sun_path, path.size);
    address.size = offsetof(sockaddr_un, sun_path) + size;
    return address;
}

Result<int64_t> read_bounded(Thread& thread, Value given, int64_t highest, const char* function, const char* what) {
    Index number = TRY(to_clamped_index(thread, given));
    if (number < 0 || number > highest)
        return thread.raise(Exc::OverflowError, "{}(): {} must be 0-{}.", function, what, highest);
    return number;
}

Result<Address> netlink_address(Thread& thread, Value given, const char* function) {
    const Tuple* parts = given.as_if<Tuple>();
    if (!parts)
        return thread.raise(Exc::TypeError, "{}(): AF_NETLINK address must be tuple, not {}", function,
                            TypeName{given});
    if (parts->length() != 2)
        return thread.raise(Exc::TypeError, "AF_NETLINK address must be a pair (pid, groups)");
    Address address{.size = sizeof(sockaddr_nl)};
    auto& link = address.as<sockaddr_nl>();
    link.nl_family = AF_NETLINK;
    link.nl_pid = int_low_bits(TRY(to_exact_int(thread, (*parts)[0])));
    link.nl_groups = int_low_bits(TRY(to_exact_int(thread, (*parts)[1])));
    return address;
}

Result<Address> packet_address(Thread& thread, Value given, const char* function) {
    const Tuple* parts = given.as_if<Tuple>();
    if (!parts)
        return thread.raise(Exc::TypeError, "{}(): AF_PACKET address must be tuple, not {}", function, TypeName{given});
    if (parts->length() < 2 || parts->length() > 5 || !(*parts)[0].is<Str>())
        return thread.raise(Exc::TypeError, "AF_PACKET address must be a tuple of two to five elements");
    Address address{.size = sizeof(sockaddr_ll)};
    auto& link = address.as<sockaddr_ll>();
    link.sll_family = AF_PACKET;
    link.sll_ifindex = static_cast<int>(if_nametoindex(TRY(convert_string(thread, (*parts)[0], {})).c_str()));
    if (link.sll_ifindex == 0)
        return raise_os_error(thread, ENODEV);
    link.sll_protocol = htons(TRY(read_bounded(thread, (*parts)[1], 0xffff, function, "proto")));
    link.sll_pkttype = parts->length() > 2 ? TRY(convert<int>(thread, (*parts)[2], {})) : PACKET_HOST;
    link.sll_hatype = parts->length() > 3 ? TRY(convert<int>(thread, (*parts)[3], {})) : 0;
    if (parts->length() > 4) {
        Buffer hardware = TRY(Buffer::of(thread, (*parts)[4]));
        if (hardware.view().size() > sizeof link.sll_addr)
            return thread.raise(Exc::ValueError, "Hardware address must be 8 bytes or less");
        link.sll_halen = hardware.view().copy(reinterpret_cast<char*>(link.sll_addr), hardware.size);
    }
    return address;
}

Result<void> read_flow_and_scope(Thread& thread, const Tuple& parts, const char* function, sockaddr_in6& address) {
    if (parts.length() > 2)
        address.sin6_flowinfo = htonl(TRY(read_bounded(thread, parts[2], highest_flow, function, "flowinfo")));
    if (parts.length() > 3)
        address.sin6_scope_id = int_low_bits(TRY(to_exact_int(thread, parts[3])));
    return {};
}

Result<Ref<List>> find_addresses(Thread& thread, Value host, Value port, int family, int type, int protocol,
                                 int flags) {
    if (!host.is_none() && !host.is<Str>() && !host.is<Bytes>())
        return thread.raise(Exc::TypeError, "getaddrinfo() argument 1 must be string or None");
    std::string name = host.is_none() ? std::string{} : TRY(HostName::from_argument(thread, host));
    std::string service;
    if (has_index(thread, port))
        service = TRY(int_to_text(thread, TRY(to_exact_int(thread, port))));
    else if (port.is<Str>() || port.is<Bytes>())
        service = port.is<Str>() ? TRY(to_utf8(thread, port.as<Str>())) : std::string{port.as<Bytes>().view()};
    else if (!port.is_none())
        return thread.raise(Exc::OSError, "Int or String expected");
    TRY(audit(thread, "socket.getaddrinfo",
              {host, port, Value::small_int(family), Value::small_int(type), Value::small_int(protocol)}));
    Candidates candidates;
    TRY(resolve(thread, host.is_none() ? nullptr : name.c_str(), port.is_none() ? nullptr : service.c_str(),
                {.ai_flags = flags, .ai_family = family, .ai_socktype = type, .ai_protocol = protocol}, candidates));
    Ref<List> found = make<List>(thread);
    for (const addrinfo* entry = candidates.get(); entry; entry = entry->ai_next) {
        Owned address = TRY(address_of(*entry).to_python(thread));
        TRY(found->append(thread, pack(thread, entry->ai_family, entry->ai_socktype, entry->ai_protocol,
                                       entry->ai_canonname ? entry->ai_canonname : "", address)));
    }
    return found;
}

Result<Ref<Tuple>> find_names(Thread& thread, Value given, int flags) {
    const Tuple* parts = given.as_if<Tuple>();
    if (!parts)
        return thread.raise(Exc::TypeError, "getnameinfo() argument 1 must be a tuple");
    if (parts->length() < 2 || parts->length() > 4 || !(*parts)[0].is<Str>())
        return thread.raise(Exc::TypeError, "getnameinfo(): illegal sockaddr argument");
    std::string number = TRY(convert_string(thread, (*parts)[0], {}));
    std::string port = std::to_string(TRY(convert<int>(thread, (*parts)[1], {})));
    TRY(audit(thread, "socket.getnameinfo", {given}));
    Candidates candidates;
    TRY(resolve(thread, number.c_str(), port.c_str(), {.ai_flags = AI_NUMERICHOST, .ai_socktype = SOCK_DGRAM},
                candidates));
    Address address = address_of(*candidates);
    if (candidates->ai_family == AF_INET && parts->length() != 2)
        return thread.raise(Exc::OSError, "IPv4 sockaddr must be 2 tuple");
    TRY(read_flow_and_scope(thread, *parts, "getnameinfo", address.as<sockaddr_in6>()));
    char host[NI_MAXHOST], service[NI_MAXSERV];
    if (int error = (AllowThreads{thread},
                     getnameinfo(address.get(), address.size, host, sizeof host, service, sizeof service, flags)))
        return raise_address_error(thread, error);
    return pack(thread, +host, +service);
}

std::string number_text(int family, const void* number) {
    char text[INET6_ADDRSTRLEN];
    return inet_ntop(family, number, text, sizeof text);
}

// Gives (name, aliases, numbers). `find` is gethostbyname_r() or gethostbyaddr_r(), less its first arguments.
template <class Find>
Result<Ref<Tuple>> describe_host(Thread& thread, Find find) {
    hostent entry;
    hostent* found = nullptr;
    int error = 0;
    std::vector<char> strings(16384);
    (AllowThreads{thread}, find(&entry, strings.data(), strings.size(), &found, &error));
    if (!found)
        return raise_numbered(thread, *thread.state<State>().host_error, error, hstrerror(error));
    Ref<List> aliases = make<List>(thread), numbers = make<List>(thread);
    for (char** alias = entry.h_aliases; alias && *alias; ++alias)
        TRY(aliases->append(thread, Str::from(thread, *alias)));
    for (char** number = entry.h_addr_list; *number; ++number)
        TRY(numbers->append(thread, Str::from(thread, number_text(entry.h_addrtype, *number))));
    return pack(thread, entry.h_name, aliases, numbers);
}

Result<std::string> host_number(Thread& thread, const HostName& name) {
    TRY(audit(thread, "socket.gethostbyname", {Str::from(thread, name)}));
    return TRY(Address::of_host(thread, name, AF_INET)).host();
}

Result<Ref<Tuple>> host_by_name(Thread& thread, const HostName& name) {
    TRY(host_number(thread, name));
    return describe_host(thread, [&](auto... rest) { return gethostbyname_r(name.c_str(), rest...); });
}

Result<Ref<Tuple>> host_by_address(Thread& thread, const HostName& name) {
    TRY(audit(thread, "socket.gethostbyaddr", {Str::from(thread, name)}));
    Address address = TRY(Address::of_host(thread, name, AF_UNSPEC));
    return describe_host(thread, [&](auto... rest) {
        if (address.storage.ss_family == AF_INET)
            return gethostbyaddr_r(&address.as<sockaddr_in>().sin_addr, sizeof(in_addr), AF_INET, rest...);
        return gethostbyaddr_r(&address.as<sockaddr_in6>().sin6_addr, sizeof(in6_addr), AF_INET6, rest...);
    });
}

Result<std::string> own_name(Thread& thread) {
    TRY(audit(thread, "socket.gethostname"));
    char name[HOST_NAME_MAX + 1]{};
    TRY(check_status(thread, gethostname(name, HOST_NAME_MAX)));
    return name;
}

Result<void> set_own_name(Thread& thread, const SystemString& name) {
    TRY(audit(thread, "socket.sethostname", {TRY(Bytes::from(thread, name))}));
    return check_status(thread, sethostname(name.data(), name.size()));
}

Result<int> service_port(Thread& thread, const std::string& name, const std::optional<std::string>& protocol) {
    if (const servent* service = getservbyname(name.c_str(), protocol ? protocol->c_str() : nullptr))
        return ntohs(service->s_port);
    return thread.raise(Exc::OSError, "service/proto not found");
}

Result<const char*> service_name(Thread& thread, int port, const std::optional<std::string>& protocol) {
    if (port < 0 || port > highest_port)
        return thread.raise(Exc::OverflowError, "getservbyport: port must be 0-65535.");
    if (const servent* service = getservbyport(htons(port), protocol ? protocol->c_str() : nullptr))
        return service->s_name;
    return thread.raise(Exc::OSError, "port/proto not found");
}

Result<int> protocol_number(Thread& thread, const std::string& name) {
    const protoent* protocol = getprotobyname(name.c_str());
    return protocol ? Result<int>{protocol->p_proto} : thread.raise(Exc::OSError, "protocol not found");
}

Result<Ref<Bytes>> pack_loosely(Thread& thread, const std::string& text) {
    in_addr number;
    if (!inet_aton(text.c_str(), &number))
        return thread.raise(Exc::OSError, "illegal IP address string passed to inet_aton");
    return Bytes::from(thread, {reinterpret_cast<char*>(&number), sizeof number});
}

size_t number_size(int family) { return family == AF_INET ? sizeof(in_addr) : sizeof(in6_addr); }

Result<Ref<Bytes>> pack_number(Thread& thread, int family, const std::string& text) {
    in6_addr number;
    if (TRY(check_errno(thread, inet_pton(family, text.c_str(), &number))) == 0)
        return thread.raise(Exc::OSError, "illegal IP address string passed to inet_pton");
    return Bytes::from(thread, {reinterpret_cast<char*>(&number), number_size(family)});
}

Result<std::string> unpack_number(Thread& thread, int family, const Buffer& number) {
    if (family != AF_INET && family != AF_INET6)
        return thread.raise(Exc::ValueError, "unknown address family {}", family);
    if (number.view().size() != number_size(family))
        return thread.raise(Exc::ValueError, "invalid length of packed IP address string");
    return number_text(family, number.data);
}

Result<std::string> unpack_short_number(Thread& thread, const Buffer& number) {
    if (number.size != sizeof(in_addr))
        return thread.raise(Exc::OSError, "packed IP wrong length");
    return number_text(AF_INET, number.data);
}

Result<Ref<List>> list_interfaces(Thread& thread) {
    std::unique_ptr<struct if_nameindex, decltype(&if_freenameindex)> all{if_nameindex(), if_freenameindex};
    if (!all)
        return raise_os_error(thread, errno);
    Ref<List> interfaces = make<List>(thread);
    for (const auto* entry = all.get(); entry->if_index != 0; ++entry)
        TRY(interfaces->append(thread, pack(thread, entry->if_index, entry->if_name)));
    return interfaces;
}

Result<unsigned> interface_index(Thread& thread, const SystemString& name) {
    unsigned index = if_nametoindex(name.c_str());
    return index ? Result<unsigned>{index} : thread.raise(Exc::OSError, "no interface with this name");
}

Result<std::string> interface_name(Thread& thread, unsigned index) {
    char name[IF_NAMESIZE + 1];
    return if_indextoname(index, name) ? Result<std::string>{name} : raise_os_error(thread, errno);
}

constexpr MethodDef functions[] = {
    method<"getaddrinfo(host, port, family=0, type=0, proto=0, flags=0)", find_addresses>(
        "Lists (family, type, protocol, canonical name, address) for a host and a service."),
    method<"getnameinfo(sockaddr, flags, /)", find_names>("Gives the names of an address's host and service."),
    method<"gethostbyname(host, /)", host_number>("Gives a host's IPv4 address."),
    method<"gethostbyname_ex(host, /)", host_by_name>("Gives a host's name, aliases and IPv4 addresses."),
    method<"gethostbyaddr(host, /)", host_by_address>(
        "Gives the name, aliases and addresses of the host at an address."),
    method<"gethostname()", own_name>("Gives this machine's name."),
    method<"sethostname(name, /)", set_own_name>("Changes this machine's name."),
    method<"getservbyname(servicename, protocolname=<unset>, /)", service_port>("Gives a service's port."),
    method<"getservbyport(port, protocolname=<unset>, /)", service_name>("Gives the name of the service at a port."),
    method<"getprotobyname(name, /)", protocol_number>("Gives a protocol's number."),
    method<"inet_aton(ip_addr, /)", pack_loosely>("Packs an IPv4 address into four bytes."),
    method<"inet_ntoa(packed_ip, /)", unpack_short_number>("Writes four bytes as an IPv4 address."),
    method<"inet_pton(af, ip, /)", pack_number>("Packs an IP address into bytes."),
    method<"inet_ntop(af, packed_ip, /)", unpack_number>("Writes bytes as an IP address."),
    method<"if_nameindex()", list_interfaces>("Lists (index, name) for the network interfaces."),
    method<"if_nametoindex(oname, /)", interface_index>("Gives an interface's index."),
    method<"if_indextoname(if_index, /)", interface_name>("Gives an interface's name."),
};

}  // namespace

Raised raise_address_error(Thread& thread, int code) {
    if (code == EAI_SYSTEM)
        return raise_os_error(thread, errno);
    return raise_numbered(thread, *thread.state<State>().address_error, code, gai_strerror(code));
}

Result<HostName> HostName::from_argument(Thread& thread, Value given, Parameter) {
    HostName name;
    if (const Str* text = given.as_if<Str>())
        name = {std::string{text->is_ascii() ? text->bytes() : TRY(encode(thread, *text, "idna"))->view()}};
    else if (given.is<Bytes>() || given.is<ByteArray>())
        name = {std::string{TRY(Buffer::of(thread, given)).view()}};
    else
        return thread.raise(Exc::TypeError, "str, bytes or bytearray expected, not {}", TypeName{given});
    if (name.find('\0') != npos)
        return thread.raise(Exc::TypeError, "host name must not contain null character");
    return name;
}

Result<Address> Address::of_host(Thread& thread, const std::string& host, int family) {
    if (host == "<broadcast>" && family == AF_INET6)
        return thread.raise(Exc::OSError, "address family mismatched");
    const char* name = host.empty() ? nullptr : host == "<broadcast>" ? "255.255.255.255" : host.c_str();
    Candidates candidates;
    TRY(resolve(thread, name, "0", {.ai_flags = AI_PASSIVE, .ai_family = family, .ai_socktype = SOCK_DGRAM},
                candidates));
    return address_of(*candidates);
}

Result<Address> Address::from(Thread& thread, int family, Value given, const char* function) {
    if (family == AF_UNIX)
        return local_address(thread, given);
    if (family == AF_NETLINK)
        return netlink_address(thread, given, function);
    if (family == AF_PACKET)
        return packet_address(thread, given, function);
    if (family != AF_INET && family != AF_INET6)
        return thread.raise(Exc::OSError, "{}(): bad family", function);
    const Tuple* parts = given.as_if<Tuple>();
    if (!parts)
        return thread.raise(Exc::TypeError, "{}(): {} address must be tuple, not {}", function,
                            family == AF_INET ? "AF_INET" : "AF_INET6", TypeName{given});
    if (parts->length() < 2 || parts->length() > (family == AF_INET ? 2 : 4))
        return thread.raise(Exc::TypeError,
                            family == AF_INET ? "AF_INET address must be a pair (host, port)"
                                              : "AF_INET6 address must be a tuple (host, port[, flowinfo[, scopeid]])");
    HostName host = TRY(HostName::from_argument(thread, (*parts)[0]));
    int64_t port = TRY(read_bounded(thread, (*parts)[1], highest_port, function, "port"));
    Address address = TRY(of_host(thread, host, family));
    static_assert(offsetof(sockaddr_in, sin_port) == offsetof(sockaddr_in6, sin6_port));
    address.as<sockaddr_in>().sin_port = htons(port);
    TRY(read_flow_and_scope(thread, *parts, function, address.as<sockaddr_in6>()));
    return address;
}

std::string Address::host() const {
    return storage.ss_family == AF_INET ? number_text(AF_INET, &as<sockaddr_in>().sin_addr)
                                        : number_text(AF_INET6, &as<sockaddr_in6>().sin6_addr);
}

Result<Owned> Address::to_python(Thread& thread) const {
    if (size == 0)
        return None;
    switch (storage.ss_family) {
    case AF_INET:
        return pack(thread, host(), ntohs(as<sockaddr_in>().sin_port));
    case AF_INET6: {
        const auto& address = as<sockaddr_in6>();
        return pack(thread, host(), ntohs(address.sin6_port), ntohl(address.sin6_flowinfo), address.sin6_scope_id);
    }
    case AF_UNIX: {
        std::string_view path{as<sockaddr_un>().sun_path, size - offsetof(sockaddr_un, sun_path)};
        if (path.starts_with('\0'))
            return Bytes::from(thread, path);
        return Str::from(thread, path.substr(0, path.find('\0')));
    }
    case AF_NETLINK:
        return pack(thread, as<sockaddr_nl>().nl_pid, as<sockaddr_nl>().nl_groups);
    case AF_PACKET: {
        const auto& link = as<sockaddr_ll>();
        char name[IF_NAMESIZE + 1]{};
        if_indextoname(link.sll_ifindex, name);
        std::string_view hardware{reinterpret_cast<const char*>(link.sll_addr), sizeof link.sll_addr};
        return pack(thread, +name, ntohs(link.sll_protocol), link.sll_pkttype, link.sll_hatype,
                    TRY(Bytes::from(thread, hardware.substr(0, link.sll_halen))));
    }
    default:
        return pack(thread, storage.ss_family,
                    TRY(Bytes::from(thread, {as<sockaddr>().sa_data, sizeof(sockaddr::sa_data)})));
    }
}

Result<void> add_name_functions(Thread& thread, Module& module) { return add_functions(thread, module, functions); }

}  // namespace pycore::sockets

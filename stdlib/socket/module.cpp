#include <fcntl.h>
#include <linux/netlink.h>
#include <net/ethernet.h>
#include <netinet/tcp.h>
#include <netinet/udp.h>
#include <netpacket/packet.h>

#include <climits>

#include "socket.h"

namespace pycore::sockets {
namespace {

Result<Ref<Tuple>> make_pair(Thread& thread, int family, int type, int protocol) {
    int ends[2];
    TRY(check_status(thread, socketpair(family, type | SOCK_CLOEXEC, protocol, ends)));
    Owned first = TRY(adopt_socket(thread, ends[0], family, type, protocol));
    return pack(thread, first, TRY(adopt_socket(thread, ends[1], family, type, protocol)));
}

Result<int> duplicate(Thread& thread, int descriptor) {
    return check_errno(thread, fcntl(descriptor, F_DUPFD_CLOEXEC, 0));
}
std::optional<double> default_timeout(Thread& thread) {
    return Timeout{thread.state<State>().default_timeout}.seconds();
}
void set_default_timeout(Thread& thread, Timeout timeout) {
    thread.state<State>().default_timeout = timeout.nanoseconds;
}
uint16_t swap_short(Thread&, uint16_t number) { return htons(number); }
uint32_t swap_long(Thread&, uint32_t number) { return htonl(number); }

template <bool Padded>
Result<size_t> ancillary_size(Thread& thread, Index length) {
    size_t size = Padded ? CMSG_SPACE(length) : CMSG_LEN(length);
    if (length < 0 || size > INT_MAX)
        return thread.raise(Exc::OverflowError, "{}() argument out of range", Padded ? "CMSG_SPACE" : "CMSG_LEN");
    return size;
}

static_assert(AF_UNIX == 1 && SOCK_STREAM == 1, "socketpair()'s signature spells these out");

constexpr MethodDef functions[] = {
    method<"socketpair(family=1, type=1, proto=0, /)", make_pair>(
        "Makes two sockets that are connected to each other."),
    method<"close(integer, /)", close_socket>("Closes a socket's descriptor."),
    method<"dup(integer, /)", duplicate>("Gives a second descriptor for a socket."),
    method<"getdefaulttimeout()", default_timeout>("Gives the timeout of new sockets."),
    method<"setdefaulttimeout(timeout, /)", set_default_timeout>("Sets the timeout of new sockets."),
    method<"htons(x, /)", swap_short>("Converts 16 bits to the network's byte order."),
    method<"ntohs(x, /)", swap_short>("Converts 16 bits from the network's byte order."),
    method<"htonl(x, /)", swap_long>("Converts 32 bits to the network's byte order."),
    method<"ntohl(x, /)", swap_long>("Converts 32 bits from the network's byte order."),
    method<"CMSG_LEN(length, /)", ancillary_size<false>>("Gives the size of an ancillary item with that much data."),
    method<"CMSG_SPACE(length, /)", ancillary_size<true>>("Gives the same, with the padding that follows it."),
};

constexpr Module::IntConstant constants[] = {SYSTEM_CONSTANT(AF_UNSPEC),
                                             SYSTEM_CONSTANT(AF_INET),
                                             SYSTEM_CONSTANT(AF_INET6),
                                             SYSTEM_CONSTANT(AF_UNIX),
                                             SYSTEM_CONSTANT(SOCK_STREAM),
                                             SYSTEM_CONSTANT(SOCK_DGRAM),
                                             SYSTEM_CONSTANT(SOCK_RAW),
                                             SYSTEM_CONSTANT(SOCK_SEQPACKET),
                                             SYSTEM_CONSTANT(SOCK_RDM),
                                             SYSTEM_CONSTANT(SOCK_CLOEXEC),
                                             SYSTEM_CONSTANT(SOCK_NONBLOCK),
                                             SYSTEM_CONSTANT(SOL_SOCKET),
                                             SYSTEM_CONSTANT(SOL_IP),
                                             SYSTEM_CONSTANT(SOL_TCP),
                                             SYSTEM_CONSTANT(SO_DEBUG),
                                             SYSTEM_CONSTANT(SO_ACCEPTCONN),
                                             SYSTEM_CONSTANT(SO_REUSEADDR),
                                             SYSTEM_CONSTANT(SO_REUSEPORT),
                                             SYSTEM_CONSTANT(SO_KEEPALIVE),
                                             SYSTEM_CONSTANT(SO_DONTROUTE),
                                             SYSTEM_CONSTANT(SO_BROADCAST),
                                             SYSTEM_CONSTANT(SO_LINGER),
                                             SYSTEM_CONSTANT(SO_OOBINLINE),
                                             SYSTEM_CONSTANT(SO_SNDBUF),
                                             SYSTEM_CONSTANT(SO_RCVBUF),
                                             SYSTEM_CONSTANT(SO_SNDLOWAT),
                                             SYSTEM_CONSTANT(SO_RCVLOWAT),
                                             SYSTEM_CONSTANT(SO_SNDTIMEO),
                                             SYSTEM_CONSTANT(SO_RCVTIMEO),
                                             SYSTEM_CONSTANT(SO_ERROR),
                                             SYSTEM_CONSTANT(SO_TYPE),
                                             SYSTEM_CONSTANT(SO_PASSCRED),
                                             SYSTEM_CONSTANT(SO_PEERCRED),
                                             SYSTEM_CONSTANT(SO_PASSSEC),
                                             SYSTEM_CONSTANT(SO_PEERSEC),
                                             SYSTEM_CONSTANT(SO_BINDTODEVICE),
                                             SYSTEM_CONSTANT(SO_PRIORITY),
                                             SYSTEM_CONSTANT(SO_MARK),
                                             SYSTEM_CONSTANT(SO_DOMAIN),
                                             SYSTEM_CONSTANT(SO_PROTOCOL),
                                             SYSTEM_CONSTANT(SOMAXCONN),
                                             SYSTEM_CONSTANT(SCM_RIGHTS),
                                             SYSTEM_CONSTANT(SCM_CREDENTIALS),
                                             SYSTEM_CONSTANT(MSG_OOB),
                                             SYSTEM_CONSTANT(MSG_PEEK),
                                             SYSTEM_CONSTANT(MSG_DONTROUTE),
                                             SYSTEM_CONSTANT(MSG_DONTWAIT),
                                             SYSTEM_CONSTANT(MSG_EOR),
                                             SYSTEM_CONSTANT(MSG_TRUNC),
                                             SYSTEM_CONSTANT(MSG_CTRUNC),
                                             SYSTEM_CONSTANT(MSG_WAITALL),
                                             SYSTEM_CONSTANT(MSG_NOSIGNAL),
                                             SYSTEM_CONSTANT(MSG_CMSG_CLOEXEC),
                                             SYSTEM_CONSTANT(MSG_ERRQUEUE),
                                             SYSTEM_CONSTANT(MSG_CONFIRM),
                                             SYSTEM_CONSTANT(MSG_MORE),
                                             SYSTEM_CONSTANT(MSG_FASTOPEN),
                                             SYSTEM_CONSTANT(IPPROTO_IP),
                                             SYSTEM_CONSTANT(IPPROTO_HOPOPTS),
                                             SYSTEM_CONSTANT(IPPROTO_ICMP),
                                             SYSTEM_CONSTANT(IPPROTO_IGMP),
                                             SYSTEM_CONSTANT(IPPROTO_IPV6),
                                             SYSTEM_CONSTANT(IPPROTO_IPIP),
                                             SYSTEM_CONSTANT(IPPROTO_TCP),
                                             SYSTEM_CONSTANT(IPPROTO_UDP),
                                             SYSTEM_CONSTANT(IPPROTO_ROUTING),
                                             SYSTEM_CONSTANT(IPPROTO_FRAGMENT),
                                             SYSTEM_CONSTANT(IPPROTO_GRE),
                                             SYSTEM_CONSTANT(IPPROTO_ESP),
                                             SYSTEM_CONSTANT(IPPROTO_AH),
                                             SYSTEM_CONSTANT(IPPROTO_ICMPV6),
                                             SYSTEM_CONSTANT(IPPROTO_NONE),
                                             SYSTEM_CONSTANT(IPPROTO_DSTOPTS),
                                             SYSTEM_CONSTANT(IPPROTO_SCTP),
                                             SYSTEM_CONSTANT(IPPROTO_RAW),
                                             SYSTEM_CONSTANT(IPPORT_RESERVED),
                                             SYSTEM_CONSTANT(IPPORT_USERRESERVED),
                                             SYSTEM_CONSTANT(INADDR_ANY),
                                             SYSTEM_CONSTANT(INADDR_BROADCAST),
                                             SYSTEM_CONSTANT(INADDR_LOOPBACK),
                                             SYSTEM_CONSTANT(INADDR_NONE),
                                             SYSTEM_CONSTANT(IP_OPTIONS),
                                             SYSTEM_CONSTANT(IP_HDRINCL),
                                             SYSTEM_CONSTANT(IP_TOS),
                                             SYSTEM_CONSTANT(IP_TTL),
                                             SYSTEM_CONSTANT(IP_RECVTOS),
                                             SYSTEM_CONSTANT(IP_PKTINFO),
                                             SYSTEM_CONSTANT(IP_TRANSPARENT),
                                             SYSTEM_CONSTANT(IP_BIND_ADDRESS_NO_PORT),
                                             SYSTEM_CONSTANT(IP_MULTICAST_IF),
                                             SYSTEM_CONSTANT(IP_MULTICAST_TTL),
                                             SYSTEM_CONSTANT(IP_MULTICAST_LOOP),
                                             SYSTEM_CONSTANT(IP_ADD_MEMBERSHIP),
                                             SYSTEM_CONSTANT(IP_DROP_MEMBERSHIP),
                                             SYSTEM_CONSTANT(IPV6_JOIN_GROUP),
                                             SYSTEM_CONSTANT(IPV6_LEAVE_GROUP),
                                             SYSTEM_CONSTANT(IPV6_MULTICAST_HOPS),
                                             SYSTEM_CONSTANT(IPV6_MULTICAST_IF),
                                             SYSTEM_CONSTANT(IPV6_MULTICAST_LOOP),
                                             SYSTEM_CONSTANT(IPV6_UNICAST_HOPS),
                                             SYSTEM_CONSTANT(IPV6_V6ONLY),
                                             SYSTEM_CONSTANT(IPV6_HOPLIMIT),
                                             SYSTEM_CONSTANT(IPV6_PKTINFO),
                                             SYSTEM_CONSTANT(IPV6_RECVHOPLIMIT),
                                             SYSTEM_CONSTANT(IPV6_RECVPKTINFO),
                                             SYSTEM_CONSTANT(IPV6_RECVTCLASS),
                                             SYSTEM_CONSTANT(IPV6_TCLASS),
                                             SYSTEM_CONSTANT(TCP_NODELAY),
                                             SYSTEM_CONSTANT(TCP_MAXSEG),
                                             SYSTEM_CONSTANT(TCP_CORK),
                                             SYSTEM_CONSTANT(TCP_KEEPIDLE),
                                             SYSTEM_CONSTANT(TCP_KEEPINTVL),
                                             SYSTEM_CONSTANT(TCP_KEEPCNT),
                                             SYSTEM_CONSTANT(TCP_SYNCNT),
                                             SYSTEM_CONSTANT(TCP_LINGER2),
                                             SYSTEM_CONSTANT(TCP_DEFER_ACCEPT),
                                             SYSTEM_CONSTANT(TCP_WINDOW_CLAMP),
                                             SYSTEM_CONSTANT(TCP_INFO),
                                             SYSTEM_CONSTANT(TCP_QUICKACK),
                                             SYSTEM_CONSTANT(TCP_CONGESTION),
                                             SYSTEM_CONSTANT(TCP_USER_TIMEOUT),
                                             SYSTEM_CONSTANT(TCP_FASTOPEN),
                                             SYSTEM_CONSTANT(TCP_NOTSENT_LOWAT),
                                             SYSTEM_CONSTANT(EAI_ADDRFAMILY),
                                             SYSTEM_CONSTANT(EAI_AGAIN),
                                             SYSTEM_CONSTANT(EAI_BADFLAGS),
                                             SYSTEM_CONSTANT(EAI_FAIL),
                                             SYSTEM_CONSTANT(EAI_FAMILY),
                                             SYSTEM_CONSTANT(EAI_MEMORY),
                                             SYSTEM_CONSTANT(EAI_NODATA),
                                             SYSTEM_CONSTANT(EAI_NONAME),
                                             SYSTEM_CONSTANT(EAI_OVERFLOW),
                                             SYSTEM_CONSTANT(EAI_SERVICE),
                                             SYSTEM_CONSTANT(EAI_SOCKTYPE),
                                             SYSTEM_CONSTANT(EAI_SYSTEM),
                                             SYSTEM_CONSTANT(AI_PASSIVE),
                                             SYSTEM_CONSTANT(AI_CANONNAME),
                                             SYSTEM_CONSTANT(AI_NUMERICHOST),
                                             SYSTEM_CONSTANT(AI_NUMERICSERV),
                                             SYSTEM_CONSTANT(AI_ALL),
                                             SYSTEM_CONSTANT(AI_ADDRCONFIG),
                                             SYSTEM_CONSTANT(AI_V4MAPPED),
                                             SYSTEM_CONSTANT(NI_MAXHOST),
                                             SYSTEM_CONSTANT(NI_MAXSERV),
                                             SYSTEM_CONSTANT(NI_NOFQDN),
                                             SYSTEM_CONSTANT(NI_NUMERICHOST),
                                             SYSTEM_CONSTANT(NI_NAMEREQD),
                                             SYSTEM_CONSTANT(NI_NUMERICSERV),
                                             SYSTEM_CONSTANT(NI_DGRAM),
                                             SYSTEM_CONSTANT(NI_IDN),
                                             SYSTEM_CONSTANT(SHUT_RD),
                                             SYSTEM_CONSTANT(SHUT_WR),
                                             SYSTEM_CONSTANT(AF_NETLINK),
                                             SYSTEM_CONSTANT(AF_PACKET),
                                             SYSTEM_CONSTANT(AF_ROUTE),
                                             SYSTEM_CONSTANT(ETHERTYPE_ARP),
                                             SYSTEM_CONSTANT(ETHERTYPE_IP),
                                             SYSTEM_CONSTANT(ETHERTYPE_IPV6),
                                             SYSTEM_CONSTANT(ETHERTYPE_VLAN),
                                             SYSTEM_CONSTANT(ETH_P_ALL),
                                             SYSTEM_CONSTANT(INADDR_ALLHOSTS_GROUP),
                                             SYSTEM_CONSTANT(INADDR_MAX_LOCAL_GROUP),
                                             SYSTEM_CONSTANT(INADDR_UNSPEC_GROUP),
                                             SYSTEM_CONSTANT(IPPROTO_EGP),
                                             SYSTEM_CONSTANT(IPPROTO_IDP),
                                             SYSTEM_CONSTANT(IPPROTO_MPTCP),
                                             SYSTEM_CONSTANT(IPPROTO_PIM),
                                             SYSTEM_CONSTANT(IPPROTO_PUP),
                                             SYSTEM_CONSTANT(IPPROTO_RSVP),
                                             SYSTEM_CONSTANT(IPPROTO_TP),
                                             SYSTEM_CONSTANT(IPPROTO_UDPLITE),
                                             SYSTEM_CONSTANT(IPV6_CHECKSUM),
                                             SYSTEM_CONSTANT(IPV6_DONTFRAG),
                                             SYSTEM_CONSTANT(IPV6_DSTOPTS),
                                             SYSTEM_CONSTANT(IPV6_HOPOPTS),
                                             SYSTEM_CONSTANT(IPV6_NEXTHOP),
                                             SYSTEM_CONSTANT(IPV6_PATHMTU),
                                             SYSTEM_CONSTANT(IPV6_RECVDSTOPTS),
                                             SYSTEM_CONSTANT(IPV6_RECVHOPOPTS),
                                             SYSTEM_CONSTANT(IPV6_RECVPATHMTU),
                                             SYSTEM_CONSTANT(IPV6_RECVRTHDR),
                                             SYSTEM_CONSTANT(IPV6_RTHDR),
                                             SYSTEM_CONSTANT(IPV6_RTHDRDSTOPTS),
                                             SYSTEM_CONSTANT(IPV6_RTHDR_TYPE_0),
                                             SYSTEM_CONSTANT(IP_ADD_SOURCE_MEMBERSHIP),
                                             SYSTEM_CONSTANT(IP_BLOCK_SOURCE),
                                             SYSTEM_CONSTANT(IP_DEFAULT_MULTICAST_LOOP),
                                             SYSTEM_CONSTANT(IP_DEFAULT_MULTICAST_TTL),
                                             SYSTEM_CONSTANT(IP_DROP_SOURCE_MEMBERSHIP),
                                             SYSTEM_CONSTANT(IP_MAX_MEMBERSHIPS),
                                             SYSTEM_CONSTANT(IP_RECVOPTS),
                                             SYSTEM_CONSTANT(IP_RECVRETOPTS),
                                             SYSTEM_CONSTANT(IP_RETOPTS),
                                             SYSTEM_CONSTANT(IP_UNBLOCK_SOURCE),
                                             SYSTEM_CONSTANT(NETLINK_CRYPTO),
                                             SYSTEM_CONSTANT(NETLINK_DNRTMSG),
                                             SYSTEM_CONSTANT(NETLINK_FIREWALL),
                                             SYSTEM_CONSTANT(NETLINK_IP6_FW),
                                             SYSTEM_CONSTANT(NETLINK_NFLOG),
                                             SYSTEM_CONSTANT(NETLINK_ROUTE),
                                             SYSTEM_CONSTANT(NETLINK_USERSOCK),
                                             SYSTEM_CONSTANT(NETLINK_XFRM),
                                             SYSTEM_CONSTANT(PACKET_BROADCAST),
                                             SYSTEM_CONSTANT(PACKET_FASTROUTE),
                                             SYSTEM_CONSTANT(PACKET_HOST),
                                             SYSTEM_CONSTANT(PACKET_LOOPBACK),
                                             SYSTEM_CONSTANT(PACKET_MULTICAST),
                                             SYSTEM_CONSTANT(PACKET_OTHERHOST),
                                             SYSTEM_CONSTANT(PACKET_OUTGOING),
                                             SYSTEM_CONSTANT(PF_PACKET),
                                             SYSTEM_CONSTANT(SOL_UDP),
                                             SYSTEM_CONSTANT(SO_BINDTOIFINDEX),
                                             SYSTEM_CONSTANT(SO_INCOMING_CPU),
                                             SYSTEM_CONSTANT(TCP_CC_INFO),
                                             SYSTEM_CONSTANT(TCP_FASTOPEN_CONNECT),
                                             SYSTEM_CONSTANT(TCP_FASTOPEN_KEY),
                                             SYSTEM_CONSTANT(TCP_FASTOPEN_NO_COOKIE),
                                             SYSTEM_CONSTANT(TCP_INQ),
                                             SYSTEM_CONSTANT(TCP_MD5SIG),
                                             SYSTEM_CONSTANT(TCP_QUEUE_SEQ),
                                             SYSTEM_CONSTANT(TCP_REPAIR),
                                             SYSTEM_CONSTANT(TCP_REPAIR_OPTIONS),
                                             SYSTEM_CONSTANT(TCP_REPAIR_QUEUE),
                                             SYSTEM_CONSTANT(TCP_REPAIR_WINDOW),
                                             SYSTEM_CONSTANT(TCP_SAVED_SYN),
                                             SYSTEM_CONSTANT(TCP_SAVE_SYN),
                                             SYSTEM_CONSTANT(TCP_THIN_DUPACK),
                                             SYSTEM_CONSTANT(TCP_THIN_LINEAR_TIMEOUTS),
                                             SYSTEM_CONSTANT(TCP_TIMESTAMP),
                                             SYSTEM_CONSTANT(TCP_TX_DELAY),
                                             SYSTEM_CONSTANT(TCP_ULP),
                                             SYSTEM_CONSTANT(TCP_ZEROCOPY_RECEIVE),
                                             SYSTEM_CONSTANT(SHUT_RDWR)};

Result<void> initialize(Thread& thread, Module& module) {
    State& state = thread.state<State>();
    if (!state.address_error) {
        state.host_error = TRY(make_class(thread, "socket.herror", thread.type(Exc::OSError)));
        state.address_error = TRY(make_class(thread, "socket.gaierror", thread.type(Exc::OSError)));
    }
    TRY(module.add_type(thread, *state.host_error));
    TRY(module.add_type(thread, *state.address_error));
    TRY(module.add_type(thread, thread.type(socket_spec)));
    TRY(module.add(thread, "SocketType", thread.type(socket_spec)));
    TRY(module.add(thread, "error", thread.type(Exc::OSError)));
    TRY(module.add(thread, "timeout", thread.type(Exc::TimeoutError)));
    TRY(module.add(thread, "has_ipv6", True));
    TRY(add_name_functions(thread, module));
    return module.add_ints(thread, constants);
}

constexpr ModuleSpec socket_module{.name = "_socket",
                                   .doc = "Internet, Unix-domain, netlink and packet sockets.",
                                   .functions = functions,
                                   .initialize = initialize};

}  // namespace

PYCORE_MODULE(socket_module)

}  // namespace pycore::sockets

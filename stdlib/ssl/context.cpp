// _SSLContext and its settings.
#include "pycore/codecs.h"
#include "ssl.h"

namespace pycore::ssl {
namespace {

Result<void> warn_deprecated(Thread& thread, std::string_view message) {
    return warn(thread, Exc::DeprecationWarning, message, 2);
}

bool negotiates_version(int protocol) { return protocol == AnyTls || protocol == TlsClient || protocol == TlsServer; }

Result<const SSL_METHOD*> method_for(Thread& thread, int protocol) {
    struct Choice {
        Protocol protocol;
        const SSL_METHOD* (*method)();
        const char* deprecated_name;
    };
    constexpr Choice choices[] = {
        {TlsClient, TLS_client_method, nullptr},
        {TlsServer, TLS_server_method, nullptr},
        {AnyTls, TLS_method, "TLS"},
        {Tls1, TLSv1_method, "TLSv1"},
        {Tls1_1, TLSv1_1_method, "TLSv1_1"},
        {Tls1_2, TLSv1_2_method, "TLSv1_2"},
    };
    for (const Choice& choice : choices) {
        if (choice.protocol != protocol)
            continue;
        if (choice.deprecated_name)
            TRY(warn_deprecated(thread, std::string{"ssl.PROTOCOL_"} + choice.deprecated_name + " is deprecated"));
        return choice.method();
    }
    return thread.raise(Exc::ValueError, "invalid or unsupported protocol version {}", protocol);
}

X509_VERIFY_PARAM* checks_of(Context& self) { return SSL_CTX_get0_param(self.handle.get()); }

int get_verify_mode(Thread&, Context& self) {
    int flags = SSL_CTX_get_verify_mode(self.handle.get());
    return flags & SSL_VERIFY_FAIL_IF_NO_PEER_CERT ? CertRequired : flags & SSL_VERIFY_PEER ? CertOptional : CertNone;
}

void apply_verify_mode(Context& self, int mode) {
    int flags = (mode != CertNone ? SSL_VERIFY_PEER : 0) | (mode == CertRequired ? SSL_VERIFY_FAIL_IF_NO_PEER_CERT : 0);
    SSL_CTX_set_verify(self.handle.get(), flags, nullptr);
}

Result<void> set_ciphers(Thread& thread, Context& self, const std::string& ciphers) {
    if (SSL_CTX_set_cipher_list(self.handle.get(), ciphers.c_str()))
        return {};
    ERR_clear_error();
    return thread.raise(error_type(thread), "No cipher can be selected.");
}

Result<Ref<Context>> context_new(Thread& thread, Type& type, int protocol) {
    Handle<SSL_CTX, SSL_CTX_free> made{SSL_CTX_new(TRY(method_for(thread, protocol)))};
    TRY(check(thread, made != nullptr));
    Ref<Context> self = make_as<Context>(thread, type);
    SSL_CTX* handle = made.get();
    self->handle = std::move(made);
    self->protocol = protocol;
    self->checks_hostname = protocol == TlsClient;
    apply_verify_mode(*self, protocol == TlsClient ? CertRequired : CertNone);
    SSL_CTX_set_options(handle, (SSL_OP_ALL & ~SSL_OP_DONT_INSERT_EMPTY_FRAGMENTS) | SSL_OP_NO_SSLv3 |
                                    SSL_OP_NO_COMPRESSION | SSL_OP_CIPHER_SERVER_PREFERENCE);
    TRY(set_ciphers(thread, *self, default_ciphers));
    if (negotiates_version(protocol))
        TRY(check(thread, SSL_CTX_set_min_proto_version(handle, TLS1_2_VERSION)));
    SSL_CTX_set_mode(handle, SSL_MODE_RELEASE_BUFFERS);
    X509_VERIFY_PARAM_set_flags(checks_of(*self), X509_V_FLAG_TRUSTED_FIRST);
    X509_VERIFY_PARAM_set_hostflags(checks_of(*self), X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
    return self;
}

Result<Ref<Dict>> describe_cipher(Thread& thread, const SSL_CIPHER* cipher) {
    char text[256];
    std::string_view description = SSL_CIPHER_description(cipher, text, sizeof text);
    description.remove_suffix(description.ends_with('\n'));
    int algorithm_bits;
    int strength = SSL_CIPHER_get_bits(cipher, &algorithm_bits);
    auto name = [&](int nid) { return text_or_none(thread, nid == NID_undef ? nullptr : OBJ_nid2ln(nid)); };
    return make_table(thread, {{"id", make_int(thread, SSL_CIPHER_get_id(cipher))},
                               {"name", text_or_none(thread, SSL_CIPHER_get_name(cipher))},
                               {"protocol", text_or_none(thread, SSL_CIPHER_get_version(cipher))},
                               {"description", Str::from(thread, description)},
                               {"strength_bits", make_int(thread, strength)},
                               {"alg_bits", make_int(thread, algorithm_bits)},
                               {"aead", Value::boolean(SSL_CIPHER_is_aead(cipher))},
                               {"symmetric", name(SSL_CIPHER_get_cipher_nid(cipher))},
                               {"digest", name(SSL_CIPHER_get_digest_nid(cipher))},
                               {"kea", name(SSL_CIPHER_get_kx_nid(cipher))},
                               {"auth", name(SSL_CIPHER_get_auth_nid(cipher))}});
}

Result<Ref<List>> get_ciphers(Thread& thread, Context& self) {
    const STACK_OF(SSL_CIPHER)* ciphers = SSL_CTX_get_ciphers(self.handle.get());
    Ref<List> described = make<List>(thread);
    for (int position = 0; position < sk_SSL_CIPHER_num(ciphers); ++position)
        TRY(described->append(thread, TRY(describe_cipher(thread, sk_SSL_CIPHER_value(ciphers, position)))));
    return described;
}

Result<Ref<Dict>> session_stats(Thread& thread, Context& self) {
    auto count = [&](int command) { return make_int(thread, SSL_CTX_ctrl(self.handle.get(), command, 0, nullptr)); };
    return make_table(thread, {{"number", count(SSL_CTRL_SESS_NUMBER)},
                               {"connect", count(SSL_CTRL_SESS_CONNECT)},
                               {"connect_good", count(SSL_CTRL_SESS_CONNECT_GOOD)},
                               {"connect_renegotiate", count(SSL_CTRL_SESS_CONNECT_RENEGOTIATE)},
                               {"accept", count(SSL_CTRL_SESS_ACCEPT)},
                               {"accept_good", count(SSL_CTRL_SESS_ACCEPT_GOOD)},
                               {"accept_renegotiate", count(SSL_CTRL_SESS_ACCEPT_RENEGOTIATE)},
                               {"hits", count(SSL_CTRL_SESS_HIT)},
                               {"misses", count(SSL_CTRL_SESS_MISSES)},
                               {"timeouts", count(SSL_CTRL_SESS_TIMEOUTS)},
                               {"cache_full", count(SSL_CTRL_SESS_CACHE_FULL)}});
}

Result<void> set_ecdh_curve(Thread& thread, Context& self, Value name) {
    int curve = OBJ_sn2nid(TRY(to_system_path(thread, name)).c_str());
    if (curve == NID_undef)
        return thread.raise(Exc::ValueError, "unknown elliptic curve name {}", Repr{name});
    return check(thread, SSL_CTX_set1_groups(self.handle.get(), &curve, 1));
}

template <class T>
Result<T> read_setting(Thread& thread, Value given) {
    TRY(expect_value(thread, given));
    return convert<T>(thread, given, {});
}

Result<void> set_verify_mode(Thread& thread, Context& self, Value given) {
    int mode = TRY(read_setting<int>(thread, given));
    if (mode == CertNone && self.checks_hostname)
        return thread.raise(Exc::ValueError, "Cannot set verify_mode to CERT_NONE when check_hostname is enabled.");
    if (mode < CertNone || mode > CertRequired)
        return thread.raise(Exc::ValueError, "invalid value for verify_mode");
    apply_verify_mode(self, mode);
    return {};
}

bool get_check_hostname(Thread&, Context& self) { return self.checks_hostname; }

Result<void> set_check_hostname(Thread& thread, Context& self, Value given) {
    self.checks_hostname = TRY(read_setting<bool>(thread, given));
    if (self.checks_hostname && get_verify_mode(thread, self) == CertNone)
        apply_verify_mode(self, CertRequired);
    return {};
}

unsigned long get_verify_flags(Thread&, Context& self) { return X509_VERIFY_PARAM_get_flags(checks_of(self)); }

Result<void> set_verify_flags(Thread& thread, Context& self, Value given) {
    auto flags = TRY(read_setting<unsigned long>(thread, given));
    return check(thread, X509_VERIFY_PARAM_clear_flags(checks_of(self), ~flags) &&
                             X509_VERIFY_PARAM_set_flags(checks_of(self), flags));
}

unsigned get_host_flags(Thread&, Context& self) { return X509_VERIFY_PARAM_get_hostflags(checks_of(self)); }

Result<void> set_host_flags(Thread& thread, Context& self, Value given) {
    X509_VERIFY_PARAM_set_hostflags(checks_of(self), TRY(read_setting<unsigned>(thread, given)));
    return {};
}

uint64_t get_options(Thread&, Context& self) { return SSL_CTX_get_options(self.handle.get()); }

Result<void> set_options(Thread& thread, Context& self, Value given) {
    constexpr uint64_t version_options =
        SSL_OP_NO_SSLv3 | SSL_OP_NO_TLSv1 | SSL_OP_NO_TLSv1_1 | SSL_OP_NO_TLSv1_2 | SSL_OP_NO_TLSv1_3;
    uint64_t options = TRY(read_setting<uint64_t>(thread, given));
    if (options & ~get_options(thread, self) & version_options)
        TRY(warn_deprecated(thread, "ssl.OP_NO_SSL*/ssl.OP_NO_TLS* options are deprecated"));
    SSL_CTX_clear_options(self.handle.get(), ~options);
    SSL_CTX_set_options(self.handle.get(), options);
    return {};
}

template <VersionBound Bound>
long get_version(Thread&, Context& self) {
    int command = Bound == LowestSupported ? SSL_CTRL_GET_MIN_PROTO_VERSION : SSL_CTRL_GET_MAX_PROTO_VERSION;
    long version = SSL_CTX_ctrl(self.handle.get(), command, 0, nullptr);
    return version == 0 ? Bound : version;
}

template <VersionBound Bound>
Result<void> set_version(Thread& thread, Context& self, Value given) {
    int version = TRY(read_setting<int>(thread, given));
    if (!negotiates_version(self.protocol)) {
        return thread.raise(Exc::ValueError,
                            "The context's protocol doesn't support modification of highest and lowest version.");
    }
    if (version >= SSL3_VERSION && version <= TLS1_1_VERSION) {
        constexpr const char* names[] = {"SSLv3", "TLSv1", "TLSv1_1"};
        TRY(warn_deprecated(thread, std::string{"ssl.TLSVersion."} + names[version - SSL3_VERSION] + " is deprecated"));
    } else if (version == LowestSupported || version == HighestSupported) {
        version = version == Bound ? 0 : version == LowestSupported ? TLS1_VERSION : TLS1_3_VERSION;
    } else if (version != TLS1_2_VERSION && version != TLS1_3_VERSION) {
        return thread.raise(Exc::ValueError, "Unsupported TLS/SSL version {}",
                            *TRY(format(thread, make_int(thread, version), *Str::from(thread, "#x"))));
    }
    int command = Bound == LowestSupported ? SSL_CTRL_SET_MIN_PROTO_VERSION : SSL_CTRL_SET_MAX_PROTO_VERSION;
    return check(thread, SSL_CTX_ctrl(self.handle.get(), command, version, nullptr));
}

size_t get_ticket_count(Thread&, Context& self) { return SSL_CTX_get_num_tickets(self.handle.get()); }

Result<void> set_ticket_count(Thread& thread, Context& self, Value given) {
    int64_t count = TRY(read_setting<int64_t>(thread, given));
    if (count < 0)
        return thread.raise(Exc::ValueError, "value must be non-negative");
    if (self.protocol != TlsServer)
        return thread.raise(Exc::ValueError, "SSLContext is not a server context.");
    return check(thread, SSL_CTX_set_num_tickets(self.handle.get(), count));
}

Result<void> set_later_authentication(Thread& thread, Context& self, Value given) {
    self.authenticates_later = TRY(read_setting<bool>(thread, given));
    return {};
}

int get_security_level(Thread&, Context& self) { return SSL_CTX_get_security_level(self.handle.get()); }

template <auto Member>
auto get_member(Thread&, Context& self) {
    return self.*Member;
}

constexpr MethodDef methods[] = {
    method<"__new__(cls, protocol, /)", context_new>("Makes a context with safe defaults."),
    method<"_wrap_socket(self, /, sock, server_side, server_hostname=None, *, owner=None, session=None)", wrap_socket>(
        "Makes a connection that runs over a socket."),
    method<"_wrap_bio(self, /, incoming, outgoing, server_side, server_hostname=None, *, owner=None, session=None)",
           wrap_memory>("Makes a connection that runs over two MemoryBIOs."),
    method<"set_ciphers(self, cipherlist, /)", set_ciphers>("Chooses the ciphers for TLS 1.2 and earlier."),
    method<"get_ciphers(self, /)", get_ciphers>("Describes the ciphers that are enabled."),
    method<"set_ecdh_curve(self, name, /)", set_ecdh_curve>("Chooses the curve for key exchange."),
    method<"session_stats(self, /)", session_stats>("Counts handshakes, and uses of the session cache."),
    method<"_set_alpn_protocols(self, protos, /)", set_alpn_protocols>("Sets the protocols to offer, in wire format."),
    method<"set_psk_client_callback(self, /, callback)", set_psk_client_callback>(
        "Has a callable give the identity and pre-shared key for a hint."),
    method<"set_psk_server_callback(self, /, callback, identity_hint=None)", set_psk_server_callback>(
        "Has a callable give the pre-shared key for an identity."),
};

constexpr PropertyDef properties[] = {
    field<&Context::protocol>("protocol"),
    property<get_security_level>("security_level"),
    property<get_check_hostname, set_check_hostname>("check_hostname"),
    property<get_verify_mode, set_verify_mode>("verify_mode"),
    property<get_verify_flags, set_verify_flags>("verify_flags"),
    property<get_host_flags, set_host_flags>("_host_flags"),
    property<get_options, set_options>("options"),
    property<get_version<LowestSupported>, set_version<LowestSupported>>("minimum_version"),
    property<get_version<HighestSupported>, set_version<HighestSupported>>("maximum_version"),
    property<get_ticket_count, set_ticket_count>("num_tickets"),
    property<get_member<&Context::authenticates_later>, set_later_authentication>("post_handshake_auth"),
    property<get_member<&Context::sni_callback>, set_sni_callback>("sni_callback"),
    property<get_member<&Context::message_callback>, set_message_callback>("_msg_callback"),
    property<get_member<&Context::key_log_name>, set_key_log>("keylog_filename"),
};

}  // namespace

constinit const TypeSpec Context::spec{.name = "_ssl._SSLContext",
                                       .doc = "The settings and credentials that connections share.",
                                       .layout = &layout_of<Context>,
                                       .flags = Subclassable,
                                       .methods = methods,
                                       .properties = properties,
                                       .finish = add_credential_methods};

}  // namespace pycore::ssl

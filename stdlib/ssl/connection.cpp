// _SSLSocket, what it knows of its peer, and its sessions.
#include "pycore/codecs.h"
#include "ssl.h"

namespace pycore::ssl {
namespace {

Result<void> set_hostname(Thread& thread, Connection& self, Value given) {
    if (!given.is<Str>())
        return thread.raise(Exc::TypeError, "argument must be str, not {}", TypeName{given});
    std::string name{TRY(encode(thread, given.as<Str>(), "ascii"))->view()};
    if (name.find('\0') != name.npos)
        return thread.raise(Exc::TypeError, "argument must be encoded string without null bytes, not str");
    if (name.empty() || name[0] == '.')
        return thread.raise(Exc::ValueError, "server_hostname cannot be an empty string or start with a leading dot.");
    self.server_hostname = Str::from(thread, name);
    Handle<ASN1_OCTET_STRING, ASN1_OCTET_STRING_free> address{a2i_IPADDRESS(name.c_str())};
    ERR_clear_error();
    if (!address)
        TRY(check(thread, SSL_set_tlsext_host_name(self.handle.get(), name.c_str())));
    if (!self.context->checks_hostname)
        return {};
    X509_VERIFY_PARAM* checks = SSL_get0_param(self.handle.get());
    return check(thread, address ? X509_VERIFY_PARAM_set1_ip_asc(checks, name.c_str())
                                 : X509_VERIFY_PARAM_set1_host(checks, name.data(), name.size()));
}

Value get_owner(Thread&, Connection& self) { return self.owner ? self.owner->get() : None; }

Result<void> set_owner(Thread& thread, Connection& self, Value owner) {
    TRY(expect_value(thread, owner));
    self.owner = TRY(WeakRef::create(thread, owner));
    return {};
}

Owned get_session(Thread& thread, Connection& self) {
    Ref<Session> session = make<Session>(thread);
    session->handle.reset(SSL_get1_session(self.handle.get()));
    session->context = self.context;
    return session->handle ? Value{session} : None;
}

Result<void> set_session(Thread& thread, Connection& self, Value given) {
    if (!given || !given.is<Session>())
        return thread.raise(Exc::TypeError, "Value is not a SSLSession.");
    if (given.as<Session>().context.get() != self.context.get())
        return thread.raise(Exc::ValueError, "Session refers to a different SSLContext.");
    if (self.is_server)
        return thread.raise(Exc::ValueError, "Cannot set session for server-side SSLSocket.");
    if (SSL_is_init_finished(self.handle.get()) || self.caller)
        return thread.raise(Exc::ValueError, "Cannot set session after handshake.");
    // A copy, since OpenSSL spoils a TLS 1.3 session once it has been resumed.
    Handle<SSL_SESSION, SSL_SESSION_free> copy{SSL_SESSION_dup(given.as<Session>().handle.get())};
    return check(thread, copy && SSL_set_session(self.handle.get(), copy.get()));
}

Result<Ref<Connection>> start_connection(Thread& thread, Context& context, bool is_server, Value hostname, Value owner,
                                         Value session) {
    if (context.protocol == (is_server ? TlsClient : TlsServer)) {
        return raise_ssl_error(thread, is_server ? "Cannot create a server socket with a PROTOCOL_TLS_CLIENT context"
                                                 : "Cannot create a client socket with a PROTOCOL_TLS_SERVER context");
    }
    Ref<Connection> self = make<Connection>(thread);
    self->context = context;
    self->is_server = is_server;
    self->handle.reset(SSL_new(context.handle.get()));
    SSL* handle = self->handle.get();
    TRY(check(thread, handle && SSL_set_app_data(handle, self.get())));
    SSL_set_mode(handle, SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER | SSL_MODE_AUTO_RETRY);
    // A server that asks for certificates resumes only sessions that have such a label.
    if (constexpr unsigned char label[] = "Python"; is_server)
        SSL_set_session_id_context(handle, label, sizeof label);
    if (context.authenticates_later && !is_server)
        SSL_set_post_handshake_auth(handle, 1);
    else if (int mode = SSL_get_verify_mode(handle); context.authenticates_later && mode & SSL_VERIFY_PEER)
        SSL_set_verify(handle, mode | SSL_VERIFY_POST_HANDSHAKE, nullptr);
    if (!hostname.is_none())
        TRY(set_hostname(thread, *self, hostname));
    (is_server ? SSL_set_accept_state : SSL_set_connect_state)(handle);
    if (!owner.is_none())
        TRY(set_owner(thread, *self, owner));
    if (!session.is_none())
        TRY(set_session(thread, *self, session));
    return self;
}

Ref<Context> get_context(Thread&, Connection& self) { return self.context; }

Result<void> set_context(Thread& thread, Connection& self, Value given) {
    if (!given || !given.is<Context>())
        return thread.raise(Exc::TypeError, "The value must be a SSLContext");
    auto& context = given.as<Context>();
    TRY(check(thread, SSL_set_SSL_CTX(self.handle.get(), context.handle.get()) != nullptr));
    SSL_set_msg_callback(self.handle.get(), context.message_callback ? observe_messages : nullptr);
    self.context = context;
    return {};
}

Result<Owned> get_peer_certificate(Thread& thread, Connection& self, bool as_der) {
    if (!SSL_is_init_finished(self.handle.get()))
        return thread.raise(Exc::ValueError, "handshake not done yet");
    X509* certificate = SSL_get0_peer_certificate(self.handle.get());
    if (!certificate)
        return None;
    if (as_der)
        return certificate_to_der(thread, certificate);
    // What was not verified is not described, lest it be believed.
    if (!(SSL_CTX_get_verify_mode(self.context->handle.get()) & SSL_VERIFY_PEER))
        return make<Dict>(thread);
    return describe_certificate(thread, certificate);
}

// OpenSSL leaves a client's own certificate out of its chain.
Result<Owned> get_unverified_chain(Thread& thread, Connection& self) {
    SSL* handle = self.handle.get();
    return wrap_chain(thread, self.is_server ? SSL_get0_peer_certificate(handle) : nullptr,
                      SSL_get_peer_cert_chain(handle));
}

Result<Owned> get_verified_chain(Thread& thread, Connection& self) {
    return wrap_chain(thread, nullptr, SSL_get0_verified_chain(self.handle.get()));
}

Owned summarize(Thread& thread, const SSL_CIPHER* cipher) {
    if (!cipher)
        return None;
    return pack(thread, SSL_CIPHER_get_name(cipher), SSL_CIPHER_get_version(cipher),
                SSL_CIPHER_get_bits(cipher, nullptr));
}

Owned get_cipher(Thread& thread, Connection& self) {
    return summarize(thread, SSL_get_current_cipher(self.handle.get()));
}

Result<Owned> get_shared_ciphers(Thread& thread, Connection& self) {
    STACK_OF(SSL_CIPHER)* ours = SSL_get_ciphers(self.handle.get());
    STACK_OF(SSL_CIPHER)* theirs = SSL_get_client_ciphers(self.handle.get());
    if (!ours || !theirs)
        return None;
    Ref<List> shared = make<List>(thread);
    for (int position = 0; position < sk_SSL_CIPHER_num(ours); ++position) {
        const SSL_CIPHER* cipher = sk_SSL_CIPHER_value(ours, position);
        if (sk_SSL_CIPHER_find(theirs, cipher) >= 0)
            TRY(shared->append(thread, summarize(thread, cipher)));
    }
    return shared;
}

Owned get_version(Thread& thread, Connection& self) {
    return text_or_none(thread, SSL_is_init_finished(self.handle.get()) ? SSL_get_version(self.handle.get()) : nullptr);
}

Owned get_alpn_protocol(Thread& thread, Connection& self) {
    const unsigned char* name;
    unsigned size;
    SSL_get0_alpn_selected(self.handle.get(), &name, &size);
    return name ? to_python(thread, view_of(name, size)) : Owned{None};
}

Owned get_compression(Thread& thread, Connection& self) {
    const COMP_METHOD* method = SSL_get_current_compression(self.handle.get());
    return text_or_none(thread, method ? SSL_COMP_get_name(method) : nullptr);
}

// RFC 5929: the first Finished message of the latest handshake.
Result<Owned> get_channel_binding(Thread& thread, Connection& self, const std::string& kind) {
    if (kind != "tls-unique")
        return thread.raise(Exc::ValueError, "'{}' channel binding type not implemented", kind);
    bool we_sent_it = self.is_server == (SSL_session_reused(self.handle.get()) != 0);
    char message[EVP_MAX_MD_SIZE];
    size_t size = (we_sent_it ? SSL_get_finished : SSL_get_peer_finished)(self.handle.get(), message, sizeof message);
    if (size == 0)
        return None;
    return Bytes::from(thread, {message, std::min(size, sizeof message)});
}

Result<void> verify_client(Thread& thread, Connection& self) {
    return check(thread, SSL_verify_client_post_handshake(self.handle.get()));
}

int count_pending(Thread&, Connection& self) { return SSL_pending(self.handle.get()); }
bool is_session_reused(Thread&, Connection& self) { return SSL_session_reused(self.handle.get()) != 0; }

constexpr MethodDef methods[] = {
    method<"do_handshake(self, /)", do_handshake>("Performs the handshake."),
    method<"write(self, b, /)", write>("Sends some of the bytes, and counts them."),
    method<"read(self, size, buffer=<unset>, /)", read>(
        "Receives up to that many bytes, or counts them into a buffer."),
    method<"shutdown(self, /)", shutdown>("Closes the session, and gives back the socket."),
    method<"pending(self, /)", count_pending>("Counts the bytes that are decrypted and not yet read."),
    method<"getpeercert(self, der=False, /)", get_peer_certificate>("Gives the peer's certificate, or None."),
    method<"get_unverified_chain(self, /)", get_unverified_chain>("Lists the certificates that the peer sent."),
    method<"get_verified_chain(self, /)", get_verified_chain>("Lists the certificates from the peer's to the root."),
    method<"get_channel_binding(self, /, cb_type='tls-unique')", get_channel_binding>(
        "Gives bytes that identify this session, or None."),
    method<"cipher(self, /)", get_cipher>("Gives the name, version and strength of the cipher in use."),
    method<"shared_ciphers(self, /)", get_shared_ciphers>("Lists the ciphers that both sides have."),
    method<"version(self, /)", get_version>("Names the version of TLS in use, or gives None."),
    method<"selected_alpn_protocol(self, /)", get_alpn_protocol>("Names the protocol agreed on, or gives None."),
    method<"compression(self, /)", get_compression>("Names the compression in use, or gives None."),
    method<"verify_client_post_handshake(self, /)", verify_client>("Asks a TLS 1.3 client for its certificate."),
};

constexpr PropertyDef properties[] = {
    property<get_context, set_context>("context"), property<get_owner, set_owner>("owner"),
    property<get_session, set_session>("session"), property<is_session_reused>("session_reused"),
    field<&Connection::is_server>("server_side"),  field<&Connection::server_hostname>("server_hostname"),
};

std::string_view id_of(Value session) {
    unsigned size;
    const unsigned char* id = SSL_SESSION_get_id(session.as<Session>().handle.get(), &size);
    return view_of(id, size);
}

Result<Ref<Bytes>> get_session_id(Thread& thread, Value self) { return Bytes::from(thread, id_of(self)); }
bool has_ticket(Thread&, Session& self) { return SSL_SESSION_has_ticket(self.handle.get()) != 0; }
template <auto Getter>
int64_t get_session_number(Thread&, Session& self) {
    return static_cast<int64_t>(Getter(self.handle.get()));
}

constexpr PropertyDef session_properties[] = {
    property<get_session_id>("id"),
    property<has_ticket>("has_ticket"),
    property<get_session_number<SSL_SESSION_get_time>>("time"),
    property<get_session_number<SSL_SESSION_get_timeout>>("timeout"),
    property<get_session_number<SSL_SESSION_get_ticket_lifetime_hint>>("ticket_lifetime_hint"),
};

void session_slots(Slots& slots) {
    slots.hash = unhashable;
    slots.compare = [](Thread&, Value self, Value other, CompareOp op) -> Result<Owned> {
        if (!other.is<Session>() || (op != CompareOp::Equal && op != CompareOp::NotEqual))
            return NotImplemented;
        return Value::boolean(holds(op, id_of(self), id_of(other)));
    };
}

}  // namespace

constinit const TypeSpec Connection::spec{.name = "_ssl._SSLSocket",
                                          .doc = "One side of a TLS connection.",
                                          .layout = &layout_of<Connection>,
                                          .methods = methods,
                                          .properties = properties};

constinit const TypeSpec Session::spec{.name = "_ssl.SSLSession",
                                       .doc = "What a client needs to resume a session.",
                                       .layout = &layout_of<Session>,
                                       .properties = session_properties,
                                       .slots = session_slots};

// Otherwise OpenSSL would not let the session be resumed, which TLS has allowed since 1.1.
Connection::~Connection() {
    if (handle)
        SSL_set_shutdown(handle.get(), SSL_get_shutdown(handle.get()) | SSL_SENT_SHUTDOWN);
}

Owned Connection::outer_object() {
    const Ref<WeakRef>& outer = owner ? owner : socket;
    return outer && outer->get() ? outer->get() : Value{*this};
}

Result<Ref<Connection>> wrap_socket(Thread& thread, Context& context, Value socket, bool is_server, Value hostname,
                                    Value owner, Value session) {
    if (!TRY(is_instance(thread, socket, TRY(import_attr(thread, "_socket", "socket")))))
        return thread.raise(Exc::TypeError, "_wrap_socket() argument 'sock' must be _socket.socket, not {}",
                            TypeName{socket});
    Ref<Connection> self = TRY(start_connection(thread, context, is_server, hostname, owner, session));
    self->socket = TRY(WeakRef::create(thread, socket));
    BIO* bio = make_socket_bio(*self);
    TRY(check(thread, bio != nullptr));
    SSL_set_bio(self->handle.get(), bio, bio);
    return self;
}

Result<Ref<Connection>> wrap_memory(Thread& thread, Context& context, MemoryBio& incoming, MemoryBio& outgoing,
                                    bool is_server, Value hostname, Value owner, Value session) {
    Ref<Connection> self = TRY(start_connection(thread, context, is_server, hostname, owner, session));
    BIO_up_ref(incoming.handle.get());
    SSL_set0_rbio(self->handle.get(), incoming.handle.get());
    BIO_up_ref(outgoing.handle.get());
    SSL_set0_wbio(self->handle.get(), outgoing.handle.get());
    return self;
}

}  // namespace pycore::ssl

// What OpenSSL calls during a handshake, and the settings of a context that turn each on.
#include <cstring>

#include "pycore/codecs.h"
#include "ssl.h"

namespace pycore::ssl {
namespace {

// Empty for None.
Result<Owned> optional_callback(Thread& thread, Value given, const char* complaint) {
    TRY(expect_value(thread, given));
    if (given.is_none())
        return Owned{};
    if (!is_callable(thread, given))
        return thread.raise(Exc::TypeError, complaint);
    return given;
}

int choose_protocol(SSL* handle, const unsigned char** chosen, unsigned char* chosen_size, const unsigned char* offered,
                    unsigned offered_size, void*) {
    const std::string& ours = Connection::of(handle).context->alpn_protocols;
    if (ours.empty() || offered_size == 0)
        return SSL_TLSEXT_ERR_NOACK;
    int outcome = SSL_select_next_proto(const_cast<unsigned char**>(chosen), chosen_size,
                                        reinterpret_cast<const unsigned char*>(ours.data()),
                                        static_cast<unsigned>(ours.size()), offered, offered_size);
    return outcome == OPENSSL_NPN_NEGOTIATED ? SSL_TLSEXT_ERR_OK : SSL_TLSEXT_ERR_NOACK;
}

int announce_server_name(SSL* handle, int* alert, void*) {
    Thread& thread = Thread::current();
    Connection& connection = Connection::of(handle);
    Ref<Context> context = connection.context;
    Owned callback = context->sni_callback;
    if (!callback)
        return SSL_TLSEXT_ERR_OK;
    auto refuse = [&](int description, Value culprit) {
        report_unraisable(thread, culprit);
        *alert = description;
        return SSL_TLSEXT_ERR_ALERT_FATAL;
    };
    const char* requested = SSL_get_servername(handle, TLSEXT_NAMETYPE_host_name);
    Result<Owned> name = requested ? Result<Owned>{decode(thread, requested, "ascii")} : None;
    if (name.failed())
        return refuse(SSL_AD_INTERNAL_ERROR, callback);
    Result<Owned> verdict = call(thread, callback, connection.outer_object(), name.value(), context);
    if (verdict.failed())
        return refuse(SSL_AD_HANDSHAKE_FAILURE, callback);
    if (verdict.value().is_none())
        return SSL_TLSEXT_ERR_OK;
    Result<int> description = convert<int>(thread, verdict.value(), {});
    if (description.failed())
        return refuse(SSL_AD_INTERNAL_ERROR, verdict.value());
    *alert = description.value();
    return SSL_TLSEXT_ERR_ALERT_FATAL;
}

Result<void> pass_message(Thread& thread, Connection& connection, bool is_write, int version, int content_type,
                          std::string_view data) {
    auto byte = [&](size_t position) { return position < data.size() ? static_cast<uint8_t>(data[position]) : 0; };
    int message_type = byte(content_type == SSL3_RT_ALERT ? 1 : 0);
    if (content_type == SSL3_RT_CHANGE_CIPHER_SPEC)
        message_type = SSL3_MT_CHANGE_CIPHER_SPEC;
    else if (content_type == SSL3_RT_HEADER)
        version = byte(1) << 8 | byte(2);
    TRY(call(thread, Owned{connection.context->message_callback}, connection.outer_object(),
             Str::from(thread, is_write ? "write" : "read"), Value::small_int(version), Value::small_int(content_type),
             Value::small_int(message_type), TRY(Bytes::from(thread, data))));
    return {};
}

void log_key(const SSL* handle, const char* line) {
    if (BIO* file = Connection::of(handle).context->key_log.get()) {
        BIO_printf(file, "%s\n", line);
        (void)BIO_flush(file);
    }
}

// These give the length of the key, or 0 if there is none that fits.
Result<unsigned> copy_key(Thread& thread, Value key, std::span<unsigned char> room) {
    if (!key.is<Bytes>())
        return thread.raise(Exc::TypeError, "expected bytes, {} found", TypeName{key});
    std::string_view bytes = key.as<Bytes>().view();
    return static_cast<unsigned>(
        bytes.size() > room.size() ? 0 : bytes.copy(reinterpret_cast<char*>(room.data()), room.size()));
}

Result<Owned> ask_for_key(Thread& thread, Value callback, const char* name) {
    return call(thread, callback, name && *name ? Owned{TRY(decode_utf8(thread, name))} : Owned{None});
}

Result<unsigned> copy_identity_and_key(Thread& thread, Value answer, std::span<char> identity,
                                       std::span<unsigned char> key) {
    if (!answer.is<Tuple>() || answer.as<Tuple>().length() != 2)
        return thread.raise(Exc::TypeError, "the callback must return an identity and a key");
    std::string name = TRY(convert<std::optional<std::string>>(thread, answer.as<Tuple>()[0], {})).value_or("");
    if (name.size() >= identity.size())
        return 0u;
    std::memcpy(identity.data(), name.c_str(), name.size() + 1);
    return copy_key(thread, answer.as<Tuple>()[1], key);
}

// `copy` takes the callback's answer.
template <class Copy>
unsigned run_psk_callback(Owned callback, const char* name, Copy copy) {
    Thread& thread = Thread::current();
    if (!callback)
        return 0;
    Result<Owned> answer = ask_for_key(thread, callback, name);
    Result<unsigned> size = answer.ok() ? copy(thread, answer.value()) : Raised{};
    if (size.failed())
        report_unraisable(thread, callback);
    return size.value();
}

unsigned find_client_key(SSL* handle, const char* hint, char* identity, unsigned identity_room, unsigned char* key,
                         unsigned key_room) {
    return run_psk_callback(Connection::of(handle).context->psk_client, hint, [&](Thread& thread, Value answer) {
        return copy_identity_and_key(thread, answer, {identity, identity_room}, {key, key_room});
    });
}

unsigned find_server_key(SSL* handle, const char* identity, unsigned char* key, unsigned key_room) {
    return run_psk_callback(Connection::of(handle).context->psk_server, identity,
                            [&](Thread& thread, Value answer) { return copy_key(thread, answer, {key, key_room}); });
}

}  // namespace

void observe_messages(int is_write, int version, int content_type, const void* data, size_t size, SSL* handle, void*) {
    Thread& thread = Thread::current();
    Connection& connection = Connection::of(handle);
    if (connection.context->message_callback &&
        pass_message(thread, connection, is_write, version, content_type, view_of(data, size)).failed())
        connection.callback_error = thread.take_exception();
}

Result<void> set_alpn_protocols(Thread& thread, Context& self, const Buffer& protocols) {
    if (protocols.size > UINT16_MAX)
        return thread.raise(Exc::OverflowError, "protocols longer than {} bytes", UINT16_MAX);
    if (SSL_CTX_set_alpn_protos(self.handle.get(), reinterpret_cast<const unsigned char*>(protocols.data),
                                static_cast<unsigned>(protocols.size)) != 0)
        return thread.raise(Exc::MemoryError);
    self.alpn_protocols = protocols.view();
    SSL_CTX_set_alpn_select_cb(self.handle.get(), choose_protocol, nullptr);
    return {};
}

Result<void> set_sni_callback(Thread& thread, Context& self, Value callback) {
    if (self.protocol == TlsClient)
        return thread.raise(Exc::ValueError, "sni_callback cannot be set on TLS_CLIENT context");
    self.sni_callback = TRY(optional_callback(thread, callback, "not a callable object"));
    SSL_CTX_set_tlsext_servername_callback(self.handle.get(), announce_server_name);
    return {};
}

Result<void> set_message_callback(Thread& thread, Context& self, Value callback) {
    self.message_callback = TRY(optional_callback(thread, callback, "callback must be callable."));
    SSL_CTX_set_msg_callback(self.handle.get(), self.message_callback ? observe_messages : nullptr);
    return {};
}

Result<void> set_key_log(Thread& thread, Context& self, Value path) {
    TRY(expect_value(thread, path));
    SSL_CTX_set_keylog_callback(self.handle.get(), nullptr);
    self.key_log.reset();
    self.key_log_name = {};
    if (path.is_none())
        return {};
    FILE* file = std::fopen(TRY(to_system_path(thread, path)).c_str(), "abe");
    if (!file)
        return raise_os_error(thread, errno, path);
    if (std::ftell(file) == 0) {
        std::fputs("# TLS secrets log file, generated by OpenSSL / Python\n", file);
        std::fflush(file);
    }
    self.key_log.reset(BIO_new_fp(file, BIO_CLOSE | BIO_FP_TEXT));
    self.key_log_name = path;
    SSL_CTX_set_keylog_callback(self.handle.get(), log_key);
    return {};
}

Result<void> set_psk_client_callback(Thread& thread, Context& self, Value callback) {
    if (self.protocol == TlsServer)
        return raise_ssl_error(thread, "Cannot add PSK client callback to a PROTOCOL_TLS_SERVER context");
    self.psk_client = TRY(optional_callback(thread, callback, "callback must be callable"));
    SSL_CTX_set_psk_client_callback(self.handle.get(), self.psk_client ? find_client_key : nullptr);
    return {};
}

Result<void> set_psk_server_callback(Thread& thread, Context& self, Value callback, std::optional<std::string> hint) {
    if (self.protocol == TlsClient)
        return raise_ssl_error(thread, "Cannot add PSK server callback to a PROTOCOL_TLS_CLIENT context");
    self.psk_server = TRY(optional_callback(thread, callback, "callback must be callable"));
    if (!SSL_CTX_use_psk_identity_hint(self.handle.get(), hint ? hint->c_str() : nullptr)) {
        ERR_clear_error();
        return thread.raise(Exc::ValueError, "failed to set server identity hint");
    }
    SSL_CTX_set_psk_server_callback(self.handle.get(), self.psk_server ? find_server_key : nullptr);
    return {};
}

}  // namespace pycore::ssl

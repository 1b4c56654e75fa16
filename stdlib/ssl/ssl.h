// What the parts of _ssl share.
//
// OpenSSL never waits here: sockets are read and written without blocking, and the waiting is done outside it.
// So it is called with the interpreter's lock held, and one thread can write while another waits to read.
#pragma once

#define OPENSSL_SUPPRESS_DEPRECATED  // The methods for single versions, and Diffie-Hellman parameters.
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <mutex>

#include "pycore/api.h"
#include "pycore/library_calls.h"
#include "pycore/weakref.h"

namespace pycore::ssl {

enum Protocol : int { AnyTls = 2, Tls1, Tls1_1, Tls1_2, TlsClient = 16, TlsServer };
enum VerifyMode : int { CertNone, CertOptional, CertRequired };
enum VersionBound : int { LowestSupported = -2, HighestSupported = -1 };
// The first argument of an SSLError. Those up to WantConnect are OpenSSL's own.
enum ErrorNumber : int {
    Failure = 1,
    WantRead,
    WantWrite,
    WantLookup,
    SystemCall,
    ZeroReturn,
    WantConnect,
    Eof,
    Invalid = 10
};

inline constexpr char default_ciphers[] =
    "@SECLEVEL=2:ECDH+AESGCM:ECDH+CHACHA20:ECDH+AES:DHE+AES:!aNULL:!eNULL:!aDSS:!SHA1:!AESCCM";

using Bio = Handle<BIO, BIO_free>;

struct Context : Object {
    static const TypeSpec spec;
    void trace(Tracer& tracer) { tracer(sni_callback, message_callback, psk_client, psk_server, key_log_name); }

    Handle<SSL_CTX, SSL_CTX_free> handle;
    int protocol = 0;
    bool checks_hostname = false;
    bool authenticates_later = false;
    std::string alpn_protocols;
    Owned sni_callback;
    Owned message_callback;
    Owned psk_client;
    Owned psk_server;
    Owned key_log_name;
    Bio key_log;
};

struct Connection : Object {
    static const TypeSpec spec;
    static Connection& of(const SSL* handle) { return *static_cast<Connection*>(SSL_get_app_data(handle)); }
    ~Connection();
    void trace(Tracer& tracer) { tracer(context, socket, owner, callback_error); }
    Owned outer_object();  // What callbacks are passed.

    Handle<SSL, SSL_free> handle;
    Ref<Context> context;
    Ref<WeakRef> socket;  // Null if it works on memory.
    Ref<WeakRef> owner;
    Ref<Str> server_hostname;
    Ref<Exception> callback_error;
    int descriptor = -1;
    bool is_server = false;
    std::mutex mutex;  // Held in OpenSSL, where a callback may let other threads run.
    Thread* caller = nullptr;
};

struct MemoryBio : Object {
    static const TypeSpec spec;
    Bio handle;
    bool has_ended = false;
};

struct Session : Object {
    static const TypeSpec spec;
    void trace(Tracer& tracer) { tracer(context); }

    Handle<SSL_SESSION, SSL_SESSION_free> handle;
    Ref<Context> context;
};

struct Certificate : Object {
    static const TypeSpec spec;
    Handle<X509, X509_free> handle;
};

inline std::string_view view_of(const void* data, size_t size) { return {static_cast<const char*>(data), size}; }
inline Owned text_or_none(Thread& thread, const char* text) { return text ? to_python(thread, text) : Owned{None}; }

// module.cpp
Result<Ref<Dict>> make_table(Thread& thread, std::initializer_list<std::pair<const char*, Owned>> entries);

// errors.cpp
Result<void> add_errors(Thread& thread, Module& module);
Type& error_type(Thread& thread);
// SSLError, from OpenSSL's last error. With a message, that error is dropped.
Raised raise_ssl_error(Thread& thread, const char* message = nullptr);
// OSError if a system call was at fault, otherwise as raise_ssl_error().
Raised raise_file_error(Thread& thread);
// For a read, write or handshake that SSL_get_error() says failed.
Raised raise_transfer_error(Thread& thread, SSL* handle, int reason, int system_error);
Result<void> check(Thread& thread, bool succeeded);
Result<void> expect_value(Thread& thread, Value value);

// certificates.cpp
Result<Ref<Dict>> describe_certificate(Thread& thread, X509* certificate);
Result<Ref<Bytes>> certificate_to_der(Thread& thread, X509* certificate);
Result<Owned> wrap_chain(Thread& thread, X509* first, STACK_OF(X509) * rest);
Result<Ref<Dict>> decode_certificate_file(Thread& thread, Value path);

// credentials.cpp
Result<void> add_credential_methods(Thread& thread, Type& context_type);

// callbacks.cpp
Result<void> set_alpn_protocols(Thread& thread, Context& self, const Buffer& protocols);
Result<void> set_sni_callback(Thread& thread, Context& self, Value callback);
Result<void> set_message_callback(Thread& thread, Context& self, Value callback);
Result<void> set_key_log(Thread& thread, Context& self, Value path);
Result<void> set_psk_client_callback(Thread& thread, Context& self, Value callback);
Result<void> set_psk_server_callback(Thread& thread, Context& self, Value callback, std::optional<std::string> hint);
void observe_messages(int is_write, int version, int content_type, const void* data, size_t size, SSL* handle, void*);

// connection.cpp
Result<Ref<Connection>> wrap_socket(Thread& thread, Context& context, Value socket, bool is_server, Value hostname,
                                    Value owner, Value session);
Result<Ref<Connection>> wrap_memory(Thread& thread, Context& context, MemoryBio& incoming, MemoryBio& outgoing,
                                    bool is_server, Value hostname, Value owner, Value session);

// transfer.cpp
BIO* make_socket_bio(Connection& connection);
Result<void> do_handshake(Thread& thread, Connection& self);
Result<size_t> write(Thread& thread, Connection& self, const Buffer& data);
Result<Owned> read(Thread& thread, Connection& self, Index size, Value buffer);
Result<Owned> shutdown(Thread& thread, Connection& self);

}  // namespace pycore::ssl

// _ssl: TLS, on OpenSSL. This part has the module's functions and constants, and MemoryBIO.
#include <openssl/rand.h>

#include <climits>

#include "ssl.h"

namespace pycore::ssl {
namespace {

Result<Ref<MemoryBio>> memory_new(Thread& thread, Type& type) {
    Ref<MemoryBio> self = make_as<MemoryBio>(thread, type);
    self->handle.reset(BIO_new(BIO_s_mem()));
    TRY(check(thread, self->handle != nullptr));
    // Until write_eof(), running out only means that more has yet to arrive.
    BIO_set_retry_read(self->handle.get());
    BIO_set_mem_eof_return(self->handle.get(), -1);
    return self;
}

size_t memory_pending(Thread&, MemoryBio& self) { return BIO_ctrl_pending(self.handle.get()); }
bool memory_eof(Thread& thread, MemoryBio& self) { return self.has_ended && memory_pending(thread, self) == 0; }

Result<Ref<Bytes>> memory_read(Thread& thread, MemoryBio& self, int wanted) {
    auto size = static_cast<int>(std::min<size_t>(memory_pending(thread, self), wanted < 0 ? INT_MAX : wanted));
    Ref<Bytes> bytes = TRY(Bytes::uninitialized(thread, size));
    TRY(check(thread, size == 0 || BIO_read(self.handle.get(), bytes->data(), size) == size));
    return bytes;
}

Result<Index> memory_write(Thread& thread, MemoryBio& self, const Buffer& data) {
    if (data.size > INT_MAX)
        return thread.raise(Exc::OverflowError, "string longer than {} bytes", INT_MAX);
    if (self.has_ended)
        return thread.raise(error_type(thread), "cannot write() after write_eof()");
    TRY(check(thread,
              data.size == 0 || BIO_write(self.handle.get(), data.data, static_cast<int>(data.size)) == data.size));
    return data.size;
}

void memory_end(Thread&, MemoryBio& self) {
    self.has_ended = true;
    BIO_clear_retry_flags(self.handle.get());
    BIO_set_mem_eof_return(self.handle.get(), 0);
}

constexpr MethodDef memory_methods[] = {
    method<"__new__(cls, /)", memory_new>("Makes an empty buffer."),
    method<"read(self, size=-1, /)", memory_read>("Takes up to that many bytes, or all."),
    method<"write(self, b, /)", memory_write>("Adds bytes, and counts them."),
    method<"write_eof(self, /)", memory_end>("Says that nothing more will be written."),
};
constexpr PropertyDef memory_properties[] = {property<memory_pending>("pending"), property<memory_eof>("eof")};

Result<void> add_entropy(Thread& thread, Value data, double entropy) {
    std::string bytes = data.is<Str>() ? data.as<Str>().utf8() : std::string{TRY(Buffer::of(thread, data)).view()};
    RAND_add(bytes.data(), static_cast<int>(std::min<size_t>(bytes.size(), INT_MAX)), entropy);
    return {};
}

Result<Ref<Bytes>> random_bytes(Thread& thread, int count) {
    if (count < 0)
        return thread.raise(Exc::ValueError, "num must be positive");
    Ref<Bytes> bytes = TRY(Bytes::uninitialized(thread, count));
    TRY(check(thread, RAND_bytes(reinterpret_cast<unsigned char*>(bytes->data()), count) == 1));
    return bytes;
}

bool is_seeded(Thread&) { return RAND_status() != 0; }

Ref<Tuple> default_verify_paths(Thread& thread) {
    return pack(thread, X509_get_default_cert_file_env(), X509_get_default_cert_file(), X509_get_default_cert_dir_env(),
                X509_get_default_cert_dir());
}

Result<Ref<Tuple>> describe_object(Thread& thread, const ASN1_OBJECT* object) {
    int nid = OBJ_obj2nid(object);
    if (nid == NID_undef)
        return thread.raise(Exc::ValueError, "Unknown object");
    char number[256];
    bool has_number = OBJ_obj2txt(number, sizeof number, object, 1) > 0;
    return pack(thread, nid, OBJ_nid2sn(nid), OBJ_nid2ln(nid), text_or_none(thread, has_number ? number : nullptr));
}

Result<Ref<Tuple>> object_from_text(Thread& thread, const std::string& text, bool allows_names) {
    Handle<ASN1_OBJECT, ASN1_OBJECT_free> object{OBJ_txt2obj(text.c_str(), !allows_names)};
    ERR_clear_error();
    return object ? describe_object(thread, object.get()) : thread.raise(Exc::ValueError, "unknown object '{}'", text);
}

Result<Ref<Tuple>> object_from_nid(Thread& thread, int nid) {
    if (nid < 0)
        return thread.raise(Exc::ValueError, "NID must be positive.");
    const ASN1_OBJECT* object = OBJ_nid2obj(nid);
    ERR_clear_error();
    return object ? describe_object(thread, object) : thread.raise(Exc::ValueError, "unknown NID {}", nid);
}

constexpr MethodDef functions[] = {
    method<"RAND_add(string, entropy, /)", add_entropy>("Mixes bytes into the random generator."),
    method<"RAND_bytes(n, /)", random_bytes>("Gives random bytes that are fit for keys."),
    method<"RAND_status()", is_seeded>("Says whether the random generator is seeded."),
    method<"get_default_verify_paths()", default_verify_paths>(
        "Gives the variable and default for the file of authorities, then for the folder."),
    method<"txt2obj(txt, name=False)", object_from_text>("Looks up an ASN.1 object by its number or name."),
    method<"nid2obj(nid, /)", object_from_nid>("Looks up an ASN.1 object by OpenSSL's number for it."),
    method<"_test_decode_cert(path, /)", decode_certificate_file>("Describes the certificate in a PEM file."),
};

#define ALERT(name) {"ALERT_DESCRIPTION_" #name, SSL_AD_##name}
#define OPTION(name) {"OP_" #name, SSL_OP_##name}
#define HOST_FLAG(name) {"HOSTFLAG_" #name, X509_CHECK_FLAG_##name}

// clang-format off
constexpr Module::IntConstant constants[] = {
    ALERT(CLOSE_NOTIFY), ALERT(UNEXPECTED_MESSAGE), ALERT(BAD_RECORD_MAC), ALERT(RECORD_OVERFLOW),
    ALERT(DECOMPRESSION_FAILURE), ALERT(HANDSHAKE_FAILURE), ALERT(BAD_CERTIFICATE), ALERT(UNSUPPORTED_CERTIFICATE),
    ALERT(CERTIFICATE_REVOKED), ALERT(CERTIFICATE_EXPIRED), ALERT(CERTIFICATE_UNKNOWN), ALERT(ILLEGAL_PARAMETER),
    ALERT(UNKNOWN_CA), ALERT(ACCESS_DENIED), ALERT(DECODE_ERROR), ALERT(DECRYPT_ERROR), ALERT(PROTOCOL_VERSION),
    ALERT(INSUFFICIENT_SECURITY), ALERT(INTERNAL_ERROR), ALERT(USER_CANCELLED), ALERT(NO_RENEGOTIATION),
    ALERT(UNSUPPORTED_EXTENSION), ALERT(CERTIFICATE_UNOBTAINABLE), ALERT(UNRECOGNIZED_NAME),
    ALERT(BAD_CERTIFICATE_STATUS_RESPONSE), ALERT(BAD_CERTIFICATE_HASH_VALUE), ALERT(UNKNOWN_PSK_IDENTITY),
    OPTION(NO_SSLv2), OPTION(NO_SSLv3), OPTION(NO_TLSv1), OPTION(NO_TLSv1_1), OPTION(NO_TLSv1_2), OPTION(NO_TLSv1_3),
    OPTION(CIPHER_SERVER_PREFERENCE), OPTION(SINGLE_DH_USE), OPTION(NO_TICKET), OPTION(LEGACY_SERVER_CONNECT),
    OPTION(SINGLE_ECDH_USE), OPTION(NO_COMPRESSION), OPTION(ENABLE_MIDDLEBOX_COMPAT), OPTION(NO_RENEGOTIATION),
    OPTION(IGNORE_UNEXPECTED_EOF), OPTION(ENABLE_KTLS),
    HOST_FLAG(ALWAYS_CHECK_SUBJECT), HOST_FLAG(NEVER_CHECK_SUBJECT), HOST_FLAG(NO_WILDCARDS),
    HOST_FLAG(NO_PARTIAL_WILDCARDS), HOST_FLAG(MULTI_LABEL_WILDCARDS), HOST_FLAG(SINGLE_LABEL_SUBDOMAINS),
    {"OP_ALL", SSL_OP_ALL & ~SSL_OP_DONT_INSERT_EMPTY_FRAGMENTS},
    {"SSL_ERROR_SSL", Failure}, {"SSL_ERROR_WANT_READ", WantRead}, {"SSL_ERROR_WANT_WRITE", WantWrite},
    {"SSL_ERROR_WANT_X509_LOOKUP", WantLookup}, {"SSL_ERROR_SYSCALL", SystemCall}, {"SSL_ERROR_ZERO_RETURN", ZeroReturn},
    {"SSL_ERROR_WANT_CONNECT", WantConnect}, {"SSL_ERROR_EOF", Eof}, {"SSL_ERROR_INVALID_ERROR_CODE", Invalid},
    {"CERT_NONE", CertNone}, {"CERT_OPTIONAL", CertOptional}, {"CERT_REQUIRED", CertRequired},
    {"VERIFY_DEFAULT", 0}, {"VERIFY_CRL_CHECK_LEAF", X509_V_FLAG_CRL_CHECK},
    {"VERIFY_CRL_CHECK_CHAIN", X509_V_FLAG_CRL_CHECK | X509_V_FLAG_CRL_CHECK_ALL},
    {"VERIFY_X509_STRICT", X509_V_FLAG_X509_STRICT}, {"VERIFY_ALLOW_PROXY_CERTS", X509_V_FLAG_ALLOW_PROXY_CERTS},
    {"VERIFY_X509_TRUSTED_FIRST", X509_V_FLAG_TRUSTED_FIRST}, {"VERIFY_X509_PARTIAL_CHAIN", X509_V_FLAG_PARTIAL_CHAIN},
    {"PROTOCOL_SSLv23", AnyTls}, {"PROTOCOL_TLS", AnyTls}, {"PROTOCOL_TLS_CLIENT", TlsClient},
    {"PROTOCOL_TLS_SERVER", TlsServer}, {"PROTOCOL_TLSv1", Tls1}, {"PROTOCOL_TLSv1_1", Tls1_1}, {"PROTOCOL_TLSv1_2", Tls1_2},
    {"PROTO_MINIMUM_SUPPORTED", LowestSupported}, {"PROTO_MAXIMUM_SUPPORTED", HighestSupported},
    {"PROTO_SSLv3", SSL3_VERSION}, {"PROTO_TLSv1", TLS1_VERSION}, {"PROTO_TLSv1_1", TLS1_1_VERSION},
    {"PROTO_TLSv1_2", TLS1_2_VERSION}, {"PROTO_TLSv1_3", TLS1_3_VERSION},
    {"ENCODING_PEM", X509_FILETYPE_PEM}, {"ENCODING_DER", X509_FILETYPE_ASN1},
};
// clang-format on

// Major, minor, fix, patch and status.
Ref<Tuple> split_version(Thread& thread, unsigned long number) {
    return pack(thread, number >> 28, number >> 20 & 0xff, number >> 12 & 0xff, number >> 4 & 0xff, number & 0xf);
}

Result<void> initialize(Thread& thread, Module& module) {
    for (const TypeSpec* spec :
         {&Context::spec, &Connection::spec, &MemoryBio::spec, &Session::spec, &Certificate::spec})
        TRY(module.add_type(thread, thread.type(*spec)));
    TRY(add_errors(thread, module));
    TRY(module.add_ints(thread, constants));
    for (const char* name : {"HAS_SNI", "HAS_TLS_UNIQUE", "HAS_ECDH", "HAS_ALPN", "HAS_PSK", "HAS_TLSv1", "HAS_TLSv1_1",
                             "HAS_TLSv1_2", "HAS_TLSv1_3"})
        TRY(module.add(thread, name, True));
    for (const char* name : {"HAS_NPN", "HAS_SSLv2", "HAS_SSLv3"})
        TRY(module.add(thread, name, False));
    TRY(module.add(thread, "_DEFAULT_CIPHERS", Str::from(thread, default_ciphers)));
    TRY(module.add(thread, "OPENSSL_VERSION", Str::from(thread, OpenSSL_version(OPENSSL_VERSION))));
    TRY(module.add(thread, "OPENSSL_VERSION_NUMBER", make_int(thread, OpenSSL_version_num())));
    TRY(module.add(thread, "OPENSSL_VERSION_INFO", split_version(thread, OpenSSL_version_num())));
    return module.add(thread, "_OPENSSL_API_VERSION", split_version(thread, OPENSSL_VERSION_NUMBER));
}

constexpr ModuleSpec module_spec{
    .name = "_ssl", .doc = "TLS, on OpenSSL.", .functions = functions, .initialize = initialize};

}  // namespace

constinit const TypeSpec MemoryBio::spec{.name = "_ssl.MemoryBIO",
                                         .doc = "A buffer between a connection and whatever carries its bytes.",
                                         .layout = &layout_of<MemoryBio>,
                                         .methods = memory_methods,
                                         .properties = memory_properties};

Result<Ref<Dict>> make_table(Thread& thread, std::initializer_list<std::pair<const char*, Owned>> entries) {
    Ref<Dict> table = make<Dict>(thread);
    for (const auto& [key, value] : entries)
        TRY(table->set_name(thread, key, value));
    return table;
}

}  // namespace pycore::ssl

PYCORE_MODULE(pycore::ssl::module_spec)

// SSLError and its subclasses, made from OpenSSL's queue of errors.
#include <cctype>

#include "pycore/exception_layouts.h"
#include "ssl.h"

namespace pycore::ssl {
namespace {

struct Subclass {
    const char* name;
    ErrorNumber number;
    const char* doc;
};
constexpr Subclass subclasses[] = {
    {"ssl.SSLWantReadError", WantRead, "More must arrive before the call can finish."},
    {"ssl.SSLWantWriteError", WantWrite, "More must be sent before the call can finish."},
    {"ssl.SSLSyscallError", SystemCall, "A system call failed."},
    {"ssl.SSLZeroReturnError", ZeroReturn, "The peer has closed the session."},
    {"ssl.SSLEOFError", Eof, "The peer went away without closing the session."},
};

struct State {
    Ref<Type> by_number[Invalid + 1];  // Null for a plain SSLError.
    Ref<Type> verification_error;
};

Result<Ref<Str>> error_str(Thread& thread, Value self) {
    Owned message = TRY(get_attr(thread, self, "strerror"));
    return to_str(thread, message.is<Str>() ? message.get() : Value{self.as<Exception>().args});
}

constinit const TypeSpec error_spec{.name = "ssl.SSLError",
                                    .doc = "A failure in TLS or in OpenSSL.",
                                    .base = base_type<Exc::OSError>,
                                    .flags = Subclassable | HasDict,
                                    .slots = [](Slots& slots) { slots.str = error_str; }};

const char* library_name(unsigned long code) {
#define LIBRARY(name)    \
    case ERR_LIB_##name: \
        return #name;
    switch (ERR_GET_LIB(code)) {
        // clang-format off
        LIBRARY(ASN1) LIBRARY(BIO) LIBRARY(BN) LIBRARY(BUF) LIBRARY(CONF) LIBRARY(CRYPTO) LIBRARY(DH) LIBRARY(DSA)
        LIBRARY(EC) LIBRARY(EVP) LIBRARY(OBJ) LIBRARY(OCSP) LIBRARY(OSSL_DECODER) LIBRARY(OSSL_STORE) LIBRARY(PEM)
        LIBRARY(PKCS12) LIBRARY(PKCS7) LIBRARY(PROV) LIBRARY(RAND) LIBRARY(RSA) LIBRARY(SSL) LIBRARY(SYS) LIBRARY(UI)
        LIBRARY(X509) LIBRARY(X509V3)
            // clang-format on
            default : return nullptr;
    }
}

// OpenSSL's text for a reason is its macro's name in lower case. Empty for reasons that all its libraries share.
std::string reason_name(unsigned long code) {
    const char* text = ERR_reason_error_string(code);
    if (!text || ERR_COMMON_ERROR(code))
        return {};
    std::string name = text;
    if (constexpr std::string_view respelled = "ssl/tls"; name.starts_with(respelled))
        name.replace(0, respelled.size(), "sslv3");
    for (char& character : name)
        character = std::isalnum(character) ? static_cast<char>(std::toupper(character)) : '_';
    return name;
}

std::string describe_verification(SSL* handle, long verdict) {
    Ref<Str> host = Connection::of(handle).server_hostname;
    if (host && (verdict == X509_V_ERR_HOSTNAME_MISMATCH || verdict == X509_V_ERR_IP_ADDRESS_MISMATCH)) {
        return std::string{verdict == X509_V_ERR_HOSTNAME_MISMATCH ? "Hostname" : "IP address"} +
               " mismatch, certificate is not valid for '" + host->utf8() + "'.";
    }
    return X509_verify_cert_error_string(verdict);
}

// `unverified` is a connection whose peer's certificate was refused, or null.
Raised raise_coded(Thread& thread, Type& type, int number, unsigned long code, const char* message,
                   SSL* unverified = nullptr) {
    ERR_clear_error();
    const char* library = code ? library_name(code) : nullptr;
    std::string reason = code ? reason_name(code) : "";
    if (!message)
        message = code ? ERR_reason_error_string(code) : nullptr;
    std::string text = library ? "[" + (library + (reason.empty() ? "" : ": " + reason)) + "] " : "";
    text += message ? message : "unknown error";
    long verdict = unverified ? SSL_get_verify_result(unverified) : 0;
    std::string explanation = unverified ? describe_verification(unverified, verdict) : "";
    if (unverified)
        text += ": " + explanation;

    Ref<Exception> error = TRY(make_exception(thread, type, pack(thread, number, text)->values()));
    TRY(set_attr(thread, error, "reason", text_or_none(thread, reason.empty() ? nullptr : reason.c_str())));
    TRY(set_attr(thread, error, "library", text_or_none(thread, library)));
    if (unverified) {
        TRY(set_attr(thread, error, "verify_message", Str::from(thread, explanation)));
        TRY(set_attr(thread, error, "verify_code", make_int(thread, verdict)));
    }
    return thread.raise_exception(std::move(error));
}

Raised raise_numbered(Thread& thread, ErrorNumber number, unsigned long code, const char* message) {
    Type* type = thread.state<State>().by_number[number].get();
    return raise_coded(thread, type ? *type : thread.type(error_spec), number, code, message);
}

Raised raise_system_error(Thread& thread, int number) {
    ERR_clear_error();
    return raise_os_error(thread, number);
}

}  // namespace

Type& error_type(Thread& thread) { return thread.type(error_spec); }

Raised raise_ssl_error(Thread& thread, const char* message) {
    unsigned long code = message ? 0 : ERR_peek_last_error();
    return raise_coded(thread, thread.type(error_spec), ERR_GET_REASON(code), code, message);
}

Raised raise_file_error(Thread& thread) {
    unsigned long first = ERR_peek_error();
    return ERR_SYSTEM_ERROR(first) ? raise_system_error(thread, ERR_GET_REASON(first)) : raise_ssl_error(thread);
}

Raised raise_transfer_error(Thread& thread, SSL* handle, int reason, int system_error) {
    constexpr const char* abrupt_end = "EOF occurred in violation of protocol";
    unsigned long code = ERR_peek_last_error();
    switch (reason) {
    case SSL_ERROR_ZERO_RETURN:
        return raise_numbered(thread, ZeroReturn, code, "TLS/SSL connection has been closed (EOF)");
    case SSL_ERROR_WANT_READ:
        return raise_numbered(thread, WantRead, code, "The operation did not complete (read)");
    case SSL_ERROR_WANT_WRITE:
        return raise_numbered(thread, WantWrite, code, "The operation did not complete (write)");
    case SSL_ERROR_WANT_X509_LOOKUP:
        return raise_numbered(thread, WantLookup, code, "The operation did not complete (X509 lookup)");
    case SSL_ERROR_SYSCALL:
        if (code == 0)
            return system_error ? raise_system_error(thread, system_error) : raise_numbered(thread, Eof, 0, abrupt_end);
        break;
    case SSL_ERROR_SSL:
        break;
    default:
        return raise_numbered(thread, Invalid, code, "Invalid error code");
    }
    if (ERR_SYSTEM_ERROR(code))
        return raise_system_error(thread, ERR_GET_REASON(code));
    int cause = ERR_GET_LIB(code) == ERR_LIB_SSL ? ERR_GET_REASON(code) : 0;
    if (cause == SSL_R_UNEXPECTED_EOF_WHILE_READING)
        return raise_numbered(thread, Eof, code, abrupt_end);
    if (cause == SSL_R_CERTIFICATE_VERIFY_FAILED)
        return raise_coded(thread, *thread.state<State>().verification_error, reason, code, nullptr, handle);
    return raise_numbered(thread, static_cast<ErrorNumber>(reason), code,
                          code ? nullptr : "A failure in the SSL library occurred");
}

Result<void> check(Thread& thread, bool succeeded) { return succeeded ? Result<void>{} : raise_ssl_error(thread); }

Result<void> expect_value(Thread& thread, Value value) {
    return value ? Result<void>{} : thread.raise(Exc::AttributeError, "cannot delete attribute");
}

Result<void> add_errors(Thread& thread, Module& module) {
    State& state = thread.state<State>();
    Type& error = thread.type(error_spec);
    TRY(module.add_type(thread, error));
    for (auto [name, number, doc] : subclasses) {
        if (!state.by_number[number])
            state.by_number[number] = TRY(make_class(thread, name, error, doc));
        TRY(module.add_type(thread, *state.by_number[number]));
    }
    if (!state.verification_error) {
        state.verification_error =
            TRY(make_class(thread, "ssl.SSLCertVerificationError", pack(thread, error, thread.type(Exc::ValueError)),
                           "The peer's certificate was refused."));
    }
    return module.add_type(thread, *state.verification_error);
}

}  // namespace pycore::ssl

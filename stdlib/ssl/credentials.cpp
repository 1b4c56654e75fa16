// The methods of a context that load keys and certificates, and list those it trusts.
#include <climits>
#include <cstring>

#include "pycore/codecs.h"
#include "pycore/type_methods.h"
#include "ssl.h"

namespace pycore::ssl {
namespace {

Result<std::optional<std::string>> optional_path(Thread& thread, Value given, const char* name) {
    if (given.is_none())
        return std::nullopt;
    Result<std::string> path = to_system_path(thread, given);
    if (path.failed() && thread.catch_exception(Exc::TypeError))
        return thread.raise(Exc::TypeError, "{} should be a valid filesystem path", name);
    return path;
}

const char* text_or_null(const std::optional<std::string>& text) { return text ? text->c_str() : nullptr; }

Result<std::string> password_text(Thread& thread, Value given, const char* complaint) {
    if (given.is<Str>())
        return to_utf8(thread, given.as<Str>());
    if (!given.is<Bytes>() && !given.is<ByteArray>())
        return thread.raise(Exc::TypeError, complaint);
    return std::string{TRY(Buffer::of(thread, given)).view()};
}

Result<int> copy_password(Thread& thread, Value source, std::span<char> room) {
    Owned given = is_callable(thread, source) ? TRY(call(thread, source)) : Owned{source};
    std::string password = TRY(password_text(thread, given, "password callback must return a string"));
    if (password.size() > room.size())
        return thread.raise(Exc::ValueError, "password cannot be longer than {} bytes", room.size());
    return static_cast<int>(password.copy(room.data(), room.size()));
}

int give_password(char* room, int size, int, void* source) {
    Thread& thread = Thread::current();
    if (thread.exception)
        return -1;
    Result<int> length = copy_password(thread, *static_cast<Value*>(source), {room, static_cast<size_t>(size)});
    return length.ok() ? length.value() : -1;
}

Result<void> load_cert_chain(Thread& thread, Context& self, Value chain_file, Value key_file, Value password) {
    std::optional<std::string> chain = TRY(optional_path(thread, chain_file, "certfile"));
    if (!chain)
        return thread.raise(Exc::TypeError, "certfile should be a valid filesystem path");
    std::string key = TRY(optional_path(thread, key_file, "keyfile")).value_or(*chain);
    if (!password.is_none() && !is_callable(thread, password))
        TRY(password_text(thread, password, "password should be a string or callable"));

    SSL_CTX* handle = self.handle.get();
    // Set for each file, since a callback may load others. With none, OpenSSL asks at the terminal.
    auto with_password = [&](auto load) {
        SSL_CTX_set_default_passwd_cb(handle, password.is_none() ? nullptr : give_password);
        SSL_CTX_set_default_passwd_cb_userdata(handle, password.is_none() ? nullptr : &password);
        bool is_loaded = load() == 1;
        SSL_CTX_set_default_passwd_cb(handle, nullptr);
        SSL_CTX_set_default_passwd_cb_userdata(handle, nullptr);
        return is_loaded && !thread.exception;
    };
    ERR_clear_error();
    if (with_password([&] { return SSL_CTX_use_certificate_chain_file(handle, chain->c_str()); }) &&
        with_password([&] { return SSL_CTX_use_PrivateKey_file(handle, key.c_str(), SSL_FILETYPE_PEM); }))
        return check(thread, SSL_CTX_check_private_key(handle) == 1);
    if (!thread.exception)
        return raise_file_error(thread);
    ERR_clear_error();
    return Raised{};
}

Result<void> trust_certificates(Thread& thread, Context& self, std::string_view data, bool is_pem) {
    if (data.empty())
        return thread.raise(Exc::ValueError, "Empty certificate data");
    if (data.size() > INT_MAX)
        return thread.raise(Exc::OverflowError, "Certificate data is too long.");
    Bio source{BIO_new_mem_buf(data.data(), static_cast<int>(data.size()))};
    TRY(check(thread, source != nullptr));
    for (bool is_first = true; !BIO_eof(source.get()); is_first = false) {
        Handle<X509, X509_free> certificate{is_pem ? PEM_read_bio_X509(source.get(), nullptr, nullptr, nullptr)
                                                   : d2i_X509_bio(source.get(), nullptr)};
        if (!certificate && is_first) {
            return raise_ssl_error(thread, is_pem ? "no start line: cadata does not contain a certificate"
                                                  : "not enough data: cadata does not contain a certificate");
        }
        if (!certificate && is_pem && ERR_GET_REASON(ERR_peek_last_error()) == PEM_R_NO_START_LINE)
            break;
        TRY(check(thread,
                  certificate && X509_STORE_add_cert(SSL_CTX_get_cert_store(self.handle.get()), certificate.get())));
    }
    ERR_clear_error();
    return {};
}

Result<void> load_verify_locations(Thread& thread, Context& self, Value file, Value folder, Value data) {
    if (file.is_none() && folder.is_none() && data.is_none())
        return thread.raise(Exc::TypeError, "cafile, capath and cadata cannot be all omitted");
    std::optional<std::string> file_name = TRY(optional_path(thread, file, "cafile"));
    std::optional<std::string> folder_name = TRY(optional_path(thread, folder, "capath"));
    if (data.is<Str>() && data.as<Str>().is_ascii())
        TRY(trust_certificates(thread, self, data.as<Str>().bytes(), true));
    else if (has_buffer(thread, data))
        TRY(trust_certificates(thread, self, TRY(Buffer::of(thread, data)).view(), false));
    else if (!data.is_none())
        return thread.raise(Exc::TypeError, "cadata should be an ASCII string or a bytes-like object");
    ERR_clear_error();
    if ((file_name || folder_name) &&
        !SSL_CTX_load_verify_locations(self.handle.get(), text_or_null(file_name), text_or_null(folder_name)))
        return raise_file_error(thread);
    return {};
}

Result<void> set_default_verify_paths(Thread& thread, Context& self) {
    return check(thread, SSL_CTX_set_default_verify_paths(self.handle.get()));
}

Result<void> load_dh_params(Thread& thread, Context& self, Value path) {
    Handle<FILE, std::fclose> file{std::fopen(TRY(to_system_path(thread, path)).c_str(), "rbe")};
    if (!file)
        return raise_os_error(thread, errno, path);
    Handle<DH, DH_free> parameters{PEM_read_DHparams(file.get(), nullptr, nullptr, nullptr)};
    return check(thread, parameters && SSL_CTX_set_tmp_dh(self.handle.get(), parameters.get()));
}

STACK_OF(X509_OBJECT) * stored_objects(Context& self) {
    return X509_STORE_get0_objects(SSL_CTX_get_cert_store(self.handle.get()));
}

Result<Ref<Dict>> cert_store_stats(Thread& thread, Context& self) {
    int certificates = 0, revocation_lists = 0, authorities = 0;
    for (int position = 0; position < sk_X509_OBJECT_num(stored_objects(self)); ++position) {
        X509_OBJECT* object = sk_X509_OBJECT_value(stored_objects(self), position);
        X509* certificate = X509_OBJECT_get0_X509(object);
        certificates += certificate != nullptr;
        authorities += certificate && X509_check_ca(certificate);
        revocation_lists += X509_OBJECT_get_type(object) == X509_LU_CRL;
    }
    return make_table(thread, {{"x509", make_int(thread, certificates)},
                               {"crl", make_int(thread, revocation_lists)},
                               {"x509_ca", make_int(thread, authorities)}});
}

Result<Ref<List>> get_ca_certs(Thread& thread, Context& self, bool as_der) {
    Ref<List> authorities = make<List>(thread);
    for (int position = 0; position < sk_X509_OBJECT_num(stored_objects(self)); ++position) {
        X509* certificate = X509_OBJECT_get0_X509(sk_X509_OBJECT_value(stored_objects(self), position));
        if (certificate && X509_check_ca(certificate)) {
            TRY(authorities->append(thread, as_der ? Owned{TRY(certificate_to_der(thread, certificate))}
                                                   : Owned{TRY(describe_certificate(thread, certificate))}));
        }
    }
    return authorities;
}

constexpr MethodDef methods[] = {
    method<"load_cert_chain(self, /, certfile, keyfile=None, password=None)", load_cert_chain>(
        "Loads the certificates and the private key that identify this side."),
    method<"load_verify_locations(self, /, cafile=None, capath=None, cadata=None)", load_verify_locations>(
        "Trusts the authorities in a file, a folder or a string."),
    method<"set_default_verify_paths(self, /)", set_default_verify_paths>("Trusts the system's authorities."),
    method<"load_dh_params(self, path, /)", load_dh_params>("Loads Diffie-Hellman parameters from a PEM file."),
    method<"cert_store_stats(self, /)", cert_store_stats>("Counts the certificates and revocation lists loaded."),
    method<"get_ca_certs(self, /, binary_form=False)", get_ca_certs>("Lists the authorities loaded."),
};

}  // namespace

Result<void> add_credential_methods(Thread& thread, Type& context_type) {
    return add_methods(thread, context_type, methods);
}

}  // namespace pycore::ssl

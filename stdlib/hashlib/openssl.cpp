// _hashlib: OpenSSL's digests, HMAC and key derivation.
#define OPENSSL_API_COMPAT 10101  // HMAC_CTX, which unlike its successor takes the digest as an object.
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>

#include <climits>
#include <map>
#include <memory>

#include "hashing.h"
#include "pycore/classes.h"
#include "pycore/library_calls.h"

namespace pycore::hashlib {
namespace {

using Context = Handle<EVP_MD_CTX, EVP_MD_CTX_free>;

struct State {
    Ref<Type> unsupported_error;
    Ref<Dict> constructors;  // Each function, and the name of its digest.
    std::map<std::string, Handle<EVP_MD, EVP_MD_free>, std::less<>> algorithms;
};

struct Alias {
    std::string_view python;
    std::string_view openssl;
};
constexpr Alias aliases[] = {
    {"sha512_224", "sha512-224"}, {"sha512_256", "sha512-256"}, {"sha3_224", "sha3-224"},  {"sha3_256", "sha3-256"},
    {"sha3_384", "sha3-384"},     {"sha3_512", "sha3-512"},     {"shake_128", "shake128"}, {"shake_256", "shake256"},
    {"blake2s", "blake2s256"},    {"blake2b", "blake2b512"},
};

Raised raise_openssl_error(Thread& thread, Type& type) {
    unsigned long code = ERR_peek_last_error();
    ERR_clear_error();
    const char* library = ERR_lib_error_string(code);
    const char* reason = ERR_reason_error_string(code);
    if (!library || !reason)
        return thread.raise(type, "no reason supplied");
    return thread.raise(type, "[{}] {}", library, reason);
}

Result<void> check(Thread& thread, bool succeeded) {
    return succeeded ? Result<void>{} : raise_openssl_error(thread, thread.type(Exc::ValueError));
}

Result<void> check_length(Thread& thread, const Buffer& argument, const char* name) {
    return argument.size <= INT_MAX ? Result<void>{} : thread.raise(Exc::OverflowError, "{} is too long.", name);
}

const unsigned char* octets(const Buffer& buffer) { return reinterpret_cast<const unsigned char*>(buffer.data); }
unsigned char* octets(Bytes& bytes) { return reinterpret_cast<unsigned char*>(bytes.data()); }

std::string name_of(const EVP_MD* algorithm) {
    const char* long_name = OBJ_nid2ln(EVP_MD_type(algorithm));
    std::string_view name = long_name ? long_name : "undefined";
    for (const Alias& alias : aliases) {
        if (alias.openssl == name)
            return std::string{alias.python};
    }
    return std::string{name};
}

Result<const EVP_MD*> algorithm_named(Thread& thread, std::string_view name, bool is_for_security = true) {
    State& state = thread.state<State>();
    std::string key = std::string{name}.append(is_for_security ? "" : " -fips");
    if (auto known = state.algorithms.find(key); known != state.algorithms.end())
        return known->second.get();
    for (const Alias& alias : aliases) {
        if (alias.python == name)
            name = alias.openssl;
    }
    EVP_MD* fetched = EVP_MD_fetch(nullptr, std::string{name}.c_str(), is_for_security ? nullptr : "-fips");
    if (!fetched)
        return raise_openssl_error(thread, *state.unsupported_error);
    state.algorithms[key].reset(fetched);
    return fetched;
}

// From a name, or from one of this module's constructors.
Result<const EVP_MD*> algorithm_of(Thread& thread, Value choice) {
    State& state = thread.state<State>();
    Value name = choice.is<Str>() ? choice : TRY(state.constructors->get(thread, choice));
    if (!name)
        return thread.raise(*state.unsupported_error, "Unsupported digestmod {}", Repr{choice});
    return algorithm_named(thread, name.as<Str>().utf8());
}

struct Digest : Object {
    static const TypeSpec spec;

    const EVP_MD* algorithm() const { return EVP_MD_CTX_get0_md(context.get()); }
    void absorb(std::string_view bytes) { EVP_DigestUpdate(context.get(), bytes.data(), bytes.size()); }
    Result<Context> snapshot(Thread& thread) const {
        Context copy{EVP_MD_CTX_new()};
        TRY(check(thread, copy && EVP_MD_CTX_copy_ex(copy.get(), context.get())));
        return copy;
    }
    Result<Ref<Bytes>> finish(Thread& thread) const {
        Ref<Bytes> result = TRY(Bytes::uninitialized(thread, EVP_MD_size(algorithm())));
        TRY(check(thread, EVP_DigestFinal_ex(TRY(snapshot(thread)).get(), octets(*result), nullptr)));
        return result;
    }

    Context context;
    std::mutex mutex;
};

Result<Ref<Digest>> copy_digest(Thread& thread, Digest& self) {
    auto lock = lock_object(thread, self.mutex);
    Ref<Digest> copy = make_as<Digest>(thread, type_of(thread, self));
    copy->context = TRY(self.snapshot(thread));
    return copy;
}

template <class Hasher>
int digest_size(Thread&, Hasher& self) {
    return EVP_MD_size(self.algorithm());
}
template <class Hasher>
int block_size(Thread&, Hasher& self) {
    return EVP_MD_block_size(self.algorithm());
}
std::string digest_name(Thread&, Digest& self) { return name_of(self.algorithm()); }

constexpr MethodDef digest_methods[] = {update_method<Digest>, digest_method<Digest>, hex_digest_method<Digest>,
                                        method<"copy(self, /)", copy_digest>("Gives a copy.")};
constexpr PropertyDef digest_properties[] = {property<digest_size<Digest>>("digest_size"),
                                             property<block_size<Digest>>("block_size"), property<digest_name>("name")};

Result<Ref<Str>> digest_repr(Thread& thread, Value self) {
    return format_str(thread, "<{} {} object @ {}>", name_of(self.as<Digest>().algorithm()), TypeName{self},
                      address_of(self));
}

constinit const TypeSpec Digest::spec{.name = "_hashlib.HASH",
                                      .doc = "A digest in progress.",
                                      .layout = &layout_of<Digest>,
                                      .methods = digest_methods,
                                      .properties = digest_properties,
                                      .slots = [](Slots& slots) { slots.repr = digest_repr; }};

Result<Ref<Bytes>> squeeze(Thread& thread, Digest& self, Index length) {
    if (length < 0)
        return thread.raise(Exc::ValueError, "negative digest length");
    auto lock = lock_object(thread, self.mutex);
    Ref<Bytes> result = TRY(Bytes::uninitialized(thread, length));
    TRY(check(thread, EVP_DigestFinalXOF(TRY(self.snapshot(thread)).get(), octets(*result), length)));
    return result;
}

Result<Ref<Str>> squeeze_hex(Thread& thread, Digest& self, Index length) {
    return to_hex(thread, TRY(squeeze(thread, self, length))->view());
}

int no_size(Thread&, Value) { return 0; }

constexpr MethodDef extendable_methods[] = {
    method<"digest(self, /, length)", squeeze>("Gives this many bytes of the digest."),
    method<"hexdigest(self, /, length)", squeeze_hex>("Gives this many bytes of the digest, in hexadecimal."),
};
constexpr PropertyDef extendable_properties[] = {property<no_size>("digest_size")};

constinit const TypeSpec extendable_spec{.name = "_hashlib.HASHXOF",
                                         .doc = "A digest in progress, which can have any length.",
                                         .base = native_base<Digest>,
                                         .methods = extendable_methods,
                                         .properties = extendable_properties};

Result<Ref<Digest>> start_digest(Thread& thread, std::string_view name, const Message& message, bool is_for_security) {
    const EVP_MD* algorithm = TRY(algorithm_named(thread, name, is_for_security));
    bool is_extendable = EVP_MD_flags(algorithm) & EVP_MD_FLAG_XOF;
    Ref<Digest> self = make_as<Digest>(thread, thread.type(is_extendable ? extendable_spec : Digest::spec));
    self->context.reset(EVP_MD_CTX_new());
    TRY(check(thread, self->context && EVP_DigestInit_ex(self->context.get(), algorithm, nullptr)));
    update(thread, *self, message);
    return self;
}

Result<Ref<Digest>> new_digest(Thread& thread, Value name, const Message& message, bool is_for_security) {
    if (!name.is<Str>())
        return thread.raise(Exc::TypeError, "name must be a string");
    return start_digest(thread, name.as<Str>().utf8(), message, is_for_security);
}

template <FixedString Name>
Result<Ref<Digest>> new_named(Thread& thread, const Message& message, bool is_for_security) {
    return start_digest(thread, Name.view(), message, is_for_security);
}

struct Hmac : Object {
    static const TypeSpec spec;

    const EVP_MD* algorithm() const { return HMAC_CTX_get_md(context.get()); }
    void absorb(std::string_view bytes) {
        HMAC_Update(context.get(), reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    }
    Result<Ref<Hmac>> snapshot(Thread& thread) const {
        Ref<Hmac> copy = make<Hmac>(thread);
        TRY(check(thread, copy->context && HMAC_CTX_copy(copy->context.get(), context.get())));
        return copy;
    }
    Result<Ref<Bytes>> finish(Thread& thread) const {
        Ref<Bytes> result = TRY(Bytes::uninitialized(thread, EVP_MD_size(algorithm())));
        TRY(check(thread, HMAC_Final(TRY(snapshot(thread))->context.get(), octets(*result), nullptr)));
        return result;
    }

    Handle<HMAC_CTX, HMAC_CTX_free> context{HMAC_CTX_new()};
    std::mutex mutex;
};

Result<Ref<Hmac>> copy_hmac(Thread& thread, Hmac& self) {
    auto lock = lock_object(thread, self.mutex);
    return self.snapshot(thread);
}

std::string hmac_name(Thread&, Hmac& self) { return "hmac-" + name_of(self.algorithm()); }

Result<Ref<Str>> hmac_repr(Thread& thread, Value self) {
    return format_str(thread, "<{} HMAC object @ {}>", name_of(self.as<Hmac>().algorithm()), address_of(self));
}

constexpr MethodDef hmac_methods[] = {method<"update(self, /, msg)", update<Hmac>>("Authenticates more bytes."),
                                      digest_method<Hmac>, hex_digest_method<Hmac>,
                                      method<"copy(self, /)", copy_hmac>("Gives a copy.")};
constexpr PropertyDef hmac_properties[] = {property<digest_size<Hmac>>("digest_size"),
                                           property<block_size<Hmac>>("block_size"), property<hmac_name>("name")};

constinit const TypeSpec Hmac::spec{.name = "_hashlib.HMAC",
                                    .doc = "A message authentication code in progress.",
                                    .layout = &layout_of<Hmac>,
                                    .methods = hmac_methods,
                                    .properties = hmac_properties,
                                    .slots = [](Slots& slots) { slots.repr = hmac_repr; }};

Result<Ref<Hmac>> new_hmac(Thread& thread, const Buffer& key, const std::optional<Message>& message, Value choice) {
    TRY(check_length(thread, key, "key"));
    if (!choice)
        return thread.raise(Exc::TypeError, "Missing required parameter 'digestmod'.");
    const EVP_MD* algorithm = TRY(algorithm_of(thread, choice));
    Ref<Hmac> self = make<Hmac>(thread);
    TRY(check(thread, self->context &&
                          HMAC_Init_ex(self->context.get(), key.data, static_cast<int>(key.size), algorithm, nullptr)));
    if (message)
        update(thread, *self, *message);
    return self;
}

Result<Ref<Bytes>> hmac_digest(Thread& thread, const Buffer& key, Buffer message, Value choice) {
    return TRY(new_hmac(thread, key, Message{std::move(message)}, choice))->finish(thread);
}

Result<Ref<Bytes>> pbkdf2(Thread& thread, const std::string& name, const Buffer& password, const Buffer& salt,
                          Index rounds, std::optional<Index> wanted_length) {
    const EVP_MD* algorithm = TRY(algorithm_named(thread, name));
    TRY(check_length(thread, password, "password"));
    TRY(check_length(thread, salt, "salt"));
    Index length = wanted_length.value_or(EVP_MD_size(algorithm));
    for (auto [number, what] : {std::pair{rounds, "iteration value"}, std::pair{length, "key length"}}) {
        if (number < 1)
            return thread.raise(Exc::ValueError, "{} must be greater than 0.", what);
        if (number > INT_MAX)
            return thread.raise(Exc::OverflowError, "{} is too great.", what);
    }
    Ref<Bytes> key = TRY(Bytes::uninitialized(thread, length));
    TRY(check(thread,
              (AllowThreads{thread}, PKCS5_PBKDF2_HMAC(password.data, static_cast<int>(password.size), octets(salt),
                                                       static_cast<int>(salt.size), static_cast<int>(rounds), algorithm,
                                                       static_cast<int>(length), octets(*key)))));
    return key;
}

Result<uint64_t> scrypt_cost(Thread& thread, Value given, const char* name) {
    if (uint64_t number; is_int(given) && int_fits(given, number))
        return number;
    return thread.raise(Exc::TypeError, "{} is required and must be an unsigned int", name);
}

Result<Ref<Bytes>> scrypt(Thread& thread, const Buffer& password, const std::optional<Buffer>& salt, Value n, Value r,
                          Value p, Index memory_limit, Index length) {
    if (!salt)
        return thread.raise(Exc::TypeError, "salt is required");
    uint64_t cost = TRY(scrypt_cost(thread, n, "n"));
    if (cost < 2 || (cost & (cost - 1)) != 0)
        return thread.raise(Exc::ValueError, "n must be a power of 2.");
    uint64_t block = TRY(scrypt_cost(thread, r, "r"));
    uint64_t lanes = TRY(scrypt_cost(thread, p, "p"));
    if (memory_limit < 0 || memory_limit > INT_MAX)
        return thread.raise(Exc::ValueError, "maxmem must be positive and smaller than {}", INT_MAX);
    if (length <= 0 || length > INT_MAX)
        return thread.raise(Exc::ValueError, "dklen must be greater than 0 and smaller than {}", INT_MAX);
    Ref<Bytes> key = TRY(Bytes::uninitialized(thread, length));
    TRY(check(thread, (AllowThreads{thread}, EVP_PBE_scrypt(password.data, password.size, octets(*salt), salt->size,
                                                            cost, block, lanes, memory_limit, octets(*key), length))));
    return key;
}

int fips_mode(Thread&) { return EVP_default_properties_is_fips_enabled(nullptr); }

constexpr std::string_view constructor_prefix = "openssl_";
#define CONSTRUCTOR(name) \
    method<"openssl_" name "(string=b'', *, usedforsecurity=True)", new_named<name>>("Starts a " name " digest.")

constexpr MethodDef functions[] = {
    CONSTRUCTOR("md5"),
    CONSTRUCTOR("sha1"),
    CONSTRUCTOR("sha224"),
    CONSTRUCTOR("sha256"),
    CONSTRUCTOR("sha384"),
    CONSTRUCTOR("sha512"),
    CONSTRUCTOR("sha3_224"),
    CONSTRUCTOR("sha3_256"),
    CONSTRUCTOR("sha3_384"),
    CONSTRUCTOR("sha3_512"),
    CONSTRUCTOR("shake_128"),
    CONSTRUCTOR("shake_256"),
    method<"new(name, string=b'', *, usedforsecurity=True)", new_digest>("Starts a digest, given its name."),
    method<"hmac_new(key, msg=b'', digestmod=<unset>)", new_hmac>("Starts an HMAC."),
    method<"hmac_digest(key, msg, digest)", hmac_digest>("Gives the HMAC of one message."),
    method<"pbkdf2_hmac(hash_name, password, salt, iterations, dklen=None)", pbkdf2>("Derives a key by PBKDF2."),
    method<"scrypt(password, *, salt=None, n=None, r=None, p=None, maxmem=0, dklen=64)", scrypt>(
        "Derives a key by scrypt."),
    method<"get_fips_mode()", fips_mode>("Gives 1 if OpenSSL allows only FIPS algorithms."),
};

Result<Owned> available_names(Thread& thread) {
    std::vector<std::string> names;
    EVP_MD_do_all_provided(
        nullptr,
        [](EVP_MD* algorithm, void* list) {
            if (EVP_MD_type(algorithm) != NID_undef)
                static_cast<std::vector<std::string>*>(list)->push_back(name_of(algorithm));
        },
        &names);
    Ref<List> list = make<List>(thread);
    for (const std::string& name : names)
        TRY(list->append(thread, Str::from(thread, name)));
    return call(thread, thread.type(Kind::FrozenSet), list);
}

Result<void> initialize(Thread& thread, Module& module) {
    State& state = thread.state<State>();
    state.unsupported_error =
        TRY(make_class(thread, "_hashlib.UnsupportedDigestmodError", thread.type(Exc::ValueError)));
    state.constructors = make<Dict>(thread);
    for (const MethodDef& def : functions) {
        if (def.name().starts_with(constructor_prefix))
            TRY(state.constructors->set(thread, module.globals().get_name(thread, def.name()),
                                        Str::from(thread, def.name().substr(constructor_prefix.size()))));
    }
    for (const TypeSpec* spec : {&Digest::spec, &extendable_spec, &Hmac::spec})
        TRY(module.add_type(thread, thread.type(*spec)));
    TRY(module.add_type(thread, *state.unsupported_error));
    TRY(module.add(thread, "_constructors", TRY(make_mapping_proxy(thread, state.constructors))));
    TRY(module.add(thread, "compare_digest", TRY(import_attr(thread, "_operator", "_compare_digest"))));
    return module.add(thread, "openssl_md_meth_names", TRY(available_names(thread)));
}

constexpr ModuleSpec module{.name = "_hashlib",
                            .doc = "Digests, HMAC and key derivation, from OpenSSL.",
                            .functions = functions,
                            .initialize = initialize};

}  // namespace
}  // namespace pycore::hashlib

PYCORE_MODULE(pycore::hashlib::module)

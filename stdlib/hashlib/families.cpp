// _md5, _sha1, _sha2 and _sha3, from OpenSSL.
#include "families.h"

#include <openssl/evp.h>

#include "hashing.h"
#include "pycore/classes.h"
#include "pycore/library_calls.h"

namespace pycore::hashlib {
namespace {

using Context = Handle<EVP_MD_CTX, EVP_MD_CTX_free>;

Result<void> check(Thread& thread, bool succeeded) {
    return succeeded ? Result<void>{} : thread.raise(Exc::ValueError, "OpenSSL could not compute the digest");
}

struct Digest : Object {
    static const TypeSpec spec;

    bool is_extendable() const { return EVP_MD_flags(EVP_MD_CTX_get0_md(context.get())) & EVP_MD_FLAG_XOF; }
    int size() const { return is_extendable() ? 0 : EVP_MD_CTX_size(context.get()); }
    void absorb(std::string_view bytes) { EVP_DigestUpdate(context.get(), bytes.data(), bytes.size()); }
    Result<Context> snapshot(Thread& thread) const {
        Context copy{EVP_MD_CTX_new()};
        TRY(check(thread, copy && EVP_MD_CTX_copy_ex(copy.get(), context.get())));
        return copy;
    }
    Result<Ref<Bytes>> finish(Thread& thread, Index extended_size = 0) const {
        Ref<Bytes> result = TRY(Bytes::uninitialized(thread, size() + extended_size));
        auto* output = reinterpret_cast<unsigned char*>(result->data());
        Context last = TRY(snapshot(thread));
        TRY(check(thread, is_extendable() ? EVP_DigestFinalXOF(last.get(), output, extended_size)
                                          : EVP_DigestFinal_ex(last.get(), output, nullptr)));
        return result;
    }

    const char* name = nullptr;
    Context context;
    std::mutex mutex;
};

Result<Ref<Digest>> copy(Thread& thread, Digest& self) {
    auto lock = lock_object(thread, self.mutex);
    Ref<Digest> twin = make_as<Digest>(thread, type_of(thread, self));
    twin->name = self.name;
    twin->context = TRY(self.snapshot(thread));
    return twin;
}

int digest_size(Thread&, Digest& self) { return self.size(); }
int block_size(Thread&, Digest& self) { return EVP_MD_CTX_block_size(self.context.get()); }

constexpr MethodDef methods[] = {update_method<Digest>, digest_method<Digest>, hex_digest_method<Digest>,
                                 method<"copy(self, /)", copy>("Gives a copy.")};
constexpr PropertyDef properties[] = {field<&Digest::name>("name"), property<digest_size>("digest_size"),
                                      property<block_size>("block_size")};

Result<Ref<Str>> digest_repr(Thread& thread, Value self) {
    return format_str(thread, "<{} digest at {}>", self.as<Digest>().name, address_of(self));
}

constinit const TypeSpec Digest::spec{.name = "hashlib.Digest",
                                      .doc = "A digest in progress.",
                                      .layout = &layout_of<Digest>,
                                      .methods = methods,
                                      .properties = properties,
                                      .slots = [](Slots& slots) { slots.repr = digest_repr; }};

constexpr int sponge_bits = 1600;
int rate_bits(Thread& thread, Digest& self) { return block_size(thread, self) * 8; }
int capacity_bits(Thread& thread, Digest& self) { return sponge_bits - rate_bits(thread, self); }
Result<Ref<Bytes>> suffix(Thread& thread, Digest& self) {
    return Bytes::from(thread, self.is_extendable() ? "\x1f" : "\x06");
}

constexpr PropertyDef sponge_properties[] = {property<rate_bits>("_rate_bits"),
                                             property<capacity_bits>("_capacity_bits"), property<suffix>("_suffix")};

constinit const TypeSpec sponge_spec{.name = "_sha3.SHA3",
                                     .doc = "A SHA-3 digest in progress.",
                                     .base = native_base<Digest>,
                                     .properties = sponge_properties};

Result<Ref<Bytes>> squeeze(Thread& thread, Digest& self, Index length) {
    constexpr Index longest = (1 << 29) - 1;
    if (length < 0 || length > longest)
        return thread.raise(Exc::ValueError, length < 0 ? "value must be positive" : "length is too large");
    auto lock = lock_object(thread, self.mutex);
    return self.finish(thread, length);
}

Result<Ref<Str>> squeeze_hex(Thread& thread, Digest& self, Index length) {
    return to_hex(thread, TRY(squeeze(thread, self, length))->view());
}

constexpr MethodDef shake_methods[] = {
    method<"digest(self, length, /)", squeeze>("Gives this many bytes of the digest."),
    method<"hexdigest(self, length, /)", squeeze_hex>("Gives this many bytes of the digest, in hexadecimal."),
};

constinit const TypeSpec shake_spec{.name = "_sha3.SHAKE",
                                    .doc = "A SHAKE digest in progress, which can have any length.",
                                    .base = [](Thread& thread) -> Type& { return thread.type(sponge_spec); },
                                    .methods = shake_methods};

template <FixedString Name, const EVP_MD* (*Algorithm)(), const TypeSpec& Spec>
Result<Ref<Digest>> start(Thread& thread, const Message& message, bool) {
    Ref<Digest> self = make_as<Digest>(thread, thread.type(Spec));
    self->name = Name.text;
    self->context.reset(EVP_MD_CTX_new());
    TRY(check(thread, self->context && EVP_DigestInit_ex(self->context.get(), Algorithm(), nullptr)));
    update(thread, *self, message);
    return self;
}

#define CONSTRUCTOR(name, parameter, algorithm, spec) \
    method<name "(" parameter ", *, usedforsecurity=True)", start<name, algorithm, spec>>("Starts a " name " digest.")
#define PLAIN(name) CONSTRUCTOR(#name, "string=b''", EVP_##name, Digest::spec)
#define SHA3(name) CONSTRUCTOR(#name, "data=b'', /", EVP_##name, sponge_spec)
#define SHAKE(bits) CONSTRUCTOR("shake_" #bits, "data=b'', /", EVP_shake##bits, shake_spec)

constexpr MethodDef md5_functions[] = {PLAIN(md5)};
constexpr MethodDef sha1_functions[] = {PLAIN(sha1)};
constexpr MethodDef sha2_functions[] = {PLAIN(sha224), PLAIN(sha256), PLAIN(sha384), PLAIN(sha512)};
constexpr MethodDef sha3_functions[] = {SHA3(sha3_224), SHA3(sha3_256), SHA3(sha3_384),
                                        SHA3(sha3_512), SHAKE(128),     SHAKE(256)};

}  // namespace

constinit const ModuleSpec md5_module{.name = "_md5", .doc = "The MD5 digest.", .functions = md5_functions};
constinit const ModuleSpec sha1_module{.name = "_sha1", .doc = "The SHA-1 digest.", .functions = sha1_functions};
constinit const ModuleSpec sha2_module{.name = "_sha2", .doc = "The SHA-2 digests.", .functions = sha2_functions};
constinit const ModuleSpec sha3_module{.name = "_sha3", .doc = "The SHA-3 digests.", .functions = sha3_functions};

}  // namespace pycore::hashlib

// _sha2: the SHA-2 digests, from OpenSSL.
#include <openssl/evp.h>

#include <memory>

#include "pycore/api.h"

namespace pycore {
namespace {

using Context = std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)>;

struct Digest : Object {
    static const TypeSpec spec;
    Digest(const char* algorithm, Context state) : name{algorithm}, context{std::move(state)} {}

    const char* name;
    Context context;
};

Result<void> check(Thread& thread, bool succeeded) {
    return succeeded ? Result<void>{} : thread.raise(Exc::ValueError, "OpenSSL could not compute the digest");
}

Context new_context() { return {EVP_MD_CTX_new(), EVP_MD_CTX_free}; }

Result<void> update(Thread& thread, Digest& self, Value data) {
    if (data.is<Str>())
        return thread.raise(Exc::TypeError, "Strings must be encoded before hashing");
    if (!has_buffer(thread, data))
        return thread.raise(Exc::TypeError, "object supporting the buffer API required");
    Buffer bytes = TRY(Buffer::of(thread, data));
    return check(thread, EVP_DigestUpdate(self.context.get(), bytes.data, bytes.size));
}

Result<Ref<Digest>> copy(Thread& thread, Digest& self) {
    Context context = new_context();
    TRY(check(thread, context && EVP_MD_CTX_copy_ex(context.get(), self.context.get())));
    return make<Digest>(thread, self.name, std::move(context));
}

Result<Ref<Bytes>> digest(Thread& thread, Digest& self) {
    Ref<Digest> finished = TRY(copy(thread, self));
    Ref<Bytes> bytes = TRY(Bytes::uninitialized(thread, EVP_MD_CTX_size(self.context.get())));
    TRY(check(thread, EVP_DigestFinal_ex(finished->context.get(), reinterpret_cast<uint8_t*>(bytes->data()), nullptr)));
    return bytes;
}

Result<Owned> hex_digest(Thread& thread, Digest& self) { return call_method(thread, TRY(digest(thread, self)), "hex"); }
int digest_size(Thread&, Digest& self) { return EVP_MD_CTX_size(self.context.get()); }
int block_size(Thread&, Digest& self) { return EVP_MD_CTX_block_size(self.context.get()); }

constexpr MethodDef methods[] = {
    method<"update(self, data, /)", update>("Adds bytes to what is digested."),
    method<"copy(self, /)", copy>("Gives an independent copy."),
    method<"digest(self, /)", digest>("Gives the digest of the bytes so far."),
    method<"hexdigest(self, /)", hex_digest>("Gives the digest in hexadecimal."),
};
constexpr PropertyDef properties[] = {field<&Digest::name>("name"), property<digest_size>("digest_size"),
                                      property<block_size>("block_size")};

constinit const TypeSpec Digest::spec{.name = "_sha2.Digest",
                                      .doc = "A digest that is being computed.",
                                      .layout = &layout_of<Digest>,
                                      .methods = methods,
                                      .properties = properties};

template <FixedString Name>
Result<Ref<Digest>> start(Thread& thread, Value data, bool) {
    Context context = new_context();
    TRY(check(thread, context && EVP_DigestInit_ex(context.get(), EVP_get_digestbyname(Name.text), nullptr)));
    Ref<Digest> started = make<Digest>(thread, Name.text, std::move(context));
    TRY(update(thread, *started, data));
    return started;
}

constexpr MethodDef functions[] = {
    method<"sha224(string=b'', *, usedforsecurity=True)", start<"sha224">>("Starts a SHA-224 digest."),
    method<"sha256(string=b'', *, usedforsecurity=True)", start<"sha256">>("Starts a SHA-256 digest."),
    method<"sha384(string=b'', *, usedforsecurity=True)", start<"sha384">>("Starts a SHA-384 digest."),
    method<"sha512(string=b'', *, usedforsecurity=True)", start<"sha512">>("Starts a SHA-512 digest."),
};

constexpr ModuleSpec sha2_module{.name = "_sha2", .doc = "The SHA-2 digests.", .functions = functions};

}  // namespace

PYCORE_MODULE(sha2_module)

}  // namespace pycore

// What the hashing modules share. A hash object has a `mutex`, absorb() and finish().
#pragma once

#include "pycore/api.h"
#include "pycore/hex.h"
#include "pycore/object_lock.h"

namespace pycore::hashlib {

// For less than this, letting other threads run costs more than the hashing.
inline constexpr Index long_input = 2048;

// A parameter that takes bytes to hash. It may be omitted.
struct Message : Buffer {
    static Result<Message> from_argument(Thread& thread, Value value, Parameter) {
        if (!value)
            return Message{};
        if (value.is<Str>() && !value.is<Bytes>())
            return thread.raise(Exc::TypeError, "Strings must be encoded before hashing");
        if (!has_buffer(thread, value))
            return thread.raise(Exc::TypeError, "object supporting the buffer API required");
        return Message{TRY(Buffer::of(thread, value))};
    }
};

template <class Hasher>
void update(Thread& thread, Hasher& self, const Message& message) {
    auto lock = lock_object(thread, self.mutex);
    std::optional<AllowThreads> unlocked;
    if (message.size >= long_input)
        unlocked.emplace(thread);
    self.absorb(message.view());
}

template <class Hasher>
Result<Ref<Bytes>> digest(Thread& thread, Hasher& self) {
    auto lock = lock_object(thread, self.mutex);
    return self.finish(thread);
}

template <class Hasher>
Result<Ref<Str>> hex_digest(Thread& thread, Hasher& self) {
    return to_hex(thread, TRY(digest(thread, self))->view());
}

template <class Hasher>
constexpr MethodDef update_method = method<"update(self, data, /)", update<Hasher>>("Hashes more bytes.");
template <class Hasher>
constexpr MethodDef digest_method = method<"digest(self, /)", digest<Hasher>>("Gives the digest of the bytes so far.");
template <class Hasher>
constexpr MethodDef hex_digest_method =
    method<"hexdigest(self, /)", hex_digest<Hasher>>("Gives the digest in hexadecimal.");

}  // namespace pycore::hashlib

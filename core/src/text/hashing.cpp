// The hash of strings and bytes is SipHash-1-3 (Aumasson and Bernstein), keyed as in CPython. So chosen keys cannot be
// made to collide, and one PYTHONHASHSEED gives the same hashes, and the same order of sets, in both.
#include <bit>
#include <cstring>

#include "pycore/str.h"

namespace pycore {
namespace {

static_assert(std::endian::native == std::endian::little);

uint64_t key[2];

template <class Word>
PYCORE_INLINE uint64_t load(const char* at) {
    Word word;
    std::memcpy(&word, at, sizeof(word));
    return word;
}

// The last `size % 8` bytes, read in a few overlapping loads and no loop.
PYCORE_INLINE uint64_t load_tail(const char* start, size_t size) {
    if (size >= 8)
        return load<uint64_t>(start + size - 8) >> 1 >> (63 - 8 * (size % 8));
    if (size >= 4)
        return load<uint32_t>(start) | load<uint32_t>(start + size - 4) << 8 * (size - 4);
    auto byte_at = [&](size_t position) { return load<uint8_t>(start + position) << 8 * position; };
    return byte_at(0) | byte_at(size / 2) | byte_at(size - 1);
}

struct SipState {
    PYCORE_INLINE void round() {
        a += b;
        c += d;
        b = std::rotl(b, 13) ^ a;
        d = std::rotl(d, 16) ^ c;
        a = std::rotl(a, 32) + d;
        c += b;
        b = std::rotl(b, 17) ^ c;
        d = std::rotl(d, 21) ^ a;
        c = std::rotl(c, 32);
    }
    PYCORE_INLINE void absorb(uint64_t word) {
        d ^= word;
        round();
        a ^= word;
    }
    PYCORE_INLINE uint64_t finish() {
        c ^= 0xff;
        for (int count = 0; count < 3; ++count)
            round();
        return a ^ b ^ c ^ d;
    }

    uint64_t a = key[0] ^ 0x736f6d6570736575;
    uint64_t b = key[1] ^ 0x646f72616e646f6d;
    uint64_t c = key[0] ^ 0x6c7967656e657261;
    uint64_t d = key[1] ^ 0x7465646279746573;
};

}  // namespace

void seed_hashes(uint64_t seed) {
    // A seed that PYTHONHASHSEED could give is spread by a linear congruential generator. A wider one is random
    // already.
    if (seed == 0 || seed > UINT32_MAX) {
        key[0] = key[1] = seed;
        return;
    }
    uint8_t bytes[sizeof(key)];
    for (uint8_t& byte : bytes) {
        seed = seed * 214013 + 2531011;
        byte = static_cast<uint8_t>(seed >> 16);
    }
    std::memcpy(key, bytes, sizeof(key));
}

Hash hash_bytes(std::string_view bytes) {
    size_t size = bytes.size();
    if (size == 0)
        return 0;
    SipState state;
    for (size_t position = 0; position + 8 <= size; position += 8)
        state.absorb(load<uint64_t>(bytes.data() + position));
    state.absorb(load_tail(bytes.data(), size) | uint64_t{size} << 56);
    auto hash = static_cast<Hash>(state.finish());
    return hash == -1 ? -2 : hash;
}

Hash Str::compute_hash() const { return cached_hash = hash_bytes(bytes()); }

}  // namespace pycore

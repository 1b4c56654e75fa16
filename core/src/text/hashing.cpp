// The hash of strings and bytes: words are mixed with secret keys and folded together by wide multiplications.
#include <cstring>

#include "pycore/str.h"

namespace pycore {
namespace {

// The fractional parts of the square roots of the first primes, until seed_hashes() is called.
uint64_t keys[4] = {0x6a09e667f3bcc909, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1};
constexpr uint64_t golden_ratio = 0x9e3779b97f4a7c15;

PYCORE_INLINE uint64_t fold(uint64_t left, uint64_t right) {
    unsigned __int128 product = static_cast<unsigned __int128>(left) * right;
    return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

template <class Word>
PYCORE_INLINE uint64_t load(const char* at) {
    Word word;
    std::memcpy(&word, at, sizeof(word));
    return word;
}

}  // namespace

void seed_hashes(uint64_t seed) {
    for (uint64_t& key : keys) {
        seed += golden_ratio;
        key = fold(fold(seed, 0xd1b54a32d192ed03) ^ seed, golden_ratio);
    }
}

Hash hash_bytes(std::string_view bytes) {
    const char* at = bytes.data();
    size_t size = bytes.size();
    const char* end = at + size;
    uint64_t state = keys[0];
    // The last two reads may overlap. Mixing in the size keeps that from causing collisions.
    uint64_t first, second;
    if (size > 16) {
        for (; end - at > 16; at += 16)
            state = fold(load<uint64_t>(at) ^ keys[1], load<uint64_t>(at + 8) ^ state);
        first = load<uint64_t>(end - 16);
        second = load<uint64_t>(end - 8);
    } else if (size >= 8) {
        first = load<uint64_t>(at);
        second = load<uint64_t>(end - 8);
    } else if (size >= 4) {
        first = load<uint32_t>(at);
        second = load<uint32_t>(end - 4);
    } else if (size > 0) {
        first = load<uint8_t>(at) << 8 | load<uint8_t>(at + size / 2);
        second = load<uint8_t>(end - 1);
    } else {
        return 0;
    }
    auto hash = static_cast<Hash>(fold(fold(first ^ keys[1], second ^ state) ^ keys[2], size ^ keys[3]));
    return hash == -1 ? -2 : hash;
}

Hash Str::compute_hash() const { return cached_hash = hash_bytes(bytes()); }

}  // namespace pycore

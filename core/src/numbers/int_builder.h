// Making ints from limbs. An exact int that fits in a Value is never boxed, and a box has no leading zero limb.
#pragma once

#include <gmp.h>

#include "pycore/arithmetic.h"

namespace pycore {

using Limb = uint64_t;
using DoubleLimb = unsigned __int128;
static_assert(std::is_same_v<Limb, mp_limb_t>);

inline constexpr unsigned limb_bits = 64;

Owned int_from_magnitude(Thread& thread, DoubleLimb magnitude, bool negative);

// GMP aborts if it cannot get scratch memory, so this comes before any large multiplication, division or conversion.
Result<void> check_scratch(Thread& thread, size_t limb_count);

// Room for a result whose size is known only roughly.
class IntBuilder {
public:
    explicit IntBuilder(Thread& thread) : thread_{thread} {}
    IntBuilder(const IntBuilder&) = delete;

    // Every limb must then be written.
    Result<Limb*> reserve(size_t count) {
        count_ = count;
        return count <= std::size(small_) ? Result<Limb*>{small_} : reserve_large();
    }
    Result<Owned> finish(bool negative);

private:
    Result<Limb*> reserve_large();

    Thread& thread_;
    Ref<Int> large_;
    size_t count_ = 0;
    Limb small_[4];
};

}  // namespace pycore

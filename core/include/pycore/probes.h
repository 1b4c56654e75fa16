// The order in which a search visits the table of a dict or a set.
#pragma once

#include "pycore/dict.h"
#include "pycore/set.h"

namespace pycore {

// Starts from the hash's low bits, which keeps neighbouring ints together, and feeds in the rest on collisions.
class DictProbe {
public:
    PYCORE_INLINE DictProbe(const Dict& dict, Hash hash)
        : buckets_{dict.buckets}, mask_{dict.bucket_mask}, unused_bits_{static_cast<uint64_t>(hash)},
          position_{unused_bits_ & mask_} {}

    PYCORE_INLINE uint32_t& bucket() const { return buckets_[position_]; }
    PYCORE_INLINE void advance() {
        unused_bits_ >>= 5;
        position_ = (position_ * 5 + unused_bits_ + 1) & mask_;
    }

private:
    uint32_t* buckets_;
    size_t mask_;
    uint64_t unused_bits_;
    size_t position_;
};

// Visits a short run of neighbours, which share cache lines, before it jumps.
class SetProbe {
public:
    PYCORE_INLINE SetProbe(const Set& set, Hash hash)
        : table_{set.table}, mask_{set.mask}, unused_bits_{static_cast<uint64_t>(hash)} {
        start_run(unused_bits_);
    }

    PYCORE_INLINE SetEntry& entry() const { return table_[position_]; }
    PYCORE_INLINE bool is_at_unused() const { return !entry().key && entry().hash != SetEntry::deleted_hash; }
    PYCORE_INLINE void advance() {
        if (position_++ < run_end_)
            return;
        unused_bits_ >>= 5;
        start_run(run_start_ * 5 + 1 + unused_bits_);
    }

private:
    static constexpr size_t neighbours = 9;

    PYCORE_INLINE void start_run(size_t position) {
        position_ = run_start_ = position & mask_;
        run_end_ = run_start_ + neighbours <= mask_ ? run_start_ + neighbours : run_start_;
    }

    SetEntry* table_;
    size_t mask_;
    uint64_t unused_bits_;
    size_t position_;
    size_t run_start_;
    size_t run_end_;
};

}  // namespace pycore

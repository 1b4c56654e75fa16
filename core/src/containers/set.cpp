// A set keeps its keys in an open-addressed table that is never more than three fifths filled.
// An empty set has no table, but grows as if it had the smallest.
#include "pycore/set.h"

#include <algorithm>
#include <bit>
#include <memory>

#include "containers/fast_paths.h"
#include "pycore/dict.h"
#include "pycore/items.h"
#include "pycore/plain_lookup.h"
#include "pycore/set_walking.h"
#include "pycore/sink.h"

namespace pycore {
namespace {

constexpr size_t smallest_table = 8;

std::span<SetEntry> entries_of(const Set& set) { return {set.table, set.table ? set.mask + 1 : 0}; }

// The key's entry, or else the keyless one where it belongs. Null if there is no table.
// Starts again whenever a comparison changes the table under it.
[[gnu::noinline]] Result<SetEntry*> locate_by_comparing(Thread& thread, const Set& set, Value key, Hash hash) {
    SetEntry* deleted = nullptr;
    for (SetProbe probe{set, hash}; set.table;) {
        SetEntry& entry = probe.entry();
        if (probe.is_at_unused())
            return deleted && !deleted->key ? deleted : &entry;
        if (!entry.key) {
            deleted = &entry;
        } else if (entry.hash == hash) {
            const SetEntry* table = set.table;
            size_t mask = set.mask;
            Value candidate = entry.key;
            bool is_equal = TRY(items_equal(thread, candidate, key));
            if (set.table != table || set.mask != mask || entry.key != candidate) {
                probe = SetProbe{set, hash};
                deleted = nullptr;
                continue;
            }
            if (is_equal)
                return &entry;
        }
        probe.advance();
    }
    return nullptr;
}

PYCORE_INLINE Result<SetEntry*> locate(Thread& thread, const Set& set, Value key, Hash hash) {
    if (!set.table)
        return nullptr;
    SetEntry* deleted = nullptr;
    for (SetProbe probe{set, hash};; probe.advance()) {
        SetEntry& entry = probe.entry();
        if (!entry.key) {
            if (entry.hash != SetEntry::deleted_hash)
                return deleted ? deleted : &entry;
            deleted = &entry;
        } else if (entry.hash == hash) {
            Verdict verdict = is_same_key(entry.key, key) ? Verdict::Yes : items_match(entry.key, key);
            if (verdict == Verdict::Yes) [[likely]]
                return &entry;
            if (verdict == Verdict::Unknown)
                return locate_by_comparing(thread, set, key, hash);
        }
    }
}

// A search that makes no call. It gives up at the first key that has the same hash but is not plainly the same.
PYCORE_INLINE Verdict contains_quickly(const Set& set, Value key, Hash hash) {
    if (hash == unknown_hash)
        return Verdict::Unknown;
    if (!set.table)
        return Verdict::No;
    for (SetProbe probe{set, hash};; probe.advance()) {
        const SetEntry& entry = probe.entry();
        if (entry.key == key)
            return entry.hash == hash ? Verdict::Yes : Verdict::Unknown;
        if (probe.is_at_unused())
            return Verdict::No;
        if (entry.hash == hash)
            return is_same_key(entry.key, key) ? Verdict::Yes : Verdict::Unknown;
    }
}

[[gnu::noinline]] Result<bool> contains_slowly(Thread& thread, const Set& set, Value key, Hash hash) {
    Owned kept = key;  // A comparison may take it out of the set that lent it.
    SetEntry* entry = TRY(locate(thread, set, key, hash == unknown_hash ? TRY(hash_key(thread, key)) : hash));
    return entry && entry->key;
}

PYCORE_INLINE Result<bool> has_key(Thread& thread, const Set& set, Value key, Hash hash) {
    Verdict verdict = contains_quickly(set, key, hash);
    return verdict == Verdict::Unknown ? contains_slowly(thread, set, key, hash) : verdict == Verdict::Yes;
}

[[gnu::noinline]] Verdict contains_by_matching(const Set& set, Value key, Hash hash) {
    if (hash == unknown_hash || !set.table)
        return hash == unknown_hash ? Verdict::Unknown : Verdict::No;
    for (SetProbe probe{set, hash}; !probe.is_at_unused(); probe.advance()) {
        if (const SetEntry& entry = probe.entry(); entry.hash == hash) {
            if (Verdict verdict = items_match(entry.key, key); verdict != Verdict::No)
                return verdict;
        }
    }
    return Verdict::No;
}

// For a table with no deleted entries, and a key that it lacks.
PYCORE_INLINE void place(Set& set, SetEntry entry) {
    SetProbe probe{set, entry.hash};
    while (probe.entry().key)
        probe.advance();
    new (&probe.entry()) SetEntry{std::move(entry)};
}

// One store for each entry. A table is a multiple of the smallest.
PYCORE_INLINE void construct_unused(SetEntry* entries, size_t count) {
    constexpr uint64_t unused [[gnu::vector_size(sizeof(SetEntry))]] = {Value{}.bits(), 0};
    for (SetEntry* end = entries + count; entries != end; entries += smallest_table) {
#pragma clang loop unroll(full)
        for (size_t at = 0; at < smallest_table; ++at)
            __builtin_memcpy(static_cast<void*>(entries + at), &unused, sizeof unused);
    }
}

// Moves the keys to a table of more than `room` entries.
Result<void> rebuild(Thread& thread, Set& set, size_t room) {
    size_t count = std::max(std::bit_ceil(room + 1), smallest_table);
    std::span<SetEntry> old_entries = entries_of(set);
    set.table = TRY(allocate_items<SetEntry>(thread, count * sizeof(SetEntry)));
    set.mask = count - 1;
    set.filled = set.size;
    construct_unused(set.table, count);
    for (SetEntry& entry : old_entries) {
        if (entry.key)
            place(set, std::move(entry));
    }
    if (old_entries.data())
        free_storage(old_entries.data(), old_entries.size_bytes());
    return {};
}

Result<void> grow(Thread& thread, Set& set) { return rebuild(thread, set, set.size * (set.size > 50000 ? 2 : 4)); }

bool is_crowded(const Set& set, Index extra) {
    return static_cast<size_t>(set.filled + extra) * 5 >= std::max(set.mask, smallest_table - 1) * 3;
}

Result<void> make_room(Thread& thread, Set& set, Index extra) {
    if (is_crowded(set, extra))
        return rebuild(thread, set, (set.size + extra) * 2);
    return set.table ? Result<void>{} : rebuild(thread, set, 0);
}

PYCORE_INLINE Result<void> add_key(Thread& thread, Set& set, Value key, Hash hash) {
    SetEntry* entry = TRY(locate(thread, set, key, hash));
    if (!entry) {
        TRY(rebuild(thread, set, 0));
        entry = &SetProbe{set, hash}.entry();
    } else if (entry->key) {
        return {};
    }
    bool was_unused = entry->hash != SetEntry::deleted_hash;
    // If growing failed before, the last unused entry must stay: it ends every probe.
    if (was_unused && static_cast<size_t>(set.filled) == set.mask) [[unlikely]]
        return thread.raise(Exc::MemoryError);
    new (entry) SetEntry{key, hash};
    ++set.size;
    set.filled += was_unused;
    return was_unused && is_crowded(set, 0) ? grow(thread, set) : Result<void>{};
}

// Fills an empty set with the first keys, for as long as their hashes are ready, so that no Python code can run.
// Hashing a batch ahead keeps the probes from waiting for it. Gives how many keys it took.
Result<size_t> add_ready_keys(Thread& thread, Set& set, Values keys) {
    constexpr size_t batch = 64;
    size_t taken = 0;
    for (size_t count = batch; count == batch; taken += count) {
        Hash hashes[batch];
        size_t most = std::min(batch, keys.size() - taken);
        for (count = 0; count < most && (hashes[count] = ready_hash(keys[taken + count])) != unknown_hash;)
            ++count;
        for (size_t at = 0; at < count; ++at)
            TRY(add_key(thread, set, keys[taken + at], hashes[at]));
    }
    return taken;
}

Owned take_key(Set& set, SetEntry& entry) {
    entry.hash = SetEntry::deleted_hash;
    --set.size;
    return std::move(entry.key);
}

Result<void> merge_set(Thread& thread, Set& target, const Set& source) {
    if (&target == &source || source.size == 0)
        return {};
    TRY(make_room(thread, target, source.size));
    if (target.filled > 0) {
        for (size_t at = 0; const SetEntry* entry = next_entry(source, at);)
            TRY(add_key(thread, target, Owned{entry->key}, entry->hash));
        return {};
    }
    if (target.mask == source.mask && source.filled == source.size) {
        std::uninitialized_copy_n(source.table, source.mask + 1, target.table);
    } else {
        for (const SetEntry& entry : entries_of(source)) {
            if (entry.key)
                place(target, entry);
        }
    }
    target.size = target.filled = source.size;
    return {};
}

Result<void> merge_dict(Thread& thread, Set& target, const Dict& source) {
    TRY(make_room(thread, target, source.length()));
    for (size_t at = 0; const DictEntry* entry = source.next(at);)
        TRY(target.add(thread, Owned{entry->key}, entry->hash));
    return {};
}

// A borrowed key. It has no constructor, so an array of them costs nothing to make.
struct Candidate {
    uint64_t bits;
    Hash hash;

    Value key() const { return Value::from_bits(bits); }
};

// Whether a key is wanted is hard to predict, so this pass with no branches drops those that the first probe shows are
// not. Nearly all that remain then go the same way.
template <bool Wanted>
PYCORE_INLINE std::span<Candidate> find_candidates(std::span<const SetEntry> entries, const Set& searched,
                                                   Candidate* candidates) {
    static constexpr uint64_t empty = Value{}.bits();
    const SetEntry unused;
    const SetEntry* first_probes = searched.table ? searched.table : &unused;
    size_t mask = searched.mask;
    uint32_t occupied = 0;
    for (size_t group = 0; group < entries.size(); group += smallest_table) {
        uint32_t bits = 0;
#pragma clang loop unroll(full)
        for (size_t at = smallest_table; at-- > 0;)
            bits = 2 * bits + (entries[group + at].key.bits() != empty);
        occupied |= bits << group;
    }
    size_t kept = 0;
    for (; occupied != 0; occupied &= occupied - 1) {
        const SetEntry& entry = entries[std::countr_zero(occupied)];
        Candidate candidate{entry.key.bits(), entry.hash};
        const SetEntry& probed = first_probes[candidate.hash & mask];
        candidates[kept] = candidate;
        kept += Wanted ? int{probed.key.bits() != empty} | int{probed.hash != 0} : probed.key.bits() != candidate.bits;
    }
    return {candidates, kept};
}

// Keeps the wanted candidates. Gives false if that takes a comparison; those that are left may then be either.
template <bool Wanted>
PYCORE_INLINE bool settle_quickly(std::span<Candidate>& candidates, const Set& searched) {
    size_t kept = 0;
    bool is_settled = true;
    for (Candidate candidate : candidates) {
        Verdict verdict = contains_quickly(searched, candidate.key(), candidate.hash);
        is_settled &= verdict != Verdict::Unknown;
        candidates[kept] = candidate;
        kept += verdict != (Wanted ? Verdict::No : Verdict::Yes);
    }
    candidates = candidates.first(kept);
    return is_settled;
}

// Gives a set with no table the one that adding these distinct keys in turn would end with, if that is plain to see.
PYCORE_INLINE Result<bool> fill_directly(Thread& thread, Set& set, std::span<const Candidate> keys) {
    constexpr size_t first_growth = 5, second_table = 32, second_growth = 19;
    if (keys.size() >= second_growth)
        return false;
    size_t count = keys.size() < first_growth ? smallest_table : second_table;
    if (count == second_table) {
        // Growing reorders the keys that are there, which matters only if they collide.
        uint32_t taken = 0, clashes = 0;
        for (const Candidate& key : keys.first(first_growth)) {
            uint32_t place = uint32_t{1} << (key.hash & (second_table - 1));
            clashes |= taken & place;
            taken |= place;
        }
        if (clashes)
            return false;
    }
    set.table = TRY(allocate_items<SetEntry>(thread, count * sizeof(SetEntry)));
    set.mask = count - 1;
    set.size = set.filled = std::ssize(keys);
    construct_unused(set.table, count);
    for (const Candidate& key : keys)
        place(set, SetEntry{key.key(), key.hash});
    return true;
}

template <bool Wanted>
[[gnu::noinline]] Result<void> add_by_comparing(Thread& thread, Set& result, std::span<const Candidate> candidates,
                                                const Set* searched) {
    // Owned, since a comparison may change any set.
    for (const Candidate& candidate : candidates)
        retain(candidate.key());
    auto add_if_wanted = [&](Value key, Hash hash) -> Result<void> {
        if (searched && TRY(searched->contains(thread, key, hash)) != Wanted)
            return {};
        return add_key(thread, result, key, hash);
    };
    Result<void> outcome;
    for (const Candidate& candidate : candidates) {
        Owned key = Owned::adopt(candidate.key());
        if (outcome.ok())
            outcome = add_if_wanted(key, candidate.hash);
    }
    return outcome;
}

template <bool Wanted>
Result<void> add_selected(Thread& thread, Set& result, const Set& walked, const Set& searched) {
    constexpr size_t batch_size = 32;
    for (size_t start = 0; walked.table && start <= walked.mask; start += batch_size) {
        Candidate room[batch_size];
        std::span<Candidate> candidates =
            find_candidates<Wanted>({walked.table + start, std::min(batch_size, walked.mask + 1)}, searched, room);
        bool is_settled = settle_quickly<Wanted>(candidates, searched);
        if (candidates.empty() || (is_settled && !result.table && TRY(fill_directly(thread, result, candidates))))
            continue;
        TRY(add_by_comparing<Wanted>(thread, result, candidates, is_settled ? nullptr : &searched));
    }
    return {};
}

// Empties the set before it gives up any key, since a finalizer may use the set.
template <class Dispose>
PYCORE_INLINE void dispose_keys(Set& set, Dispose dispose) {
    if (!set.table)
        return;
    std::span<SetEntry> entries = entries_of(set);
    set.table = nullptr;
    set.mask = 0;
    set.size = set.filled = 0;
    // A table is a multiple of the smallest, and most of its entries own nothing.
    for (SetEntry* group = entries.data(); group != std::to_address(entries.end()); group += smallest_table) {
#pragma clang loop unroll(full)
        for (size_t at = 0; at < smallest_table; ++at) {
            if (group[at].key.is_object()) [[unlikely]]
                dispose(group[at].key);
        }
    }
    free_storage(entries.data(), entries.size_bytes());
}

}  // namespace

Result<Ref<Set>> Set::from_iterable(Thread& thread, Kind kind, Value iterable) {
    Ref<Set> set = make_as<Set>(thread, thread.type(kind));
    if (iterable)
        TRY(set->update(thread, iterable));
    return set;
}

Set::~Set() { clear(); }

void Set::clear() {
    dispose_keys(*this, [](Owned& key) { release(key.get()); });
}

void Set::trace(Tracer& tracer) {
    if (tracer.clearing)
        return dispose_keys(*this, [&](Owned& key) { tracer(key); });
    for (SetEntry& entry : entries_of(*this))
        tracer(entry.key);
}

SetEntry* Set::next(size_t& position) const { return next_entry(*this, position); }

Result<bool> Set::contains(Thread& thread, Value key, Hash hash) const { return has_key(thread, *this, key, hash); }

Result<bool> Set::contains(Thread& thread, Value key) const { return contains(thread, key, ready_hash(key)); }

Result<void> Set::add(Thread& thread, Value key, Hash hash) { return add_key(thread, *this, key, hash); }

Result<void> Set::add(Thread& thread, Value key) {
    Hash hash = ready_hash(key);
    return add_key(thread, *this, key, hash == unknown_hash ? TRY(hash_key(thread, key)) : hash);
}

Result<bool> Set::discard(Thread& thread, Value key, Hash hash) {
    SetEntry* entry = TRY(locate(thread, *this, key, hash));
    if (!entry || !entry->key)
        return false;
    take_key(*this, *entry);
    return true;
}

Result<bool> Set::discard(Thread& thread, Value key) { return discard(thread, key, TRY(hash_key(thread, key))); }

Owned Set::pop() {
    size_t position = pop_position & mask;
    while (!table[position].key)
        position = (position + 1) & mask;
    pop_position = position + 1;
    return take_key(*this, table[position]);
}

Result<void> Set::drop_deleted(Thread& thread) {
    return static_cast<size_t>(filled - size) > mask / 4 ? grow(thread, *this) : Result<void>{};
}

void Set::swap_contents(Set& other) {
    std::swap(table, other.table);
    std::swap(mask, other.mask);
    std::swap(size, other.size);
    std::swap(filled, other.filled);
}

Result<void> Set::update(Thread& thread, Value iterable) {
    if (iterable.is<Set>())
        return merge_set(thread, *this, iterable.as<Set>());
    if (iterable.is_exact<Dict>())
        return merge_dict(thread, *this, iterable.as<Dict>());
    if (iterable.is_exact<List>() || iterable.is_exact<Tuple>()) {
        size_t at = size == 0 ? TRY(add_ready_keys(thread, *this, items_of(iterable))) : 0;
        for (; at < items_of(iterable).size(); ++at)
            TRY(add(thread, Owned{items_of(iterable)[at]}));
        return {};
    }
    Owned iterator = TRY(get_iterator(thread, iterable));
    auto add_if_plain = [&](Value key) {
        Result<Value> outcome = add_plainly(thread, *this, key);
        if (outcome.failed())
            thread.take_exception();
        return outcome.value() == None;
    };
    while (Owned refused = TRY(drain(thread, iterator, add_if_plain))) {
        TRY(add(thread, refused));
        TRY(thread.poll());
    }
    return {};
}

Result<void> select_keys(Thread& thread, Set& result, const Set& walked, const Set& searched, bool wanted) {
    return wanted ? add_selected<true>(thread, result, walked, searched)
                  : add_selected<false>(thread, result, walked, searched);
}

Result<bool> any_membership(Thread& thread, const Set& walked, const Set& searched, bool wanted) {
    for (size_t at = 0; const SetEntry* entry = next_entry(walked, at);) {
        if (TRY(has_key(thread, searched, entry->key, entry->hash)) == wanted)
            return true;
    }
    return false;
}

Result<void> discard_keys(Thread& thread, Set& set, const Set& other) {
    for (size_t at = 0; const SetEntry* entry = next_entry(other, at);) {
        Owned key = entry->key;
        if (SetEntry* own = TRY(locate(thread, set, key, entry->hash)); own && own->key)
            take_key(set, *own);
    }
    return {};
}

Result<void> toggle_keys(Thread& thread, Set& set, const Set& other) {
    for (size_t at = 0; const SetEntry* entry = next_entry(other, at);) {
        Owned key = entry->key;
        Hash hash = entry->hash;
        if (SetEntry* own = TRY(locate(thread, set, key, hash)); own && own->key)
            take_key(set, *own);
        else
            TRY(add_key(thread, set, key, hash));
    }
    return {};
}

// Independent of the keys' order. The constants are CPython's, as the order of a set of frozensets depends on them.
Hash hash_frozenset(Set& set) {
    if (set.cached_hash != -1)
        return set.cached_hash;
    uint64_t state = (static_cast<uint64_t>(set.size) + 1) * 1927868237U;
    for (size_t at = 0; const SetEntry* entry = set.next(at);) {
        auto bits = static_cast<uint64_t>(entry->hash);
        state ^= (bits ^ 89869747U ^ (bits << 16)) * 3644798167U;
    }
    state ^= (state >> 11) ^ (state >> 25);
    state = state * 69069U + 907133923U;
    return set.cached_hash = state == ~uint64_t{0} ? 590923713 : static_cast<Hash>(state);
}

Value contains_plainly(Thread& thread, const Set& set, Value key) {
    Verdict verdict = contains_quickly(set, key, ready_hash(key));
    if (verdict == Verdict::Unknown) [[unlikely]]
        verdict = contains_by_matching(set, key, plain_hash(thread, key));
    return verdict == Verdict::Unknown ? undecided : Value::boolean(verdict == Verdict::Yes);
}

Result<Value> add_plainly(Thread& thread, Set& set, Value key) {
    Hash hash = ready_hash(key);
    Verdict verdict = contains_quickly(set, key, hash);
    if (verdict == Verdict::Unknown) [[unlikely]] {
        hash = plain_hash(thread, key);
        verdict = contains_by_matching(set, key, hash);
    }
    if (verdict == Verdict::No)
        TRY(add_key(thread, set, key, hash));
    return verdict == Verdict::Unknown ? undecided : None;
}

}  // namespace pycore

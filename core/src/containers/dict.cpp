// One allocation holds a dict's table:
//
//   | entries, in insertion order: room for 2/3 as many as there are buckets | buckets: positions of entries |
//
// Only appending an entry can use up a bucket, and the table is rebuilt when there is no room to append.
// So a third of the buckets are always unused, and every probe ends.
#include "pycore/dict.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "containers/fast_paths.h"
#include "pycore/attributes.h"
#include "pycore/call.h"
#include "pycore/interpreter.h"
#include "pycore/items.h"
#include "pycore/plain_lookup.h"
#include "pycore/watching.h"

namespace pycore {
namespace {

constexpr size_t fewest_buckets = 8;
constexpr size_t most_buckets = size_t{1} << 32;

constexpr size_t entries_for(size_t bucket_count) { return bucket_count * 2 / 3; }
constexpr size_t table_size(size_t bucket_count) {
    return entries_for(bucket_count) * sizeof(DictEntry) + bucket_count * sizeof(uint32_t);
}
size_t bucket_count_of(const Dict& dict) { return size_t{dict.bucket_mask} + 1; }

// The first entry with this hash whose key `accepts` says yes to.
template <class Accepts>
PYCORE_INLINE DictEntry* search(const Dict& dict, Hash hash, Accepts accepts) {
    if (dict.size == 0)
        return nullptr;
    for (DictProbe probe{dict, hash}; probe.bucket() != Dict::unused_bucket; probe.advance()) {
        if (probe.bucket() == Dict::deleted_bucket)
            continue;
        if (DictEntry& entry = dict.entries[probe.bucket()]; entry.hash == hash && accepts(entry.key.get()))
            return &entry;
    }
    return nullptr;
}

// Starts again whenever a comparison changes the table under it.
[[gnu::noinline]] Result<DictEntry*> find_by_comparing(Thread& thread, const Dict& dict, Value key, Hash hash) {
    for (DictProbe probe{dict, hash}; dict.size > 0 && probe.bucket() != Dict::unused_bucket;) {
        uint32_t position = probe.bucket();
        if (position != Dict::deleted_bucket && dict.entries[position].hash == hash) {
            const DictEntry* entries = dict.entries;
            uint32_t mask = dict.bucket_mask;
            Value candidate = entries[position].key;
            bool is_equal = TRY(items_equal(thread, candidate, key));
            if (dict.entries != entries || dict.bucket_mask != mask || probe.bucket() != position ||
                entries[position].key != candidate) {
                probe = DictProbe{dict, hash};
                continue;
            }
            if (is_equal)
                return &dict.entries[position];
        }
        probe.advance();
    }
    return nullptr;
}

PYCORE_INLINE Verdict find_plainly(const Dict& dict, Value key, Hash hash, DictEntry*& entry) {
    Verdict verdict = Verdict::No;
    entry = search(dict, hash, [&](Value candidate) __attribute__((always_inline)) {
        verdict = is_same_key(candidate, key) ? Verdict::Yes : items_match(candidate, key);
        return verdict != Verdict::No;
    });
    return verdict;
}

PYCORE_INLINE Result<DictEntry*> find_entry(Thread& thread, const Dict& dict, Value key, Hash hash) {
    DictEntry* entry = nullptr;
    if (find_plainly(dict, key, hash, entry) == Verdict::Unknown) [[unlikely]]
        return find_by_comparing(thread, dict, key, hash);
    return entry;
}

// A search that makes no call. It gives up at the first key that has the same hash but is not plainly the same.
PYCORE_INLINE Verdict find_quickly(const Dict& dict, Value key, Hash hash, DictEntry*& entry) {
    if (hash == unknown_hash)
        return Verdict::Unknown;
    entry = search(dict, hash, [](Value) { return true; });
    return !entry ? Verdict::No : is_same_key(entry->key, key) ? Verdict::Yes : Verdict::Unknown;
}

[[gnu::noinline]] Result<Value> get_slowly(Thread& thread, const Dict& dict, Value key) {
    DictEntry* entry = TRY(find_entry(thread, dict, key, TRY(hash_key(thread, key))));
    return entry ? entry->value.get() : Value{};
}

[[gnu::noinline]] Value get_plainly_slowly(Thread& thread, const Dict& dict, Value key) {
    DictEntry* entry = nullptr;
    Hash hash = plain_hash(thread, key);
    if (hash == unknown_hash || find_plainly(dict, key, hash, entry) == Verdict::Unknown)
        return undecided;
    return entry ? entry->value.get() : Value{};
}

PYCORE_INLINE uint32_t& free_bucket(const Dict& dict, Hash hash) {
    DictProbe probe{dict, hash};
    while (probe.bucket() < Dict::deleted_bucket)
        probe.advance();
    return probe.bucket();
}

uint32_t& bucket_of(const Dict& dict, const DictEntry& entry) {
    DictProbe probe{dict, entry.hash};
    while (probe.bucket() != &entry - dict.entries)
        probe.advance();
    return probe.bucket();
}

// The dict is in order again, so a watcher may look at it.
PYCORE_INLINE void note_changed_keys(Dict& dict) {
    dict.keys_version = no_version;
    note_change(dict);
}

// Leaves the dict with a new table whose contents are not yet set. The old table is the caller's to free.
Result<void> allocate_table(Thread& thread, Dict& dict, size_t bucket_count) {
    if (bucket_count > most_buckets)
        return thread.raise(Exc::MemoryError);
    dict.entries = TRY(allocate_items<DictEntry>(thread, table_size(bucket_count)));
    dict.entry_capacity = static_cast<uint32_t>(entries_for(bucket_count));
    dict.buckets = reinterpret_cast<uint32_t*>(dict.entries + dict.entry_capacity);
    dict.bucket_mask = static_cast<uint32_t>(bucket_count - 1);
    return {};
}

// Moves the entries to a new table with no deleted ones, but for `gap` of them at the front.
Result<void> rebuild(Thread& thread, Dict& dict, size_t least_buckets, uint32_t gap = 0) {
    std::span old_entries{dict.entries, dict.entry_count};
    size_t old_bucket_count = bucket_count_of(dict);
    size_t bucket_count = std::bit_ceil(std::max(least_buckets, fewest_buckets));
    TRY(allocate_table(thread, dict, bucket_count));
    std::memset(dict.buckets, 0xff, bucket_count * sizeof(uint32_t));
    uint32_t count = 0;
    for (; count < gap; ++count)
        new (dict.entries + count) DictEntry{};
    for (DictEntry& entry : old_entries) {
        if (!entry.key)
            continue;
        free_bucket(dict, entry.hash) = count;
        new (dict.entries + count++) DictEntry{std::move(entry)};
    }
    dict.first_entry = gap;
    dict.entry_count = count;
    note_changed_keys(dict);
    if (old_entries.data())
        free_storage(old_entries.data(), table_size(old_bucket_count));
    return {};
}

Result<void> grow(Thread& thread, Dict& dict, uint32_t gap = 0) {
    return rebuild(thread, dict, size_t{dict.size} * 3, gap);
}

PYCORE_INLINE Result<void> append_entry(Thread& thread, Dict& dict, Value key, Hash hash, Owned value) {
    if (dict.entry_count == dict.entry_capacity) [[unlikely]]
        TRY(grow(thread, dict));
    free_bucket(dict, hash) = dict.entry_count;
    new (dict.entries + dict.entry_count++) DictEntry{hash, key, std::move(value)};
    ++dict.size;
    note_changed_keys(dict);
    return {};
}

PYCORE_INLINE Result<void> store(Thread& thread, Dict& dict, Value key, Hash hash, Owned value) {
    DictEntry* entry = TRY(find_entry(thread, dict, key, hash));
    if (!entry)
        return append_entry(thread, dict, key, hash, std::move(value));
    entry->value = std::move(value);
    return {};
}

[[gnu::noinline]] Result<void> store_slowly(Thread& thread, Dict& dict, Value key, Owned value) {
    Hash hash = TRY(hash_key(thread, key));
    return store(thread, dict, key, hash, std::move(value));
}

void note_vacated_entry(Dict& dict) {
    while (dict.first_entry < dict.entry_count && !dict.entries[dict.first_entry].key)
        ++dict.first_entry;
    note_changed_keys(dict);
}

// The entry with this very key, after a rebuild has moved it.
DictEntry& find_again(const Dict& dict, Value key, Hash hash) {
    return *search(dict, hash, [key](Value candidate) { return candidate == key; });
}

void relocate(Dict& dict, DictEntry& entry, uint32_t position) {
    bucket_of(dict, entry) = position;
    new (dict.entries + position) DictEntry{std::move(entry)};
    note_vacated_entry(dict);
}

// Empties the dict before it gives up any entry, since a finalizer may use the dict.
template <class Dispose>
PYCORE_INLINE void dispose_entries(Dict& dict, Dispose dispose) {
    if (!dict.entries)
        return;
    std::span entries{dict.entries, dict.entry_count};
    size_t bucket_count = bucket_count_of(dict);
    dict.entries = nullptr;
    dict.buckets = nullptr;
    dict.size = dict.entry_count = dict.entry_capacity = dict.bucket_mask = dict.first_entry = 0;
    note_changed_keys(dict);
    for (DictEntry& entry : entries) {
        dispose(entry.key);
        dispose(entry.value);
    }
    free_storage(entries.data(), table_size(bucket_count));
}

// Copies the table as it is, with no probing. `target` has none.
Result<void> clone_table(Thread& thread, Dict& target, const Dict& source) {
    TRY(allocate_table(thread, target, bucket_count_of(source)));
    std::memcpy(target.buckets, source.buckets, bucket_count_of(source) * sizeof(uint32_t));
    std::memcpy(static_cast<void*>(target.entries), source.entries, source.entry_count * sizeof(DictEntry));
    for (const DictEntry& entry : std::span{source.entries, source.entry_count}) {
        retain(entry.key.get());
        retain(entry.value.get());
    }
    target.size = source.size;
    target.entry_count = source.entry_count;
    target.entry_capacity = source.entry_capacity;
    target.first_entry = source.first_entry;
    note_changed_keys(target);
    return {};
}

// Whether a merge should store this key.
Result<bool> admits(Thread& thread, const Dict& dict, Value key, Dict::OnDuplicate policy) {
    if (policy == Dict::OnDuplicate::Replace || !TRY(dict.get(thread, key)))
        return true;
    if (policy == Dict::OnDuplicate::RaiseKeyError)
        return thread.raise_with(Exc::KeyError, key);
    return false;
}

Result<void> merge_dict(Thread& thread, Dict& target, const Dict& source, Dict::OnDuplicate policy) {
    if (&target == &source || source.size == 0)
        return {};
    bool is_dense = size_t{source.size} * 4 >= bucket_count_of(source) || bucket_count_of(source) == fewest_buckets;
    if (!target.entries && is_dense)
        return clone_table(thread, target, source);
    if (source.size > target.size)
        TRY(target.reserve(thread, source.length() + target.length()));
    uint32_t entry_count = source.entry_count;
    for (size_t at = source.first_entry; const DictEntry* next = source.next(at);) {
        DictEntry entry = *next;
        if (TRY(admits(thread, target, entry.key, policy)))
            TRY(store(thread, target, entry.key, entry.hash, std::move(entry.value)));
        if (source.entry_count != entry_count)
            return thread.raise(Exc::RuntimeError, "dict mutated during update");
    }
    return {};
}

Result<void> merge_mapping(Thread& thread, Dict& target, Value mapping, Dict::OnDuplicate policy) {
    Owned listed = TRY(call_method(thread, mapping, thread.name<"keys">()));
    if (!is_iterable(thread, listed))
        return thread.raise(Exc::TypeError, "{}.keys() returned a non-iterable (type {})", TypeName{mapping},
                            TypeName{listed});
    Ref<Tuple> keys = TRY(Tuple::from_iterable(thread, listed));
    for (Value key : *keys) {
        if (TRY(admits(thread, target, key, policy)))
            TRY(target.set(thread, key, TRY(get_item(thread, mapping, key))));
    }
    return {};
}

Result<void> add_pair(Thread& thread, Dict& target, Value element, Index number) {
    if (!element.is_exact<Tuple>() && !is_iterable(thread, element))
        return thread.raise(Exc::TypeError, "cannot convert dictionary update sequence element #{} to a sequence",
                            number);
    Ref<Tuple> pair = TRY(Tuple::from_iterable(thread, element));
    if (pair->size != 2)
        return thread.raise(Exc::ValueError, "dictionary update sequence element #{} has length {}; 2 is required",
                            number, pair->size);
    return target.set(thread, (*pair)[0], (*pair)[1]);
}

Result<void> merge_pairs(Thread& thread, Dict& target, Value pairs) {
    Owned iterator = TRY(get_iterator(thread, pairs));
    auto next_pair = type_of(thread, iterator).slots.next_pair;
    for (Index number = 0;; ++number) {
        TRY(thread.poll());
        Owned key, value;
        PairStep step = next_pair ? TRY(next_pair(thread, iterator, key, value)) : PairStep::Declined;
        if (step == PairStep::Produced) {
            TRY(target.set(thread, key, std::move(value)));
            continue;
        }
        Owned element = step == PairStep::Declined ? TRY(next_item(thread, iterator)) : Owned{};
        if (!element)
            return {};
        TRY(add_pair(thread, target, element, number));
    }
}

}  // namespace

Result<Ref<Dict>> Dict::with_capacity(Thread& thread, Index capacity) {
    Ref<Dict> dict = make<Dict>(thread);
    TRY(dict->reserve(thread, capacity));
    return dict;
}

Dict::~Dict() { clear(); }

void Dict::clear() {
    dispose_entries(*this, [](Owned& field) { release(field.get()); });
}

void Dict::trace(Tracer& tracer) {
    if (tracer.clearing)
        return dispose_entries(*this, [&](Owned& field) { tracer(field); });
    for (DictEntry& entry : std::span{entries, entry_count})
        tracer(entry.key, entry.value);
}

Result<DictEntry*> Dict::find(Thread& thread, Value key, Hash hash) const {
    return find_entry(thread, *this, key, hash);
}

Result<Value> Dict::get(Thread& thread, Value key) const {
    DictEntry* entry = nullptr;
    if (find_quickly(*this, key, ready_hash(key), entry) == Verdict::Unknown)
        return get_slowly(thread, *this, key);
    return entry ? entry->value.get() : Value{};
}

Result<void> Dict::set(Thread& thread, Value key, Owned value) {
    Hash hash = ready_hash(key);
    DictEntry* entry = nullptr;
    if (find_quickly(*this, key, hash, entry) == Verdict::Unknown)
        return store_slowly(thread, *this, key, std::move(value));
    if (!entry)
        return add_absent(thread, key, hash, std::move(value));
    entry->value = std::move(value);
    return {};
}

Result<void> Dict::set(Thread& thread, Value key, Hash hash, Owned value) {
    return store(thread, *this, key, hash, std::move(value));
}

Result<Value> Dict::set_default(Thread& thread, Value key, Value fallback) {
    Hash hash = TRY(hash_key(thread, key));
    if (DictEntry* entry = TRY(find_entry(thread, *this, key, hash)))
        return entry->value.get();
    TRY(append_entry(thread, *this, key, hash, fallback));
    return fallback;
}

Result<Owned> Dict::pop(Thread& thread, Value key) {
    DictEntry* entry = TRY(find_entry(thread, *this, key, TRY(hash_key(thread, key))));
    return entry ? std::move(remove(*entry).value) : Owned{};
}

Result<void> Dict::reserve(Thread& thread, Index total) {
    if (total - length() <= Index{entry_capacity - entry_count})
        return {};
    return rebuild(thread, *this, (std::min<size_t>(total, most_buckets) * 3 + 1) / 2);
}

[[gnu::noinline]] Result<void> Dict::add_absent(Thread& thread, Value key, Hash hash, Owned value) {
    return append_entry(thread, *this, key, hash, std::move(value));
}

DictEntry Dict::remove(DictEntry& entry) {
    bucket_of(*this, entry) = deleted_bucket;
    DictEntry removed = std::move(entry);
    --size;
    note_vacated_entry(*this);
    return removed;
}

DictEntry Dict::remove_last() {
    uint32_t last = entry_count - 1;
    while (!entries[last].key)
        --last;
    DictEntry removed = remove(entries[last]);
    // The entries can be used again but their buckets cannot, so the room to append must not grow.
    entry_capacity -= entry_count - last;
    entry_count = last;
    first_entry = std::min(first_entry, last);
    return removed;
}

Result<void> Dict::move_to_back(Thread& thread, DictEntry& entry) {
    if (&entry == entries + entry_count - 1)
        return {};
    Value key = entry.key;
    Hash hash = entry.hash;
    bool is_full = entry_count == entry_capacity;
    if (is_full)
        TRY(grow(thread, *this));
    relocate(*this, is_full ? find_again(*this, key, hash) : entry, entry_count++);
    return {};
}

Result<void> Dict::move_to_front(Thread& thread, DictEntry& entry) {
    if (&entry == entries + first_entry)
        return {};
    Value key = entry.key;
    Hash hash = entry.hash;
    bool is_full = first_entry == 0;
    if (is_full)
        TRY(grow(thread, *this, size / 2));
    relocate(*this, is_full ? find_again(*this, key, hash) : entry, --first_entry);
    return {};
}

DictEntry* Dict::find_name(const Str& name) const {
    return search(*this, name.hash(),
                  [&](Value key) { return key == Value{name} || (key.is<Str>() && key.as<Str>().equals(name)); });
}

Value Dict::get_name(Thread& thread, std::string_view name) const { return get_name(*Str::from(thread, name)); }

Result<void> Dict::set_name(Thread& thread, std::string_view name, Owned value) {
    Ref<Str> key = intern(thread, name);
    DictEntry* entry = find_name(*key);
    if (!entry)
        return add_absent(thread, key, key->hash(), std::move(value));
    entry->value = std::move(value);
    return {};
}

Result<void> Dict::merge(Thread& thread, Value mapping, OnDuplicate policy) {
    if (mapping.is<Dict>() && type_of(thread, mapping).slots.iter == thread.type<Dict>().slots.iter)
        return merge_dict(thread, *this, mapping.as<Dict>(), policy);
    return merge_mapping(thread, *this, mapping, policy);
}

Result<void> Dict::update(Thread& thread, Value mapping_or_pairs) {
    if (mapping_or_pairs.is_exact<Dict>() || TRY(find_attr(thread, mapping_or_pairs, thread.name<"keys">())))
        return merge(thread, mapping_or_pairs);
    return merge_pairs(thread, *this, mapping_or_pairs);
}

Result<Ref<Dict>> Dict::copy(Thread& thread) const {
    Ref<Dict> result = make<Dict>(thread);
    TRY(merge_dict(thread, *result, *this, OnDuplicate::Replace));
    return result;
}

Value get_plainly(Thread& thread, const Dict& dict, Value key) {
    DictEntry* entry = nullptr;
    if (find_quickly(dict, key, ready_hash(key), entry) == Verdict::Unknown)
        return get_plainly_slowly(thread, dict, key);
    return entry ? entry->value.get() : Value{};
}

Result<Value> exchange_plainly(Thread& thread, Dict& dict, Value key, Value value) {
    Hash hash = ready_hash(key);
    DictEntry* entry = nullptr;
    if (find_quickly(dict, key, hash, entry) == Verdict::Unknown) [[unlikely]] {
        hash = plain_hash(thread, key);
        if (hash == unknown_hash || find_plainly(dict, key, hash, entry) == Verdict::Unknown)
            return undecided;
    }
    if (entry)
        return std::exchange(entry->value, value).leak();
    TRY(dict.add_absent(thread, key, hash, value));
    return Value{};
}

uint64_t version_of(Thread& thread, Dict& dict) {
    if (dict.keys_version == no_version)
        dict.keys_version = next_version(thread);
    return dict.keys_version;
}

}  // namespace pycore

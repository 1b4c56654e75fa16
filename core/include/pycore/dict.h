// Dicts: entries in insertion order, found through an open-addressed table of their positions.
#pragma once

#include "pycore/str.h"

namespace pycore {

struct DictEntry {
    Hash hash;
    Owned key;  // Empty once deleted.
    Owned value;
};

struct Dict : Object {
    static constexpr Kind builtin = Kind::Dict;
    static constexpr uint32_t unused_bucket = ~uint32_t{0};
    static constexpr uint32_t deleted_bucket = unused_bucket - 1;

    static Result<Ref<Dict>> with_capacity(Thread& thread, Index capacity);
    ~Dict();
    void trace(Tracer& tracer);

    Index length() const { return size; }

    // Lookups give a borrowed value, or empty if the key is absent.
    Result<Value> get(Thread& thread, Value key) const;
    Result<DictEntry*> find(Thread& thread, Value key, Hash hash) const;
    Result<void> set(Thread& thread, Value key, Owned value);
    Result<void> set(Thread& thread, Value key, Hash hash, Owned value);
    Result<Value> set_default(Thread& thread, Value key, Value fallback);
    Result<Owned> pop(Thread& thread, Value key);  // Empty if absent.

    // These run no Python code, so what find() has just said still holds for them.
    Result<void> reserve(Thread& thread, Index total);
    Result<void> add_absent(Thread& thread, Value key, Hash hash, Owned value);
    DictEntry remove(DictEntry& entry);
    DictEntry remove_last();  // The dict must not be empty.
    Result<void> move_to_back(Thread& thread, DictEntry& entry);
    Result<void> move_to_front(Thread& thread, DictEntry& entry);

    // For namespaces. These match only keys that are strings, by their text, and run no Python code.
    DictEntry* find_name(const Str& name) const;
    Value get_name(const Str& name) const {
        const DictEntry* entry = find_name(name);
        return entry ? entry->value.get() : Value{};
    }
    Value get_name(Thread& thread, std::string_view name) const;
    Result<void> set_name(Thread& thread, std::string_view name, Owned value);  // Interns the name.

    // `for (size_t at = 0; DictEntry* entry = dict.next(at);)` stays sound whatever happens to the dict meanwhile.
    DictEntry* next(size_t& position) const {
        while (position < entry_count) {
            if (DictEntry& entry = entries[position++]; entry.key)
                return &entry;
        }
        return nullptr;
    }

    enum class OnDuplicate : uint8_t { Replace, Keep, RaiseKeyError };
    // From a dict, or anything with keys() and __getitem__.
    Result<void> merge(Thread& thread, Value mapping, OnDuplicate policy = OnDuplicate::Replace);
    Result<void> update(Thread& thread, Value mapping_or_pairs);
    Result<Ref<Dict>> copy(Thread& thread) const;
    void clear();

    DictEntry* entries = nullptr;
    uint32_t* buckets = nullptr;
    uint32_t size = 0;
    uint32_t entry_count = 0;  // Deleted ones included.
    uint32_t entry_capacity = 0;
    uint32_t bucket_mask = 0;
    // While it is unchanged, no key was added or removed and no entry moved: each of those sets it to no_version.
    uint64_t keys_version = no_version;
    uint32_t first_entry = 0;  // The position of the first that is not deleted, so that a queue takes linear time.
};

uint64_t version_of(Thread& thread, Dict& dict);

// A read-only view of a mapping: types.MappingProxyType.
Result<Owned> make_mapping_proxy(Thread& thread, Value mapping);

}  // namespace pycore

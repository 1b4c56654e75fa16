// What the user and group databases have in common.
#pragma once

#include "pycore/api.h"
#include "pycore/processes.h"
#include "pycore/records.h"
#include "pycore/system_calls.h"

namespace pycore::accounts {

// Calls a function such as getpwnam_r() with as much room as it needs. Gives empty if there is no entry.
template <class Entry, class Key>
Result<Owned> look_up(Thread& thread, int (*find)(Key, Entry*, char*, size_t, Entry**), std::type_identity_t<Key> key,
                      Result<Owned> (*describe)(Thread&, const Entry&)) {
    for (std::vector<char> strings(1024);; strings.resize(strings.size() * 2)) {
        Entry entry;
        Entry* found = nullptr;
        int error = (AllowThreads{thread}, find(key, &entry, strings.data(), strings.size(), &found));
        if (found)
            return describe(thread, entry);
        if (error != ERANGE)
            return Owned{};
    }
}

template <class Entry>
Result<Ref<List>> list_all(Thread& thread, void (*start)(), Entry* (*next)(), void (*finish)(),
                           Result<Owned> (*describe)(Thread&, const Entry&)) {
    auto read_entries = [&]() -> Result<Ref<List>> {
        Ref<List> entries = make<List>(thread);
        while (const Entry* entry = next())
            TRY(entries->append(thread, TRY(describe(thread, *entry))));
        return entries;
    };
    start();
    Result<Ref<List>> entries = read_entries();
    finish();
    return entries;
}

inline Owned text_or_none(Thread& thread, const char* text) { return text ? to_python(thread, text) : Owned{None}; }

}  // namespace pycore::accounts

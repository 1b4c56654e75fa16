#include "imports/startup_modules.h"

#include <algorithm>
#include <bitset>

#include "pycore/thread.h"

namespace pycore {
namespace {

constexpr std::string_view frozen[] = {"_collections_abc",    "_sitebuiltins",  "abc",  "codecs",   "genericpath",
                                       "importlib.machinery", "importlib.util", "io",   "ntpath",   "os",
                                       "posixpath",           "runpy",          "stat", "zipimport"};

// _ast and _typing stand for what CPython's core has without an import.
constexpr std::string_view preloaded[] = {"_abc",
                                          "_ast",
                                          "_codecs",
                                          "_collections_abc",
                                          "_imp",
                                          "_io",
                                          "_signal",
                                          "_sitebuiltins",
                                          "_stat",
                                          "_thread",
                                          "_typing",
                                          "_warnings",
                                          "_weakref",
                                          "abc",
                                          "codecs",
                                          "encodings",
                                          "encodings.aliases",
                                          "encodings.utf_8",
                                          "genericpath",
                                          "io",
                                          "marshal",
                                          "os",
                                          "posix",
                                          "posixpath",
                                          "stat",
                                          "time"};

struct TakenModules : std::bitset<std::size(preloaded)> {};

size_t position_in(std::span<const std::string_view> names, const Str& name) {
    return std::ranges::find_if(names, [&](std::string_view each) { return name.equals(each); }) - names.begin();
}

}  // namespace

bool is_frozen_in_cpython(const Str& name) { return position_in(frozen, name) < std::size(frozen); }

bool take_preloaded(Thread& thread, const Str& name) {
    size_t position = position_in(preloaded, name);
    auto& taken = thread.state<TakenModules>();
    if (position == taken.size() || taken[position])
        return false;
    taken[position] = true;
    return true;
}

}  // namespace pycore

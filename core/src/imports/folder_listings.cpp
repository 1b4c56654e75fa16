#include "imports/folder_listings.h"

#include <sys/stat.h>

#include <algorithm>
#include <chrono>
#include <map>

#include "pycore/files.h"
#include "pycore/interpreter.h"

namespace pycore {
namespace {

constexpr unsigned absences_before_listing = 3;

struct Stamp {
    friend bool operator==(const Stamp&, const Stamp&) = default;

    // A second change may get the same time as the first, so a folder is not listed until its last one is well past.
    // A file system's times are as fine as the kernel's tick, or else round numbers.
    bool has_settled() const {
        using namespace std::chrono_literals;
        auto now = std::chrono::system_clock::now().time_since_epoch();
        return std::max(changed, modified) + (changed % 10ms == 0s ? 3s : 25ms) <= now;
    }

    dev_t device;
    ino_t inode;
    std::chrono::nanoseconds changed;
    std::chrono::nanoseconds modified;
};

std::optional<Stamp> stamp_of(const std::string& folder) {
    struct stat status;
    if (stat(folder.c_str(), &status) != 0 || !S_ISDIR(status.st_mode))
        return {};
    auto since_epoch = [](timespec time) {
        return std::chrono::seconds{time.tv_sec} + std::chrono::nanoseconds{time.tv_nsec};
    };
    return Stamp{status.st_dev, status.st_ino, since_epoch(status.st_ctim), since_epoch(status.st_mtim)};
}

struct Listing {
    bool has(std::string_view stem) const {
        for (auto name = std::ranges::lower_bound(names, stem); name != names.end() && name->starts_with(stem);
             ++name) {
            if (name->size() == stem.size() || (*name)[stem.size()] == '.')
                return true;
        }
        return false;
    }

    std::vector<std::string> names;  // Sorted.
    std::optional<Stamp> stamp;
    unsigned absences = 0;
    bool is_listed = false;
};

struct Listings : std::map<std::string, Listing> {};

}  // namespace

bool may_hold_module(Thread& thread, const std::string& folder, std::string_view stem) {
    auto& listings = thread.state<Listings>();
    auto found = listings.find(folder);
    if (found == listings.end() || !found->second.is_listed || found->second.has(stem))
        return true;
    // The overlay is a part of pycore.
    if (folder == thread.interpreter.folders.overlay || stamp_of(folder) == found->second.stamp)
        return false;
    listings.erase(found);
    return true;
}

void note_absent_module(Thread& thread, const std::string& folder) {
    // Most searches that come as far as Lib succeed.
    if (folder == thread.interpreter.folders.lib)
        return;
    Listing& listing = thread.state<Listings>()[folder];
    if (listing.is_listed || ++listing.absences % absences_before_listing != 0)
        return;
    listing.stamp = stamp_of(folder);
    listing.is_listed = listing.stamp && listing.stamp->has_settled();
    if (listing.is_listed)
        listing.names = files::list(folder);
}

}  // namespace pycore

#include "imports/folder_listings.h"

#include <sys/stat.h>

#include <algorithm>
#include <ctime>
#include <map>

#include "pycore/files.h"
#include "pycore/interpreter.h"

namespace pycore {
namespace {

constexpr unsigned absences_before_listing = 3;
// A second change may get the same time as the first, so a folder is not listed until its last one is this far back.
constexpr time_t seconds_to_settle = 3;

struct Stamp {
    friend bool operator==(const Stamp&, const Stamp&) = default;

    dev_t device;
    ino_t inode;
    time_t changed;
    time_t modified;
};

std::optional<Stamp> stamp_of(const std::string& folder) {
    struct stat status;
    if (stat(folder.c_str(), &status) != 0)
        return {};
    return Stamp{status.st_dev, status.st_ino, status.st_ctime, status.st_mtime};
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

    std::vector<std::string> names;  // Sorted. Empty until the folder is listed, and if it cannot be.
    std::optional<Stamp> stamp;
    unsigned absences = 0;
};

struct Listings : std::map<std::string, Listing> {};

}  // namespace

bool may_hold_module(Thread& thread, const std::string& folder, std::string_view stem) {
    auto& listings = thread.state<Listings>();
    auto found = listings.find(folder);
    if (found == listings.end() || found->second.names.empty() || found->second.has(stem))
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
    if (++listing.absences != absences_before_listing)
        return;
    listing.stamp = stamp_of(folder);
    if (listing.stamp && std::max(listing.stamp->changed, listing.stamp->modified) + seconds_to_settle <= time(nullptr))
        listing.names = files::list(folder);
}

}  // namespace pycore

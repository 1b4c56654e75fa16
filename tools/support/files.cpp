#include "files.h"

#include <absl/strings/str_cat.h>

#include <cstdlib>
#include <cstring>
#include <fstream>
#include <set>
#include <sstream>

namespace pycore::tools {

absl::StatusOr<std::string> read_file(const fs::path& path) {
    std::ifstream file{path, std::ios::binary};
    if (!file)
        return absl::NotFoundError(absl::StrCat("cannot read ", path.string(), ": ", std::strerror(errno)));
    std::ostringstream contents;
    contents << file.rdbuf();
    return std::move(contents).str();
}

absl::Status write_file(const fs::path& path, std::string_view contents) {
    std::ofstream file{path, std::ios::binary};
    if (!(file << contents << std::flush))
        return absl::UnavailableError(absl::StrCat("cannot write ", path.string(), ": ", std::strerror(errno)));
    return absl::OkStatus();
}

bool is_file(const fs::path& path) {
    std::error_code error;
    return fs::is_regular_file(path, error);
}

absl::StatusOr<std::vector<fs::path>> find_programs(const std::vector<std::string>& paths) {
    std::set<fs::path> programs;
    for (const std::string& given : paths) {
        std::error_code error;
        fs::path root = fs::canonical(given, error);
        if (is_file(root)) {
            programs.insert(root);
            continue;
        }
        fs::recursive_directory_iterator entry{root, error};
        for (; !error && entry != fs::end(entry); entry.increment(error)) {
            std::string name = entry->path().filename();
            if (name.starts_with('_') || name.starts_with('.'))
                entry.disable_recursion_pending();
            if (name.ends_with(".py") && is_file(entry->path()))
                programs.insert(entry->path());
        }
        if (error)
            return absl::NotFoundError(absl::StrCat("cannot read ", given, ": ", error.message()));
    }
    if (programs.empty())
        return absl::NotFoundError("no Python programs found");
    return std::vector<fs::path>{programs.begin(), programs.end()};
}

ScratchFolder::ScratchFolder() {
    std::error_code error;
    fs::path parent = fs::canonical(fs::temp_directory_path(error), error);
    std::string pattern = (error ? "/tmp" : parent) / "pycore-XXXXXX";
    std::ignore = mkdtemp(pattern.data());
    path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
    std::error_code error;
    fs::remove_all(path_, error);
}

}  // namespace pycore::tools

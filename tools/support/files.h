#pragma once

#include <absl/status/statusor.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace pycore::tools {

namespace fs = std::filesystem;

absl::StatusOr<std::string> read_file(const fs::path& path);
absl::Status write_file(const fs::path& path, std::string_view contents);
bool is_file(const fs::path& path);

// The named files and the *.py files under the named folders, as sorted canonical paths.
// Inner folders whose names start with '_' or '.' hold support files and are left out.
absl::StatusOr<std::vector<fs::path>> find_programs(const std::vector<std::string>& paths);

// A new, empty folder that is removed with its contents.
class ScratchFolder {
public:
    ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    // If the folder could not be made, nothing is at this path and its first use fails.
    const fs::path& path() const { return path_; }

private:
    fs::path path_;
};

}  // namespace pycore::tools

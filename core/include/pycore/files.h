// Paths and whole files, for start-up code that cannot afford <filesystem> or Lib's os.path.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pycore::files {

std::string join(std::string_view folder, std::string_view name);  // An absolute name stands alone.
std::string parent(std::string_view path);                         // Empty if the path has no slash.
std::string_view base_name(std::string_view path);
std::string current_folder();                  // Empty if it is gone.
std::string absolute(std::string_view path);   // Also removes "." and "..", without following links.
std::string resolve(const std::string& path);  // Follows links. A path that does not exist comes back as it is.

bool is_file(const std::string& path);
bool is_folder(const std::string& path);
std::vector<std::string> list(const std::string& folder);  // Sorted. Empty if it cannot be read.
bool make_folders(const std::string& path);

// Each leaves errno set if it fails.
std::optional<std::string> read(const std::string& path);
std::optional<std::string> read(int descriptor);
// Other processes see the old file or the whole new one.
bool write_atomically(const std::string& path, std::string_view contents, unsigned mode = 0666);

std::vector<std::string_view> split(std::string_view text, char separator);  // Leaves out empty parts.
std::string_view strip(std::string_view text);

}  // namespace pycore::files

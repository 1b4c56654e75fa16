#include "pycore/files.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdlib>

namespace pycore::files {

std::string join(std::string_view folder, std::string_view name) {
    if (folder.empty() || name.starts_with('/'))
        return std::string{name};
    std::string path{folder};
    if (!path.ends_with('/'))
        path += '/';
    return path.append(name);
}

std::string parent(std::string_view path) {
    size_t slash = path.rfind('/');
    return slash == std::string_view::npos ? "" : std::string{path.substr(0, std::max<size_t>(slash, 1))};
}

std::string_view base_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string current_folder() {
    char folder[PATH_MAX];
    return getcwd(folder, sizeof folder) ? folder : "";
}

std::string absolute(std::string_view path) {
    std::string whole = path.starts_with('/') ? std::string{path} : join(current_folder(), path);
    std::string normal = "/";
    for (std::string_view part : split(whole, '/')) {
        if (part == "..")
            normal = parent(normal);
        else if (part != ".")
            normal = join(normal, part);
    }
    return normal;
}

std::string resolve(const std::string& path) {
    char resolved[PATH_MAX];
    return realpath(path.c_str(), resolved) ? resolved : path;
}

bool is_file(const std::string& path) {
    struct stat status;
    return stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode);
}

bool is_folder(const std::string& path) {
    struct stat status;
    return stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode);
}

std::vector<std::string> list(const std::string& folder) {
    std::vector<std::string> names;
    DIR* stream = opendir(folder.c_str());
    if (!stream)
        return names;
    while (const dirent* entry = readdir(stream)) {
        if (std::string_view name = entry->d_name; name != "." && name != "..")
            names.emplace_back(name);
    }
    closedir(stream);
    std::sort(names.begin(), names.end());
    return names;
}

bool make_folders(const std::string& path) {
    auto make = [&] { return mkdir(path.c_str(), 0777) == 0 || errno == EEXIST; };
    return make() || (errno == ENOENT && !path.empty() && make_folders(parent(path)) && make());
}

std::optional<std::string> read(int descriptor) {
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return {};
    std::string contents(status.st_size + 1, '\0');
    size_t filled = 0;
    while (true) {
        ssize_t count = ::read(descriptor, contents.data() + filled, contents.size() - filled);
        if (count < 0)
            return {};
        filled += count;
        if (count == 0 || (S_ISREG(status.st_mode) && filled == static_cast<size_t>(status.st_size)))
            break;
        if (filled == contents.size())
            contents.resize(filled * 2 + 4096);
    }
    contents.resize(filled);
    return contents;
}

std::optional<std::string> read(const std::string& path) {
    int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return {};
    std::optional<std::string> contents = read(descriptor);
    int error = errno;
    close(descriptor);
    errno = error;
    return contents;
}

bool write_atomically(const std::string& path, std::string_view contents, unsigned mode) {
    std::string draft = path + "." + std::to_string(gettid());
    int descriptor = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (descriptor < 0)
        return false;
    bool is_whole = write(descriptor, contents.data(), contents.size()) == static_cast<ssize_t>(contents.size());
    if (close(descriptor) == 0 && is_whole && rename(draft.c_str(), path.c_str()) == 0)
        return true;
    int error = errno;
    unlink(draft.c_str());
    errno = error;
    return false;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (size_t start = 0; start < text.size();) {
        size_t end = std::min(text.find(separator, start), text.size());
        if (end > start)
            parts.push_back(text.substr(start, end - start));
        start = end + 1;
    }
    return parts;
}

std::string_view strip(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n\f\v";
    size_t first = text.find_first_not_of(blanks);
    return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

}  // namespace pycore::files

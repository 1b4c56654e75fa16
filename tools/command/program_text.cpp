#include "program_text.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "pycore/files.h"

namespace pycore::command {

Result<std::optional<Source>> read_program_text(Thread& thread, std::span<const std::string> arguments) {
    if (arguments.size() == 2 && arguments[0] == "-c")
        return Source::decode(thread, arguments[1] + "\n", Source::Origin::Text, *Str::from(thread, "<string>"));
    if (arguments.size() != 1 || (arguments[0].starts_with('-') && arguments[0] != "-")) {
        std::fputs("pycore: expected FILE, -c CODE or -\nTry `pycore --help' for more information.\n", stderr);
        return std::nullopt;
    }
    const std::string& path = arguments[0];
    std::optional<std::string> bytes = path == "-" ? files::read(STDIN_FILENO) : files::read(path);
    if (!bytes) {
        std::fprintf(stderr, "pycore: cannot read '%s': %s\n", path.c_str(), std::strerror(errno));
        return std::nullopt;
    }
    Source source =
        TRY(Source::decode(thread, *bytes, Source::Origin::Script, *Str::from(thread, path == "-" ? "<stdin>" : path)));
    if (!source.text.empty() && !source.text.ends_with('\n'))
        source.text += '\n';
    return source;
}

}  // namespace pycore::command

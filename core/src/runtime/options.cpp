// What the environment and -X say of python's own options.
#include <algorithm>
#include <charconv>
#include <climits>
#include <cstdlib>

#include "pycore/configuration.h"
#include "pycore/files.h"

namespace pycore {
namespace {

std::optional<int64_t> to_number(std::string_view text, int64_t highest) {
    int64_t number = 0;
    auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    if (error != std::errc{} || end != text.end() || number < 0 || number > highest)
        return {};
    return number;
}

std::string_view variable(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

class OptionReader {
public:
    explicit OptionReader(Options& options) : options_{options} {}

    Problem read() {
        read_switches();
        read_streams();
        read_warning_filters();
        for (std::string_view folder : files::split(python_variable("PYTHONPATH"), ':'))
            options_.module_folders.push_back(files::absolute(folder));
        options_.pycache_prefix = options_.extra("pycache_prefix").value_or(python_variable("PYTHONPYCACHEPREFIX"));
        if (Problem problem = read_hash_seed())
            return problem;
        return read_digit_limit();
    }

private:
    std::string_view python_variable(const char* name) const {
        return options_.ignore_environment ? "" : variable(name);
    }

    // Text that is not a number counts as 1.
    int level(const char* name) const {
        std::string_view text = python_variable(name);
        return text.empty() ? 0 : static_cast<int>(to_number(text, INT_MAX).value_or(1));
    }

    void read_switches() {
        options_.optimize = std::max(options_.optimize, level("PYTHONOPTIMIZE"));
        options_.verbose = std::max(options_.verbose, level("PYTHONVERBOSE"));
        options_.debug = std::max(options_.debug, level("PYTHONDEBUG"));
        options_.inspect = std::max(options_.inspect, level("PYTHONINSPECT"));
        options_.writes_bytecode &= !level("PYTHONDONTWRITEBYTECODE");
        options_.uses_user_site &= !level("PYTHONNOUSERSITE");
        options_.unbuffered |= level("PYTHONUNBUFFERED") != 0;
        options_.safe_path |= !python_variable("PYTHONSAFEPATH").empty();
        options_.dev_mode |= options_.extra("dev") || !python_variable("PYTHONDEVMODE").empty();
        options_.warns_default_encoding |=
            options_.extra("warn_default_encoding") || !python_variable("PYTHONWARNDEFAULTENCODING").empty();
    }

    void read_streams() {
        std::string_view locale;
        for (const char* name : {"LC_ALL", "LC_CTYPE", "LANG"}) {
            if (locale.empty())
                locale = variable(name);
        }
        bool is_plain = locale.empty() || locale == "C" || locale == "POSIX";
        std::optional<std::string_view> utf8 = options_.extra("utf8");
        if (std::string_view text = python_variable("PYTHONUTF8"); !utf8 && !text.empty())
            utf8 = text;
        options_.utf8_mode = utf8 ? *utf8 != "0" : is_plain;
        if (!is_plain && !options_.utf8_mode && !locale.starts_with("C."))
            options_.stream_errors = "strict";

        std::string_view chosen = python_variable("PYTHONIOENCODING");
        size_t colon = std::min(chosen.find(':'), chosen.size());
        if (colon > 0) {
            options_.stream_encoding = chosen.substr(0, colon);
            options_.stream_errors = "strict";
        }
        if (colon + 1 < chosen.size())
            options_.stream_errors = chosen.substr(colon + 1);
    }

    void read_warning_filters() {
        std::vector<std::string> filters;
        auto add = [&](std::string_view filter) {
            if (std::find(filters.begin(), filters.end(), filter) == filters.end())
                filters.emplace_back(filter);
        };
        if (options_.dev_mode)
            add("default");
        for (std::string_view filter : files::split(python_variable("PYTHONWARNINGS"), ','))
            add(filter);
        for (const std::string& filter : options_.warning_filters)
            add(filter);
        if (options_.bytes_warning)
            add(options_.bytes_warning > 1 ? "error::BytesWarning" : "default::BytesWarning");
        options_.warning_filters = std::move(filters);
    }

    Problem read_hash_seed() {
        std::string_view text = python_variable("PYTHONHASHSEED");
        if (text.empty() || text == "random")
            return {};
        std::optional<int64_t> seed = to_number(text, UINT32_MAX);
        if (!seed)
            return "PYTHONHASHSEED must be \"random\" or an integer in range [0; 4294967295]";
        options_.hash_seed = static_cast<uint32_t>(*seed);
        return {};
    }

    Problem read_digit_limit() {
        constexpr int lowest_limit = 640;
        std::optional<std::string_view> given = options_.extra("int_max_str_digits");
        std::string_view text = given.value_or(python_variable("PYTHONINTMAXSTRDIGITS"));
        if (!given && text.empty())
            return {};
        std::optional<int64_t> limit = to_number(text, INT_MAX);
        if (!limit || (*limit != 0 && *limit < lowest_limit)) {
            return std::string{given ? "-X int_max_str_digits" : "PYTHONINTMAXSTRDIGITS"} +
                   ": invalid limit; must be >= 640 or 0 for unlimited.";
        }
        options_.int_max_str_digits = static_cast<int>(*limit);
        return {};
    }

    Options& options_;
};

}  // namespace

std::optional<std::string_view> Options::extra(std::string_view name) const {
    for (std::string_view option : extras) {
        size_t equals = std::min(option.find('='), option.size());
        if (option.substr(0, equals) == name)
            return option.substr(std::min(equals + 1, option.size()));
    }
    return {};
}

Problem Configuration::read_environment() {
    if (std::string_view lib = variable("PYCORE_LIB"); !lib.empty()) {
        lib_folder = files::absolute(lib);
        if (!files::is_file(files::join(lib_folder, "os.py")))
            return "PYCORE_LIB is '" + lib_folder + "', which is not a CPython Lib folder";
    }
    return OptionReader{options}.read();
}

}  // namespace pycore

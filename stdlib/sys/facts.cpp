// What sys says of the build, the platform and the command line.
#include <cfloat>

#include "parts.h"
#include "pycore/classes.h"
#include "pycore/importing.h"
#include "pycore/interpreter.h"

namespace pycore::sys {
namespace {

constexpr const char* version_fields[] = {"major", "minor", "micro", "releaselevel", "serial"};
constexpr const char* float_fields[] = {"max", "max_exp",  "max_10_exp", "min",   "min_exp", "min_10_exp",
                                        "dig", "mant_dig", "epsilon",    "radix", "rounds"};
constexpr const char* int_fields[] = {"bits_per_digit", "sizeof_digit", "default_max_str_digits",
                                      "str_digits_check_threshold"};
constexpr const char* hash_fields[] = {"width",     "modulus",   "inf",       "nan",   "imag",
                                       "algorithm", "hash_bits", "seed_bits", "cutoff"};
constexpr const char* thread_fields[] = {"name", "lock", "version"};
constexpr const char* flag_fields[] = {"debug",
                                       "inspect",
                                       "interactive",
                                       "optimize",
                                       "dont_write_bytecode",
                                       "no_user_site",
                                       "no_site",
                                       "ignore_environment",
                                       "verbose",
                                       "bytes_warning",
                                       "quiet",
                                       "hash_randomization",
                                       "isolated",
                                       "dev_mode",
                                       "utf8_mode",
                                       "warn_default_encoding",
                                       "safe_path",
                                       "int_max_str_digits",
                                       "gil"};

Result<void> refuse_instance(Thread& thread, Type& type, Args) {
    return thread.raise(Exc::TypeError, "cannot create '{}' instances", type);
}
constexpr MethodDef refusing_constructor =
    method<"__new__(cls, /, *args, **kwargs)", refuse_instance>("Raises TypeError.");

struct Version {
    static Version of(const char* text) {
        char* rest = nullptr;
        return {std::strtol(text, &rest, 10), std::strtol(rest + 1, &rest, 10), std::strtol(rest + 1, &rest, 10)};
    }
    long as_hex() const { return major << 24 | minor << 16 | micro << 8 | 0xf0; }
    Ref<Tuple> as_fields(Thread& thread) const { return pack(thread, major, minor, micro, "final", 0); }

    long major;
    long minor;
    long micro;
};

Result<void> add_versions(Thread& thread, Module& module) {
    Version language = Version::of("3.13." PYCORE_LIB_MICRO);
    Owned version_info = TRY(make_single_record(thread, "sys.version_info", "The version of the language.",
                                                version_fields, *language.as_fields(thread)));
    TRY(module.add(thread, "version_info", version_info));
    TRY(module.add(thread, "hexversion", make_int(thread, language.as_hex())));

    Version own = Version::of(PYCORE_VERSION);
    Owned implementation = make_namespace(thread);
    TRY(set_attr(thread, implementation, "name", thread.name<"pycore">()));
    TRY(set_attr(thread, implementation, "cache_tag", Str::from(thread, cache_tag(thread))));
    TRY(set_attr(thread, implementation, "version",
                 TRY(make_record(thread, type_of(thread, version_info), own.as_fields(thread)->values()))));
    TRY(set_attr(thread, implementation, "hexversion", make_int(thread, own.as_hex())));
    TRY(set_attr(thread, implementation, "_multiarch", *thread.builtins.empty_str));
    return module.add(thread, "implementation", implementation);
}

Result<void> add_limits(Thread& thread, Module& module) {
    auto add = [&](const char* name, const char* doc, std::span<const char* const> fields,
                   Ref<Tuple> values) -> Result<void> {
        return module.add(thread, name + std::string_view{"sys."}.size(),
                          TRY(make_single_record(thread, name, doc, fields, *values)));
    };
    TRY(add("sys.float_info", "The range and precision of floats.", float_fields,
            pack(thread, DBL_MAX, DBL_MAX_EXP, DBL_MAX_10_EXP, DBL_MIN, DBL_MIN_EXP, DBL_MIN_10_EXP, DBL_DIG,
                 DBL_MANT_DIG, DBL_EPSILON, FLT_RADIX, 1)));
    TRY(add("sys.int_info", "How ints are held.", int_fields, pack(thread, 64, 8, 4300, 640)));
    TRY(add("sys.hash_info", "The parameters of hashing.", hash_fields,
            pack(thread, 64, (int64_t{1} << 61) - 1, 314159, 0, 1000003, "siphash13", 64, 64, 0)));
    TRY(add("sys.thread_info", "How threads are made.", thread_fields, pack(thread, "pthread", "semaphore", None)));
    constexpr Module::IntConstant constants[] = {{"maxsize", INT64_MAX}, {"maxunicode", 0x10ffff}, {"api_version", 0}};
    return module.add_ints(thread, constants);
}

Result<Owned> list_of(Thread& thread, const std::vector<std::string>& texts) {
    Ref<List> list = make<List>(thread);
    for (const std::string& text : texts)
        TRY(list->append(thread, Str::from(thread, text)));
    return list;
}

Result<Owned> dict_of_extras(Thread& thread, const Options& options) {
    Ref<Dict> extras = make<Dict>(thread);
    for (std::string_view option : options.extras) {
        size_t equals = option.find('=');
        Owned value =
            equals == std::string_view::npos ? Owned{True} : Owned{Str::from(thread, option.substr(equals + 1))};
        TRY(extras->set_name(thread, option.substr(0, equals), value));
    }
    return extras;
}

}  // namespace

Result<Owned> make_single_record(Thread& thread, const char* name, const char* doc, std::span<const char* const> fields,
                                 const Tuple& values, size_t visible) {
    Ref<Type> type = TRY(make_record_type(thread, name, doc, fields, std::min(visible, fields.size())));
    TRY(type->define(thread, "__new__", NativeFunction::create_method(thread, refusing_constructor, *type)));
    return make_record(thread, *type, values.values());
}

Result<void> add_build_facts(Thread& thread, Module& module) {
    const Interpreter& interpreter = thread.interpreter;
    const std::pair<const char*, std::string_view> texts[] = {
        {"version", "3.13." PYCORE_LIB_MICRO " (pycore " PYCORE_VERSION ") [Clang " PYCORE_CLANG "]"},
        {"copyright", "Copyright (c) The pycore authors. The library is copyright the Python Software Foundation."},
        {"platform", "linux"},
        {"byteorder", "little"},
        {"float_repr_style", "short"},
        {"abiflags", ""},
        {"platlibdir", "lib"},
        {"_framework", ""},
        {"prefix", interpreter.folders.prefix},
        {"exec_prefix", interpreter.folders.prefix},
        {"base_prefix", interpreter.folders.prefix},
        {"base_exec_prefix", interpreter.folders.prefix},
        {"_stdlib_dir", interpreter.folders.lib},
        {"executable", interpreter.configuration.executable},
        {"_base_executable", interpreter.configuration.executable},
    };
    for (auto [name, text] : texts)
        TRY(module.add(thread, name, Str::from(thread, text)));
    TRY(module.add(thread, "_home", None));
    TRY(add_versions(thread, module));
    return add_limits(thread, module);
}

Result<void> add_options(Thread& thread, Module& module) {
    const Options& options = thread.interpreter.options();
    Ref<Tuple> flags =
        pack(thread, int{options.debug > 0}, options.inspect, options.interactive, options.optimize,
             int{!options.writes_bytecode}, int{!options.uses_user_site}, int{!options.imports_site},
             int{options.ignore_environment}, options.verbose, options.bytes_warning, options.quiet,
             int{options.hash_seed != 0U}, int{options.isolated}, options.dev_mode, int{options.utf8_mode},
             int{options.warns_default_encoding}, options.safe_path, options.int_max_str_digits, None);
    TRY(module.add(thread, "flags",
                   TRY(make_single_record(thread, "sys.flags", "The command line's options.", flag_fields, *flags,
                                          std::size(flag_fields) - 1))));
    TRY(module.add(thread, "argv", TRY(list_of(thread, options.argv))));
    TRY(module.add(thread, "orig_argv", TRY(list_of(thread, options.original_argv))));
    TRY(module.add(thread, "warnoptions", TRY(list_of(thread, options.warning_filters))));
    TRY(module.add(thread, "_xoptions", TRY(dict_of_extras(thread, options))));
    TRY(module.add(thread, "dont_write_bytecode", Value::boolean(!options.writes_bytecode)));
    return module.add(thread, "pycache_prefix",
                      options.pycache_prefix.empty() ? Owned{None} : to_python(thread, options.pycache_prefix));
}

}  // namespace pycore::sys

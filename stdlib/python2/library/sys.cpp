// 2.7's sys and site: the bundled modules, with 2.7's facts and hooks.
#include <dlfcn.h>

#include "../frontend.h"
#include "file.h"
#include "pycore/codec_support.h"
#include "pycore/importing.h"
#include "pycore/interpreter.h"
#include "pycore/records.h"
#include "pycore/threading.h"

namespace pycore::python2 {
namespace {

struct Settings {
    int check_interval = 100;
    int dlopen_flags = RTLD_NOW;
    Ref<Dict> original_names;
};

constexpr const char* flag_fields[] = {"debug",        "py3k_warning", "division_warning",   "division_new",
                                       "inspect",      "interactive",  "optimize",           "dont_write_bytecode",
                                       "no_user_site", "no_site",      "ignore_environment", "tabcheck",
                                       "verbose",      "unicode",      "bytes_warning",      "hash_randomization"};
constexpr RecordSpec flags_record{"sys.flags", "The command line's options.", flag_fields};
constexpr const char* long_fields[] = {"bits_per_digit", "sizeof_digit"};
constexpr RecordSpec long_record{"sys.long_info", "How longs are held.", long_fields};

Result<void> set_default_encoding(Thread& thread, const std::string& encoding) {
    if (native_encoding_of(encoding) == NativeEncoding::Other)
        TRY(lookup_codec(thread, encoding));
    default_encoding(thread) = encoding;
    return {};
}

template <int Settings::* Member>
int get_setting(Thread& thread) {
    return thread.state<Settings>().*Member;
}
template <int Settings::* Member>
void set_setting(Thread& thread, int value) {
    thread.state<Settings>().*Member = value;
}

// These three follow the latest exception, so they cannot lie in the module's dict.
Result<Owned> missing_name(Thread& thread, const Str& name) {
    for (Index part = 0; const char* known : {"exc_type", "exc_value", "exc_traceback"}) {
        if (name.equals(known))
            return (*exception_info(thread))[part];
        ++part;
    }
    return thread.raise(Exc::AttributeError, "'module' object has no attribute '{}'", name);
}

constexpr MethodDef sys_functions[] = {
    method<"__getattr__(name, /)", missing_name>("Gives exc_type, exc_value or exc_traceback."),
    method<"exc_info()", exception_info>("Gives the class, value and traceback of the latest exception caught."),
    method<"exc_clear()", clear_exception_info>("Forgets the latest exception caught."),
    method<"displayhook(object, /)", display_value>("Prints a value at the prompt, and keeps it in __builtin__._."),
    method<"excepthook(exctype, value, traceback, /)", display_exception>("Prints an uncaught exception."),
    method<"getdefaultencoding()", [](Thread& thread) { return default_encoding(thread); }>(
        "Gives the encoding of implicit conversions between str and unicode."),
    method<"setdefaultencoding(encoding, /)", set_default_encoding>("Sets the encoding of implicit conversions."),
    method<"getfilesystemencoding()", [](Thread&) { return "UTF-8"; }>("Gives the encoding of unicode file names."),
    method<"getcheckinterval()", get_setting<&Settings::check_interval>>("Gives what setcheckinterval() set."),
    method<"setcheckinterval(interval, /)", set_setting<&Settings::check_interval>>(
        "Only remembers the number: threads take turns by the clock."),
    method<"getdlopenflags()", get_setting<&Settings::dlopen_flags>>("Gives what setdlopenflags() set."),
    method<"setdlopenflags(flags, /)", set_setting<&Settings::dlopen_flags>>("Only remembers the flags."),
};

Result<void> add_version(Thread& thread, Module& module) {
    constexpr int micro = PYCORE_LIB27_MICRO;
    Type& record = type_of(thread, module.globals().get_name(thread.name<"version_info">()));
    TRY(module.add(thread, "version_info",
                   TRY(make_record(thread, record, pack(thread, 2, 7, micro, "final", 0)->values()))));
    std::string version = module.globals().get_name(thread.name<"version">()).as<Str>().utf8();
    TRY(module.add(thread, "version",
                   Str::from(thread, "2.7." + std::to_string(micro) + version.substr(version.find(' ')))));
    TRY(module.add(thread, "subversion", pack(thread, "pycore", "", "")));
    return module.add(thread, "hexversion", make_int(thread, 0x020700f0 | micro << 8));
}

Result<Owned> make_flags(Thread& thread) {
    const Options& options = thread.interpreter.options();
    return record<flags_record>(thread, options.debug, 0, 0, 0, options.inspect, options.interactive, options.optimize,
                                int{!options.writes_bytecode}, int{!options.uses_user_site}, int{!options.imports_site},
                                int{options.ignore_environment}, 0, options.verbose, 0, options.bytes_warning,
                                int{options.hash_seed != 0U});
}

Result<void> initialize_sys(Thread& thread, Module& module) {
    set_stream_hooks(thread);
    set_program_conventions(thread);
    TRY(adapt(thread, module, "sys",
              "__std* std* _current_frames _getframe api_version argv byteorder call_tracing copyright "
              "dont_write_bytecode exec_prefix executable exit float_info float_repr_style getprofile "
              "getrecursionlimit getrefcount getsizeof gettrace maxsize maxint=maxsize maxunicode prefix setprofile "
              "setrecursionlimit settrace version version_info warnoptions"));
    TRY(alias(thread, module, "__displayhook__", "displayhook"));
    TRY(alias(thread, module, "__excepthook__", "excepthook"));
    TRY(add_version(thread, module));
    TRY(module.add(thread, "flags", TRY(make_flags(thread))));
    TRY(module.add(thread, "long_info", TRY(record<long_record>(thread, 64, 8))));
    TRY(module.add(thread, "platform", thread.name<"linux2">()));
    TRY(module.add(thread, "py3kwarning", False));
    TRY(module.add(thread, "meta_path", make<List>(thread)));
    TRY(module.add(thread, "path_hooks", TRY(List::from_iterable(thread, pack(thread, zip_importer_type(thread))))));
    TRY(module.add(thread, "path_importer_cache", make<Dict>(thread)));
    Ref<List> names = make<List>(thread);
    for (const std::string& name : native_module_names(thread))
        TRY(names->append(thread, Str::from(thread, name)));
    TRY(module.add(thread, "builtin_module_names", TRY(Tuple::from(thread, names->values()))));

    Ref<Dict>& original = thread.state<Settings>().original_names = TRY(module.globals().copy(thread));
    for (const char* name : {"argv", "path", "modules", "meta_path", "path_hooks", "path_importer_cache"})
        TRY(original->pop(thread, intern(thread, name)));
    return {};
}

// One of exit, help and their kin.
struct Helper : Object {
    static const TypeSpec spec;
    explicit Helper(const char* builtin_name) : name{builtin_name} {}
    bool is_exit() const { return name == "exit" || name == "quit"; }
    std::string_view name;
};

Result<Ref<Str>> helper_repr(Thread& thread, Value self) {
    const Helper& helper = self.as<Helper>();
    if (helper.is_exit())
        return format_str(thread, "Use {}() or Ctrl-D (i.e. EOF) to exit", helper.name);
    if (helper.name == "help")
        return format_str(thread, "Type help() for interactive help, or help(object) for help about object.");
    if (helper.name == "license")
        return format_str(thread, "The licence of the library is in {}/LICENSE.txt", thread.interpreter.folders.lib);
    return to_str(thread, TRY(import_attr(thread, "sys", "copyright")));
}

Result<Owned> helper_call(Thread& thread, Value self, Args args) {
    const Helper& helper = self.as<Helper>();
    if (helper.is_exit())
        return thread.raise_with(Exc::SystemExit, args.count + args.keyword_count() > 0 ? args[0] : None);
    if (helper.name == "help")
        return call_with(thread, TRY(import_attr(thread, "pydoc", "help")), args);
    TRY(print_item(thread, None, self));
    TRY(print_newline(thread, None));
    return None;
}

constinit const TypeSpec Helper::spec{.name = "site.Helper",
                                      .doc = "One of the conveniences for the interactive prompt.",
                                      .layout = &layout_of<Helper>,
                                      .slots = [](Slots& slots) {
                                          slots.repr = helper_repr;
                                          slots.call = helper_call;
                                      }};

Result<void> initialize_site(Thread& thread, Module& module) {
    TRY(adapt(thread, module, "site", "*"));
    for (const char* name : {"quit", "exit", "copyright", "credits", "license", "help"})
        TRY(builtins_namespace(thread).set_name(thread, name, make<Helper>(thread, name)));
    TRY(sys_namespace(thread).pop(thread, thread.name<"setdefaultencoding">()));
    return {};
}

}  // namespace

Result<void> restore_sys(Thread& thread) {
    Ref<Dict> original = thread.state<Settings>().original_names;
    return original ? sys_namespace(thread).merge(thread, original) : Result<void>{};
}

constinit const ModuleSpec sys_module{.name = "sys", .functions = sys_functions, .initialize = initialize_sys};
constinit const ModuleSpec site_module{.name = "site", .initialize = initialize_site};

}  // namespace pycore::python2

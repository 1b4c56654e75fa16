// The site module: virtual environments, site-packages, .pth files, and exit(), help() and their kin.
// It is native so that start-up runs no Lib code.
#include <cstring>
#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "pycore/codecs.h"
#include "pycore/embed.h"
#include "pycore/files.h"
#include "pycore/reporting.h"
#include "pycore/streams.h"

namespace pycore::site {
namespace {

std::string packages_folder(Thread& thread) {
    return "lib/python" + thread.interpreter.variant().dialect + "/site-packages";
}

struct State {
    Ref<Module> module;
};

Owned setting(Thread& thread, std::string_view name) {
    return Owned{thread.state<State>().module->globals().get_name(thread, name)}.or_none();
}

Result<void> set_setting(Thread& thread, std::string_view name, Owned value) {
    return thread.state<State>().module->add(thread, name, std::move(value));
}

Result<Ref<List>> list_of(Thread& thread, std::initializer_list<std::string_view> texts) {
    Ref<List> list = make<List>(thread);
    for (std::string_view text : texts)
        TRY(list->append(thread, Str::from(thread, text)));
    return list;
}

Result<Owned> search_path(Thread& thread) { return get_item(thread, sys_namespace(thread), thread.name<"path">()); }

// `known_paths` is the set of folders that are not to be added again, or None for those on sys.path.
Result<void> add_to_path(Thread& thread, const std::string& folder, Value known_paths) {
    Owned path = TRY(search_path(thread));
    Ref<Str> entry = Str::from(thread, folder);
    if (TRY(contains(thread, known_paths.is_none() ? path.get() : known_paths, entry)))
        return {};
    TRY(call_method(thread, path, "append", entry));
    if (!known_paths.is_none())
        TRY(call_method(thread, known_paths, "add", entry));
    return {};
}

Result<Ref<List>> distinct_folders(Thread& thread) {
    Ref<Tuple> entries = TRY(Tuple::from_iterable(thread, TRY(search_path(thread))));
    Ref<List> folders = make<List>(thread);
    for (Value entry : *entries) {
        Ref<Str> folder = Str::from(thread, files::absolute(TRY(to_system_path(thread, entry))));
        if (!TRY(contains(thread, folders, folder)))
            TRY(folders->append(thread, folder));
    }
    return folders;
}

Result<Ref<Set>> known_folders(Thread& thread) {
    return Set::from_iterable(thread, Kind::Set, TRY(distinct_folders(thread)));
}

Result<Ref<Set>> remove_duplicate_paths(Thread& thread) {
    Ref<List> folders = TRY(distinct_folders(thread));
    TRY(set_item(thread, TRY(search_path(thread)), make<Slice>(thread, None, None, None), folders));
    return Set::from_iterable(thread, Kind::Set, folders);
}

Result<void> write_error(Thread& thread, const std::string& text) {
    return write_text(thread, TRY(import_attr(thread, "sys", "stderr")), *Str::from(thread, text));
}

// Such lines commonly read `sitedir` from their caller's frame, so they run below a function that has it.
Result<void> run_import_line(Thread& thread, const std::string& folder, std::string_view line) {
    Ref<Dict> globals = make<Dict>(thread);
    Owned runner = TRY(call(thread, TRY(import_attr(thread, "builtins", "eval")),
                            thread.name<"lambda sitedir, line: eval(compile(line, '<string>', 'exec'))">(), globals));
    TRY(globals->set_name(thread, "sys", TRY(import_module(thread, "sys"))));
    TRY(call(thread, runner, Str::from(thread, folder), Str::from(thread, line)));
    return {};
}

Result<void> report_bad_line(Thread& thread, const std::string& path, size_t number) {
    if (!thread.exception_is(Exc::Exception))
        return Raised{};
    Ref<Exception> exception = thread.take_exception();
    TRY(write_error(thread, "Error processing line " + std::to_string(number) + " of " + path + ":\n\n"));
    print_exception(thread, exception);
    return write_error(thread, "\nRemainder of file ignored\n");
}

Result<void> read_path_file(Thread& thread, const std::string& folder, std::string_view name, Value known_paths) {
    std::string path = files::join(folder, name);
    std::string contents = files::read(path).value_or("");
    if (constexpr std::string_view mark = "\xef\xbb\xbf"; contents.starts_with(mark))
        contents.erase(0, mark.size());
    for (std::string_view line : files::split(contents, '\n')) {
        if (line.starts_with('#') || files::strip(line).empty())
            continue;
        if (line.starts_with("import ") || line.starts_with("import\t")) {
            if (run_import_line(thread, folder, line).failed())
                return report_bad_line(thread, path, 1 + std::count(std::as_const(contents).data(), line.data(), '\n'));
        } else if (std::string entry = files::absolute(files::join(folder, files::strip(line)));
                   access(entry.c_str(), F_OK) == 0) {
            TRY(add_to_path(thread, entry, known_paths));
        }
    }
    return {};
}

Result<void> add_folder(Thread& thread, const std::string& folder, Value known_paths) {
    TRY(add_to_path(thread, folder, known_paths));
    for (const std::string& name : files::list(folder)) {
        if (name.ends_with(".pth") && !name.starts_with('.'))
            TRY(read_path_file(thread, folder, name, known_paths));
    }
    return {};
}

Result<Value> add_site_dir(Thread& thread, Value folder, Value known_paths) {
    TRY(add_folder(thread, files::absolute(TRY(to_system_path(thread, folder))), known_paths));
    return known_paths;
}

Result<Value> add_package(Thread& thread, Value folder, Value name, Value known_paths) {
    TRY(read_path_file(thread, TRY(to_system_path(thread, folder)), TRY(to_system_path(thread, name)), known_paths));
    return known_paths;
}

Result<Ref<Tuple>> make_path(Thread& thread, Args parts) {
    std::string path;
    for (Value part : parts)
        path = files::join(path, TRY(to_system_path(thread, part)));
    path = files::absolute(path);
    return pack(thread, path, path);
}

Result<Ref<Str>> packages_under(Thread& thread, Value base) {
    return Str::from(thread, files::join(TRY(to_system_path(thread, base)), packages_folder(thread)));
}

Result<Ref<List>> get_site_packages(Thread& thread, Value prefixes) {
    Ref<List> folders = make<List>(thread);
    Ref<Tuple> roots =
        TRY(Tuple::from_iterable(thread, prefixes.is_none() ? setting(thread, "PREFIXES") : Owned{prefixes}));
    for (Value root : *roots) {
        if (!TRY(is_true(thread, root)))
            continue;
        Ref<Str> folder = TRY(packages_under(thread, root));
        if (!TRY(contains(thread, folders, folder)))
            TRY(folders->append(thread, folder));
    }
    return folders;
}

Result<void> add_if_folder(Thread& thread, Value path, Value known_paths) {
    std::string folder = TRY(to_system_path(thread, path));
    return files::is_folder(folder) ? add_folder(thread, files::absolute(folder), known_paths) : Result<void>{};
}

Result<Value> add_site_packages(Thread& thread, Value known_paths, Value prefixes) {
    Ref<List> folders = TRY(get_site_packages(thread, prefixes));
    for (Value folder : folders->values())
        TRY(add_if_folder(thread, folder, known_paths));
    return known_paths;
}

std::string default_user_base() {
    if (const char* base = std::getenv("PYTHONUSERBASE"); base && *base)
        return base;
    if (const char* home = std::getenv("HOME"))
        return files::join(*home ? home : "/", ".local");
    const passwd* user = getpwuid(getuid());
    return files::join(user ? user->pw_dir : "~", ".local");
}

Result<Owned> get_user_base(Thread& thread) {
    if (setting(thread, "USER_BASE").is_none())
        TRY(set_setting(thread, "USER_BASE", Str::from(thread, default_user_base())));
    return setting(thread, "USER_BASE");
}

Result<Owned> get_user_site_packages(Thread& thread) {
    Owned base = TRY(get_user_base(thread));
    if (setting(thread, "USER_SITE").is_none())
        TRY(set_setting(thread, "USER_SITE", TRY(packages_under(thread, base))));
    return setting(thread, "USER_SITE");
}

Result<Value> add_user_site_packages(Thread& thread, Value known_paths) {
    Owned folder = TRY(get_user_site_packages(thread));
    if (TRY(is_true(thread, setting(thread, "ENABLE_USER_SITE"))))
        TRY(add_if_folder(thread, folder, known_paths));
    return known_paths;
}

// None for a process with borrowed privileges, whose user must not choose its code.
Value check_user_site(Thread& thread) {
    if (!thread.interpreter.options().uses_user_site)
        return False;
    return geteuid() == getuid() && getegid() == getgid() ? True : None;
}

std::optional<std::string> venv_value(std::string_view configuration, std::string_view key) {
    for (std::string_view line : files::split(configuration, '\n')) {
        size_t equals = line.find('=');
        if (equals != std::string_view::npos && files::strip(line.substr(0, equals)) == key)
            return std::string{files::strip(line.substr(equals + 1))};
    }
    return {};
}

Result<void> enter_virtual_environment(Thread& thread) {
    const std::string& executable = thread.interpreter.configuration.executable;
    std::string prefix = files::parent(files::parent(executable));
    if (prefix.empty())
        return {};
    std::optional<std::string> configuration = files::read(files::join(files::parent(executable), "pyvenv.cfg"));
    if (!configuration && !(configuration = files::read(files::join(prefix, "pyvenv.cfg"))))
        return {};

    Dict& sys = sys_namespace(thread);
    TRY(sys.set_name(thread, "prefix", Str::from(thread, prefix)));
    TRY(sys.set_name(thread, "exec_prefix", Str::from(thread, prefix)));
    TRY(sys.set_name(thread, "_home", to_python(thread, venv_value(*configuration, "home"))));
    TRY(sys.set_name(thread, "_base_executable",
                     Str::from(thread, venv_value(*configuration, "executable").value_or(files::resolve(executable)))));
    TRY(add_site_packages(thread, None, TRY(list_of(thread, {prefix}))));
    const std::string& base = thread.interpreter.folders.prefix;
    if (strcasecmp(venv_value(*configuration, "include-system-site-packages").value_or("true").c_str(), "true") == 0)
        return set_setting(thread, "PREFIXES", TRY(list_of(thread, {prefix, base, base})));
    TRY(set_setting(thread, "ENABLE_USER_SITE", False));
    return set_setting(thread, "PREFIXES", TRY(list_of(thread, {prefix})));
}

// Stands in for one of _sitebuiltins' objects, which is made when it is first shown or called.
struct Helper : Object {
    static const TypeSpec spec;
    explicit Helper(const char* builtin_name) : name{builtin_name} {}
    std::string_view name;
};

Result<Owned> real_helper(Thread& thread, Value self) {
    std::string_view name = self.as<Helper>().name;
    Owned helpers = TRY(import_module(thread, "_sitebuiltins"));
    Ref<Str> label = Str::from(thread, name);
    if (name == "help")
        return call_method(thread, helpers, "_Helper");
    if (name == "exit" || name == "quit")
        return call_method(thread, helpers, "Quitter", label, thread.name<"Ctrl-D (i.e. EOF)">());
    Owned notice = TRY(import_attr(thread, "sys", "copyright"));
    if (name != "license")
        return call_method(thread, helpers, "_Printer", label, notice);
    return call_method(thread, helpers, "_Printer", label, notice, pack(thread, "LICENSE.txt"),
                       pack(thread, thread.interpreter.folders.lib));
}

constinit const TypeSpec Helper::spec{.name = "site.Helper",
                                      .doc = "One of the conveniences for the interactive prompt.",
                                      .layout = &layout_of<Helper>,
                                      .slots = [](Slots& slots) {
                                          slots.repr = [](Thread& thread, Value self) -> Result<Ref<Str>> {
                                              return repr(thread, TRY(real_helper(thread, self)));
                                          };
                                          slots.call = [](Thread& thread, Value self, Args args) -> Result<Owned> {
                                              return call_with(thread, TRY(real_helper(thread, self)), args);
                                          };
                                      }};

Result<void> import_customization(Thread& thread, const char* name) {
    if (import_module(thread, name).ok())
        return {};
    if (!thread.exception_is(Exc::Exception))
        return Raised{};
    if (thread.exception_is(Exc::ImportError) && !thread.exception->traceback) {
        thread.take_exception();
        return {};
    }
    Error error = take_error(thread);
    return write_error(thread, std::string{"Error in "} + name + ":\n" + error.type + ": " + error.message + "\n");
}

Result<Owned> history_file(Thread& thread) {
    return call(thread, TRY(import_attr(thread, "_pycore_repl", "history_file")));
}
Result<Owned> register_readline(Thread& thread) {
    return call(thread, TRY(import_attr(thread, "_pycore_repl", "enable_editing")));
}

Result<void> set_interactive_hook(Thread& thread) {
    return sys_namespace(thread).set_name(thread, "__interactivehook__", setting(thread, "register_readline"));
}

Result<void> add_helpers(Thread& thread, std::initializer_list<const char*> names) {
    for (const char* name : names)
        TRY(builtins_namespace(thread).set_name(thread, name, make<Helper>(thread, name)));
    return {};
}

Result<void> add_quitters(Thread& thread) { return add_helpers(thread, {"quit", "exit"}); }
Result<void> add_notices(Thread& thread) { return add_helpers(thread, {"copyright", "credits", "license"}); }
Result<void> add_help(Thread& thread) { return add_helpers(thread, {"help"}); }
Result<void> customize_site(Thread& thread) { return import_customization(thread, "sitecustomize"); }
Result<void> customize_user(Thread& thread) { return import_customization(thread, "usercustomize"); }

Result<void> make_module_paths_absolute(Thread& thread) {
    Ref<Tuple> modules = TRY(Tuple::from_iterable(thread, TRY(call_method(thread, loaded_modules(thread), "values"))));
    for (Value module : *modules) {
        for (const char* name : {"__file__", "__cached__"}) {
            Owned path = module.is<Module>() ? module.as<Module>().globals().get_name(thread, name) : Value{};
            if (path.is<Str>())
                TRY(module.as<Module>().add(thread, name,
                                            Str::from(thread, files::absolute(TRY(to_system_path(thread, path))))));
        }
    }
    return {};
}

Result<void> set_up_site(Thread& thread) {
    TRY(remove_duplicate_paths(thread));
    TRY(enter_virtual_environment(thread));
    if (setting(thread, "ENABLE_USER_SITE").is_none())
        TRY(set_setting(thread, "ENABLE_USER_SITE", check_user_site(thread)));
    TRY(add_user_site_packages(thread, None));
    TRY(add_site_packages(thread, None, None));
    TRY(add_quitters(thread));
    TRY(add_notices(thread));
    TRY(add_help(thread));
    if (!thread.interpreter.options().isolated)
        TRY(set_interactive_hook(thread));
    TRY(customize_site(thread));
    return setting(thread, "ENABLE_USER_SITE") == True ? customize_user(thread) : Result<void>{};
}

constexpr MethodDef functions[] = {
    method<"main()", set_up_site>("Does what start-up does unless -S is given."),
    method<"addsitedir(sitedir, known_paths=None)", add_site_dir>(
        "Adds a folder to sys.path, and reads its .pth files."),
    method<"addpackage(sitedir, name, known_paths)", add_package>("Reads one .pth file."),
    method<"addsitepackages(known_paths, prefixes=None)", add_site_packages>("Adds the global site-packages folders."),
    method<"addusersitepackages(known_paths)", add_user_site_packages>("Adds the user's site-packages, if enabled."),
    method<"getsitepackages(prefixes=None)", get_site_packages>("Lists the global site-packages folders."),
    method<"getuserbase()", get_user_base>("Gives the root of the user's own installs."),
    method<"getusersitepackages()", get_user_site_packages>("Gives the user's site-packages folder."),
    method<"check_enableusersite()", check_user_site>("Whether the user's site-packages may be used."),
    method<"removeduppaths()", remove_duplicate_paths>(
        "Makes sys.path's entries absolute and distinct, and gives them as a set."),
    method<"_init_pathinfo()", known_folders>("Gives sys.path's entries as a set, for known_paths."),
    method<"gethistoryfile()", history_file>("Gives the path of the prompt's history."),
    method<"register_readline()", register_readline>("Turns on line editing, completion and history."),
    method<"enablerlcompleter()", set_interactive_hook>("Has the prompt call register_readline() when it starts."),
    method<"setquit()", add_quitters>("Adds quit() and exit() to the builtins."),
    method<"setcopyright()", add_notices>("Adds copyright, credits and license to the builtins."),
    method<"sethelper()", add_help>("Adds help() to the builtins."),
    method<"execsitecustomize()", customize_site>("Imports sitecustomize, if there is one."),
    method<"execusercustomize()", customize_user>("Imports usercustomize, if there is one."),
    method<"abs_paths()", make_module_paths_absolute>("Makes the __file__ and __cached__ of each module absolute."),
    method<"_getuserbase()", [](Thread&) { return default_user_base(); }>("Gives what USER_BASE is by default."),
    method<"_get_path(userbase)", packages_under>("Gives the site-packages folder under a user's base."),
    method<"makepath(*paths)", make_path>("Joins paths, and gives the absolute result twice."),
};

Result<void> initialize(Thread& thread, Module& module) {
    thread.state<State>().module = module;
    const std::string& prefix = thread.interpreter.folders.prefix;
    TRY(module.add(thread, "PREFIXES", TRY(list_of(thread, {prefix, prefix}))));
    for (const char* name : {"ENABLE_USER_SITE", "USER_SITE", "USER_BASE"})
        TRY(module.add(thread, name, None));
    return thread.interpreter.options().imports_site ? set_up_site(thread) : Result<void>{};
}

constexpr ModuleSpec site_module{.name = "site",
                                 .doc = "Puts site-packages and virtual environments on sys.path.",
                                 .functions = functions,
                                 .initialize = initialize};

}  // namespace

PYCORE_MODULE(site_module)

}  // namespace pycore::site

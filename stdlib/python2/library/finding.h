// Finding and loading one module, as both the import statement and `imp` do.
#pragma once

#include "parts.h"

namespace pycore::python2 {

// A compiled file has this, its source's time, and marshalled code. It differs from CPython's, whose code cannot run.
inline constexpr std::string_view compiled_magic = "pc\r\n";

struct Finding {
    // The values of imp's constants.
    enum Type : int { Nothing = 0, Source = 1, Compiled = 2, Extension = 3, Package = 5, Builtin = 6, Hook = 9 };

    Type type = Nothing;
    std::string path{};
    Owned loader{};  // Of a Hook.
};

// `folders` is a package's __path__, or empty for a top-level module.
Result<Finding> find_module(Thread& thread, const std::string& full_name, std::string_view tail, Value folders,
                            bool uses_hooks);
// Gives what sys.modules has under the name afterwards.
Result<Owned> load_module(Thread& thread, const std::string& name, const Finding& finding);
// Runs code in the module of that name, which is made if there is none.
Result<Owned> run_as_module(Thread& thread, const std::string& name, Code& code, const std::string& path);
Result<Ref<Module>> module_named(Thread& thread, const std::string& name);
Result<Ref<Code>> compile_module(Thread& thread, std::string_view source, const std::string& path);
Result<Ref<Code>> code_of_compiled(Thread& thread, std::string_view contents, const std::string& path);
Result<Owned> reload_module(Thread& thread, Value module);
Raised raise_no_module(Thread& thread, std::string_view name);
// The object that sys.path_importer_cache has for what is not a folder.
Type& null_importer_type(Thread& thread);

}  // namespace pycore::python2

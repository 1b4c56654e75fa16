// zipimport: modules in zip files, such as eggs.
#include <fcntl.h>
#include <unistd.h>

#include <cstring>

#include "finding.h"
#include "pycore/files.h"

namespace pycore::python2 {
namespace {

struct State {
    Ref<Type> error;
    Ref<Dict> directories;  // By archive: a dict from each member's name to its entry.
};

Result<State*> state_of(Thread& thread) {
    auto& state = thread.state<State>();
    if (!state.error) {
        state.error = TRY(make_class(thread, "zipimport.ZipImportError", thread.type(Exc::ImportError)));
        state.directories = make<Dict>(thread);
    }
    return &state;
}

template <class... Parts>
Raised refuse(Thread& thread, std::string_view format, const Parts&... parts) {
    return thread.raise(*TRY(state_of(thread))->error, format, parts...);
}

// The items of an entry.
enum EntryField : Index { FullPath, Method, StoredSize, Size, HeaderOffset };

struct ZipImporter : Object {
    static const TypeSpec spec;
    void trace(Tracer& tracer) { tracer(entries); }

    std::string archive;
    std::string prefix;  // A folder within it, with its slash.
    Ref<Dict> entries;
};

// Fewer bytes come back if the file ends first. A negative offset counts from its end, and is set to where that is.
std::string read_part(const std::string& path, int64_t& offset, size_t count) {
    int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return "";
    int64_t size = lseek(descriptor, 0, SEEK_END);
    offset = std::clamp<int64_t>(offset < 0 ? size + offset : offset, 0, std::max<int64_t>(size, 0));
    std::string bytes(std::min<size_t>(count, std::max<int64_t>(size - offset, 0)), '\0');
    bytes.resize(std::max<ssize_t>(pread(descriptor, bytes.data(), bytes.size(), offset), 0));
    close(descriptor);
    return bytes;
}

template <class Number>
int64_t number_at(std::string_view bytes, size_t offset) {
    Number number;
    std::memcpy(&number, bytes.data() + offset, sizeof number);
    return number;
}

Result<Ref<Dict>> read_directory(Thread& thread, const std::string& archive) {
    constexpr int64_t trailer_size = 22, entry_size = 46;
    int64_t start = -trailer_size;
    std::string trailer = read_part(archive, start, trailer_size);
    if (trailer.size() != trailer_size || !trailer.starts_with("PK\5\6"))
        return refuse(thread, "not a Zip file: '{}'", archive);
    int64_t size = number_at<uint32_t>(trailer, 12);
    // Something else, such as a #! line, may come first.
    int64_t preamble = start - size - number_at<uint32_t>(trailer, 16);
    if (preamble < 0)
        return refuse(thread, "bad central directory size or offset: '{}'", archive);
    std::string directory = read_part(archive, start -= size, size);
    Ref<Dict> entries = make<Dict>(thread);
    for (std::string_view rest = directory; rest.size() >= entry_size && rest.starts_with("PK\1\2");) {
        auto half = [&](size_t offset) { return number_at<uint16_t>(rest, offset); };
        auto word = [&](size_t offset) { return number_at<uint32_t>(rest, offset); };
        std::string name{rest.substr(entry_size, half(28))};
        TRY(entries->set_name(thread, name,
                              pack(thread, archive + "/" + name, half(10), word(20), word(24), word(42) + preamble,
                                   half(12), half(14), word(16))));
        rest.remove_prefix(std::min<size_t>(entry_size + half(28) + half(30) + half(32), rest.size()));
    }
    return entries;
}

Result<Owned> read_member(Thread& thread, const ZipImporter& self, Value entry) {
    constexpr size_t header_size = 30;
    auto field = [&](EntryField which) -> Result<int64_t> {
        return convert<int64_t>(thread, TRY(get_item(thread, entry, Value::small_int(which))), {});
    };
    int64_t offset = TRY(field(HeaderOffset));
    std::string header = read_part(self.archive, offset, header_size);
    if (header.size() != header_size || !header.starts_with("PK\3\4"))
        return refuse(thread, "bad local file header in {}", self.archive);
    offset += header_size + number_at<uint16_t>(header, 26) + number_at<uint16_t>(header, 28);
    Ref<Str> stored = TRY(bytes_to_str(thread, read_part(self.archive, offset, TRY(field(StoredSize)))));
    if (TRY(field(Method)) == 0)
        return stored;
    return call(thread, TRY(import_attr(thread, "zlib", "decompress")), stored, Value::small_int(-15));
}

Result<void> importer_init(Thread& thread, ZipImporter& self, const std::string& path) {
    if (path.empty())
        return refuse(thread, "archive path is empty");
    std::string archive = path;
    while (!archive.empty() && access(archive.c_str(), F_OK) != 0)
        archive = archive.substr(0, archive.rfind('/') == std::string::npos ? 0 : archive.rfind('/'));
    if (!files::is_file(archive))
        return refuse(thread, "not a Zip file");
    Ref<Dict> directories = TRY(state_of(thread))->directories;
    Dict* known = directories->get_name(thread, archive).as_if<Dict>();
    self.entries = known ? Ref{*known} : TRY(read_directory(thread, archive));
    self.archive = archive;
    self.prefix = path.substr(std::min(archive.size() + 1, path.size()));
    self.prefix += self.prefix.empty() || self.prefix.ends_with('/') ? "" : "/";
    return directories->set_name(thread, archive, self.entries);
}

Ref<ZipImporter> importer_new(Thread& thread, Type& type, Args) {
    Ref<ZipImporter> importer = make_as<ZipImporter>(thread, type);
    importer->entries = make<Dict>(thread);
    return importer;
}

struct Location {
    std::string path{};  // Empty if there is no such module.
    Owned entry{};
    bool is_package = false;
};

// Sources come first, since the compiled files in an archive are usually CPython's.
Location locate(Thread& thread, const ZipImporter& self, const std::string& name) {
    std::string stem = self.prefix + name.substr(name.rfind('.') + 1);
    for (std::string_view suffix : {"/__init__.py", "/__init__.pyc", ".py", ".pyc"}) {
        std::string member = stem + std::string{suffix};
        if (Value entry = self.entries->get_name(thread, member))
            return {self.archive + "/" + member, entry, suffix.starts_with('/')};
    }
    return {};
}

Result<Location> required(Thread& thread, const ZipImporter& self, const std::string& name) {
    Location location = locate(thread, self, name);
    return location.entry ? Result<Location>{std::move(location)} : refuse(thread, "can't find module '{}'", name);
}

Result<Ref<Code>> get_code(Thread& thread, ZipImporter& self, const std::string& name) {
    Location location = TRY(required(thread, self, name));
    Ref<Str> contents = TRY(str_of(thread, TRY(read_member(thread, self, location.entry))));
    return (location.path.ends_with(".py") ? compile_module : code_of_compiled)(thread, contents->bytes(),
                                                                                location.path);
}

Result<Owned> importer_load(Thread& thread, ZipImporter& self, const std::string& name) {
    Location location = TRY(required(thread, self, name));
    Ref<Code> code = TRY(get_code(thread, self, name));
    Ref<Module> module = TRY(module_named(thread, name));
    TRY(module->add(thread, "__loader__", self));
    if (location.is_package)
        TRY(module->add(thread, "__path__",
                        TRY(List::from_iterable(thread, pack(thread, files::parent(location.path))))));
    return run_as_module(thread, name, *code, location.path);
}

Value importer_find(Thread& thread, ZipImporter& self, const std::string& name, Value) {
    return locate(thread, self, name).entry ? Value{self} : None;
}

Result<Owned> get_data(Thread& thread, ZipImporter& self, const std::string& path) {
    std::string member = path.starts_with(self.archive + "/") ? path.substr(self.archive.size() + 1) : path;
    Owned entry = self.entries->get_name(thread, member);
    return entry ? read_member(thread, self, entry) : raise_io_error(thread, ENOENT, Str::from(thread, member));
}

Result<Owned> get_source(Thread& thread, ZipImporter& self, const std::string& name) {
    Location location = TRY(required(thread, self, name));
    return location.path.ends_with(".py") ? read_member(thread, self, location.entry) : None;
}

Result<std::string> get_filename(Thread& thread, ZipImporter& self, const std::string& name) {
    return TRY(required(thread, self, name)).path;
}

Result<bool> is_package(Thread& thread, ZipImporter& self, const std::string& name) {
    return TRY(required(thread, self, name)).is_package;
}

Result<Ref<Str>> importer_repr(Thread& thread, Value self) {
    const ZipImporter& importer = self.as<ZipImporter>();
    return format_str(thread, "<zipimporter object \"{}{}{}\">", importer.archive, importer.prefix.empty() ? "" : "/",
                      importer.prefix);
}

constexpr MethodDef methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", importer_new>("Makes an importer that has no archive yet."),
    method<"__init__(self, archivepath, /)", importer_init>("Opens an archive, or a folder within one."),
    method<"find_module(self, fullname, path=None, /)", importer_find>("Gives the importer if it has the module."),
    method<"load_module(self, fullname, /)", importer_load>("Imports a module from the archive."),
    method<"get_code(self, fullname, /)", get_code>("Gives a module's code."),
    method<"get_data(self, pathname, /)", get_data>("Gives the contents of a file in the archive."),
    method<"get_source(self, fullname, /)", get_source>("Gives a module's source, or None."),
    method<"get_filename(self, fullname, /)", get_filename>("Gives what a module's __file__ would be."),
    method<"is_package(self, fullname, /)", is_package>("Whether a module is a package."),
};
constexpr PropertyDef properties[] = {field<&ZipImporter::archive>("archive"), field<&ZipImporter::prefix>("prefix"),
                                      field<&ZipImporter::entries>("_files")};
constinit const TypeSpec ZipImporter::spec{.name = "zipimport.zipimporter",
                                           .doc = "Finds and loads the modules in a zip file.",
                                           .layout = &layout_of<ZipImporter>,
                                           .flags = Subclassable,
                                           .methods = methods,
                                           .properties = properties,
                                           .slots = [](Slots& slots) { slots.repr = importer_repr; }};

Result<void> initialize(Thread& thread, Module& module) {
    const State& state = *TRY(state_of(thread));
    TRY(module.add_type(thread, *state.error));
    TRY(module.add(thread, "_zip_directory_cache", state.directories));
    return module.add_type(thread, thread.type<ZipImporter>());
}

}  // namespace

Type& zip_importer_type(Thread& thread) { return thread.type<ZipImporter>(); }

constinit const ModuleSpec zipimport_module{
    .name = "zipimport", .doc = "Imports modules from zip files.", .initialize = initialize};

}  // namespace pycore::python2

// Listing a folder: listdir() and scandir().
#include <dirent.h>

#include "posix.h"
#include "pycore/files.h"
#include "pycore/iterating.h"

namespace pycore::posix {
namespace {

class Listing {
public:
    Listing() = default;
    Listing(const Listing&) = delete;
    ~Listing() { close(); }

    Result<void> open(Thread& thread, const Path& folder) {
        path = folder;
        // Closing the listing closes its descriptor, so it gets a copy.
        int descriptor = TRY(checked_call(
            thread,
            [&] {
                return path.is_descriptor ? fcntl(path.descriptor, F_DUPFD_CLOEXEC, 0)
                                          : ::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC | O_NONBLOCK);
            },
            path.object));
        if ((stream_ = fdopendir(descriptor)))
            return {};
        int error = errno;
        ::close(descriptor);
        return raise_os_error(thread, error, path.object);
    }

    bool is_open() const { return stream_ != nullptr; }

    void close() {
        if (stream_ && path.is_descriptor)
            rewinddir(stream_);
        if (stream_)
            closedir(std::exchange(stream_, nullptr));
    }

    // Null at the end, when the listing is closed too. It keeps the lock, so that no thread closes the stream
    // meanwhile.
    Result<const dirent*> next(Thread& thread) {
        while (stream_) {
            errno = 0;
            const dirent* entry = readdir(stream_);
            if (!entry) {
                int error = errno;
                close();
                if (error != 0)
                    return raise_os_error(thread, error, path.object);
            } else if (std::string_view name = entry->d_name; name != "." && name != "..") {
                return entry;
            }
        }
        return nullptr;
    }

    Path path;

private:
    DIR* stream_ = nullptr;
};

Result<Ref<List>> list_folder(Thread& thread, const FolderPath& path) {
    TRY(audit(thread, "os.listdir", {path.object.or_none()}));
    Listing listing;
    TRY(listing.open(thread, path));
    Ref<List> names = make<List>(thread);
    while (const dirent* entry = TRY(listing.next(thread)))
        TRY(names->append(thread, TRY(path.same_kind(thread, entry->d_name))));
    return names;
}

struct Entry : Object {
    static const TypeSpec spec;

    Owned name;
    Owned path;
    Owned statuses[2];  // Of the entry itself, and of what it links to.
    ino_t inode = 0;
    int folder = AT_FDCWD;
    unsigned char type = DT_UNKNOWN;
};

Result<bool> has_type(Thread& thread, Entry& self, unsigned char type, bool follows_links);

Result<Owned> entry_status(Thread& thread, Entry& self, bool follows_links) {
    follows_links = follows_links && TRY(has_type(thread, self, DT_LNK, false));
    if (!self.statuses[follows_links]) {
        std::string path = TRY(to_system_path(thread, self.path));
        struct stat status;
        TRY(checked_call(
            thread,
            [&] { return fstatat(self.folder, path.c_str(), &status, follows_links ? 0 : AT_SYMLINK_NOFOLLOW); },
            self.path));
        self.statuses[follows_links] = TRY(stat_result(thread, status));
    }
    return self.statuses[follows_links];
}

Result<bool> has_type(Thread& thread, Entry& self, unsigned char type, bool follows_links) {
    if (self.type != DT_UNKNOWN && !(self.type == DT_LNK && follows_links))
        return self.type == type;
    Result<Owned> status = entry_status(thread, self, follows_links);
    if (status.failed() && thread.catch_exception(Exc::FileNotFoundError))
        return false;
    return IFTODT(TRY(std::move(status)).as<Tuple>()[0].as_small_int()) == type;
}

template <unsigned char Type>
Result<bool> is_of_type(Thread& thread, Entry& self, bool follows_links) {
    return has_type(thread, self, Type, follows_links);
}
Result<bool> is_link(Thread& thread, Entry& self) { return has_type(thread, self, DT_LNK, false); }
bool is_junction(Thread&, Entry&) { return false; }

constexpr MethodDef entry_methods[] = {
    method<"is_dir(self, /, *, follow_symlinks=True)", is_of_type<DT_DIR>>("Tells whether it is a folder."),
    method<"is_file(self, /, *, follow_symlinks=True)", is_of_type<DT_REG>>("Tells whether it is a regular file."),
    method<"is_symlink(self, /)", is_link>("Tells whether it is a symbolic link."),
    method<"is_junction(self, /)", is_junction>("Gives False: only Windows has junctions."),
    method<"stat(self, /, *, follow_symlinks=True)", entry_status>("Gives the status, which is read once."),
    method<"inode(self, /)", binding::get_field<&Entry::inode>>("Gives the inode number."),
    method<"__fspath__(self, /)", binding::get_field<&Entry::path>>("Gives the path."),
    generic_class_getitem,
};
constexpr PropertyDef entry_properties[] = {
    field<&Entry::name>("name", "The name within the folder."),
    field<&Entry::path>("path", "The name joined to the path that scandir() was given."),
};

constinit const TypeSpec Entry::spec{
    .name = "posix.DirEntry",
    .layout = &layout_of<Entry>,
    .methods = entry_methods,
    .properties = entry_properties,
    .slots =
        [](Slots& slots) {
            slots.repr = [](Thread& thread, Value self) {
                return format_str(thread, "<DirEntry {}>", Repr{self.as<Entry>().name});
            };
        },
};

struct Scanner : Object {
    static const TypeSpec spec;
    Listing listing;
};

Result<Owned> next_entry(Thread& thread, Value self) {
    Listing& listing = self.as<Scanner>().listing;
    const dirent* found = TRY(listing.next(thread));
    if (!found)
        return Owned{};
    const Path& folder = listing.path;
    Ref<Entry> entry = make<Entry>(thread);
    entry->name = TRY(folder.same_kind(thread, found->d_name));
    entry->path =
        folder.is_descriptor ? entry->name : TRY(folder.same_kind(thread, files::join(folder.text, found->d_name)));
    entry->inode = found->d_ino;
    entry->folder = folder.is_descriptor ? folder.descriptor : AT_FDCWD;
    entry->type = found->d_type;
    return entry;
}

Result<void> warn_if_open(Thread& thread, Value self) {
    if (!self.as<Scanner>().listing.is_open())
        return {};
    self.as<Scanner>().listing.close();
    Ref<Str> message = TRY(format_str(thread, "unclosed scandir iterator {}", Repr{self}));
    return warn(thread, Exc::ResourceWarning, message->utf8(), 1, self);
}

constexpr MethodDef scanner_methods[] = {
    method<"close(self, /)", [](Thread&, Scanner& self) { self.listing.close(); }>("Closes the folder."),
    method<"__enter__(self, /)", iterate_self>("Gives the iterator."),
    method<"__exit__(self, /, *args)", [](Thread&, Scanner& self, Args) { self.listing.close(); }>(
        "Closes the folder."),
};

constinit const TypeSpec Scanner::spec{
    .name = "posix.ScandirIterator",
    .layout = &layout_of<Scanner>,
    .methods = scanner_methods,
    .slots =
        [](Slots& slots) {
            iterator_slots<next_entry>(slots);
            slots.finalize = warn_if_open;
        },
};

Result<Ref<Scanner>> scan_folder(Thread& thread, const FolderPath& path) {
    TRY(audit(thread, "os.scandir", {path.object.or_none()}));
    Ref<Scanner> scanner = make<Scanner>(thread);
    TRY(scanner->listing.open(thread, path));
    return scanner;
}

constexpr MethodDef functions[] = {
    method<"listdir(path=None)", list_folder>("Lists the names in a folder, in no particular order."),
    method<"scandir(path=None)", scan_folder>("Iterates over a folder's entries, which know their types."),
};

}  // namespace

Result<void> add_folder_functions(Thread& thread, Module& module) {
    TRY(module.add_type(thread, thread.type<Entry>()));
    return add_functions(thread, module, functions);
}

}  // namespace pycore::posix

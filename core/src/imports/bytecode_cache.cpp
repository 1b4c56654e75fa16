// Cache files have importlib's layout, so that both import systems share them:
//
//   | magic | flags | source's mtime | source's size | marshalled code |     (flags 0)
//   | magic | flags |        source's hash           | marshalled code |     (flags 1, or 3 to check the hash)
#include <sys/stat.h>

#include <cerrno>
#include <cstring>

#include "heap/pages.h"
#include "imports/import_state.h"
#include "pycore/call.h"
#include "pycore/exception.h"
#include "pycore/files.h"
#include "pycore/interpreter.h"
#include "pycore/marshal.h"
#include "pycore/operations.h"
#include "pycore/pipeline.h"
#include "runtime/fingerprint.h"
#include "vm/nested_code.h"
#include "vm/verifier.h"

namespace pycore {
namespace {

struct CacheHeader {
    static constexpr uint32_t lib_magic = 3571 | '\r' << 16 | '\n' << 24;
    static constexpr uint32_t unchecked_hash = 1;
    static constexpr uint32_t checked_hash = 3;

    static std::optional<CacheHeader> of(std::string_view contents) {
        CacheHeader header;
        if (contents.copy(reinterpret_cast<char*>(&header), sizeof header) < sizeof header || header.magic != lib_magic)
            return {};
        return header;
    }

    uint32_t magic = lib_magic;
    uint32_t flags = 0;
    uint64_t stamp = 0;
};

uint64_t stamp_of(const struct stat& source) {
    return static_cast<uint32_t>(source.st_mtime) | static_cast<uint64_t>(source.st_size) << 32;
}

std::string cache_file_name(Thread& thread, const std::string& source_path) {
    std::string_view base = files::base_name(source_path);
    std::string name = std::string{base.substr(0, base.rfind('.'))} + "." + cache_tag(thread);
    if (int level = thread.interpreter.options().optimize)
        name += ".opt-" + std::to_string(level);
    return name + ".pyc";
}

std::string mirrored_cache_path(Thread& thread, const std::string& root, const std::string& source_path) {
    return files::join(root + files::parent(files::absolute(source_path)), cache_file_name(thread, source_path));
}

// For sources in folders that cannot be written to. Empty if the user has no home.
std::string user_cache_path(Thread& thread, const std::string& source_path) {
    const char* cache = std::getenv("XDG_CACHE_HOME");
    const char* home = std::getenv("HOME");
    std::string root = cache && *cache == '/' ? cache : home && *home == '/' ? files::join(home, ".cache") : "";
    return root.empty() ? "" : mirrored_cache_path(thread, files::join(root, "pycore"), source_path);
}

Result<std::string> read_source(Thread& thread, const std::string& path) {
    std::optional<std::string> source = files::read(path);
    if (int error = errno; !source)
        return raise_os_error(thread, error, Str::from(thread, path));
    return std::move(*source);
}

// Null if the file is missing, stale or damaged. Sets `flags` to those of a file that has a sound header.
Result<Ref<Code>> read_cache(Thread& thread, const std::string& path, const std::string& source_path,
                             const struct stat& source, uint32_t& flags) {
    std::optional<std::string> contents = files::read(path);
    std::optional<CacheHeader> header = contents ? CacheHeader::of(*contents) : std::nullopt;
    if (!header || (header->flags & ~CacheHeader::checked_hash) != 0)
        return nullptr;
    flags = header->flags & CacheHeader::unchecked_hash ? header->flags : 0;
    if (flags != CacheHeader::unchecked_hash &&
        header->stamp != (flags == 0 ? stamp_of(source) : source_hash(TRY(read_source(thread, source_path)))))
        return nullptr;
    expect_lasting_objects(*thread.heap.state, contents->size());
    Result<Owned> code = unmarshal(thread, std::string_view{*contents}.substr(sizeof(CacheHeader)));
    if (code.failed() && !thread.catch_exception(Exc::Exception))
        return Raised{};
    if (code.failed() || !code.value().is<Code>())
        return nullptr;
    trust(code.value().as<Code>());
    return std::move(code.value()).cast<Code>();
}

bool write_cache(const std::string& path, std::string_view contents, unsigned mode) {
    return files::write_atomically(path, contents, mode) ||
           (errno == ENOENT && files::make_folders(files::parent(path)) &&
            files::write_atomically(path, contents, mode));
}

Result<std::string> cache_contents(Thread& thread, const CacheHeader& header, Code& code) {
    std::string contents{reinterpret_cast<const char*>(&header), sizeof header};
    return contents.append(TRY(marshal(thread, code))->view());
}

Result<Ref<Code>> compile_module(Thread& thread, std::string_view source, Str& filename) {
    const ImportSystem* system = import_state(thread).replacement;
    return compile_text(thread, source, filename, system ? system->source_origin : Source::Origin::Bytes);
}

Result<bool> writes_bytecode(Thread& thread) {
    Owned forbidden = sys_namespace(thread).get_name(thread.name<"dont_write_bytecode">());
    return forbidden ? !TRY(is_true(thread, forbidden)) : thread.interpreter.options().writes_bytecode;
}

}  // namespace

uint64_t source_hash(std::string_view source) { return stable_hash(source); }

std::string cache_tag(Thread& thread) {
    char tag[32];
    std::snprintf(tag, sizeof tag, "pycore-313-%010lx", code_fingerprint(thread) >> 24);
    return tag;
}

std::string cache_path_of(Thread& thread, const std::string& source_path) {
    if (const Str* prefix = sys_namespace(thread).get_name(thread.name<"pycache_prefix">()).as_if<Str>())
        return mirrored_cache_path(thread, prefix->utf8(), source_path);
    return files::join(files::join(files::parent(source_path), "__pycache__"), cache_file_name(thread, source_path));
}

void rename_code_file(Code& code, Str& filename) {
    Ref<Str> old_name = code.filename;
    if (old_name->equals(filename))
        return;
    visit_nested(code, [&](Code& next) {
        bool has_old_name = next.filename->equals(*old_name);
        if (has_old_name)
            next.filename = filename;
        return has_old_name;
    });
}

Result<Ref<Code>> code_of_file(Thread& thread, const std::string& path) {
    struct stat status;
    if (int error = stat(path.c_str(), &status) != 0 ? errno : 0)
        return raise_os_error(thread, error, Str::from(thread, path));
    return code_of_found_file(thread, path, status);
}

Result<Ref<Code>> code_of_found_file(Thread& thread, const std::string& path, const struct stat& status) {
    Ref<Str> filename = Str::from(thread, path);
    CacheHeader header;
    std::string nearby = cache_path_of(thread, path);
    Ref<Code> code = TRY(read_cache(thread, nearby, path, status, header.flags));
    std::string fallback = code ? "" : user_cache_path(thread, path);
    if (!fallback.empty())
        code = TRY(read_cache(thread, fallback, path, status, header.flags));
    if (code) {
        rename_code_file(*code, *filename);
        return code;
    }

    std::string source = TRY(read_source(thread, path));
    code = TRY(compile_module(thread, source, *filename));
    if (TRY(writes_bytecode(thread))) {
        header.stamp = header.flags == 0 ? stamp_of(status) : source_hash(source);
        std::string contents = TRY(cache_contents(thread, header, *code));
        unsigned mode = (status.st_mode | S_IWUSR) & 0666;
        // A folder that was named by PYCORE_LIB is CPython's own, and is left as it is.
        const std::string& foreign_lib = thread.interpreter.configuration.lib_folder;
        bool is_foreign = !foreign_lib.empty() && nearby.starts_with(foreign_lib + "/");
        if ((is_foreign || !write_cache(nearby, contents, mode)) && !fallback.empty())
            write_cache(fallback, contents, mode);
    }
    return code;
}

Result<void> write_cache_of(Thread& thread, const std::string& path, bool is_unchecked) {
    Ref<Str> filename = Str::from(thread, path);
    struct stat status;
    if (stat(path.c_str(), &status) != 0)
        return raise_os_error(thread, errno, filename);
    std::string source = TRY(read_source(thread, path));
    CacheHeader header{.flags = is_unchecked ? CacheHeader::unchecked_hash : 0,
                       .stamp = is_unchecked ? source_hash(source) : stamp_of(status)};
    std::string contents = TRY(cache_contents(thread, header, *TRY(compile_module(thread, source, *filename))));
    if (!write_cache(cache_path_of(thread, path), contents, 0666))
        return raise_os_error(thread, errno, filename);
    return {};
}

Result<Ref<Code>> compile_text(Thread& thread, std::string_view text, Str& filename, Source::Origin origin,
                               ParseMode mode) {
    return compile_source(thread, TRY(Source::decode(thread, text, origin, filename)), {.mode = mode});
}

Result<void> run_in_module(Thread& thread, Code& code, Dict& globals) {
    TRY(globals.set_default(thread, thread.name<"__builtins__">(), builtins_namespace(thread)));
    TRY(audit(thread, "exec", {code}));
    TRY(code.unpack(thread));
    TRY(globals.reserve(thread, globals.length() + code.names->length() * 3 / 4));  // It defines most of its names.
    TRY(run_code(thread, code, globals, globals));
    return {};
}

Result<void> run_file(Thread& thread, const std::string& path, Dict& globals) {
    return run_script(thread, path, TRY(read_source(thread, path)), globals);
}

Result<void> run_script(Thread& thread, const std::string& path, std::string_view contents, Dict& globals) {
    if (!CacheHeader::of(contents)) {
        if (path.ends_with(".pyc"))
            return thread.raise(Exc::RuntimeError, "Bad magic number in .pyc file");
        Ref<Code> code = TRY(compile_text(thread, contents, *Str::from(thread, path), Source::Origin::Script));
        return run_in_module(thread, *code, globals);
    }
    Owned code = TRY(unmarshal(thread, contents.substr(sizeof(CacheHeader))));
    if (!code.is<Code>())
        return thread.raise(Exc::RuntimeError, "Bad code object in .pyc file");
    return run_in_module(thread, code.as<Code>(), globals);
}

}  // namespace pycore

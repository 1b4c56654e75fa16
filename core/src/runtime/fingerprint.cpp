#include "runtime/fingerprint.h"

#include <elf.h>
#include <fcntl.h>
#include <unistd.h>

#include <cstring>

#include "pycore/files.h"

namespace pycore {
namespace {

uint64_t mix(uint64_t state, uint64_t word) {
    auto product = static_cast<unsigned __int128>(state ^ word ^ 0xa0761d6478bd642f) * 0x9e3779b97f4a7c15;
    return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

// The first page of a file, where linkers put the program headers and the notes.
class LibraryHead {
public:
    explicit LibraryHead(const std::string& path) : descriptor_{open(path.c_str(), O_RDONLY | O_CLOEXEC)} {
        ssize_t count = descriptor_ < 0 ? 0 : ::read(descriptor_, bytes_, sizeof bytes_);
        length_ = count < 0 ? 0 : count;
        if (!load(0, header_) || std::memcmp(header_.e_ident, ELFMAG, SELFMAG) != 0)
            header_ = {};
    }
    LibraryHead(const LibraryHead&) = delete;
    ~LibraryHead() {
        if (descriptor_ >= 0)
            close(descriptor_);
    }

    std::string_view build_id() const {
        Elf64_Phdr segment;
        for (size_t position = 0; load_segment(position, segment); ++position) {
            if (segment.p_type != PT_NOTE)
                continue;
            Elf64_Nhdr note;
            for (size_t at = segment.p_offset; at < segment.p_offset + segment.p_filesz && load(at, note);) {
                size_t contents = at + sizeof note + padded(note.n_namesz);
                if (note.n_type == NT_GNU_BUILD_ID && contents + note.n_descsz <= length_)
                    return {bytes_ + contents, note.n_descsz};
                at = contents + padded(note.n_descsz);
            }
        }
        return {};
    }

    bool is_truncated() const {
        auto file_size = static_cast<size_t>(lseek(descriptor_, 0, SEEK_END));
        Elf64_Phdr segment;
        for (size_t position = 0; load_segment(position, segment); ++position) {
            if (segment.p_offset + segment.p_filesz > file_size)
                return true;
        }
        return false;
    }

private:
    static size_t padded(size_t size) { return (size + 3) & ~size_t{3}; }

    template <class T>
    bool load(size_t offset, T& into) const {
        return offset <= length_ && length_ - offset >= sizeof into && std::memcpy(&into, bytes_ + offset, sizeof into);
    }
    bool load_segment(size_t position, Elf64_Phdr& segment) const {
        return position < header_.e_phnum && load(header_.e_phoff + position * sizeof segment, segment);
    }

    int descriptor_;
    size_t length_ = 0;
    Elf64_Ehdr header_{};
    char bytes_[4096];
};

}  // namespace

uint64_t stable_hash(std::string_view bytes, uint64_t seed) {
    uint64_t state = mix(seed, bytes.size());
    // Four chains of multiplications can run at once.
    uint64_t lanes[] = {state, state + 1, state + 2, state + 3};
    for (uint64_t words[4]; bytes.size() >= sizeof words; bytes.remove_prefix(sizeof words)) {
        std::memcpy(words, bytes.data(), sizeof words);
        for (size_t lane = 0; lane < std::size(lanes); ++lane)
            lanes[lane] = mix(lanes[lane], words[lane]);
    }
    for (uint64_t lane : lanes)
        state = mix(state, lane);
    uint64_t word = 0;
    for (; bytes.size() >= sizeof word; bytes.remove_prefix(sizeof word)) {
        std::memcpy(&word, bytes.data(), sizeof word);
        state = mix(state, word);
    }
    word = 0;
    bytes.copy(reinterpret_cast<char*>(&word), bytes.size());
    return mix(state, word);
}

std::string build_identity(const std::string& path) {
    LibraryHead head{path};
    std::string_view id = head.build_id();
    return id.empty() ? files::read(path).value_or("") : std::string{id};
}

bool is_truncated_library(const std::string& path) { return LibraryHead{path}.is_truncated(); }

}  // namespace pycore

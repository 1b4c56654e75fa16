#include "code_memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <numeric>

namespace pycore::jit {

CodeMemory::CodeMemory(size_t limit) {
    size_t chunks = std::clamp<size_t>(limit / chunk_size, 2, (size_t{1} << 30) / chunk_size);
    void* memory = mmap(nullptr, chunks * chunk_size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory != MAP_FAILED) {
        start_ = static_cast<std::byte*>(memory);
        used_.resize(chunks);
    }
}

CodeMemory::~CodeMemory() {
    if (start_)
        munmap(start_, used_.size() * chunk_size);
}

std::span<std::byte> CodeMemory::allocate(size_t size) {
    constexpr size_t alignment = 32;
    size = (size + alignment - 1) & ~(alignment - 1);
    if (!start_ || size > chunk_size)
        return {};
    if (filled_ + size > chunk_size) {
        auto unused = std::ranges::find(used_, size_t{0});
        if (unused == used_.end())
            return {};
        current_ = unused - used_.begin();
        filled_ = 0;
    }
    used_[current_] += size;
    filled_ += size;
    return {start_ + current_ * chunk_size + filled_ - size, size};
}

void CodeMemory::free(std::span<std::byte> piece) {
    size_t chunk = (piece.data() - start_) / chunk_size;
    if ((used_[chunk] -= piece.size()) == 0)
        madvise(start_ + chunk * chunk_size, chunk_size, MADV_DONTNEED);
}

// The system calls cost more than the rest of compiling a short trace, so changes that are near each other share them.
// The last goes first: it is the new code, and the others lead to it.
bool CodeMemory::write(std::vector<Change> changes) {
    static const auto page_size = static_cast<ptrdiff_t>(sysconf(_SC_PAGESIZE));
    constexpr ptrdiff_t near = 24;
    while (!changes.empty()) {
        std::byte* anchor = changes.back().place;
        auto nearby = std::ranges::partition(
            changes, [&](const Change& each) { return std::abs(each.place - anchor) > near * page_size; });
        std::byte* first = anchor;
        std::byte* end = anchor;
        for (const Change& each : nearby) {
            first = std::min(first, each.place - (each.place - start_) % page_size);
            end = std::max(end, each.place + each.bytes.size());
        }
        if (mprotect(first, end - first, PROT_READ | PROT_WRITE) != 0)
            return false;
        for (const Change& each : nearby)
            std::memcpy(each.place, each.bytes.data(), each.bytes.size());
        if (mprotect(first, end - first, PROT_READ | PROT_EXEC) != 0)
            return false;
        changes.erase(nearby.begin(), nearby.end());
    }
    return true;
}

size_t CodeMemory::bytes_in_use() const { return std::accumulate(used_.begin(), used_.end(), size_t{0}); }

}  // namespace pycore::jit

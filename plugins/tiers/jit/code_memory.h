// Executable memory. A page is writable only while it is being written, and is not executable then.
// Only the thread that holds the interpreter's lock runs or writes code, so none can run into such a page.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace pycore::jit {

class CodeMemory {
public:
    static constexpr size_t chunk_size = size_t{256} << 10;  // Also the largest piece.

    explicit CodeMemory(size_t limit);
    CodeMemory(const CodeMemory&) = delete;
    CodeMemory& operator=(const CodeMemory&) = delete;
    ~CodeMemory();

    // Empty if there is no room. Pieces are within a 32-bit displacement of each other.
    std::span<std::byte> allocate(size_t size);
    // A chunk goes back to the system when all its pieces are free.
    void free(std::span<std::byte> piece);
    struct Change {
        std::byte* place;
        std::span<const std::byte> bytes;
    };
    // False if the system refuses.
    [[nodiscard]] bool write(std::vector<Change> changes);
    size_t bytes_in_use() const;

private:
    std::byte* start_ = nullptr;
    std::vector<size_t> used_;  // Of each chunk.
    size_t current_ = 0;
    size_t filled_ = 0;  // Of the current chunk.
};

}  // namespace pycore::jit

// bytes, bytearray and the buffer protocol.
#pragma once

#include "pycore/allocation.h"

namespace pycore {

// The bytes follow, then a zero.
struct Bytes : Object {
    static constexpr Kind builtin = Kind::Bytes;
    static bool matches(const Object& object) {
        return object.kind == Kind::Bytes || (object.kind == Kind::Str && object.shape->type->has(HoldsBytes));
    }

    static Result<Ref<Bytes>> from(Thread& thread, std::string_view bytes);
    static Result<Ref<Bytes>> uninitialized(Thread& thread, Index length);
    // Only while it is being filled in, and has one owner.
    static Result<void> resize(Thread& thread, Ref<Bytes>& bytes, Index length);

    Index length() const { return size; }
    char* data() const { return reinterpret_cast<char*>(const_cast<Bytes*>(this) + 1); }
    std::string_view view() const { return {data(), static_cast<size_t>(size)}; }
    size_t byte_size() const { return sizeof(Bytes) + size + 1; }

    Index size;
    mutable Hash cached_hash;
};

struct ByteArray : Object {
    static constexpr Kind builtin = Kind::ByteArray;

    static Result<Ref<ByteArray>> from(Thread& thread, std::string_view bytes);
    ~ByteArray();

    Index length() const { return size; }
    char* data() const { return start; }
    std::string_view view() const { return {start, static_cast<size_t>(size)}; }
    Result<void> resize(Thread& thread, Index length);  // Raises BufferError while it is exported.

    char* start = nullptr;  // Ahead of `storage` once bytes have been deleted from the front.
    Index size = 0;
    char* storage = nullptr;
    Index capacity = 0;
    Index exports = 0;
};

// The values of inspect.BufferFlags.
enum BufferFlag : int { SimpleBuffer = 0, WritableBuffer = 1, FullBuffer = 0x11c };

// A view of an object's memory, which stays in place until the view is released.
// An exporter sets `owner`, `data` and `size`, and whatever else differs from the defaults.
struct Buffer {
    Buffer() = default;
    Buffer(Buffer&& other) noexcept = default;
    Buffer& operator=(Buffer&& other) noexcept;
    ~Buffer() {
        if (owner)
            release();
    }

    // Without FullBuffer the memory is contiguous.
    static Result<Buffer> of(Thread& thread, Value exporter, int flags = SimpleBuffer);
    void release();
    std::string_view view() const { return {data, static_cast<size_t>(size)}; }

    Owned owner;
    char* data = nullptr;
    Index size = 0;  // In bytes.
    bool read_only = true;
    Index item_size = 1;
    const char* format = "B";
    int dimensions = 1;
    const Index* shape = nullptr;    // Null: one dimension of size / item_size.
    const Index* strides = nullptr;  // Null: contiguous.
    void* exporter_data = nullptr;
};

inline bool has_buffer(Thread& thread, Value value) { return type_of(thread, value).slots.get_buffer != nullptr; }

// Grows with MemoryError in place of an abort.
class BytesBuilder {
public:
    explicit BytesBuilder(Thread& thread) : thread_{thread} {}

    Result<char*> extend(size_t count);  // Room for that many more bytes.
    Result<void> append(std::string_view bytes);
    Result<void> append(char byte);
    void truncate(size_t length) { length_ = length; }
    std::string_view view() const { return bytes_ ? std::string_view{bytes_->data(), length_} : std::string_view{}; }
    Result<Ref<Bytes>> finish();

private:
    Thread& thread_;
    Ref<Bytes> bytes_;
    size_t length_ = 0;
};

}  // namespace pycore

#include "pycore/bytes.h"

#include <algorithm>
#include <cstring>

#include "pycore/short_strings.h"
#include "pycore/text_view.h"

namespace pycore {
namespace {

constexpr Index max_length = INT64_MAX - sizeof(Bytes) - 1;

// Bytes of length 0 and 1 are made once each, when first needed.
struct ShortBytes {
    Ref<Bytes> empty;
    Ref<Bytes> single[256];
};

Ref<Bytes> adopt_with_length(Object& memory, Index length) {
    auto& bytes = static_cast<Bytes&>(memory);
    bytes.size = length;
    bytes.cached_hash = -1;
    bytes.data()[length] = '\0';
    return Ref<Bytes>::adopt(&bytes);
}

// For a dialect whose strs serve as its bytes.
void note_if_ascii(Bytes& bytes) {
    if (bytes.kind == Kind::Str && ascii_prefix(bytes.view()) == bytes.view().size())
        bytes.spare |= Str::ascii_bit;
}

}  // namespace

Result<Ref<Bytes>> Bytes::uninitialized(Thread& thread, Index length) {
    if (length > max_length) [[unlikely]]
        return thread.raise(Exc::OverflowError, "byte string is too large");
    return allocate_bytes(thread, length);
}

Result<Ref<Bytes>> Bytes::from(Thread& thread, std::string_view bytes) {
    Ref<Bytes>* shared = nullptr;
    if (bytes.size() <= 1) {
        auto& known = thread.state<ShortBytes>();
        shared = bytes.empty() ? &known.empty : &known.single[static_cast<uint8_t>(bytes[0])];
        if (*shared)
            return *shared;
    }
    Ref<Bytes> copy = TRY(allocate_bytes(thread, static_cast<Index>(bytes.size())));
    copy_bytes(copy->data(), bytes.data(), bytes.size());
    note_if_ascii(*copy);
    if (shared)
        *shared = copy;
    return copy;
}

Result<void> Bytes::resize(Thread& thread, Ref<Bytes>& bytes, Index length) {
    if (length == bytes->length())
        return {};
    if (length == 0) {
        bytes = TRY(from(thread, {}));
        return {};
    }
    if (length > max_length)
        return thread.raise(Exc::MemoryError);
    if (bytes->refcount > 1) {  // One of the shared short ones.
        Ref<Bytes> copy = TRY(uninitialized(thread, length));
        bytes->view().copy(copy->data(), length);
        bytes = std::move(copy);
        return {};
    }
    Object* moved = TRY(resize_variable(thread, *bytes, bytes->byte_size(), sizeof(Bytes) + length + 1));
    bytes.leak();
    moved->spare &= ~Str::ascii_bit;
    bytes = adopt_with_length(*moved, length);
    return {};
}

Result<Ref<ByteArray>> ByteArray::from(Thread& thread, std::string_view bytes) {
    Ref<ByteArray> array = make<ByteArray>(thread);
    TRY(array->resize(thread, static_cast<Index>(bytes.size())));
    copy_bytes(array->data(), bytes.data(), bytes.size());
    return array;
}

ByteArray::~ByteArray() { free_storage(storage, capacity); }

Result<void> ByteArray::resize(Thread& thread, Index length) {
    if (length == size)
        return {};
    if (exports > 0)
        return thread.raise(Exc::BufferError, "Existing exports of data: object cannot be re-sized");
    if (length > INT64_MAX / 2)
        return thread.raise(Exc::MemoryError);
    // The capacity includes a zero after the last byte.
    bool fits = length < capacity - (start - storage);
    if (!fits || length < capacity / 4 - 16) {
        bool grows_gradually = length > size && length <= size + size / 2 + 16 && size > 0;
        Index wanted = length + 1 + (grows_gradually ? length / 4 + 8 : 0);
        bool moves_to_front = start != storage;
        Result<void*> outcome = resize_storage(thread, moves_to_front ? nullptr : storage, capacity, wanted);
        if (outcome.ok()) {
            auto* moved = static_cast<char*>(outcome.value());
            if (moves_to_front) {
                std::memcpy(moved, start, std::min(size, length));
                free_storage(storage, capacity);
            }
            start = storage = moved;
            capacity = wanted;
        } else if (!fits || !thread.catch_exception(Exc::MemoryError)) {
            return Raised{};
        }
    }
    size = length;
    start[length] = '\0';
    return {};
}

Buffer& Buffer::operator=(Buffer&& other) noexcept {
    release();
    owner = std::move(other.owner);
    data = other.data;
    size = other.size;
    read_only = other.read_only;
    item_size = other.item_size;
    format = other.format;
    dimensions = other.dimensions;
    shape = other.shape;
    strides = other.strides;
    exporter_data = other.exporter_data;
    return *this;
}

Result<Buffer> Buffer::of(Thread& thread, Value exporter, int flags) {
    auto get_buffer = type_of(thread, exporter).slots.get_buffer;
    if (!get_buffer)
        return thread.raise(Exc::TypeError, "a bytes-like object is required, not '{}'", TypeName{exporter});
    Buffer view;
    TRY(get_buffer(thread, exporter, view, flags));
    if ((flags & WritableBuffer) && view.read_only)
        return thread.raise(Exc::BufferError, "Object is not writable.");
    return view;
}

void Buffer::release() {
    if (!owner)
        return;
    Owned exporter = std::move(owner);
    if (auto release_buffer = exporter.object().shape->type->slots.release_buffer)
        release_buffer(exporter, *this);
}

Result<char*> BytesBuilder::extend(size_t count) {
    if (bytes_ && count <= static_cast<size_t>(bytes_->length()) - length_) [[likely]]
        return bytes_->data() + std::exchange(length_, length_ + count);
    if (count > static_cast<size_t>(max_length) / 2 - length_) [[unlikely]]
        return thread_.raise(Exc::MemoryError);
    auto needed = static_cast<Index>(length_ + count);
    if (!bytes_)
        bytes_ = TRY(Bytes::uninitialized(thread_, std::max<Index>(needed, 31)));
    else if (needed > bytes_->length())
        TRY(Bytes::resize(thread_, bytes_, std::max(needed, bytes_->length() * 2)));
    return bytes_->data() + std::exchange(length_, needed);
}

Result<void> BytesBuilder::append(std::string_view bytes) {
    copy_bytes(TRY(extend(bytes.size())), bytes.data(), bytes.size());
    return {};
}

Result<void> BytesBuilder::append(char byte) {
    bool has_room = bytes_ && length_ < static_cast<size_t>(bytes_->length());
    *(has_room ? bytes_->data() + length_++ : TRY(extend(1))) = byte;
    return {};
}

Result<Ref<Bytes>> BytesBuilder::finish() {
    if (length_ <= 1)
        bytes_ = TRY(Bytes::from(thread_, view()));
    else
        TRY(Bytes::resize(thread_, bytes_, static_cast<Index>(length_)));
    note_if_ascii(*bytes_);
    length_ = 0;
    return std::move(bytes_);
}

}  // namespace pycore

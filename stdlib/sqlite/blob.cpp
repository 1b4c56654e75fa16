// Blob: one stored BLOB, as a file of fixed length.
#include <climits>
#include <cstdio>

#include "sqlite.h"

namespace pycore::sqlite {
namespace {

struct Blob : Object {
    static constexpr const TypeSpec& spec = blob_spec;
    void trace(Tracer& tracer) { tracer(connection, database); }

    Ref<Connection> connection;
    Ref<Database> database;
    sqlite3_blob* handle = nullptr;
    int size = 0;
    int offset = 0;
};

Result<void> check_usable(Thread& thread, const Blob& self) {
    TRY(self.connection->usable(thread));
    if (!self.handle || !self.database->is_open)
        return raise(thread, Error::ProgrammingError, "Cannot operate on a closed blob.");
    return {};
}

Result<void> release_handle(Thread& thread, Value blob) {
    auto& self = blob.as<Blob>();
    Use use{thread, *self.database};
    std::erase(self.database->blobs, &self.handle);
    sqlite3_blob* handle = std::exchange(self.handle, nullptr);
    (LibraryCall{thread}, sqlite3_blob_close(handle));
    return {};
}

// `transfer` is sqlite3_blob_read or sqlite3_blob_write.
template <class Transfer>
Result<void> access(Thread& thread, Blob& self, Transfer transfer, char* data, Index count, Index offset) {
    Use use{thread, *self.database};
    TRY(check_usable(thread, self));
    int code = (LibraryCall{thread}, transfer(self.handle, data, static_cast<int>(count), static_cast<int>(offset)));
    return check(thread, use.handle(), code);
}

Result<Ref<Bytes>> read_at(Thread& thread, Blob& self, Index count, Index offset) {
    Ref<Bytes> bytes = TRY(Bytes::uninitialized(thread, count));
    if (count > 0)
        TRY(access(thread, self, sqlite3_blob_read, bytes->data(), count, offset));
    return bytes;
}

Result<Ref<Bytes>> read(Thread& thread, Blob& self, int wanted) {
    TRY(check_usable(thread, self));
    int offset = self.offset;
    int count = wanted < 0 ? self.size - offset : std::min(wanted, self.size - offset);
    Ref<Bytes> bytes = TRY(read_at(thread, self, count, offset));
    self.offset = offset + count;
    return bytes;
}

Result<void> write(Thread& thread, Blob& self, const Buffer& data) {
    TRY(check_usable(thread, self));
    int offset = self.offset;
    if (data.size > self.size - offset)
        return thread.raise(Exc::ValueError, "data longer than blob length");
    TRY(access(thread, self, sqlite3_blob_write, data.data, data.size, offset));
    self.offset = offset + static_cast<int>(data.size);
    return {};
}

Result<void> seek(Thread& thread, Blob& self, int offset, int origin) {
    TRY(check_usable(thread, self));
    if (origin != SEEK_SET && origin != SEEK_CUR && origin != SEEK_END)
        return thread.raise(Exc::ValueError, "'origin' should be os.SEEK_SET, os.SEEK_CUR, or os.SEEK_END");
    Index target = Index{offset} + (origin == SEEK_SET ? 0 : origin == SEEK_CUR ? self.offset : self.size);
    if (target > INT_MAX)
        return thread.raise(Exc::OverflowError, "seek offset results in overflow");
    if (target < 0 || target > self.size)
        return thread.raise(Exc::ValueError, "offset out of blob range");
    self.offset = static_cast<int>(target);
    return {};
}

Result<int> tell(Thread& thread, Blob& self) {
    TRY(check_usable(thread, self));
    return self.offset;
}

Result<void> close(Thread& thread, Blob& self) {
    TRY(self.connection->usable(thread));
    return release_handle(thread, self);
}

Result<Owned> enter(Thread& thread, Blob& self) {
    TRY(check_usable(thread, self));
    return self;
}

Result<bool> leave(Thread& thread, Blob& self, Value, Value, Value) {
    TRY(check_usable(thread, self));
    TRY(release_handle(thread, self));
    return false;
}

Result<Index> position_of(Thread& thread, const Blob& self, Value key) {
    if (!has_index(thread, key))
        return thread.raise(Exc::TypeError, "Blob indices must be integers");
    Index position = TRY(to_index(thread, key, Exc::IndexError));
    if (position < -Index{self.size} || position >= self.size)
        return thread.raise(Exc::IndexError, "Blob index out of range");
    return position < 0 ? position + self.size : position;
}

// The bytes that a slice selects, and the stretch of the blob that holds them.
struct Selection {
    static Result<Selection> of(Thread& thread, const Blob& self, const Slice& slice) {
        SliceBounds bounds = TRY(slice.bounds(thread));
        Index count = bounds.clip(self.size);
        Index reach = count > 0 ? (count - 1) * bounds.step : 0;
        return Selection{count, bounds.step, bounds.start + std::min<Index>(reach, 0),
                         count > 0 ? std::abs(reach) + 1 : 0};
    }
    Index place(Index item) const { return (step < 0 ? span - 1 : 0) + item * step; }

    Index count;
    Index step;
    Index offset;
    Index span;
};

Result<Owned> blob_item(Thread& thread, Value blob, Value key) {
    auto& self = blob.as<Blob>();
    TRY(check_usable(thread, self));
    if (!key.is<Slice>()) {
        char byte;
        TRY(access(thread, self, sqlite3_blob_read, &byte, 1, TRY(position_of(thread, self, key))));
        return Value::small_int(static_cast<uint8_t>(byte));
    }
    Selection selection = TRY(Selection::of(thread, self, key.as<Slice>()));
    Ref<Bytes> stretch = TRY(read_at(thread, self, selection.span, selection.offset));
    if (selection.step == 1)
        return stretch;
    Ref<Bytes> chosen = TRY(Bytes::uninitialized(thread, selection.count));
    for (Index item = 0; item < selection.count; ++item)
        chosen->data()[item] = stretch->data()[selection.place(item)];
    return chosen;
}

Result<void> assign_slice(Thread& thread, Blob& self, const Slice& slice, Value value) {
    Selection selection = TRY(Selection::of(thread, self, slice));
    if (selection.count == 0)
        return {};
    Buffer data = TRY(Buffer::of(thread, value));
    if (data.size != selection.count)
        return thread.raise(Exc::IndexError, "Blob slice assignment is wrong size");
    if (selection.step == 1 || selection.count == 1)
        return access(thread, self, sqlite3_blob_write, data.data, data.size, selection.offset);
    Ref<Bytes> stretch = TRY(read_at(thread, self, selection.span, selection.offset));
    for (Index item = 0; item < selection.count; ++item)
        stretch->data()[selection.place(item)] = data.data[item];
    return access(thread, self, sqlite3_blob_write, stretch->data(), selection.span, selection.offset);
}

Result<void> assign_item(Thread& thread, Value blob, Value key, Value value) {
    auto& self = blob.as<Blob>();
    TRY(check_usable(thread, self));
    if (!value && (key.is<Slice>() || has_index(thread, key)))
        return thread.raise(Exc::TypeError, "Blob doesn't support {} deletion", key.is<Slice>() ? "slice" : "item");
    if (key.is<Slice>())
        return assign_slice(thread, self, key.as<Slice>(), value);
    if (has_index(thread, key) && !is_int(value))
        return thread.raise(Exc::TypeError, "'{}' object cannot be interpreted as an integer", TypeName{value});
    Index position = TRY(position_of(thread, self, key));
    uint64_t number;
    if (!int_fits(value, number) || number > UINT8_MAX)
        return thread.raise(Exc::ValueError, "byte must be in range(0, 256)");
    auto byte = static_cast<char>(number);
    return access(thread, self, sqlite3_blob_write, &byte, 1, position);
}

void blob_slots(Slots& slots) {
    slots.finalize = release_handle;
    slots.get_item = blob_item;
    slots.set_item = assign_item;
    slots.length = [](Thread& thread, Value self) -> Result<Index> {
        TRY(check_usable(thread, self.as<Blob>()));
        return self.as<Blob>().size;
    };
}

constexpr MethodDef methods[] = {
    method<"read(self, length=-1, /)", read>("Reads that many bytes, or up to the end."),
    method<"write(self, data, /)", write>("Overwrites bytes. The blob cannot grow."),
    method<"seek(self, offset, origin=0, /)", seek>("Moves the position."),
    method<"tell(self, /)", tell>("Gives the position."),
    method<"close(self, /)", close>("Makes it unusable."),
    method<"__enter__(self, /)", enter>("Gives the blob."),
    method<"__exit__(self, type, val, tb, /)", leave>("Closes the blob."),
};

}  // namespace

constinit const TypeSpec blob_spec{.name = "sqlite3.Blob",
                                   .doc = "One stored BLOB, as a file of fixed length.",
                                   .layout = &layout_of<Blob>,
                                   .flags = WeaklyReferenceable | IsMapping,
                                   .methods = methods,
                                   .slots = blob_slots};

Result<Owned> open_blob(Thread& thread, Connection& self, const std::string& table, const std::string& column,
                        int64_t row, bool is_read_only, const std::string& name) {
    Use use{thread, *TRY(self.usable(thread))};
    sqlite3_blob* handle = nullptr;
    int code = (LibraryCall{thread}, sqlite3_blob_open(use.handle(), name.c_str(), table.c_str(), column.c_str(), row,
                                                       !is_read_only, &handle));
    TRY(check(thread, use.handle(), code));
    Ref<Blob> blob = make<Blob>(thread);
    blob->connection = self;
    blob->database = use.database();
    blob->handle = handle;
    blob->size = sqlite3_blob_bytes(handle);
    use.database().blobs.push_back(&blob->handle);
    return blob;
}

}  // namespace pycore::sqlite

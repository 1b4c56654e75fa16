#include "binary.h"

#include <array>
#include <numeric>

#include "../formatting/formatting.h"
#include "pycore/codecs.h"
#include "pycore/hex.h"
#include "pycore/interpreter.h"
#include "strided.h"

namespace pycore::builtins {
namespace {

// Keeps a bytearray from being resized while Python code may run.
struct Pinned {
    explicit Pinned(Value binary) : bytes{bytes_of(binary)}, array{binary.as_if<ByteArray>()} {
        if (array)
            ++array->exports;
    }
    Pinned(const Pinned&) = delete;
    Pinned& operator=(const Pinned&) = delete;
    ~Pinned() {
        if (array)
            --array->exports;
    }

    std::string_view bytes;
    ByteArray* array;
};

Result<Ref<Bytes>> zeros(Thread& thread, Kind maker, Index count) {
    if (count < 0)
        return thread.raise(Exc::ValueError, "negative count");
    if (count == 0)
        return Bytes::from(thread, {});
    if (maker == Kind::ByteArray)
        TRY(check_allocation(thread, count));
    Ref<Bytes> bytes = TRY(Bytes::uninitialized(thread, count));
    std::memset(bytes->data(), 0, count);
    return bytes;
}

Result<Owned> compare_binary(Thread& thread, Value self, Value other, CompareOp op) {
    bool is_equality = op == CompareOp::Equal || op == CompareOp::NotEqual;
    auto answer = [&](std::string_view theirs) {
        std::string_view ours = bytes_of(self);
        return Value::boolean(is_equality ? (ours == theirs) == (op == CompareOp::Equal)
                                          : holds(op, ours.compare(theirs), 0));
    };
    if (other.is<Bytes>())
        return answer(other.as<Bytes>().view());
    if (self.is<ByteArray>() && other.is_exact<ByteArray>())
        return answer(other.as<ByteArray>().view());
    if (self.is<ByteArray>() && has_buffer(thread, other)) {
        Result<Buffer> theirs = Buffer::of(thread, other);
        if (theirs.ok())
            return answer(theirs.value().view());
        thread.take_exception();
    } else if (is_equality && other.is<Str>()) {
        TRY(warn_of_bytes(thread, self.is<Bytes>() ? "Comparison between bytes and string"
                                                   : "Comparison between bytearray and string"));
    } else if (is_equality && is_int(other) && self.is<Bytes>()) {
        TRY(warn_of_bytes(thread, "Comparison between bytes and int"));
    }
    return NotImplemented;
}

Result<Owned> concat_binary(Thread& thread, Value self, Value other) {
    if (self.has_exact_kind(Kind::Bytes) && other.has_exact_kind(Kind::Bytes)) {
        const Bytes& head = self.as<Bytes>();
        const Bytes& tail = other.as<Bytes>();
        if (head.length() == 0 || tail.length() == 0)
            return tail.length() == 0 ? self : other;
        Ref<Bytes> joined = TRY(Bytes::uninitialized(thread, head.length() + tail.length()));
        copy_bytes(joined->data(), head.data(), head.length());
        copy_bytes(joined->data() + head.length(), tail.data(), tail.length());
        return joined;
    }
    Operand operand;
    TextView tail = TRY(read_addend(thread, operand, self, other));
    TextView head = bytes_of(self);
    if (tail.length == 0)
        return copy_of(thread, self);
    if (head.length == 0 && self.is<Bytes>() && other.is_exact<Bytes>())
        return other;
    Draft draft = TRY(Draft::like(thread, self, head.length + tail.length, 0xff));
    draft.write(head);
    draft.write(tail);
    return draft.finish();
}

// Empty unless every part is plain bytes or a plain bytearray.
Result<Owned> join_plainly(Thread& thread, Value self, Values parts) {
    TextView separator = bytes_of(self);
    Index length = -separator.length;
    for (Value part : parts) {
        if ((!part.has_exact_kind(Kind::Bytes) && !part.is_exact<ByteArray>()) ||
            __builtin_add_overflow(length, separator.length + std::ssize(bytes_of(part)), &length))
            return Owned{};
    }
    if (length <= 1 || is_text(self))
        return Owned{};
    Draft draft = TRY(Draft::like(thread, self, length, 0xff));
    draft.write(bytes_of(parts.front()));
    for (Value part : parts.subspan(1)) {
        draft.write(separator);
        draft.write(bytes_of(part));
    }
    return draft.finish();
}

Result<Ref<Str>> binary_to_str(Thread& thread, Value self) {
    TRY(warn_of_bytes(thread, self.is<Bytes>() ? "str() on a bytes instance" : "str() on a bytearray instance"));
    return thread.type(self.object().kind).slots.repr(thread, self);
}

}  // namespace

Result<void> warn_of_bytes(Thread& thread, std::string_view message) {
    if (thread.interpreter.options().bytes_warning == 0)
        return {};
    return warn(thread, Exc::BytesWarning, message);
}

Result<Ref<Bytes>> pack_small_ints(Thread& thread, Value source) {
    Values items = source.is_exact<List>() || source.is_exact<Tuple>() ? items_of(source) : Values{};
    if (items.empty())
        return nullptr;
    Ref<Bytes> bytes = TRY(allocate_bytes(thread, static_cast<Index>(items.size())));
    for (char* out = bytes->data(); Value item : items) {
        if (!item.is_small_int() || static_cast<uint64_t>(item.as_small_int()) > 255)
            return nullptr;
        *out++ = static_cast<char>(item.as_small_int());
    }
    return bytes;
}

Result<Ref<Bytes>> bytes_from_items(Thread& thread, Value source, const char* complaint, const char* item_name) {
    if (source.is_exact<Bytes>())
        return source.as<Bytes>();
    if (Ref<Bytes> bytes = TRY(pack_small_ints(thread, source)))
        return bytes;
    if (has_buffer(thread, source))
        return gather(thread, TRY(Buffer::of(thread, source, FullBuffer)));
    Result<Owned> iterable = is_unicode_text(source) ? Owned{} : get_iterator(thread, source);
    if (iterable.failed() ? thread.catch_exception(Exc::TypeError) : !iterable.value())
        return thread.raise(Exc::TypeError, complaint, TypeName{source});
    Owned iterator = TRY(std::move(iterable));
    BytesBuilder bytes{thread};
    while (Owned item = TRY(next_item(thread, iterator))) {
        TRY(bytes.append(static_cast<char>(TRY(to_byte(thread, item, item_name)))));
        TRY(thread.poll());
    }
    return bytes.finish();
}

Result<Ref<Bytes>> bytes_from_arguments(Thread& thread, Kind maker, Value source, const Argument& encoding,
                                        const Argument& errors) {
    if (encoding.value || errors.value) {
        CodecChoice codec;
        TRY(codec.read(thread, encoding, errors));
        if (!source.is<Str>())
            return thread.raise(Exc::TypeError, "{} without a string argument", encoding.value ? "encoding" : "errors");
        if (encoding.value)
            return encode(thread, source.as<Str>(), codec.encoding, codec.errors);
    }
    if (!source)
        return Bytes::from(thread, {});
    if (source.is_exact<Bytes>())
        return source.as<Bytes>();
    if (maker == Kind::Bytes && !errors.value && !source.is_small_int()) {
        if (Owned special = TRY(find_special(thread, source, thread.name<"__bytes__">()))) {
            Owned bytes = TRY(call(thread, special));
            if (!bytes.is<Bytes>())
                return thread.raise(Exc::TypeError, "__bytes__ returned non-bytes (type {})", TypeName{bytes});
            return std::move(bytes).cast<Bytes>();
        }
    }
    if (is_unicode_text(source))
        return thread.raise(Exc::TypeError, "string argument without an encoding");
    if (has_index(thread, source)) {
        Result<Index> count = to_index(thread, source);
        if (count.ok() || !thread.catch_exception(Exc::TypeError))
            return zeros(thread, maker, TRY(count));
    }
    return maker == Kind::Bytes ? bytes_from_items(thread, source, "cannot convert '{}' object to bytes", "bytes")
                                : bytes_from_items(thread, source, "cannot convert '{}' object to bytearray", "byte");
}

void fill_binary_slots(Slots& slots) {
    fill_shared_slots(slots);
    slots.str = binary_to_str;
    slots.compare = compare_binary;
    slots.concat = concat_binary;
    slots.set_both(BinaryOp::Modulo, bytes_percent);
}

Result<Owned> join_bytes(Thread& thread, Value self, Value iterable) {
    Pinned separator{self};
    Owned parts = TRY(parts_to_join(thread, iterable));
    size_t count = items_of(parts).size();
    if (count == 1 && self.is<Bytes>() && items_of(parts)[0].is_exact<Bytes>())
        return items_of(parts)[0];
    if (Owned plain = TRY(join_plainly(thread, self, items_of(parts))))
        return plain;
    BytesBuilder joined{thread};
    for (size_t position = 0; position < count; ++position) {
        if (position > 0)
            TRY(joined.append(separator.bytes));
        {
            Owned part = items_of(parts)[position];
            Operand operand;
            Result<TextView> bytes = operand.read_bytes(thread, part);
            if (bytes.failed()) {
                thread.take_exception();
                return thread.raise(Exc::TypeError, "sequence item {}: expected a bytes-like object, {} found",
                                    position, TypeName{part});
            }
            TextWriter{TRY(joined.extend(bytes.value().length)), 1}.write(bytes.value());
        }
        if (items_of(parts).size() != count)
            return thread.raise(Exc::RuntimeError, "sequence changed size during iteration");
    }
    if (self.is<Bytes>())
        return joined.finish();
    return ByteArray::from(thread, joined.view());
}

Result<Ref<Str>> decode_bytes(Thread& thread, Value self, const Argument& encoding, const Argument& errors) {
    CodecChoice codec;
    TRY(codec.read(thread, encoding, errors));
    return decode(thread, Pinned{self}.bytes, codec.encoding, codec.errors);
}

Result<Ref<Str>> bytes_to_hex(Thread& thread, Value self, Value separator, int group_size) {
    HexGrouping grouping = TRY(HexGrouping::of(thread, separator, group_size));
    return to_hex(thread, bytes_of(self), grouping);
}

Result<Owned> bytes_from_hex(Thread& thread, Type& type, const Str& text) {
    auto reject = [&](Index position) {
        return thread.raise(Exc::ValueError, "non-hexadecimal number found in fromhex() arg at position {}", position);
    };
    for (Index position = 0; !text.is_ascii(); ++position) {
        if (text[position] >= 0x80)
            return reject(position);
    }
    static constexpr auto values = [] {
        std::array<int8_t, 128> table;
        for (CodePoint digit = 0; digit < table.size(); ++digit)
            table[digit] = static_cast<int8_t>(hex_digit_value(digit));
        return table;
    }();
    BytesBuilder bytes{thread};
    char* start = TRY(bytes.extend(text.length() / 2));
    char* out = start;
    const uint8_t* digits = text.data();
    for (Index position = 0, length = text.length(); position < length; ++position) {
        int8_t high = values[digits[position]];
        if (high < 0 && (traits_in(false, digits[position]) & unicode::Space))
            continue;
        int8_t low = high < 0 ? high : values[digits[++position]];  // At the end, this reads the terminating zero.
        if (low < 0)
            return reject(position);
        *out++ = static_cast<char>(high << 4 | low);
    }
    bytes.truncate(out - start);
    Owned plain =
        type.instance_kind == Kind::Bytes ? Owned{TRY(bytes.finish())} : TRY(ByteArray::from(thread, bytes.view()));
    if (&type == &type_of(thread, plain))
        return plain;
    return call(thread, type, plain);
}

Result<Owned> translate_bytes(Thread& thread, Value self, Value table, Value dropped) {
    Operand table_operand, dropped_operand;
    TextView mapping = table.is_none() ? TextView{} : TRY(table_operand.read_bytes(thread, table));
    if (!table.is_none() && mapping.length != 256)
        return thread.raise(Exc::ValueError, "translation table must be 256 characters long");
    TextView unwanted = TRY(dropped_operand.read_bytes(thread, dropped));
    std::array<bool, 256> is_dropped{};
    for (Index position = 0; position < unwanted.length; ++position)
        is_dropped[unwanted.data[position]] = true;

    std::string_view bytes = bytes_of(self);
    Index length = static_cast<Index>(bytes.size());
    if (unwanted.length > 0)
        length -= std::count_if(bytes.begin(), bytes.end(), [&](uint8_t byte) { return is_dropped[byte]; });
    Draft draft = TRY(Draft::like(thread, self, length, 0xff));
    uint8_t* out = draft.at;
    const uint8_t* image = mapping.data;
    if (image && unwanted.length == 0) {
#pragma clang loop unroll_count(4)
        for (uint8_t byte : bytes)
            *out++ = image[byte];
    } else {
        for (uint8_t byte : bytes) {
            if (!is_dropped[byte])
                *out++ = image ? image[byte] : byte;
        }
    }
    if (self.is_exact<Bytes>() && bytes_of(draft.string) == bytes)
        return self;
    return draft.finish();
}

Result<Ref<Bytes>> make_byte_table(Thread& thread, const Buffer& from, const Buffer& to) {
    if (from.size != to.size)
        return thread.raise(Exc::ValueError, "maketrans arguments must have same length");
    Ref<Bytes> table = TRY(Bytes::uninitialized(thread, 256));
    std::iota(table->data(), table->data() + 256, 0);
    for (Index position = 0; position < from.size; ++position)
        table->data()[static_cast<uint8_t>(from.data[position])] = to.data[position];
    return table;
}

}  // namespace pycore::builtins

#include "text/utf8.h"

#include <algorithm>

#include "pycore/codec_support.h"
#include "pycore/short_strings.h"
#include "pycore/unicode.h"

namespace pycore {
namespace {

// The size of the sequence that a byte above ASCII begins, or 0 if it begins none.
constexpr size_t sequence_size(uint8_t lead) {
    return lead < 0xc2 ? 0 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : lead < 0xf5 ? 4 : 0;
}

// How many of the first `limit` bytes of a sequence are right. The second byte's range rules out overlong forms,
// surrogates, and what lies beyond Unicode.
PYCORE_INLINE size_t valid_bytes(const uint8_t* sequence, size_t limit) {
    uint8_t lead = sequence[0];
    uint8_t lowest = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    uint8_t highest = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    if (limit < 2 || sequence[1] < lowest || sequence[1] > highest)
        return 1;
    size_t count = 2;
    while (count < limit && (sequence[count] & 0xc0) == 0x80)
        ++count;
    return count;
}

// Deals with the malformed sequence that the decoder has reached. Gives false if more input could complete it.
Result<bool> pass_malformed(Decoding& decoding, bool is_final) {
    size_t start = decoding.position;
    size_t size = sequence_size(decoding.peek());
    if (size == 0) {
        TRY(decoding.recover(start, start + 1, "invalid start byte"));
        return true;
    }
    size_t present = std::min(size, decoding.remaining());
    size_t valid = valid_bytes(reinterpret_cast<const uint8_t*>(decoding.input.data()) + start, present);
    // "surrogatepass" needs to see all three bytes of a surrogate.
    bool begins_surrogate = present == 2 && decoding.peek() == 0xed && (decoding.peek(1) & 0xe0) == 0xa0;
    if (!is_final && (valid == present || begins_surrogate))
        return false;
    TRY(decoding.recover(start, start + valid,
                         valid == present ? "unexpected end of data" : "invalid continuation byte"));
    return true;
}

// The first position from `start` on that holds a surrogate, or that does not.
Index find_surrogate(TextView text, Index start, bool wanted) {
    if (text.width == 1)
        return wanted ? text.length : start;
    return text.visit([&](const auto* units) {
        while (start < text.length && unicode::is_surrogate(units[start]) != wanted)
            ++start;
        return start;
    });
}

bool has_surrogate(const Str& text) {
    return text.width() > 1 && text.visit([]<class Unit>(std::span<const Unit> units) {
        Unit found = 0;
#pragma clang loop vectorize(enable)
        for (Unit unit : units)
            found |= unicode::is_surrogate(unit);
        return found != 0;
    });
}

template <class Emit>
PYCORE_INLINE void for_each_code_point(std::string_view well_formed, Emit emit) {
    const auto* at = reinterpret_cast<const uint8_t*>(well_formed.data());
    for (const uint8_t* end = at + well_formed.size(); at < end;) {
        CodePoint lead = *at;
        auto tail = [&](int position) -> CodePoint { return at[position] & 0x3f; };
        if (lead < 0x80) {
            emit(lead);
            at += 1;
        } else if (lead < 0xe0) {
            emit((lead & 0x1f) << 6 | tail(1));
            at += 2;
        } else if (lead < 0xf0) {
            emit((lead & 0x0f) << 12 | tail(1) << 6 | tail(2));
            at += 3;
        } else {
            emit((lead & 0x07) << 18 | tail(1) << 12 | tail(2) << 6 | tail(3));
            at += 4;
        }
    }
}

// Checks as it reads. Gives false at a malformed sequence.
template <class Unit>
bool read_checked(const uint8_t* at, const uint8_t* end, Unit* __restrict out) {
    while (at < end) {
        CodePoint lead = *at;
        // Above 0x3f unless it is a continuation byte.
        auto tail = [&](int position) -> CodePoint { return at[position] ^ 0x80; };
        CodePoint code_point = lead;
        if (lead < 0x80) {
            at += 1;
        } else if (lead < 0xe0) {
            if (lead < 0xc2 || end - at < 2 || tail(1) > 0x3f) [[unlikely]]
                return false;
            code_point = (lead & 0x1f) << 6 | tail(1);
            at += 2;
        } else if (sizeof(Unit) < 4 || lead < 0xf0) {
            if (end - at < 3) [[unlikely]]
                return false;
            code_point = (lead & 0x0f) << 12 | tail(1) << 6 | tail(2);
            if ((tail(1) | tail(2)) > 0x3f || code_point < 0x800 || unicode::is_surrogate(code_point)) [[unlikely]]
                return false;
            at += 3;
        } else {
            if (end - at < 4 || lead > 0xf4 || valid_bytes(at, 4) != 4) [[unlikely]]
                return false;
            code_point = (lead & 0x07) << 18 | tail(1) << 12 | tail(2) << 6 | tail(3);
            at += 4;
        }
        *out++ = static_cast<Unit>(code_point);
    }
    return true;
}

constexpr CodePoint ceiling_for(uint8_t highest_lead) {
    return highest_lead < 0x80 ? 0x7f : highest_lead < 0xc4 ? 0xff : highest_lead < 0xf0 ? 0xffff : 0x10ffff;
}

// Sizes the string as if the bytes were well formed, which takes no branches, and so reads the sequences only once.
// Null if they are not. There must be too many for a string of one character.
Result<Ref<Str>> decode_if_well_formed(Thread& thread, std::string_view bytes) {
    size_t ascii_size = ascii_prefix(bytes);
    if (ascii_size == bytes.size())
        return make_ascii_str(thread, bytes.data(), std::ssize(bytes));
    std::span rest{reinterpret_cast<const uint8_t*>(bytes.data()) + ascii_size, bytes.size() - ascii_size};
    constexpr size_t batch = 224;  // So that a byte can count them.
    Index length = std::ssize(bytes);
    uint8_t highest = 0;
    for (size_t start = 0; start < rest.size(); start += batch) {
        uint8_t tail_bytes = 0;
        for (uint8_t byte : rest.subspan(start, std::min(batch, rest.size() - start))) {
            tail_bytes += (byte & 0xc0) == 0x80;
            highest = byte > highest ? byte : highest;
        }
        length -= tail_bytes;
    }
    Ref<Str> text = TRY(Str::uninitialized(thread, length, ceiling_for(highest)));
    bool is_well_formed = text->visit([&]<class Unit>(std::span<const Unit>) {
        return read_checked(rest.data(), rest.data() + rest.size(),
                            std::copy_n(bytes.data(), ascii_size, text->data<Unit>()));
    });
    return is_well_formed ? text : nullptr;
}

// Leaves out a last sequence that more input could complete.
std::string_view without_unfinished(std::string_view bytes) {
    for (size_t present = 1; present <= std::min<size_t>(3, bytes.size()); ++present) {
        const auto* sequence = reinterpret_cast<const uint8_t*>(bytes.data()) + bytes.size() - present;
        if (sequence_size(*sequence) > present && valid_bytes(sequence, present) == present)
            return bytes.substr(0, bytes.size() - present);
    }
    return bytes;
}

}  // namespace

Utf8Run measure_utf8(std::string_view bytes) {
    const auto* data = reinterpret_cast<const uint8_t*>(bytes.data());
    size_t position = ascii_prefix(bytes);
    size_t tail_bytes = 0;
    uint8_t highest_lead = 0;
    while (position < bytes.size()) {
        uint8_t lead = data[position];
        if (lead < 0x80) {
            ++position;
            continue;
        }
        // A branch for each size, so that the next position does not wait for the lead.
        auto take = [&](size_t size) {
            bool is_whole = size <= bytes.size() - position && valid_bytes(data + position, size) == size;
            if (is_whole) [[likely]] {
                position += size;
                tail_bytes += size - 1;
            }
            return is_whole;
        };
        if (!(lead < 0xe0 ? lead >= 0xc2 && take(2) : lead < 0xf0 ? take(3) : lead < 0xf5 && take(4)))
            break;
        highest_lead = std::max(highest_lead, lead);
    }
    return {position, static_cast<Index>(position - tail_bytes), ceiling_for(highest_lead)};
}

void read_utf8(std::string_view well_formed, TextWriter writer) {
    size_t ascii_size = ascii_prefix(well_formed);
    writer.write(well_formed.substr(0, ascii_size));
    for_each_code_point(well_formed.substr(ascii_size), [&](CodePoint code_point) { writer.write(code_point); });
}

Result<Ref<Str>> str_from_run(Thread& thread, std::string_view bytes, const Utf8Run& run) {
    if (run.ceiling == 0x7f)
        return make_ascii_str(thread, bytes.data(), run.length);
    if (run.length == 1) {
        CodePoint only = 0;
        read_utf8(bytes.substr(0, run.size), TextWriter{&only, sizeof(only)});
        return Str::from_code_point(thread, only);
    }
    Ref<Str> text = TRY(Str::uninitialized(thread, run.length, run.ceiling));
    if (text->width() == 2) {
        auto* out = text->data<uint16_t>();
        for_each_code_point(bytes.substr(0, run.size), [&](CodePoint unit) { *out++ = static_cast<uint16_t>(unit); });
    } else {
        read_utf8(bytes.substr(0, run.size), TextWriter{*text});
    }
    return text;
}

size_t utf8_size(TextView text) {
    if (text.is_ascii)
        return text.length;
    return text.visit([&]<class Unit>(const Unit* units) {
        // Counting in units as narrow as the text's puts the most in a vector.
        constexpr Index batch = 112;
        size_t size = text.length;
        for (Index start = 0; start < text.length; start += batch) {
            Unit extra = 0;
#pragma clang loop vectorize(enable)
            for (CodePoint code_point : std::span{units + start, units + std::min(start + batch, text.length)})
                extra += (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
            size += extra;
        }
        return size;
    });
}

char* write_utf8(char* out, TextView text) {
    return text.visit([&](const auto* units) {
        char* at = out;
        for (CodePoint code_point : std::span{units, units + text.length})
            at = write_utf8(at, code_point);
        return at;
    });
}

Result<Ref<Str>> decode_utf8(Thread& thread, std::string_view bytes, std::string_view errors, size_t* consumed) {
    if (consumed)
        *consumed = bytes.size();
    if (bytes.size() <= 64 && is_all_ascii(bytes))
        return make_ascii_str(thread, bytes.data(), static_cast<Index>(bytes.size()));
    if (constexpr size_t few = 16; bytes.size() > few) {
        std::string_view whole = consumed ? without_unfinished(bytes) : bytes;
        if (Ref<Str> text = TRY(decode_if_well_formed(thread, whole))) [[likely]] {
            if (consumed)
                *consumed = whole.size();
            return text;
        }
    }
    Utf8Run run = measure_utf8(bytes);
    if (run.size == bytes.size()) [[likely]]
        return str_from_run(thread, bytes, run);
    Decoding decoding{thread, "utf-8", bytes, errors};
    for (;; run = measure_utf8(decoding.input.substr(decoding.position))) {
        if (run.size > 0)
            TRY(decoding.output.append(*TRY(str_from_run(thread, decoding.input.substr(decoding.position), run))));
        decoding.position += run.size;
        if (!decoding.has_more() || !TRY(pass_malformed(decoding, consumed == nullptr)))
            break;
    }
    if (consumed)
        *consumed = decoding.position;
    return decoding.output.finish();
}

Result<Ref<Bytes>> encode_utf8(Thread& thread, const Str& text, std::string_view errors) {
    if (text.is_ascii()) [[likely]]
        return Bytes::from(thread, text.bytes());
    // A short text is quicker to write and copy than to measure.
    if (constexpr Index few = 32; text.length() <= few) {
        char buffer[4 * few];
        char* end = text.visit([&](auto units) -> char* {
            char* at = buffer;
            for (CodePoint code_point : units) {
                if (unicode::is_surrogate(code_point)) [[unlikely]]
                    return nullptr;
                at = write_utf8(at, code_point);
            }
            return at;
        });
        if (end) [[likely]] {
            Ref<Bytes> bytes = TRY(allocate_bytes(thread, end - buffer));
            copy_bytes(bytes->data(), buffer, end - buffer);
            return bytes;
        }
    }
    if (!has_surrogate(text)) [[likely]] {
        Ref<Bytes> bytes = TRY(allocate_bytes(thread, static_cast<Index>(utf8_size(text))));
        write_utf8(bytes->data(), text);
        return bytes;
    }
    Encoding encoding{thread, "utf-8", text, errors};
    while (encoding.has_more()) {
        Index stop = find_surrogate(text, encoding.position, true);
        TextView run = TextView{text}.slice(encoding.position, stop);
        write_utf8(TRY(encoding.output.extend(utf8_size(run))), run);
        if (stop == text.length())
            break;
        TRY(encoding.recover_as_bytes(stop, find_surrogate(text, stop, false), "surrogates not allowed", 0x7f));
    }
    return encoding.output.finish();
}

Result<Ref<Bytes>> encode_utf16_plainly(Thread& thread, const Str& text) {
    if (text.width() > 2 || has_surrogate(text))
        return nullptr;
    Ref<Bytes> bytes = TRY(allocate_bytes(thread, 2 * (1 + text.length())));
    TextWriter writer{bytes->data(), 2};
    writer.write(U'\ufeff');
    writer.write(text);
    return bytes;
}

Result<std::string> to_utf8(Thread& thread, const Str& text, std::string_view errors) {
    // With room for the copy that most callers make.
    if (constexpr Index long_text = 1 << 20; text.length() >= long_text) [[unlikely]]
        TRY(check_allocation(thread, text.bytes().size(), text.is_ascii() ? 2 : 4));
    if (!has_surrogate(text)) [[likely]]
        return text.utf8();
    return std::string{TRY(encode_utf8(thread, text, errors))->view()};
}

}  // namespace pycore

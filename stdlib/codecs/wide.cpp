// UTF-16 and UTF-32.
#include "codecs.h"
#include "pycore/text_view.h"
#include "pycore/unicode.h"

namespace pycore::codecs {
namespace {

using namespace unicode;

constexpr CodePoint byte_order_mark = 0xfeff;

struct UnitForm {
    size_t shift_of(size_t position) const { return 8 * (order > 0 ? size - 1 - position : position); }

    CodePoint read(const char* bytes) const {
        CodePoint unit = 0;
        for (size_t position = 0; position < size; ++position)
            unit |= CodePoint{static_cast<uint8_t>(bytes[position])} << shift_of(position);
        return unit;
    }

    Result<void> write(BytesBuilder& output, CodePoint code_point) const {
        if (size == 2 && code_point > 0xffff) {
            TRY(write(output, high_surrogate_of(code_point)));
            code_point = low_surrogate_of(code_point);
        }
        char* out = TRY(output.extend(size));
        for (size_t position = 0; position < size; ++position)
            out[position] = static_cast<char>(code_point >> shift_of(position));
        return {};
    }

    const char* name() const {
        if (size == 2)
            return order == Marked ? "utf-16" : order < 0 ? "utf-16-le" : "utf-16-be";
        return order == Marked ? "utf-32" : order < 0 ? "utf-32-le" : "utf-32-be";
    }

    size_t size;
    int order;
};

Result<void> replace_surrogate(Encoding& encoding, const UnitForm& form) {
    constexpr std::string_view reason = "surrogates not allowed";
    Index start = encoding.position;
    Owned replacement = TRY(encoding.recover(start, start + 1, reason));
    if (const auto* bytes = replacement.as_if<Bytes>(); bytes && bytes->length() % form.size == 0)
        return encoding.output.append(bytes->view());
    if (!replacement.is<Str>() || !replacement.as<Str>().is_ascii())
        return encoding.refuse(start, start + 1, reason);
    for (char character : replacement.as<Str>().bytes())
        TRY(form.write(encoding.output, character));
    return {};
}

// Whether each character is one unit in the machine's own order, so that the text need only be widened.
bool is_plain(const Str& text, const UnitForm& form) {
    return form.order <= 0 && text.width() <= form.size && text.visit([]<class Unit>(std::span<const Unit> units) {
        Unit found = 0;
        for (Unit unit : units)
            found |= is_surrogate(unit);
        return found == 0;
    });
}

// Decodes one character. Gives false if more input could complete it.
Result<bool> decode_character(Decoding& decoding, const UnitForm& form, bool is_final) {
    size_t start = decoding.position;
    auto fail = [&](size_t size, std::string_view reason) -> Result<bool> {
        TRY(decoding.recover(start, start + size, reason));
        return true;
    };
    auto run_out = [&](std::string_view reason) { return is_final ? fail(decoding.remaining(), reason) : false; };
    if (decoding.remaining() < form.size)
        return run_out("truncated data");
    CodePoint code_point = form.read(&decoding.input[start]);
    if (code_point > max_code_point)
        return fail(4, "code point not in range(0x110000)");
    if (is_surrogate(code_point)) {
        if (form.size == 4)
            return fail(4, "code point in surrogate code point range(0xd800, 0xe000)");
        if (is_low_surrogate(code_point))
            return fail(2, "illegal encoding");
        if (decoding.remaining() < 4)
            return run_out("unexpected end of data");
        CodePoint low = form.read(&decoding.input[start + 2]);
        if (!is_low_surrogate(low))
            return fail(2, "illegal UTF-16 surrogate");
        code_point = join_surrogates(code_point, low);
        decoding.position += 2;
    }
    decoding.position += form.size;
    TRY(decoding.output.append(code_point));
    return true;
}

}  // namespace

Outcome encode_wide(Thread& thread, size_t unit_size, const Str& text, const Errors& errors, int order) {
    UnitForm form{unit_size, order};
    Encoding encoding{thread, form.name(), text, errors.name};
    if (order == Marked)
        TRY(form.write(encoding.output, byte_order_mark));
    if (text.length() > 0 && is_plain(text, form)) {
        TextWriter{TRY(encoding.output.extend(text.length() * unit_size)), static_cast<unsigned>(unit_size)}.write(
            text);
        encoding.position = text.length();
    }
    while (encoding.has_more()) {
        if (is_surrogate(text[encoding.position]))
            TRY(replace_surrogate(encoding, form));
        else
            TRY(form.write(encoding.output, text[encoding.position++]));
    }
    return finish(thread, encoding);
}

Outcome decode_wide(Thread& thread, size_t unit_size, std::string_view bytes, const Errors& errors, int& order,
                    bool is_final) {
    size_t start = 0;
    for (int candidate : {LittleEndian, BigEndian}) {
        if (order == Marked && bytes.size() >= unit_size &&
            UnitForm{unit_size, candidate}.read(bytes.data()) == byte_order_mark) {
            order = candidate;
            start = unit_size;
        }
    }
    UnitForm form{unit_size, order > 0 ? BigEndian : LittleEndian};
    Decoding decoding{thread, form.name(), bytes, errors.name};
    decoding.position = start;
    while (decoding.has_more() && TRY(decode_character(decoding, form, is_final))) {
    }
    return finish(thread, decoding);
}

}  // namespace pycore::codecs

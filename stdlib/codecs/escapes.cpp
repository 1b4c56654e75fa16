// The codecs that read and write the escapes of string and bytes literals.
#include "pycore/escapes.h"
#include "codecs.h"
#include "pycore/text_view.h"
#include "pycore/unicode.h"

namespace pycore::codecs {
namespace {

// Writes printable ASCII as it is, but for the first `letter_count` of the characters that have a letter.
Outcome write_escaped(Thread& thread, TextView text, size_t letter_count) {
    BytesBuilder output{thread};
    for (Index position = 0; position < text.length; ++position) {
        CodePoint unit = text[position];
        size_t letter = unit < 0x80 ? escaped_characters.find(static_cast<char>(unit)) : std::string_view::npos;
        if (letter < letter_count)
            TRY(output.append(std::string{'\\', escape_letters[letter]}));
        else if (unit >= ' ' && unit <= '~')
            TRY(output.append(static_cast<char>(unit)));
        else
            TRY(output.append(unicode::hex_escape(unit)));
    }
    return pack(thread, TRY(output.finish()), text.length);
}

// Reads one escape after another, and remembers the first that is deprecated.
class EscapeReader {
public:
    enum class Dialect : uint8_t { Text, RawText, Bytes };

    EscapeReader(Thread& thread, Dialect dialect, std::string_view bytes, const Errors& errors, bool is_final)
        : thread_{thread}, dialect_{dialect}, errors_{errors}, is_final_{is_final},
          decoding_{thread, dialect == Dialect::RawText ? "rawunicodeescape" : "unicodeescape", bytes, errors.name} {}

    // For Dialect::Bytes, the text is Latin-1.
    Result<Ref<Str>> read_all() {
        while (decoding_.has_more() && !is_starved_) {
            start_ = decoding_.position;
            uint8_t byte = take();
            TRY(byte == '\\' ? decode_escape() : emit(byte));
        }
        if (!deprecation_.empty())
            TRY(warn(thread_, Exc::DeprecationWarning, deprecation_));
        return decoding_.output.finish();
    }
    size_t consumed() const { return decoding_.position; }

private:
    uint8_t take() { return static_cast<uint8_t>(decoding_.input[decoding_.position++]); }
    Result<void> emit(CodePoint code_point) { return decoding_.output.append(code_point); }
    Result<void> fail(std::string_view reason) { return decoding_.recover(start_, decoding_.position, reason); }

    Result<void> run_out(std::string_view reason) {
        if (is_final_)
            return fail(reason);
        decoding_.position = start_;
        is_starved_ = true;
        return {};
    }

    void deprecate(std::string_view what) {
        if (!deprecation_.empty())
            return;
        deprecation_ = "invalid " + std::string{what} + " sequence '";
        for (uint8_t byte : decoding_.input.substr(start_, decoding_.position - start_))
            unicode::append_utf8(deprecation_, byte);
        deprecation_ += '\'';
    }

    Result<void> decode_escape() {
        if (!decoding_.has_more()) {
            if (dialect_ == Dialect::Bytes)
                return thread_.raise(Exc::ValueError, "Trailing \\ in string");
            return dialect_ == Dialect::RawText && is_final_ ? emit('\\') : run_out("\\ at end of string");
        }
        std::string_view text = decoding_.input.substr(start_);
        char letter = static_cast<char>(take());
        if (letter == 'N' && dialect_ == Dialect::Text)
            return read_name();
        Escape escape = dialect_ == Dialect::Bytes ? read_escape(text) : read_text_escape(text);
        bool is_raw = dialect_ == Dialect::RawText && letter != 'u' && letter != 'U';
        if (is_raw || escape.length == 1) {
            if (!is_raw)
                deprecate("escape");
            TRY(emit('\\'));
            return emit(static_cast<uint8_t>(letter));
        }
        decoding_.position = start_ + escape.length;
        if (escape.value != Escape::truncated)
            return escape.value == Escape::nothing ? Result<void>{} : emit_escaped(letter, escape.value);
        if (dialect_ == Dialect::Bytes)
            return fail_in_bytes();
        std::string_view reason = truncated_escape_message(letter);
        return decoding_.has_more() ? fail(reason) : run_out(reason);
    }

    Result<void> emit_escaped(char letter, CodePoint value) {
        if (value > unicode::max_code_point)
            return fail(dialect_ == Dialect::RawText ? "\\Uxxxxxxxx out of range" : "illegal Unicode character");
        if (value > 0xff && letter <= '7')
            deprecate("octal escape");
        return emit(dialect_ == Dialect::Bytes ? value & 0xff : value);
    }

    // The output is not text, so error handlers do not apply.
    Result<void> fail_in_bytes() {
        if (errors_.name == "strict")
            return thread_.raise(Exc::ValueError, "invalid \\x escape at position {}", start_);
        if (errors_.name != "replace" && errors_.name != "ignore")
            return thread_.raise(Exc::ValueError, "decoding error; unknown error handling code: {}", errors_.name);
        return errors_.name == "replace" ? emit('?') : Result<void>{};
    }

    Result<void> read_name() {
        constexpr std::string_view malformed = "malformed \\N character escape";
        if (!decoding_.has_more())
            return run_out(malformed);
        if (decoding_.peek() != '{')
            return fail(malformed);
        size_t first = decoding_.position + 1;
        decoding_.position = std::min(decoding_.input.find('}', first), decoding_.input.size());
        if (!decoding_.has_more())
            return run_out(malformed);
        if (decoding_.position == first)
            return fail(malformed);
        std::string_view name = decoding_.input.substr(first, decoding_.position++ - first);
        std::optional<CodePoint> named = TRY(unicode::code_point_named(thread_, name));
        return named ? emit(*named) : fail("unknown Unicode character name");
    }

    Thread& thread_;
    Dialect dialect_;
    const Errors& errors_;
    bool is_final_;
    bool is_starved_ = false;
    Decoding decoding_;
    size_t start_ = 0;  // Of the escape being read.
    std::string deprecation_;
};

Outcome decode_text(Thread& thread, EscapeReader::Dialect dialect, const Buffer& bytes, const Errors& errors,
                    bool is_final) {
    EscapeReader reader{thread, dialect, bytes.view(), errors, is_final};
    Ref<Str> text = TRY(reader.read_all());
    return pack(thread, text, reader.consumed());
}

}  // namespace

Outcome encode_escapes(Thread& thread, const Str& text, const Errors&) {
    return write_escaped(thread, text, escape_letters.find('\\') + 1);
}

Outcome encode_byte_escapes(Thread& thread, const Bytes& bytes, const Errors&) {
    return write_escaped(thread, bytes.view(), escape_letters.find('\'') + 1);
}

Outcome encode_raw_escapes(Thread& thread, const Str& text, const Errors&) {
    BytesBuilder output{thread};
    for (Index position = 0; position < text.length(); ++position) {
        CodePoint character = text[position];
        TRY(character <= 0xff ? output.append(static_cast<char>(character))
                              : output.append(unicode::hex_escape(character)));
    }
    return pack(thread, TRY(output.finish()), text.length());
}

Outcome decode_escapes(Thread& thread, const BytesOrText& bytes, const Errors& errors, bool is_final) {
    return decode_text(thread, EscapeReader::Dialect::Text, bytes, errors, is_final);
}

Outcome decode_raw_escapes(Thread& thread, const BytesOrText& bytes, const Errors& errors, bool is_final) {
    return decode_text(thread, EscapeReader::Dialect::RawText, bytes, errors, is_final);
}

Outcome decode_byte_escapes(Thread& thread, const BytesOrText& bytes, const Errors& errors) {
    Ref<Str> latin1 = TRY(EscapeReader{thread, EscapeReader::Dialect::Bytes, bytes.view(), errors, true}.read_all());
    return pack(thread, TRY(Bytes::from(thread, latin1->bytes())), bytes.size);
}

}  // namespace pycore::codecs

#include <algorithm>
#include <cstring>

#include "heap/pages.h"
#include "imports/marshal_format.h"
#include "pycore/call.h"
#include "pycore/codecs.h"
#include "pycore/interpreter.h"
#include "pycore/marshal.h"
#include "pycore/number.h"
#include "pycore/semantics.h"
#include "pycore/set.h"
#include "runtime/fingerprint.h"

namespace pycore {
namespace {

using namespace marshalling;

class Reader {
public:
    Reader(Thread& thread, std::string_view input, Value file, bool allows_code)
        : thread_{thread}, input_{input}, file_{file}, allows_code_{allows_code} {}

    PYCORE_INLINE Result<Owned> read(const char* container = "object") {
        if (Value known = take_reference())
            return known;
        if (is_short_name_next())
            return read_short_name();
        Owned value = TRY(read_or_end());
        if (!value)
            return thread_.raise(Exc::TypeError, "NULL object in marshal data for {}", container);
        return value;
    }

    Result<void> read_body(CodeParts& parts) {
        const Str* outer_file = std::exchange(code_file_, parts.filename.get());
        Result<void> outcome = visit_body(parts, [&](auto& field) { return read_part(field); });
        code_file_ = outer_file;
        return outcome;
    }

    // At the start of a body.
    Result<Owned> read_docstring() {
        auto next_tag = [&] { return static_cast<Tag>(input_.empty() ? 0 : input_[0] & ~remembered_bit & 0xff); };
        bool is_short = next_tag() == Tag::ShortTuple;
        TRY(take(1));
        size_t count = TRY(get_size(is_short, "tuple size out of range"));
        constexpr Tag strings[] = {Tag::Str,        Tag::InternedStr,        Tag::Ascii, Tag::InternedAscii,
                                   Tag::ShortAscii, Tag::ShortInternedAscii, Tag::Bytes};
        Owned first = count > 0 && std::ranges::count(strings, next_tag()) != 0 ? TRY(read()) : Owned{};
        return first.is<Str>() ? first.get() : None;
    }

    size_t unread() const { return input_.size(); }

private:
    Raised bad_data(const char* cause) { return thread_.raise(Exc::ValueError, "bad marshal data ({})", cause); }

    // Half of the values in code are references. Gives empty unless a sound one comes next.
    PYCORE_INLINE Value take_reference() {
        uint32_t position = 0;
        if (input_.size() <= sizeof position || static_cast<Tag>(input_[0]) != Tag::Reference || depth_ >= max_depth)
            return {};
        std::memcpy(&position, input_.data() + 1, sizeof position);
        if (position >= remembered_.size() || !remembered_[position])
            return {};
        input_.remove_prefix(1 + sizeof position);
        return remembered_[position];
    }

    // Most of the rest are names, which have no parts to watch for.
    PYCORE_INLINE bool is_short_name_next() const {
        return input_.size() >= 2 && static_cast<Tag>(input_[0] & ~remembered_bit & 0xff) == Tag::ShortInternedAscii &&
               static_cast<uint8_t>(input_[1]) <= input_.size() - 2 && depth_ < max_depth;
    }

    [[gnu::noinline]] Owned read_short_name() {
        const char* start = input_.data();
        size_t length = static_cast<uint8_t>(start[1]);
        input_.remove_prefix(2 + length);
        Owned name = intern(thread_, std::string_view{start + 2, length});
        if (start[0] & remembered_bit)
            remembered_.push_back(name);
        return name;
    }

    [[gnu::noinline]] Result<void> refill(size_t count, const char* shortage) {
        if (file_) {
            chunk_ = TRY(call_method(thread_, file_, "read", make_int(thread_, count)));
            if (!chunk_.is<Bytes>())
                return thread_.raise(Exc::TypeError, "file.read() returned not bytes but {}", TypeName{chunk_});
            input_ = chunk_.as<Bytes>().view();
            if (input_.size() > count) {
                return thread_.raise(Exc::ValueError, "read() returned too much data: {} bytes requested, {} returned",
                                     count, input_.size());
            }
        }
        if (count > input_.size())
            return thread_.raise(Exc::EOFError, file_ && count > 1 ? "EOF read where not expected" : shortage);
        return {};
    }

    // The bytes stay valid until the next call.
    PYCORE_INLINE Result<std::string_view> take(size_t count, const char* shortage = "marshal data too short") {
        if (count > input_.size()) [[unlikely]]
            TRY(refill(count, shortage));
        std::string_view taken{input_.data(), count};
        input_.remove_prefix(count);
        return taken;
    }

    template <class T>
    PYCORE_INLINE Result<T> get() {
        T number;
        const char* shortage = sizeof number == 1 ? "EOF read where object expected" : "marshal data too short";
        std::memcpy(&number, TRY(take(sizeof number, shortage)).data(), sizeof number);
        return number;
    }

    PYCORE_INLINE Result<size_t> get_size(bool is_short, const char* out_of_range) {
        if (is_short)
            return TRY(get<uint8_t>());
        int32_t size = TRY(get<int32_t>());
        if (size < 0)
            return bad_data(out_of_range);
        return size;
    }

    [[gnu::noinline]] Result<double> get_float(bool is_text) {
        if (!is_text)
            return get<double>();
        std::string_view text = TRY(take(TRY(get<uint8_t>())));
        if (double number = 0; float_from_text(text, number))
            return number;
        return thread_.raise(Exc::ValueError, "could not convert string to float: '{}'", text);
    }

    [[gnu::noinline]] Result<Owned> read_big_int() {
        int64_t signed_count = TRY(get<int32_t>());
        size_t count = std::abs(signed_count);
        std::string_view digits = TRY(take(count * 2));
        std::string magnitude(count * 2 + sizeof(uint32_t), '\0');
        for (size_t position = 0; position < count; ++position) {
            uint16_t digit = 0;
            std::memcpy(&digit, digits.data() + position * 2, sizeof digit);
            if (digit >> digit_bits)
                return bad_data("digit out of range in long");
            if (digit == 0 && position == count - 1)
                return bad_data("unnormalized long data");
            size_t bit = position * digit_bits;
            for (uint32_t window = uint32_t{digit} << bit % 8, byte = 0; window != 0; window >>= 8)
                magnitude[bit / 8 + byte++] |= static_cast<char>(window);
        }
        Owned number = TRY(int_from_bytes(thread_, magnitude, true, false));
        return signed_count < 0 ? int_unary(thread_, UnaryOp::Negative, number) : number;
    }

    Result<Owned> read_str(Tag tag) {
        bool is_short = tag == Tag::ShortAscii || tag == Tag::ShortInternedAscii;
        std::string_view bytes = TRY(take(TRY(get_size(is_short, "string size out of range"))));
        if (tag == Tag::ShortInternedAscii || tag == Tag::InternedAscii)
            return intern(thread_, bytes);
        if (tag == Tag::ShortAscii || tag == Tag::Ascii)
            return Str::from_latin1(thread_, bytes);
        if (tag == Tag::InternedStr && semantics(thread_).wide_str)
            return interned_.emplace_back(intern(thread_, bytes));
        Ref<Str> text = TRY(decode_utf8(thread_, bytes, "surrogatepass"));
        if (tag == Tag::InternedStr)
            return intern(thread_, *text);
        return as_wide_str(thread_, std::move(text));
    }

    // A tuple cannot be named until it is whole, so no program ever sees one with empty items.
    Result<Owned> read_tuple(bool is_short) {
        size_t size = TRY(get_size(is_short, "tuple size out of range"));
        if (!file_ && size > input_.size())
            return thread_.raise(Exc::EOFError, "EOF read where object expected");
        Ref<Tuple> tuple = TRY(Tuple::with_length(thread_, static_cast<Index>(size)));
        for (size_t position = 0; position < size; ++position)
            new (tuple->items() + position) Owned{TRY(read("tuple"))};
        // The collector does not look into code, so it could never free these.
        if (code_file_)
            tuple->flags |= permanent_flag;
        return tuple;
    }

    [[gnu::noinline]] Result<Owned> read_list(Owned* place) {
        size_t size = TRY(get_size(false, "list size out of range"));
        Ref<List> list = make<List>(thread_);
        *place = list;
        while (size-- > 0)
            TRY(list->append(thread_, TRY(read("list"))));
        return list;
    }

    [[gnu::noinline]] Result<Owned> read_dict(Owned* place) {
        Ref<Dict> dict = make<Dict>(thread_);
        *place = dict;
        while (Owned key = TRY(read_or_end())) {
            Owned value = TRY(read_or_end());
            if (!value)
                break;
            TRY(dict->set(thread_, key, std::move(value)));
        }
        return dict;
    }

    [[gnu::noinline]] Result<Owned> read_set(Kind kind) {
        Ref<List> items = make<List>(thread_);
        for (size_t size = TRY(get_size(false, "set size out of range")); size > 0; --size)
            TRY(items->append(thread_, TRY(read("set"))));
        return Set::from_iterable(thread_, kind, items);
    }

    template <class T>
    Result<void> narrow(Owned part, Ref<T>& field) {
        if (&type_of(thread_, part) != &thread_.type<T>())
            return bad_data("a part of a code object has the wrong type");
        field = std::move(part).cast<T>();
        return {};
    }

    template <class T>
    Result<void> read_part(Ref<T>& field) {
        return narrow(TRY(read("code")), field);
    }

    Result<CodeParts> read_head() {
        CodeParts parts;
        Owned filename = TRY(read("code"));
        TRY(narrow(filename.is_none() && code_file_ ? Owned{*code_file_} : std::move(filename), parts.filename));
        auto read_number = [&]<class T>(T& field) -> Result<void> {
            field = TRY(get<T>());
            return {};
        };
        TRY(visit_head(parts, read_number, [&](auto& field) { return read_part(field); }));
        return parts;
    }

    [[gnu::noinline]] Result<Owned> read_code_parts() {
        CodeParts parts = TRY(read_head());
        TRY(read_body(parts));
        return Code::create(thread_, std::move(parts));
    }

    [[gnu::noinline]] Result<Owned> read_packed_code() {
        Ref<Code> code = make<Code>(thread_, TRY(read_head()));
        code->free_count = TRY(get<uint32_t>());
        code->packed = TRY(Bytes::from(thread_, TRY(take(TRY(get<uint32_t>())))));
        return code;
    }

    [[gnu::noinline]] Result<Owned> read_code() {
        if (!allows_code_)
            return thread_.raise(Exc::ValueError, "unmarshalling code objects is disallowed");
        CodeEnvelope envelope = TRY(get<CodeEnvelope>());
        if (envelope.fingerprint != code_fingerprint(thread_))
            return bad_data("code from another variant or build");
        std::string_view body = TRY(take(envelope.size));
        if (stable_hash(body) != envelope.checksum)
            return bad_data("wrong checksum in code");
        std::string_view rest = std::exchange(input_, body);
        Value file = std::exchange(file_, {});
        Owned code = TRY(read_code_parts());
        file_ = file;
        input_ = rest;
        return code;
    }

    Result<Owned> read_reference() {
        auto position = static_cast<size_t>(TRY(get<int32_t>()));
        if (position >= remembered_.size() || !remembered_[position])
            return bad_data("invalid reference");
        return remembered_[position];
    }

    // A list or dict puts itself in `place` before it reads its items, which may refer to it.
    Result<Owned> read_tagged(Tag tag, Owned* place) {
        switch (tag) {
        case Tag::End:
            return Owned{};
        case Tag::None:
            return None;
        case Tag::False:
            return False;
        case Tag::True:
            return True;
        case Tag::StopIteration:
            return thread_.type(Exc::StopIteration);
        case Tag::Ellipsis:
            return Value::ellipsis();
        case Tag::Int32:
            return Value::small_int(TRY(get<int32_t>()));
        case Tag::Int64:
            return make_int(thread_, TRY(get<int64_t>()));
        case Tag::BigInt:
            return as_wide_int(thread_, TRY(read_big_int()));
        case Tag::TextFloat:
        case Tag::Float:
            return make_float(thread_, TRY(get_float(tag == Tag::TextFloat)));
        case Tag::TextComplex:
        case Tag::Complex: {
            double real = TRY(get_float(tag == Tag::TextComplex));
            return make<Complex>(thread_, real, TRY(get_float(tag == Tag::TextComplex)));
        }
        case Tag::Bytes:
            return Bytes::from(thread_, TRY(take(TRY(get_size(false, "bytes object size out of range")))));
        case Tag::Str:
        case Tag::InternedStr:
        case Tag::Ascii:
        case Tag::InternedAscii:
        case Tag::ShortAscii:
        case Tag::ShortInternedAscii:
            return read_str(tag);
        case Tag::Tuple:
        case Tag::ShortTuple:
            return read_tuple(tag == Tag::ShortTuple);
        case Tag::List:
            return read_list(place);
        case Tag::Dict:
            return read_dict(place);
        case Tag::Set:
            return read_set(Kind::Set);
        case Tag::FrozenSet:
            return read_set(Kind::FrozenSet);
        case Tag::Code:
            return read_code();
        case Tag::InnerCode:
        case Tag::PackedCode:
            if (code_file_)
                return tag == Tag::InnerCode ? read_code_parts() : read_packed_code();
            break;
        case Tag::Reference:
            return read_reference();
        case Tag::StringReference:
            if (interned_.empty())
                break;
            if (auto position = static_cast<size_t>(TRY(get<int32_t>())); position < interned_.size())
                return interned_[position];
            return bad_data("string ref out of range");
        }
        return bad_data("unknown type code");
    }

    Result<Owned> read_or_end() {
        uint8_t byte = TRY(get<uint8_t>());
        // Code is unpacked when it is called, where a full stack is no fault of the data.
        if (code_file_)
            TRY(thread_.check_stack());
        if (depth_ >= max_depth || thread_.check_stack().failed()) {
            thread_.take_exception();
            return thread_.raise(Exc::ValueError, "recursion limit exceeded");
        }
        Owned unused;
        size_t position = remembered_.size();
        Owned* place = byte & remembered_bit ? &remembered_.emplace_back() : &unused;
        ++depth_;
        Owned value = TRY(read_tagged(static_cast<Tag>(byte & ~remembered_bit), place));
        --depth_;
        if (byte & remembered_bit)
            remembered_[position] = value;
        return value;
    }

    Thread& thread_;
    std::string_view input_;
    Value file_;
    Owned chunk_;
    bool allows_code_;
    const Str* code_file_ = nullptr;  // Of the code whose body is being read.
    int depth_ = 0;
    std::vector<Owned> remembered_;
    std::vector<Ref<Str>> interned_;
};

}  // namespace

Result<CodeParts> marshalling::read_packed(Thread& thread, const Code& code) {
    CodeParts parts = code;
    Ref<Bytes> body = code.packed;
    TRY(Reader{thread, body->view(), {}, true}.read_body(parts));
    return parts;
}

Result<Owned> marshalling::read_packed_docstring(Thread& thread, const Code& code) {
    return Reader{thread, code.packed->view(), {}, false}.read_docstring();
}

Result<Owned> unmarshal(Thread& thread, std::string_view bytes, bool allows_code, size_t* consumed) {
    Reader reader{thread, bytes, {}, allows_code};
    Owned value = TRY(reader.read());
    if (consumed)
        *consumed = bytes.size() - reader.unread();
    return value;
}

Result<Owned> unmarshal_file(Thread& thread, Value file, bool allows_code) {
    return Reader{thread, {}, file, allows_code}.read();
}

}  // namespace pycore

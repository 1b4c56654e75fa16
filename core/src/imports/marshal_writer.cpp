#include <algorithm>
#include <cstring>

#include "imports/marshal_format.h"
#include "pycore/interpreter.h"
#include "pycore/marshal.h"
#include "pycore/number.h"
#include "pycore/semantics.h"
#include "pycore/set.h"
#include "runtime/fingerprint.h"

namespace pycore {
namespace {

using namespace marshalling;

class Writer {
public:
    Writer(Thread& thread, int version, bool allows_code)
        : thread_{thread}, output_{thread}, version_{version}, allows_code_{allows_code} {}

    // `own_references` of the value's count are the writer's.
    Result<void> write(Value value, uint32_t own_references = 0) {
        if (!value.is_object() && depth_ < max_depth)
            return write_immediate(value);
        if (depth_ >= max_depth || thread_.check_stack().failed()) {
            thread_.take_exception();
            return thread_.raise(Exc::ValueError, "object too deeply nested to marshal");
        }
        ++depth_;
        TRY(write_shared(value, own_references));
        --depth_;
        return {};
    }

    Result<Ref<Bytes>> finish() { return output_.finish(); }

private:
    Raised refuse() { return thread_.raise(Exc::ValueError, "unmarshallable object"); }

    template <class T>
    Result<void> put(T number) {
        std::memcpy(TRY(output_.extend(sizeof number)), &number, sizeof number);
        return {};
    }
    Result<void> put_tag(Tag tag) { return put<uint8_t>(static_cast<uint8_t>(tag) | std::exchange(next_tag_bits_, 0)); }
    Result<void> put_size(size_t size) { return size > INT32_MAX ? refuse() : put(static_cast<int32_t>(size)); }

    Result<void> put_sized(Tag tag, std::string_view bytes) {
        TRY(put_tag(tag));
        TRY(tag == Tag::ShortAscii || tag == Tag::ShortInternedAscii ? put<uint8_t>(bytes.size())
                                                                     : put_size(bytes.size()));
        return output_.append(bytes);
    }

    Result<void> put_float(double number) {
        if (version_ > 1)
            return put(number);
        char text[32];
        int length = std::snprintf(text, sizeof text, "%.17g", number);
        TRY(put<uint8_t>(length));
        return output_.append(std::string_view{text, static_cast<size_t>(length)});
    }

    Result<void> write_float(double number) {
        TRY(put_tag(version_ > 1 ? Tag::Float : Tag::TextFloat));
        return put_float(number);
    }

    Result<void> write_int(Value number) {
        if (int64_t small = 0; is_exact_int(number) && int_fits(number, small)) {
            if (small == static_cast<int32_t>(small)) {
                TRY(put_tag(Tag::Int32));
                return put(static_cast<int32_t>(small));
            }
            if (semantics(thread_).wide_int) {
                TRY(put_tag(Tag::Int64));
                return put(small);
            }
        }
        size_t digits = (int_bit_length(number) + digit_bits - 1) / digit_bits;
        if (digits > INT32_MAX)
            return refuse();
        std::string magnitude(digits * 2 + sizeof(uint32_t), '\0');
        TRY(int_to_bytes(thread_, TRY(int_unary(thread_, UnaryOp::Absolute, number)), magnitude, true, false));
        TRY(put_tag(Tag::BigInt));
        TRY(put(static_cast<int32_t>(digits) * (int_sign(number) < 0 ? -1 : 1)));
        for (size_t bit = 0; bit < digits * digit_bits; bit += digit_bits) {
            uint32_t window = 0;
            std::memcpy(&window, magnitude.data() + bit / 8, sizeof window);
            TRY(put<uint16_t>(window >> bit % 8 & ((1 << digit_bits) - 1)));
        }
        return {};
    }

    Result<void> write_immediate(Value value) {
        if (value.is_small_int())
            return write_int(value);
        if (value.is_small_float())
            return write_float(value.as_small_float());
        if (value.is_not_implemented())
            return refuse();
        return put_tag(value == None    ? Tag::None
                       : value == True  ? Tag::True
                       : value == False ? Tag::False
                                        : Tag::Ellipsis);
    }

    Result<void> write_str(const Str& text) {
        bool interned = version_ >= 3 && text.is_interned();
        if (holds_bytes(text) && (version_ < 4 || !text.is_ascii()))
            return put_sized(Tag::Bytes, text.bytes());
        if (version_ < 4 || !text.is_ascii())
            return put_sized(interned ? Tag::InternedStr : Tag::Str, text.utf8());
        if (text.length() < 256)
            return put_sized(interned ? Tag::ShortInternedAscii : Tag::ShortAscii, text.bytes());
        return put_sized(interned ? Tag::InternedAscii : Tag::Ascii, text.bytes());
    }

    // The items are a copy, since getting a buffer may run Python code.
    Result<void> write_items(Tag tag, const Tuple& items) {
        bool is_short = tag == Tag::Tuple && version_ >= 4 && items.length() < 256;
        TRY(put_tag(is_short ? Tag::ShortTuple : tag));
        TRY(is_short ? put<uint8_t>(items.length()) : put_size(items.length()));
        for (Value item : items)
            TRY(write(item, tag == Tag::List));
        return {};
    }

    // In the order of the items' own encodings, so that the output does not depend on the hash seed.
    Result<void> write_set(Tag tag, Value set) {
        Ref<Tuple> items = TRY(Tuple::from_iterable(thread_, set));
        std::vector<std::pair<Ref<Bytes>, Value>> keyed;
        for (Value item : *items)
            keyed.emplace_back(TRY(marshal(thread_, item, std::min(version_, 2), allows_code_)), item);
        std::sort(keyed.begin(), keyed.end(),
                  [](const auto& left, const auto& right) { return left.first->view() < right.first->view(); });
        TRY(put_tag(tag));
        TRY(put_size(keyed.size()));
        for (const auto& [key, item] : keyed)
            TRY(write(item));
        return {};
    }

    Result<void> write_dict(const Dict& dict) {
        TRY(put_tag(Tag::Dict));
        for (size_t at = 0; DictEntry* entry = dict.next(at);) {
            Owned key = entry->key, value = entry->value;
            TRY(write(key, 1));
            TRY(write(value, 1));
        }
        return put_tag(Tag::End);
    }

    Result<void> write_head(const Code& code) {
        TRY(write(code_file_ && code_file_->equals(*code.filename) ? None : Value{*code.filename}));
        return visit_head(code, [&](auto number) { return put(number); }, [&](Value part) { return write(part); });
    }

    Result<void> write_body(Code& code) {
        TRY(code.unpack(thread_));
        const Str* outer_file = std::exchange(code_file_, code.filename.get());
        TRY(visit_body(code, [&](Value part) { return write(part); }));
        code_file_ = outer_file;
        return {};
    }

    [[gnu::noinline]] Result<void> write_packed(Code& code) {
        Writer apart{thread_, version_, true};
        apart.depth_ = depth_;
        if (!code.packed)
            TRY(apart.write_body(code));
        std::string_view body = code.packed ? code.packed->view() : apart.output_.view();
        TRY(put(code.free_count));
        TRY(put_size(body.size()));
        return output_.append(body);
    }

    Result<void> write_code(Code& code) {
        if (!allows_code_)
            return thread_.raise(Exc::ValueError, "marshalling code objects is disallowed");
        if (code_file_) {
            bool is_function = code.has(Optimized);
            TRY(put_tag(is_function ? Tag::PackedCode : Tag::InnerCode));
            TRY(write_head(code));
            return is_function ? write_packed(code) : write_body(code);
        }
        TRY(put_tag(Tag::Code));
        TRY(put(CodeEnvelope{}));
        size_t start = output_.view().size();
        TRY(write_head(code));
        TRY(write_body(code));
        std::string_view body = output_.view().substr(start);
        if (body.size() > INT32_MAX)
            return refuse();
        CodeEnvelope envelope{code_fingerprint(thread_), stable_hash(body), static_cast<uint32_t>(body.size())};
        std::memcpy(const_cast<char*>(body.data()) - sizeof envelope, &envelope, sizeof envelope);
        return {};
    }

    Result<void> write_shared(Value value, uint32_t own_references) {
        if (value == thread_.type(Exc::StopIteration))
            return put_tag(Tag::StopIteration);
        if (version_ >= 3 && (value.object().refcount > 1 || value.is<Str>())) {
            // What only its container holds cannot come up again.
            if (value.object().refcount > 1 + own_references) {
                Value fresh = Value::small_int(remembered_count_);
                Value address = Value::small_int(static_cast<int64_t>(value.bits() / Heap::granule));
                if (Value position = TRY(positions_->set_default(thread_, address, fresh)); position != fresh) {
                    TRY(put_tag(Tag::Reference));
                    return put_size(position.as_small_int());
                }
                kept_.emplace_back(value);
            }
            ++remembered_count_;
            next_tag_bits_ = remembered_bit;
        }
        return write_object(value);
    }

    Result<void> write_object(Value value) {
        switch (value.object().exact_kind) {
        case Kind::Int:
            return write_int(value);
        case Kind::Float:
            return write_float(float_value(value));
        case Kind::Complex:
            TRY(put_tag(version_ > 1 ? Tag::Complex : Tag::TextComplex));
            TRY(put_float(value.as<Complex>().real));
            return put_float(value.as<Complex>().imag);
        case Kind::Str:
            return write_str(value.as<Str>());
        case Kind::Tuple:
            return write_items(Tag::Tuple, value.as<Tuple>());
        case Kind::List:
            return write_items(Tag::List, *TRY(Tuple::from_iterable(thread_, value)));
        case Kind::Dict:
            return write_dict(value.as<Dict>());
        case Kind::Set:
            return write_set(Tag::Set, value);
        case Kind::FrozenSet:
            return write_set(Tag::FrozenSet, value);
        case Kind::Code:
            return write_code(value.as<Code>());
        default:
            if (&type_of(thread_, value) == semantics(thread_).wide_int)
                return write_int(value);
            if (&type_of(thread_, value) == semantics(thread_).wide_str)
                return put_sized(Tag::Str, value.as<Str>().utf8());
            if (!has_buffer(thread_, value))
                return refuse();
            return put_sized(Tag::Bytes, TRY(Buffer::of(thread_, value)).view());
        }
    }

    Thread& thread_;
    BytesBuilder output_;
    int version_;
    bool allows_code_;
    const Str* code_file_ = nullptr;  // Of the code whose body is being written.
    int depth_ = 0;
    uint8_t next_tag_bits_ = 0;
    Index remembered_count_ = 0;
    Ref<Dict> positions_ = make<Dict>(thread_);  // Among the remembered objects, by address, of those in `kept_`.
    std::vector<Owned> kept_;
};

}  // namespace

Result<Ref<Bytes>> marshal(Thread& thread, Value value, int version, bool allows_code) {
    Writer writer{thread, version, allows_code};
    TRY(writer.write(value));
    return writer.finish();
}

}  // namespace pycore

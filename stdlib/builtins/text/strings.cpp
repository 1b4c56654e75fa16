#include "strings.h"

#include <algorithm>
#include <array>

#include "../families.h"
#include "memory_view.h"
#include "pycore/slicing.h"

namespace pycore::builtins {
namespace {

Result<Owned> slice_of(Thread& thread, Value self, const Slice& slice) {
    SliceBounds bounds = TRY(bounds_of(thread, slice));
    TextView text = view_of(self);
    Index length = clip_bounds(bounds, text.length);
    if (length == 0)
        return part_of(thread, self, 0, 0);
    if (bounds.step == 1)
        return part_of(thread, self, bounds.start, bounds.start + length);
    Draft draft = TRY(Draft::like(thread, self, length, text.ceiling()));
    text.visit([&, first = bounds.start, step = bounds.step]<class Unit>(const Unit* units) {
        auto* __restrict out = reinterpret_cast<Unit*>(draft.at);
        if (step == -1) {
            std::reverse_copy(units + first + 1 - length, units + first + 1, out);
            return;
        }
#pragma clang loop unroll(disable) vectorize(disable)
        for (Index taken = 0; taken < length; ++taken)
            out[taken] = units[first + taken * step];
    });
    return draft.finish_narrowed(thread);
}

Result<Index> string_length(Thread&, Value self) { return view_of(self).length; }

Result<Owned> string_item(Thread& thread, Value self, Value key) {
    Index position;
    if (key.is_small_int()) [[likely]]
        position = key.as_small_int();
    else if (const auto* slice = key.as_if<Slice>())
        return slice_of(thread, self, *slice);
    else if (has_index(thread, key))
        position = TRY(to_index(thread, key, Exc::IndexError));
    else if (is_text(self))
        return thread.raise(Exc::TypeError, "string indices must be integers, not '{}'", TypeName{key});
    else
        return thread.raise(Exc::TypeError, "{} indices must be integers or slices, not {}",
                            self.is<Bytes>() ? "byte" : "bytearray", TypeName{key});
    TextView text = view_of(self);
    if (position < 0)
        position += text.length;
    if (position < 0 || position >= text.length) [[unlikely]]
        return thread.raise(Exc::IndexError, "{}index out of range",
                            is_text(self)      ? "string "
                            : self.is<Bytes>() ? ""
                                               : "bytearray ");
    if (is_text(self))
        return Str::from_code_point(thread, text[position]);
    return Value::small_int(text.data[position]);
}

Result<Owned> repeat_string(Thread& thread, Value self, Index count) {
    if (count == 1)
        return copy_of(thread, self);
    TextView text = view_of(self);
    count = std::max<Index>(count, 0);
    Index length;
    if (__builtin_mul_overflow(text.length, count, &length)) {
        if (self.is<ByteArray>())
            return thread.raise(Exc::MemoryError);
        return thread.raise(Exc::OverflowError, "repeated {} too long", is_text(self) ? "string is" : "bytes are");
    }
    Draft draft = TRY(Draft::like(thread, self, length, text.ceiling()));
    if (count > 4)
        TextWriter{draft.at, draft.width}.repeat(text, count);
    else
        while (count-- > 0)
            draft.write(text);
    return draft.finish();
}

// Whether bytes can stand between single quotes as they are.
bool is_plain(TextView bytes) {
    uint8_t objections = 0;
    for (uint8_t byte : std::span{bytes.data, bytes.data + bytes.length})
        objections |= (byte < ' ') | (byte > '~') | (byte == '\'') | (byte == '\\');
    return objections == 0;
}

bool is_plain_unicode(const Str& text) {
    return text.visit([](auto units) {
        return std::ranges::all_of(units, [](CodePoint unit) {
            return unit != '\'' && unit != '\\' && unicode::has(unit, unicode::Printable);
        });
    });
}

// The escape for a unit that cannot stand for itself in a literal.
std::string escape_of(CodePoint unit) {
    switch (unit) {
    case '\t':
        return "\\t";
    case '\n':
        return "\\n";
    case '\r':
        return "\\r";
    case '\\':
    case '\'':
        return {'\\', static_cast<char>(unit)};
    default:
        return unicode::hex_escape(unit);
    }
}

}  // namespace

const uint16_t* narrow_traits(bool in_text) {
    static const auto of_bytes = [] {
        std::array<uint16_t, 256> traits;
        for (CodePoint unit = 0; unit < traits.size(); ++unit)
            traits[unit] = traits_in(false, unit);
        return traits;
    }();
    return in_text ? std::data(unicode::latin1_traits) : of_bytes.data();
}

Result<Owned> part_of_binary(Thread& thread, Value model, Index start, Index stop) {
    if (model.is_exact<Bytes>() && stop - start == model.as<Bytes>().length())
        return model;
    std::string_view part = bytes_of(model).substr(start, stop - start);
    if (model.is<Bytes>())
        return Bytes::from(thread, part);
    return ByteArray::from(thread, part);
}

Result<Owned> Draft::allocate_like(Thread& thread, Value model, Index length, CodePoint ceiling) {
    if (is_text(model))
        return Str::uninitialized(thread, length, ceiling);
    if (model.is<Bytes>())
        return length == 0 ? Bytes::from(thread, {}) : Bytes::uninitialized(thread, length);
    Ref<ByteArray> array = make<ByteArray>(thread);
    TRY(array->resize(thread, length));
    return array;
}

Result<Ref<Str>> Draft::narrowed(Thread& thread, const Str& text) {
    if (TextView view = text; view.lowest_ceiling() != view.ceiling())
        return make_str(thread, view);
    return text;
}

Result<void> Operand::hold(Thread& thread, Value value) {
    buffer_ = TRY(Buffer::of(thread, value));
    return {};
}

Result<void> Operand::hold_byte(Thread& thread, Value value) {
    if (!has_index(thread, value))
        return thread.raise(Exc::TypeError, "argument should be integer or bytes-like object, not '{}'",
                            TypeName{value});
    byte_ = static_cast<char>(TRY(to_byte(thread, value)));
    return {};
}

Result<uint8_t> to_byte(Thread& thread, Value value, const char* what) {
    // Where strs hold bytes, one of them serves as a byte.
    if (value.has_kind(Kind::Str) && value.is<Bytes>()) {
        if (value.as<Str>().length() != 1)
            return thread.raise(Exc::ValueError, "string must be of size 1");
        return value.as<Str>().data()[0];
    }
    Index number = value.is_small_int() ? value.as_small_int() : TRY(to_clamped_index(thread, value));
    if (number < 0 || number > 255) [[unlikely]]
        return thread.raise(Exc::ValueError, "{} must be in range(0, 256)", what);
    return static_cast<uint8_t>(number);
}

Result<Ref<Bytes>> CodecChoice::convert_name(Thread& thread, const Argument& given) {
    return Bytes::from(thread, TRY(convert_string(thread, given.value, given.parameter)));
}

Result<Owned> parts_to_join(Thread& thread, Value iterable) {
    if (iterable.is_exact<List>() || iterable.is_exact<Tuple>())
        return iterable;
    Result<Owned> iterator = get_iterator(thread, iterable);
    if (iterator.failed() && thread.catch_exception(Exc::TypeError))
        return thread.raise(Exc::TypeError, "can only join an iterable");
    return List::from_iterable(thread, TRY(std::move(iterator)));
}

void fill_shared_slots(Slots& slots) {
    slots.length = string_length;
    slots.get_item = string_item;
    slots.contains = string_contains;
    slots.repeat = repeat_string;
    slots.iter = iterate_string;
}

Result<Ref<Tuple>> string_new_arguments(Thread& thread, Value self) {
    if (is_text(self))
        return pack(thread, TRY(make_str(thread, self.as<Str>())));
    return pack(thread, TRY(Bytes::from(thread, bytes_of(self))));
}

Result<Ref<Str>> quote(Thread& thread, Value string, std::string_view prefix, std::string_view suffix) {
    TextView text = view_of(string);
    if (text.width == 1 && is_plain(text) && ascii_prefix(prefix) == prefix.size()) {
        Index length = static_cast<Index>(prefix.size() + suffix.size()) + text.length + 2;
        Ref<Str> quoted = TRY(allocate_narrow_str(thread, length, true));
        uint8_t* out = quoted->data();
        for (TextView piece :
             std::initializer_list<TextView>{prefix, std::string_view{"'"}, text, std::string_view{"'"}, suffix})
            copy_bytes(std::exchange(out, out + piece.length), piece.data, piece.length);
        return quoted;
    }
    if (is_unicode(string) && prefix.empty() && suffix.empty() && is_plain_unicode(string.as<Str>())) {
        Draft draft = TRY(Draft::like(thread, string, text.length + 2, text.ceiling()));
        TextWriter writer{draft.at, draft.width};
        writer.write(U'\'');
        writer.write(text);
        writer.write(U'\'');
        return std::move(draft.string).cast<Str>();
    }
    auto holds = [&](std::string_view mark) { return Searcher{text, mark}.next(0) >= 0; };
    CodePoint mark = holds("'") && !holds("\"") ? '"' : '\'';
    // A bytearray escapes single quotes even between double ones.
    CodePoint escaped_mark = string.is<ByteArray>() ? '\'' : mark;
    StrBuilder quoted{thread};
    TRY(quoted.append(prefix));
    TRY(quoted.append(mark));
    for (Index position = 0; position < text.length; ++position) {
        CodePoint unit = text[position];
        if (unit != escaped_mark && unit != '\\' && (traits_in(is_unicode(string), unit) & unicode::Printable))
            TRY(quoted.append(unit));
        else
            TRY(quoted.append(escape_of(unit)));
    }
    TRY(quoted.append(mark));
    TRY(quoted.append(suffix));
    return quoted.finish();
}

Result<void> install_text_types(Thread& thread) {
    TRY(install_str(thread));
    TRY(install_bytes(thread));
    return install_bytearray(thread);
}

Result<void> add_text_names(Thread& thread, Module& module) {
    for (Kind kind : {Kind::Str, Kind::Bytes, Kind::ByteArray})
        TRY(module.add_type(thread, thread.type(kind)));
    return module.add_type(thread, thread.type<MemoryView>());
}

}  // namespace pycore::builtins

#include "shared_methods.h"

namespace pycore::builtins {
namespace {

Result<CodePoint> read_fill(Thread& thread, Value self, const Argument& fill) {
    if (!is_text(self)) {
        if ((!fill.value.is<Bytes>() && !fill.value.is<ByteArray>()) || bytes_of(fill.value).size() != 1)
            return fill.parameter.reject(thread, "a byte string of length 1", fill.value);
    } else if (!fill.value.is<Str>()) {
        return thread.raise(Exc::TypeError, "The fill character must be a unicode character, not {}",
                            TypeName{fill.value});
    } else if (fill.value.as<Str>().length() != 1) {
        return thread.raise(Exc::TypeError, "The fill character must be exactly one character long");
    }
    return view_of(fill.value)[0];
}

// The unit must be present, and the replacement is one unit that is no wider than the text's.
Result<Owned> replace_unit(Thread& thread, Value self, CodePoint unwanted, TextView replacement) {
    TextView text = view_of(self);
    Draft draft = TRY(Draft::like(thread, self, text.length, std::max(text.ceiling(), replacement.ceiling())));
    text.visit([&]<class Unit>(const Unit* units) {
        std::replace_copy(units, units + text.length, reinterpret_cast<Unit*>(draft.at), static_cast<Unit>(unwanted),
                          static_cast<Unit>(replacement[0]));
    });
    return draft.finish_narrowed(thread);
}

// Calls `emit(unit)` for each unit but tabs, and `pad(count)` for those.
template <class Unit, class Emit, class Pad>
PYCORE_INLINE void walk_expanded(std::span<const Unit> units, int tab_size, Emit emit, Pad pad) {
    int column = 0;  // Since the last tab stop.
    for (Unit unit : units) {
        if (unit == '\t') {
            pad(std::max(tab_size - std::exchange(column, 0), 0));
            continue;
        }
        emit(unit);
        if (unit == '\n' || unit == '\r' || ++column >= tab_size)
            column = 0;
    }
}

}  // namespace

Result<Owned> replace(Thread& thread, Value self, const Argument& old_part, const Argument& new_part, Index limit) {
    Operand old_operand, new_operand;
    TextView before = TRY(old_operand.read(thread, self, old_part));
    TextView after = TRY(new_operand.read(thread, self, new_part));
    TextView text = view_of(self);
    Searcher searcher{text, before};
    if (before.length == 1 && after.length == 1 && old_part.value != new_part.value && after.width <= text.width &&
        limit < 0 && searcher.next(0) >= 0)
        return replace_unit(thread, self, before[0], after);
    Index count = searcher.count(limit < 0 ? INT64_MAX : limit);
    if (count == 0 || (old_part.value == new_part.value))
        return copy_of(thread, self);
    __int128 length = text.length + __int128{count} * (after.length - before.length);
    if (length > INT64_MAX)
        return thread.raise(Exc::OverflowError, "replace {} is too long", is_text(self) ? "string" : "bytes");

    Draft draft = TRY(Draft::like(thread, self, static_cast<Index>(length), std::max(text.ceiling(), after.ceiling())));
    Index copied = 0;
    for (Index done = 0; done < count; ++done) {
        Index found = before.length == 0 ? done : searcher.next(copied);
        draft.write(text.slice(copied, found));
        draft.write(after);
        copied = found + before.length;
    }
    draft.write(text.slice(copied, text.length));
    return before.ceiling() > after.ceiling() ? draft.finish_narrowed(thread) : draft.finish();
}

template <Side At>
Result<Owned> pad(Thread& thread, Value self, Index width, const Argument& fill) {
    CodePoint filler = TRY(read_fill(thread, self, fill));
    TextView text = view_of(self);
    if (width <= text.length)
        return copy_of(thread, self);
    Index margin = width - text.length;
    Index left = At == Side::Left ? margin : At == Side::Right ? 0 : margin / 2 + (margin & width & 1);
    Draft draft = TRY(Draft::like(thread, self, width, std::max(text.ceiling(), filler)));
    draft.fill(filler, left);
    draft.write(text);
    draft.fill(filler, margin - left);
    return draft.finish();
}

Result<Owned> pad_with_zeros(Thread& thread, Value self, Index width) {
    TextView text = view_of(self);
    if (width <= text.length)
        return copy_of(thread, self);
    Index sign_length = text.length > 0 && (text[0] == '+' || text[0] == '-');
    Draft draft = TRY(Draft::like(thread, self, width, text.ceiling()));
    draft.write(text.slice(0, sign_length));
    draft.fill('0', width - text.length);
    draft.write(text.slice(sign_length, text.length));
    return draft.finish();
}

Result<Owned> expand_tabs(Thread& thread, Value self, int tab_size) {
    TextView text = view_of(self);
    if (Searcher{text, std::string_view{"\t"}}.next(0) < 0)
        return copy_of(thread, self);
    return text.visit([&]<class Unit>(const Unit* first) -> Result<Owned> {
        std::span<const Unit> units{first, first + text.length};
        Index kept = 0;
        __int128 added = 0;
        walk_expanded(units, tab_size, [&](Unit) { ++kept; }, [&](int count) { added += count; });
        if (kept + added > INT64_MAX)
            return thread.raise(Exc::OverflowError, "new string is too long");
        auto length = static_cast<Index>(kept + added);
        Draft draft = TRY(Draft::like(thread, self, length, text.ceiling()));
        auto* out = reinterpret_cast<Unit*>(draft.at);
        std::fill_n(out, length, Unit{' '});
        walk_expanded(units, tab_size, [&](Unit unit) { *out++ = unit; }, [&](int count) { out += count; });
        return draft.finish();
    });
}

template Result<Owned> pad<Side::Left>(Thread&, Value, Index, const Argument&);
template Result<Owned> pad<Side::Right>(Thread&, Value, Index, const Argument&);
template Result<Owned> pad<Side::Both>(Thread&, Value, Index, const Argument&);

}  // namespace pycore::builtins

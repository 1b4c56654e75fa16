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

// Calls `emit(unit, count)` for each run of the text with its tabs expanded.
template <class Emit>
void walk_expanded(TextView text, int tab_size, Emit emit) {
    Index column = 0;
    for (Index position = 0; position < text.length; ++position) {
        CodePoint unit = text[position];
        Index count = unit != '\t' ? 1 : tab_size > 0 ? tab_size - column % tab_size : 0;
        emit(unit == '\t' ? ' ' : unit, count);
        column = unit == '\n' || unit == '\r' || unit == '\t' ? 0 : column + 1;
    }
}

}  // namespace

Result<Owned> replace(Thread& thread, Value self, Argument old_part, Argument new_part, Index limit) {
    Operand old_operand, new_operand;
    TextView before = TRY(old_operand.read(thread, self, old_part));
    TextView after = TRY(new_operand.read(thread, self, new_part));
    TextView text = view_of(self);
    Searcher searcher{text, before};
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
        draft.writer.write(text.slice(copied, found));
        draft.writer.write(after);
        copied = found + before.length;
    }
    draft.writer.write(text.slice(copied, text.length));
    return before.ceiling() > after.ceiling() ? draft.finish_narrowed(thread) : draft.finish();
}

template <Side At>
Result<Owned> pad(Thread& thread, Value self, Index width, Argument fill) {
    CodePoint filler = TRY(read_fill(thread, self, fill));
    TextView text = view_of(self);
    if (width <= text.length)
        return copy_of(thread, self);
    Index margin = width - text.length;
    Index left = At == Side::Left ? margin : At == Side::Right ? 0 : margin / 2 + (margin & width & 1);
    Draft draft = TRY(Draft::like(thread, self, width, std::max(text.ceiling(), filler)));
    draft.writer.fill(filler, left);
    draft.writer.write(text);
    draft.writer.fill(filler, margin - left);
    return draft.finish();
}

Result<Owned> pad_with_zeros(Thread& thread, Value self, Index width) {
    TextView text = view_of(self);
    if (width <= text.length)
        return copy_of(thread, self);
    Index sign_length = text.length > 0 && (text[0] == '+' || text[0] == '-');
    Draft draft = TRY(Draft::like(thread, self, width, text.ceiling()));
    draft.writer.write(text.slice(0, sign_length));
    draft.writer.fill('0', width - text.length);
    draft.writer.write(text.slice(sign_length, text.length));
    return draft.finish();
}

Result<Owned> expand_tabs(Thread& thread, Value self, int tab_size) {
    TextView text = view_of(self);
    if (Searcher{text, std::string_view{"\t"}}.next(0) < 0)
        return copy_of(thread, self);
    __int128 length = 0;
    walk_expanded(text, tab_size, [&](CodePoint, Index count) { length += count; });
    if (length > INT64_MAX)
        return thread.raise(Exc::OverflowError, "new string is too long");
    Draft draft = TRY(Draft::like(thread, self, static_cast<Index>(length), text.ceiling()));
    walk_expanded(text, tab_size, [&](CodePoint unit, Index count) { draft.writer.fill(unit, count); });
    return draft.finish();
}

template Result<Owned> pad<Side::Left>(Thread&, Value, Index, Argument);
template Result<Owned> pad<Side::Right>(Thread&, Value, Index, Argument);
template Result<Owned> pad<Side::Both>(Thread&, Value, Index, Argument);

}  // namespace pycore::builtins

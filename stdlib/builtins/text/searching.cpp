#include <algorithm>

#include "pycore/items.h"
#include "shared_methods.h"

namespace pycore::builtins {
namespace {

// The `start` and `end` arguments of a search.
struct Window {
    static Result<Index> read_bound(Thread& thread, Value bound) {
        if (bound.is_small_int())
            return bound.as_small_int();
        if (!has_index(thread, bound))
            return thread.raise(Exc::TypeError, "slice indices must be integers or None or have an __index__ method");
        return to_clamped_index(thread, bound);
    }

    PYCORE_INLINE static Result<Window> of(Thread& thread, Value start, Value end) {
        Window window;
        if (!start.is_none())
            window.start = TRY(read_bound(thread, start));
        if (!end.is_none())
            window.end = TRY(read_bound(thread, end));
        return window;
    }

    // Gives false if the window starts after it ends, where not even the empty string is found.
    bool fit(Index length) {
        start = SliceIndex{start}.from_start(length);
        end = std::min(SliceIndex{end}.from_start(length), length);
        return start <= end;
    }

    Index start = 0;
    Index end = INT64_MAX;
};

PYCORE_INLINE Result<TextView> read_needle(Thread& thread, Operand& operand, Value self, const Argument& needle) {
    return is_text(self) ? operand.read(thread, self, needle) : operand.read_bytes_or_byte(thread, needle.value);
}

template <Side At>
PYCORE_INLINE bool is_affix(TextView text, TextView affix) {
    if (affix.length > text.length)
        return false;
    Index position = At == Side::Left ? 0 : text.length - affix.length;
    if (text.width != 1 || affix.width != 1 || affix.length > 8)
        return text.has_at(position, affix);
    for (Index offset = 0; offset < affix.length; ++offset) {
        if (text.data[position + offset] != affix.data[offset])
            return false;
    }
    return true;
}

// A short text is searched before a Searcher could be set up.
PYCORE_INLINE bool is_short_search(TextView text, TextView needle) {
    return text.length <= 16 && text.width == 1 && needle.width == 1 && needle.length > 0;
}

PYCORE_INLINE bool matches_at(TextView text, Index position, TextView needle) {
    Index same = 0;
    while (same < needle.length && text.data[position + same] == needle.data[same])
        ++same;
    return same == needle.length;
}

template <Side From>
PYCORE_INLINE Index find_in(TextView text, TextView needle) {
    if (!is_short_search(text, needle)) {
        Searcher searcher{text, needle};
        return From == Side::Left ? searcher.next(0) : searcher.previous(text.length);
    }
    for (Index last = text.length - needle.length, tried = 0; tried <= last; ++tried) {
        if (Index position = From == Side::Left ? tried : last - tried; matches_at(text, position, needle))
            return position;
    }
    return -1;
}

PYCORE_INLINE Index count_in(TextView text, TextView needle) {
    if (!is_short_search(text, needle))
        return Searcher{text, needle}.count(INT64_MAX);
    if (needle.length == 1)
        return std::count(text.data, text.data + text.length, needle.data[0]);
    Index total = 0;
    for (Index position = 0; position + needle.length <= text.length; ++position) {
        if (matches_at(text, position, needle)) {
            ++total;
            position += needle.length - 1;
        }
    }
    return total;
}

}  // namespace

template <Side From>
Result<Index> find(Thread& thread, Value self, const Argument& needle, Value start, Value end) {
    Window window = TRY(Window::of(thread, start, end));
    Operand operand;
    TextView wanted = TRY(read_needle(thread, operand, self, needle));
    TextView text = view_of(self);
    if (!window.fit(text.length))
        return -1;
    Index found = find_in<From>(text.slice(window.start, window.end), wanted);
    return found < 0 ? -1 : window.start + found;
}

template <Side From>
Result<Index> index(Thread& thread, Value self, const Argument& needle, Value start, Value end) {
    Index found = TRY(find<From>(thread, self, needle, start, end));
    if (found < 0)
        return thread.raise(Exc::ValueError, is_text(self) ? "substring not found" : "subsection not found");
    return found;
}

Result<Index> count(Thread& thread, Value self, const Argument& needle, Value start, Value end) {
    Window window = TRY(Window::of(thread, start, end));
    Operand operand;
    TextView wanted = TRY(read_needle(thread, operand, self, needle));
    TextView text = view_of(self);
    return window.fit(text.length) ? count_in(text.slice(window.start, window.end), wanted) : 0;
}

template <Side At>
Result<bool> has_affix(Thread& thread, Value self, Value affixes, Value start, Value end) {
    if (is_text(self) && affixes.is<Str>() && start.is_none() && end.is_none()) [[likely]]
        return is_affix<At>(self.as<Str>(), affixes.as<Str>());
    const char* name = At == Side::Left ? "startswith" : "endswith";
    Window asked = TRY(Window::of(thread, start, end));
    const auto* choices = affixes.as_if<Tuple>();
    if (!choices && (is_text(self) ? !affixes.is<Str>() : !has_buffer(thread, affixes))) [[unlikely]] {
        const char* expected = is_text(self) ? "str" : "bytes";
        return thread.raise(Exc::TypeError, "{} first arg must be {} or a tuple of {}, not {}", name, expected,
                            expected, TypeName{affixes});
    }
    for (Value choice : choices ? choices->values() : Values{&affixes, 1}) {
        Operand operand;
        TextView affix = TRY(operand.read(thread, self, choice,
                                          At == Side::Left ? "tuple for startswith must only contain str, not {}"
                                                           : "tuple for endswith must only contain str, not {}"));
        TextView text = view_of(self);
        if (Window window = asked; window.fit(text.length) && is_affix<At>(text.slice(window.start, window.end), affix))
            return true;
    }
    return false;
}

template <Side At>
Result<Owned> remove_affix(Thread& thread, Value self, const Argument& affix) {
    Operand operand;
    TextView unwanted = TRY(operand.read(thread, self, affix));
    TextView text = view_of(self);
    Index dropped = is_affix<At>(text, unwanted) ? unwanted.length : 0;
    return At == Side::Left ? part_of(thread, self, dropped, text.length)
                            : part_of(thread, self, 0, text.length - dropped);
}

Result<bool> string_contains(Thread& thread, Value self, Value item) {
    if (item.is_small_int() && static_cast<uint64_t>(item.as_small_int()) < 256 && !is_text(self))
        return bytes_of(self).find(static_cast<char>(item.as_small_int())) != std::string_view::npos;
    Operand operand;
    TextView wanted =
        TRY(!is_text(self) && has_index(thread, item)
                ? operand.read_bytes_or_byte(thread, item)
                : operand.read(thread, self, item, "'in <string>' requires string as left operand, not {}"));
    return Searcher{view_of(self), wanted}.next(0) >= 0;
}

template Result<Index> find<Side::Left>(Thread&, Value, const Argument&, Value, Value);
template Result<Index> find<Side::Right>(Thread&, Value, const Argument&, Value, Value);
template Result<Index> index<Side::Left>(Thread&, Value, const Argument&, Value, Value);
template Result<Index> index<Side::Right>(Thread&, Value, const Argument&, Value, Value);
template Result<bool> has_affix<Side::Left>(Thread&, Value, Value, Value, Value);
template Result<bool> has_affix<Side::Right>(Thread&, Value, Value, Value, Value);
template Result<Owned> remove_affix<Side::Left>(Thread&, Value, const Argument&);
template Result<Owned> remove_affix<Side::Right>(Thread&, Value, const Argument&);

}  // namespace pycore::builtins

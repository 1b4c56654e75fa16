#include "shared_methods.h"

namespace pycore::builtins {
namespace {

// Collects parts of one string.
class Parts {
public:
    Parts(Thread& thread, Value whole) : thread_{thread}, whole_{whole}, list_{make<List>(thread)} {}

    PYCORE_INLINE Result<void> add(Index start, Index stop) {
        constexpr Index usual_count = 12;
        if (list_->capacity == 0)
            TRY(list_->reserve(thread_, usual_count));
        return list_->append(thread_, TRY(part_of(thread_, whole_, start, stop)));
    }
    Ref<List> finish(Side from = Side::Left) {
        if (from == Side::Right)
            std::reverse(list_->items(), list_->items() + list_->length());
        return std::move(list_);
    }

private:
    Thread& thread_;
    Value whole_;
    Ref<List> list_;
};

// What is left of a string as characters are taken from its ends.
struct Remainder {
    explicit Remainder(Value string) : text{view_of(string)}, stop{text.length}, in_text{is_unicode(string)} {}

    bool is_empty() const { return start == stop; }
    template <Side At, class Test>
    PYCORE_INLINE void skip(Test is_skipped) {
        if constexpr (At != Side::Right) {
            while (start < stop && is_skipped(text[start]))
                ++start;
        }
        if constexpr (At != Side::Left) {
            while (start < stop && is_skipped(text[stop - 1]))
                --stop;
        }
    }
    void skip_indentation() {
        constexpr std::string_view blanks = "        ";
        while (text.width == 1 && stop - start >= std::ssize(blanks) &&
               std::memcmp(text.data + start, blanks.data(), blanks.size()) == 0)
            start += std::ssize(blanks);
    }
    template <Side At>
    PYCORE_INLINE void skip_spaces(bool spaces = true) {
        if (text.width == 1) [[likely]]
            skip<At>([&](CodePoint unit) { return ((traits[unit] & unicode::Space) != 0) == spaces; });
        else
            skip<At>([&](CodePoint unit) { return is_space_in(true, unit) == spaces; });
    }

    TextView text;
    Index start = 0;
    Index stop;
    bool in_text;
    const uint16_t* traits = in_text ? std::data(unicode::latin1_traits) : narrow_traits(false);
};

template <Side From>
Result<Ref<List>> split_at_spaces(Thread& thread, Value self, Index limit) {
    Parts parts{thread, self};
    Remainder rest{self};
    for (rest.skip_spaces<From>(); !rest.is_empty() && limit-- > 0; rest.skip_spaces<From>()) {
        Index edge = From == Side::Left ? rest.start : rest.stop;
        rest.skip_spaces<From>(false);
        TRY(From == Side::Left ? parts.add(edge, rest.start) : parts.add(rest.stop, edge));
    }
    if (!rest.is_empty())
        TRY(parts.add(rest.start, rest.stop));
    return parts.finish(From);
}

PYCORE_INLINE Result<TextView> read_separator(Thread& thread, Operand& operand, Value self, Value separator,
                                              const char* complaint) {
    TextView text = TRY(operand.read(thread, self, separator, complaint));
    if (text.length == 0)
        return thread.raise(Exc::ValueError, "empty separator");
    return text;
}

}  // namespace

template <Side From>
Result<Ref<List>> split(Thread& thread, Value self, Value separator, Index limit) {
    if (limit < 0)
        limit = INT64_MAX;
    if (separator.is_none())
        return split_at_spaces<From>(thread, self, limit);
    Operand operand;
    TextView mark = TRY(read_separator(thread, operand, self, separator, "must be str or None, not {}"));
    Parts parts{thread, self};
    Remainder rest{self};
    Searcher searcher{rest.text, mark};
    while (limit-- > 0) {
        Index found = From == Side::Left ? searcher.next(rest.start) : searcher.previous(rest.stop);
        if (found < 0)
            break;
        if constexpr (From == Side::Left)
            TRY(parts.add(std::exchange(rest.start, found + mark.length), found));
        else
            TRY(parts.add(found + mark.length, std::exchange(rest.stop, found)));
    }
    TRY(parts.add(rest.start, rest.stop));
    return parts.finish(From);
}

Result<Ref<List>> split_lines(Thread& thread, Value self, bool keeps_ends) {
    Parts parts{thread, self};
    for (Remainder rest{self}; !rest.is_empty();) {
        Index start = rest.start;
        rest.skip<Side::Left>([&](CodePoint unit) {
            return rest.in_text ? !unicode::is_line_break(unit) : unit != '\n' && unit != '\r';
        });
        Index line_end = rest.start;
        if (!rest.is_empty() && rest.text[rest.start++] == '\r' && !rest.is_empty() && rest.text[rest.start] == '\n')
            ++rest.start;
        TRY(parts.add(start, keeps_ends ? rest.start : line_end));
    }
    return parts.finish();
}

template <Side From>
Result<Ref<Tuple>> partition(Thread& thread, Value self, Value separator) {
    Operand operand;
    TextView mark = TRY(read_separator(thread, operand, self, separator, "must be str, not {}"));
    TextView text = view_of(self);
    Searcher searcher{text, mark};
    Index start = From == Side::Left ? searcher.next(0) : searcher.previous(text.length);
    Index stop = start + mark.length;
    if (start < 0)
        start = stop = From == Side::Left ? text.length : 0;
    Owned before = TRY(part_of(thread, self, 0, start));
    Owned middle = start < stop && !self.is<ByteArray>() ? Owned{separator} : TRY(part_of(thread, self, start, stop));
    Owned after = TRY(part_of(thread, self, stop, text.length));
    return Tuple::of(thread, {before, middle, after});
}

template <Side At>
Result<Owned> strip(Thread& thread, Value self, Value characters) {
    if (characters.is_none()) {
        Remainder rest{self};
        if constexpr (At != Side::Right)
            rest.skip_indentation();
        rest.skip_spaces<At>();
        return part_of(thread, self, rest.start, rest.stop);
    }
    Operand operand;
    TextView unwanted = TRY(operand.read(thread, self, characters,
                                         At == Side::Left    ? "lstrip arg must be None or str"
                                         : At == Side::Right ? "rstrip arg must be None or str"
                                                             : "strip arg must be None or str"));
    Remainder rest{self};
    rest.skip<At>([&](CodePoint unit) {
        return unwanted.visit([&](const auto* units) {
            return std::find(units, units + unwanted.length, unit) != units + unwanted.length;
        });
    });
    return part_of(thread, self, rest.start, rest.stop);
}

template Result<Ref<List>> split<Side::Left>(Thread&, Value, Value, Index);
template Result<Ref<List>> split<Side::Right>(Thread&, Value, Value, Index);
template Result<Ref<Tuple>> partition<Side::Left>(Thread&, Value, Value);
template Result<Ref<Tuple>> partition<Side::Right>(Thread&, Value, Value);
template Result<Owned> strip<Side::Left>(Thread&, Value, Value);
template Result<Owned> strip<Side::Right>(Thread&, Value, Value);
template Result<Owned> strip<Side::Both>(Thread&, Value, Value);

}  // namespace pycore::builtins

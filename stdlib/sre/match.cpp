// re.Match, and the search that makes them.
#include <algorithm>

#include "objects.h"

namespace pycore::sre {

Result<Subject> Subject::of(Thread& thread, Value object) {
    Subject subject;
    subject.object = object;
    if (object.is<Str>()) {
        subject.text = object.as<Str>();
    } else if (object.is_exact<Bytes>()) {
        subject.text = object.as<Bytes>().view();
    } else {
        Result<Buffer> buffer = Buffer::of(thread, object);
        if (buffer.failed()) {
            thread.take_exception();
            return thread.raise(Exc::TypeError, "expected string or bytes-like object, got '{}'", TypeName{object});
        }
        subject.buffer_ = std::make_unique<Buffer>(std::move(buffer.value()));
        subject.text = subject.buffer_->view();
    }
    return subject;
}

// A bytearray may have shrunk since the match was made.
Result<Owned> Subject::slice(Thread& thread, Index start, Index stop) const {
    if (auto* string = object.as_if<Str>())
        return string->substring(thread, start, stop);
    if (object.is_exact<Bytes>() && stop - start == text.length)
        return object;
    return Bytes::from(
        thread, {text.units<char>() + std::min(start, text.length), text.units<char>() + std::min(stop, text.length)});
}

Result<Subject> Search::subject_for(Thread& thread, const Pattern& pattern, Value object) {
    Subject subject = TRY(Subject::of(thread, object));
    if (subject.is_bytes() == pattern.source.is<Str>() && !pattern.source.is_none())
        return thread.raise(Exc::TypeError, subject.is_bytes() ? "cannot use a string pattern on a bytes-like object"
                                                               : "cannot use a bytes pattern on a string-like object");
    return subject;
}

Search::Search(Pattern& wanted, Subject within, Index from, Index to)
    : pattern{wanted}, subject{std::move(within)}, start{std::clamp<Index>(from, 0, subject.text.length)},
      stop{std::clamp<Index>(to, 0, subject.text.length)}, matcher_{wanted.program, subject.text.slice(0, stop)},
      position_{start} {}

Result<bool> Search::next(Thread& thread, Matcher::Mode mode) {
    if (!TRY(matcher_.run(thread, mode, position_, was_empty_))) {
        position_ = stop + 1;
        return false;
    }
    position_ = match_end();
    was_empty_ = match_start() == match_end();
    return true;
}

Result<Owned> Search::group(Thread& thread, size_t number) const {
    if (!took_part(marks(), number))
        return None;
    return subject.slice(thread, marks()[2 * number], marks()[2 * number + 1]);
}

Result<Owned> Search::make_match(Thread& thread) const {
    Shape& shape = *thread.type<Match>().instance_shape;
    Ref<Match> match =
        construct_in<Match>(*TRY(allocate_variable(thread, shape, sizeof(Match) + marks().size_bytes())));
    match->pattern = pattern;
    match->string = subject.object;
    match->start = start;
    match->stop = stop;
    match->last_group = matcher_.last_group();
    match->group_count = marks().size() / 2;
    for (size_t mark = 0; mark < marks().size(); ++mark)
        match->marks()[mark] = took_part(marks(), mark / 2) ? marks()[mark] : -1;
    return match;
}

Result<Owned> Search::next_match(Thread& thread, Matcher::Mode mode) {
    return TRY(next(thread, mode)) ? make_match(thread) : None;
}

namespace {

Result<size_t> group_number(Thread& thread, const Match& match, Value group) {
    Index number = -1;
    if (group.is_small_int()) {
        number = group.as_small_int();
    } else if (has_index(thread, group)) {
        number = TRY(to_clamped_index(thread, group));
    } else if (match.pattern->group_numbers->length() > 0) {
        if (Value found = TRY(match.pattern->group_numbers->get(thread, group)); found.is_small_int())
            number = found.as_small_int();
    }
    if (static_cast<size_t>(number) >= match.group_count)
        return thread.raise(Exc::IndexError, "no such group");
    return static_cast<size_t>(number);
}

Result<Owned> text_of_group(Thread& thread, const Match& match, size_t number, Value fallback = None) {
    const Index* span = match.marks() + 2 * number;
    if (span[0] < 0)
        return fallback;
    if (auto* string = match.string.as_if<Str>())
        return string->substring(thread, span[0], span[1]);
    return TRY(Subject::of(thread, match.string)).slice(thread, span[0], span[1]);
}

Result<Owned> match_item(Thread& thread, Value self, Value group) {
    return text_of_group(thread, self.as<Match>(), TRY(group_number(thread, self.as<Match>(), group)));
}

Result<Owned> match_group(Thread& thread, Match& self, Args groups) {
    if (groups.count <= 1)
        return match_item(thread, self, groups.count == 0 ? Value::small_int(0) : groups[0]);
    Ref<List> texts = TRY(List::with_capacity(thread, static_cast<Index>(groups.count)));
    for (Value group : groups)
        texts->append_reserved(TRY(match_item(thread, self, group)));
    return Tuple::from(thread, texts->values());
}

Result<Owned> match_groups(Thread& thread, Match& self, Value fallback) {
    Ref<Tuple> texts = TRY(Tuple::with_length(thread, static_cast<Index>(self.group_count) - 1));
    for (size_t number = 1; number < self.group_count; ++number)
        texts->items()[number - 1] = TRY(text_of_group(thread, self, number, fallback));
    return texts;
}

Result<Owned> match_groupdict(Thread& thread, Match& self, Value fallback) {
    Ref<Dict> texts = make<Dict>(thread);
    for (size_t at = 0; DictEntry* entry = self.pattern->group_numbers->next(at);) {
        Owned name = entry->key;
        size_t number = TRY(group_number(thread, self, Owned{entry->value}));
        TRY(texts->set(thread, name, TRY(text_of_group(thread, self, number, fallback))));
    }
    return texts;
}

template <size_t Side>
Result<Index> match_edge(Thread& thread, Match& self, Value group) {
    return self.marks()[2 * TRY(group_number(thread, self, group)) + Side];
}

Result<Owned> match_span(Thread& thread, Match& self, Value group) {
    const Index* span = self.marks() + 2 * TRY(group_number(thread, self, group));
    return pack(thread, span[0], span[1]);
}

Result<Owned> match_regs(Thread& thread, Match& self) {
    Ref<Tuple> spans = TRY(Tuple::with_length(thread, static_cast<Index>(self.group_count)));
    for (Index number = 0; number < spans->length(); ++number)
        spans->items()[number] = TRY(match_span(thread, self, Value::small_int(number)));
    return spans;
}

Value match_lastindex(Thread&, Match& self) { return self.last_group < 0 ? None : Value::small_int(self.last_group); }

Value match_lastgroup(Thread&, Match& self) {
    const Tuple& names = *self.pattern->group_names;
    return self.last_group >= 0 && self.last_group < names.length() ? names[self.last_group] : None;
}

Result<Ref<Str>> match_repr(Thread& thread, Value self) {
    constexpr Index longest_shown = 50;
    const Match& match = self.as<Match>();
    Ref<Str> text = TRY(repr(thread, TRY(text_of_group(thread, match, 0))));
    return format_str(thread, "<re.Match object; span=({}, {}), match={}>", match.marks()[0], match.marks()[1],
                      *TRY(text->substring(thread, 0, std::min(text->length(), longest_shown))));
}

constexpr MethodDef match_methods[] = {
    method<"group(self, /, *groups)", match_group>("Gives the text of a group, or a tuple for several."),
    method<"groups(self, /, default=None)", match_groups>("Gives the text of every group."),
    method<"groupdict(self, /, default=None)", match_groupdict>("Gives the text of every named group, by name."),
    method<"start(self, group=0, /)", match_edge<0>>("Gives the index at which a group starts, or -1."),
    method<"end(self, group=0, /)", match_edge<1>>("Gives the index at which a group ends, or -1."),
    method<"span(self, group=0, /)", match_span>("Gives the start and end of a group."),
    method<"expand(self, /, template)", expand>("Fills in a template as sub() would."),
    method<"__copy__(self, /)", [](Thread&, Value self) { return self; }>("Gives the match itself."),
    method<"__deepcopy__(self, memo, /)", [](Thread&, Value self, Value) { return self; }>("Gives the match itself."),
    generic_class_getitem,
};

constexpr PropertyDef match_properties[] = {
    field<&Match::pattern>("re", "The pattern that matched."),
    field<&Match::string>("string", "The text that was searched."),
    field<&Match::start>("pos", "Where the search began."),
    field<&Match::stop>("endpos", "Where the search had to end."),
    property<match_lastindex>("lastindex", "The number of the last group to close."),
    property<match_lastgroup>("lastgroup", "The name of the last group to close."),
    property<match_regs>("regs", "The span of every group."),
};

}  // namespace

constinit const TypeSpec Match::spec{
    .name = "re.Match",
    .doc = "Where a pattern and its groups matched. Always true.",
    .layout = &layout_of<Match>,
    .flags = IsMapping,
    .methods = match_methods,
    .properties = match_properties,
    .slots =
        [](Slots& slots) {
            slots.repr = match_repr;
            slots.get_item = match_item;
        },
};

}  // namespace pycore::sre

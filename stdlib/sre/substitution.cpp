// sub(), subn() and expand(), and their templates.
#include <algorithm>

#include "objects.h"

namespace pycore::sre {
namespace {

// Joins pieces into text of the subject's kind, with the errors that join() would give.
class Output {
public:
    Output(Thread& thread, const Subject& subject)
        : thread_{thread}, subject_{subject}, text_{thread}, bytes_{thread} {}

    Result<void> add_slice(Index start, Index stop) {
        stop = std::min(stop, subject_.text.length);
        if (start >= stop)
            return {};
        ++piece_count_;
        if (subject_.is_bytes())
            return bytes_.append({subject_.text.units<char>() + start, subject_.text.units<char>() + stop});
        return text_.append(subject_.object.as<Str>(), start, stop);
    }

    Result<void> add(Value piece) {
        Index number = piece_count_++;
        if (!subject_.is_bytes() && piece.is<Str>())
            return text_.append(piece.as<Str>());
        if (subject_.is_bytes() && has_buffer(thread_, piece))
            return bytes_.append(TRY(Buffer::of(thread_, piece)).view());
        return thread_.raise(Exc::TypeError, "sequence item {}: expected {}, {} found", number,
                             subject_.is_bytes() ? "a bytes-like object" : "str instance", TypeName{piece});
    }

    Result<void> add_expansion(const Template& replacement, std::span<const Index> marks) {
        for (Value part : *replacement.parts) {
            if (!part.is_small_int()) {
                TRY(add(part));
                continue;
            }
            auto group = static_cast<size_t>(part.as_small_int());
            if (group >= marks.size() / 2)
                return thread_.raise(Exc::IndexError, "no such group");
            if (took_part(marks, group))
                TRY(add_slice(marks[2 * group], marks[2 * group + 1]));
        }
        return {};
    }

    Result<Owned> finish() {
        return subject_.is_bytes() ? Result<Owned>{bytes_.finish()} : Result<Owned>{text_.finish()};
    }

private:
    Thread& thread_;
    const Subject& subject_;
    StrBuilder text_;
    BytesBuilder bytes_;
    Index piece_count_ = 0;
};

// `re` parses templates, and caches them by a key that must be hashable.
Result<Ref<Template>> compile_template(Thread& thread, Pattern& pattern, Value replacement) {
    Owned key = replacement;
    if (replacement.is<Str>() && !replacement.is_exact<Str>())
        key = TRY(make_str(thread, replacement.as<Str>()));
    else if (!replacement.is_exact<Bytes>() && has_buffer(thread, replacement))
        key = TRY(Bytes::from(thread, TRY(Buffer::of(thread, replacement)).view()));

    struct Known {
        Owned compile;
    };
    Owned& compile = thread.state<Known>().compile;
    if (!compile)
        compile = TRY(import_attr(thread, "re", "_compile_template"));
    Owned compiled = TRY(call(thread, compile, pattern, key));
    if (!compiled.is<Template>())
        return thread.raise(Exc::RuntimeError, "the result of compiling a replacement string is {}",
                            TypeName{compiled});
    return std::move(compiled).cast<Template>();
}

bool is_literal(Value replacement) {
    if (auto* text = replacement.as_if<Str>())
        return text->visit([](auto units) { return std::find(units.begin(), units.end(), '\\') == units.end(); });
    return replacement.is<Bytes>() && replacement.as<Bytes>().view().find('\\') == std::string_view::npos;
}

}  // namespace

constinit const TypeSpec Template::spec{.name = "_sre.SRE_Template", .layout = &layout_of<Template>};

Result<Owned> make_template(Thread& thread, Value, List& parts) {
    Ref<Tuple> given = TRY(Tuple::from(thread, parts.values()));
    Ref<List> kept = TRY(List::with_capacity(thread, given->length()));
    if (given->length() % 2 == 0)
        return thread.raise(Exc::TypeError, "invalid template");
    for (Index position = 0; position < given->length(); ++position) {
        Value part = (*given)[position];
        if (position % 2 == 0) {
            if (!part.is<Str>() && !part.is<Bytes>())
                return thread.raise(Exc::TypeError, "invalid template");
            if (TRY(length(thread, part)) > 0)
                kept->append_reserved(part);
        } else if (!is_int(part)) {
            return thread.raise(Exc::TypeError, "an integer is required");
        } else if (!part.is_small_int() || part.as_small_int() < 0) {
            return thread.raise(Exc::TypeError, "invalid template");
        } else {
            kept->append_reserved(part);
        }
    }
    Ref<Template> result = make<Template>(thread);
    result->parts = TRY(Tuple::from(thread, kept->values()));
    return result;
}

Result<Owned> expand(Thread& thread, Match& match, Value replacement) {
    Ref<Template> compiled = TRY(compile_template(thread, *match.pattern, replacement));
    Subject subject = TRY(Subject::of(thread, match.string));
    Output output{thread, subject};
    TRY(output.add_expansion(*compiled, {match.marks(), 2 * match.group_count}));
    return output.finish();
}

Result<Substituted> substitute(Thread& thread, Pattern& pattern, Value replacement, Value string, Index limit) {
    bool is_function = is_callable(thread, replacement);
    Ref<Template> compiled;
    if (!is_function && !is_literal(replacement))
        compiled = TRY(compile_template(thread, pattern, replacement));

    Search search{pattern, TRY(Search::subject_for(thread, pattern, string))};
    Output output{thread, search.subject};
    Index copied = 0;
    Index count = 0;
    for (; (limit == 0 || count < limit) && TRY(search.next(thread)); ++count) {
        TRY(output.add_slice(std::exchange(copied, search.match_end()), search.match_start()));
        if (compiled) {
            TRY(output.add_expansion(*compiled, search.marks()));
        } else if (!is_function) {
            TRY(output.add(replacement));
        } else if (Owned piece = TRY(call(thread, replacement, TRY(search.make_match(thread)))); !piece.is_none()) {
            TRY(output.add(piece));
        }
        TRY(thread.poll());
    }
    if (count == 0)
        return Substituted{TRY(search.subject.slice(thread, 0, search.stop)), 0};
    TRY(output.add_slice(copied, search.stop));
    return Substituted{TRY(output.finish()), count};
}

}  // namespace pycore::sre

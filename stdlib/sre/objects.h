// The objects of the `_sre` module.
#pragma once

#include <memory>

#include "matcher.h"
#include "pycore/api.h"

namespace pycore::sre {

// The text of a str or a bytes-like object, which stays in place meanwhile.
class Subject {
public:
    static Result<Subject> of(Thread& thread, Value object);

    Result<Owned> slice(Thread& thread, Index start, Index stop) const;  // A str or bytes.
    bool is_bytes() const { return !object.is<Str>(); }

    Value object;
    TextView text;

private:
    std::unique_ptr<Buffer> buffer_;
};

struct Pattern : Object {
    static const TypeSpec spec;
    void trace(Tracer& tracer) { tracer(source, group_numbers, group_names); }

    Owned source;  // None for the patterns of re.Scanner.
    Ref<Dict> group_numbers;
    Ref<Tuple> group_names;
    int flags = 0;
    Program program;
};

// The matches of a pattern in part of a subject, one after another.
class Search {
public:
    // Raises if the pattern and the subject are not both text or both bytes.
    static Result<Subject> subject_for(Thread& thread, const Pattern& pattern, Value object);
    Search(Pattern& wanted, Subject within, Index from = 0, Index to = INT64_MAX);

    Result<bool> next(Thread& thread, Matcher::Mode mode = Matcher::Mode::Search);
    Index match_start() const { return matcher_.marks()[0]; }
    Index match_end() const { return matcher_.marks()[1]; }
    std::span<const Index> marks() const { return matcher_.marks(); }
    Result<Owned> group(Thread& thread, size_t number) const;  // None if it took no part.
    Result<Owned> make_match(Thread& thread) const;
    Result<Owned> next_match(Thread& thread, Matcher::Mode mode);  // Or None.

    Pattern& pattern;
    const Subject subject;
    const Index start;
    const Index stop;

private:
    Matcher matcher_;
    Index position_;
    bool was_empty_ = false;
};

// Its marks follow.
struct Match : Object {
    static const TypeSpec spec;
    void trace(Tracer& tracer) { tracer(pattern, string); }
    size_t byte_size() const { return sizeof(Match) + 2 * group_count * sizeof(Index); }
    Index* marks() const { return reinterpret_cast<Index*>(const_cast<Match*>(this) + 1); }

    Ref<Pattern> pattern;
    Owned string;
    Index start;
    Index stop;
    Index last_group;
    size_t group_count;  // With group 0.
};

// A replacement: literals and the numbers of groups.
struct Template : Object {
    static const TypeSpec spec;
    void trace(Tracer& tracer) { tracer(parts); }
    Ref<Tuple> parts;
};

inline bool took_part(std::span<const Index> marks, size_t group) {
    return marks[2 * group] >= 0 && marks[2 * group + 1] >= marks[2 * group];
}

// substitution.cpp
struct Substituted {
    Owned text;
    Index count;
};
Result<Substituted> substitute(Thread& thread, Pattern& pattern, Value replacement, Value string, Index limit);
Result<Owned> expand(Thread& thread, Match& match, Value replacement);
Result<Owned> make_template(Thread& thread, Value pattern, List& parts);

}  // namespace pycore::sre

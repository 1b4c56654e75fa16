#pragma once

#include "pycore/api.h"

namespace pycore::csv {

enum Quoting : int { QuoteMinimal, QuoteAll, QuoteNonNumeric, QuoteNone, QuoteStrings, QuoteNotNull };

struct Dialect : Object {
    static const TypeSpec spec;
    static constexpr CodePoint unset = ~CodePoint{0};

    // Calls the type: `args` holds a dialect or its name, if any, and the settings that differ from it.
    static Result<Ref<Dialect>> from(Thread& thread, Args args);

    CodePoint delimiter = ',';
    CodePoint quote = '"';
    CodePoint escape = unset;
    Ref<Str> line_terminator;
    int quoting = QuoteMinimal;
    bool doubles_quotes = true;
    bool skips_initial_space = false;
    bool is_strict = false;
};

struct State {
    Ref<Type> error;
    Ref<Dict> dialects;
    Index field_limit = 128 * 1024;
};

template <class... Parts>
Raised fail(Thread& thread, std::string_view format, const Parts&... parts) {
    return thread.raise(*thread.state<State>().error, format, parts...);
}

constexpr bool is_newline(CodePoint character) { return character == '\n' || character == '\r'; }

Result<Owned> dialect_named(Thread& thread, Value name);
Result<Owned> make_reader(Thread& thread, Value lines, Args settings);
Result<Owned> make_writer(Thread& thread, Value file, Args settings);
Type& reader_type(Thread& thread);
Type& writer_type(Thread& thread);

}  // namespace pycore::csv

#include "csv.h"
#include "pycore/arithmetic.h"

namespace pycore::csv {
namespace {

enum class Protection : uint8_t { None, Quotes, Doubling, Escape };

Protection protection_of(const Dialect& dialect, CodePoint character) {
    bool is_special = character == dialect.delimiter || character == dialect.escape || character == dialect.quote ||
                      is_newline(character);
    for (Index position = 0; position < dialect.line_terminator->length(); ++position)
        is_special |= (*dialect.line_terminator)[position] == character;
    if (!is_special)
        return Protection::None;
    if (dialect.quoting == QuoteNone || character == dialect.escape)
        return Protection::Escape;
    if (character == dialect.quote)
        return dialect.doubles_quotes ? Protection::Doubling : Protection::Escape;
    return Protection::Quotes;
}

bool is_always_quoted(Thread& thread, const Dialect& dialect, Value field) {
    switch (dialect.quoting) {
    case QuoteNonNumeric:
        return !is_number(thread, field);
    case QuoteStrings:
        return field.is<Str>();
    case QuoteNotNull:
        return !field.is_none();
    default:
        return dialect.quoting == QuoteAll;
    }
}

// Whether a field with no text could be put in quotes and still be read back as it was.
bool may_quote_empty(const Dialect& dialect, Value field) {
    return dialect.quoting != QuoteNone &&
           !(field.is_none() && (dialect.quoting == QuoteStrings || dialect.quoting == QuoteNotNull));
}

Result<void> write_field(Thread& thread, const Dialect& dialect, Value field, StrBuilder& line) {
    Ref<Str> text = field.is<Str>()   ? Ref<Str>{field.as<Str>()}
                    : field.is_none() ? Ref<Str>{*thread.builtins.empty_str}
                                      : TRY((is_exact_float(field) ? repr : to_str)(thread, field));
    bool is_quoted = is_always_quoted(thread, dialect, field);
    if (text->length() == 0 && dialect.delimiter == ' ' && dialect.skips_initial_space) {
        if (!may_quote_empty(dialect, field))
            return fail(thread, "empty field must be quoted if delimiter is a space and skipinitialspace is true");
        is_quoted = true;
    }
    for (Index position = 0; position < text->length() && !is_quoted; ++position) {
        Protection protection = protection_of(dialect, (*text)[position]);
        is_quoted = protection == Protection::Quotes || protection == Protection::Doubling;
    }
    TRY(line.append(dialect.quote, is_quoted));
    for (Index position = 0; position < text->length(); ++position) {
        Protection protection = protection_of(dialect, (*text)[position]);
        if (protection == Protection::Escape && dialect.escape == Dialect::unset)
            return fail(thread, "need to escape, but no escapechar set");
        if (protection == Protection::Escape || protection == Protection::Doubling)
            TRY(line.append(protection == Protection::Escape ? dialect.escape : dialect.quote));
        TRY(line.append((*text)[position]));
    }
    return line.append(dialect.quote, is_quoted);
}

struct Writer : Object {
    static const TypeSpec spec;
    void trace(Tracer& tracer) { tracer(write, dialect); }

    Owned write;
    Ref<Dialect> dialect;
};

Result<Owned> write_row(Thread& thread, Writer& self, Value row) {
    const Dialect& dialect = *self.dialect;
    Result<Owned> iterable = get_iterator(thread, row);
    if (iterable.failed() && thread.catch_exception(Exc::TypeError))
        return fail(thread, "iterable expected, not {}", TypeName{row});
    Owned fields = TRY(std::move(iterable));
    StrBuilder line{thread};
    Owned last;
    while (Owned field = TRY(next_item(thread, fields))) {
        if (last)
            TRY(line.append(dialect.delimiter));
        TRY(write_field(thread, dialect, field, line));
        last = std::move(field);
    }
    // An empty line would be read as a record with no fields.
    if (last && line.length() == 0) {
        if (!may_quote_empty(dialect, last))
            return fail(thread, "single empty field record must be quoted");
        TRY(line.append(dialect.quote, 2));
    }
    TRY(line.append(*dialect.line_terminator));
    return call(thread, self.write, TRY(line.finish()));
}

Result<void> write_rows(Thread& thread, Writer& self, Value rows) {
    Owned iterator = TRY(get_iterator(thread, rows));
    while (Owned row = TRY(next_item(thread, iterator))) {
        TRY(write_row(thread, self, row));
        TRY(thread.poll());
    }
    return {};
}

constexpr MethodDef methods[] = {
    method<"writerow(self, row, /)", write_row>("Writes one record, and gives what the file's write() gave."),
    method<"writerows(self, rows, /)", write_rows>("Writes several records."),
};
constexpr PropertyDef properties[] = {field<&Writer::dialect>("dialect")};

constinit const TypeSpec Writer::spec{.name = "_csv.writer",
                                      .doc = "Writes records to a CSV file.",
                                      .layout = &layout_of<Writer>,
                                      .methods = methods,
                                      .properties = properties};

}  // namespace

Type& writer_type(Thread& thread) { return thread.type<Writer>(); }

Result<Owned> make_writer(Thread& thread, Value file, Args settings) {
    Ref<Writer> self = make<Writer>(thread);
    self->write = TRY(find_attr(thread, file, "write"));
    if (!self->write || !is_callable(thread, self->write))
        return thread.raise(Exc::TypeError, "argument 1 must have a \"write\" method");
    self->dialect = TRY(Dialect::from(thread, settings));
    return self;
}

}  // namespace pycore::csv

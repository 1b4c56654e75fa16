#include "csv.h"

namespace pycore::csv {
namespace {

// Reads one record, a character at a time. It may span lines.
class RecordParser {
public:
    RecordParser(Thread& thread, const Dialect& dialect)
        : fields{make<List>(thread)}, thread_{thread}, dialect_{dialect}, limit_{thread.state<State>().field_limit},
          quote_{dialect.quoting == QuoteNone ? Dialect::unset : dialect.quote}, field_{thread} {}

    // Gives whether the record is complete.
    Result<bool> read_line(const Str& line) {
        for (Index position = 0; position < line.length(); ++position)
            TRY(read(line[position]));
        TRY(read(end_of_line));
        return place_ == Place::BeforeRecord;
    }

    // Gives whether there is a last, incomplete record.
    Result<bool> read_end() {
        if (field_.length() == 0 && place_ != Place::InQuotes)
            return false;
        if (dialect_.is_strict)
            return fail(thread_, "unexpected end of data");
        TRY(end_field(Place::BeforeRecord));
        return true;
    }

    Ref<List> fields;

private:
    static constexpr CodePoint end_of_line = Dialect::unset - 1;
    enum class Place : uint8_t {
        BeforeRecord,
        BeforeField,
        InField,
        AfterEscape,
        AfterEscapedNewline,
        InQuotes,
        AfterEscapeInQuotes,
        AfterQuote,
        AfterRecord
    };

    static bool ends_record(CodePoint next) { return is_newline(next) || next == end_of_line; }

    Result<void> move_to(Place place) {
        place_ = place;
        return {};
    }

    Result<void> add(CodePoint character, Place next) {
        if (field_.length() >= limit_)
            return fail(thread_, "field larger than field limit ({})", limit_);
        place_ = next;
        return field_.append(character == end_of_line ? '\n' : character);
    }

    Result<void> end_field(Place next) {
        place_ = next;
        bool is_empty = field_.length() == 0;
        Owned value = TRY(field_.finish());
        if (int quoting = dialect_.quoting; !std::exchange(is_quoted_, false)) {
            if (is_empty && (quoting == QuoteNotNull || quoting == QuoteStrings))
                value = None;
            else if (!is_empty && (quoting == QuoteNonNumeric || quoting == QuoteStrings))
                value = TRY(call(thread_, thread_.type(Kind::Float), value));
        }
        return fields->append(thread_, std::move(value));
    }

    Result<void> read_unquoted(CodePoint next) {
        if (ends_record(next))
            return end_field(next == end_of_line ? Place::BeforeRecord : Place::AfterRecord);
        if (next == dialect_.escape)
            return move_to(Place::AfterEscape);
        if (next == dialect_.delimiter)
            return end_field(Place::BeforeField);
        return add(next, place_ == Place::AfterEscapedNewline ? place_ : Place::InField);
    }

    Result<void> read(CodePoint next) {
        switch (place_) {
        case Place::BeforeRecord:
            if (ends_record(next))
                return move_to(next == end_of_line ? Place::BeforeRecord : Place::AfterRecord);
            [[fallthrough]];
        case Place::BeforeField:
            if (next == ' ' && dialect_.skips_initial_space)
                return move_to(Place::BeforeField);
            is_quoted_ = next == quote_;
            return is_quoted_ ? move_to(Place::InQuotes) : read_unquoted(next);
        case Place::InField:
            return read_unquoted(next);
        case Place::AfterEscape:
            return add(next, is_newline(next) ? Place::AfterEscapedNewline : Place::InField);
        case Place::AfterEscapedNewline:
            return next == end_of_line ? Result<void>{} : read_unquoted(next);
        case Place::InQuotes:
            if (next == dialect_.escape)
                return move_to(Place::AfterEscapeInQuotes);
            if (next == quote_)
                return move_to(dialect_.doubles_quotes ? Place::AfterQuote : Place::InField);
            return next == end_of_line ? Result<void>{} : add(next, Place::InQuotes);
        case Place::AfterEscapeInQuotes:
            return add(next, Place::InQuotes);
        case Place::AfterQuote:
            if (next == quote_)
                return add(next, Place::InQuotes);
            if (next == dialect_.delimiter || ends_record(next))
                return read_unquoted(next);
            if (dialect_.is_strict)
                return fail(thread_, "'{}' expected after '{}'", *Str::from_code_point(thread_, dialect_.delimiter),
                            *Str::from_code_point(thread_, quote_));
            return add(next, Place::InField);
        case Place::AfterRecord:
            if (!ends_record(next))
                return fail(
                    thread_,
                    "new-line character seen in unquoted field - do you need to open the file with newline=''?");
            return move_to(next == end_of_line ? Place::BeforeRecord : Place::AfterRecord);
        }
        __builtin_unreachable();
    }

    Thread& thread_;
    const Dialect& dialect_;
    Index limit_;
    CodePoint quote_;
    Place place_ = Place::BeforeRecord;
    bool is_quoted_ = false;
    StrBuilder field_;
};

struct Reader : Object {
    static const TypeSpec spec;
    void trace(Tracer& tracer) { tracer(lines, dialect); }

    Owned lines;
    Ref<Dialect> dialect;
    Index line_number = 0;
};

Result<Owned> next_record(Thread& thread, Value value) {
    auto& self = value.as<Reader>();
    RecordParser parser{thread, *self.dialect};
    TRY(thread.check_stack());
    while (Owned line = TRY(next_item(thread, self.lines))) {
        if (!line.is<Str>())
            return fail(thread, "iterator should return strings, not {} (the file should be opened in text mode)",
                        TypeName{line});
        ++self.line_number;
        if (TRY(parser.read_line(line.as<Str>())))
            return parser.fields;
    }
    return TRY(parser.read_end()) ? Owned{parser.fields} : Owned{};
}

constexpr PropertyDef properties[] = {field<&Reader::dialect>("dialect"), field<&Reader::line_number>("line_num")};

constinit const TypeSpec Reader::spec{.name = "_csv.reader",
                                      .doc = "Gives each record of a CSV file as a list.",
                                      .layout = &layout_of<Reader>,
                                      .properties = properties,
                                      .slots = [](Slots& slots) {
                                          slots.iter = iterate_self;
                                          slots.next = next_record;
                                      }};

}  // namespace

Type& reader_type(Thread& thread) { return thread.type<Reader>(); }

Result<Owned> make_reader(Thread& thread, Value lines, Args settings) {
    Ref<Reader> self = make<Reader>(thread);
    self->lines = TRY(get_iterator(thread, lines));
    self->dialect = TRY(Dialect::from(thread, settings));
    return self;
}

}  // namespace pycore::csv

// Dates and times to and from text.
#include "datetime.h"
#include "pycore/codecs.h"

namespace pycore::datetime {
namespace {

std::string padded(int number, size_t width, char fill = '0') {
    std::string digits = std::to_string(number);
    return digits.insert(0, width - std::min(width, digits.size()), fill);
}

bool is_digit(char character) { return character >= '0' && character <= '9'; }

// Once a step fails, `is_sound` stays false and later steps do no harm.
class IsoReader {
public:
    explicit IsoReader(std::string_view text) : rest_{text} {}

    bool is_done() const { return is_sound_ && rest_.empty(); }
    bool take(char wanted) {
        bool is_there = rest_.starts_with(wanted);
        rest_.remove_prefix(is_there);
        return is_there;
    }
    int number(size_t digits) {
        int value = 0;
        while (digits-- > 0 && expect(sees_digit())) {
            value = value * 10 + (rest_.front() - '0');
            rest_.remove_prefix(1);
        }
        return value;
    }

    // YYYY-MM-DD or YYYY-Www[-D], with or without the dashes. For a week, the month holds its number.
    Day day(bool& is_week) {
        Day day{number(4)};
        bool has_dashes = take('-');
        is_week = take('W');
        day.month = number(2);
        if (!is_week || !rest_.empty()) {
            expect(!has_dashes || take('-'));
            day.day = number(is_week ? 1 : 2);
        }
        return day;
    }

    // HH[:MM[:SS[.fff]]], with or without the colons.
    Clock clock() {
        Clock clock{number(2)};
        bool has_colons = rest_.starts_with(':');
        for (int* part : {&clock.minute, &clock.second}) {
            if (!(has_colons ? take(':') : sees_digit()))
                return clock;
            *part = number(2);
        }
        if ((take('.') || take(',')) && expect(sees_digit())) {
            for (int weight = 100'000; sees_digit(); weight /= 10)
                clock.microsecond += weight * number(1);
        }
        return clock;
    }

    Offset offset() {
        if (take('Z'))
            return 0;
        int sign = take('+') ? 1 : take('-') ? -1 : 0;
        return sign ? Offset{sign * clock().micros()} : Offset{};
    }

private:
    bool sees_digit() const { return !rest_.empty() && is_digit(rest_.front()); }
    bool expect(bool holds) { return is_sound_ = is_sound_ && holds; }

    std::string_view rest_;
    bool is_sound_ = true;
};

// Any character may part the date from the time, even a digit, so the forms of a week are told apart by lengths.
size_t day_length(std::string_view text) {
    if (text.size() <= 8)
        return text.size();
    if (text[4] == '-') {
        bool lacks_weekday = text[5] == 'W' && (text[8] != '-' || (text.size() > 10 && is_digit(text[10])));
        return lacks_weekday ? 8 : std::min<size_t>(10, text.size());
    }
    if (text[4] != 'W')
        return 8;
    size_t digits_end = std::min(text.find_first_not_of("0123456789", 7), text.size());
    return digits_end < 9 ? digits_end : digits_end % 2 == 0 ? 7 : 8;
}

Result<Ref<Str>> directive_text(Thread& thread, std::string_view directive, int microsecond, Value zone, Value when) {
    if (directive == "f")
        return Str::from(thread, padded(microsecond, 6));
    if (directive != "Z")
        return Str::from(thread, iso_offset(TRY(utc_offset(thread, zone, when)), directive == "z" ? "" : ":"));
    Owned name = TRY(zone_name(thread, zone, when));
    if (name.is_none())
        return *thread.builtins.empty_str;
    name = TRY(call_method(thread, name, "replace", thread.name<"%">(), thread.name<"%%">()));
    if (!name.is<Str>())
        return thread.raise(Exc::TypeError, "tzname.replace() did not return a string");
    TRY(to_utf8(thread, name.as<Str>()));
    return std::move(name).cast<Str>();
}

}  // namespace

std::string iso_day(Day day) { return padded(day.year, 4) + '-' + padded(day.month, 2) + '-' + padded(day.day, 2); }

Result<std::string> iso_clock(Thread& thread, Clock clock, std::string_view precision) {
    if (precision == "auto")
        precision = clock.microsecond ? "microseconds" : "seconds";
    static constexpr std::pair<std::string_view, size_t> lengths[] = {
        {"hours", 2}, {"minutes", 5}, {"seconds", 8}, {"milliseconds", 12}, {"microseconds", 15}};
    for (auto [name, length] : lengths) {
        if (precision != name)
            continue;
        std::string text = padded(clock.hour, 2) + ':' + padded(clock.minute, 2) + ':' + padded(clock.second, 2);
        return (length > 8 ? text + '.' + padded(clock.microsecond, 6) : text).substr(0, length);
    }
    return thread.raise(Exc::ValueError, "Unknown timespec value");
}

std::string iso_offset(Offset offset, std::string_view separator) {
    if (!offset)
        return "";
    Clock clock = Clock::from_micros(std::abs(*offset));
    std::string text = (*offset < 0 ? "-" : "+") + padded(clock.hour, 2).append(separator) + padded(clock.minute, 2);
    if (clock.second || clock.microsecond)
        text.append(separator).append(padded(clock.second, 2));
    return clock.microsecond ? text + '.' + padded(clock.microsecond, 6) : text;
}

std::string clock_arguments(Clock clock) {
    std::string text = std::to_string(clock.hour) + ", " + std::to_string(clock.minute);
    if (clock.second || clock.microsecond)
        text += ", " + std::to_string(clock.second);
    return clock.microsecond ? text + ", " + std::to_string(clock.microsecond) : text;
}

Result<Ref<Str>> zone_argument(Thread& thread, Value zone) {
    return format_str(thread, zone.is_none() ? "" : ", tzinfo={}", Repr{zone});
}

Result<Ref<Str>> c_time(Thread& thread, Day day, Clock clock) {
    constexpr std::string_view weekdays = "MonTueWedThuFriSatSun";
    constexpr std::string_view months = "JanFebMarAprMayJunJulAugSepOctNovDec";
    return format_str(thread, "{} {} {} {} {}", weekdays.substr(3 * day.weekday(), 3),
                      months.substr(3 * (day.month - 1), 3), padded(day.day, 2, ' '),
                      TRY(iso_clock(thread, clock, "seconds")), padded(day.year, 4));
}

Result<Owned> time_tuple(Thread& thread, Day day, Clock clock, int is_dst) {
    return call(thread, TRY(import_attr(thread, "time", "struct_time")),
                pack(thread, day.year, day.month, day.day, clock.hour, clock.minute, clock.second, day.weekday(),
                     day.day_of_year(), is_dst));
}

Result<Owned> format_time(Thread& thread, const Str& format, Value tuple, int microsecond, Value zone, Value when) {
    StrBuilder filled{thread};
    auto at = [&](Index position) { return position < format.length() ? format[position] : 0; };
    for (Index position = 0; position < format.length();) {
        CodePoint next = at(position) == '%' ? at(position + 1) : 0;
        std::string_view directive = next == 'f'                              ? "f"
                                     : next == 'z'                            ? "z"
                                     : next == 'Z'                            ? "Z"
                                     : next == ':' && at(position + 2) == 'z' ? ":z"
                                                                              : "";
        Index length = directive.empty() ? 1 + (next != 0) : 1 + std::ssize(directive);
        TRY(directive.empty() ? filled.append(format, position, position + length)
                              : filled.append(*TRY(directive_text(thread, directive, microsecond, zone, when))));
        position += length;
    }
    return call(thread, TRY(import_attr(thread, "time", "strftime")), TRY(filled.finish()), tuple);
}

Result<Owned> format_by_strftime(Thread& thread, Value self, Str& format) {
    if (format.length() == 0)
        return to_str(thread, self);
    return call_method(thread, self, thread.name<"strftime">(), format);
}

Result<Ref<Str>> str_by_isoformat(Thread& thread, Value self) {
    return to_str(thread, TRY(call_method(thread, self, thread.name<"isoformat">())));
}

Result<Day> day_of_iso_week(Thread& thread, int year, int week, int weekday) {
    if (year < 1 || year > last_year)
        return thread.raise(Exc::ValueError, "Year is out of range: {}", year);
    int64_t monday = first_iso_monday(year) + 7 * (int64_t{week} - 1);
    if (week < 1 || monday >= first_iso_monday(year + 1))
        return thread.raise(Exc::ValueError, "Invalid week: {}", week);
    if (weekday < 1 || weekday > 7)
        return thread.raise(Exc::ValueError, "Invalid day: {} (range is [1, 7])", weekday);
    return Day::from_ordinal(monday + weekday - 1);
}

Result<ParsedTime> parse_iso(Thread& thread, Value source, IsoForm form) {
    if (!source.is<Str>())
        return thread.raise(Exc::TypeError, "fromisoformat: argument must be str");
    auto malformed = [&] { return thread.raise(Exc::ValueError, "Invalid isoformat string: {}", Repr{source}); };
    const Str& wide = source.as<Str>();
    std::string narrow;
    for (Index position = 0; !wide.is_ascii() && position < wide.length(); ++position)
        narrow += static_cast<char>(std::min<CodePoint>(wide[position], 127));
    std::string_view text = wide.is_ascii() ? wide.bytes() : narrow;

    ParsedTime parsed;
    if (form != IsoForm::Time) {
        size_t length = form == IsoForm::Date ? text.size() : day_length(text);
        IsoReader reader{text.substr(0, length)};
        bool is_week = false;
        Result<Day> day = reader.day(is_week);
        if (is_week)
            day = day_of_iso_week(thread, day.value().year, day.value().month, day.value().day);
        if (day.failed() || !reader.is_done())
            return malformed();
        parsed.day = day.value();
        if (length == text.size())
            return parsed;
        text.remove_prefix(length + 1);
    }
    IsoReader reader{text};
    if (form == IsoForm::Time)
        reader.take('T');
    parsed.clock = reader.clock();
    Offset offset = reader.offset();
    if (!reader.is_done())
        return malformed();
    if (offset)
        parsed.zone = TRY(make_fixed_zone(thread, *offset));
    return parsed;
}

}  // namespace pycore::datetime

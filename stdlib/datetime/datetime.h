// The layouts of the module's types, and what they share. Offsets and durations are in microseconds.
#pragma once

#include "calendar.h"
#include "pycore/api.h"
#include "pycore/iterating.h"

namespace pycore::datetime {

inline constexpr int most_days = 999'999'999;

struct Delta : Object {
    static const TypeSpec spec;
    // No native type derives from this one or from DateTime, so there are no bases to search.
    static bool matches(const Object& object) { return object.shape->type->spec_of_layout == &spec; }
    __int128 micros() const { return __int128{days} * micros_per_day + seconds * micros_per_second + microseconds; }

    int days = 0;
    int seconds = 0;
    int microseconds = 0;
};

struct Date : Object {
    static const TypeSpec spec;
    Day day;
};

struct DateTime : Date {
    static const TypeSpec spec;
    static bool matches(const Object& object) { return object.shape->type->spec_of_layout == &spec; }
    void trace(Tracer& tracer) { tracer(zone); }
    int64_t moment() const { return day.ordinal() * micros_per_day + clock.micros(); }

    Clock clock;
    Owned zone = None;
};

struct Time : Object {
    static const TypeSpec spec;
    void trace(Tracer& tracer) { tracer(zone); }

    Clock clock;
    Owned zone = None;
};

struct Zone : Object {
    static const TypeSpec spec;
};

struct FixedZone : Zone {
    static const TypeSpec spec;
    Ref<Delta> offset;
    Ref<Str> name;  // May be null.
};

using Offset = std::optional<int64_t>;  // Nothing for a naive time.

Result<Ref<Delta>> make_delta(Thread& thread, __int128 micros);
// These check their fields. A subclass is called, and so may give anything.
Result<Owned> make_date(Thread& thread, Type& cls, Day day);
Result<Owned> make_time(Thread& thread, Type& cls, Clock clock, Value zone);
Result<Owned> make_datetime(Thread& thread, Type& cls, Day day, Clock clock, Value zone);
Result<Owned> make_datetime_at(Thread& thread, Type& cls, __int128 moment, Value zone, int fold = 0);
Result<Owned> shift(Thread& thread, DateTime& start, __int128 micros);
Result<Owned> make_fixed_zone(Thread& thread, int64_t offset, Str* name = nullptr);
Value utc(Thread& thread);

Result<void> check_day(Thread& thread, Day day);
Result<void> check_clock(Thread& thread, Clock clock);
Result<void> check_zone(Thread& thread, Value zone);
Result<void> check_moment(Thread& thread, __int128 moment);  // Raises ValueError, naming the year.
Result<Day> day_from_arguments(Thread& thread, Value year, Value month, Value day);  // Each may be empty.
Result<Owned> call_with_fold(Thread& thread, Type& cls, const Tuple& arguments, int fold);
Result<Owned> compare_moments(Thread& thread, CompareOp op, const char* what, int64_t left, Offset left_offset,
                              int64_t right, Offset right_offset);
Hash hash_micros(int64_t micros);

// What a tzinfo, which may be None, says of a datetime or of None.
Result<Offset> utc_offset(Thread& thread, Value zone, Value when);
Result<Offset> dst_offset(Thread& thread, Value zone, Value when);
Result<Owned> zone_name(Thread& thread, Value zone, Value when);
Result<Owned> offset_to_python(Thread& thread, Offset offset);

// The system's time zone. A local time is in seconds from day 0; a timestamp, from the epoch.
struct LocalTime {
    int64_t moment;
    int fold;
};
Result<int64_t> timestamp_to_micros(Thread& thread, Value timestamp, bool rounds_down = false);
Result<LocalTime> local_time_at(Thread& thread, int64_t timestamp_micros);
Result<int64_t> local_timestamp(Thread& thread, int64_t local_seconds, int fold);
Result<Owned> local_zone_at(Thread& thread, int64_t timestamp);

// Text.
std::string iso_day(Day day);
Result<std::string> iso_clock(Thread& thread, Clock clock, std::string_view precision);
std::string iso_offset(Offset offset, std::string_view separator = ":");
std::string clock_arguments(Clock clock);  // "12, 30", as a repr shows them.
Result<Ref<Str>> zone_argument(Thread& thread, Value zone);
Result<Ref<Str>> c_time(Thread& thread, Day day, Clock clock);
Result<Owned> time_tuple(Thread& thread, Day day, Clock clock, int is_dst);
// strftime(), with the directives that the C library cannot know filled in first.
Result<Owned> format_time(Thread& thread, const Str& format, Value tuple, int microsecond, Value zone, Value when);
Result<Owned> format_by_strftime(Thread& thread, Value self, Str& format);  // __format__

struct ParsedTime {
    Day day;
    Clock clock;
    Owned zone = None;
};
enum class IsoForm : uint8_t { Date, Time, DateTime };
Result<ParsedTime> parse_iso(Thread& thread, Value text, IsoForm form);
Result<Day> day_of_iso_week(Thread& thread, int year, int week, int weekday);

// Pickles hold the fields as bytes: four for a day, six for a clock. Those of Python 2 come back as Latin-1 text.
std::string day_state(Day day);
std::string clock_state(Clock clock);
Day day_from_state(std::string_view state);
Clock clock_from_state(std::string_view state);
// The state, if the value is one of this size whose byte at `marker`, but for its top bit, is within the bounds.
Result<std::optional<std::string>> pickled_state(Thread& thread, Value value, size_t size, size_t marker, int least,
                                                 int most);
Result<Value> pickled_zone(Thread& thread, Value zone);
Result<Owned> reduce_with_state(Thread& thread, Value self, std::string_view state, Value zone);

template <class T, auto Part, auto Field>
int part_of(Thread&, T& self) {
    return self.*Part.*Field;
}

template <class T>
inline constexpr PropertyDef clock_properties[] = {
    property<part_of<T, &T::clock, &Clock::hour>>("hour"),
    property<part_of<T, &T::clock, &Clock::minute>>("minute"),
    property<part_of<T, &T::clock, &Clock::second>>("second"),
    property<part_of<T, &T::clock, &Clock::microsecond>>("microsecond"),
    property<part_of<T, &T::clock, &Clock::fold>>("fold"),
    field<&T::zone>("tzinfo"),
};

// A parameter of replace(). Applied to the old field, it gives the new.
struct Change {
    static Result<Change> from_argument(Thread& thread, Value value, Parameter parameter) {
        return value ? Change{TRY(convert<int>(thread, value, parameter))} : Change{};
    }
    int operator()(int old) const { return number.value_or(old); }
    std::optional<int> number;
};

inline constexpr const char* replace_doc = "Gives a copy with some fields changed.";
inline constexpr const char* strftime_doc = "Formats it as time.strftime() would.";
inline constexpr const char* format_doc = "Formats it with strftime(), or as str() does if the format is empty.";
inline constexpr const char* isoformat_doc = "Gives it as ISO 8601 text.";
inline constexpr const char* fromisoformat_doc = "Makes one from ISO 8601 text.";
inline constexpr const char* utcoffset_doc = "Gives the offset east of UTC, or None if it is not known.";
inline constexpr const char* dst_doc = "Gives the part of the offset that is daylight saving, or None.";
inline constexpr const char* tzname_doc = "Gives the time zone's name, or None.";

Result<Owned> replace_for_copy(Thread& thread, Value self, Args changes);
Result<Ref<Str>> str_by_isoformat(Thread& thread, Value self);

}  // namespace pycore::datetime

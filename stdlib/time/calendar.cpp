#include "calendar.h"

#include <algorithm>
#include <climits>
#include <cstdio>

#include "pycore/clock.h"
#include "pycore/codecs.h"
#include "pycore/records.h"
#include "pycore/system_calls.h"

namespace pycore::time_module {
namespace {

constexpr int base_year = 1900;
constexpr Index visible_fields = 9;

constexpr const char* time_fields[] = {"tm_year", "tm_mon",  "tm_mday",  "tm_hour", "tm_min",   "tm_sec",
                                       "tm_wday", "tm_yday", "tm_isdst", "tm_zone", "tm_gmtoff"};
constexpr RecordSpec time_record{"time.struct_time", "A date and a time of day. Monday is weekday 0.", time_fields, 2};

Result<time_t> whole_seconds(Thread& thread, Value given) {
    return given.is_none() ? timespec_of(read_clock(CLOCK_REALTIME)).tv_sec : TRY(to_timespec(thread, given)).tv_sec;
}

template <auto Convert>
Result<tm> break_down(Thread& thread, time_t seconds) {
    tm parts;
    errno = 0;
    return Convert(&seconds, &parts) ? Result<tm>{parts} : raise_os_error(thread, errno ? errno : EINVAL);
}

template <auto Convert>
Result<Owned> to_struct_time(Thread& thread, Value seconds) {
    tm parts = TRY(break_down<Convert>(thread, TRY(whole_seconds(thread, seconds))));
    return record<time_record>(thread, int64_t{parts.tm_year} + base_year, parts.tm_mon + 1, parts.tm_mday,
                               parts.tm_hour, parts.tm_min, parts.tm_sec, (parts.tm_wday + 6) % 7, parts.tm_yday + 1,
                               parts.tm_isdst, parts.tm_zone, parts.tm_gmtoff);
}

// A struct_time or a tuple, as C takes it.
class CalendarTime {
public:
    Result<void> read(Thread& thread, const char* function, Value given) {
        if (!given.is<Tuple>())
            return thread.raise(Exc::TypeError, "Tuple or struct_time argument required");
        if (given.as<Tuple>().length() != visible_fields)
            return thread.raise(Exc::TypeError, "{}(): illegal time tuple argument", function);
        int items[visible_fields];
        for (Index at = 0; at < visible_fields; ++at)
            items[at] = TRY(convert<int>(thread, given.as<Tuple>()[at], {}));
        auto [year, month, day, hour, minute, second, weekday, year_day, is_summer] = items;
        if (year < INT_MIN + base_year)
            return thread.raise(Exc::OverflowError, "year out of range");
        auto from_zero = [](int ordinal) { return ordinal == INT_MIN ? ordinal : ordinal - 1; };
        parts = {second,
                 minute,
                 hour,
                 day,
                 from_zero(month),
                 year - base_year,
                 static_cast<int>((weekday + 1L) % 7),
                 from_zero(year_day),
                 is_summer,
                 0,
                 nullptr};
        return &type_of(thread, given) == TRY(record_type<time_record>(thread)) ? read_zone(thread, given)
                                                                                : Result<void>{};
    }

    // For formatting, where a field that is out of range would index a table. Zero stands for a missing ordinal.
    Result<void> read_checked(Thread& thread, const char* function, Value given) {
        if (!given) {
            parts = TRY(break_down<localtime_r>(thread, TRY(whole_seconds(thread, None))));
            return {};
        }
        TRY(read(thread, function, given));
        parts.tm_mon += parts.tm_mon == -1;
        parts.tm_mday += parts.tm_mday == 0;
        parts.tm_yday += parts.tm_yday == -1;
        const struct {
            int value, highest;
            const char* name;
        } ranges[] = {{parts.tm_mon, 11, "month"},        {parts.tm_mday, 31, "day of month"},
                      {parts.tm_hour, 23, "hour"},        {parts.tm_min, 59, "minute"},
                      {parts.tm_sec, 61, "seconds"},      {parts.tm_wday, 6, "day of week"},
                      {parts.tm_yday, 365, "day of year"}};
        for (const auto& [value, highest, name] : ranges) {
            if (value < 0 || value > highest)
                return thread.raise(Exc::ValueError, "{} out of range", name);
        }
        return {};
    }

    tm parts{};

private:
    Result<void> read_zone(Thread& thread, Value given) {
        if (Owned zone = TRY(get_attr(thread, given, "tm_zone")); !zone.is_none()) {
            if (!zone.is<Str>())
                return thread.raise(Exc::TypeError, "bad argument type for built-in operation");
            zone_ = TRY(to_utf8(thread, zone.as<Str>()));
            parts.tm_zone = zone_.c_str();
        }
        if (Owned offset = TRY(get_attr(thread, given, "tm_gmtoff")); !offset.is_none())
            parts.tm_gmtoff = TRY(convert<int64_t>(thread, offset, {}));
        return {};
    }

    std::string zone_;
};

Result<double> to_timestamp(Thread& thread, Value given) {
    CalendarTime time;
    TRY(time.read(thread, "mktime", given));
    // -1 is a valid result, but only success sets the weekday.
    time.parts.tm_wday = -1;
    time_t seconds = mktime(&time.parts);
    if (time.parts.tm_wday == -1)
        return thread.raise(Exc::OverflowError, "mktime argument out of range");
    return static_cast<double>(seconds);
}

std::string standard_text(const tm& parts) {
    constexpr const char* weekdays[] = {"Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"};
    constexpr const char* months[] = {"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                      "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
    char text[64];
    std::snprintf(text, sizeof text, "%s %s%3d %.2d:%.2d:%.2d %ld", weekdays[parts.tm_wday], months[parts.tm_mon],
                  parts.tm_mday, parts.tm_hour, parts.tm_min, parts.tm_sec, long{parts.tm_year} + base_year);
    return text;
}

Result<std::string> describe_time(Thread& thread, Value given) {
    CalendarTime time;
    TRY(time.read_checked(thread, "asctime", given));
    return standard_text(time.parts);
}

Result<std::string> describe_timestamp(Thread& thread, Value seconds) {
    return standard_text(TRY(break_down<localtime_r>(thread, TRY(whole_seconds(thread, seconds)))));
}

Result<void> append_expanded(Thread& thread, StrBuilder& output, const std::string& format, const tm& parts) {
    // strftime() gives 0 both when it has no room and when the text is empty.
    constexpr size_t most_growth = 256;
    for (size_t room = 1024;; room *= 2) {
        TRY(check_allocation(thread, room));
        std::string text(room, '\0');
        text.resize(strftime(text.data(), room, format.c_str(), &parts));
        if (!text.empty() || room >= most_growth * format.size())
            return output.append(*Str::from(thread, text));
    }
}

// Only the runs of ASCII go to the C library, so that every other character comes through unchanged.
Result<Ref<Str>> format_time(Thread& thread, const Str& format, Value given) {
    CalendarTime time;
    TRY(time.read_checked(thread, "strftime", given));
    time.parts.tm_isdst = std::clamp(time.parts.tm_isdst, -1, 1);
    StrBuilder output{thread};
    for (Index at = 0; at < format.length(); ++at) {
        std::string run;
        for (; at < format.length() && format[at] < 128; ++at)
            run += static_cast<char>(format[at]);
        if (run.find('\0') != run.npos)
            return thread.raise(Exc::ValueError, "embedded null character");
        if (!run.empty())
            TRY(append_expanded(thread, output, run, time.parts));
        if (at < format.length())
            TRY(output.append(format[at]));
    }
    return output.finish();
}

Result<Owned> parse_time(Thread& thread, Args args) {
    return call_with(thread, TRY(import_attr(thread, "_strptime", "_strptime_time")), args);
}

Result<void> describe_zone(Thread& thread, Module& module) {
    constexpr time_t year = (365 * 24 + 6) * 3600;
    time_t new_year = time(nullptr) / year * year;
    tm standard = TRY(break_down<localtime_r>(thread, new_year));
    tm summer = TRY(break_down<localtime_r>(thread, new_year + year / 2));
    if (standard.tm_gmtoff > summer.tm_gmtoff)
        std::swap(standard, summer);
    TRY(module.add(thread, "timezone", make_int(thread, -standard.tm_gmtoff)));
    TRY(module.add(thread, "altzone", make_int(thread, -summer.tm_gmtoff)));
    TRY(module.add(thread, "daylight", Value::small_int(standard.tm_gmtoff != summer.tm_gmtoff)));
    return module.add(thread, "tzname", pack(thread, standard.tm_zone, summer.tm_zone));
}

Result<void> reload_zone(Thread& thread) {
    tzset();
    Owned module = TRY(import_module(thread, "time"));
    return module.is<Module>() ? describe_zone(thread, module.as<Module>()) : Result<void>{};
}

constexpr MethodDef functions[] = {
    method<"gmtime(seconds=None, /)", to_struct_time<gmtime_r>>(
        "Converts a timestamp, by default the present, to UTC."),
    method<"localtime(seconds=None, /)", to_struct_time<localtime_r>>(
        "Converts a timestamp, by default the present, to local time."),
    method<"mktime(tuple, /)", to_timestamp>("Converts a local time to a timestamp."),
    method<"asctime(tuple=<unset>, /)", describe_time>("Writes a time in the form 'Sun Jun 20 23:21:05 1993'."),
    method<"ctime(seconds=None, /)", describe_timestamp>("Writes a timestamp as asctime() does, in local time."),
    method<"strftime(format, tuple=<unset>, /)", format_time>(
        "Writes a time, by default the present, as the format says."),
    method<"strptime(*args)", parse_time>("Reads a time from a string, as the format that follows it says."),
    method<"tzset()", reload_zone>("Reads the time zone again from the TZ variable."),
};

}  // namespace

Result<void> add_calendar(Thread& thread, Module& module) {
    TRY(add_functions(thread, module, functions));
    TRY(module.add_type(thread, *TRY(record_type<time_record>(thread))));
    TRY(module.add(thread, "_STRUCT_TM_ITEMS", Value::small_int(std::ssize(time_fields))));
    return describe_zone(thread, module);
}

}  // namespace pycore::time_module

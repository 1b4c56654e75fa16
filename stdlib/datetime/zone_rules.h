// The history of a time zone, as a TZif file (RFC 8536) gives it. Times are in seconds from the epoch.
#pragma once

#include <vector>

#include "pycore/api.h"

namespace pycore::datetime {

// What clocks show between two changes.
struct Period {
    int64_t offset = 0;
    int64_t saving = 0;
    Owned offset_delta;  // The same two as timedeltas.
    Owned saving_delta;
    Owned name;
};

// When in each year a change comes, as a POSIX TZ string says it.
struct YearlyChange {
    enum class Form : uint8_t { DayOfYear, DayOfCommonYear, Weekday };

    int64_t local_time_in(int year) const;

    Form form = Form::DayOfYear;
    int month = 0;
    int week = 0;  // 5 is the last.
    int day = 0;   // Of the year or, from Sunday, of the week.
    int64_t time = 2 * 3600;
};

class ZoneRules {
public:
    struct Reading {
        const Period* period;
        bool is_repeated;  // The clocks have shown this time before.
    };

    Result<void> read(Thread& thread, Value file);

    const Period& at_local_time(int64_t time, int year, int fold) const;
    Reading at_utc_time(int64_t time, int year) const;
    const Period* only_period() const;  // Null if the zone has had several.

private:
    Result<void> read_changes(Thread& thread, Value period_numbers, Value times);
    void infer_savings(const std::vector<bool>& is_daylight);
    Result<void> read_future(Thread& thread, std::string_view rule);
    const Period& before_change(size_t change) const { return periods_[change ? after_[change - 1] : earliest_]; }

    std::vector<Period> periods_;
    size_t earliest_ = 0;

    // For each recorded change: when it came, by UTC and by local clocks under each fold, and the period it began.
    std::vector<int64_t> utc_times_;
    std::vector<int64_t> local_times_[2];
    std::vector<size_t> after_;

    // After the last of those.
    Period standard_;
    std::optional<Period> daylight_;
    YearlyChange daylight_start_;
    YearlyChange daylight_end_;
};

}  // namespace pycore::datetime

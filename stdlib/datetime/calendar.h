// The proleptic Gregorian calendar. Day 1 is Monday, 1 January of year 1, and a moment counts microseconds from day 0.
#pragma once

#include <chrono>
#include <cstdint>

namespace pycore::datetime {

inline constexpr int64_t micros_per_second = 1'000'000;
inline constexpr int64_t seconds_per_day = 86'400;
inline constexpr int64_t micros_per_day = seconds_per_day * micros_per_second;
inline constexpr int last_year = 9999;
inline constexpr int64_t last_ordinal = 3'652'059;
inline constexpr int64_t epoch_ordinal = 719'163;  // 1 January 1970

template <class Integer>
constexpr Integer floor_divide(Integer dividend, int64_t positive_divisor) {
    return dividend / positive_divisor - (dividend % positive_divisor < 0);
}

struct Day {
    static Day from_ordinal(int64_t ordinal) {
        std::chrono::year_month_day civil{std::chrono::sys_days{std::chrono::days{ordinal - epoch_ordinal}}};
        return {int{civil.year()}, static_cast<int>(unsigned{civil.month()}), static_cast<int>(unsigned{civil.day()})};
    }
    std::chrono::year_month_day civil() const { return std::chrono::year{year} / month / day; }
    int64_t ordinal() const { return std::chrono::sys_days{civil()}.time_since_epoch().count() + epoch_ordinal; }
    int64_t days_since(Day other) const {
        return year == other.year && month == other.month ? day - other.day : ordinal() - other.ordinal();
    }
    int weekday() const { return static_cast<int>((ordinal() % 7 + 13) % 7); }  // Monday is 0.
    int day_of_year() const { return static_cast<int>(ordinal() - Day{year, 1, 1}.ordinal() + 1); }

    int year = 1;
    int month = 1;
    int day = 1;
};

// The first week of an ISO year is the one that holds 4 January.
inline int64_t first_iso_monday(int year) {
    Day fourth{year, 1, 4};
    return fourth.ordinal() - fourth.weekday();
}

struct Clock {
    static Clock from_micros(int64_t since_midnight) {
        auto seconds = static_cast<int>(since_midnight / micros_per_second);
        return {seconds / 3600, seconds / 60 % 60, seconds % 60, static_cast<int>(since_midnight % micros_per_second)};
    }
    int64_t micros() const { return ((hour * 60 + minute) * 60 + second) * micros_per_second + microsecond; }

    int hour = 0;
    int minute = 0;
    int second = 0;
    int microsecond = 0;
    int fold = 0;  // 1 the second time that a local clock shows this.
};

}  // namespace pycore::datetime

#include "zone_rules.h"

#include <algorithm>

#include "calendar.h"

namespace pycore::datetime {
namespace {

constexpr int64_t hour = 3600;

// Reads a POSIX TZ string: "EST5EDT,M3.2.0,M11.1.0/2". After a fault, is_sound() stays false.
class RuleReader {
public:
    explicit RuleReader(std::string_view text) : rest_{text} {}

    bool is_sound() const { return is_sound_; }
    bool is_at_end() const { return rest_.empty(); }
    bool sees(char wanted) const { return rest_.starts_with(wanted); }
    bool take(char wanted) { return sees(wanted) && (rest_.remove_prefix(1), true); }
    void expect(bool holds) { is_sound_ = is_sound_ && holds; }

    std::string_view name() {
        bool is_quoted = take('<');
        std::string_view name = take_while([&](char letter) {
            return ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z') ||
                   (is_quoted && (is_digit(letter) || letter == '+' || letter == '-'));
        });
        expect(!name.empty() && (!is_quoted || take('>')));
        return name;
    }

    int64_t duration(int most_hours) {
        int sign = take('-') ? -1 : (take('+'), 1);
        int64_t seconds = number(1, 3, 0, most_hours) * hour;
        if (take(':')) {
            seconds += number(2, 2, 0, 99) * 60;
            seconds += take(':') ? number(2, 2, 0, 99) : 0;
        }
        return sign * seconds;
    }

    YearlyChange change() {
        YearlyChange change;
        expect(take(','));
        if (take('M')) {
            change.form = YearlyChange::Form::Weekday;
            change.month = number(1, 2, 1, 12);
            expect(take('.'));
            change.week = number(1, 1, 1, 5);
            expect(take('.'));
            change.day = number(1, 1, 0, 6);
        } else if (take('J')) {
            change.form = YearlyChange::Form::DayOfCommonYear;
            change.day = number(1, 3, 1, 365);
        } else {
            change.day = number(1, 3, 0, 365);
        }
        if (take('/'))
            change.time = duration(167);
        return change;
    }

private:
    static bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

    template <class Predicate>
    std::string_view take_while(Predicate holds) {
        std::string_view taken{rest_.begin(), std::ranges::find_if_not(rest_, holds)};
        rest_.remove_prefix(taken.size());
        return taken;
    }

    int number(size_t fewest_digits, size_t most_digits, int least, int most) {
        std::string_view digits = take_while(is_digit);
        int number = 0;
        for (char digit : digits.substr(0, most_digits))
            number = number * 10 + (digit - '0');
        expect(digits.size() >= fewest_digits && digits.size() <= most_digits && number >= least && number <= most);
        return number;
    }

    std::string_view rest_;
    bool is_sound_ = true;
};

Result<void> make_deltas(Thread& thread, Period& period) {
    Owned delta = TRY(import_attr(thread, "_datetime", "timedelta"));
    period.offset_delta = TRY(call(thread, delta, Value::small_int(0), make_int(thread, period.offset)));
    period.saving_delta = TRY(call(thread, delta, Value::small_int(0), make_int(thread, period.saving)));
    return {};
}

// In the southern hemisphere the end comes before the start.
bool lies_between(int64_t time, int64_t start, int64_t end) {
    return start < end ? time >= start && time < end : time < end || time >= start;
}

size_t changes_up_to(const std::vector<int64_t>& times, int64_t time) {
    return std::ranges::upper_bound(times, time) - times.begin();
}

}  // namespace

int64_t YearlyChange::local_time_in(int year) const {
    using namespace std::chrono;
    int64_t ordinal = Day{year, 1, 1}.ordinal() + day - 1;
    if (form == Form::Weekday) {
        year_month in_month = std::chrono::year{year} / month;
        weekday wanted{static_cast<unsigned>(day)};
        sys_days date = week == 5 ? sys_days{in_month / wanted[last]} : sys_days{in_month / wanted[week]};
        ordinal = date.time_since_epoch().count() + epoch_ordinal;
    } else if (form == Form::DayOfCommonYear && day >= 59 && std::chrono::year{year}.is_leap()) {
        ++ordinal;
    }
    return (ordinal - epoch_ordinal) * 24 * hour + time;
}

Result<void> ZoneRules::read(Thread& thread, Value file) {
    Ref<Tuple> parts = TRY(Tuple::from_iterable(
        thread, TRY(call(thread, TRY(import_attr(thread, "zoneinfo._common", "load_data")), file))));
    if (parts->length() != 6)
        return thread.raise(Exc::ValueError, "Invalid data result type: {}", Repr{parts});
    Ref<Tuple> offsets = TRY(Tuple::from_iterable(thread, (*parts)[2]));
    std::vector<bool> is_daylight;
    for (Index number = 0; number < offsets->length(); ++number) {
        is_daylight.push_back(TRY(is_true(thread, TRY(get_item(thread, (*parts)[3], Value::small_int(number))))));
        Owned name = TRY(get_item(thread, (*parts)[4], Value::small_int(number)));
        periods_.push_back({.offset = TRY(convert<int32_t>(thread, (*offsets)[number], {})), .name = name});
    }
    TRY(read_changes(thread, (*parts)[0], (*parts)[1]));
    infer_savings(is_daylight);
    for (Period& period : periods_)
        TRY(make_deltas(thread, period));
    auto first_standard = std::ranges::find(is_daylight, false);
    earliest_ = first_standard == is_daylight.end() ? 0 : first_standard - is_daylight.begin();

    if (const auto* rule = (*parts)[5].as_if<Bytes>(); rule && rule->length() > 0)
        return read_future(thread, rule->view());
    if (periods_.empty())
        return thread.raise(Exc::ValueError, "No time zone information found.");
    standard_ = after_.empty() ? periods_.back() : periods_[after_.back()];
    return {};
}

Result<void> ZoneRules::read_changes(Thread& thread, Value period_numbers, Value times) {
    constexpr int64_t remotest = int64_t{1} << 62;
    Ref<Tuple> numbers = TRY(Tuple::from_iterable(thread, period_numbers));
    for (Index change = 0; change < numbers->length(); ++change) {
        auto number = TRY(convert<size_t>(thread, (*numbers)[change], {}));
        if (number >= periods_.size())
            return thread.raise(Exc::ValueError, "Invalid transition index found while reading: {}", number);
        int64_t time = TRY(convert<int64_t>(thread, TRY(get_item(thread, times, Value::small_int(change))), {}));
        time = std::clamp(time, -remotest, remotest);
        // A time that is skipped or repeated belongs to the old period under fold 0, and to the new under fold 1.
        auto [lower, higher] =
            std::minmax(periods_[after_.empty() ? 0 : after_.back()].offset, periods_[number].offset);
        utc_times_.push_back(time);
        local_times_[0].push_back(time + higher);
        local_times_[1].push_back(time + lower);
        after_.push_back(number);
    }
    return {};
}

// A file says only whether a period is daylight time. Its saving is its distance from a standard period beside it.
void ZoneRules::infer_savings(const std::vector<bool>& is_daylight) {
    for (size_t change = 1; change < after_.size(); ++change) {
        Period& period = periods_[after_[change]];
        if (!is_daylight[after_[change]])
            continue;
        // As in CPython, the file's last period is not compared with what follows it.
        bool looks_ahead = change + 1 < after_.size() && after_[change] + 1 < periods_.size();
        for (size_t neighbour : {after_[change - 1], after_[looks_ahead ? change + 1 : change]}) {
            if (period.saving == 0 && !is_daylight[neighbour])
                period.saving = period.offset - periods_[neighbour].offset;
        }
    }
    for (size_t number = 0; number < periods_.size(); ++number) {
        if (is_daylight[number] && periods_[number].saving == 0)
            periods_[number].saving = hour;
    }
}

Result<void> ZoneRules::read_future(Thread& thread, std::string_view rule) {
    RuleReader reader{rule};
    standard_.name = Str::from(thread, reader.name());
    standard_.offset = -reader.duration(24);
    if (!reader.is_at_end()) {
        daylight_ = Period{.name = Str::from(thread, reader.name())};
        daylight_->offset = reader.sees(',') ? standard_.offset + hour : -reader.duration(24);
        daylight_->saving = daylight_->offset - standard_.offset;
        daylight_start_ = reader.change();
        daylight_end_ = reader.change();
        TRY(make_deltas(thread, *daylight_));
    }
    if (!reader.is_sound() || !reader.is_at_end())
        return thread.raise(Exc::ValueError, "Invalid TZ string {}", Repr{TRY(Bytes::from(thread, rule))});
    return make_deltas(thread, standard_);
}

const Period& ZoneRules::at_local_time(int64_t time, int year, int fold) const {
    const std::vector<int64_t>& times = local_times_[fold];
    if (!times.empty() && time <= times.back())
        return before_change(changes_up_to(times, time));
    if (!daylight_)
        return standard_;
    int64_t start = daylight_start_.local_time_in(year);
    int64_t end = daylight_end_.local_time_in(year);
    if ((fold == 1) == (daylight_->saving >= 0))
        end -= daylight_->saving;
    else
        start += daylight_->saving;
    return lies_between(time, start, end) ? *daylight_ : standard_;
}

ZoneRules::Reading ZoneRules::at_utc_time(int64_t time, int year) const {
    size_t count = changes_up_to(utc_times_, time);
    if (count == 0 && !utc_times_.empty())
        return {&periods_[earliest_], false};
    bool is_in_record = !utc_times_.empty() && time <= utc_times_.back();
    // Clocks that were put back by the last recorded change repeat themselves after the record's end.
    bool is_repeated =
        count > 0 && time - utc_times_[count - 1] < before_change(count - 1).offset - before_change(count).offset;
    if (is_in_record || !daylight_)
        return {is_in_record ? &before_change(count) : &standard_, is_repeated};
    int64_t start = daylight_start_.local_time_in(year) - standard_.offset;
    int64_t end = daylight_end_.local_time_in(year) - daylight_->offset;
    int64_t since_setback = time - (daylight_->saving > 0 ? end : start);
    return {lies_between(time, start, end) ? &*daylight_ : &standard_,
            is_repeated || (since_setback >= 0 && since_setback < std::abs(daylight_->saving))};
}

const Period* ZoneRules::only_period() const {
    if (daylight_ || periods_.size() > 1)
        return nullptr;
    bool is_same =
        periods_.empty() || (periods_[0].offset == standard_.offset && periods_[0].saving == standard_.saving &&
                             periods_[0].name.is<Str>() && standard_.name.is<Str>() &&
                             periods_[0].name.as<Str>().equals(standard_.name.as<Str>()));
    return is_same ? &standard_ : nullptr;
}

}  // namespace pycore::datetime

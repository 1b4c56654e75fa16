#include "datetime.h"

namespace pycore::datetime {
namespace {

Result<void> add_class(Thread& thread, Module& module, Type& type, Value least, Value greatest, int64_t resolution) {
    TRY(type.define(thread, "min", least));
    TRY(type.define(thread, "max", greatest));
    if (resolution > 0)
        TRY(type.define(thread, "resolution", TRY(make_delta(thread, resolution))));
    return module.add_type(thread, type);
}

Result<void> initialize(Thread& thread, Module& module) {
    constexpr Day last_day{last_year, 12, 31};
    constexpr __int128 longest = __int128{most_days} * micros_per_day;
    constexpr int64_t furthest_zone = micros_per_day - 60 * micros_per_second;
    Clock last_clock = Clock::from_micros(micros_per_day - 1);
    Type& date = thread.type<Date>();
    Type& time = thread.type<Time>();
    Type& both = thread.type<DateTime>();

    TRY(add_class(thread, module, thread.type<Delta>(), TRY(make_delta(thread, -longest)),
                  TRY(make_delta(thread, longest + micros_per_day - 1)), 1));
    TRY(add_class(thread, module, date, TRY(make_date(thread, date, {})), TRY(make_date(thread, date, last_day)),
                  micros_per_day));
    TRY(add_class(thread, module, time, TRY(make_time(thread, time, {}, None)),
                  TRY(make_time(thread, time, last_clock, None)), 1));
    TRY(add_class(thread, module, both, TRY(make_datetime(thread, both, {}, {}, None)),
                  TRY(make_datetime(thread, both, last_day, last_clock, None)), 1));
    TRY(add_class(thread, module, thread.type<FixedZone>(), TRY(make_fixed_zone(thread, -furthest_zone)),
                  TRY(make_fixed_zone(thread, furthest_zone)), 0));
    TRY(thread.type<FixedZone>().define(thread, "utc", utc(thread)));
    TRY(module.add_type(thread, thread.type<Zone>()));
    TRY(module.add(thread, "UTC", utc(thread)));
    static constexpr Module::IntConstant years[] = {{"MINYEAR", 1}, {"MAXYEAR", last_year}};
    return module.add_ints(thread, years);
}

constexpr ModuleSpec datetime_module{
    .name = "_datetime", .doc = "Dates, times, durations and time zones.", .initialize = initialize};

}  // namespace

PYCORE_MODULE(datetime_module)

}  // namespace pycore::datetime

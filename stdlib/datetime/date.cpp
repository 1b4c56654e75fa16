// date.
#include "datetime.h"

namespace pycore::datetime {
namespace {

// As in CPython, the fields of a pickle are not checked, so all that reads them must bear any bytes.
Owned unchecked_date(Thread& thread, Type& cls, Day day) {
    Ref<Date> date = make_as<Date>(thread, cls);
    date->day = day;
    return date;
}

Result<Owned> plain_date(Thread& thread, Type& cls, Day day) {
    TRY(check_day(thread, day));
    return unchecked_date(thread, cls, day);
}

Result<Owned> date_new(Thread& thread, Type& cls, Value year, Value month, Value day) {
    if (auto state = !month && !day ? TRY(pickled_state(thread, year, 4, 2, 1, 12)) : std::nullopt)
        return unchecked_date(thread, cls, day_from_state(*state));
    return plain_date(thread, cls, TRY(day_from_arguments(thread, year, month, day)));
}

Result<Owned> from_timestamp(Thread& thread, Type& cls, Value timestamp) {
    LocalTime local = TRY(local_time_at(thread, TRY(timestamp_to_micros(thread, timestamp, true))));
    return make_date(thread, cls, Day::from_ordinal(local.moment / micros_per_day));
}

Result<Owned> today(Thread& thread, Type& cls) {
    return call_method(thread, cls, "fromtimestamp", TRY(call(thread, TRY(import_attr(thread, "time", "time")))));
}

Result<Owned> from_ordinal(Thread& thread, Type& cls, int ordinal) {
    if (ordinal < 1)
        return thread.raise(Exc::ValueError, "ordinal must be >= 1");
    TRY(check_moment(thread, __int128{ordinal} * micros_per_day));
    return make_date(thread, cls, Day::from_ordinal(ordinal));
}

Result<Owned> from_iso(Thread& thread, Type& cls, Value text) {
    return make_date(thread, cls, TRY(parse_iso(thread, text, IsoForm::Date)).day);
}

Result<Owned> from_iso_week(Thread& thread, Type& cls, Value year, Value week, Value weekday) {
    Result<Day> parts = day_from_arguments(thread, year, week, weekday);
    if (thread.catch_exception(Exc::OverflowError))
        return thread.raise(Exc::ValueError, "ISO calendar component out of range");
    auto [iso_year, iso_week, iso_weekday] = TRY(std::move(parts));
    return make_date(thread, cls, TRY(day_of_iso_week(thread, iso_year, iso_week, iso_weekday)));
}

Result<Owned> reduce_as_tuple(Thread& thread, Tuple& self) {
    return pack(thread, thread.type<Tuple>(), pack(thread, TRY(Tuple::from(thread, self.values()))));
}

Result<Type*> iso_week_type(Thread& thread) {
    struct Holder {
        Ref<Type> type;
    };
    Ref<Type>& type = thread.state<Holder>().type;
    if (!type) {
        static constexpr const char* fields[] = {"year", "week", "weekday"};
        static constexpr MethodDef reduce = method<"__reduce__(self, /)", reduce_as_tuple>("Pickles it as a tuple.");
        type = TRY(make_record_type(thread, "datetime.IsoCalendarDate", "A day of a week of an ISO year.", fields, 3));
        TRY(type->define(thread, "__reduce__", NativeFunction::create_method(thread, reduce, *type)));
    }
    return type.get();
}

Result<Owned> iso_week(Thread& thread, Date& self) {
    int64_t ordinal = self.day.ordinal();
    int year = self.day.year + 1;
    while (ordinal < first_iso_monday(year))
        --year;
    int64_t days = ordinal - first_iso_monday(year);
    return make_record(thread, *TRY(iso_week_type(thread)), pack(thread, year, days / 7 + 1, days % 7 + 1)->values());
}

Result<Owned> replace(Thread& thread, Date& self, Change year, Change month, Change day) {
    return make_date(thread, type_of(thread, self), {year(self.day.year), month(self.day.month), day(self.day.day)});
}

Result<Owned> strftime(Thread& thread, Date& self, const Str& format) {
    Owned tuple = TRY(call_method(thread, self, "timetuple"));
    const DateTime* full = Value{self}.as_if<DateTime>();
    return format_time(thread, format, tuple, full ? full->clock.microsecond : 0, full ? full->zone.get() : None, self);
}

bool is_only_date(Value value) { return value.is<Date>() && !value.is<DateTime>(); }

Result<Owned> add_days(Thread& thread, Date& date, int64_t days) {
    int64_t ordinal = date.day.ordinal() + days;
    if (ordinal < 1 || ordinal > last_ordinal)
        return thread.raise(Exc::OverflowError, "date value out of range");
    return make_date(thread, type_of(thread, date), Day::from_ordinal(ordinal));
}

Result<Owned> add(Thread& thread, Value left, Value right) {
    if (left.is<Delta>())
        std::swap(left, right);
    return is_only_date(left) && right.is<Delta>() ? add_days(thread, left.as<Date>(), right.as<Delta>().days)
                                                   : NotImplemented;
}

Result<Owned> subtract(Thread& thread, Value left, Value right) {
    if (is_only_date(left) && is_only_date(right))
        return make_delta(thread, left.as<Date>().day.days_since(right.as<Date>().day) * micros_per_day);
    return is_only_date(left) && right.is<Delta>() ? add_days(thread, left.as<Date>(), -right.as<Delta>().days)
                                                   : NotImplemented;
}

void date_slots(Slots& slots) {
    slots.repr = [](Thread& thread, Value self) {
        auto [year, month, day] = self.as<Date>().day;
        return format_str(thread, "{}({}, {}, {})", TypeName{self}, year, month, day);
    };
    slots.str = str_by_isoformat;
    slots.hash = [](Thread&, Value self) -> Result<Hash> { return hash_micros(self.as<Date>().day.ordinal()); };
    slots.compare = [](Thread&, Value self, Value other, CompareOp op) -> Result<Owned> {
        if (!is_only_date(self) || !is_only_date(other))
            return NotImplemented;
        return Value::boolean(holds(op, self.as<Date>().day.ordinal(), other.as<Date>().day.ordinal()));
    };
    slots.set_both(BinaryOp::Add, add);
    slots.set_both(BinaryOp::Subtract, subtract);
}

std::string iso_text(Thread&, Date& self) { return iso_day(self.day); }
Result<Ref<Str>> c_text(Thread& thread, Date& self) { return c_time(thread, self.day, {}); }
Result<Owned> to_tuple(Thread& thread, Date& self) { return time_tuple(thread, self.day, {}, -1); }
int64_t to_ordinal(Thread&, Date& self) { return self.day.ordinal(); }
int weekday(Thread&, Date& self) { return self.day.weekday(); }
int iso_weekday(Thread&, Date& self) { return self.day.weekday() + 1; }
Result<Owned> reduce(Thread& thread, Date& self) { return reduce_with_state(thread, self, day_state(self.day), None); }

constexpr MethodDef methods[] = {
    method<"__new__(cls, /, year=<unset>, month=<unset>, day=<unset>)", date_new>("Makes a date."),
    class_method<"today(cls, /)", today>("Gives the current local date."),
    class_method<"fromtimestamp(cls, timestamp, /)", from_timestamp>("Gives the local date at a POSIX timestamp."),
    class_method<"fromordinal(cls, ordinal, /)", from_ordinal>("Gives the day with this number; 0001-01-01 is day 1."),
    class_method<"fromisoformat(cls, text, /)", from_iso>(fromisoformat_doc),
    class_method<"fromisocalendar(cls, /, year, week, day)", from_iso_week>("Gives a day of a week of an ISO year."),
    method<"ctime(self, /)", c_text>("Gives it as C's ctime() would."),
    method<"strftime(self, /, format)", strftime>(strftime_doc),
    method<"__format__(self, format, /)", format_by_strftime>(format_doc),
    method<"isoformat(self, /)", iso_text>(isoformat_doc),
    method<"isocalendar(self, /)", iso_week>("Gives the ISO year, week and weekday."),
    method<"isoweekday(self, /)", iso_weekday>("Gives the day of the week; Monday is 1."),
    method<"weekday(self, /)", weekday>("Gives the day of the week; Monday is 0."),
    method<"timetuple(self, /)", to_tuple>("Gives it as a time.struct_time."),
    method<"toordinal(self, /)", to_ordinal>("Gives the day's number; 0001-01-01 is day 1."),
    method<"replace(self, /, year=<unset>, month=<unset>, day=<unset>)", replace>(replace_doc),
    method<"__replace__(self, /, **changes)", replace_for_copy>(replace_doc),
    method<"__reduce__(self, /)", reduce>(reduce_doc),
};

constexpr PropertyDef properties[] = {
    property<part_of<Date, &Date::day, &Day::year>>("year"),
    property<part_of<Date, &Date::day, &Day::month>>("month"),
    property<part_of<Date, &Date::day, &Day::day>>("day"),
};

}  // namespace

Result<Owned> make_date(Thread& thread, Type& cls, Day day) {
    if (&cls == &thread.type<Date>())
        return plain_date(thread, cls, day);
    return call_with(thread, cls, pack(thread, day.year, day.month, day.day)->values());
}

constinit const TypeSpec Date::spec{.name = "datetime.date",
                                    .doc = "A day of the Gregorian calendar.",
                                    .layout = &layout_of<Date>,
                                    .flags = Subclassable,
                                    .methods = methods,
                                    .properties = properties,
                                    .slots = date_slots};

}  // namespace pycore::datetime

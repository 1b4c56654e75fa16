// datetime.
#include "datetime.h"

namespace pycore::datetime {
namespace {

constexpr int64_t epoch_moment = epoch_ordinal * micros_per_day;

Owned unchecked_datetime(Thread& thread, Type& cls, Day day, Clock clock, Value zone) {

    Ref<DateTime> made = make_as<DateTime>(thread, cls);
    made->day = day;
    made->clock = clock;
    made->zone = zone;
    return made;
}

Result<Owned> plain_datetime(Thread& thread, Type& cls, Day day, Clock clock, Value zone) {
    TRY(check_day(thread, day));
    TRY(check_clock(thread, clock));
    TRY(check_zone(thread, zone));
    return unchecked_datetime(thread, cls, day, clock, zone);
}

Result<Owned> datetime_new(Thread& thread, Type& cls, Value year, Value month, Value day, int hour, int minute,
                           int second, int microsecond, Value zone, int fold) {
    if (auto state = !day ? TRY(pickled_state(thread, year, 10, 2, 1, 12)) : std::nullopt) {
        Day stored_day = day_from_state(*state);
        Clock clock = clock_from_state(state->substr(4));
        clock.fold = std::exchange(stored_day.month, stored_day.month & 0x7f) >> 7;
        return unchecked_datetime(thread, cls, stored_day, clock, TRY(pickled_zone(thread, month)));
    }
    return plain_datetime(thread, cls, TRY(day_from_arguments(thread, year, month, day)),
                          {hour, minute, second, microsecond, fold}, zone);
}

Result<Owned> utc_at(Thread& thread, Type& cls, int64_t timestamp, Value zone) {
    TRY(check_moment(thread, __int128{timestamp} + epoch_moment));
    return make_datetime_at(thread, cls, timestamp + epoch_moment, zone);
}

Result<Owned> at_timestamp(Thread& thread, Type& cls, int64_t timestamp, Value zone) {
    TRY(check_zone(thread, zone));
    if (!zone.is_none())
        return call_method(thread, zone, thread.name<"fromutc">(), TRY(utc_at(thread, cls, timestamp, zone)));
    LocalTime local = TRY(local_time_at(thread, timestamp));
    return make_datetime_at(thread, cls, local.moment, None, local.fold);
}

int64_t current_timestamp() {
    return std::chrono::floor<std::chrono::microseconds>(std::chrono::system_clock::now().time_since_epoch()).count();
}

Result<Owned> now(Thread& thread, Type& cls, Value zone) {
    return at_timestamp(thread, cls, current_timestamp(), zone);
}

Result<Owned> from_timestamp(Thread& thread, Type& cls, Value timestamp, Value zone) {
    return at_timestamp(thread, cls, TRY(timestamp_to_micros(thread, timestamp)), zone);
}

Result<void> warn_of_naive_utc(Thread& thread, const std::string& name, const std::string& replacement) {
    return warn(thread, Exc::DeprecationWarning,
                "datetime.datetime." + name +
                    "() is deprecated and scheduled for removal in a future version. Use timezone-aware objects to "
                    "represent datetimes in UTC: datetime.datetime." +
                    replacement + "datetime.UTC).");
}

Result<Owned> utc_now(Thread& thread, Type& cls) {
    TRY(warn_of_naive_utc(thread, "utcnow", "now("));
    return utc_at(thread, cls, current_timestamp(), None);
}

Result<Owned> utc_from_timestamp(Thread& thread, Type& cls, Value timestamp) {
    TRY(warn_of_naive_utc(thread, "utcfromtimestamp", "fromtimestamp(timestamp, "));
    return utc_at(thread, cls, TRY(timestamp_to_micros(thread, timestamp)), None);
}

Result<Owned> parse_by_format(Thread& thread, Type& cls, Str& text, Str& format) {
    return call(thread, TRY(import_attr(thread, "_strptime", "_strptime_datetime")), cls, text, format);
}

Result<Owned> combine(Thread& thread, Type& cls, Date& date, Time& time, Value zone) {
    return make_datetime(thread, cls, date.day, time.clock, zone ? zone : time.zone.get());
}

Result<Owned> from_iso(Thread& thread, Type& cls, Value text) {
    ParsedTime parsed = TRY(parse_iso(thread, text, IsoForm::DateTime));
    return make_datetime(thread, cls, parsed.day, parsed.clock, parsed.zone);
}

Result<Offset> own_offset(Thread& thread, DateTime& self) { return utc_offset(thread, self.zone, self); }

Result<Offset> offset_with_fold(Thread& thread, DateTime& self, int fold) {
    if (fold == self.clock.fold || self.zone.is_none())
        return own_offset(thread, self);
    Clock clock = self.clock;
    clock.fold = fold;
    return utc_offset(thread, self.zone,
                      TRY(plain_datetime(thread, type_of(thread, self), self.day, clock, self.zone)));
}

// A naive datetime is in the system's time zone.
Result<int64_t> timestamp_of(Thread& thread, DateTime& self, Offset offset) {
    if (offset)
        return self.moment() - *offset - epoch_moment;
    return TRY(local_timestamp(thread, self.moment() / micros_per_second, self.clock.fold)) * micros_per_second +
           self.clock.microsecond;
}

Result<Owned> timestamp(Thread& thread, DateTime& self) {
    Offset offset = TRY(own_offset(thread, self));
    if (!offset && !self.zone.is_none())
        return thread.raise(Exc::TypeError, "can't subtract offset-naive and offset-aware datetimes");
    return int_binary(thread, BinaryOp::TrueDivide, make_int(thread, TRY(timestamp_of(thread, self, offset))),
                      Value::small_int(micros_per_second));
}

Result<Owned> in_zone(Thread& thread, DateTime& self, Value chosen) {
    TRY(check_zone(thread, chosen));
    if (!chosen.is_none() && chosen == self.zone)
        return self;
    int64_t micros = TRY(timestamp_of(thread, self, TRY(own_offset(thread, self))));
    Owned zone = chosen.is_none() ? TRY(local_zone_at(thread, floor_divide(micros, micros_per_second))) : Owned{chosen};
    return call_method(thread, zone, thread.name<"fromutc">(),
                       TRY(make_datetime_at(thread, type_of(thread, self), micros + epoch_moment, zone)));
}

Result<Owned> to_tuple(Thread& thread, DateTime& self) {
    Offset saving = TRY(dst_offset(thread, self.zone, self));
    return time_tuple(thread, self.day, self.clock, saving ? *saving != 0 : -1);
}

Result<Owned> to_utc_tuple(Thread& thread, DateTime& self) {
    int64_t moment = self.moment() - TRY(own_offset(thread, self)).value_or(0);
    Owned shifted = TRY(make_datetime_at(thread, thread.type<DateTime>(), moment, None));
    return time_tuple(thread, shifted.as<DateTime>().day, shifted.as<DateTime>().clock, 0);
}

Result<Ref<Str>> iso_text(Thread& thread, DateTime& self, CodePoint separator, const std::string& precision) {
    std::string clock = TRY(iso_clock(thread, self.clock, precision));
    return format_str(thread, "{}{}{}{}", iso_day(self.day), *Str::from_code_point(thread, separator), clock,
                      iso_offset(TRY(own_offset(thread, self))));
}

Result<Owned> replace(Thread& thread, DateTime& self, Change year, Change month, Change day, Change hour, Change minute,
                      Change second, Change microsecond, Value zone, Change fold) {
    const Clock& old = self.clock;
    return make_datetime(
        thread, type_of(thread, self), {year(self.day.year), month(self.day.month), day(self.day.day)},
        {hour(old.hour), minute(old.minute), second(old.second), microsecond(old.microsecond), fold(old.fold)},
        zone ? zone : self.zone.get());
}

Result<Owned> reduce(Thread& thread, DateTime& self, int protocol) {
    Day day = self.day;
    day.month |= protocol > 3 ? self.clock.fold << 7 : 0;
    return reduce_with_state(thread, self, day_state(day) + clock_state(self.clock), self.zone);
}

Result<Owned> add(Thread& thread, Value left, Value right) {
    if (left.is<Delta>())
        std::swap(left, right);
    return left.is<DateTime>() && right.is<Delta>() ? shift(thread, left.as<DateTime>(), right.as<Delta>().micros())
                                                    : NotImplemented;
}

// Of the differences between two days and between two clocks, which cannot be out of range.
Ref<Delta> make_delta_of(Thread& thread, int64_t days, int64_t micros) {
    auto within_day = static_cast<uint64_t>(micros < 0 ? micros + micros_per_day : micros);
    Ref<Delta> delta = make<Delta>(thread);
    delta->days = static_cast<int>(days - (micros < 0));
    delta->seconds = static_cast<int>(within_day / micros_per_second);
    delta->microseconds = static_cast<int>(within_day % micros_per_second);
    return delta;
}

Result<Owned> subtract(Thread& thread, Value minuend, Value subtrahend) {
    DateTime* left = minuend.as_if<DateTime>();
    bool is_alike = left && subtrahend.is_object() && subtrahend.object().shape == left->shape;
    if (left && !is_alike && subtrahend.is<Delta>())
        return shift(thread, *left, -subtrahend.as<Delta>().micros());
    DateTime* right = is_alike ? &subtrahend.as<DateTime>() : subtrahend.as_if<DateTime>();
    if (!left || !right)
        return NotImplemented;
    // A pickle can give a clock of any hour.
    if (left->zone == right->zone && left->clock.micros() < micros_per_day && right->clock.micros() < micros_per_day)
        return make_delta_of(thread, left->day.days_since(right->day), left->clock.micros() - right->clock.micros());
    Offset left_offset = left->zone == right->zone ? Offset{} : TRY(own_offset(thread, *left));
    Offset right_offset = left->zone == right->zone ? Offset{} : TRY(own_offset(thread, *right));
    if (left_offset.has_value() != right_offset.has_value())
        return thread.raise(Exc::TypeError, "can't subtract offset-naive and offset-aware datetimes");
    return make_delta(thread,
                      (left->moment() - left_offset.value_or(0)) - (right->moment() - right_offset.value_or(0)));
}

Result<Owned> datetime_compare(Thread& thread, Value self, Value other, CompareOp op) {
    if (!other.is<DateTime>())
        return NotImplemented;
    auto& left = self.as<DateTime>();
    auto& right = other.as<DateTime>();
    if (left.zone == right.zone)
        return Value::boolean(holds(op, left.moment(), right.moment()));
    Offset left_offset = TRY(own_offset(thread, left));
    Offset right_offset = TRY(own_offset(thread, right));
    Owned answer =
        TRY(compare_moments(thread, op, "datetimes", left.moment(), left_offset, right.moment(), right_offset));
    // So that hashing can ignore the fold, a time whose offset depends on it equals none in another zone (PEP 495).
    bool are_equal = (op == CompareOp::Equal && answer == True) || (op == CompareOp::NotEqual && answer == False);
    if (are_equal && (TRY(offset_with_fold(thread, left, !left.clock.fold)) != left_offset ||
                      TRY(offset_with_fold(thread, right, !right.clock.fold)) != right_offset))
        return Value::boolean(op == CompareOp::NotEqual);
    return answer;
}

void datetime_slots(Slots& slots) {
    slots.repr = [](Thread& thread, Value datetime) -> Result<Ref<Str>> {
        auto& self = datetime.as<DateTime>();
        return format_str(thread, "{}({}, {}, {}, {}{}{})", TypeName{datetime}, self.day.year, self.day.month,
                          self.day.day, clock_arguments(self.clock), self.clock.fold ? ", fold=1" : "",
                          *TRY(zone_argument(thread, self.zone)));
    };
    slots.str = [](Thread& thread, Value self) -> Result<Ref<Str>> {
        return to_str(thread, TRY(call_method(thread, self, thread.name<"isoformat">(), thread.name<" ">())));
    };
    slots.hash = [](Thread& thread, Value datetime) -> Result<Hash> {
        auto& self = datetime.as<DateTime>();
        return hash_micros(self.moment() - TRY(offset_with_fold(thread, self, 0)).value_or(0));
    };
    slots.compare = datetime_compare;
    slots.set_both(BinaryOp::Add, add);
    slots.set_both(BinaryOp::Subtract, subtract);
}

template <auto Ask>
Result<Owned> offset_of(Thread& thread, DateTime& self) {
    return offset_to_python(thread, TRY(Ask(thread, self.zone, self)));
}
template <bool KeepsZone>
Result<Owned> time_part(Thread& thread, DateTime& self) {
    return make_time(thread, thread.type<Time>(), self.clock, KeepsZone ? self.zone.get() : None);
}
Result<Owned> date_part(Thread& thread, DateTime& self) { return make_date(thread, thread.type<Date>(), self.day); }
Result<Owned> name_of_zone(Thread& thread, DateTime& self) { return zone_name(thread, self.zone, self); }
Result<Ref<Str>> c_text(Thread& thread, DateTime& self) { return c_time(thread, self.day, self.clock); }
Result<Owned> reduce_plainly(Thread& thread, DateTime& self) { return reduce(thread, self, 2); }

constexpr MethodDef methods[] = {
    method<"__new__(cls, /, year=<unset>, month=<unset>, day=<unset>, hour=0, minute=0, second=0, microsecond=0, "
           "tzinfo=None, *, fold=0)",
           datetime_new>("Makes a datetime."),
    class_method<"now(cls, /, tz=None)", now>("Gives the current time in a zone, or else the naive local time."),
    class_method<"utcnow(cls, /)", utc_now>("Gives the current time in UTC, naive. Deprecated."),
    class_method<"fromtimestamp(cls, /, timestamp, tz=None)", from_timestamp>("Gives the time at a POSIX timestamp."),
    class_method<"utcfromtimestamp(cls, timestamp, /)", utc_from_timestamp>(
        "Gives the time in UTC at a POSIX timestamp, naive. Deprecated."),
    class_method<"strptime(cls, text, format, /)", parse_by_format>("Makes one from text in a given format."),
    class_method<"combine(cls, /, date, time, tzinfo=<unset>)", combine>("Makes one from a date and a time."),
    class_method<"fromisoformat(cls, text, /)", from_iso>(fromisoformat_doc),
    method<"date(self, /)", date_part>("Gives the date."),
    method<"time(self, /)", time_part<false>>("Gives the time of day, naive."),
    method<"timetz(self, /)", time_part<true>>("Gives the time of day, with the time zone."),
    method<"ctime(self, /)", c_text>("Gives it as C's ctime() would."),
    method<"timetuple(self, /)", to_tuple>("Gives it as a time.struct_time."),
    method<"utctimetuple(self, /)", to_utc_tuple>("Gives it in UTC, as a time.struct_time."),
    method<"timestamp(self, /)", timestamp>("Gives the POSIX timestamp."),
    method<"isoformat(self, /, sep='T', timespec='auto')", iso_text>(isoformat_doc),
    method<"utcoffset(self, /)", offset_of<utc_offset>>(utcoffset_doc),
    method<"dst(self, /)", offset_of<dst_offset>>(dst_doc),
    method<"tzname(self, /)", name_of_zone>(tzname_doc),
    method<"astimezone(self, /, tz=None)", in_zone>("Gives the same moment in another zone, by default the system's."),
    method<"replace(self, /, year=<unset>, month=<unset>, day=<unset>, hour=<unset>, minute=<unset>, second=<unset>, "
           "microsecond=<unset>, tzinfo=<unset>, *, fold=<unset>)",
           replace>(replace_doc),
    method<"__reduce__(self, /)", reduce_plainly>(reduce_doc),
    method<"__reduce_ex__(self, protocol, /)", reduce>(reduce_doc),
};

}  // namespace

Result<Owned> make_datetime(Thread& thread, Type& cls, Day day, Clock clock, Value zone) {
    if (&cls == &thread.type<DateTime>())
        return plain_datetime(thread, cls, day, clock, zone);
    return call_with_fold(
        thread, cls,
        *pack(thread, day.year, day.month, day.day, clock.hour, clock.minute, clock.second, clock.microsecond, zone),
        clock.fold);
}

Result<Owned> make_datetime_at(Thread& thread, Type& cls, __int128 moment, Value zone, int fold) {
    if (moment < micros_per_day || moment >= (last_ordinal + 1) * micros_per_day)
        return thread.raise(Exc::OverflowError, "date value out of range");
    auto micros = static_cast<int64_t>(moment);
    Clock clock = Clock::from_micros(micros % micros_per_day);
    clock.fold = fold;
    Day day = Day::from_ordinal(micros / micros_per_day);
    if (!cls.has(IsClass) && zone.is_none() && fold == 0)
        return unchecked_datetime(thread, cls, day, clock, zone);
    return make_datetime(thread, cls, day, clock, zone);
}

Result<Owned> shift(Thread& thread, DateTime& start, __int128 micros) {
    return make_datetime_at(thread, type_of(thread, start), start.moment() + micros, start.zone);
}

constinit const TypeSpec DateTime::spec{.name = "datetime.datetime",
                                        .doc = "A date and a time of day, perhaps in a time zone.",
                                        .layout = &layout_of<DateTime>,
                                        .base = native_base<Date>,
                                        .flags = Subclassable,
                                        .methods = methods,
                                        .properties = clock_properties<DateTime>,
                                        .slots = datetime_slots};

}  // namespace pycore::datetime

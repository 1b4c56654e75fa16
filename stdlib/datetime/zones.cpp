// tzinfo, timezone, and the system's own time zone.
#include <cerrno>
#include <cmath>
#include <ctime>

#include "datetime.h"
#include "pycore/constructors.h"
#include "pycore/pickled_state.h"

namespace pycore::datetime {
namespace {

Result<int64_t> checked_offset(Thread& thread, const Delta& offset, bool names_it) {
    if (offset.micros() > -micros_per_day && offset.micros() < micros_per_day)
        return static_cast<int64_t>(offset.micros());
    constexpr std::string_view rule =
        "offset must be a timedelta strictly between -timedelta(hours=24) and timedelta(hours=24)";
    return thread.raise(Exc::ValueError, names_it ? "{}, not {}." : "{}.", rule, Repr{offset});
}

Result<Offset> ask_offset(Thread& thread, Value zone, Str& method, Value when) {
    Owned offset = zone.is_none() ? Owned{None} : TRY(call_method(thread, zone, method, when));
    if (offset.is_none())
        return Offset{};
    if (!offset.is<Delta>())
        return thread.raise(Exc::TypeError, "tzinfo.{}() must return None or timedelta, not '{}'", method,
                            TypeName{offset});
    return Offset{TRY(checked_offset(thread, offset.as<Delta>(), false))};
}

template <FixedString Name>
Result<void> unimplemented(Thread& thread, Zone&, Value) {
    return thread.raise(Exc::NotImplementedError, "a tzinfo subclass must implement {}()", Name.view());
}

Result<DateTime*> datetime_in(Thread& thread, Zone& zone, Value when) {
    if (!when.is<DateTime>())
        return thread.raise(Exc::TypeError, "fromutc: argument must be a datetime");
    if (when.as<DateTime>().zone != Value{zone})
        return thread.raise(Exc::ValueError, "fromutc: dt.tzinfo is not self");
    return &when.as<DateTime>();
}

Result<Owned> zone_from_utc(Thread& thread, Zone& self, Value when) {
    DateTime* start = TRY(datetime_in(thread, self, when));
    Offset offset = TRY(utc_offset(thread, self, when));
    Offset saving = offset ? TRY(dst_offset(thread, self, when)) : Offset{};
    if (!saving)
        return thread.raise(Exc::ValueError, "fromutc: non-None {}() result required", offset ? "dst" : "utcoffset");
    Owned standard = TRY(shift(thread, *start, *offset - *saving));
    saving = TRY(dst_offset(thread, self, standard));
    if (!saving || !standard.is<DateTime>())
        return thread.raise(Exc::ValueError, "fromutc: tz.dst() gave inconsistent results; cannot convert");
    return *saving == 0 ? standard : shift(thread, standard.as<DateTime>(), *saving);
}

Result<Ref<Tuple>> zone_reduce(Thread& thread, Zone& self) {
    Owned get_arguments = TRY(find_attr(thread, self, "__getinitargs__"));
    Owned arguments = get_arguments ? TRY(call(thread, get_arguments)) : Owned{Tuple::empty(thread)};
    return pack(thread, type_of(thread, self), arguments, TRY(state_to_pickle(thread, self)));
}

constexpr const char* fromutc_doc = "Gives the local time for a datetime whose fields are in UTC.";

constexpr MethodDef zone_methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", new_empty<Zone>>("Makes a time zone."),
    method<"utcoffset(self, dt, /)", unimplemented<"utcoffset">>(utcoffset_doc),
    method<"dst(self, dt, /)", unimplemented<"dst">>(dst_doc),
    method<"tzname(self, dt, /)", unimplemented<"tzname">>(tzname_doc),
    method<"fromutc(self, dt, /)", zone_from_utc>(fromutc_doc),
    method<"__reduce__(self, /)", zone_reduce>(reduce_doc),
};

int64_t micros_of(const FixedZone& zone) { return static_cast<int64_t>(zone.offset->micros()); }

Owned plain_fixed_zone(Thread& thread, Delta& offset, Str* name) {
    Ref<FixedZone> zone = make<FixedZone>(thread);
    zone->offset = offset;
    zone->name = name ? Ref{*name} : nullptr;
    return zone;
}

Result<Owned> fixed_zone(Thread& thread, Delta& offset, Str* name) {
    if (TRY(checked_offset(thread, offset, true)) == 0 && !name)
        return utc(thread);
    return plain_fixed_zone(thread, offset, name);
}

Result<Owned> fixed_new(Thread& thread, Type&, Delta& offset, Value name) {
    if (name && !name.is<Str>())
        return thread.raise(Exc::TypeError, "timezone() argument 2 must be str, not {}",
                            name.is_none() ? "None" : type_of(thread, name).display_name);
    return fixed_zone(thread, offset, name.as_if<Str>());
}

Result<Ref<Str>> fixed_str(Thread& thread, Value zone) {
    auto& self = zone.as<FixedZone>();
    return self.name ? self.name : Str::from(thread, micros_of(self) ? "UTC" + iso_offset(micros_of(self)) : "UTC");
}

Result<Ref<Str>> fixed_repr(Thread& thread, Value zone) {
    auto& self = zone.as<FixedZone>();
    return format_str(thread,
                      zone == utc(thread) ? "{}.utc"
                      : self.name         ? "{}({}, {})"
                                          : "{}({})",
                      TypeName{zone}, Repr{self.offset}, Repr{self.name});
}

template <FixedString Name>
Result<Owned> fixed_answer(Thread& thread, FixedZone& self, Value when) {
    if (!when.is_none() && !when.is<DateTime>())
        return thread.raise(Exc::TypeError, "{}(dt) argument must be a datetime instance or None, not {}", Name.view(),
                            TypeName{when});
    if (Name.view() == "tzname")
        return fixed_str(thread, self);
    return Name.view() == "dst" ? None : Value{self.offset};
}

Result<Owned> fixed_from_utc(Thread& thread, FixedZone& self, Value when) {
    return shift(thread, *TRY(datetime_in(thread, self, when)), micros_of(self));
}

Ref<Tuple> fixed_arguments(Thread& thread, FixedZone& self) {
    return self.name ? pack(thread, self.offset, self.name) : pack(thread, self.offset);
}

void fixed_slots(Slots& slots) {
    slots.repr = fixed_repr;
    slots.str = fixed_str;
    slots.hash = [](Thread& thread, Value self) { return hash(thread, self.as<FixedZone>().offset); };
    slots.compare = [](Thread&, Value self, Value other, CompareOp op) -> Result<Owned> {
        if (!other.is<FixedZone>() || (op != CompareOp::Equal && op != CompareOp::NotEqual))
            return NotImplemented;
        return Value::boolean(holds(op, micros_of(self.as<FixedZone>()), micros_of(other.as<FixedZone>())));
    };
}

constexpr MethodDef fixed_methods[] = {
    method<"__new__(cls, /, offset, name=<unset>)", fixed_new>("Makes a time zone from its offset east of UTC."),
    method<"utcoffset(self, dt, /)", fixed_answer<"utcoffset">>(utcoffset_doc),
    method<"dst(self, dt, /)", fixed_answer<"dst">>(dst_doc),
    method<"tzname(self, dt, /)", fixed_answer<"tzname">>(tzname_doc),
    method<"fromutc(self, dt, /)", fixed_from_utc>(fromutc_doc),
    method<"__getinitargs__(self, /)", fixed_arguments>("Gives the arguments that would make it again."),
};

constexpr int64_t epoch_seconds = epoch_ordinal * seconds_per_day;

Result<std::tm> broken_down(Thread& thread, std::time_t timestamp) {
    std::tm parts{};
    if (!localtime_r(&timestamp, &parts))
        return raise_os_error(thread, errno);
    return parts;
}

// What the system's clock shows at a timestamp.
Result<int64_t> local_seconds_at(Thread& thread, int64_t timestamp) {
    std::tm parts = TRY(broken_down(thread, timestamp));
    Day day{parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday};
    TRY(check_day(thread, day));
    Clock clock{parts.tm_hour, parts.tm_min, std::min(parts.tm_sec, 59)};
    return day.ordinal() * seconds_per_day + clock.micros() / micros_per_second;
}

Result<int64_t> local_offset_at(Thread& thread, int64_t timestamp) {
    return TRY(local_seconds_at(thread, timestamp)) - epoch_seconds - timestamp;
}

}  // namespace

Result<Offset> utc_offset(Thread& thread, Value zone, Value when) {
    if (zone.is<FixedZone>())
        return Offset{micros_of(zone.as<FixedZone>())};
    return ask_offset(thread, zone, thread.name<"utcoffset">(), when);
}

Result<Offset> dst_offset(Thread& thread, Value zone, Value when) {
    return ask_offset(thread, zone, thread.name<"dst">(), when);
}

Result<Owned> zone_name(Thread& thread, Value zone, Value when) {
    Owned name = zone.is_none() ? Owned{None} : TRY(call_method(thread, zone, thread.name<"tzname">(), when));
    if (!name.is_none() && !name.is<Str>())
        return thread.raise(Exc::TypeError, "tzinfo.tzname() must return None or a string, not '{}'", TypeName{name});
    return name;
}

Result<Owned> offset_to_python(Thread& thread, Offset offset) {
    return offset ? Result<Owned>{make_delta(thread, *offset)} : None;
}

Result<Owned> make_fixed_zone(Thread& thread, int64_t offset, Str* name) {
    return fixed_zone(thread, *TRY(make_delta(thread, offset)), name);
}

Value utc(Thread& thread) {
    struct Holder {
        Owned zone;
    };
    Owned& zone = thread.state<Holder>().zone;
    if (!zone)
        zone = plain_fixed_zone(thread, *make<Delta>(thread), nullptr);
    return zone.get();
}

Result<int64_t> timestamp_to_micros(Thread& thread, Value timestamp, bool rounds_down) {
    double seconds = 0;
    double micros = 0;
    if (!is_float(timestamp)) {
        seconds = static_cast<double>(TRY(to_clamped_index(thread, TRY(to_exact_int(thread, timestamp)))));
    } else if (std::isnan(float_value(timestamp))) {
        return thread.raise(Exc::ValueError, "Invalid value NaN (not a number)");
    } else {
        micros = std::modf(float_value(timestamp), &seconds) * micros_per_second;
        micros = rounds_down ? std::floor(micros) : std::nearbyint(micros);
    }
    if (std::fabs(seconds) >= 0x1p63)
        return thread.raise(Exc::OverflowError, "timestamp out of range for platform time_t");
    __int128 total = static_cast<__int128>(seconds) * micros_per_second + static_cast<int>(micros);
    if (total < -INT64_MAX / 2 || total > INT64_MAX / 2)
        TRY(check_moment(thread, total + epoch_ordinal * micros_per_day));
    return static_cast<int64_t>(total);
}

// No zone has shifted by more than a day, or twice within one.
Result<LocalTime> local_time_at(Thread& thread, int64_t timestamp_micros) {
    int64_t timestamp = floor_divide(timestamp_micros, micros_per_second);
    int64_t offset = TRY(local_offset_at(thread, timestamp));
    int64_t moment = timestamp_micros + (epoch_seconds + offset) * micros_per_second;
    if (moment < 3 * micros_per_day)
        return LocalTime{moment, 0};
    int64_t earlier_offset = TRY(local_offset_at(thread, timestamp - seconds_per_day));
    bool is_repeated =
        offset < earlier_offset && TRY(local_offset_at(thread, timestamp + offset - earlier_offset)) == earlier_offset;
    return LocalTime{moment, is_repeated};
}

Result<int64_t> local_timestamp(Thread& thread, int64_t local_seconds, int fold) {
    int64_t as_utc = local_seconds - epoch_seconds;
    int64_t first_offset = TRY(local_offset_at(thread, as_utc));
    int64_t first = as_utc - first_offset;
    int64_t second_offset = TRY(local_offset_at(thread, first));
    bool first_fits = second_offset == first_offset;
    if (first_fits)
        second_offset = TRY(local_offset_at(thread, fold ? first + seconds_per_day : first - seconds_per_day));
    int64_t second = as_utc - second_offset;
    if (second == first || TRY(local_offset_at(thread, second)) == second_offset)
        return second;
    // A time that the clock skipped is read with the offset from before the gap, unless it is folded.
    return first_fits ? first : fold ? std::min(first, second) : std::max(first, second);
}

Result<Owned> local_zone_at(Thread& thread, int64_t timestamp) {
    std::tm parts = TRY(broken_down(thread, timestamp));
    Ref<Str> name = parts.tm_zone ? Str::from(thread, parts.tm_zone) : nullptr;
    return make_fixed_zone(thread, parts.tm_gmtoff * micros_per_second, name.get());
}

constinit const TypeSpec Zone::spec{.name = "datetime.tzinfo",
                                    .doc = "The base of time zones.",
                                    .layout = &layout_of<Zone>,
                                    .flags = Subclassable,
                                    .methods = zone_methods};

constinit const TypeSpec FixedZone::spec{.name = "datetime.timezone",
                                         .doc = "A time zone with a fixed offset from UTC.",
                                         .layout = &layout_of<FixedZone>,
                                         .base = native_base<Zone>,
                                         .methods = fixed_methods,
                                         .slots = fixed_slots};

}  // namespace pycore::datetime

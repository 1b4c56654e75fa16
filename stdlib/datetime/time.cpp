// time.
#include "datetime.h"

namespace pycore::datetime {
namespace {

Result<Owned> plain_time(Thread& thread, Type& cls, Clock clock, Value zone) {
    TRY(check_clock(thread, clock));
    TRY(check_zone(thread, zone));
    Ref<Time> time = make_as<Time>(thread, cls);
    time->clock = clock;
    time->zone = zone;
    return time;
}

Result<Owned> time_new(Thread& thread, Type& cls, Value hour, Value minute, int second, int microsecond, Value zone,
                       int fold) {
    if (auto state = TRY(pickled_state(thread, hour, 6, 0, 0, 23))) {
        Clock clock = clock_from_state(*state);
        clock.fold = std::exchange(clock.hour, clock.hour & 0x7f) >> 7;
        return plain_time(thread, cls, clock, TRY(pickled_zone(thread, minute)));
    }
    Clock clock{TRY(convert<int>(thread, hour, {})), 0, second, microsecond, fold};
    clock.minute = minute ? TRY(convert<int>(thread, minute, {})) : 0;
    return plain_time(thread, cls, clock, zone);
}

Result<Owned> from_iso(Thread& thread, Type& cls, Value text) {
    ParsedTime parsed = TRY(parse_iso(thread, text, IsoForm::Time));
    return make_time(thread, cls, parsed.clock, parsed.zone);
}

Result<std::string> iso_text(Thread& thread, Time& self, const std::string& precision) {
    std::string text = TRY(iso_clock(thread, self.clock, precision));
    return text + iso_offset(TRY(utc_offset(thread, self.zone, None)));
}

Result<Owned> strftime(Thread& thread, Time& self, const Str& format) {
    Ref<Tuple> tuple = pack(thread, 1900, 1, 1, self.clock.hour, self.clock.minute, self.clock.second, 0, 1, -1);
    return format_time(thread, format, tuple, self.clock.microsecond, self.zone, None);
}

Result<Owned> replace(Thread& thread, Time& self, Change hour, Change minute, Change second, Change microsecond,
                      Value zone, Change fold) {
    const Clock& old = self.clock;
    return make_time(
        thread, type_of(thread, self),
        {hour(old.hour), minute(old.minute), second(old.second), microsecond(old.microsecond), fold(old.fold)},
        zone ? zone : self.zone.get());
}

Result<Owned> reduce(Thread& thread, Time& self, int protocol) {
    Clock clock = self.clock;
    clock.hour |= protocol > 3 ? clock.fold << 7 : 0;
    return reduce_with_state(thread, self, clock_state(clock), self.zone);
}

Result<Owned> time_compare(Thread& thread, Value self, Value other, CompareOp op) {
    if (!other.is<Time>())
        return NotImplemented;
    auto& left = self.as<Time>();
    auto& right = other.as<Time>();
    Offset left_offset = left.zone == right.zone ? Offset{} : TRY(utc_offset(thread, left.zone, None));
    Offset right_offset = left.zone == right.zone ? Offset{} : TRY(utc_offset(thread, right.zone, None));
    return compare_moments(thread, op, "times", left.clock.micros(), left_offset, right.clock.micros(), right_offset);
}

void time_slots(Slots& slots) {
    slots.repr = [](Thread& thread, Value time) -> Result<Ref<Str>> {
        auto& self = time.as<Time>();
        return format_str(thread, "{}({}{}{})", TypeName{time}, clock_arguments(self.clock),
                          *TRY(zone_argument(thread, self.zone)), self.clock.fold ? ", fold=1" : "");
    };
    slots.str = str_by_isoformat;
    slots.hash = [](Thread& thread, Value time) -> Result<Hash> {
        auto& self = time.as<Time>();
        return hash_micros(self.clock.micros() - TRY(utc_offset(thread, self.zone, None)).value_or(0));
    };
    slots.compare = time_compare;
}

template <auto Ask>
Result<Owned> offset_of(Thread& thread, Time& self) {
    return offset_to_python(thread, TRY(Ask(thread, self.zone, None)));
}
Result<Owned> name_of_zone(Thread& thread, Time& self) { return zone_name(thread, self.zone, None); }
Result<Owned> reduce_plainly(Thread& thread, Time& self) { return reduce(thread, self, 2); }

constexpr MethodDef methods[] = {
    method<"__new__(cls, /, hour=0, minute=<unset>, second=0, microsecond=0, tzinfo=None, *, fold=0)", time_new>(
        "Makes a time."),
    class_method<"fromisoformat(cls, text, /)", from_iso>(fromisoformat_doc),
    method<"isoformat(self, /, timespec='auto')", iso_text>(isoformat_doc),
    method<"strftime(self, /, format)", strftime>(strftime_doc),
    method<"__format__(self, format, /)", format_by_strftime>(format_doc),
    method<"utcoffset(self, /)", offset_of<utc_offset>>(utcoffset_doc),
    method<"dst(self, /)", offset_of<dst_offset>>(dst_doc),
    method<"tzname(self, /)", name_of_zone>(tzname_doc),
    method<"replace(self, /, hour=<unset>, minute=<unset>, second=<unset>, microsecond=<unset>, tzinfo=<unset>, *, "
           "fold=<unset>)",
           replace>(replace_doc),
    method<"__replace__(self, /, **changes)", replace_for_copy>(replace_doc),
    method<"__reduce__(self, /)", reduce_plainly>(reduce_doc),
    method<"__reduce_ex__(self, protocol, /)", reduce>(reduce_doc),
};

}  // namespace

Result<Owned> make_time(Thread& thread, Type& cls, Clock clock, Value zone) {
    if (&cls == &thread.type<Time>())
        return plain_time(thread, cls, clock, zone);
    return call_with_fold(thread, cls, *pack(thread, clock.hour, clock.minute, clock.second, clock.microsecond, zone),
                          clock.fold);
}

constinit const TypeSpec Time::spec{.name = "datetime.time",
                                    .doc = "A time of day, perhaps in a time zone.",
                                    .layout = &layout_of<Time>,
                                    .flags = Subclassable,
                                    .methods = methods,
                                    .properties = clock_properties<Time>,
                                    .slots = time_slots};

}  // namespace pycore::datetime

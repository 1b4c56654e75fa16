// Checking, comparing and pickling the fields that several of the types have.
#include "datetime.h"

namespace pycore::datetime {
namespace {

Raised year_out_of_range(Thread& thread, int64_t year) {
    return thread.raise(Exc::ValueError, "year {} is out of range", year);
}

int byte_at(std::string_view state, size_t position) { return static_cast<uint8_t>(state[position]); }

std::string bytes_of(std::initializer_list<int> numbers) {
    std::string bytes;
    for (int number : numbers)
        bytes += static_cast<char>(number);
    return bytes;
}

}  // namespace

Result<void> check_day(Thread& thread, Day day) {
    if (day.year < 1 || day.year > last_year)
        return year_out_of_range(thread, day.year);
    if (day.month < 1 || day.month > 12)
        return thread.raise(Exc::ValueError, "month must be in 1..12");
    if (day.day < 1 || day.day > 31 || !day.civil().ok())
        return thread.raise(Exc::ValueError, "day is out of range for month");
    return {};
}

Result<void> check_moment(Thread& thread, __int128 moment) {
    auto ordinal = static_cast<int64_t>(floor_divide(moment, micros_per_day));
    if (ordinal >= 1 && ordinal <= last_ordinal)
        return {};
    // The calendar repeats every 400 years.
    constexpr int64_t days_per_cycle = 146'097;
    int64_t cycles = floor_divide(ordinal, days_per_cycle);
    return year_out_of_range(thread, 400 * cycles + Day::from_ordinal(ordinal - cycles * days_per_cycle).year);
}

Result<void> check_clock(Thread& thread, Clock clock) {
    struct Field {
        const char* name;
        int value;
        int most;
    };
    for (auto [name, value, most] : {Field{"hour", clock.hour, 23},
                                     {"minute", clock.minute, 59},
                                     {"second", clock.second, 59},
                                     {"microsecond", clock.microsecond, 999'999}}) {
        if (value < 0 || value > most)
            return thread.raise(Exc::ValueError, "{} must be in 0..{}", name, most);
    }
    if (clock.fold != 0 && clock.fold != 1)
        return thread.raise(Exc::ValueError, "fold must be either 0 or 1");
    return {};
}

Result<void> check_zone(Thread& thread, Value zone) {
    if (zone.is_none() || zone.is<Zone>())
        return {};
    return thread.raise(Exc::TypeError, "tzinfo argument must be None or of a tzinfo subclass, not type '{}'",
                        TypeName{zone});
}

Result<Day> day_from_arguments(Thread& thread, Value year, Value month, Value day) {
    int numbers[3] = {};
    size_t position = 0;
    for (auto [name, value] : {std::pair{"year", year}, {"month", month}, {"day", day}}) {
        if (!value)
            return thread.raise(Exc::TypeError, "function missing required argument '{}' (pos {})", name, position + 1);
        numbers[position++] = TRY(convert<int>(thread, value, {}));
    }
    return Day{numbers[0], numbers[1], numbers[2]};
}

Result<Owned> compare_moments(Thread& thread, CompareOp op, const char* what, int64_t left, Offset left_offset,
                              int64_t right, Offset right_offset) {
    if (left_offset.has_value() == right_offset.has_value())
        return Value::boolean(holds(op, left - left_offset.value_or(0), right - right_offset.value_or(0)));
    if (op == CompareOp::Equal || op == CompareOp::NotEqual)
        return Value::boolean(op == CompareOp::NotEqual);
    return thread.raise(Exc::TypeError, "can't compare offset-naive and offset-aware {}", what);
}

Hash hash_micros(int64_t micros) { return hash_bytes({reinterpret_cast<const char*>(&micros), sizeof micros}); }

Result<Owned> call_with_fold(Thread& thread, Type& cls, const Tuple& arguments, int fold) {
    Ref<Dict> keywords = make<Dict>(thread);
    if (fold != 0)
        TRY(keywords->set_name(thread, "fold", Value::small_int(fold)));
    return call_spread(thread, cls, arguments.values(), keywords.get());
}

Result<Owned> replace_for_copy(Thread& thread, Value self, Args changes) {
    return call_method_with(thread, self, thread.name<"replace">(), changes);
}

std::string day_state(Day day) { return bytes_of({day.year >> 8, day.year, day.month, day.day}); }

std::string clock_state(Clock clock) {
    int micros = clock.microsecond;
    return bytes_of({clock.hour, clock.minute, clock.second, micros >> 16, micros >> 8, micros});
}

Day day_from_state(std::string_view state) {
    return {byte_at(state, 0) << 8 | byte_at(state, 1), byte_at(state, 2), byte_at(state, 3)};
}

Clock clock_from_state(std::string_view state) {
    return {byte_at(state, 0), byte_at(state, 1), byte_at(state, 2),
            byte_at(state, 3) << 16 | byte_at(state, 4) << 8 | byte_at(state, 5)};
}

Result<std::optional<std::string>> pickled_state(Thread& thread, Value value, size_t size, size_t marker, int least,
                                                 int most) {
    const Str* text = value.as_if<Str>();
    std::string_view bytes = text ? text->bytes() : value.is<Bytes>() ? value.as<Bytes>().view() : "";
    if (bytes.size() != size * (text ? text->width() : 1))
        return std::optional<std::string>{};
    if (int mark = static_cast<int>(text ? (*text)[marker] : bytes[marker]) & 0x7f; mark < least || mark > most)
        return std::optional<std::string>{};
    if (text && text->width() > 1)
        return thread.raise(Exc::ValueError,
                            "Failed to encode latin1 string when unpickling a {} object. pickle.load(data, "
                            "encoding='latin1') is assumed.",
                            size == 4   ? "date"
                            : size == 6 ? "time"
                                        : "datetime");
    return std::optional{std::string{bytes}};
}

Result<Value> pickled_zone(Thread& thread, Value zone) {
    if (zone && !zone.is_none() && !zone.is<Zone>())
        return thread.raise(Exc::TypeError, "bad tzinfo state arg");
    return zone ? zone : None;
}

Result<Owned> reduce_with_state(Thread& thread, Value self, std::string_view state, Value zone) {
    Ref<Bytes> bytes = TRY(Bytes::from(thread, state));
    return pack(thread, type_of(thread, self), zone.is_none() ? pack(thread, bytes) : pack(thread, bytes, zone));
}

}  // namespace pycore::datetime

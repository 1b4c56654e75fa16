// 2.7's modules for numbers, dates and binary data.
#include <cmath>
#include <cstring>

#include "parts.h"
#include "pycore/classes.h"

namespace pycore::python2 {
namespace {

Result<Owned> taking_whole_float(const WrappedCall& call) {
    if (!is_float(call[0]))
        return call.proceed();
    if (double number = float_value(call[0]); !std::isfinite(number) || number != std::floor(number))
        return call.thread.raise(Exc::ValueError, "factorial() only accepts integral values");
    return call.proceed_with(0, TRY(int_from_double(call.thread, float_value(call[0]))));
}

Result<double> hypotenuse(Thread& thread, double first, double second) {
    double length = std::hypot(first, second);
    if (std::isinf(length) && std::isfinite(first) && std::isfinite(second))
        return thread.raise(Exc::OverflowError, "math range error");
    return length;
}

constexpr MethodDef math_functions[] = {
    method<"floor(x, /)", [](Thread&, double number) { return std::floor(number); }>("Rounds down, to a float."),
    method<"ceil(x, /)", [](Thread&, double number) { return std::ceil(number); }>("Rounds up, to a float."),
    method<"hypot(x, y, /)", hypotenuse>("Gives the distance from the origin."),
};

Result<void> initialize_math(Thread& thread, Module& module) {
    TRY(adapt(thread, module, "math",
              "acos acosh asin asinh atan atan2 atanh copysign cos cosh degrees e erf erfc exp expm1 fabs factorial "
              "fmod frexp fsum gamma isinf isnan ldexp lgamma log log10 log1p modf pi pow radians sin sinh sqrt tan "
              "tanh trunc"));
    return wrap(thread, module, "factorial", taking_whole_float);
}

// CPython 2.7 seeds from an object's hash, so a seed gives its numbers only with its hashes.
uint64_t classic_hash(const Str& text) {
    uint64_t hash = text.length() == 0 ? 0 : text[0] << 7;
    for (Index position = 0; position < text.length(); ++position)
        hash = hash * 1000003 ^ text[position];
    return hash ^ text.length();
}

uint64_t classic_hash(double number) {
    if (number == std::floor(number))
        return static_cast<int64_t>(number);
    int exponent = 0;
    double scaled = std::frexp(number, &exponent) * 0x1p31;
    auto high = static_cast<int64_t>(scaled);
    return high + static_cast<int64_t>((scaled - static_cast<double>(high)) * 0x1p31) + int64_t{exponent} * (1 << 15);
}

Result<Owned> seeding_by_classic_hash(const WrappedCall& call) {
    Value source = call[1];
    bool is_modest_float = is_float(source) && std::fabs(float_value(source)) < 0x1p63;
    if (!source.is<Str>() && !is_modest_float)
        return call.proceed();
    uint64_t hash = is_modest_float ? classic_hash(float_value(source)) : classic_hash(source.as<Str>());
    return call.proceed_with(1, make_int(call.thread, hash == UINT64_MAX ? hash - 1 : hash));
}

Result<Owned> wanting_some_bits(const WrappedCall& call) {
    if (TRY(convert<int>(call.thread, call[1], {})) <= 0)
        return call.thread.raise(Exc::ValueError, "number of bits must be greater than zero");
    return giving_long(call);
}

Result<void> jump_ahead(Thread& thread, Value self, Value distance) {
    if (!is_int(distance))
        return thread.raise(Exc::TypeError, "jumpahead requires an integer, not '{}'", TypeName{distance});
    Owned generator = TRY(import_attr(thread, "_random", "Random"));
    Ref<List> state = TRY(List::from_iterable(thread, TRY(call_method(thread, generator, "getstate", self))));
    Index size = state->length() - 1;
    Owned* words = state->items();
    for (Index at = size - 1; at > 1; --at) {
        Owned other = TRY(int_binary(thread, BinaryOp::Modulo, distance, Value::small_int(at)));
        std::swap(words[at], words[int_low_bits(other)]);
    }
    for (Index at = 0; at < size; ++at)
        words[at] = make_int(thread, static_cast<uint32_t>(int_low_bits(words[at]) + at + 1));
    words[size] = Value::small_int(size);
    TRY(call_method(thread, generator, "setstate", self, TRY(Tuple::from(thread, state->values()))));
    return {};
}

constexpr MethodDef random_methods[] = {
    method<"jumpahead(self, n, /)", jump_ahead>("Shuffles the state in a way that depends on n."),
};

Result<void> initialize_random(Thread& thread, Module& module) {
    TRY(adapt(thread, module, "_random", "Random"));
    Type& generator = *TRY(type_in(thread, module, "Random"));
    TRY(wrap(thread, generator, "seed", seeding_by_classic_hash));
    TRY(wrap(thread, generator, "getrandbits", wanting_some_bits));
    TRY(wrap(thread, generator, "getstate", giving_long));
    return add_methods(thread, generator, random_methods);
}

// The code of each value that a struct's format takes, up to `limit` of them.
std::string codes_by_value(std::string_view format, size_t limit) {
    std::string codes;
    std::optional<size_t> count;
    for (char code : format) {
        if (code >= '0' && code <= '9') {
            count = std::min(count.value_or(0) * 10 + (code - '0'), limit);
        } else if (!std::strchr("@=<>! \t\n", code)) {
            codes.append(code == 'x' ? 0 : code == 's' || code == 'p' ? 1 : count.value_or(1), code);
            count.reset();
        }
    }
    codes.resize(limit);
    return codes;
}

// An integer field takes a float too. The first argument is a format or a Struct.
Result<Owned> packing_floats_as_ints(const WrappedCall& call) {
    Thread& thread = call.thread;
    Args given = call.rest();
    Result<Owned> outcome = call.proceed();
    if (outcome.ok() || std::none_of(given.begin(), given.end(), is_float) ||
        call.original.signature.rest_position == 0)
        return outcome;
    thread.exception = nullptr;
    Owned format = call[0].is<Str>() ? Owned{call[0]} : TRY(get_attr(thread, call[0], "format"));
    std::string codes = codes_by_value(TRY(to_str(thread, format))->utf8(), given.count);
    Ref<List> values = TRY(List::from(thread, given.positional()));
    for (size_t at = 0; at < given.count; ++at) {
        if (is_float(given[at]) && std::string_view{"bBhHiIlLqQ"}.find(codes[at]) != std::string_view::npos) {
            TRY(warn(thread, Exc::DeprecationWarning, "integer argument expected, got float"));
            values->items()[at] = TRY(int_from_double(thread, float_value(given[at])));
        }
    }
    return call.proceed_with_rest(values->values());
}

Result<void> initialize_struct(Thread& thread, Module& module) {
    TRY(adapt(thread, module, "_struct", "Struct _clearcache calcsize error pack pack_into unpack unpack_from"));
    Type& layout = *TRY(type_in(thread, module, "Struct"));
    TRY(wrap(thread, module, "pack", packing_floats_as_ints));
    TRY(wrap(thread, layout, "pack", packing_floats_as_ints));
    return remove_names(thread, layout, "iter_unpack");
}

Result<Owned> giving_signed_checksum(const WrappedCall& call) {
    return Value::small_int(static_cast<int32_t>(int_low_bits(TRY(call.proceed()))));
}

Result<Owned> raising_type_error(const WrappedCall& call) {
    Result<Owned> outcome = call.proceed();
    if (outcome.ok() || !call.thread.exception_is(Exc::ValueError))
        return outcome;
    return call.thread.raise(Exc::TypeError, "{}", StrOf{call.thread.take_exception()});
}

Result<void> initialize_binascii(Thread& thread, Module& module) {
    TRY(adapt(thread, module, "binascii", "*"));
    TRY(wrap(thread, module, "crc32", giving_signed_checksum));
    TRY(wrap(thread, module, "a2b_hex unhexlify", raising_type_error));
    return wrap(thread, module, "*", taking_unicode<0>);
}

Result<void> initialize_zlib(Thread& thread, Module& module) {
    TRY(adapt(thread, module, "zlib", "DEF* MAX_WBITS Z* adler32 compress* crc32 decompress* error"));
    TRY(wrap(thread, module, "adler32 crc32", giving_signed_checksum));
    return wrap(thread, module, "adler32 compress crc32 decompress", taking_unicode<0>);
}

Result<void> initialize_hashlib(Thread& thread, Module& module) {
    constexpr std::string_view constructors =
        "openssl_md5 openssl_sha1 openssl_sha224 openssl_sha256 openssl_sha384 openssl_sha512";
    TRY(adapt(thread, module, "_hashlib", std::string{constructors} + " HASH new pbkdf2_hmac"));
    TRY(module.add(thread, "openssl_md_meth_names",
                   TRY(Set::from_iterable(thread, Kind::FrozenSet,
                                          pack(thread, "md5", "sha1", "sha224", "sha256", "sha384", "sha512")))));
    TRY(wrap(thread, module, constructors, taking_unicode<0>));
    TRY(wrap(thread, module, "new", taking_unicode<1>));
    Type& hash = *TRY(type_in(thread, module, "HASH"));
    TRY(alias(thread, hash, "digestsize", "digest_size"));
    return wrap(thread, hash, "update", taking_unicode<1>);
}

constexpr int newest_marshal_version = 2;

template <size_t Position>
Result<Owned> marshalling(const WrappedCall& call) {
    int version = std::min(TRY(convert<int>(call.thread, call[Position], {})), newest_marshal_version);
    return call.proceed_with(Position, Value::small_int(version));
}

Result<void> initialize_marshal(Thread& thread, Module& module) {
    TRY(adapt(thread, module, "marshal", "dump* load*"));
    TRY(wrap(thread, module, "dumps", marshalling<1>));
    TRY(wrap(thread, module, "dump", marshalling<2>));
    return module.add(thread, "version", Value::small_int(newest_marshal_version));
}

Result<Ref<Str>> delta_repr(Thread& thread, Value self) {
    std::string parts;
    for (const char* name : {"microseconds", "seconds", "days"}) {
        auto number = TRY(convert<int64_t>(thread, TRY(get_attr(thread, self, name)), {}));
        if (number != 0 || !parts.empty() || *name == 'd')
            parts = std::to_string(number) + (parts.empty() ? "" : ", ") + parts;
    }
    return format_str(thread, "{}({})", TypeName{self}, parts);
}

// A duration can be multiplied and divided by ints alone.
struct DeltaOperators {
    BinarySlot multiply;
    BinarySlot divide;
};

Result<Owned> delta_multiply(Thread& thread, Value left, Value right) {
    return is_int(left) || is_int(right) ? thread.state<DeltaOperators>().multiply(thread, left, right)
                                         : NotImplemented;
}

Result<Owned> delta_divide(Thread& thread, Value left, Value right) {
    return is_int(right) ? thread.state<DeltaOperators>().divide(thread, left, right) : NotImplemented;
}

Result<Owned> converting_aware_times(const WrappedCall& call) {
    if (call[1].is_none())
        return call.thread.raise(Exc::TypeError, "astimezone() argument 1 must be datetime.tzinfo, not None");
    if (TRY(call_method(call.thread, call[0], "utcoffset")).is_none())
        return call.thread.raise(Exc::ValueError, "astimezone() cannot be applied to a naive datetime");
    return call.proceed();
}

// Midnight, in UTC if the time is aware, is false.
Result<bool> time_truth(Thread& thread, Value self) {
    auto part = [&](Value owner, const char* name) -> Result<int64_t> {
        return owner.is_none() ? 0 : convert<int64_t>(thread, TRY(get_attr(thread, owner, name)), {});
    };
    Owned offset = TRY(call_method(thread, self, "utcoffset"));
    return TRY(part(self, "second")) != 0 || TRY(part(self, "microsecond")) != 0 ||
           TRY(part(self, "hour")) * 3600 + TRY(part(self, "minute")) * 60 !=
               TRY(part(offset, "days")) * 86400 + TRY(part(offset, "seconds"));
}

// These types refuse to be ordered against others, where 2.7 would otherwise go by their names.
template <FixedString Name>
struct StrictOrder {
    static Result<Owned> compare(Thread& thread, Value self, Value other, CompareOp op) {
        Owned answer = TRY(thread.state<StrictOrder>().original(thread, self, other, op));
        bool is_equality = op == CompareOp::Equal || op == CompareOp::NotEqual;
        // A naive time and an aware one cannot be compared even for equality, and ordering them says so.
        if (is_equality && Name.view().ends_with("time") && answer == Value::boolean(op == CompareOp::NotEqual))
            TRY(thread.state<StrictOrder>().original(thread, self, other, CompareOp::Less));
        if (!answer.is_not_implemented() || is_equality)
            return answer;
        // A class with timetuple() is taken to know how to compare itself with dates.
        if (Name.view().starts_with("date") && type_of(thread, other).has(IsClass) &&
            TRY(find_attr(thread, other, "timetuple")))
            return answer;
        return thread.raise(Exc::TypeError, "can't compare {} to {}", TypeName{self}, TypeName{other});
    }
    static Result<void> apply(Thread& thread, Module& module) {
        static constinit const TypeSpec amendment{.slots = [](Slots& slots) { slots.compare = compare; }};
        Type& type = *TRY(type_in(thread, module, Name.view()));
        thread.state<StrictOrder>().original = type.slots.compare;
        TRY(amend_type(thread, type, amendment));
        return remove_names(thread, type, "fromisocalendar fromisoformat timestamp");
    }

    decltype(Slots::compare) original;
};

Result<Owned> parse_datetime(Thread& thread, Type& cls, const Str& text, const Str& format) {
    Ref<Tuple> parsed = TRY(Tuple::from_iterable(
        thread, TRY(call(thread, TRY(import_attr(thread, "_strptime", "_strptime")), text, format))));
    Ref<Tuple> fields = parsed->length() == 2 ? TRY(Tuple::from_iterable(thread, (*parsed)[0])) : nullptr;
    if (!fields || fields->length() < 6)
        return thread.raise(Exc::ValueError, "unexpected value from _strptime._strptime");
    const Tuple& time = *fields;
    return call(thread, cls, time[0], time[1], time[2], time[3], time[4], time[5], (*parsed)[1]);
}

constexpr MethodDef datetime_methods[] = {
    class_method<"strptime(cls, string, format, /)", parse_datetime>("Reads a date and time in the given format."),
};
constinit const TypeSpec delta_amendment{.slots = [](Slots& slots) {
    slots.repr = delta_repr;
    slots.set_both(BinaryOp::Multiply, delta_multiply);
    slots.binary[BinaryOp::ClassicDivide] = slots.binary[BinaryOp::FloorDivide] = delta_divide;
}};
constinit const TypeSpec time_amendment{.slots = [](Slots& slots) { slots.truth = time_truth; }};

Result<void> initialize_datetime(Thread& thread, Module& module) {
    TRY(adapt(thread, module, "_datetime", "MAXYEAR MINYEAR date datetime time timedelta tzinfo"));
    Type& delta = *TRY(type_in(thread, module, "timedelta"));
    thread.state<DeltaOperators>() = {delta.slots.binary[BinaryOp::Multiply],
                                      delta.slots.binary[BinaryOp::FloorDivide]};
    delta.slots.reflected[BinaryOp::FloorDivide] = nullptr;
    for (BinaryOp op : {BinaryOp::TrueDivide, BinaryOp::Modulo, BinaryOp::DivMod})
        delta.slots.set_both(op, nullptr);
    TRY(remove_names(thread, delta, "__truediv__ __rtruediv__ __mod__ __rmod__ __divmod__ __rdivmod__ __rfloordiv__"));
    TRY(amend_type(thread, delta, delta_amendment));
    TRY(wrap(thread, *TRY(type_in(thread, module, "datetime")), "astimezone", converting_aware_times));
    TRY(amend_type(thread, *TRY(type_in(thread, module, "time")), time_amendment));
    for (auto apply : {StrictOrder<"datetime">::apply, StrictOrder<"date">::apply, StrictOrder<"time">::apply,
                       StrictOrder<"timedelta">::apply})
        TRY(apply(thread, module));
    return add_methods(thread, *TRY(type_in(thread, module, "datetime")), datetime_methods);
}

// The items of a memory map are strings.
struct MapItems {
    BinarySlot get;
    decltype(Slots::set_item) set;
};

Owned as_character(Thread& thread, Value byte) {
    return byte.is_small_int() ? Owned{Str::from_code_point(thread, static_cast<CodePoint>(byte.as_small_int()))}
                               : Owned{byte};
}

Result<Value> as_byte(Thread& thread, Value character) {
    if (!is_str(character) || character.as<Str>().length() != 1)
        return thread.raise(Exc::IndexError, "mmap assignment must be single-character string");
    return Value::small_int(character.as<Str>()[0]);
}

constinit const TypeSpec map_amendment{.slots = [](Slots& slots) {
    slots.get_item = [](Thread& thread, Value self, Value key) -> Result<Owned> {
        return as_character(thread, TRY(thread.state<MapItems>().get(thread, self, key)));
    };
    slots.set_item = [](Thread& thread, Value self, Value key, Value value) -> Result<void> {
        return thread.state<MapItems>().set(thread, self, key,
                                            !value || key.is<Slice>() ? value : TRY(as_byte(thread, value)));
    };
}};

Result<void> initialize_mmap(Thread& thread, Module& module) {
    TRY(adapt(thread, module, "mmap", "*"));
    Type& map = *TRY(type_in(thread, module, "mmap"));
    thread.state<MapItems>() = {map.slots.get_item, map.slots.set_item};
    TRY(amend_type(thread, map, map_amendment));
    TRY(wrap(thread, map, "read_byte",
             [](const WrappedCall& call) -> Result<Owned> { return as_character(call.thread, TRY(call.proceed())); }));
    return wrap(thread, map, "write_byte", [](const WrappedCall& call) -> Result<Owned> {
        return call.proceed_with(1, TRY(as_byte(call.thread, call[1])));
    });
}

constexpr ModuleSpec modules[] = {
    {.name = "math", .functions = math_functions, .initialize = initialize_math},
    {.name = "cmath",
     .initialize = adapt_plainly<"cmath", "acos acosh asin asinh atan atanh cos cosh e exp isinf isnan log log10 phase "
                                          "pi polar rect sin sinh sqrt tan tanh">},
    {.name = "_random", .initialize = initialize_random},
    {.name = "_struct", .initialize = initialize_struct},
    {.name = "binascii", .initialize = initialize_binascii},
    {.name = "marshal", .initialize = initialize_marshal},
    {.name = "mmap", .initialize = initialize_mmap},
    {.name = "zlib", .initialize = initialize_zlib},
    {.name = "_hashlib", .initialize = initialize_hashlib},
    {.name = "datetime", .initialize = initialize_datetime},
};

}  // namespace

std::span<const ModuleSpec> number_modules() { return modules; }

}  // namespace pycore::python2

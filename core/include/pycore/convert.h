// Conversions between Python values and the parameter and result types of native functions.
//
//   parameter              accepts
//   Value                  anything; empty if it is omitted and its default is `<unset>`
//   T&, const T&           an object with that layout
//   T*, const T*           the same, or null for None and <unset>
//   bool, double           anything with a truth value; with __float__ or __index__
//   any integer type       anything with __index__ that fits
//   CodePoint              a string of one character
//   std::string            a str with no zero character, as UTF-8
//   Buffer                 a contiguous bytes-like object
//   std::optional<T>       as T, or nothing for None and <unset>
//   Args                   *args and **kwargs together
//   your own type          whatever its `static Result<T> from_argument(Thread&, Value, Parameter)` accepts
#pragma once

#include <limits>
#include <optional>

#include "pycore/bytes.h"
#include "pycore/native.h"
#include "pycore/number.h"
#include "pycore/operations.h"
#include "pycore/str.h"

namespace pycore {

// These raise OverflowError, naming the C type that has the range.
Result<int64_t> convert_signed(Thread& thread, Value value, int64_t lowest, int64_t highest);
Result<uint64_t> convert_unsigned(Thread& thread, Value value, uint64_t highest);
Result<CodePoint> convert_code_point(Thread& thread, Value value, Parameter parameter);
Result<std::string> convert_string(Thread& thread, Value value, Parameter parameter);

template <class T>
inline constexpr bool is_optional = false;
template <class T>
inline constexpr bool is_optional<std::optional<T>> = true;

// What a parameter declared as P is held as during the call.
template <class P, class Bare = std::remove_cvref_t<P>>
using Converted = std::conditional_t<std::is_base_of_v<Object, Bare>, Bare*, Bare>;

template <class P>
PYCORE_INLINE Result<Converted<P>> convert(Thread& thread, Value value, Parameter parameter) {
    using T = std::remove_cvref_t<P>;
    if constexpr (std::is_same_v<T, Value>) {
        return value;
    } else if constexpr (std::is_base_of_v<Object, T>) {
        if (!value.is<T>()) [[unlikely]]
            return parameter.reject(thread, thread.type<T>(), value);
        if constexpr (std::is_same_v<T, Code>)
            TRY(value.as<T>().unpack(thread));
        return &value.as<T>();
    } else if constexpr (std::is_pointer_v<T>) {
        if (!value || value.is_none())
            return nullptr;
        return convert<std::remove_pointer_t<T>&>(thread, value, parameter);
    } else if constexpr (std::is_same_v<T, bool>) {
        return is_true(thread, value);
    } else if constexpr (std::is_same_v<T, CodePoint>) {
        return convert_code_point(thread, value, parameter);
    } else if constexpr (std::is_same_v<T, int64_t>) {
        if (value.is_small_int()) [[likely]]
            return value.as_small_int();
        return convert_signed(thread, value, INT64_MIN, INT64_MAX);
    } else if constexpr (std::is_unsigned_v<T>) {
        return static_cast<T>(TRY(convert_unsigned(thread, value, std::numeric_limits<T>::max())));
    } else if constexpr (std::is_integral_v<T>) {
        using Limits = std::numeric_limits<T>;
        return static_cast<T>(TRY(convert_signed(thread, value, Limits::min(), Limits::max())));
    } else if constexpr (std::is_same_v<T, double>) {
        if (value.is_small_float()) [[likely]]
            return value.as_small_float();
        return value.is_small_int() ? static_cast<double>(value.as_small_int()) : to_double(thread, value);
    } else if constexpr (std::is_same_v<T, std::string>) {
        return convert_string(thread, value, parameter);
    } else if constexpr (std::is_same_v<T, Buffer>) {
        return Buffer::of(thread, value);
    } else if constexpr (std::is_same_v<T, Args>) {
        return *reinterpret_cast<const Args*>(value.bits());
    } else if constexpr (is_optional<T>) {
        if (!value || value.is_none())
            return T{};
        return T{TRY(convert<typename T::value_type>(thread, value, parameter))};
    } else {
        return T::from_argument(thread, value, parameter);
    }
}

// A bool, number, UTF-8 string, value, reference or optional as a Python value. Null and empty become None.
template <class From>
PYCORE_INLINE Owned to_python(Thread& thread, From&& from) {
    using T = std::remove_cvref_t<From>;
    if constexpr (std::is_same_v<T, bool>) {
        return Owned::adopt(Value::boolean(from));
    } else if constexpr (std::is_integral_v<T>) {
        return make_int(thread, from);
    } else if constexpr (std::is_floating_point_v<T>) {
        return make_float(thread, from);
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
        return Str::from(thread, from);
    } else if constexpr (is_optional<T>) {
        return from ? to_python(thread, *static_cast<From&&>(from)) : Owned{None};
    } else {
        Owned value{static_cast<From&&>(from)};
        return Owned::adopt(value ? value.leak() : None);
    }
}

}  // namespace pycore

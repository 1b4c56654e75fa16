// Getting a number out of any object, through __index__, __float__ and __complex__.
#include "pycore/arithmetic.h"
#include "pycore/attributes.h"
#include "pycore/call.h"
#include "pycore/convert.h"
#include "pycore/exception.h"
#include "pycore/semantics.h"

namespace pycore {
namespace {

Result<void> warn_of_subclass(Thread& thread, std::string_view method, std::string_view expected, Value result) {
    if (!semantics(thread).warns_of_number_subclasses)
        return {};
    Ref<Str> message = TRY(format_str(thread,
                                      "{} returned non-{} (type {}).  The ability to return an instance of a strict "
                                      "subclass of {} is deprecated, and may be removed in a future version of Python.",
                                      method, expected, TypeName{result}, expected));
    return warn(thread, Exc::DeprecationWarning, message->utf8());
}

const char* c_type_name(uint64_t highest) {
    switch (highest) {
    case INT8_MAX:
        return "char";
    case UINT8_MAX:
        return "unsigned char";
    case INT16_MAX:
        return "short";
    case UINT16_MAX:
        return "unsigned short";
    case INT32_MAX:
        return "int";
    case UINT32_MAX:
        return "unsigned int";
    case UINT64_MAX:
        return "unsigned long";
    default:
        return "ssize_t";
    }
}

}  // namespace

Result<Owned> check_int_result(Thread& thread, std::string_view method, Owned result) {
    if (is_exact_int(result))
        return result;
    if (!is_int(result))
        return thread.raise(Exc::TypeError, "{} returned non-int (type {})", method, TypeName{result});
    TRY(warn_of_subclass(thread, method, "int", result));
    return int_as(thread, thread.type(Kind::Int), result);
}

Result<Owned> to_exact_int(Thread& thread, Value value) {
    if (is_exact_int(value)) [[likely]]
        return value;
    if (is_int(value))
        return int_as(thread, thread.type(Kind::Int), value);
    UnarySlot slot = type_of(thread, value).slots.to_index;
    if (!slot)
        return thread.raise(Exc::TypeError, "'{}' object cannot be interpreted as an integer", TypeName{value});
    return check_int_result(thread, "__index__", TRY(slot(thread, value)));
}

Result<Index> to_index(Thread& thread, Value value, Exc overflow) {
    if (value.is_small_int()) [[likely]]
        return value.as_small_int();
    if (Index index; int_fits(TRY(to_exact_int(thread, value)), index))
        return index;
    return thread.raise(overflow, "cannot fit '{}' into an index-sized integer", TypeName{value});
}

Result<Index> to_clamped_index(Thread& thread, Value value) {
    if (value.is_small_int()) [[likely]]
        return value.as_small_int();
    Owned number = TRY(to_exact_int(thread, value));
    if (Index index; int_fits(number, index))
        return index;
    return int_sign(number) < 0 ? INT64_MIN : INT64_MAX;
}

Result<int64_t> convert_signed(Thread& thread, Value value, int64_t lowest, int64_t highest) {
    if (value.is_small_int() && value.as_small_int() >= lowest && value.as_small_int() <= highest) [[likely]]
        return value.as_small_int();
    if (int64_t number; int_fits(TRY(to_exact_int(thread, value)), number) && number >= lowest && number <= highest)
        return number;
    return thread.raise(Exc::OverflowError, "Python int too large to convert to C {}", c_type_name(highest));
}

Result<uint64_t> convert_unsigned(Thread& thread, Value value, uint64_t highest) {
    Owned integer = TRY(to_exact_int(thread, value));
    if (uint64_t number; int_fits(integer, number) && number <= highest)
        return number;
    if (int_sign(integer) < 0)
        return thread.raise(Exc::OverflowError, "can't convert negative value to unsigned int");
    return thread.raise(Exc::OverflowError, "Python int too large to convert to C {}", c_type_name(highest));
}

Result<double> call_float_method(Thread& thread, Value value) {
    const Slots& slots = type_of(thread, value).slots;
    if (!slots.to_float)
        return int_to_double(thread, TRY(to_exact_int(thread, value)));
    Owned result = TRY(slots.to_float(thread, value));
    if (!is_float(result))
        return thread.raise(Exc::TypeError, "{}.__float__ returned non-float (type {})", TypeName{value},
                            TypeName{result});
    if (!is_exact_float(result))
        TRY(warn_of_subclass(thread, type_of(thread, value).display_name + ".__float__", "float", result));
    return float_value(result);
}

Result<double> to_double(Thread& thread, Value value) {
    if (is_float(value))
        return float_value(value);
    if (is_exact_int(value))
        return int_to_double(thread, value);
    if (!is_real_number(thread, value))
        return thread.raise(Exc::TypeError, "must be real number, not {}", TypeName{value});
    return call_float_method(thread, value);
}

Result<Owned> call_complex_method(Thread& thread, Value value) {
    Owned method = TRY(find_special(thread, value, thread.name<"__complex__">()));
    if (!method)
        return method;
    Owned result = TRY(call(thread, method));
    if (!result.is<Complex>())
        return thread.raise(Exc::TypeError, "__complex__ returned non-complex (type {})", TypeName{result});
    if (!result.is_exact<Complex>())
        TRY(warn_of_subclass(thread, "__complex__", "complex", result));
    return result;
}

Result<ComplexValue> to_complex(Thread& thread, Value value) {
    Owned number = value.is<Complex>() ? Owned{value} : TRY(call_complex_method(thread, value));
    if (number)
        return ComplexValue{number.as<Complex>().real, number.as<Complex>().imag};
    return ComplexValue{TRY(to_double(thread, value)), 0};
}

}  // namespace pycore

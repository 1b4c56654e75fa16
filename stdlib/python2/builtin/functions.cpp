// The built-in functions on objects and numbers that Python 3 has changed or lost.
#include "../frontend.h"
#include "builtin.h"
#include "pycore/unicode.h"

namespace pycore::python2 {
namespace {

Result<Ref<Str>> attribute_name(Thread& thread, Value name, const char* function) {
    if (!name.is<Str>())
        return thread.raise(Exc::TypeError, "{}(): attribute name must be string", function);
    return name.as<Str>().is_interned() ? name.as<Str>() : intern(thread, *TRY(coerce_to_str(thread, name.as<Str>())));
}

Result<Owned> builtin_getattr(Thread& thread, Value object, Value given_name, Value fallback) {
    Ref<Str> name = TRY(attribute_name(thread, given_name, "getattr"));
    if (!fallback)
        return get_attr(thread, object, *name);
    Owned found = TRY(find_attr(thread, object, *name));
    return found ? std::move(found) : Owned{fallback};
}

Result<bool> builtin_hasattr(Thread& thread, Value object, Value name) {
    Result<Owned> found = find_attr(thread, object, *TRY(attribute_name(thread, name, "hasattr")));
    if (found.failed())
        return thread.catch_exception(Exc::Exception) ? Result<bool>{false} : Raised{};
    return !found.value().is_empty();
}

Result<bool> builtin_callable(Thread& thread, Value object) {
    return is_classic_instance(object) ? builtin_hasattr(thread, object, thread.name<"__call__">())
                                       : is_callable(thread, object);
}

Result<Owned> builtin_apply(Thread& thread, Value function, Value arguments, Value keywords) {
    if (!type_of(thread, arguments).slots.get_item || arguments.is<Dict>())
        return thread.raise(Exc::TypeError, "apply() arg 2 expected sequence, found {}", TypeName{arguments});
    if (keywords && !keywords.is<Dict>())
        return thread.raise(Exc::TypeError, "apply() arg 3 expected dictionary, found {}", TypeName{keywords});
    return call_spread(thread, function, TRY(Tuple::from_iterable(thread, arguments))->values(),
                       keywords.as_if<Dict>());
}

Result<Ref<Str>> builtin_format(Thread& thread, Value value, Value specification) {
    if (!specification.is<Str>())
        return thread.raise(Exc::TypeError, "format expects arg 2 to be string or unicode, not {}",
                            TypeName{specification});
    return format_value(thread, value, specification.as<Str>());
}

Result<Ref<Str>> builtin_intern(Thread& thread, Value text) {
    if (!is_str(text))
        return thread.raise(Exc::TypeError, "intern() argument 1 must be string, not {}", TypeName{text});
    if (!text.is_exact<Str>())
        return thread.raise(Exc::TypeError, "can't intern subclass of string");
    return intern(thread, text.as<Str>());
}

Result<Owned> builtin_locals(Thread& thread) {
    if (!thread.frame)
        return thread.raise(Exc::SystemError, "frame does not exist");
    return local_namespace(thread, *thread.frame);
}

Result<Owned> builtin_vars(Thread& thread, Value object) {
    Owned attributes = TRY(object ? find_attr(thread, object, thread.name<"__dict__">()) : builtin_locals(thread));
    if (!attributes)
        return thread.raise(Exc::TypeError, "vars() argument must have __dict__ attribute");
    return attributes;
}

Result<Ref<List>> builtin_dir(Thread& thread, Value object) {
    Owned names = object ? Owned{TRY(attribute_names(thread, object))}
                         : TRY(call_method(thread, TRY(builtin_locals(thread)), "keys"));
    if (!names.is<List>())
        return thread.raise(Exc::TypeError, "dir(): expected keys() of locals to be a list, not '{}'", TypeName{names});
    TRY(names.as<List>().sort(thread));
    return std::move(names).cast<List>();
}

Result<Ref<Str>> builtin_chr(Thread& thread, CLong code) {
    if (code.number < 0 || code.number > UINT8_MAX)
        return thread.raise(Exc::ValueError, "chr() arg not in range(256)");
    return *thread.builtins.latin1_strs[code.number];
}

Result<Ref<Str>> builtin_unichr(Thread& thread, CLong code) {
    if (code.number < 0 || code.number > unicode::max_code_point)
        return thread.raise(Exc::ValueError, "unichr() arg not in range(0x110000) (wide Python build)");
    return as_wide_str(thread, Str::from_code_point(thread, static_cast<CodePoint>(code.number)));
}

Result<Ref<Tuple>> builtin_coerce(Thread& thread, Value first, Value second) {
    Owned left = first, right = second;
    if (!TRY(coerce_pair(thread, left, right)))
        return thread.raise(Exc::TypeError, "number coercion failed");
    return pack(thread, left, right);
}

template <FixedString Method>
Result<Owned> written_in_base(Thread& thread, Value number) {
    std::string_view function = Method.view().substr(2, 3);
    Str& name = thread.name<Method>();
    Owned method =
        TRY(is_classic_instance(number) ? get_attr(thread, number, name) : find_special(thread, number, name));
    if (!method)
        return thread.raise(Exc::TypeError, "{}() argument can't be converted to {}", function, function);
    Owned text = TRY(call(thread, method));
    if (!is_str(text))
        return thread.raise(Exc::TypeError, "{} returned non-string (type {})", Method.view(), TypeName{text});
    return text;
}

Result<Owned> builtin_round(Thread& thread, double number, Value digits) {
    return round_half_away(thread, number, TRY(to_clamped_index(thread, digits)));
}

constexpr MethodDef on_objects[] = {
    method<"__build_class__(*args, **kwds)", build_class>(
        "What the class statement calls, with the body as a function, the name and the bases."),
    method<"apply(function, args=(), kwargs=<unset>, /)", builtin_apply>("Gives function(*args, **kwargs)."),
    method<"callable(obj, /)", builtin_callable>("Tells whether the object can be called."),
    method<"chr(i, /)", builtin_chr>("Gives the string of one byte."),
    method<"cmp(x, y, /)", three_way>("Gives -1, 0 or 1, as x comes before, with or after y."),
    method<"dir(object=<unset>, /)", builtin_dir>("Lists the object's attributes, or the local names, in order."),
    method<"format(value, format_spec='', /)", builtin_format>("Formats a value through its __format__."),
    method<"getattr(object, name, default=<unset>, /)", builtin_getattr>(
        "Reads an attribute by its name, giving any default if it is absent."),
    method<"hasattr(obj, name, /)", builtin_hasattr>("Tells whether reading the attribute raises no Exception."),
    method<"intern(string, /)", builtin_intern>("Gives the one shared string that has this text."),
    method<"locals()", builtin_locals>("Gives the caller's local variables."),
    method<"repr(obj, /)", repr_of>("Gives the object's text for programmers."),
    method<"unichr(i, /)", builtin_unichr>("Gives the Unicode string of one code point."),
    method<"vars(object=<unset>, /)", builtin_vars>("Gives the object's __dict__, or else locals()."),
};

constexpr MethodDef on_numbers[] = {
    method<"coerce(x, y, /)", builtin_coerce>("Gives two numbers as the one type that arithmetic on them would use."),
    method<"hex(number, /)", written_in_base<"__hex__">>("Writes an integer in hexadecimal, after 0x."),
    method<"oct(number, /)", written_in_base<"__oct__">>("Writes an integer in octal, after 0."),
    method<"round(number, ndigits=0)", builtin_round>(
        "Rounds to a number of decimal places, with ties away from zero."),
};

}  // namespace

std::span<const MethodDef> object_functions() { return on_objects; }
std::span<const MethodDef> number_functions() { return on_numbers; }

}  // namespace pycore::python2

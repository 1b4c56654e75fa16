// 2.7's wording of the errors that shared code raises, found by the format of Python 3's message.
#include <unordered_map>

#include "builtin.h"
#include "pycore/frame.h"

namespace pycore::python2 {
namespace {

using Parts = const MessagePart*;
using Wording = Result<Ref<Str>> (*)(Thread&, Parts);

struct Message {
    std::string_view standard;
    // `{0}` stands for the first part, and so on.
    std::string_view own{};
    Wording word = nullptr;   // In place of `own`. It may give null, to keep the standard message.
    Exc raised = Exc::Count;  // If the class differs too.
};

const char* plural(size_t count) { return count == 1 ? "" : "s"; }

Result<Ref<Str>> missing_attribute(Thread& thread, Parts parts) {
    if (parts[0].tag != MessagePart::Tag::TypeName || !is_classic_instance(parts[0].value))
        return nullptr;
    return format_message(thread, "{} instance has no attribute '{}'",
                          {*type_of(thread, parts[0].value).name, parts[1]});
}

Result<Ref<Str>> missing_class_attribute(Thread& thread, Parts parts) {
    if (!is_classic_class(parts[0].value))
        return nullptr;
    return format_message(thread, "class {} has no attribute '{}'", {*parts[0].value.as<Type>().name, parts[1]});
}

template <size_t Part>
Result<Ref<Str>> missing_accessor(Thread& thread, Parts parts) {
    std::string_view missing = parts[Part].text;
    return Str::from(thread, missing == "getter"   ? "unreadable attribute"
                             : missing == "setter" ? "can't set attribute"
                                                   : "can't delete attribute");
}

Result<Ref<Str>> missing_name(Thread& thread, Parts parts) {
    if (!thread.frame || !thread.frame->code->has(Optimized))
        return nullptr;
    return format_message(thread, "global name '{}' is not defined", {parts[0]});
}

Result<Ref<Str>> too_few_values(Thread& thread, Parts parts) {
    return format_str(thread, "need more than {} value{} to unpack", parts[1].integer, plural(parts[1].integer));
}

Result<Ref<Str>> not_subscriptable(Thread& thread, Parts parts) {
    if (parts[0].value.is<Set>())
        return format_message(thread, "'{}' object does not support indexing", {parts[0]});
    return format_message(thread, "'{}' object has no attribute '__getitem__'", {parts[0]});
}

Result<Ref<Str>> not_an_integer(Thread& thread, Parts parts) {
    return Str::from(thread,
                     is_float(parts[0].value) ? "integer argument expected, got float" : "an integer is required");
}

// Native methods are named without their class.
Result<Ref<Str>> bare_name(Thread& thread, std::string_view format, Parts parts, size_t count) {
    std::string name = TRY(format_message(thread, "{}", {parts[0]}))->utf8();
    name.erase(0, name.rfind('.') + 1);
    return format_message(thread, format, {name, parts[count - 1]});
}
template <FixedString Format, size_t Count>
constexpr Message without_class{
    Format.view(), {}, [](Thread& thread, Parts parts) { return bare_name(thread, Format.view(), parts, Count); }};

constexpr Message messages[] = {
    {"'{}' object has no attribute '{}'", {}, missing_attribute},
    {"'{}' object has no attribute '{}'{}", "'{0}' object has no attribute '{1}'"},
    {"type object '{}' has no attribute '{}'", {}, missing_class_attribute},
    {"property of {} object has no {}", {}, missing_accessor<1>},
    {"property {} of {} object has no {}", {}, missing_accessor<2>},
    {"cannot set {} attribute of immutable type '{}'", "can't set attributes of built-in/extension type '{1}'"},
    {"cannot {} '{}' attribute of immutable type '{}'", "can't set attributes of built-in/extension type '{2}'"},
    {"cannot delete '{}' attribute of immutable type '{}'", "can't delete {1}.{0}"},
    {"name '{}' is not defined", {}, missing_name},
    {"readonly attribute", "readonly attribute", nullptr, Exc::TypeError},
    {"cannot access local variable '{}' where it is not associated with a value",
     "local variable '{0}' referenced before assignment"},
    {"cannot access free variable '{}' where it is not associated with a value in enclosing scope",
     "free variable '{0}' referenced before assignment in enclosing scope"},

    {"not enough values to unpack (expected {}, got {})", {}, too_few_values},
    {"too many values to unpack (expected {})", "too many values to unpack"},
    {"cannot unpack non-iterable {} object", "'{0}' object is not iterable"},
    {"'{}' object is not subscriptable", {}, not_subscriptable},
    {"'{}' object is not reversible", "argument to reversed() must be a sequence"},
    {"'{}' object is not an iterator", "{0} object is not an iterator"},
    {"'{}' object cannot be interpreted as an integer", {}, not_an_integer},
    {"{} indices must be integers or slices, not {}", "{0} indices must be integers, not {1}"},
    {"string indices must be integers, not '{}'", "string indices must be integers, not {0}"},
    {"range object index out of range", "xrange object index out of range"},
    {"range() arg 3 must not be zero", "xrange() arg 3 must not be zero"},
    {"{}() iterable argument is empty", "{0}() arg is an empty sequence"},
    {"dictionary keys changed during iteration", "dictionary changed size during iteration"},
    {"string argument without an encoding", "unicode argument without an encoding"},
    {"a bytes-like object is required, not '{}'", "must be string or buffer, not {0}"},
    {"embedded null character", "must be string without null bytes, not str", nullptr, Exc::TypeError},
    {"embedded null byte", "must be encoded string without null bytes, not str", nullptr, Exc::TypeError},

    {"integer modulo by zero", "integer division or modulo by zero"},
    {"float floor division by zero", "float divmod()"},
    {"float modulo by zero", "float modulo"},
    {"int too large to convert to float", "long int too large to convert to float"},
    {"int too big to convert", "long too big to convert"},
    {"Python int too large to convert to C ssize_t", "Python int too large to convert to C long"},
    {"must be real number, not {}", "a float is required"},
    {"{} returned non-int (type {})", "{0} returned non-(int,long) (type {1})"},
    {"{}.__float__ returned non-float (type {})", "__float__ returned non-float (type {1})"},
    {"__hash__ method should return an integer", "an integer is required"},
    {"Replacement index {} out of range for positional args tuple", "tuple index out of range"},
    {"Invalid format specifier '{}' for object of type '{}'", "Invalid conversion specification"},

    {"{}() got multiple values for argument '{}'", "{0}() got multiple values for keyword argument '{1}'"},
    {"{}() got an unexpected keyword argument '{}'. Did you mean '{}'?",
     "{0}() got an unexpected keyword argument '{1}'"},
    {"descriptor '{}' for '{}' objects doesn't apply to a '{}' object",
     "descriptor '{0}' requires a '{1}' object but received a '{2}'"},
    without_class<"{}() takes no keyword arguments", 1>,
    without_class<"{}() takes no arguments ({} given)", 2>,
    without_class<"{}() takes exactly one argument ({} given)", 2>,
    {"{} expected {}{} argument{}, got {}", "{0} expected {1}{2} arguments, got {4}"},
    {"{} expected at most 1 argument, got {}", "{0} expected at most 1 arguments, got {1}"},
    {"expected {}{} argument{}, got {}", "expected {0}{1} arguments, got {3}"},
    {"{}() takes no arguments", "object() takes no parameters"},

    {"no base gives the class a layout", "a new-style class can't have only classic bases"},
    {"Cannot create a consistent method resolution order (MRO) for bases {}",
     "Cannot create a consistent method resolution\norder (MRO) for bases {0}"},
    {"super() argument 1 must be a type, not {}", "super() argument 1 must be type, not {0}"},
    {"super(type, obj): obj ({} {}) is not an instance or subtype of type ({}).",
     "super(type, obj): obj must be an instance or subtype of type"},
    {"super(): no arguments", "super() takes at least 1 argument (0 given)", nullptr, Exc::TypeError},
    {"super(): __class__ cell not found", "super() takes at least 1 argument (0 given)", nullptr, Exc::TypeError},
    {"isinstance() arg 2 must be a type, a tuple of types, or a union",
     "isinstance() arg 2 must be a class, type, or tuple of classes and types"},
    {"issubclass() arg 2 must be a class, a tuple of classes, or a union",
     "issubclass() arg 2 must be a class or tuple of classes"},
    {"__class__ must be set to a class, not '{}' object", "__class__ must be set to new-style class, not '{0}' object"},
    {"__class__ assignment only supported for mutable types or ModuleType subclasses",
     "__class__ assignment: only for heap types"},
    {"unpack requires a buffer of {} bytes", "unpack requires a string argument of length {0}"},
    {"timestamp out of range for platform time_t", "timestamp out of range for platform time_t", nullptr,
     Exc::ValueError},
    {"{}: embedded null character in {}", "{0}() argument 1 must be encoded string without null bytes, not str",
     nullptr, Exc::TypeError},
    {"cannot pickle '{}' object", "can't pickle {0} objects"},
};

struct MessageIndex {
    std::unordered_map<std::string_view, const Message*> by_format;

    MessageIndex() {
        for (const Message& message : messages)
            by_format.emplace(message.standard, &message);
    }
};

Result<Ref<Str>> fill_in(Thread& thread, std::string_view format, Parts parts) {
    StrBuilder text{thread};
    for (size_t brace = 0; (brace = format.find('{')) != format.npos; format.remove_prefix(brace + 3)) {
        TRY(text.append(format.substr(0, brace)));
        TRY(text.append(*TRY(format_message(thread, "{}", {parts[format[brace + 1] - '0']}))));
    }
    TRY(text.append(format));
    return text.finish();
}

}  // namespace

Result<Ref<Str>> word_error(Thread& thread, Type*& type, std::string_view format, MessageParts parts) {
    const auto& index = thread.state<MessageIndex>().by_format;
    if (auto found = index.find(format); found != index.end()) {
        const Message& message = *found->second;
        if (message.raised != Exc::Count)
            type = &thread.type(message.raised);
        if (!message.word)
            return fill_in(thread, message.own, parts.begin());
        if (Ref<Str> text = TRY(message.word(thread, parts.begin())))
            return text;
    }
    return format_message(thread, format, parts);
}

Raised refuse_count(Thread& thread, Function& function, size_t given, bool is_too_many) {
    const Code& code = *function.code;
    size_t defaults = function.defaults ? function.defaults->length() : 0;
    if (code.argument_count == 0 && !code.has(TakesKeywords))
        return thread.raise(Exc::TypeError, "{}() takes no arguments ({} given)", *code.name, given);
    size_t bound = is_too_many ? code.argument_count : code.argument_count - defaults;
    bool is_exact = defaults == 0 && !code.has(TakesRest);
    return thread.raise(Exc::TypeError, "{}() takes {} {} argument{} ({} given)", *code.name,
                        is_exact      ? "exactly"
                        : is_too_many ? "at most"
                                      : "at least",
                        bound, plural(bound), given);
}

}  // namespace pycore::python2

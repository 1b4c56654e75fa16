// UnicodeEncodeError, UnicodeDecodeError and UnicodeTranslateError.
#include <cstdio>

#include "exceptions.h"
#include "pycore/unicode.h"

namespace pycore::builtins {
namespace {

struct UnicodeErrorObject : Exception {
    void trace(Tracer& tracer) {
        Exception::trace(tracer);
        tracer(encoding, object, reason);
    }
    Owned encoding;
    Owned object;
    Owned start;  // Both are ints, or empty for zero.
    Owned end;
    Owned reason;
};

enum class Action : uint8_t { Encode, Decode, Translate };

template <Owned UnicodeErrorObject::* Bound>
Index get_bound(Thread&, UnicodeErrorObject& self) {
    int64_t position = 0;
    if (self.*Bound)
        int_fits(self.*Bound, position);
    return position;
}

template <Owned UnicodeErrorObject::* Bound>
Result<void> set_bound(Thread& thread, UnicodeErrorObject& self, Value position) {
    if (!position)
        return thread.raise(Exc::TypeError, "can't delete numeric/char attribute");
    if (!is_int(position))
        return thread.raise(Exc::TypeError, "an integer is required");
    self.*Bound = make_int(thread, TRY(to_index(thread, position)));
    return {};
}

Result<void> require_str(Thread& thread, Args args, size_t position) {
    if (args[position].is<Str>())
        return {};
    if (args[position].is_none())
        return thread.raise(Exc::TypeError, "argument {} must be str, not None", position + 1);
    return thread.raise(Exc::TypeError, "argument {} must be str, not {}", position + 1, TypeName{args[position]});
}

Result<void> initialize(Thread& thread, UnicodeErrorObject& self, Args args, Action action) {
    TRY(exception_init(thread, self, args));
    size_t first = action == Action::Translate ? 0 : 1;
    if (args.count != first + 4)
        return thread.raise(Exc::TypeError, "function takes exactly {} arguments ({} given)", first + 4, args.count);
    TRY(require_str(thread, args, 0));
    if (action != Action::Decode)
        TRY(require_str(thread, args, first));
    Index start = TRY(to_index(thread, args[first + 1]));
    Index end = TRY(to_index(thread, args[first + 2]));
    TRY(require_str(thread, args, first + 3));
    Owned object = args[first];
    if (action == Action::Decode && !object.is<Bytes>())
        object = TRY(Bytes::from(thread, TRY(Buffer::of(thread, object)).view()));
    self.encoding = first ? args[0] : Value{};
    self.object = std::move(object);
    self.start = make_int(thread, start);
    self.end = make_int(thread, end);
    self.reason = args[first + 3];
    return {};
}

// "character '\xe9'" or "byte 0xe9", or empty if the position is not in the object.
std::string describe_item(Value object, Index position, Action action) {
    char text[32] = "";
    if (action == Action::Decode) {
        if (object.is<Bytes>() && position >= 0 && position < object.as<Bytes>().length())
            std::snprintf(text, sizeof text, "byte 0x%02x", static_cast<uint8_t>(object.as<Bytes>().data()[position]));
    } else if (object.is<Str>() && position >= 0 && position < object.as<Str>().length()) {
        return "character '" + unicode::hex_escape(object.as<Str>()[position]) + "'";
    }
    return text;
}

Result<Ref<Str>> describe(Thread& thread, UnicodeErrorObject& self, Action action) {
    if (!self.object)
        return *thread.builtins.empty_str;
    Ref<Str> reason = TRY(to_str(thread, Owned{self.reason.or_none()}));
    Owned encoding = self.encoding.or_none();
    Ref<Str> attempt = action == Action::Translate ? Str::from(thread, "can't translate")
                                                   : TRY(format_str(thread, "'{}' codec can't {}", StrOf{encoding},
                                                                    action == Action::Encode ? "encode" : "decode"));
    Index start = get_bound<&UnicodeErrorObject::start>(thread, self);
    auto last = static_cast<Index>(static_cast<uint64_t>(get_bound<&UnicodeErrorObject::end>(thread, self)) - 1);
    if (std::string item = describe_item(self.object, start, action); start == last && !item.empty())
        return format_str(thread, "{} {} in position {}: {}", *attempt, item, start, *reason);
    return format_str(thread, "{} {} in position {}-{}: {}", *attempt,
                      action == Action::Decode ? "bytes" : "characters", start, last, *reason);
}

constexpr PropertyDef properties[] = {
    writable_field<&UnicodeErrorObject::encoding>("encoding", "The codec's name."),
    writable_field<&UnicodeErrorObject::object>("object", "The text or bytes that were being converted."),
    property<get_bound<&UnicodeErrorObject::start>, set_bound<&UnicodeErrorObject::start>>(
        "start", "Where the bad part starts."),
    property<get_bound<&UnicodeErrorObject::end>, set_bound<&UnicodeErrorObject::end>>("end", "Where it ends."),
    writable_field<&UnicodeErrorObject::reason>("reason", "What is wrong with it."),
};

template <Action Which>
struct ErrorIn {
    static Result<void> init(Thread& thread, UnicodeErrorObject& self, Args args) {
        return initialize(thread, self, args, Which);
    }
    static Result<Ref<Str>> str(Thread& thread, Value self) {
        return describe(thread, self.as<UnicodeErrorObject>(), Which);
    }
    static void slots(Slots& slots) { slots.str = str; }

    static constexpr MethodDef methods[] = {exception_new_method,
                                            method<"__init__(self, /, *args, **kwargs)", init>(init_doc)};
    static constexpr ExceptionDetails details{&layout_of<UnicodeErrorObject>, methods, properties, slots};
};

constinit const ExceptionClass classes[] = {
    exception_class<Exc::UnicodeEncodeError>("Text cannot be encoded.", ErrorIn<Action::Encode>::details),
    exception_class<Exc::UnicodeDecodeError>("Bytes cannot be decoded.", ErrorIn<Action::Decode>::details),
    exception_class<Exc::UnicodeTranslateError>("Text cannot be translated.", ErrorIn<Action::Translate>::details),
};

}  // namespace

std::span<const ExceptionClass> unicode_error_classes() { return classes; }

}  // namespace pycore::builtins

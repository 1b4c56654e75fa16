// A codec's side of the protocol for error handlers.
#include "pycore/attributes.h"
#include "pycore/call.h"
#include "pycore/codec_support.h"
#include "pycore/exception.h"
#include "pycore/number.h"
#include "pycore/sequence.h"
#include "pycore/unicode.h"
#include "text/utf8.h"

namespace pycore {
namespace {

struct Fault {
    Index start;
    Index end;
    std::string_view reason;
};

Result<Owned> make_error(Thread& thread, Exc kind, const char* encoding, Value input, Fault fault) {
    return call(thread, thread.type(kind), Str::from(thread, encoding), input, Value::small_int(fault.start),
                Value::small_int(fault.end), Str::from(thread, fault.reason));
}

Result<void> update_error(Thread& thread, Value error, Fault fault) {
    TRY(set_attr(thread, error, thread.name<"start">(), Value::small_int(fault.start)));
    TRY(set_attr(thread, error, thread.name<"end">(), Value::small_int(fault.end)));
    return set_attr(thread, error, thread.name<"reason">(), Str::from(thread, fault.reason));
}

Result<void> describe_encode_error(Thread& thread, Owned& error, const char* encoding, const Str& input, Fault fault) {
    if (error)
        return update_error(thread, error, fault);
    error = TRY(make_error(thread, Exc::UnicodeEncodeError, encoding, input, fault));
    return {};
}

bool is_pair(Value value) { return value.is<Tuple>() && value.as<Tuple>().length() == 2; }

Result<Index> resolve_position(Thread& thread, Index position, Index length) {
    if (position < 0)
        position += length;
    if (position < 0 || position > length)
        return thread.raise(Exc::IndexError, "position {} from error handler out of bounds", position);
    return position;
}

}  // namespace

Result<void> Decoding::recover(size_t start, size_t end, std::string_view reason) {
    position = end;
    if (errors_ == "ignore")
        return {};
    if (errors_ == "replace")
        return output.append(unicode::replacement_character);
    if (auto byte = static_cast<uint8_t>(input[start]);
        errors_ == "surrogateescape" && end == start + 1 && byte >= 0x80)
        return output.append(escaped_byte(byte));

    if (!handler_)
        handler_ = TRY(lookup_error_handler(thread_, errors_));
    Fault fault{static_cast<Index>(start), static_cast<Index>(end), reason};
    if (error_)
        TRY(update_error(thread_, error_, fault));
    else
        error_ = TRY(make_error(thread_, Exc::UnicodeDecodeError, encoding_, TRY(Bytes::from(thread_, input)), fault));
    Owned answer = TRY(call(thread_, handler_, error_));
    if (!is_pair(answer) || !answer.as<Tuple>()[0].is<Str>())
        return thread_.raise(Exc::TypeError, "decoding error handler must return (str, int) tuple");
    Index next = TRY(to_index(thread_, answer.as<Tuple>()[1]));

    Owned object = TRY(get_attr(thread_, error_, thread_.name<"object">()));
    if (!object.is<Bytes>())
        return thread_.raise(Exc::TypeError, "object attribute must be bytes");
    input = object.as<Bytes>().view();
    replaced_input_ = std::move(object);
    position = TRY(resolve_position(thread_, next, static_cast<Index>(input.size())));
    TRY(output.append(answer.as<Tuple>()[0].as<Str>()));
    return thread_.poll();
}

Result<Owned> Encoding::recover(Index start, Index end, std::string_view reason) {
    if (!handler_)
        handler_ = TRY(lookup_error_handler(thread_, errors_));
    TRY(describe_encode_error(thread_, error_, encoding_, input, {start, end, reason}));
    Owned answer = TRY(call(thread_, handler_, error_));
    Value replacement = is_pair(answer) ? answer.as<Tuple>()[0] : Value{};
    if (!replacement.is<Str>() && !replacement.is<Bytes>())
        return thread_.raise(Exc::TypeError, "encoding error handler must return (str/bytes, int) tuple");
    position = TRY(resolve_position(thread_, TRY(to_index(thread_, answer.as<Tuple>()[1])), input.length()));
    TRY(thread_.poll());
    return replacement;
}

Raised Encoding::refuse(Index start, Index end, std::string_view reason) {
    TRY(describe_encode_error(thread_, error_, encoding_, input, {start, end, reason}));
    return thread_.raise_exception(error_.as<Exception>());
}

Result<void> Encoding::recover_as_bytes(Index start, Index end, std::string_view reason, CodePoint ceiling) {
    if (errors_ == "surrogateescape") {
        for (; start < end && input[start] >= escaped_byte(0x80) && input[start] <= escaped_byte(0xff); ++start)
            TRY(output.append(static_cast<char>(input[start])));
    }
    position = end;
    if (start == end || errors_ == "ignore")
        return {};
    Owned replacement = TRY(recover(start, end, reason));
    if (const auto* bytes = replacement.as_if<Bytes>())
        return output.append(bytes->view());
    if (TextView{replacement.as<Str>()}.ceiling() > ceiling)
        return refuse(start, end, reason);
    return output.append(replacement.as<Str>().bytes());
}

}  // namespace pycore

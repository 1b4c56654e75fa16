#include "base.h"

#include <cstring>

namespace pycore::io {
namespace {

struct State {
    Ref<Type> unsupported_operation;
    Owned memory_view_type;
};

template <FixedString Name, class... Parameters>
Result<void> unsupported(Thread& thread, Value, Parameters...) {
    return raise_unsupported_operation(thread, Name.view());
}

template <FixedString Ability>
Result<bool> require(Thread& thread, Value self, Args) {
    TRY(check_ability(thread, self, Ability.view()));
    return true;
}

Result<bool> is_marked_closed(Thread& thread, Value self) {
    return static_cast<bool>(TRY(find_attr(thread, self, thread.name<"__IOBase_closed">())));
}

Result<void> flush_nothing(Thread& thread, Value self) {
    if (TRY(is_marked_closed(thread, self)))
        return thread.raise(Exc::ValueError, "I/O operation on closed file.");
    return {};
}

Result<Owned> open_self(Thread& thread, Value self) {
    TRY(check_open(thread, self));
    return self;
}

Result<Owned> exit_context(Thread& thread, Value self, Args) {
    return call_method(thread, self, thread.name<"close">());
}
Result<Owned> tell(Thread& thread, Value self) {
    return call_method(thread, self, thread.name<"seek">(), Value::small_int(0), Value::small_int(1));
}
bool lacks_ability(Thread&, Value) { return false; }
Value nothing(Thread&, Value) { return None; }

Result<bool> is_terminal(Thread& thread, Value self) {
    TRY(check_open(thread, self));
    return false;
}

// How many bytes can be read without passing the end of the line.
Result<Index> safe_read_size(Thread& thread, Value self, Index limit) {
    Owned ahead = TRY(call_uninterrupted(thread, self, thread.name<"peek">(), Value::small_int(1)));
    if (!ahead.is<Bytes>())
        return thread.raise(Exc::OSError, "peek() should have returned a bytes object, not '{}'", TypeName{ahead});
    std::string_view bytes = ahead.as<Bytes>().view().substr(0, limit);
    size_t newline = bytes.find('\n');
    return std::max<Index>(1, static_cast<Index>(newline == bytes.npos ? bytes.size() : newline + 1));
}

Result<Ref<Bytes>> read_line(Thread& thread, Value self, Size size) {
    bool can_peek = static_cast<bool>(TRY(find_attr(thread, self, thread.name<"peek">())));
    BytesBuilder line{thread};
    for (Index left = size < 0 ? INT64_MAX : size.count; left > 0 && !line.view().ends_with('\n');) {
        TRY(thread.poll());
        Index count = can_peek ? TRY(safe_read_size(thread, self, left)) : 1;
        Owned piece = TRY(call_uninterrupted(thread, self, thread.name<"read">(), Value::small_int(count)));
        if (!piece.is<Bytes>())
            return thread.raise(Exc::OSError, "read() should have returned a bytes object, not '{}'", TypeName{piece});
        if (piece.as<Bytes>().length() == 0)
            break;
        TRY(line.append(piece.as<Bytes>().view()));
        left -= piece.as<Bytes>().length();
    }
    return line.finish();
}

Result<Owned> next_line(Thread& thread, Value self) {
    Owned line = TRY(call_method(thread, self, thread.name<"readline">()));
    return TRY(length(thread, line)) > 0 ? line : Owned{};
}

Result<Ref<List>> read_lines(Thread& thread, Value self, Size hint) {
    if (hint <= 0)
        return List::from_iterable(thread, self);
    Ref<List> lines = make<List>(thread);
    Owned iterator = TRY(get_iterator(thread, self));
    for (Index left = hint; left >= 0;) {
        Owned line = TRY(next_item(thread, iterator));
        if (!line)
            break;
        TRY(lines->append(thread, line));
        left -= TRY(length(thread, line));
    }
    return lines;
}

Result<void> write_lines(Thread& thread, Value self, Value lines) {
    TRY(check_open(thread, self));
    Owned iterator = TRY(get_iterator(thread, lines));
    Str& write = thread.name<"write">();
    bool is_string_io = type_of(thread, self).spec_of_layout == &string_io_spec;
    while (Owned line = TRY(next_item(thread, iterator))) {
        if (is_string_io && keeps_method(self.object(), write))
            TRY(write_to_string_io(thread, self, line));
        else
            TRY(call_uninterrupted(thread, self, write, line));
        TRY(thread.poll());
    }
    return {};
}

constexpr MethodDef io_base_methods[] = {
    method<"seek(self, offset, whence=0, /)", unsupported<"seek", int, int>>(doc::seek),
    method<"tell(self, /)", tell>(doc::tell),
    method<"truncate(self, size=None, /)", unsupported<"truncate", Value>>(doc::truncate),
    method<"flush(self, /)", flush_nothing>(doc::flush),
    method<"close(self, /)", flush_and_mark_closed>(doc::close),
    method<"seekable(self, /)", lacks_ability>(doc::seekable),
    method<"readable(self, /)", lacks_ability>(doc::readable),
    method<"writable(self, /)", lacks_ability>(doc::writable),
    method<"_checkClosed(self, /, *args)", [](Thread& thread, Value self, Args) { return check_open(thread, self); }>(
        "Raises ValueError if the stream is closed."),
    method<"_checkSeekable(self, /, *args)", require<"seekable">>("Raises unless the stream is seekable."),
    method<"_checkReadable(self, /, *args)", require<"readable">>("Raises unless the stream is readable."),
    method<"_checkWritable(self, /, *args)", require<"writable">>("Raises unless the stream is writable."),
    method<"fileno(self, /)", unsupported<"fileno">>(doc::fileno),
    method<"isatty(self, /)", is_terminal>(doc::isatty),
    method<"__enter__(self, /)", open_self>("Gives the stream, which must be open."),
    method<"__exit__(self, /, *args)", exit_context>("Closes the stream."),
    method<"readline(self, size=-1, /)", read_line>(doc::readline),
    method<"readlines(self, hint=-1, /)", read_lines>(doc::readlines),
    method<"writelines(self, lines, /)", write_lines>(doc::writelines),
};
constexpr PropertyDef io_base_properties[] = {property<is_marked_closed>("closed")};

Result<Owned> raw_read(Thread& thread, Value self, Index size) {
    if (size < 0)
        return call_method(thread, self, thread.name<"readall">());
    Ref<ByteArray> scratch = make<ByteArray>(thread);
    TRY(scratch->resize(thread, size));
    std::fill_n(scratch->data(), size, 0);
    Owned outcome = TRY(call_method(thread, self, thread.name<"readinto">(), scratch));
    if (outcome.is_none())
        return outcome;
    Index count = TRY(to_index(thread, outcome, Exc::ValueError));
    if (count < 0 || count > scratch->length())
        return thread.raise(Exc::ValueError, "readinto returned {} outside buffer size {}", count, scratch->length());
    return Bytes::from(thread, scratch->view().substr(0, count));
}

Result<Owned> raw_read_all(Thread& thread, Value self) {
    for (BytesBuilder contents{thread};;) {
        TRY(thread.poll());
        Owned piece =
            TRY(call_uninterrupted(thread, self, thread.name<"read">(), Value::small_int(default_buffer_size)));
        if (piece.is_none() && contents.view().empty())
            return piece;
        if (!piece.is_none() && !piece.is<Bytes>())
            return thread.raise(Exc::TypeError, "read() should return bytes");
        if (piece.is_none() || piece.as<Bytes>().length() == 0)
            return contents.finish();
        TRY(contents.append(piece.as<Bytes>().view()));
    }
}

Result<void> not_implemented(Thread& thread, Value, Args) { return thread.raise(Exc::NotImplementedError); }

constexpr MethodDef raw_base_methods[] = {
    method<"read(self, size=-1, /)", raw_read>(doc::read),
    method<"readall(self, /)", raw_read_all>("Reads to the end."),
    method<"readinto(self, /, *args)", not_implemented>(doc::readinto),
    method<"write(self, /, *args)", not_implemented>(doc::write),
};

template <FixedString Reader>
Result<Index> read_into(Thread& thread, Value self, const WritableBytes& target) {
    Owned piece = TRY(call_method(thread, self, thread.name<Reader>(), make_int(thread, target.size)));
    if (!piece.is<Bytes>())
        return thread.raise(Exc::TypeError, "read() should return bytes");
    std::string_view bytes = piece.as<Bytes>().view();
    if (std::ssize(bytes) > target.size)
        return thread.raise(Exc::ValueError, "read() returned too much data: {} bytes requested, {} returned",
                            target.size, bytes.size());
    return static_cast<Index>(bytes.copy(target.data, bytes.size()));
}

constexpr MethodDef buffered_base_methods[] = {
    method<"detach(self, /)", unsupported<"detach">>(doc::detach),
    method<"read(self, size=-1, /)", unsupported<"read", int>>(doc::read),
    method<"read1(self, size=-1, /)", unsupported<"read1", int>>(doc::read1),
    method<"readinto(self, buffer, /)", read_into<"read">>(doc::readinto),
    method<"readinto1(self, buffer, /)", read_into<"read1">>(doc::readinto),
    method<"write(self, b, /)", unsupported<"write", const Buffer&>>(doc::write),
};

constexpr MethodDef text_base_methods[] = {
    method<"detach(self, /)", unsupported<"detach">>(doc::detach),
    method<"read(self, size=-1, /)", unsupported<"read", int>>(doc::read),
    method<"readline(self, size=-1, /)", unsupported<"readline", int>>(doc::readline),
    method<"write(self, s, /)", unsupported<"write", const Str&>>(doc::write),
};
constexpr PropertyDef text_base_properties[] = {
    property<nothing>("encoding", "The name of the encoding."),
    property<nothing>("newlines", "The kinds of line ending read so far."),
    property<nothing>("errors", "The name of the codec's error handler."),
};

}  // namespace

Result<Type*> unsupported_operation(Thread& thread) {
    Ref<Type>& type = thread.state<State>().unsupported_operation;
    if (!type)
        type = TRY(make_class(thread, "io.UnsupportedOperation",
                              pack(thread, thread.type(Exc::OSError), thread.type(Exc::ValueError))));
    return type.get();
}

Raised raise_unsupported_operation(Thread& thread, std::string_view message) {
    return thread.raise(*TRY(unsupported_operation(thread)), "{}", message);
}

Result<Size> Size::from_argument(Thread& thread, Value size, Parameter) {
    if (size.is_none())
        return Size{};
    if (!has_index(thread, size))
        return thread.raise(Exc::TypeError, "argument should be integer or None, not '{}'", TypeName{size});
    return Size{TRY(to_index(thread, size))};
}

Result<bool> reports_closed(Thread& thread, Value stream) {
    return is_true(thread, TRY(get_attr(thread, stream, thread.name<"closed">())));
}

Result<void> check_open(Thread& thread, Value stream) {
    Owned closed = TRY(find_attr(thread, stream, thread.name<"closed">()));
    if (closed && TRY(is_true(thread, closed)))
        return thread.raise(Exc::ValueError, "I/O operation on closed file.");
    return {};
}

Result<void> check_ability(Thread& thread, Value stream, std::string_view ability) {
    if (TRY(call_method(thread, stream, ability)) == True)
        return {};
    return raise_unsupported_operation(thread, "File or stream is not " + std::string{ability} + ".");
}

Result<void> flush(Thread& thread, Value stream) {
    TRY(call_method(thread, stream, thread.name<"flush">()));
    return {};
}

Result<void> flush_and_mark_closed(Thread& thread, Value stream) {
    if (TRY(is_marked_closed(thread, stream)))
        return {};
    Ref<Exception> failure = hold_failure(thread, flush(thread, stream));
    return resume_failure(thread, failure, set_attr(thread, stream, thread.name<"__IOBase_closed">(), True).failed());
}

Result<void> close_when_finalized(Thread& thread, Value self) {
    // A stream that cannot say whether it is closed was never fully made.
    Result<Owned> closed = find_attr(thread, self, thread.name<"closed">());
    Result<bool> is_closed = closed.ok() && closed.value() ? is_true(thread, closed.value()) : Result<bool>{true};
    if (closed.failed() || is_closed.failed())
        thread.take_exception();
    if (is_closed.failed() || is_closed.value())
        return {};
    hold_failure(thread, set_attr(thread, self, thread.name<"_finalizing">(), True));
    TRY(call_method(thread, self, thread.name<"close">()));
    return {};
}

Result<void> resume_failure(Thread& thread, Ref<Exception> held, bool later_failed) {
    if (!later_failed)
        return held ? thread.restore(std::move(held)) : Result<void>{};
    if (held && held.get() != thread.exception.get())
        thread.exception->context = std::move(held);
    return Raised{};
}

Result<Owned> call_uninterrupted(Thread& thread, Value stream, Str& method, Value argument) {
    for (;;) {
        Result<Owned> outcome = call_method_with(thread, stream, method, Args{&argument, argument ? 1U : 0U});
        if (outcome.ok() || !thread.catch_exception(Exc::InterruptedError))
            return outcome;
        TRY(thread.poll());
    }
}

Result<Owned> name_of(Thread& thread, Value stream) {
    Result<Owned> name = find_attr(thread, stream, thread.name<"name">());
    if (name.failed() && thread.catch_exception(Exc::ValueError))
        return Owned{};
    return name;
}

void warn_unclosed(Thread& thread, Value stream, Value source) {
    hold_failure(thread, call_method(thread, stream, thread.name<"_dealloc_warn">(), source));
}

Result<Owned> refuse_pickling(Thread& thread, Value self) {
    return thread.raise(Exc::TypeError, "cannot pickle '{}' instances", *type_of(thread, self).name);
}

Result<Owned> memory_view_of(Thread& thread, Value exporter) {
    Owned type = thread.state<State>().memory_view_type;
    return call(thread, type ? type : TRY(import_attr(thread, "builtins", "memoryview")), exporter);
}

Result<void> find_memory_view_type(Thread& thread) {
    // A variant may have dropped the builtins module, and must still be able to start.
    if (Owned& type = thread.state<State>().memory_view_type; !type)
        type = builtins_namespace(thread).get_name(thread, "memoryview");
    return {};
}

Result<Owned> saved_attributes(Thread& thread, Value self) {
    Ref<Dict> attributes = TRY(instance_dict(thread, self));
    if (attributes->length() == 0)
        return None;
    return attributes->copy(thread);
}

Result<void> restore_attributes(Thread& thread, Value self, Value saved, const char* which_item) {
    if (saved.is_none())
        return {};
    if (!saved.is<Dict>())
        return thread.raise(Exc::TypeError, "{} item of state should be a dict, got a {}", which_item, TypeName{saved});
    return TRY(instance_dict(thread, self))->merge(thread, saved);
}

Result<Index> restored_position(Thread& thread, Value saved, const char* which_item) {
    if (!is_int(saved))
        return thread.raise(Exc::TypeError, "{} item of state must be an integer, not {}", which_item, TypeName{saved});
    Index position = TRY(convert<Index>(thread, saved, {}));
    if (position < 0)
        return thread.raise(Exc::ValueError, "position value cannot be negative");
    return position;
}

constinit const TypeSpec io_base_spec{
    .name = "_io._IOBase",
    .doc = "The base of all streams. A stream is a context manager, and iterates over its lines.",
    .flags = Subclassable | HasDict | WeaklyReferenceable,
    .methods = io_base_methods,
    .properties = io_base_properties,
    .slots =
        [](Slots& slots) {
            slots.iter = open_self;
            slots.next = next_line;
            slots.finalize = close_when_finalized;
        },
};

constinit const TypeSpec raw_base_spec{
    .name = "_io._RawIOBase",
    .doc = "The base of unbuffered binary streams.",
    .base = spec_type<io_base_spec>,
    .flags = Subclassable,
    .methods = raw_base_methods,
};

constinit const TypeSpec buffered_base_spec{
    .name = "_io._BufferedIOBase",
    .doc = "The base of binary streams that read and write all that is asked for.",
    .base = spec_type<io_base_spec>,
    .flags = Subclassable,
    .methods = buffered_base_methods,
};

constinit const TypeSpec text_base_spec{
    .name = "_io._TextIOBase",
    .doc = "The base of text streams.",
    .base = spec_type<io_base_spec>,
    .flags = Subclassable,
    .methods = text_base_methods,
    .properties = text_base_properties,
};

}  // namespace pycore::io

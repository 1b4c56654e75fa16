// The Python face of TextIOWrapper.
#include "pycore/interpreter.h"
#include "text_io.h"

namespace pycore::io {
namespace {

Result<Owned> buffer_of(Thread& thread, Value self) { return self.as<TextIO>().buffer(thread); }

Result<Ref<Str>> checked_name(Thread& thread, const Str& name) {
    TRY(convert_string(thread, name, {}));
    return name;
}

Result<Newline> newline_from(Thread& thread, const Str* argument) {
    if (std::optional<Newline> newline = parse_newline(argument ? Value{*argument} : None))
        return *newline;
    return thread.raise(Exc::ValueError, "illegal newline value: {}", *TRY(checked_name(thread, *argument)));
}

Result<Ref<Str>> encoding_from(Thread& thread, const Str& given) {
    return given.equals("locale") ? Str::from(thread, locale_encoding()) : TRY(checked_name(thread, given));
}

Result<Ref<Str>> default_encoding(Thread& thread) {
    const Options& options = thread.interpreter.options();
    if (options.warns_default_encoding)
        TRY(warn(thread, Exc::EncodingWarning, "'encoding' argument not specified"));
    return Str::from(thread, options.utf8_mode ? "utf-8" : locale_encoding());
}

Result<void> initialize(Thread& thread, TextIO& self, Value buffer, const Str* encoding, const Str* errors,
                        const Str* newline, bool line_buffering, bool write_through) {
    self.uninitialize();
    TextOptions options{.line_buffering = line_buffering, .write_through = write_through};
    options.encoding = TRY(encoding ? encoding_from(thread, *encoding) : default_encoding(thread));
    options.errors = errors ? TRY(checked_name(thread, *errors)) : thread.name<"strict">();
    options.newline = TRY(newline_from(thread, newline));
    if (errors && thread.interpreter.options().dev_mode)
        TRY(call(thread, TRY(import_attr(thread, "_codecs", "lookup_error")), *errors));
    return self.attach(thread, buffer, std::move(options));
}

Result<void> reconfigure(Thread& thread, TextIO& self, const Str* encoding, const Str* errors, Value newline,
                         std::optional<int64_t> line_buffering, std::optional<int64_t> write_through) {
    if (newline && !newline.is_none() && !newline.is<Str>())
        return thread.raise(Exc::TypeError, "reconfigure() argument 'newline' must be str or None, not {}",
                            TypeName{newline});
    bool changes_codec = encoding || errors || newline;
    if (changes_codec && self.has_read())
        return raise_unsupported_operation(
            thread, "It is not possible to set the encoding or newline of stream after the first read");
    TRY(self.check_initialized(thread));
    TextOptions options = self.options;
    if (encoding) {
        if (encoding->utf8().find('\0') != std::string::npos)
            return thread.raise(Exc::LookupError, "unknown encoding: {}", *encoding);
        options.encoding = TRY(encoding_from(thread, *encoding));
        options.errors = thread.name<"strict">();
    }
    if (errors)
        options.errors = TRY(checked_name(thread, *errors));
    if (newline)
        options.newline = TRY(newline_from(thread, newline.as_if<Str>()));
    options.line_buffering = line_buffering.value_or(options.line_buffering) != 0;
    options.write_through = write_through.value_or(options.write_through) != 0;
    return self.reconfigure(thread, std::move(options), changes_codec);
}

Result<Index> write(Thread& thread, TextIO& self, const Str& text) {
    TRY(self.write(thread, text));
    return text.length();
}

Result<Owned> detach(Thread& thread, TextIO& self) { return self.detach(thread); }
Result<Ref<Str>> read(Thread& thread, TextIO& self, Size size) { return self.read(thread, size); }
Result<Ref<Str>> read_line(Thread& thread, TextIO& self, Index limit) { return self.read_line(thread, limit); }
Result<void> flush_own(Thread& thread, TextIO& self) { return self.flush(thread); }
Result<Owned> seek(Thread& thread, TextIO& self, Value target, int whence) { return self.seek(thread, target, whence); }
Result<Owned> tell(Thread& thread, TextIO& self) { return self.tell(thread); }

Result<Owned> truncate(Thread& thread, TextIO& self, Value size) {
    Owned buffer = TRY(self.buffer(thread));
    TRY(flush(thread, self));
    return call_method(thread, buffer, thread.name<"truncate">(), size);
}

Result<Owned> close(Thread& thread, TextIO& self) {
    Owned buffer = TRY(self.buffer(thread));
    if (TRY(reports_closed(thread, buffer)))
        return None;
    if (self.finalizing)
        warn_unclosed(thread, buffer, self);
    Ref<Exception> failure = hold_failure(thread, flush(thread, self));
    Result<Owned> outcome = call_method(thread, buffer, thread.name<"close">());
    TRY(resume_failure(thread, failure, outcome.failed()));
    return outcome;
}

Result<Ref<Str>> describe(Thread& thread, Value value) {
    auto& self = value.as<TextIO>();
    TRY(self.check_initialized(thread));
    ReprGuard guard{thread, self};
    if (guard.is_nested())
        return thread.raise(Exc::RuntimeError, "reentrant call inside {}.__repr__", TypeName{self});
    StrBuilder details{thread};
    if (Owned name = TRY(name_of(thread, self)))
        TRY(details.append(*TRY(format_str(thread, " name={}", Repr{name}))));
    if (Owned mode = TRY(find_attr(thread, self, thread.name<"mode">())))
        TRY(details.append(*TRY(format_str(thread, " mode={}", Repr{mode}))));
    return format_str(thread, "<{}{} encoding={}>", TypeName{self}, *TRY(details.finish()),
                      Repr{Owned{self.options.encoding}});
}

template <auto Member>
Owned option(Thread& thread, TextIO& self) {
    return to_python(thread, self.options.*Member);
}

Result<Owned> errors_of(Thread& thread, TextIO& self) {
    TRY(self.check_initialized(thread));
    return self.options.errors.or_none();
}

Result<Owned> endings_seen(Thread& thread, TextIO& self) {
    TRY(self.check_initialized(thread));
    return self.codec.endings_seen(thread);
}

Value buffer_or_none(Thread&, TextIO& self) { return self.buffer_or_none(); }

Result<Index> chunk_size(Thread& thread, TextIO& self) {
    TRY(self.buffer(thread));
    return self.chunk_size;
}

Result<void> set_chunk_size(Thread& thread, TextIO& self, Value given) {
    TRY(self.buffer(thread));
    if (!given)
        return thread.raise(Exc::AttributeError, "cannot delete attribute");
    Index size = TRY(to_index(thread, given, Exc::ValueError));
    if (size <= 0)
        return thread.raise(Exc::ValueError, "a strictly positive integer is required");
    self.chunk_size = size;
    return {};
}

constexpr MethodDef methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", new_empty<TextIO>>(doc::make),
    method<"__init__(self, /, buffer, encoding=None, errors=None, newline=None, line_buffering=False, "
           "write_through=False)",
           initialize>("Wraps a binary stream."),
    method<
        "reconfigure(self, /, *, encoding=None, errors=None, newline=<unset>, line_buffering=None, write_through=None)",
        reconfigure>("Flushes, then changes the settings that are given."),
    method<"detach(self, /)", detach>(doc::detach),
    method<"write(self, text, /)", write>(doc::write),
    method<"read(self, size=-1, /)", read>(doc::read),
    method<"readline(self, size=-1, /)", read_line>(doc::readline),
    method<"flush(self, /)", flush_own>(doc::flush),
    method<"close(self, /)", close>(doc::close),
    method<"fileno(self, /)", forward_call<"fileno", buffer_of>>(doc::fileno),
    method<"seekable(self, /)", forward_call<"seekable", buffer_of>>(doc::seekable),
    method<"readable(self, /)", forward_call<"readable", buffer_of>>(doc::readable),
    method<"writable(self, /)", forward_call<"writable", buffer_of>>(doc::writable),
    method<"isatty(self, /)", forward_call<"isatty", buffer_of>>(doc::isatty),
    method<"seek(self, cookie, whence=0, /)", seek>("Moves to the start, the end, or a position that tell() gave."),
    method<"tell(self, /)", tell>("Gives a number that seek() can return to."),
    method<"truncate(self, pos=None, /)", truncate>(doc::truncate),
    method<"__getstate__(self, /)", refuse_pickling>(doc::no_state),
};

constexpr PropertyDef properties[] = {
    property<option<&TextOptions::encoding>>("encoding"),
    property<option<&TextOptions::line_buffering>>("line_buffering"),
    property<option<&TextOptions::write_through>>("write_through"),
    property<errors_of>("errors"),
    property<endings_seen>("newlines"),
    property<buffer_or_none>("buffer"),
    property<forward_attribute<"name", buffer_of>>("name"),
    property<forward_attribute<"closed", buffer_of>>("closed"),
    property<chunk_size, set_chunk_size>("_CHUNK_SIZE"),
    finalizing_property<TextIO>,
};

}  // namespace

constinit const TypeSpec TextIO::spec{
    .name = "_io.TextIOWrapper",
    .doc =
        "TextIOWrapper(buffer, encoding=None, errors=None, newline=None, line_buffering=False, write_through=False)\n"
        "--\n\nA text stream over a buffered binary stream.",
    .layout = &layout_of<TextIO>,
    .base = spec_type<text_base_spec>,
    .flags = Subclassable,
    .methods = methods,
    .properties = properties,
    .slots =
        [](Slots& slots) {
            slots.repr = describe;
            slots.next = [](Thread& thread, Value self) { return self.as<TextIO>().next_line(thread); };
        },
};

}  // namespace pycore::io

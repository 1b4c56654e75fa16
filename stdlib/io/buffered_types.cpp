// The Python face of the buffered streams.
#include "buffered.h"

namespace pycore::io {
namespace {

Result<Owned> raw_of(Thread& thread, Value self) { return self.as<Buffered>().raw(thread); }

template <bool ForReading, bool ForWriting>
Result<void> initialize(Thread& thread, Buffered& self, Value raw, Index size) {
    return self.attach(thread, raw, size, ForReading, ForWriting);
}

Result<Owned> detach(Thread& thread, Buffered& self) { return self.detach(thread); }
Result<Owned> close(Thread& thread, Buffered& self) { return self.close(thread); }
Result<void> flush_own(Thread& thread, Buffered& self) { return self.flush(thread); }
Result<Index> seek(Thread& thread, Buffered& self, Value offset, int whence) {
    return self.seek(thread, offset, whence);
}
Result<Index> tell(Thread& thread, Buffered& self) { return self.tell(thread); }
Result<Owned> truncate(Thread& thread, Buffered& self, Value size) { return self.truncate(thread, size); }
Result<Owned> read(Thread& thread, Buffered& self, Size size) { return self.read(thread, size); }
Result<Ref<Bytes>> read_once(Thread& thread, Buffered& self, Index size) { return self.read_once(thread, size); }
Result<Ref<Bytes>> read_line(Thread& thread, Buffered& self, Size limit) { return self.read_line(thread, limit); }
Result<Ref<Bytes>> peek(Thread& thread, Buffered& self, Index) { return self.peek(thread); }
Result<Index> write(Thread& thread, Buffered& self, const Buffer& bytes) { return self.write(thread, bytes.view()); }
Value raw_or_none(Thread&, Buffered& self) { return self.raw_or_none(); }
Index size_in_bytes(Thread&, Buffered& self) { return sizeof self + self.capacity(); }

template <bool Once>
Result<Owned> read_into(Thread& thread, Buffered& self, const WritableBytes& target) {
    return self.read_into(thread, {target.data, static_cast<size_t>(target.size)}, Once);
}

void warn_of_leak(Thread& thread, Buffered& self, Value source) {
    if (Owned raw = self.raw_or_none(); !raw.is_none())
        warn_unclosed(thread, raw, source);
}

Result<Owned> next_line(Thread& thread, Value self) {
    Owned line = is_native(self.object()) ? Owned{TRY(self.as<Buffered>().read_line(thread, -1))}
                                          : TRY(call_method(thread, self, thread.name<"readline">()));
    if (!line.is<Bytes>())
        return thread.raise(Exc::OSError, "readline() should have returned a bytes object, not '{}'", TypeName{line});
    return line.as<Bytes>().length() > 0 ? line : Owned{};
}

Result<Ref<Str>> describe(Thread& thread, Value self) {
    Owned name = TRY(name_of(thread, self));
    if (!name)
        return format_str(thread, "<{}>", TypeName{self});
    ReprGuard guard{thread, self};
    if (guard.is_nested())
        return thread.raise(Exc::RuntimeError, "reentrant call inside {}.__repr__", TypeName{self});
    return format_str(thread, "<{} name={}>", TypeName{self}, Repr{name});
}

void fill_writing_slots(Slots& slots) { slots.repr = describe; }
void fill_reading_slots(Slots& slots) {
    slots.repr = describe;
    slots.next = next_line;
}

constexpr MethodDef shared_methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", new_empty<Buffered>>(doc::make),
    method<"detach(self, /)", detach>(doc::detach),
    method<"close(self, /)", close>(doc::close),
    method<"seekable(self, /)", forward_call<"seekable", raw_of>>(doc::seekable),
    method<"fileno(self, /)", forward_call<"fileno", raw_of>>(doc::fileno),
    method<"isatty(self, /)", forward_call<"isatty", raw_of>>(doc::isatty),
    method<"seek(self, target, whence=0, /)", seek>(doc::seek),
    method<"tell(self, /)", tell>(doc::tell),
    method<"truncate(self, pos=None, /)", truncate>(doc::truncate),
    method<"_dealloc_warn(self, source, /)", warn_of_leak>(doc::dealloc_warn),
    method<"__sizeof__(self, /)", size_in_bytes>(doc::size_of),
    method<"__getstate__(self, /)", refuse_pickling>(doc::no_state),
};
constexpr MethodDef reading_methods[] = {
    method<"readable(self, /)", forward_call<"readable", raw_of>>(doc::readable),
    method<"read(self, size=-1, /)", read>(doc::read),
    method<"read1(self, size=-1, /)", read_once>(doc::read1),
    method<"readinto(self, buffer, /)", read_into<false>>(doc::readinto),
    method<"readinto1(self, buffer, /)", read_into<true>>(doc::readinto),
    method<"readline(self, size=-1, /)", read_line>(doc::readline),
    method<"peek(self, size=0, /)", peek>("Gives some of the next bytes without moving past them."),
};
constexpr MethodDef writing_methods[] = {
    method<"writable(self, /)", forward_call<"writable", raw_of>>(doc::writable),
    method<"write(self, buffer, /)", write>(doc::write),
    method<"flush(self, /)", flush_own>(doc::flush),
};
template <bool ForReading, bool ForWriting>
constexpr MethodDef initializer[] = {
    method<"__init__(self, /, raw, buffer_size=8192)", initialize<ForReading, ForWriting>>("Wraps a raw stream."),
};
constexpr MethodDef raw_flush[] = {method<"flush(self, /)", forward_call<"flush", raw_of>>(doc::flush)};

constexpr auto reader_methods = joined(shared_methods, reading_methods, raw_flush, initializer<true, false>);
constexpr auto writer_methods = joined(shared_methods, writing_methods, initializer<false, true>);
constexpr auto random_methods = joined(shared_methods, reading_methods, writing_methods, initializer<true, true>);

constexpr PropertyDef properties[] = {
    property<raw_or_none>("raw"),
    property<forward_attribute<"closed", raw_of>>("closed"),
    property<forward_attribute<"name", raw_of>>("name"),
    property<forward_attribute<"mode", raw_of>>("mode"),
    finalizing_property<Buffered>,
};

struct BufferedPair : Object {
    static constexpr const TypeSpec& spec = buffered_pair_spec;
    void trace(Tracer& tracer) { tracer(reader, writer); }

    Owned reader;
    Owned writer;
};

Result<void> initialize_pair(Thread& thread, BufferedPair& self, Value reader, Value writer, Index size) {
    TRY(check_ability(thread, reader, "readable"));
    TRY(check_ability(thread, writer, "writable"));
    self.reader = TRY(call(thread, thread.type(buffered_reader_spec), reader, make_int(thread, size)));
    self.writer = TRY(call(thread, thread.type(buffered_writer_spec), writer, make_int(thread, size)));
    return {};
}

Result<Owned> call_half(Thread& thread, Owned half, std::string_view name, Args args = {}) {
    if (!half)
        return thread.raise(Exc::ValueError, "I/O operation on uninitialized object");
    return call_method_with(thread, half, name, args);
}
template <FixedString Name>
Result<Owned> call_reader(Thread& thread, BufferedPair& self, Args args) {
    return call_half(thread, self.reader, Name.view(), args);
}
template <FixedString Name>
Result<Owned> call_writer(Thread& thread, BufferedPair& self, Args args) {
    return call_half(thread, self.writer, Name.view(), args);
}

Result<void> close_pair(Thread& thread, BufferedPair& self) {
    Ref<Exception> failure = hold_failure(thread, call_half(thread, self.writer, "close"));
    return resume_failure(thread, failure, call_half(thread, self.reader, "close").failed());
}

Result<Owned> pair_is_terminal(Thread& thread, BufferedPair& self) {
    Owned answer = TRY(call_half(thread, self.writer, "isatty"));
    return answer == False ? call_half(thread, self.reader, "isatty") : Result<Owned>{answer};
}

Result<Owned> pair_is_closed(Thread& thread, BufferedPair& self) {
    if (!self.writer)
        return thread.raise(Exc::RuntimeError, "the BufferedRWPair object is being garbage-collected");
    return get_attr(thread, Owned{self.writer}, thread.name<"closed">());
}

constexpr MethodDef pair_methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", new_empty<BufferedPair>>(doc::make),
    method<"__init__(self, reader, writer, buffer_size=8192, /)", initialize_pair>("Wraps two raw streams."),
    method<"read(self, /, *args)", call_reader<"read">>(doc::read),
    method<"peek(self, /, *args)", call_reader<"peek">>("Gives some of the next bytes without moving past them."),
    method<"read1(self, /, *args)", call_reader<"read1">>(doc::read1),
    method<"readinto(self, /, *args)", call_reader<"readinto">>(doc::readinto),
    method<"readinto1(self, /, *args)", call_reader<"readinto1">>(doc::readinto),
    method<"readable(self, /, *args)", call_reader<"readable">>(doc::readable),
    method<"write(self, /, *args)", call_writer<"write">>(doc::write),
    method<"flush(self, /, *args)", call_writer<"flush">>(doc::flush),
    method<"writable(self, /, *args)", call_writer<"writable">>(doc::writable),
    method<"close(self, /)", close_pair>(doc::close),
    method<"isatty(self, /)", pair_is_terminal>(doc::isatty),
};
constexpr PropertyDef pair_properties[] = {property<pair_is_closed>("closed")};

consteval TypeSpec buffered_spec(const char* name, const char* doc, std::span<const MethodDef> methods,
                                 void (*fill_slots)(Slots&)) {
    return {.name = name,
            .doc = doc,
            .layout = &layout_of<Buffered>,
            .base = spec_type<buffered_base_spec>,
            .flags = Subclassable,
            .methods = methods,
            .properties = properties,
            .slots = fill_slots};
}

}  // namespace

constinit const TypeSpec buffered_reader_spec = buffered_spec(
    "_io.BufferedReader", "BufferedReader(raw, buffer_size=8192)\n--\n\nReads a raw stream through a buffer.",
    reader_methods, fill_reading_slots);
constinit const TypeSpec buffered_writer_spec = buffered_spec(
    "_io.BufferedWriter", "BufferedWriter(raw, buffer_size=8192)\n--\n\nWrites a raw stream through a buffer.",
    writer_methods, fill_writing_slots);
constinit const TypeSpec buffered_random_spec = buffered_spec(
    "_io.BufferedRandom",
    "BufferedRandom(raw, buffer_size=8192)\n--\n\nReads and writes a seekable raw stream through a buffer.",
    random_methods, fill_reading_slots);

constinit const TypeSpec buffered_pair_spec{
    .name = "_io.BufferedRWPair",
    .doc = "BufferedRWPair(reader, writer, buffer_size=8192, /)\n--\n\nJoins two one-way raw streams into one.",
    .layout = &layout_of<BufferedPair>,
    .base = spec_type<buffered_base_spec>,
    .flags = Subclassable,
    .methods = pair_methods,
    .properties = pair_properties,
};

}  // namespace pycore::io

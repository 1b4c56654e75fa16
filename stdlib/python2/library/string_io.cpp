// cStringIO: files in memory, one kind for reading and one for writing too.
#include <cstring>

#include "parts.h"

namespace pycore::python2 {
namespace {

struct MemoryFile : Object {
    std::string_view contents() const { return source ? source->bytes() : written->view(); }

    Ref<Str> source;  // Exactly one of these two is set, until it is closed.
    Ref<ByteArray> written;
    Index position = 0;
    int softspace = 0;
};

// A parameter that takes a file which is still open.
struct Open {
    static Result<Open> from_argument(Thread& thread, Value self, Parameter) {
        auto& file = self.as<MemoryFile>();
        if (!file.source && !file.written)
            return thread.raise(Exc::ValueError, "I/O operation on closed file");
        return Open{&file};
    }
    MemoryFile* operator->() const { return file; }

    MemoryFile* file = nullptr;
};

Result<Open> still_open(Thread& thread, Value self) { return Open::from_argument(thread, self, {}); }

// Converting an argument may have closed the file, so each of these looks at it last.
template <bool IsLine>
Result<Ref<Str>> read(Thread& thread, Value self, Index limit) {
    Open file = TRY(still_open(thread, self));
    std::string_view rest = file->contents();
    rest = rest.substr(std::min<size_t>(file->position, rest.size()), limit < 0 ? std::string_view::npos : limit);
    if (size_t end = IsLine ? rest.find('\n') : std::string_view::npos; end != std::string_view::npos)
        rest = rest.substr(0, end + 1);
    file->position += std::ssize(rest);
    return bytes_to_str(thread, rest);
}

Result<Owned> next_line(Thread& thread, Value self) {
    Ref<Str> line = TRY(read<true>(thread, self, -1));
    return line->length() == 0 ? Owned{} : Owned{std::move(line)};
}

Result<Ref<List>> read_lines(Thread& thread, Value self, Index hint) {
    Ref<List> lines = make<List>(thread);
    for (Index total = 0; Owned line = hint > 0 && total >= hint ? Owned{} : TRY(next_line(thread, self));) {
        total += line.as<Str>().length();
        TRY(lines->append(thread, line));
    }
    return lines;
}

Result<Ref<Str>> get_value(Thread& thread, Value self, bool stops_at_position) {
    Open file = TRY(still_open(thread, self));
    return bytes_to_str(thread, file->contents().substr(0, stops_at_position ? file->position : INT64_MAX));
}

Result<void> seek(Thread& thread, Value self, Index offset, int whence) {
    Open file = TRY(still_open(thread, self));
    Index origin = whence == 2 ? std::ssize(file->contents()) : whence == 1 ? file->position : 0;
    if (__builtin_add_overflow(origin, offset, &offset))
        return thread.raise(Exc::OverflowError, "seek out of range");
    file->position = std::max<Index>(offset, 0);
    return {};
}

Result<void> truncate(Thread& thread, Value self, std::optional<Index> size) {
    Open file = TRY(still_open(thread, self));
    if (size.value_or(0) < 0)
        return raise_io_error(thread, EINVAL);
    file->position = std::min<Index>(size.value_or(file->position), std::ssize(file->contents()));
    if (file->written)
        return file->written->resize(thread, file->position);
    file->source = TRY(file->source->substring(thread, 0, file->position));
    return {};
}

Result<void> write(Thread& thread, Value self, const AnyBytes& bytes) {
    Open file = TRY(still_open(thread, self));
    ByteArray& target = *file->written;
    Index old_size = target.length();
    Index end = 0;
    if (__builtin_add_overflow(file->position, bytes.size, &end))
        return thread.raise(Exc::OverflowError, "new position too large");
    if (end > old_size)
        TRY(target.resize(thread, end));
    if (file->position > old_size)
        std::memset(target.data() + old_size, 0, file->position - old_size);
    std::copy_n(bytes.data, bytes.size, target.data() + file->position);
    file->position = end;
    return {};
}

Result<void> write_lines(Thread& thread, Value self, Value lines) {
    Owned iterator = TRY(get_iterator(thread, lines));
    while (Owned line = TRY(next_item(thread, iterator))) {
        TRY(write(thread, self, TRY(AnyBytes::from_argument(thread, line, {}))));
        TRY(thread.poll());
    }
    return {};
}

void close(Thread&, Value self) {
    self.as<MemoryFile>().source = nullptr;
    self.as<MemoryFile>().written = nullptr;
}

bool is_closed(Thread&, Value self) { return !self.as<MemoryFile>().source && !self.as<MemoryFile>().written; }

Result<void> set_softspace(Thread& thread, Value self, Value value) {
    if (!value)
        return thread.raise(Exc::TypeError, "can't delete numeric/char attribute");
    self.as<MemoryFile>().softspace = TRY(convert<int>(thread, value, {}));
    return {};
}

// The last two are for writing.
constexpr MethodDef methods[] = {
    method<"read(self, size=-1, /)", read<false>>("Reads at most that many bytes, or all that remain."),
    method<"readline(self, size=-1, /)", read<true>>("Reads a line, with its newline."),
    method<"readlines(self, sizehint=0, /)", read_lines>("Lists the remaining lines."),
    method<"getvalue(self, use_pos=False, /)", get_value>("Gives the contents, or those before the position."),
    method<"seek(self, position, whence=0, /)", seek>("Moves to another position."),
    method<"tell(self, /)", [](Thread&, Open file) { return file->position; }>("Gives the position."),
    method<"reset(self, /)", [](Thread&, Open file) { file->position = 0; }>("Moves to the start."),
    method<"truncate(self, size=None, /)", truncate>("Cuts the contents at that size, or at the position."),
    method<"flush(self, /)", [](Thread&, Open) {}>("Does nothing."),
    method<"isatty(self, /)", [](Thread&, Open) { return false; }>("Gives False."),
    method<"close(self, /)", close>("Drops the contents."),
    method<"write(self, s, /)", write>("Writes a string at the position."),
    method<"writelines(self, lines, /)", write_lines>("Writes each string, adding no newlines."),
};
constexpr PropertyDef properties[] = {
    property<is_closed>("closed", "Whether the file is closed."),
    property<[](Thread&, Value self) { return self.as<MemoryFile>().softspace; }, set_softspace>(
        "softspace", "Whether print is to write a space first."),
};

void fill_slots(Slots& slots) {
    slots.iter = iterate_self;
    slots.next = next_line;
}

constinit const TypeSpec input_spec{.name = "cStringIO.StringI",
                                    .doc = "A string that is read as a file.",
                                    .layout = &layout_of<MemoryFile>,
                                    .methods = std::span{methods}.first(std::size(methods) - 2),
                                    .properties = std::span{properties}.first(1),
                                    .slots = fill_slots};
constinit const TypeSpec output_spec{.name = "cStringIO.StringO",
                                     .doc = "A file that is kept in memory.",
                                     .layout = &layout_of<MemoryFile>,
                                     .methods = methods,
                                     .properties = properties,
                                     .slots = fill_slots};

Result<Ref<MemoryFile>> make_file(Thread& thread, Value initial) {
    Ref<MemoryFile> file = make_as<MemoryFile>(thread, thread.type(initial ? input_spec : output_spec));
    if (!initial)
        file->written = TRY(ByteArray::from(thread, ""));
    else if (initial.is_exact<Str>())
        file->source = initial.as<Str>();
    else
        file->source = TRY(bytes_to_str(thread, TRY(AnyBytes::from_argument(thread, initial, {})).view()));
    return file;
}

constexpr MethodDef functions[] = {
    method<"StringIO(s=<unset>, /)", make_file>("Gives a file that reads the string, or an empty one to write to."),
};

Result<void> initialize(Thread& thread, Module& module) {
    TRY(module.add(thread, "InputType", thread.type(input_spec)));
    return module.add(thread, "OutputType", thread.type(output_spec));
}

}  // namespace

constinit const ModuleSpec string_io_module{
    .name = "cStringIO", .doc = "Files in memory.", .functions = functions, .initialize = initialize};

}  // namespace pycore::python2

// The standard streams: the process's own, or those that an embedding host supplies.
#include "pycore/streams.h"

#include "parts.h"
#include "pycore/codecs.h"
#include "pycore/importing.h"
#include "pycore/interpreter.h"

namespace pycore::sys {
namespace {

struct HostStream : Object {
    static const TypeSpec spec;
    explicit HostStream(int number) : descriptor{number} {}
    int descriptor;
};

const Host& host_of(Thread& thread) { return thread.interpreter.configuration.host; }

Result<Index> stream_write(Thread& thread, HostStream& self, const Str& text) {
    if (self.descriptor == 0)
        return thread.raise(Exc::OSError, "not writable");
    const auto& write = self.descriptor == 1 ? host_of(thread).write_output : host_of(thread).write_error;
    write(TRY(to_utf8(thread, text, "backslashreplace")));
    return text.length();
}

Result<std::string> stream_readline(Thread& thread, HostStream& self) {
    if (self.descriptor != 0)
        return thread.raise(Exc::OSError, "not readable");
    return host_of(thread).read_line();
}

Result<std::string> stream_read(Thread& thread, HostStream& self) {
    std::string text;
    for (std::string line; !(line = TRY(stream_readline(thread, self))).empty(); text += line)
        TRY(thread.poll());
    return text;
}

Result<Owned> stream_next(Thread& thread, Value self) {
    std::string line = TRY(stream_readline(thread, self.as<HostStream>()));
    return line.empty() ? Owned{} : to_python(thread, line);
}

void stream_flush(Thread&, HostStream&) {}
bool always_false(Thread&, HostStream&) { return false; }
const char* stream_encoding(Thread&, HostStream&) { return "utf-8"; }

constexpr MethodDef stream_methods[] = {
    method<"write(self, text, /)", stream_write>("Passes text to the host."),
    method<"readline(self, /)", stream_readline>("Asks the host for one line."),
    method<"read(self, /)", stream_read>("Asks the host for all remaining lines."),
    method<"flush(self, /)", stream_flush>("Does nothing, since nothing is buffered."),
    method<"isatty(self, /)", always_false>("Gives False."),
};
constexpr PropertyDef stream_properties[] = {property<always_false>("closed"), property<stream_encoding>("encoding")};
constinit const TypeSpec HostStream::spec{.name = "sys.HostStream",
                                          .doc = "A standard stream that the embedding program supplies.",
                                          .layout = &layout_of<HostStream>,
                                          .methods = stream_methods,
                                          .properties = stream_properties,
                                          .slots = [](Slots& slots) {
                                              slots.iter = iterate_self;
                                              slots.next = stream_next;
                                          }};

Result<Owned> open_stream(Thread& thread, int descriptor) {
    const Host& host = host_of(thread);
    if (descriptor == 0 ? bool{host.read_line} : descriptor == 1 ? bool{host.write_output} : bool{host.write_error})
        return make<HostStream>(thread, descriptor);
    if (loaded_modules(thread).get_name(thread.name<"_io">()).is_none())
        return None;
    if (!has_native_module(thread, "_io"))
        TRY(load_plugin(thread, "module", "_io"));
    const Options& options = thread.interpreter.options();
    std::string_view errors = descriptor == 2 ? "backslashreplace" : std::string_view{options.stream_errors};
    return open_standard_stream(thread, {descriptor, options.stream_encoding, errors, options.unbuffered});
}

}  // namespace

Result<void> add_standard_streams(Thread& thread, Module& module) {
    constexpr const char* names[][2] = {{"stdin", "__stdin__"}, {"stdout", "__stdout__"}, {"stderr", "__stderr__"}};
    for (int descriptor = 0; descriptor < 3; ++descriptor) {
        Owned stream = TRY(open_stream(thread, descriptor));
        for (const char* name : names[descriptor])
            TRY(module.add(thread, name, stream));
    }
    return {};
}

}  // namespace pycore::sys

// The functions that talk to the user, or open files.
#include <unistd.h>

#include "functions.h"
#include "pycore/line_editor.h"
#include "pycore/streams.h"

namespace pycore::builtins {
namespace {

Result<Owned> required_sys_value(Thread& thread, Str& name) {
    Owned value = sys_namespace(thread).get_name(name);
    if (!value)
        return thread.raise(Exc::RuntimeError, "lost sys.{}", name);
    return value;
}

Result<const Str*> optional_text(Thread& thread, const char* parameter, Value value, const Str& fallback) {
    if (value.is_none())
        return &fallback;
    if (!value.is<Str>())
        return thread.raise(Exc::TypeError, "{} must be None or a string, not {}", parameter, TypeName{value});
    return &value.as<Str>();
}

Result<void> builtin_print(Thread& thread, Args args, Value separator, Value end, Value chosen_file, bool flush) {
    Owned file = chosen_file.is_none() ? TRY(required_sys_value(thread, thread.name<"stdout">())) : Owned{chosen_file};
    if (file.is_none())
        return {};
    const Str* between = TRY(optional_text(thread, "sep", separator, thread.name<" ">()));
    const Str* after = TRY(optional_text(thread, "end", end, thread.name<"\n">()));
    for (size_t position = 0; position < args.count; ++position) {
        if (position > 0)
            TRY(write_text(thread, file, *between));
        TRY(write_text(thread, file, *TRY(to_str(thread, args[position]))));
    }
    TRY(write_text(thread, file, *after));
    if (flush)
        TRY(call_method(thread, file, thread.name<"flush">()));
    return {};
}

Result<Owned> stream_for_input(Thread& thread, std::string_view name) {
    Owned stream = sys_namespace(thread).get_name(thread, name);
    if (!stream || stream.is_none())
        return thread.raise(Exc::RuntimeError, "input(): lost sys.{}", name);
    return stream;
}

void flush_quietly(Thread& thread, Value file) {
    if (call_method(thread, file, thread.name<"flush">()).failed())
        thread.exception = nullptr;
}

Result<Owned> without_newline(Thread& thread, Value line) {
    if (!line.is<Str>() && !line.is<Bytes>())
        return thread.raise(Exc::TypeError, "object.readline() returned non-string");
    Index count = TRY(length(thread, line));
    if (count == 0)
        return thread.raise(Exc::EOFError, "EOF when reading a line");
    if (const Str* text = line.as_if<Str>())
        return text->substring(thread, 0, text->length() - (text->length() > 0 && (*text)[text->length() - 1] == '\n'));
    std::string_view bytes = line.as<Bytes>().view();
    return Bytes::from(thread, bytes.substr(0, bytes.size() - bytes.ends_with('\n')));
}

bool is_terminal(Thread& thread, Value stream, const char* original, int descriptor) {
    return stream == sys_namespace(thread).get_name(thread, original) && isatty(descriptor);
}

Result<Owned> builtin_input(Thread& thread, Value prompt) {
    Owned input = TRY(stream_for_input(thread, "stdin"));
    Owned output = TRY(stream_for_input(thread, "stdout"));
    Owned errors = TRY(stream_for_input(thread, "stderr"));
    TRY(audit(thread, "builtins.input", {prompt}));
    flush_quietly(thread, errors);
    if (auto edit = line_editor(thread).read_line; edit && is_terminal(thread, input, "__stdin__", STDIN_FILENO) &&
                                                   is_terminal(thread, output, "__stdout__", STDOUT_FILENO)) {
        flush_quietly(thread, output);
        return without_newline(thread, TRY(edit(thread, *TRY(to_str(thread, prompt)))));
    }
    if (Ref<Str> text = TRY(to_str(thread, prompt)); text->length() > 0)
        TRY(write_text(thread, output, *text));
    flush_quietly(thread, output);
    return without_newline(thread, TRY(call_method(thread, input, thread.name<"readline">())));
}

Result<Owned> builtin_breakpoint(Thread& thread, Args args) {
    Owned hook = TRY(required_sys_value(thread, thread.name<"breakpointhook">()));
    TRY(audit(thread, "builtins.breakpoint", {hook}));
    return call_with(thread, hook, args);
}

constexpr MethodDef functions[] = {
    method<"breakpoint(*args, **kws)", builtin_breakpoint>("Calls sys.breakpointhook, which enters the debugger."),
    method<"input(prompt='', /)", builtin_input>("Shows the prompt, and reads a line without its newline."),
    method<"print(*args, sep=' ', end='\\n', file=None, flush=False)", builtin_print>(
        "Writes the values to a file, by default sys.stdout."),
};

}  // namespace

std::span<const MethodDef> console_functions() { return functions; }

}  // namespace pycore::builtins

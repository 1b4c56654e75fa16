// The print statement and function, and the other builtins that talk to the user.
#include <unistd.h>

#include "../frontend.h"
#include "file.h"
#include "pycore/files.h"
#include "pycore/line_editor.h"
#include "pycore/unicode.h"

namespace pycore::python2 {
namespace {

// Any object may stand for a file, so failures to read or set the attribute mean nothing.
bool exchange_softspace(Thread& thread, Value file, bool is_wanted) {
    if (File* native = file.as_if<File>())
        return std::exchange(native->softspace, is_wanted) != 0;
    Result<Owned> previous = find_attr(thread, file, thread.name<"softspace">());
    thread.exception = nullptr;
    if (set_attr(thread, file, thread.name<"softspace">(), Value::small_int(is_wanted)).failed())
        thread.exception = nullptr;
    return is_int(previous.value()) && int_sign(previous.value()) != 0;
}

Result<Owned> standard_stream(Thread& thread, Str& name, const char* user = "") {
    if (Owned stream = sys_value(thread, name))
        return stream;
    return thread.raise(Exc::RuntimeError, "{}lost sys.{}", user, name);
}

Result<Owned> file_or_stdout(Thread& thread, Value file) {
    return file.is_none() ? standard_stream(thread, thread.name<"stdout">()) : file;
}

bool ends_in_break(Value value) {
    const Str* text = value.as_if<Str>();
    if (!text || text->length() == 0)
        return false;
    CodePoint last = (*text)[text->length() - 1];
    return last != ' ' && (is_unicode(value) ? unicode::is_space(last) : last >= '\t' && last <= '\r');
}

Result<void> builtin_print(Thread& thread, Args args, Value separator, Value end, Value chosen_file) {
    Owned file = TRY(file_or_stdout(thread, chosen_file));
    if (file.is_none())
        return {};
    bool uses_unicode = std::any_of(args.begin(), args.end(), [](Value item) { return is_unicode(item); });
    for (auto [text, name] : {std::pair{separator, "sep"}, {end, "end"}}) {
        if (!text.is_none() && !text.is<Str>())
            return thread.raise(Exc::TypeError, "{} must be None, str or unicode, not {}", name, TypeName{text});
        uses_unicode |= is_unicode(text);
    }
    auto write_or = [&](Value text, Str& fallback) -> Result<void> {
        if (!text.is_none())
            return write_object(thread, file, text);
        return write_object(thread, file, uses_unicode ? TRY(as_wide_str(thread, fallback)) : Ref{fallback});
    };
    for (size_t position = 0; position < args.count; ++position) {
        if (position > 0)
            TRY(write_or(separator, thread.name<" ">()));
        TRY(write_object(thread, file, args[position]));
    }
    return write_or(end, thread.name<"\n">());
}

bool is_terminal(Value file, std::FILE* stream) {
    return file.is<File>() && file.as<File>().stream == stream && isatty(fileno(stream));
}

Result<Owned> builtin_raw_input(Thread& thread, Value prompt) {
    Owned input = TRY(standard_stream(thread, thread.name<"stdin">(), "[raw_]input: "));
    Owned output = TRY(standard_stream(thread, thread.name<"stdout">(), "[raw_]input: "));
    if (exchange_softspace(thread, output, false))
        TRY(write_string(thread, output, " "));
    bool is_interactive = is_terminal(input, stdin) && is_terminal(output, stdout);
    Owned line;
    if (auto edit = line_editor(thread).read_line; edit && is_interactive) {
        std::fflush(stdout);
        line = TRY(edit(thread, prompt ? *TRY(to_str(thread, prompt)) : *thread.builtins.empty_str));
    } else {
        if (prompt)
            TRY(write_object(thread, output, prompt));
        if (is_interactive)
            std::fflush(stdout);
        line = TRY(call_method(thread, input, thread.name<"readline">()));
    }
    const Str* text = line.as_if<Str>();
    if (!text)
        return thread.raise(Exc::TypeError, "object.readline() returned non-string");
    if (text->length() == 0)
        return is_interactive ? thread.raise(Exc::EOFError) : thread.raise(Exc::EOFError, "EOF when reading a line");
    Ref<Str> bare = TRY(text->substring(thread, 0, text->length() - ((*text)[text->length() - 1] == '\n')));
    return is_unicode(line) ? as_wide_str(thread, *bare) : bare;
}

Result<Owned> builtin_input(Thread& thread, Value prompt) {
    Ref<Str> line = TRY(str_of(thread, TRY(builtin_raw_input(thread, prompt))));
    Source source =
        TRY(Source::decode(thread, files::strip(line->bytes()), Source::Origin::Bytes, thread.name<"<string>">()));
    return run_source(thread, std::move(source), ParseMode::Expression, None, None);
}

Result<void> builtin_execfile(Thread& thread, const std::string& path, Dict* globals, Value locals) {
    if (!locals.is_none() && !type_of(thread, locals).slots.get_item)
        return thread.raise(Exc::TypeError, "locals must be a mapping");
    Ref<Str> filename = Str::from(thread, path);
    Ref<Str> contents = TRY(TRY(File::open(thread, filename, "rb"))->read(thread));
    Source source = TRY(Source::decode(thread, contents->bytes(), Source::Origin::Script, *filename));
    TRY(run_source(thread, std::move(source), ParseMode::Module, globals ? Value{*globals} : None, locals));
    return {};
}

constexpr MethodDef functions[] = {
    method<"print(*args, sep=None, end=None, file=None)", builtin_print>(
        "Writes the values to a file, by default sys.stdout."),
    method<"raw_input(prompt=<unset>, /)", builtin_raw_input>(
        "Shows the prompt, and reads a line without its newline."),
    method<"input(prompt=<unset>, /)", builtin_input>("Reads a line as raw_input() does, and evaluates it."),
    method<"execfile(filename, globals=None, locals=None, /)", builtin_execfile>(
        "Runs a file, by default in the caller's namespaces."),
};

}  // namespace

Result<void> write_object(Thread& thread, Value file, Value value) {
    File* native = file.as_if<File>();
    Owned text = value;
    if (!is_unicode(value))
        text = TRY(str_of(thread, value));
    if (!native) {
        TRY(call_method(thread, file, thread.name<"write">(), text));
        return {};
    }
    if (is_unicode(text))
        text = TRY(native->encoded(thread, text.as<Str>()));
    return native->write(thread, text.as<Str>().bytes());
}

Result<void> write_string(Thread& thread, Value file, std::string_view bytes) {
    if (File* native = file.as_if<File>())
        return native->write(thread, bytes);
    return write_object(thread, file, TRY(bytes_to_str(thread, bytes)));
}

Result<void> print_item(Thread& thread, Value chosen_file, Value value) {
    Owned file = TRY(file_or_stdout(thread, chosen_file));
    if (exchange_softspace(thread, file, false))
        TRY(write_string(thread, file, " "));
    TRY(write_object(thread, file, value));
    if (!ends_in_break(value))
        exchange_softspace(thread, file, true);
    return {};
}

Result<void> print_newline(Thread& thread, Value chosen_file) {
    Owned file = TRY(file_or_stdout(thread, chosen_file));
    TRY(write_string(thread, file, "\n"));
    exchange_softspace(thread, file, false);
    return {};
}

Result<void> flush_softspace(Thread& thread) {
    Owned file = sys_value(thread, thread.name<"stdout">());
    return file && exchange_softspace(thread, file, false) ? write_string(thread, file, "\n") : Result<void>{};
}

Result<void> display_value(Thread& thread, Value value) {
    if (value.is_none())
        return {};
    TRY(builtins_namespace(thread).set_name(thread, "_", None));
    TRY(flush_softspace(thread));
    Owned file = TRY(file_or_stdout(thread, None));
    TRY(write_object(thread, file, TRY(repr_of(thread, value))));
    TRY(print_newline(thread, file));
    return builtins_namespace(thread).set_name(thread, "_", value);
}

Result<void> add_console_functions(Thread& thread, Module& builtin) {
    return add_functions(thread, builtin, functions);
}

}  // namespace pycore::python2

// What 2.7 shows of exceptions that nothing caught, and what it does at exit. None of it needs Lib.
#include <cstdio>

#include "parts.h"
#include "pycore/files.h"
#include "pycore/frame.h"
#include "pycore/interpreter.h"
#include "pycore/program_conventions.h"
#include "pycore/reporting.h"

namespace pycore::python2 {
namespace {

template <class T>
void ignore(Thread& thread, const Result<T>&) {
    thread.exception = nullptr;
}

Owned attribute_or_empty(Thread& thread, Value object, std::string_view name) {
    Result<Owned> value = find_attr(thread, object, name);
    thread.exception = nullptr;
    return value.value();
}

void write_error(Thread& thread, std::string_view text) {
    Ref<Exception> pending = thread.take_exception();
    Owned file = sys_value(thread, thread.name<"stderr">());
    if (!file || write_string(thread, file, text).failed())
        std::fwrite(text.data(), 1, text.size(), stderr);
    thread.exception = std::move(pending);
}

// A file that is not where its code says is looked for on sys.path.
Ref<Str> find_source_line(Thread& thread, const Str& filename, int line) {
    std::string path = filename.utf8();
    Owned folders = sys_value(thread, thread.name<"path">());
    if (files::is_file(path) || !folders.is<List>())
        return source_line(thread, filename, line);
    for (Value folder : items_of(folders)) {
        std::string moved = folder.is<Str>() ? files::join(folder.as<Str>().utf8(), files::base_name(path)) : "";
        if (files::is_file(moved))
            return source_line(thread, *Str::from(thread, moved), line);
    }
    return *thread.builtins.empty_str;
}

Result<void> write_traceback(Thread& thread, Value file, Ref<Traceback> entry) {
    Owned chosen_limit = sys_value(thread, thread.name<"tracebacklimit">());
    Index limit = is_int(chosen_limit) ? TRY(to_clamped_index(thread, chosen_limit)) : 1000;
    if (limit <= 0)
        return {};
    Index depth = 0;
    for (const Traceback* link = entry.get(); link; link = link->next.get())
        ++depth;
    for (; depth > limit; --depth)
        entry = entry->next;
    TRY(write_string(thread, file, "Traceback (most recent call last):\n"));
    for (; entry; entry = entry->next) {
        Ref<Code> code = *entry->frame->frame->code;
        int line = entry->line();
        TRY(write_object(
            thread, file,
            TRY(format_str(thread, "  File \"{}\", line {}, in {}\n", *code->filename, line, *code->name))));
        if (Ref<Str> text = find_source_line(thread, *code->filename, line); text->length() > 0)
            TRY(write_object(thread, file, TRY(format_str(thread, "    {}\n", *text))));
    }
    return {};
}

// The line that has the offset, and a caret below it. An offset of -1 is none.
std::string quoted_with_caret(std::string_view text, Index offset) {
    if (offset >= 0) {
        offset -= offset > 0 && offset == std::ssize(text) && text.ends_with('\n');
        for (size_t end; (end = text.find('\n')) != std::string_view::npos && static_cast<Index>(end) < offset;) {
            offset -= static_cast<Index>(end) + 1;
            text.remove_prefix(end + 1);
        }
        for (; text.starts_with(' ') || text.starts_with('\t'); --offset)
            text.remove_prefix(1);
    }
    std::string quoted = "    " + std::string{text} + (text.ends_with('\n') ? "" : "\n");
    if (offset == -1)
        return quoted;
    return quoted + std::string(4 + std::clamp<Index>(offset - 1, 0, std::ssize(text) + 80), ' ') + "^\n";
}

// Gives the message that is to be shown in place of the error, or the error itself if it names no place.
Result<Owned> write_syntax_error_place(Thread& thread, Value file, Value error) {
    Owned line = attribute_or_empty(thread, error, "lineno");
    Owned message = attribute_or_empty(thread, error, "msg");
    if (!attribute_or_empty(thread, error, "print_file_and_line") || !is_int(line) || !message)
        return error;
    Owned filename = attribute_or_empty(thread, error, "filename");
    const Str& shown_name = filename.is<Str>() ? filename.as<Str>() : thread.name<"<string>">();
    TRY(write_object(thread, file, TRY(format_str(thread, "  File \"{}\", line {}\n", shown_name, StrOf{line}))));
    Owned offset = attribute_or_empty(thread, error, "offset");
    if (Owned text = attribute_or_empty(thread, error, "text"); text.is<Str>())
        TRY(write_string(thread, file,
                         quoted_with_caret(text.as<Str>().utf8(), offset.is_small_int() ? offset.as_small_int() : -1)));
    return message;
}

std::string class_name(Thread& thread, const Type& type) {
    Owned module = attribute_or_empty(thread, type, "__module__");
    if (!module.is<Str>())
        return "<unknown>" + type.name->utf8();
    return (module.as<Str>().equals("exceptions") ? "" : module.as<Str>().utf8() + ".") + type.name->utf8();
}

Result<void> write_summary(Thread& thread, Value file, Value type, Value message) {
    TRY(type.is<Type>() ? write_string(thread, file, class_name(thread, type.as<Type>()))
                        : write_object(thread, file, type));
    if (!message.is_none()) {
        Result<Ref<Str>> text = str_of(thread, message);
        thread.exception = nullptr;
        std::string shown = text.ok() ? text.value()->utf8() : "<exception str() failed>";
        if (!shown.empty())
            TRY(write_string(thread, file, ": " + shown));
    }
    return write_string(thread, file, "\n");
}

void display(Thread& thread, Exception& exception) {
    display_exception(thread, exception_class(exception), exception_value(exception), exception.traceback.or_none());
}

void report_ignored(Thread& thread, Value object, std::string_view message) {
    Ref<Exception> exception = thread.take_exception();
    auto repr_or = [&](Value value, const char* fallback) {
        Result<Ref<Str>> text = repr(thread, value);
        thread.exception = nullptr;
        return text.ok() ? text.value()->utf8() : fallback;
    };
    std::string place = object ? repr_or(object, "<object repr() failed>") : "'" + std::string{message} + "'";
    Owned type = exception_class(*exception);
    write_error(thread, "Exception " + class_name(thread, type.as<Type>()) + ": " +
                            repr_or(exception_value(*exception), "<exception repr() failed>") + " in " + place +
                            " ignored\n");
}

void run_exit_function(Thread& thread) {
    ignore(thread, flush_softspace(thread));
    Result<Owned> function = sys_namespace(thread).pop(thread, thread.name<"exitfunc">());
    if (function.value() && call(thread, function.value()).failed()) {
        if (thread.exception_is(Exc::SystemExit))
            std::exit(system_exit_status(thread, *thread.take_exception()));
        write_error(thread, "Error in sys.exitfunc:\n");
        print_uncaught(thread);
    }
    ignore(thread, flush_softspace(thread));
}
constexpr MethodDef exit_def = method<"run_exit_function()", run_exit_function>("Calls sys.exitfunc.");

}  // namespace

void display_exception(Thread& thread, Value type, Value value, Value traceback) {
    Owned file = sys_value(thread, thread.name<"stderr">());
    if (!file || file.is_none()) {
        std::fputs("lost sys.stderr\n", stderr);
        return;
    }
    ignore(thread, flush_softspace(thread));
    std::fflush(stdout);
    auto write_all = [&]() -> Result<void> {
        if (traceback.is<Traceback>())
            TRY(write_traceback(thread, file, traceback.as<Traceback>()));
        return write_summary(thread, file, type, TRY(write_syntax_error_place(thread, file, value)));
    };
    ignore(thread, write_all());
}

int print_uncaught(Thread& thread, bool sets_last) {
    constexpr int status = 1;
    Ref<Exception> exception = thread.take_exception();
    const Owned triple[] = {exception_class(*exception), exception_value(*exception), exception->traceback.or_none()};
    for (size_t part = 0; const char* name : {"last_type", "last_value", "last_traceback"}) {
        if (sets_last)
            ignore(thread, sys_namespace(thread).set_name(thread, name, triple[part++]));
    }
    Owned hook = sys_value(thread, thread.name<"excepthook">());
    if (!hook || hook.is_none()) {
        write_error(thread, "sys.excepthook is missing\n");
    } else if (call_with(thread, hook, borrow(triple, 3)).ok()) {
        return status;
    } else if (thread.exception_is(Exc::SystemExit)) {
        return system_exit_status(thread, *thread.take_exception());
    } else {
        Ref<Exception> failure = thread.take_exception();
        ignore(thread, flush_softspace(thread));
        std::fflush(stdout);
        write_error(thread, "Error in sys.excepthook:\n");
        display(thread, *failure);
        write_error(thread, "\nOriginal exception was:\n");
    }
    display(thread, *exception);
    return status;
}

void set_program_conventions(Thread& thread) {
    program_conventions(thread) = {.makes_paths_absolute = false,
                                   .dies_by_interrupt = false,
                                   .report_uncaught = [](Thread& failed) { return print_uncaught(failed); },
                                   .report_unraisable = report_ignored};
    thread.interpreter.run_exit_functions = NativeFunction::create(thread, exit_def, None);
}

}  // namespace pycore::python2

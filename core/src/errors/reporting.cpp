// Uncaught and unraisable exceptions. The native layout needs no import, so it also serves while the interpreter is
// starting, stopping or short of a plugin.
#include "pycore/reporting.h"

#include <algorithm>
#include <cstdio>

#include "pycore/api.h"
#include "pycore/frame.h"
#include "pycore/interpreter.h"
#include "pycore/program_conventions.h"
#include "pycore/streams.h"

namespace pycore {
namespace {

constexpr int unsupported_status = 69;

Owned sys_value(Thread& thread, std::string_view name) { return sys_namespace(thread).get_name(thread, name); }

// Writes to a Python file or, if that is empty, to the process's own error stream.
class Writer {
public:
    Writer(Thread& thread, Owned file) : thread_{thread}, file_{std::move(file)} {}

    template <class... Parts>
    Result<void> write(std::string_view format, const Parts&... parts) {
        Ref<Str> text = TRY(format_str(thread_, format, parts...));
        if (file_)
            return write_text(thread_, file_, *text);
        std::fputs(text->utf8().c_str(), stderr);
        return {};
    }

    Result<void> flush() {
        if (file_)
            TRY(call_method(thread_, file_, "flush"));
        return {};
    }

    Result<void> write_traceback(Ref<Traceback> entry);
    Result<void> write_summary(Value type, Value exception, bool always_colon);
    Result<void> write_chain(Value exception);

private:
    Result<void> write_repeats(int count);
    Result<void> write_syntax_error_place(Value exception);
    Result<void> write_one(Exception& exception);
    Ref<Str> text_or(Result<Ref<Str>> text, std::string_view fallback);
    Owned attribute_or_none(Value object, std::string_view name);

    Thread& thread_;
    Owned file_;
};

Ref<Str> Writer::text_or(Result<Ref<Str>> text, std::string_view fallback) {
    thread_.exception = nullptr;
    return text.ok() ? text.value() : Str::from(thread_, fallback);
}

Owned Writer::attribute_or_none(Value object, std::string_view name) {
    Result<Owned> value = get_attr(thread_, object, name);
    thread_.exception = nullptr;
    return value.value().or_none();
}

std::string_view trimmed(std::string_view text) {
    size_t start = text.find_first_not_of(" \t\f\r\n");
    return start == std::string_view::npos ? "" : text.substr(start, text.find_last_not_of("\r\n") + 1 - start);
}

constexpr int shown_repeats = 3;

Result<void> Writer::write_repeats(int count) {
    count -= shown_repeats;
    return count > 0 ? write("  [Previous line repeated {} more time{}]\n", count, count > 1 ? "s" : "")
                     : Result<void>{};
}

Result<void> Writer::write_traceback(Ref<Traceback> entry) {
    Owned chosen_limit = sys_value(thread_, "tracebacklimit");
    Index limit = is_int(chosen_limit) ? TRY(to_clamped_index(thread_, chosen_limit)) : 1000;
    if (!entry || limit <= 0)
        return {};
    Index depth = 0;
    for (const Traceback* link = entry.get(); link; link = link->next.get())
        ++depth;
    for (; depth > limit; --depth)
        entry = entry->next;

    TRY(write("Traceback (most recent call last):\n"));
    const Code* last_code = nullptr;
    int last_line = -1;
    int repeats = 0;
    for (; entry; entry = entry->next) {
        const Code& code = *entry->frame->frame->code;
        int line = entry->line();
        if (&code != last_code || line != last_line)
            TRY(write_repeats(std::exchange(repeats, 0)));
        last_code = &code;
        last_line = line;
        if (++repeats <= shown_repeats) {
            TRY(write("  File \"{}\", line {}, in {}\n", *code.filename, line, *code.name));
            if (Ref<Str> text = source_line(thread_, *code.filename, line); text->length() > 0)
                TRY(write("    {}\n", *text));
        }
    }
    return write_repeats(repeats);
}

Result<void> Writer::write_summary(Value type, Value exception, bool always_colon) {
    Owned module = attribute_or_none(type, "__module__");
    if (!module.is<Str>())
        TRY(write("<unknown>{}", always_colon ? "" : "."));
    else if (!module.as<Str>().equals("builtins") && !module.as<Str>().equals("__main__"))
        TRY(write("{}.", module.as<Str>()));
    TRY(type.is<Type>() ? write("{}", *type.as<Type>().qualified_name) : write("<unknown>"));
    if (!exception.is_none()) {
        Ref<Str> message = text_or(to_str(thread_, exception), "<exception str() failed>");
        if (always_colon || message->length() > 0)
            TRY(write(": {}", *message));
    }
    return write("\n");
}

Result<void> Writer::write_syntax_error_place(Value exception) {
    Owned filename = attribute_or_none(exception, "filename");
    TRY(write("  File \"{}\", line {}\n", StrOf{filename.is_none() ? Owned{thread_.name<"<string>">()} : filename},
              StrOf{attribute_or_none(exception, "lineno")}));
    Owned text = attribute_or_none(exception, "text");
    if (!text.is<Str>())
        return {};
    std::string whole = text.as<Str>().utf8();
    std::string_view shown = trimmed(whole);
    TRY(write("    {}\n", shown));
    Owned offset = attribute_or_none(exception, "offset");
    Owned end_offset = attribute_or_none(exception, "end_offset");
    if (!offset.is_small_int() || shown.empty())
        return {};
    Index length = text.as<Str>().length();
    Index column = std::min(offset.as_small_int() - 1, length) - (shown.data() - whole.data());
    Index width = end_offset.is_small_int() ? end_offset.as_small_int() - offset.as_small_int() : 1;
    if (column < 0)
        return {};
    return write("    {}{}\n", std::string(column, ' '), std::string(std::clamp<Index>(width, 1, length), '^'));
}

Result<void> Writer::write_one(Exception& exception) {
    TRY(write_traceback(exception.traceback));
    Owned message = exception;
    if (has_type(thread_, exception, thread_.type(Exc::SyntaxError)) &&
        !attribute_or_none(exception, "lineno").is_none()) {
        TRY(write_syntax_error_place(exception));
        message = attribute_or_none(exception, "msg");
    }
    TRY(write_summary(type_of(thread_, exception), message, false));
    if (Owned notes = attribute_or_none(exception, "__notes__"); notes.is<List>()) {
        for (Ref<Tuple> copy = TRY(Tuple::from(thread_, items_of(notes))); Value note : *copy)
            TRY(write("{}\n", *text_or(to_str(thread_, note), "<note str() failed>")));
    }
    return {};
}

Result<void> Writer::write_chain(Value exception) {
    if (!exception.is<Exception>())
        return write("TypeError: print_exception(): Exception expected for value, {} found\n", TypeName{exception});
    Ref<Set> seen = TRY(Set::from_iterable(thread_, Kind::Set, Tuple::empty(thread_)));
    std::vector<Ref<Exception>> chain;
    for (Ref<Exception> link = exception.as<Exception>(); link;) {
        TRY(seen->add(thread_, make_int(thread_, Value{link}.bits())));
        if (seen->length() == std::ssize(chain))
            break;
        chain.push_back(link);
        link = link->cause || link->suppress_context ? link->cause : link->context;
    }
    for (size_t position = chain.size(); position-- > 0;) {
        TRY(write_one(*chain[position]));
        if (position > 0)
            TRY(write(chain[position - 1]->cause
                          ? "\nThe above exception was the direct cause of the following exception:\n\n"
                          : "\nDuring handling of the above exception, another exception occurred:\n\n"));
    }
    return {};
}

void ignore(Thread& thread, Result<void>) { thread.exception = nullptr; }

Writer error_writer(Thread& thread) {
    Owned file = sys_value(thread, "stderr");
    return {thread, file.is_none() ? Owned{} : file};
}

void flush_output(Thread& thread) {
    if (Owned file = sys_value(thread, "stdout"); !file.is_none())
        ignore(thread, Writer{thread, file}.flush());
}

Result<void> print_with_lib(Thread& thread, Value exception) {
    TRY(call(thread, TRY(import_attr(thread, "traceback", "_print_exception_bltin")), exception));
    return {};
}

Type* unraisable_arguments_type(Thread& thread) {
    struct Holder {
        Ref<Type> type;
    };
    Ref<Type>& type = thread.state<Holder>().type;
    if (!type) {
        static constexpr const char* fields[] = {"exc_type", "exc_value", "exc_traceback", "err_msg", "object"};
        type = make_record_type(thread, "UnraisableHookArgs", "What sys.unraisablehook is given.", fields, 5).value();
    }
    return type.get();
}

Result<void> write_unraisable(Thread& thread, Value type, Value exception, Value traceback, Value message,
                              Value object) {
    Owned file = sys_value(thread, "stderr");
    if (file.is_none())
        return {};
    Writer writer{thread, file};
    if (!object.is_none()) {
        TRY(message.is_none() ? writer.write("Exception ignored in: ") : writer.write("{}: ", StrOf{message}));
        Result<Ref<Str>> text = repr(thread, object);
        thread.exception = nullptr;
        TRY(text.ok() ? writer.write("{}\n", *text.value()) : writer.write("<object repr() failed>\n"));
    } else if (!message.is_none()) {
        TRY(writer.write("{}:\n", StrOf{message}));
    }
    if (traceback.is<Traceback>())
        ignore(thread, writer.write_traceback(traceback.as<Traceback>()));
    if (!type.is_none())
        TRY(writer.write_summary(type, exception, true));
    return writer.flush();
}

Result<void> write_unraisable(Thread& thread, Exception& exception, Value message, Value object) {
    return write_unraisable(thread, type_of(thread, exception), exception, Ref{exception.traceback}.or_none(), message,
                            object);
}

Result<void> call_unraisable_hook(Thread& thread, Value hook, Exception& exception, Value message, Value object) {
    Type* type = unraisable_arguments_type(thread);
    if (!type)
        return Raised{};
    const Value fields[] = {type_of(thread, exception), exception, exception.traceback.or_none(), message, object};
    Owned arguments = TRY(make_record(thread, *type, fields));
    TRY(audit(thread, "sys.unraisablehook", {hook, arguments}));
    TRY(call(thread, hook, arguments));
    return {};
}

Result<void> remember_last(Thread& thread, Exception& exception) {
    Dict& sys = sys_namespace(thread);
    TRY(sys.set_name(thread, "last_exc", exception));
    TRY(sys.set_name(thread, "last_type", type_of(thread, exception)));
    TRY(sys.set_name(thread, "last_value", exception));
    return sys.set_name(thread, "last_traceback", exception.traceback.or_none());
}

}  // namespace

ProgramConventions& program_conventions(Thread& thread) { return thread.state<ProgramConventions>(); }

Ref<Str> source_line(Thread& thread, const Str& filename, int line) {
    std::string path = filename.utf8();
    std::string text;
    if (std::FILE* source = path.starts_with('<') ? nullptr : std::fopen(path.c_str(), "re")) {
        for (int current = 1, character; current <= line && (character = std::getc(source)) != EOF;) {
            if (character == '\n')
                ++current;
            else if (current == line)
                text += static_cast<char>(character);
        }
        std::fclose(source);
    }
    return Str::from(thread, trimmed(text));
}

Result<void> write_exception(Thread& thread, Value file, Value exception) {
    return Writer{thread, file}.write_chain(exception);
}

void print_exception(Thread& thread, Value exception, Value traceback) {
    if (exception.is<Exception>() && traceback.is<Traceback>() && !exception.as<Exception>().traceback)
        exception.as<Exception>().traceback = traceback.as<Traceback>();
    Owned file = sys_value(thread, "stderr");
    if (file.is_none())
        return;
    Writer writer{thread, file};
    if (!file || !exception.is<Exception>() || print_with_lib(thread, exception).failed()) {
        thread.exception = nullptr;
        if (writer.write_chain(exception).failed()) {
            thread.exception = nullptr;
            ignore(thread, Writer{thread, {}}.write_chain(exception));
            std::fputs("lost sys.stderr\n", stderr);
        }
    }
    ignore(thread, writer.flush());
}

int system_exit_status(Thread& thread, Exception& system_exit) {
    Result<Owned> attribute = get_attr(thread, system_exit, "code");
    thread.exception = nullptr;
    Value code = attribute.ok() ? attribute.value().get() : Value{system_exit};
    if (code.is_none())
        return 0;
    if (int64_t status; is_int(code))
        return int_fits(code, status) ? static_cast<int>(status) : -1;
    flush_output(thread);
    ignore(thread, error_writer(thread).write("{}\n", StrOf{code}));
    return 1;
}

int report_uncaught(Thread& thread) {
    bool is_exit = thread.exception_is(Exc::SystemExit) && !thread.interpreter.options().inspect;
    Ref<Exception> exception = thread.take_exception();
    if (is_exit)
        return system_exit_status(thread, *exception);
    flush_output(thread);
    // `pycore conform` knows this line. A traceback would need Lib, which a partial plugin may not cover.
    if (has_type(thread, exception, unsupported_error(thread))) {
        ignore(thread, error_writer(thread).write("pycore: unsupported: {}\n", StrOf{exception}));
        return unsupported_status;
    }
    if (auto report = program_conventions(thread).report_uncaught) {
        static_cast<void>(thread.restore(std::move(exception)));
        return report(thread);
    }
    constexpr int status = 1;
    ignore(thread, remember_last(thread, *exception));

    Owned hook = sys_value(thread, "excepthook");
    if (!hook) {
        ignore(thread, error_writer(thread).write("sys.excepthook is missing\n"));
        print_exception(thread, exception);
        return status;
    }
    Owned type = type_of(thread, exception);
    Owned traceback = exception->traceback.or_none();
    if (audit(thread, "sys.excepthook", {hook, type, exception, traceback}).failed()) {
        if (thread.catch_exception(Exc::RuntimeError))
            return status;
        report_unraisable(thread, None, "Exception ignored in audit hook");
    }
    if (call(thread, hook, type, exception, traceback).ok())
        return status;
    if (thread.exception_is(Exc::SystemExit))
        return system_exit_status(thread, *thread.take_exception());
    Ref<Exception> failure = thread.take_exception();
    ignore(thread, error_writer(thread).write("Error in sys.excepthook:\n"));
    print_exception(thread, failure);
    ignore(thread, error_writer(thread).write("\nOriginal exception was:\n"));
    print_exception(thread, exception);
    return status;
}

Result<void> default_unraisable_hook(Thread& thread, Value arguments) {
    Type* type = unraisable_arguments_type(thread);
    if (!type)
        return Raised{};
    if (&type_of(thread, arguments) != type)
        return thread.raise(Exc::TypeError, "sys.unraisablehook argument type must be UnraisableHookArgs");
    const Tuple& fields = arguments.as<Tuple>();
    return write_unraisable(thread, fields[0], fields[1], fields[2], fields[3], fields[4]);
}

void report_unraisable(Thread& thread, Value object, std::string_view message) {
    if (auto report = program_conventions(thread).report_unraisable; report && thread.exception)
        return report(thread, object, message);
    Ref<Exception> exception = thread.take_exception();
    if (!exception)
        return;
    if (!exception->traceback && thread.frame) {
        exception->traceback = make<Traceback>(thread);
        exception->traceback->frame = FrameObject::of(thread, *thread.frame);
        exception->traceback->offset = thread.frame->offset();
    }
    Owned text = message.empty() ? Owned{None} : Owned{Str::from(thread, message)};
    Value culprit = object ? object : None;
    Owned hook = sys_value(thread, "unraisablehook");
    if (!hook || hook.is_none()) {
        ignore(thread, write_unraisable(thread, *exception, text, culprit));
    } else if (call_unraisable_hook(thread, hook, *exception, text, culprit).failed()) {
        Ref<Exception> failure = thread.take_exception();
        ignore(thread,
               write_unraisable(thread, *failure, thread.name<"Exception ignored in sys.unraisablehook">(), hook));
    }
}

}  // namespace pycore

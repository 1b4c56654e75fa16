#include "errors/error_writer.h"

#include <algorithm>

#include "pycore/interpreter.h"
#include "pycore/reporting.h"

namespace pycore {
namespace {

std::string_view trimmed(std::string_view text) {
    size_t start = text.find_first_not_of(" \t\f\r\n");
    return start == std::string_view::npos ? "" : text.substr(start, text.find_last_not_of("\r\n") + 1 - start);
}

constexpr int shown_repeats = 3;

}  // namespace

Ref<Str> ErrorWriter::text_or(Result<Ref<Str>> text, std::string_view fallback) {
    thread_.exception = nullptr;
    return text.ok() ? text.value() : Str::from(thread_, fallback);
}

Owned ErrorWriter::attribute_or_none(Value object, std::string_view name) {
    Result<Owned> value = get_attr(thread_, object, name);
    thread_.exception = nullptr;
    return value.value().or_none();
}

Result<void> ErrorWriter::write_repeats(int count) {
    count -= shown_repeats;
    return count > 0 ? write("  [Previous line repeated {} more time{}]\n", count, count > 1 ? "s" : "")
                     : Result<void>{};
}

Result<void> ErrorWriter::write_traceback(Ref<Traceback> entry) {
    Owned chosen_limit = sys_namespace(thread_).get_name(thread_, "tracebacklimit");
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

Result<void> ErrorWriter::write_summary(Value type, Value exception, bool always_colon) {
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

Result<void> ErrorWriter::write_syntax_error_place(Value exception) {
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

Result<void> ErrorWriter::write_one(Exception& exception) {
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

Result<void> ErrorWriter::write_chain(Value exception) {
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
    return ErrorWriter{thread, file}.write_chain(exception);
}

}  // namespace pycore

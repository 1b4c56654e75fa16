// The readline module, on libedit. The editor and its history belong to the process, as the terminal does.
#include <editline/readline.h>
#include <unistd.h>

#include <clocale>
#include <cstring>
#include <cwchar>
#include <memory>

#include "keyboard.h"
#include "pycore/api.h"
#include "pycore/codecs.h"
#include "pycore/line_editor.h"
#include "pycore/system_calls.h"

namespace pycore::line_editing {
namespace {

struct State {
    Owned completer = None;
    Owned startup_hook = None;
    std::string delimiters = " \t\n`~!@#$%^&*()-=+[{]}\\|;:'\",<>/?";
    int history_length = -1;
    int word_start = 0;
    int word_end = 0;
    bool keeps_history = true;
    bool is_reading = false;
    Keyboard keyboard;
};

State& state_of(Thread& thread) { return thread.state<State>(); }

// Ends the line early, with the exception left on the thread, if a signal's handler raises.
int read_character(FILE*) {
    Thread& thread = Thread::current();
    std::mbstate_t decoding{};
    while (!thread.exception) {
        std::optional<char> byte = state_of(thread).keyboard.next(thread);
        if (!byte)
            break;
        wchar_t character = 0;
        auto status = static_cast<ssize_t>(std::mbrtowc(&character, &*byte, 1, &decoding));
        if (status >= 0)
            return character;
        if (status == -1)
            decoding = {};
    }
    return EOF;
}

char* next_completion(const char* word, int position) {
    Thread& thread = Thread::current();
    Owned completer = state_of(thread).completer;
    if (completer.is_none())
        return nullptr;
    Result<Owned> match = call(thread, completer, Str::from(thread, word), Value::small_int(position));
    thread.take_exception();
    return match.ok() && match.value().is<Str>() ? strdup(match.value().as<Str>().utf8().c_str()) : nullptr;
}

char** complete(const char* word, int start, int end) {
    State& state = state_of(Thread::current());
    state.word_start = start;
    state.word_end = end;
    rl_attempted_completion_over = 1;
    rl_completion_append_character = '\0';
    return rl_completion_matches(word, next_completion);
}

int run_startup_hook() {
    Thread& thread = Thread::current();
    if (Owned hook = state_of(thread).startup_hook; !hook.is_none() && call(thread, hook).failed())
        thread.take_exception();
    return 0;
}

Result<Ref<Str>> read_line(Thread& thread, const Str& prompt) {
    State& state = state_of(thread);
    if (std::exchange(state.is_reading, true))
        return thread.raise(Exc::RuntimeError, "can't re-enter readline");
    rl_completer_word_break_characters = state.delimiters.data();
    rl_basic_word_break_characters = state.delimiters.data();
    std::unique_ptr<char, decltype(&std::free)> line{readline(prompt.utf8().c_str()), std::free};
    std::fflush(stdout);
    state.is_reading = false;
    if (thread.exception)
        return Raised{};
    if (!line)
        return Str::from(thread, "");
    const HIST_ENTRY* last = history_length > 0 ? history_get(history_base + history_length - 1) : nullptr;
    if (state.keeps_history && *line && (!last || std::strcmp(last->line, line.get()) != 0))
        add_history(line.get());
    return Str::from(thread, std::string{line.get()} + "\n");
}

template <Owned State::* Hook>
Result<void> set_hook(Thread& thread, Value function) {
    if (!function.is_none() && !is_callable(thread, function))
        return thread.raise(Exc::TypeError, "argument not callable");
    state_of(thread).*Hook = function;
    return {};
}

template <auto Member>
auto get_member(Thread& thread) {
    return state_of(thread).*Member;
}

template <class T, T State::* Member>
void set_member(Thread& thread, T value) {
    state_of(thread).*Member = std::move(value);
}

template <class Action>
Result<void> on_file(Thread& thread, Value path, Action action) {
    std::string name = path.is_none() ? "" : TRY(to_system_path(thread, path));
    int error = action(path.is_none() ? nullptr : name.c_str());
    return error ? raise_os_error(thread, error > 0 ? error : errno) : Result<void>{};
}

Result<void> read_settings(Thread& thread, Value path) { return on_file(thread, path, rl_read_init_file); }
Result<void> read_history_file(Thread& thread, Value path) { return on_file(thread, path, read_history); }

Result<void> write_history_file(Thread& thread, Value path) {
    if (int limit = state_of(thread).history_length; limit >= 0) {
        stifle_history(limit);
        unstifle_history();
    }
    return on_file(thread, path, write_history);
}

std::optional<std::string> history_item(Thread&, int number) {
    const HIST_ENTRY* entry = number > 0 && number <= history_length ? history_get(history_base + number - 1) : nullptr;
    return entry ? std::optional<std::string>{entry->line} : std::nullopt;
}

// Builds the history anew, since versions of libedit differ in how they number its entries.
Result<void> change_history(Thread& thread, int position, const std::optional<std::string>& replacement) {
    if (position < 0)
        return thread.raise(Exc::ValueError, "History index cannot be negative");
    if (position >= history_length)
        return thread.raise(Exc::ValueError, "No history item at position {}", position);
    std::vector<std::optional<std::string>> lines;
    for (int number = 1; number <= history_length; ++number)
        lines.push_back(number == position + 1 ? replacement : history_item(thread, number));
    clear_history();
    for (const auto& line : lines) {
        if (line)
            add_history(line->c_str());
    }
    return {};
}

Result<void> remove_item(Thread& thread, int position) { return change_history(thread, position, std::nullopt); }
Result<void> replace_item(Thread& thread, int position, const std::string& line) {
    return change_history(thread, position, line);
}

Result<void> append_history_file(Thread& thread, int count, Value path) {
    if (count < 0)
        return thread.raise(Exc::ValueError, "nelements must be positive");
    return on_file(thread, path, [&](const char* name) { return append_history(count, name); });
}

constexpr MethodDef functions[] = {
    method<"parse_and_bind(string, /)", [](Thread&, const std::string& line) { rl_parse_and_bind(line.c_str()); }>(
        "Applies one line of libedit's settings."),
    method<"read_init_file(filename=None, /)", read_settings>("Applies a file of libedit's settings."),
    method<"get_line_buffer()", [](Thread&) { return std::string{rl_line_buffer ? rl_line_buffer : ""}; }>(
        "Gives the line being edited."),
    method<"insert_text(string, /)", [](Thread&, const std::string& text) { rl_insert_text(text.c_str()); }>(
        "Inserts text at the cursor."),
    // Not rl_redisplay(), which pushes a Ctrl-R and so starts a search.
    method<"redisplay()", [](Thread&) { rl_forced_update_display(); }>("Draws the line again."),
    method<"_pasted()", [](Thread& thread) { return std::string{state_of(thread).keyboard.pasted()}; }>(
        "Gives the pasted text that has not been read yet."),
    method<"_drop_pasted()", [](Thread& thread) { state_of(thread).keyboard = {}; }>("Forgets that text."),
    method<"set_startup_hook(function=None, /)", set_hook<&State::startup_hook>>(
        "Sets what is called before each prompt."),
    method<"set_completer(function=None, /)", set_hook<&State::completer>>(
        "Sets the function(text, state) that completes words."),
    method<"get_completer()", get_member<&State::completer>>("Gives the function that completes words."),
    method<"set_completer_delims(string, /)", set_member<std::string, &State::delimiters>>(
        "Sets the characters that end a word."),
    method<"get_completer_delims()", get_member<&State::delimiters>>("Gives the characters that end a word."),
    method<"get_begidx()", get_member<&State::word_start>>("Gives where the word being completed starts."),
    method<"get_endidx()", get_member<&State::word_end>>("Gives where the word being completed ends."),
    method<"add_history(string, /)", [](Thread&, const std::string& line) { add_history(line.c_str()); }>(
        "Adds a line to the history."),
    method<"clear_history()", [](Thread&) { clear_history(); }>("Empties the history."),
    method<"get_history_item(index, /)", history_item>("Gives a line of the history, counting from 1."),
    method<"remove_history_item(pos, /)", remove_item>("Removes a line from the history, counting from 0."),
    method<"replace_history_item(pos, line, /)", replace_item>("Changes a line of the history, counting from 0."),
    method<"append_history_file(nelements, filename=None, /)", append_history_file>("Adds the latest lines to a file."),
    method<"get_current_history_length()", [](Thread&) { return history_length; }>("Counts the lines in the history."),
    method<"set_history_length(length, /)", set_member<int, &State::history_length>>(
        "Sets how many lines a history file keeps."),
    method<"get_history_length()", get_member<&State::history_length>>("Gives how many lines a history file keeps."),
    method<"set_auto_history(enabled, /)", set_member<bool, &State::keeps_history>>(
        "Sets whether lines that are read join the history."),
    method<"read_history_file(filename=None, /)", read_history_file>("Adds a file's lines to the history."),
    method<"write_history_file(filename=None, /)", write_history_file>("Saves the history."),
};

Result<void> initialize(Thread& thread, Module& module) {
    // libedit takes its encoding from the locale, and pycore's streams are UTF-8 in any locale.
    if (MB_CUR_MAX == 1)
        std::setlocale(LC_CTYPE, "C.UTF-8");
    rl_readline_name = "python";
    rl_catch_signals = 0;
    rl_getc_function = read_character;
    rl_attempted_completion_function = complete;
    rl_startup_hook = reinterpret_cast<decltype(rl_startup_hook)>(reinterpret_cast<void*>(run_startup_hook));
    rl_initialize();
    rl_parse_and_bind("bind ^I ed-insert");
    line_editor(thread).read_line = read_line;
    return module.add(thread, "backend", thread.name<"editline">());
}

constexpr ModuleSpec readline_module{.name = "readline",
                                     .doc = "Line editing, history and completion for input(), on libedit.",
                                     .functions = functions,
                                     .initialize = initialize};

}  // namespace

PYCORE_MODULE(readline_module)

}  // namespace pycore::line_editing

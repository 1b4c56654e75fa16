"""The interactive prompt. It compiles with the interpreter's own pipeline, so it serves any variant.

One source serves both dialects, so its types are in comments.
"""

import codeop
import linecache
import os
import re
import sys
import types  # noqa: F401

IS_PYTHON_2 = sys.version_info[0] == 2
HISTORY_LENGTH = 5000
INDENT = "    "
# A terminal then puts marks around pasted text.
MARK_PASTES, STOP_MARKING_PASTES = "\033[?2004h", "\033[?2004l"
FIRST_LINE_OF_CODE = r"(?m)^[ \t]*[^\s#].*"
PART_OF_A_BLOCK = r"[ \t]|(else|elif|except|finally)\b"


def setting(name):
    # type: (str) -> str | None
    return None if sys.flags.ignore_environment else os.environ.get(name)


def takes_escapes():
    # type: () -> bool
    return sys.stdout.isatty() and os.environ.get("TERM", "dumb") != "dumb"


class Editor:
    """Line editing, completion and history, through the readline module."""

    active = None  # type: Editor | None

    def __init__(self):
        # type: () -> None
        import readline
        import rlcompleter

        self.readline = readline
        self.names = rlcompleter.Completer()
        self.history = history_file()
        self.can_save = True
        readline.set_completer(self.complete)
        readline.parse_and_bind("bind ^I rl_complete")
        readline.set_history_length(HISTORY_LENGTH)
        try:
            readline.read_history_file(self.history)
        except EnvironmentError:
            # A file in another format is not ours to replace.
            self.can_save = not os.path.isfile(self.history) or os.path.getsize(self.history) == 0

    def complete(self, word, position):
        # type: (str, int) -> str | None
        if word:
            return self.names.complete(word, position)
        return INDENT if position == 0 else None

    def save_history(self):
        # type: () -> None
        try:
            if self.can_save:
                self.readline.write_history_file(self.history)
        except EnvironmentError:
            self.can_save = False

    def next_pasted_code(self):
        # type: () -> str
        """Looks ahead to the next pasted line that is neither blank nor a comment."""
        found = re.search(FIRST_LINE_OF_CODE, getattr(self.readline, "_pasted", str)())
        return found.group() if found else ""

    def drop_pasted(self):
        # type: () -> None
        getattr(self.readline, "_drop_pasted", str)()


class Prompt:
    """Reads statements and runs them in __main__."""

    def __init__(self):
        # type: () -> None
        self.names = sys.modules["__main__"].__dict__
        self.compiler = codeop.CommandCompiler()
        self.is_terminal = sys.stdin.isatty()
        self.input = getattr(sys.modules["__builtin__"], "raw_input") if IS_PYTHON_2 else input  # noqa: B009
        self.count = 0

    def read_line(self, prompt):
        # type: (object) -> str
        if getattr(sys.stdin, "closed", False):
            raise EOFError
        if self.is_terminal and sys.stdout.isatty():
            return self.edit_line(str(prompt))
        sys.stdout.flush()
        sys.stderr.write(str(prompt))
        sys.stderr.flush()
        line = sys.stdin.readline()
        if not line:
            raise EOFError
        return str(line[:-1] if line.endswith("\n") else line)

    def edit_line(self, prompt):
        # type: (str) -> str
        if not Editor.active or not takes_escapes():
            return self.input(prompt)
        os.write(1, MARK_PASTES.encode())
        try:
            return self.input(prompt)
        finally:
            os.write(1, STOP_MARKING_PASTES.encode())

    def compile_if_complete(self, source, filename):
        # type: (str, str) -> types.CodeType | None
        """A typed block ends at a blank line. A pasted one ends where its indentation does."""
        upcoming = Editor.active.next_pasted_code() if Editor.active else ""
        if not upcoming:
            return self.compiler(source, filename, "single")
        if re.match(PART_OF_A_BLOCK, upcoming):
            return None
        return self.compiler(source + "\n", filename, "single")

    def read_statement(self):
        # type: () -> types.CodeType
        # Lib's traceback shows a numbered name as <stdin>, and quotes its lines.
        filename = "<stdin>" if IS_PYTHON_2 else "<stdin>-%d" % self.count
        self.count += 1
        source = self.read_line(sys.ps1)
        if self.is_terminal and source in ("exit", "quit", "help") and source not in self.names:
            source += "()"
        code = self.compile_if_complete(source, filename)
        while code is None:
            try:
                source += "\n" + self.read_line(sys.ps2)
            except EOFError:
                sys.stderr.write("\n")
                code = compile(source + "\n", filename, "single", 0, True)
            else:
                code = self.compile_if_complete(source, filename)
        if not IS_PYTHON_2:
            linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)
        return code

    def run(self, code):
        # type: (types.CodeType) -> None
        try:
            exec(code, self.names)
        except SystemExit:
            raise
        except:  # noqa: E722  # An instance of a classic class is no BaseException.
            kind, error, trace = sys.exc_info()
            report(kind, error, trace and trace.tb_next)
        if IS_PYTHON_2 and getattr(sys.stdout, "softspace", False):
            sys.stdout.write("\n")

    def interact(self):
        # type: () -> None
        while True:
            try:
                code = self.read_statement()
            except EOFError:
                sys.stderr.write("\n")
                return
            except KeyboardInterrupt:
                sys.stderr.write("\nKeyboardInterrupt\n")
            except (SyntaxError, ValueError, OverflowError, RuntimeError, MemoryError) as error:
                error.__context__ = None
                if isinstance(error, SyntaxError):
                    error.filename = "<stdin>"
                report(type(error), error, None)
            else:
                # Now, since closing the terminal leaves no chance to.
                if Editor.active:
                    Editor.active.save_history()
                self.run(code)

    def run_startup_file(self):
        # type: () -> None
        path = setting("PYTHONSTARTUP")
        if not path:
            return
        try:
            with open(path, "rb") as file:
                code = compile(file.read(), path, "exec", 0, True)
        except (EnvironmentError, SyntaxError) as error:
            if not isinstance(error, SyntaxError):
                sys.stderr.write("Could not open PYTHONSTARTUP\n")
            report(type(error), error, None)
        else:
            self.names["__file__"] = path
            self.run(code)
            self.names.pop("__file__", None)


def history_file():
    # type: () -> str
    return setting("PYTHON_HISTORY") or os.path.expanduser("~/.pycore_history")


def enable_editing():
    # type: () -> None
    try:
        Editor.active = Editor()
    except ImportError:
        return
    import atexit

    atexit.register(Editor.active.save_history)


def print_in_colour(kind, error, trace):
    # type: (type, BaseException, types.TracebackType | None) -> None
    """Gives 2.7's traceback the colours that 3.13's has of its own."""
    import traceback

    parts = traceback.format_exception(kind, error, trace)
    place = r'(?m)^  File ("[^"]*"), line (\d+)'
    text = re.sub(place, "  File \033[35m\\1\033[0m, line \033[35m\\2\033[0m", "".join(parts[:-1]))
    name, colon, message = parts[-1].rstrip("\n").partition(": ")
    sys.stderr.write("%s\033[1;35m%s\033[0m%s\033[35m%s\033[0m\n" % (text, name, colon, message))


def report(kind, error, trace):  # type: ignore[no-untyped-def]
    if Editor.active:
        Editor.active.drop_pasted()
    sys.last_type, sys.last_value, sys.last_traceback = kind, error, trace
    if not IS_PYTHON_2:
        sys.last_exc = error.with_traceback(trace)
    sys.stdout.flush()
    adds_colour = IS_PYTHON_2 and takes_escapes() and sys.stderr.isatty() and not os.environ.get("NO_COLOR")
    hook = getattr(sys, "excepthook", sys.__excepthook__)
    try:
        (print_in_colour if adds_colour and hook is sys.__excepthook__ else hook)(kind, error, trace)
    except Exception:
        sys.stderr.write("Error in sys.excepthook:\n")
        hook_kind, hook_error, hook_trace = sys.exc_info()
        assert hook_kind is not None and hook_error is not None and hook_trace is not None
        hook_error.__context__, hook_error.__traceback__ = None, hook_trace.tb_next
        sys.__excepthook__(hook_kind, hook_error, hook_trace.tb_next)
        sys.stderr.write("\nOriginal exception was:\n")
        sys.__excepthook__(kind, error, trace)


def main(is_first):
    # type: (bool) -> None
    """Runs the prompt until the input ends. It is not the first thing to run if -i followed a program."""
    prompt = Prompt()
    if is_first:
        if not getattr(sys.flags, "quiet", False):
            sys.stderr.write("Python %s on %s\n" % (sys.version, sys.platform))
            sys.stderr.write('Type "help", "copyright", "credits" or "license" for more information.\n')
        prompt.run_startup_file()
    sys.ps1 = getattr(sys, "ps1", ">>> ")
    sys.ps2 = getattr(sys, "ps2", "... ")
    hook = getattr(sys, "__interactivehook__", enable_editing if IS_PYTHON_2 else None)
    if prompt.is_terminal and hook:
        hook()
    prompt.interact()

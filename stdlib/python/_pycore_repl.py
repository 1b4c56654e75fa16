"""The interactive prompt. It compiles with the interpreter's own pipeline, so it serves any variant."""

import codeop
import linecache
import os
import sys
from types import CodeType
from typing import Any


class Prompt:
    """Reads statements and runs them in __main__."""

    def __init__(self) -> None:
        self.names: dict[str, Any] = sys.modules["__main__"].__dict__
        self.compiler = codeop.CommandCompiler()
        self.is_terminal = sys.stdin.isatty()
        self.count = 0

    def read_line(self, prompt: object) -> str:
        if self.is_terminal and sys.stdout.isatty():
            return input(str(prompt))
        sys.stdout.flush()
        print(prompt, end="", file=sys.stderr, flush=True)
        if line := sys.stdin.readline():
            return str(line.removesuffix("\n"))
        raise EOFError

    def read_statement(self) -> CodeType:
        # Lib's traceback shows such a name as <stdin>.
        filename = f"<stdin>-{self.count}"
        self.count += 1
        source = self.read_line(sys.ps1)
        if self.is_terminal and source in ("exit", "quit", "help") and source not in self.names:
            source += "()"
        while (code := self.compiler(source, filename, "single")) is None:
            try:
                source += "\n" + self.read_line(sys.ps2)
            except EOFError:
                print(file=sys.stderr)
                code = compile(source + "\n", filename, "single", dont_inherit=True)
                break
        linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
        return code

    def run(self, code: CodeType) -> None:
        try:
            exec(code, self.names)
        except SystemExit:
            raise
        except BaseException as error:
            report(error.with_traceback(error.__traceback__ and error.__traceback__.tb_next))

    def interact(self) -> None:
        while True:
            try:
                code = self.read_statement()
            except EOFError:
                print(file=sys.stderr)
                return
            except KeyboardInterrupt:
                print("\nKeyboardInterrupt", file=sys.stderr)
            except (SyntaxError, ValueError, OverflowError, NotImplementedError, RecursionError, MemoryError) as error:
                failure = error.with_traceback(None)
                failure.__context__ = None
                if isinstance(failure, SyntaxError):
                    failure.filename = "<stdin>"
                report(failure)
            else:
                self.run(code)

    def run_startup_file(self) -> None:
        path = None if sys.flags.ignore_environment else os.environ.get("PYTHONSTARTUP")
        if not path:
            return
        try:
            with open(path, "rb") as file:
                code = compile(file.read(), path, "exec", dont_inherit=True)
        except (OSError, SyntaxError) as error:
            print("Could not open PYTHONSTARTUP", file=sys.stderr)
            report(error.with_traceback(None))
        else:
            self.run(code)


def history_file() -> str:
    chosen = None if sys.flags.ignore_environment else os.environ.get("PYTHON_HISTORY")
    return chosen or os.path.expanduser("~/.pycore_history")


def enable_editing() -> None:
    try:
        import readline
    except ImportError:
        return
    import atexit
    import contextlib
    import rlcompleter

    readline.set_completer(rlcompleter.Completer().complete)
    readline.parse_and_bind("bind ^I rl_complete")
    history = history_file()
    with contextlib.suppress(OSError):
        readline.read_history_file(history)

    @atexit.register
    def save_history() -> None:
        with contextlib.suppress(OSError):
            readline.write_history_file(history)


def report(error: BaseException) -> None:
    sys.last_exc = sys.last_value = error
    sys.last_type, sys.last_traceback = type(error), error.__traceback__
    sys.stdout.flush()
    sys.excepthook(type(error), error, error.__traceback__)


def main(is_first: bool) -> None:
    """Runs the prompt until the input ends. It is not the first thing to run if -i followed a program."""
    prompt = Prompt()
    if is_first:
        if not sys.flags.quiet:
            print(f"Python {sys.version} on {sys.platform}", file=sys.stderr)
            print('Type "help", "copyright", "credits" or "license" for more information.', file=sys.stderr)
        prompt.run_startup_file()
    sys.ps1 = getattr(sys, "ps1", ">>> ")
    sys.ps2 = getattr(sys, "ps2", "... ")
    if prompt.is_terminal and (hook := getattr(sys, "__interactivehook__", None)):
        hook()
    prompt.interact()

"""What the command does on a terminal, where CPython cannot be the oracle.

usage: terminal_test.py PYCORE [UNITTEST_ARGS]
"""

import os
import pty
import select
import signal
import subprocess
import sys
import tempfile
import termios
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PYCORE = str(Path(sys.argv.pop(1)).resolve())
PATIENCE_SECONDS = 60
COLOUR = "\033[35m"
CTRL_C, CTRL_D, UP = "\x03", "\x04", "\033[A"


class OnATerminal(unittest.TestCase):
    def setUp(self) -> None:
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def start(self, *arguments: str, **variables: str) -> None:
        caches = os.environ.get("XDG_CACHE_HOME", os.path.expanduser("~/.cache"))
        environment = {"TERM": "xterm", "HOME": str(self.home), "XDG_CACHE_HOME": caches, "PAGER": "cat", **variables}
        self.child, self.terminal = pty.fork()
        if self.child == 0:
            os.chdir(self.home)
            # A background job or nohup would hand these down as ignored.
            for number in (signal.SIGINT, signal.SIGHUP):
                signal.signal(number, signal.SIG_DFL)
            os.execve(PYCORE, [PYCORE, *arguments], {"PATH": os.defpath, **environment})
        self.addCleanup(os.close, self.terminal)
        self.unread = b""

    def read_more(self) -> bool:
        self.assertTrue(select.select([self.terminal], [], [], PATIENCE_SECONDS)[0], f"stuck after {self.unread!r}")
        try:
            more = os.read(self.terminal, 65536)
        except OSError:
            return False
        self.unread += more
        return bool(more)

    def wait_for(self, phrase: str) -> str:
        while phrase.encode() not in self.unread:
            self.assertTrue(self.read_more(), f"no {phrase!r} in {self.unread!r}")
        before, _, self.unread = self.unread.partition(phrase.encode())
        return before.decode()

    def press(self, keys: str) -> None:
        os.write(self.terminal, keys.encode())

    def wait_for_prompt(self, prompt: str = ">>> ") -> str:
        shown = self.wait_for(prompt)
        # The editor draws the prompt before it takes the terminal out of line mode.
        deadline = time.monotonic() + PATIENCE_SECONDS
        while termios.tcgetattr(self.terminal)[3] & termios.ICANON and time.monotonic() < deadline:
            time.sleep(0.005)
        return shown

    def enter(self, line: str, prompt: str = ">>> ") -> str:
        self.press(line + "\r")
        self.wait_for("\n")
        return self.wait_for_prompt(prompt)

    def finish(self) -> tuple[int, str]:
        while self.read_more():
            pass
        return os.waitstatus_to_exitcode(os.waitpid(self.child, 0)[1]), self.unread.decode()


class Prompt(OnATerminal):
    variant: tuple[str, ...] = ()

    def open(self, **variables: str) -> None:
        self.start(*self.variant, **variables)
        self.wait_for_prompt()

    def test_a_session(self) -> None:
        (self.home / "start.py").write_text("six = 6")
        self.open(PYTHONSTARTUP="start.py")
        self.assertIn("42", self.enter("six * 7"))
        self.assertIn("43", self.enter(UP + " + 1"))
        self.enter("def long_name():", "... ")
        self.enter("\treturn 5 ** 4", "... ")
        self.enter("")
        self.enter("its_result = long_name()")
        self.assertIn("625", self.enter("its_r\t"))
        self.assertIn("Help on function", self.enter("help(long_name)"))
        self.assertIn(COLOUR, self.enter("1 / 0"))
        self.assertIn("SyntaxError", self.enter("1 +"))

        self.press("print(11 * 11); __import__('time').sleep(600)\r")
        self.wait_for("121")
        self.press(CTRL_C)
        self.assertIn("KeyboardInterrupt", self.wait_for_prompt())
        self.press(CTRL_D)
        self.assertEqual(self.finish()[0], 0)

    def test_pasting_a_block_with_blank_lines(self) -> None:
        self.open()
        lines = ["class A:", "\tx = 20", "", "\tdef f(self):", "\t\treturn self.x + 1", "if A:", "  y = 2", "", "else:"]
        self.press("\033[200~" + "\r".join([*lines, "  y = 3", "print(A().f() * y * 1000)"]) + "\033[201~\r")
        self.assertNotIn("Error", self.wait_for("42000"))
        self.wait_for_prompt()
        self.press("exit\r")
        self.assertEqual(self.finish()[0], 0)

    def test_history_outlives_a_closed_terminal(self) -> None:
        self.open()
        self.enter("123 * 1001")
        os.kill(self.child, signal.SIGHUP)
        self.finish()
        self.open(NO_COLOR="1")
        self.assertIn("123123", self.enter(UP))
        self.assertNotIn(COLOUR, self.enter("1 / 0"))
        self.press("exit(3)\r")
        self.assertEqual(self.finish()[0], 3)


class PromptOfAnotherVariant(Prompt):
    variant = ("--parser", "pgen", "--opcodes", "stack")


@unittest.skipUnless((Path(PYCORE).parent / "lib/python2.7/os.py").exists(), "this build has no Lib for 2.7")
class PromptOfPython2(Prompt):
    variant = ("--dialect", "2.7")


class Reports(OnATerminal):
    def conform(self, **variables: str) -> str:
        self.start("conform", "--jobs", "1", str(ROOT / "conformance/ranges"), **variables)
        return self.finish()[1]

    def test_colour_and_progress(self) -> None:
        self.assertRegex(self.conform(), r"(?s)\r\033\[K.*\033\[32m\d+ passed")
        self.assertNotRegex(self.conform(NO_COLOR="1"), r"\033\[\d+m")
        self.assertNotIn("\033", self.conform(TERM="dumb"))
        piped = subprocess.run([PYCORE, "conform", ROOT / "conformance/ranges"], capture_output=True, text=True)
        self.assertNotIn("\033", piped.stdout + piped.stderr)

    def test_a_script_s_traceback_has_colour(self) -> None:
        self.start("-c", "1 / 0")
        self.assertIn(COLOUR, self.finish()[1])


class Completion(unittest.TestCase):
    def test_bash_completion(self) -> None:
        script = """source "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
                    _pycore "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[*]}" """
        for typed, offered in {
            "confo": "conform",
            "trace --ht": "--html",
            "bench --abl": "--ablate",
            "run --opcodes st": "stack",
            "dis --passes fold,pee": "fold,peephole",
            "--set register.fu": "register.fusion=",
            "new-plugin ov": "overlay",
        }.items():
            command = ["bash", "-c", script, str(ROOT / "tools/packaging/pycore.bash"), PYCORE, *typed.split()]
            self.assertEqual(subprocess.check_output(command, text=True).strip(), offered)


if __name__ == "__main__":
    unittest.main()

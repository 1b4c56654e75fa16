# time-scale: 3
"""The REPL through a pseudo-terminal. Each step waits for a phrase that only the right behaviour prints."""
import os
import pty
import sys
import time

os.environ.update(PYTHON_BASIC_REPL="1", PYTHON_HISTORY="history", TERM="xterm", NO_COLOR="1")
child, terminal = pty.fork()
if child == 0:
    os.execv(sys.executable, [sys.executable, "-q"])
unread = b""


def wait_for(phrase):
    global unread
    while phrase not in unread:
        unread += os.read(terminal, 4096)
    unread = unread.partition(phrase)[2]


def step(label, keys, *phrases):
    time.sleep(0.1)
    os.write(terminal, keys)
    for phrase in phrases:
        wait_for(phrase)
    print(label)


wait_for(b">>> ")
step("value", b"6 * 7\r", b"42", b">>> ")
step("history", b"\x10 + 1\r", b"43", b">>> ")
step("editing", b"00 + 1\x015\r", b"501", b">>> ")
step("block", b"def long_name():\r", b"... ")
step("body", b"    return 'r\xc3\xa9sult'.upper()\r", b"... ")
step("end of block", b"\r", b">>> ")
step("completion", b"long_n\t", b"ame(")
step("call", b"\r", b"'R\xc3\x89SULT'", b">>> ")
step("error", b"1 / 0\r", b"ZeroDivisionError", b">>> ")
step("half a line", b"dropped", b"dropped")
step("Ctrl-C at the prompt", b"\x03", b"KeyboardInterrupt", b">>> ")
step("long run", b"print(11 * 11); __import__('time').sleep(60)\r", b"121")
step("Ctrl-C in a run", b"\x03", b"KeyboardInterrupt", b">>> ")
step("still alive", b"2 ** 9\r", b"512", b">>> ")
step("Ctrl-D", b"\x04")
print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), os.path.getsize("history") > 0)

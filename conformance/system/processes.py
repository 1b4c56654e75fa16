# level: 2
"""Child processes, and the modules that describe this one."""
import faulthandler
import fcntl
import grp
import locale
import os
import pwd
import resource
import signal
import subprocess
import termios


def show(*sources):
    for source in sources:
        try:
            outcome = repr(eval(source))
        except Exception as error:
            outcome = f"{type(error).__name__}: {error}"
        print(source, "->", outcome)


def shell(command, **options):
    done = subprocess.run(command, shell=True, capture_output=True, text=True, **options)
    return done.returncode, done.stdout, done.stderr


show("shell('cat; echo $NAME >&2; exit 3', input='fed', env={'NAME': 'value'})", "shell('pwd', cwd='/')", "shell('', cwd='missing')",
     "shell('umask', umask=0o27)", "shell('kill -TERM $$')", "shell('', preexec_fn=lambda: 1 / 0)", "subprocess.run(['./missing'])",
     "os.waitstatus_to_exitcode(os.waitpid(os.posix_spawnp('sh', ['sh', '-c', 'exit 4'], os.environ), 0)[1])", "os.execv('x', [])",
     "os.wait()")

os.register_at_fork(before=lambda: print("before", flush=True))
reading, writing = os.pipe()
if (child := os.fork()) == 0:
    os.write(writing, b"from the child")
    os._exit(7)
show("os.read(reading, 99)", "os.WEXITSTATUS(os.wait4(child, 0)[1])", "fcntl.fcntl(reading, fcntl.F_GETFD)", "os.write(writing, b'abc')",
     "fcntl.ioctl(reading, termios.FIONREAD, bytes(4))", "fcntl.fcntl(-1, 0)", "termios.tcgetattr(reading)")
show("pwd.getpwuid(0).pw_name", "pwd.getpwnam('no such user')", "grp.getgrgid(0).gr_gid", "resource.getrlimit(-1)",
     "resource.getrusage(resource.RUSAGE_SELF).ru_maxrss > 0", "locale.setlocale(locale.LC_NUMERIC)", "locale.localeconv()['grouping']",
     "locale.setlocale(locale.LC_ALL, 'nonesuch')", "locale.getencoding()")

with open("dump", "w+") as dump:
    faulthandler.register(signal.SIGUSR1, dump, all_threads=False)
    os.kill(os.getpid(), signal.SIGUSR1)
    print(faulthandler.unregister(signal.SIGUSR1), dump.seek(0), dump.read())

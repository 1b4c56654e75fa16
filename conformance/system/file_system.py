# level: 2
"""Files and folders through os, pathlib, shutil and tempfile."""
import errno
import os
import pathlib
import shutil
import stat
import tempfile


def show(*sources):
    for source in sources:
        try:
            outcome = repr(eval(source))
        except Exception as error:
            outcome = f"{type(error).__name__}: {error}"
        print(source, "->", outcome)


os.umask(0o022)
os.makedirs("top/inner")
pathlib.Path("top/file").write_text("contents")
show("os.symlink('file', 'top/link')", "os.symlink('nowhere', 'top/broken')", "os.readlink(b'top/link')", "os.link('top/file', 'hard')",
     "os.stat('hard').st_nlink", "stat.filemode(os.lstat('top/link').st_mode)", "os.chmod('hard', 0o600)",
     "oct(os.stat('top/link').st_mode)", "os.utime('hard', (1.5, 2))", "os.stat('hard').st_atime", "os.stat('hard')[8]",
     "os.utime('hard', ns=(1, 2 * 10**9 + 3))", "os.stat('hard').st_mtime_ns", "os.truncate('hard', 3)",
     "sorted(os.listdir(b'top'))", "os.access('top/broken', os.F_OK)", "os.stat_result(range(10)).st_mtime",
     "sorted((e.path, e.is_dir(), e.is_file(), e.is_symlink()) for e in os.scandir('top'))")
show("os.stat('missing')", "os.stat(1.5)", "os.stat('a\\0')", "os.mkdir(None)", "os.mkdir('top')", "os.rmdir('top')", "os.listdir('hard')",
     "os.listdir([])", "os.rename('missing', pathlib.Path('other'))", "os.stat(0, dir_fd=0)", "os.stat('.', dir_fd='x')",
     "os.utime('hard', 1)", "os.close(999)", "os.read(0, -1)", "os.fspath(1)", "os.chown('hard', -2, 0)", "os.putenv('a=b', '')",
     "os.sysconf('nonesuch')", "os.strerror(errno.ENOENT)", "errno.errorcode[errno.EAGAIN]", "len(os.urandom(5))")

folder = os.open("top", os.O_RDONLY)
file = os.open("new", os.O_RDWR | os.O_CREAT, dir_fd=folder)
show("os.writev(file, [b'ab', b'cd'])", "os.pwrite(file, b'X', 1)", "os.lseek(file, 0, os.SEEK_SET)", "os.read(file, 9)",
     "os.get_inheritable(file)", "os.isatty(file)", "sorted(os.listdir(folder))", "os.close(file)", "os.close(folder)")

with tempfile.TemporaryDirectory(dir=".") as scratch:
    shutil.copytree("top", f"{scratch}/copy", symlinks=True)
    print(sorted(str(path.relative_to(scratch)) for path in pathlib.Path(scratch).rglob("*")))
    with tempfile.NamedTemporaryFile("w+", dir=scratch) as f:
        print(f.write("abc"), f.seek(0), f.read())
shutil.rmtree("top")
print(os.listdir())

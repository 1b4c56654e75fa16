"""What `pycore -m site` runs. One source serves both dialects."""

import os
import site
import sys

USAGE = """usage: pycore -m site [--user-base] [--user-site]

Shows sys.path and the user's folders, or only the folders that the options name. With options, the exit status
is 0 if the user's site-packages is enabled, 1 if it was turned off and 2 if it is unsafe.
"""


def show_everything():
    # type: () -> None
    lines = ["sys.path = ["] + ["    %r," % (folder,) for folder in sys.path] + ["]"]
    for name, folder in ("USER_BASE", site.getuserbase()), ("USER_SITE", site.getusersitepackages()):
        lines.append("%s: %r (%s)" % (name, folder, "exists" if os.path.isdir(folder) else "doesn't exist"))
    lines.append("ENABLE_USER_SITE: %r\n" % site.ENABLE_USER_SITE)
    sys.stdout.write("\n".join(lines))


def main(options):
    # type: (list[str]) -> int
    if not options:
        show_everything()
        return 0
    folders = ("--user-base", site.getuserbase()), ("--user-site", site.getusersitepackages())
    chosen = [folder for option, folder in folders if option in options]
    if not chosen:
        sys.stdout.write(USAGE)
        return 10
    sys.stdout.write(os.pathsep.join(chosen) + "\n")
    return {True: 0, False: 1, None: 2}[site.ENABLE_USER_SITE]


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

"""Draws tables, trees, panels and Markdown for a colour terminal with Rich."""

import io
import zlib

from rich.console import Console
from rich.markdown import Markdown
from rich.panel import Panel
from rich.table import Table
from rich.tree import Tree


def main() -> None:
    screen = io.StringIO()
    console = Console(file=screen, width=100, force_terminal=True, color_system="truecolor", _environ={})
    for frame in range(22):
        table = Table("Host", "State", "Load", "Last message", title=f"Frame {frame}")
        tree = Tree("[bold]cluster")
        for host in range(20):
            state = "[green]up[/]" if (host + frame) % 6 else "[bold red on white]down[/] :warning:"
            table.add_row(
                f"node-{host}", state, f"{host * frame % 100}%", "東京 link checked, all is well " * (host % 4)
            )
            tree.add(f"node-{host}").add(f"[italic]disk {host % 3}")
        console.print(table, Panel(tree, title="Layout"))
        console.print({"frame": frame, "paths": [f"/var/log/{n}.log" for n in range(12)], "ok": True})
        console.print(Markdown(f"# Notes\n\n* **{frame}** frames drawn\n* see `help` for *more*\n\n> Keep calm."))
    print(len(screen.getvalue()), zlib.crc32(screen.getvalue().encode()))


if __name__ == "__main__":
    main()

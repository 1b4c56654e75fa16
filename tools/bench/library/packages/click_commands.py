"""Runs a command-line tool made with Click, with good and bad arguments, prompts and help."""

import zlib

import click
from click.testing import CliRunner


@click.group()
@click.option("--verbose", "-v", count=True, help="Say more.")
@click.pass_context
def store(context: click.Context, verbose: int) -> None:
    """Keeps track of what is in the store."""
    context.obj = verbose


@store.command()
@click.argument("names", nargs=-1, required=True)
@click.option("--count", type=click.IntRange(1, 99), default=1, show_default=True, help="How many of each.")
@click.option("--shelf", type=click.Choice(["top", "middle", "bottom"]), prompt=True, help="Where they go.")
@click.option("--fragile/--sturdy", default=False, help="Whether to handle them with care.")
@click.pass_obj
def add(verbose: int, names: tuple[str, ...], count: int, shelf: str, fragile: bool) -> None:
    """Puts NAMES on a shelf."""
    for name in names:
        click.secho(f"{count} x {name} on the {shelf} shelf{'!' * verbose}", fg="red" if fragile else "green")


def main() -> None:
    runner = CliRunner()
    checksum = 0
    for count in range(330):
        for line in (f"-vv add cup jug --count {count % 120} --shelf top", "add --fragile vase", "add --help", "ad x"):
            result = runner.invoke(store, line, input="attic\nmiddle\n", color=True, terminal_width=80)
            checksum = zlib.crc32(f"{result.exit_code} {result.output}".encode(), checksum)
    print(checksum)


if __name__ == "__main__":
    main()

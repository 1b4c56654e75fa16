"""Does what applications do with the native modules, classes and imports, for profile-guided optimisation."""

import abc
import asyncio
import csv
import dataclasses
import datetime
import enum
import functools
import inspect
import io
import json
import logging
import marshal
import os
import pathlib
import pickle
import re
import struct
import typing
import unittest
import urllib.parse


@dataclasses.dataclass
class Reading:
    station: str
    taken: datetime.datetime
    values: list[float]
    flags: dict[str, bool]


def exchange_data() -> None:
    start = datetime.datetime(2001, 2, 3, tzinfo=datetime.UTC)
    readings = [
        Reading(
            f"{'Ålesund' if n % 9 == 0 else 'Leeds'} {n}", start + datetime.timedelta(hours=n), [n / 3, n], {"ok": True}
        )
        for n in range(3000)
    ]
    plain = [{**vars(reading), "taken": reading.taken.isoformat()} for reading in readings]
    for indent in (None, None, 1):
        for record in json.loads(json.dumps(plain, indent=indent)):
            json.loads(json.dumps(record))
            taken = datetime.datetime.fromisoformat(record["taken"])
            struct.unpack("<qd", struct.pack("<qd", taken.date().toordinal(), (taken - start).total_seconds()))
        pickle.loads(pickle.dumps([readings, plain]))
    table = io.StringIO()
    csv.writer(table).writerows((each.station, f"{each.taken:%d %B, %Y}", *each.values) for each in readings * 3)
    sorted(csv.reader(table.getvalue().splitlines()))


def load_modules() -> None:
    """As an import from the bytecode cache does."""
    for name in ("typing", "argparse", "ipaddress", "_pydatetime", "numbers", "configparser", "_pyio", "tarfile"):
        path = pathlib.Path(typing.__file__).with_name(name + ".py")
        cached = marshal.dumps(compile(path.read_bytes(), path, "exec"))
        for _ in range(8):
            exec(marshal.loads(cached), {"__name__": name})


def scan_text() -> None:
    source = inspect.getsource(logging)
    rules = [re.compile(rule) for rule in (r"\s+", r"#.*", r"(['\"])(?:\\.|.)*?\1", r"(?:if|def)\b", r"\w+", r"(?s).")]
    position = 0
    while position < len(source):
        position = next(match.end() for rule in rules if (match := rule.match(source, position)))
    for line in source.splitlines():
        if found := re.search(r"(?P<owner>\w+)\.(\w+)\((.*?)\)", line):
            re.sub(r"[A-Z]", lambda letter: "_" + letter[0].lower(), found["owner"] + found.group(2))
        re.split(r",\s*", line)
        urllib.parse.unquote(urllib.parse.quote(line))
    re.findall(r"(?im)^\s*class (\w+)", source + "\u2603")


class Level(enum.IntEnum):
    LOW = 1
    HIGH = 2


class Plugin(abc.ABC):
    @abc.abstractmethod
    def __len__(self) -> int: ...

    def __init__(self, *parts: str, **options: object) -> None:
        self.__dict__.update(options, parts=parts)

    def __getattr__(self, name: str) -> object:
        raise AttributeError(name)

    @functools.cached_property
    def title(self) -> str:
        return type(self).__name__.lower()


class Checks(unittest.TestCase):
    def runTest(self) -> None:
        kinds = [type(f"Plugin{number}", (Plugin,), {"__len__": lambda self: 1}) for number in range(8)]
        for kind in kinds * 4:
            plugin = kind("a", "b", level=Level(2))
            self.assertEqual(getattr(plugin, "missing", None) or plugin.title[:6], "plugin")
            self.assertIsInstance(plugin, typing.Sized)
        with self.assertRaises(FileNotFoundError):
            os.stat(pathlib.PurePath("no", "such").with_suffix(".file"))
        logging.getLogger("checks").warning("%s has %d kinds", self.id(), len(kinds))


async def relay(turns: int) -> None:
    async def runner(baton: asyncio.Event, following: asyncio.Event) -> None:
        await baton.wait()
        await asyncio.sleep(0)
        following.set()

    for _ in range(turns):
        batons = [asyncio.Event() for _ in range(41)]
        async with asyncio.TaskGroup() as team:
            for leg in range(40):
                team.create_task(runner(batons[leg], batons[leg + 1]))
            batons[0].set()


exchange_data()
load_modules()
scan_text()
logging.basicConfig(stream=io.StringIO())
assert unittest.TestSuite(Checks() for _ in range(300)).run(unittest.TestResult()).wasSuccessful()
asyncio.run(relay(60))

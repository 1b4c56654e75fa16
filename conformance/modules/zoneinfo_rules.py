# level: 2
import copy
import io
import pickle
import struct
import sys
import weakref
import zlib
import zoneinfo
from datetime import UTC, datetime, time, timedelta
from pathlib import Path

sys.path.append(sys.path[0] + "/../_support")
from preamble import below, show


def zone_file(rule, changes=(), periods=((0, 0, 0),)):
    def header(*counts):
        return b"TZif3" + bytes(15) + struct.pack(">6l", 0, 0, 0, *counts)

    names = b"LMT\0STD\0DST\0"
    body = b"".join(struct.pack(">q", when) for when, _ in changes) + bytes(period for _, period in changes)
    body += b"".join(struct.pack(">lBB", *period) for period in periods) + names
    return header(0, 0, 0) + header(len(changes), len(periods), len(names)) + body + b"\n" + rule + b"\n"


def readings(zone):
    for year in 1969, 1970, 1971, 2024:
        for day in range(0, 366):
            instant = datetime(year, 1, 1, tzinfo=UTC) + timedelta(day, below(12 * 3600))
            local, naive = instant.astimezone(zone), instant.replace(tzinfo=zone, fold=day % 2)
            yield local.isoformat(), local.fold, local.tzname(), naive.utcoffset(), naive.dst()


PERIODS = (-17762, 0, 0), (-18000, 0, 4), (-14400, 1, 8)
CHANGES = (86400 * 30, 1), (86400 * 90, 2), (86400 * 300, 1)
for rule in b"STD5DST,M3.2.0,M11.1.0", b"<+10>-10<+11>,M10.5.0,M4.1.0/3", b"IST-1GMT0,J300/-1:30,45/26", b"STD5", b"":
    zone = zoneinfo.ZoneInfo.from_file(io.BytesIO(zone_file(rule, CHANGES, PERIODS)), key="Test")
    print(rule, zone, repr(zone), zlib.crc32(repr(list(readings(zone))).encode()), time(tzinfo=zone).utcoffset())
for rule in b"STD", b"STD5DST", b"STD25", b"STD5DST,M13.1.0,M1.1.0", b"STD5DST,J0,J1", b"<A5", b"STD5DST,1,2,3":
    try:
        zoneinfo.ZoneInfo.from_file(io.BytesIO(zone_file(rule)))
    except ValueError:
        print("refused", rule)

Path("East").write_bytes(zone_file(b"STD5DST,M3.2.0,M11.1.0", CHANGES, PERIODS))
Path("Fixed").write_bytes(zone_file(b"LMT0"))
zoneinfo.reset_tzpath([str(Path.cwd())])


class Subclass(zoneinfo.ZoneInfo):
    pass


east = zoneinfo.ZoneInfo("East")
for hour in 5, 6, 7:
    print(repr(datetime(2024, 11, 3, hour, 30, tzinfo=UTC).astimezone(east)))
show(
    lambda: [east is other for other in (zoneinfo.ZoneInfo("East"), east.no_cache("East"), Subclass("East"))],
    lambda: [pickle.loads(pickle.dumps(east)) is east, copy.deepcopy(east) is east, weakref.ref(east)() is east],
    lambda: (Subclass("East"), east.key, time(tzinfo=zoneinfo.ZoneInfo("Fixed")).tzname()),
    lambda: (zoneinfo.ZoneInfo.clear_cache(only_keys=["East"]), zoneinfo.ZoneInfo("East") is east),
    lambda: pickle.dumps(zone),
    lambda: east.fromutc(datetime(2000, 1, 1)),
    lambda: east.fromutc(1),
    lambda: zoneinfo.ZoneInfo("../East"),
)

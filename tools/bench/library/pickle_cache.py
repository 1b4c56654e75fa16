"""Saves and restores a cache of objects and plain data: pickle."""

import datetime
import pickle
import random
from dataclasses import dataclass, field
from typing import NamedTuple, Optional


class Place(NamedTuple):
    latitude: float
    longitude: float


@dataclass
class Member:
    name: str
    joined: datetime.date
    home: Place
    sponsor: Optional["Member"]
    scores: list[int] = field(default_factory=list)
    tags: set[str] = field(default_factory=set)


def main() -> None:
    chance = random.Random(3)
    members: list[Member] = []
    for number in range(2000):
        joined = datetime.date(2020, 1, 1) + datetime.timedelta(chance.randrange(1500))
        sponsor = members[number // 10] if members else None
        scores = [chance.randrange(100000) for _ in range(12)]
        members.append(Member(f"member {number}", joined, Place(chance.random(), chance.random()), sponsor, scores))
        members[-1].tags.update(chance.sample(["new", "active", "paid", "away", "staff"], 2))
    table = {f"key:{number}": (number, number / 7, f"value {number}", b"\0" * 8, None) for number in range(8000)}
    total = 0
    for _ in range(14):
        restored = pickle.loads(pickle.dumps(members, protocol=5))
        assert restored[57] == members[57] and restored[57].sponsor is restored[5]
        assert pickle.loads(pickle.dumps(table, protocol=5)) == table
        for member in members[:500]:
            total += pickle.loads(pickle.dumps(member, protocol=4)).scores[0]
    print(total)


if __name__ == "__main__":
    main()

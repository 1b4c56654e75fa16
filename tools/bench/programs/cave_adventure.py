"""Plays a text adventure from typed commands: getattr dispatch, objects that hold objects, and messages."""

from collections import Counter
from dataclasses import dataclass, field

STEPS = {"north": -5, "south": 5, "east": 1, "west": -1}
THINGS = {"brass lamp": 3, "rope": 4, "apple": 1, "iron key": 1, "loaf": 2, "anvil": 11, "old map": 1}
SHORT = {"n": "go north", "s": "go south", "e": "go east", "w": "go west", "l": "look", "i": "inventory"}


class Refused(Exception):
    pass


@dataclass
class Item:
    name: str
    weight: int

    def __str__(self) -> str:
        return ("an " if self.name[0] in "aeiou" else "a ") + self.name


@dataclass
class Room:
    title: str
    dark: bool
    items: list[Item] = field(default_factory=list)
    exits: dict[str, "Room"] = field(default_factory=dict)


def listing(items: list[Item]) -> str:
    if not items:
        return "nothing"
    *rest, last = [str(item) for item in items]
    return f"{', '.join(rest)} and {last}" if rest else last


def find(noun: str, items: list[Item]) -> Item:
    for item in items:
        if noun in item.name.split():
            return item
    raise Refused(f"There is no {noun} to hand.")


class Game:
    def __init__(self) -> None:
        rooms = [Room(f"cave number {number}", dark=number % 4 == 3) for number in range(25)]
        for number, room in enumerate(rooms):
            room.exits = {way: rooms[number + step] for way, step in STEPS.items() if 0 <= number + step < 25}
            room.items = [Item(name, weight) for name, weight in THINGS.items() if (number + len(name)) % 3 == 0]
        self.room = rooms[12]
        self.bag: list[Item] = []

    def obey(self, command: str) -> str:
        command = command.strip().lower()
        verb, *words = [word for word in SHORT.get(command, command).split() if word not in ("the", "a", "to")]
        action = getattr(self, "do_" + verb, None)
        if action is None:
            raise Refused(f"I don't know how to {verb}.")
        return action(*words)

    def do_look(self) -> str:
        if self.room.dark and not any(item.name.endswith("lamp") for item in self.bag):
            return "It is too dark to see."
        return f"{self.room.title.capitalize()}. You see {listing(self.room.items)}. Exits: {'/'.join(self.room.exits)}"

    def do_go(self, way: str) -> str:
        try:
            self.room = self.room.exits[way]
        except KeyError:
            raise Refused("The rock is solid that way.") from None
        return self.do_look()

    def do_take(self, noun: str) -> str:
        item = find(noun, self.room.items)
        if item.weight + sum(held.weight for held in self.bag) > 15:
            raise Refused("That is too much to carry.")
        self.room.items.remove(item)
        self.bag.append(item)
        return f"You pick up {item}."

    def do_drop(self, noun: str) -> str:
        item = find(noun, self.bag)
        self.bag.remove(item)
        self.room.items.append(item)
        return f"You put down {item}."

    def do_inventory(self) -> str:
        return f"You carry {listing(sorted(self.bag, key=lambda item: (-item.weight, item.name)))}."


def main() -> None:
    commands = [*SHORT, *(f"Go to the {way} " for way in STEPS), "sing", "LOOK"]
    commands += [f"{verb} the {name.split()[-1]}" for verb in ("take", "drop") for name in THINGS]
    refusals: Counter[str] = Counter()
    seed, printed = 1976, 0
    for _ in range(300):
        game = Game()
        for _ in range(1000):
            seed = seed * 48271 % 2147483647
            try:
                printed += len(game.obey(commands[seed % len(commands)]))
            except Refused as refusal:
                refusals[str(refusal)] += 1
    print(printed, refusals.most_common(2))
    print(game.obey("i"))


if __name__ == "__main__":
    main()

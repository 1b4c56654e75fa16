"""Breeds exam timetables that spare students clashes: a genetic search with lists, slices and cached properties."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import combinations
from operator import attrgetter
from typing import TypeVar

T = TypeVar("T")
EXAMS, DAYS, SITTINGS, SEATS = 36, 5, 3, 110


class Dice:
    def __init__(self, seed: int) -> None:
        self.state = seed

    def below(self, limit: int) -> int:
        self.state = (self.state * 1664525 + 1013904223) % 2**32
        return (self.state >> 8) % limit

    def choice(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]


class School:
    def __init__(self, students: int, dice: Dice) -> None:
        self.entrants: Counter[int] = Counter()
        self.shared: Counter[tuple[int, int]] = Counter()
        for _ in range(students):
            faculty = dice.below(EXAMS)
            exams = sorted({(faculty + dice.below(8)) % EXAMS for _ in range(4)})
            self.entrants.update(exams)
            self.shared.update(combinations(exams, 2))


class Timetable:
    def __init__(self, school: School, slots: list[int]) -> None:
        self.school = school
        self.slots = slots

    @cached_property
    def faults(self) -> dict[str, int]:
        faults = dict.fromkeys(("clash", "same day", "no seat"), 0)
        for (first, second), students in self.school.shared.items():
            if self.slots[first] == self.slots[second]:
                faults["clash"] += students
            elif self.slots[first] // SITTINGS == self.slots[second] // SITTINGS:
                faults["same day"] += students
        seated = [0] * (DAYS * SITTINGS)
        for exam, slot in enumerate(self.slots):
            seated[slot] += self.school.entrants[exam]
        faults["no seat"] = sum(count - SEATS for count in seated if count > SEATS)
        return faults

    @property
    def penalty(self) -> int:
        return 20 * self.faults["clash"] + 5 * self.faults["no seat"] + self.faults["same day"]

    def cross(self, other: "Timetable", dice: Dice) -> "Timetable":
        start, stop = sorted((dice.below(EXAMS), dice.below(EXAMS)))
        slots = self.slots[:start] + other.slots[start:stop] + self.slots[stop:]
        while dice.below(5) < 3:
            exam = dice.below(EXAMS)
            if dice.below(2):
                slots[exam] = dice.below(DAYS * SITTINGS)
            else:
                slots[exam], slots[start] = slots[start], slots[exam]
        return Timetable(self.school, slots)


def main() -> None:
    dice = Dice(1859)
    school = School(400, dice)
    by_penalty = attrgetter("penalty")
    population = [Timetable(school, [dice.below(DAYS * SITTINGS) for _ in range(EXAMS)]) for _ in range(60)]

    def parent() -> Timetable:
        return min((dice.choice(population) for _ in range(3)), key=by_penalty)

    for generation in range(260):
        population.sort(key=by_penalty)
        if generation % 50 == 0:
            print(generation, population[0].penalty)
        population[4:] = [parent().cross(parent(), dice) for _ in population[4:]]
    print(min(population, key=by_penalty).faults)


if __name__ == "__main__":
    main()

"""Simulates a bank of lifts through an office day, tick by tick: objects, enums and state machines."""

from enum import Enum

FLOORS = 20


class State(Enum):
    IDLE = 0
    MOVING = 1
    LOADING = 2


class Passenger:
    def __init__(self, origin: int, destination: int, arrived: int) -> None:
        self.origin = origin
        self.destination = destination
        self.arrived = arrived


class Lift:
    capacity = 8

    def __init__(self, floor: int) -> None:
        self.floor = floor
        self.direction = 1
        self.state = State.IDLE
        self.waiting: list[Passenger] = []
        self.riders: list[Passenger] = []
        self.journeys: list[int] = []

    def has_room(self) -> bool:
        return len(self.riders) < self.capacity

    def estimate(self, passenger: Passenger) -> int:
        distance = passenger.origin - self.floor
        behind = self.state is not State.IDLE and distance * self.direction < 0
        return abs(distance) + 2 * (len(self.waiting) + len(self.riders)) + (FLOORS if behind else 0)

    def stops(self) -> list[int]:
        floors = [rider.destination for rider in self.riders]
        if self.has_room():
            floors.extend(passenger.origin for passenger in self.waiting)
        return floors

    def exchange(self, now: int) -> None:
        for rider in list(self.riders):
            if rider.destination == self.floor:
                self.riders.remove(rider)
                self.journeys.append(now - rider.arrived)
        for passenger in list(self.waiting):
            if passenger.origin == self.floor and self.has_room():
                self.waiting.remove(passenger)
                self.riders.append(passenger)

    def step(self, now: int) -> None:
        if self.state is State.LOADING:
            self.exchange(now)
        stops = self.stops()
        if not stops:
            self.state = State.IDLE
        elif self.floor in stops:
            self.state = State.LOADING
        else:
            if not any((stop - self.floor) * self.direction > 0 for stop in stops):
                self.direction = -self.direction
            self.floor += self.direction
            self.state = State.MOVING


def main() -> None:
    lifts = [Lift(floor) for floor in range(0, FLOORS, 4)]
    seed, now, people = 11, 0, 0
    closing = 160000
    while now < closing or any(lift.waiting or lift.riders for lift in lifts):
        seed = seed * 48271 % 2147483647
        if now < closing and seed % 100 < 55:
            origin = 0 if seed % 3 == 0 else seed // 100 % FLOORS
            destination = (origin + 1 + seed // 10000 % (FLOORS - 1)) % FLOORS
            passenger = Passenger(origin, destination, now)
            min(lifts, key=lambda lift: lift.estimate(passenger)).waiting.append(passenger)
            people += 1
        for lift in lifts:
            lift.step(now)
        now += 1
    journeys = [ticks for lift in lifts for ticks in lift.journeys]
    assert len(journeys) == people
    print(people, sum(journeys), max(journeys))


if __name__ == "__main__":
    main()

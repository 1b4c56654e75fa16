"""Simulates patients queueing for staff, each as a coroutine: discrete events, send and properties."""

from collections import deque
from collections.abc import Generator
from heapq import heappop, heappush

# Yields a desk and the minutes needed there, and is sent the time when that is over.
Patient = Generator[tuple["Desk", int], int, None]


class Desk:
    def __init__(self, staff: int) -> None:
        self.staff = staff
        self.busy = 0
        self.waiting: deque[tuple[Patient, int]] = deque()

    @property
    def has_room(self) -> bool:
        return self.busy < self.staff


class Clinic:
    def __init__(self) -> None:
        self.now = self.serial = 0
        self.events: list[tuple[int, int, Patient, Desk]] = []
        self.reception, self.doctors, self.pharmacy = Desk(2), Desk(6), Desk(2)
        self.stays: list[int] = []

    def patient(self, number: int) -> Patient:
        arrival = self.now
        yield self.reception, 1 + number * 7 % 5
        left = yield self.doctors, 4 + number * number % 17
        if number % 3:
            left = yield self.pharmacy, 2 + number % 4
        self.stays.append(left - arrival)

    def join(self, patient: Patient, desk: Desk, minutes: int) -> None:
        if desk.has_room:
            desk.busy += 1
            self.serial += 1
            heappush(self.events, (self.now + minutes, self.serial, patient, desk))
        else:
            desk.waiting.append((patient, minutes))

    def run_until(self, time: int) -> None:
        while self.events and self.events[0][0] <= time:
            self.now, _, patient, desk = heappop(self.events)
            desk.busy -= 1
            if desk.waiting:
                following, minutes = desk.waiting.popleft()
                self.join(following, desk, minutes)
            try:
                self.join(patient, *patient.send(self.now))
            except StopIteration:
                pass
        self.now = time


def main() -> None:
    clinic, count = Clinic(), 200000
    for number in range(count):
        clinic.run_until(clinic.now + number * 11 % 29 // 5)
        patient = clinic.patient(number)
        clinic.join(patient, *next(patient))
    clinic.run_until(clinic.now + count)
    assert len(clinic.stays) == count and min(clinic.stays) >= 5
    print(sum(clinic.stays), max(clinic.stays))


if __name__ == "__main__":
    main()

"""Replicates a key-value store over a lossy network until all copies agree: message classes and vector clocks."""

from collections import deque
from dataclasses import dataclass, field

Clock = dict[str, int]


@dataclass(frozen=True)
class Write:
    time: int
    author: str
    key: str
    value: int

    def beats(self, other: "Write") -> bool:
        return (self.time, self.author) > (other.time, other.author)


@dataclass
class Message:
    sender: "Replica"
    receiver: "Replica"

    def deliver(self, network: "Network") -> None:
        raise NotImplementedError


@dataclass
class Digest(Message):
    clock: Clock

    def deliver(self, network: "Network") -> None:
        logs = self.receiver.logs
        missing = {name: (seen, logs[name][seen:]) for name, seen in self.clock.items() if seen < len(logs[name])}
        if missing:
            network.send(Update(sender=self.receiver, receiver=self.sender, tails=missing))


@dataclass
class Update(Message):
    tails: dict[str, tuple[int, list[Write]]]

    def deliver(self, network: "Network") -> None:
        for name, (start, writes) in self.tails.items():
            for write in writes[len(self.receiver.logs[name]) - start :]:
                self.receiver.apply(write)


@dataclass
class Replica:
    name: str
    logs: dict[str, list[Write]]
    store: dict[str, Write] = field(default_factory=dict)
    time: int = 0

    def apply(self, write: Write) -> None:
        self.logs[write.author].append(write)
        self.time = max(self.time, write.time)
        current = self.store.get(write.key)
        if current is None or write.beats(current):
            self.store[write.key] = write

    def clock(self) -> Clock:
        return {name: len(log) for name, log in self.logs.items()}


class Network:
    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.in_flight: deque[Message] = deque()
        self.lost = 0

    def roll(self, sides: int) -> int:
        self.seed = self.seed * 48271 % 2147483647
        return self.seed % sides

    def send(self, message: Message) -> None:
        if self.roll(10) == 0:
            self.lost += 1
        else:
            self.in_flight.append(message)

    def tick(self) -> None:
        for _ in range(len(self.in_flight)):
            self.in_flight.popleft().deliver(self)


def main() -> None:
    network = Network(seed=2024)
    names = [f"node-{number}" for number in range(12)]
    replicas = [Replica(name, {other: [] for other in names}) for name in names]
    rounds = 0
    while rounds < 11000 or any(replica.store != replicas[0].store for replica in replicas):
        rounds += 1
        for replica in replicas:
            if rounds < 11000 and network.roll(3) == 0:
                replica.apply(Write(replica.time + 1, replica.name, f"item/{network.roll(300)}", network.roll(1000)))
            network.send(Digest(replica, replicas[network.roll(len(replicas))], replica.clock()))
        network.tick()
    print(rounds, network.lost, sum(write.value for write in replicas[0].store.values()))


if __name__ == "__main__":
    main()

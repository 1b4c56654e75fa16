"""Finds the greatest flow through pipe networks and the cut that limits it: graph search over dataclasses."""

from collections import deque
from dataclasses import dataclass, field


@dataclass(eq=False)
class Junction:
    pipes: list["Pipe"] = field(default_factory=list)


@dataclass
class Pipe:
    start: Junction
    end: Junction
    capacity: int
    flow: int = 0

    def other(self, junction: Junction) -> Junction:
        return self.end if junction is self.start else self.start

    def spare(self, junction: Junction) -> int:
        return self.capacity - self.flow if junction is self.start else self.flow

    def push(self, junction: Junction, amount: int) -> None:
        self.flow += amount if junction is self.start else -amount


@dataclass(frozen=True)
class Step:
    origin: Junction
    pipe: Pipe


@dataclass
class Network:
    source: Junction = field(default_factory=Junction)
    sink: Junction = field(default_factory=Junction)
    pipes: list[Pipe] = field(default_factory=list)

    def connect(self, start: Junction, end: Junction, capacity: int) -> None:
        pipe = Pipe(start, end, capacity)
        for pipes in (self.pipes, start.pipes, end.pipes):
            pipes.append(pipe)

    def explore(self) -> dict[Junction, Step]:
        steps: dict[Junction, Step] = {}
        queue = deque([self.source])
        while queue and self.sink not in steps:
            junction = queue.popleft()
            for pipe in junction.pipes:
                neighbour = pipe.other(junction)
                if neighbour not in steps and neighbour is not self.source and pipe.spare(junction) > 0:
                    steps[neighbour] = Step(junction, pipe)
                    queue.append(neighbour)
        return steps

    def saturate(self) -> int:
        total = 0
        while self.sink in (steps := self.explore()):
            path = [steps[self.sink]]
            while path[-1].origin is not self.source:
                path.append(steps[path[-1].origin])
            amount = min(step.pipe.spare(step.origin) for step in path)
            for step in path:
                step.pipe.push(step.origin, amount)
            total += amount
        return total


def build(seed: int, width: int, depth: int) -> Network:
    network = Network()
    layers = [[Junction() for _ in range(width)] for _ in range(depth)]
    for place in range(width):
        network.connect(network.source, layers[0][place], 60)
        network.connect(layers[-1][place], network.sink, 60)
    for level, following in enumerate(layers[1:]):
        for junction in layers[level]:
            for _ in range(3):
                seed = seed * 48271 % 2147483647
                network.connect(junction, following[seed % width], 1 + seed // 100 % 30)
    return network


def main() -> None:
    total = 0
    for town in range(25):
        network = build(7 + town, width=18, depth=12)
        flow = network.saturate()
        near = {network.source, *network.explore()}
        assert flow == sum(pipe.capacity for pipe in network.pipes if pipe.start in near and pipe.end not in near)
        total += flow
    print(total)


if __name__ == "__main__":
    main()

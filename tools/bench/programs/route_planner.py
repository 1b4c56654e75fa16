"""Finds cheapest routes over rough terrain, with and without a heuristic: graph search with a heap."""

from heapq import heappop, heappush

Place = tuple[int, int]
Roads = dict[Place, list[tuple[Place, int]]]


def build_roads(size: int) -> Roads:
    roads: Roads = {(x, y): [] for x in range(size) for y in range(size)}
    for (x, y), exits in roads.items():
        for place in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
            if place in roads:
                exits.append((place, 2 + (place[0] * place[1] * 31 + place[0] * 17) % 7))
    return roads


def cheapest(roads: Roads, start: Place, goal: Place, optimism: int) -> int:
    best = {start: 0}
    frontier = [(0, 0, start)]
    while True:
        _, cost, place = heappop(frontier)
        if place == goal:
            return cost
        if cost > best[place]:
            continue
        for neighbour, toll in roads[place]:
            total = cost + toll
            if neighbour not in best or total < best[neighbour]:
                best[neighbour] = total
                remaining = abs(neighbour[0] - goal[0]) + abs(neighbour[1] - goal[1])
                heappush(frontier, (total + optimism * remaining, total, neighbour))


def main() -> None:
    size, total = 100, 0
    roads = build_roads(size)
    for trip in range(45):
        start, goal = (trip * 37 % size, trip % 10), (trip * 53 % size, size - 1 - trip % 7)
        cost = cheapest(roads, start, goal, optimism=2)
        assert cost == cheapest(roads, start, goal, optimism=0)
        total += cost
    print(total)


if __name__ == "__main__":
    main()

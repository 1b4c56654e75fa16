"""Trains a small network to tell the inside of a circle from the outside: float lists, zip and sum."""

from math import sin, tanh


class Layer:
    def __init__(self, inputs: int, outputs: int) -> None:
        self.weights = [[sin(7.0 * row + 3.0 * n * n + 1.0) for n in range(inputs + 1)] for row in range(outputs)]
        self.inputs: list[float] = []
        self.outputs: list[float] = []

    def forward(self, values: list[float]) -> list[float]:
        self.inputs = values + [1.0]
        self.outputs = [tanh(sum(w * x for w, x in zip(row, self.inputs))) for row in self.weights]
        return self.outputs

    def backward(self, errors: list[float], rate: float = 0.02) -> list[float]:
        earlier = [0.0] * len(self.inputs)
        for row, error, output in zip(self.weights, errors, self.outputs):
            slope = error * (1.0 - output * output)
            for index, value in enumerate(self.inputs):
                earlier[index] += slope * row[index]
                row[index] -= rate * slope * value
        return earlier[:-1]


def main() -> None:
    points = [[x / 7, y / 7] for x in range(-7, 8) for y in range(-7, 8)]
    examples = [(p, 1.0 if p[0] ** 2 + p[1] ** 2 < 0.55 else -1.0) for p in points]
    layers = [Layer(2, 10), Layer(10, 6), Layer(6, 1)]
    right = 0
    for _ in range(80):
        right = 0
        for turn in range(len(examples)):
            values, label = examples[turn * 97 % len(examples)]
            for layer in layers:
                values = layer.forward(values)
            right += values[0] * label > 0
            errors = [values[0] - label]
            for layer in reversed(layers):
                errors = layer.backward(errors)
    assert right > 0.9 * len(examples)
    print(right, "of", len(examples))


if __name__ == "__main__":
    main()

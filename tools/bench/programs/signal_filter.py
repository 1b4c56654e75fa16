"""Convolves signals through a Fourier transform and checks samples directly: complex numbers and slices."""

from math import cos, pi, sin


def transform(samples: list[complex], roots: list[complex]) -> list[complex]:
    if len(samples) == 1:
        return samples
    coarser = roots[::2]
    even, odd = transform(samples[::2], coarser), transform(samples[1::2], coarser)
    turned = [root * value for root, value in zip(roots, odd)]
    return [a + b for a, b in zip(even, turned)] + [a - b for a, b in zip(even, turned)]


def convolve(first: list[int], second: list[int]) -> list[int]:
    size = 2 * len(first)
    roots = [complex(cos(2 * pi * k / size), -sin(2 * pi * k / size)) for k in range(size // 2)]
    left, right = (transform([complex(x) for x in signal] + [0j] * len(signal), roots) for signal in (first, second))
    product = transform([a * b for a, b in zip(left, right)], [root.conjugate() for root in roots])
    return [round(value.real / size) for value in product]


def main() -> None:
    size, peak = 4096, 0
    for shift in range(12):
        signal = [(n * n + shift) % 201 - 100 for n in range(size)]
        response = [(n * 37 + shift) % 19 - 9 for n in range(size)]
        filtered = convolve(signal, response)
        for at in range(0, size, 256):
            assert filtered[at] == sum(signal[n] * response[at - n] for n in range(at + 1))
        peak += max(filtered)
    print(peak)


if __name__ == "__main__":
    main()

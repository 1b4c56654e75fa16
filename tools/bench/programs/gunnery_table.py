"""Aims a shell through wind and thinning air by Runge-Kutta steps and bisection: floats and tuples."""

from math import cos, exp, radians, sin, sqrt

GRAVITY = 9.81
DRAG = 0.00012
MUZZLE_SPEED = 320.0

Motion = tuple[float, float, float, float]


def acceleration(height: float, vx: float, vy: float, wind: float, drag: float) -> tuple[float, float]:
    airflow = vx - wind
    resistance = drag * exp(-height / 8500.0) * sqrt(airflow * airflow + vy * vy)
    return -resistance * airflow, -GRAVITY - resistance * vy


def advance(motion: Motion, dt: float, wind: float, drag: float) -> Motion:
    x, y, vx, vy = motion
    half = dt / 2
    ax1, ay1 = acceleration(y, vx, vy, wind, drag)
    vx2, vy2 = vx + half * ax1, vy + half * ay1
    ax2, ay2 = acceleration(y + half * vy, vx2, vy2, wind, drag)
    vx3, vy3 = vx + half * ax2, vy + half * ay2
    ax3, ay3 = acceleration(y + half * vy2, vx3, vy3, wind, drag)
    vx4, vy4 = vx + dt * ax3, vy + dt * ay3
    ax4, ay4 = acceleration(y + dt * vy3, vx4, vy4, wind, drag)
    return (
        x + dt * (vx + 2 * vx2 + 2 * vx3 + vx4) / 6,
        y + dt * (vy + 2 * vy2 + 2 * vy3 + vy4) / 6,
        vx + dt * (ax1 + 2 * ax2 + 2 * ax3 + ax4) / 6,
        vy + dt * (ay1 + 2 * ay2 + 2 * ay3 + ay4) / 6,
    )


def reach(elevation: float, wind: float, drag: float = DRAG, dt: float = 0.05) -> float:
    angle = radians(elevation)
    motion = (0.0, 0.0, MUZZLE_SPEED * cos(angle), MUZZLE_SPEED * sin(angle))
    while True:
        following = advance(motion, dt, wind, drag)
        if following[1] < 0.0:
            share = motion[1] / (motion[1] - following[1])
            return motion[0] + share * (following[0] - motion[0])
        motion = following


def aim(distance: float, wind: float) -> float:
    low, high = 1.0, 40.0
    while high - low > 1e-4:
        middle = (low + high) / 2
        if reach(middle, wind) < distance:
            low = middle
        else:
            high = middle
    return (low + high) / 2


def main() -> None:
    assert abs(reach(45.0, 0.0, drag=0.0) - MUZZLE_SPEED**2 / GRAVITY) < 0.1
    elevations = []
    for distance in range(1000, 5000, 110):
        for wind in (-10.0, 0.0, 10.0):
            elevation = aim(distance, wind)
            assert abs(reach(elevation, wind) - distance) < 0.1
            elevations.append(elevation)
    print(len(elevations), f"{min(elevations):.2f} {max(elevations):.2f} {sum(elevations):.2f}")


if __name__ == "__main__":
    main()

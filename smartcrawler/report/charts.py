"""The geometry of the report's line chart."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

WIDTH, HEIGHT = 880, 200
_TICKS = 5


@dataclass(frozen=True, slots=True)
class StepChart:
    path: str
    x_ticks: list[tuple[float, int]]
    y_ticks: list[tuple[float, int]]
    """Each is a position and the value that stands there."""
    width: int = WIDTH
    height: int = HEIGHT


def step_chart(rises_at: Sequence[int], end: int) -> StepChart:
    """A count that goes up by one at each of the sorted positions, drawn as far as `end`."""
    end = max([end, *rises_at[-1:]])
    xs, ys = ticks(end), ticks(len(rises_at))

    def x(value: int) -> float:
        return round(WIDTH * value / xs[-1], 1)

    def y(value: int) -> float:
        return round(HEIGHT * (1 - value / ys[-1]), 1)

    steps = {x(at): y(count) for count, at in enumerate(rises_at, 1)}
    path = f"M0 {HEIGHT}{''.join(f'H{a}V{b}' for a, b in steps.items())}H{x(end)}"
    return StepChart(path, [(x(n), n) for n in xs], [(y(n), n) for n in ys])


def ticks(highest: int) -> list[int]:
    """Round numbers from 0 to at least `highest`."""
    rough = max(highest, _TICKS) / _TICKS
    power = 10 ** math.floor(math.log10(rough))
    step = next(n * power for n in (1, 2, 5, 10) if n * power >= rough)
    return list(range(0, max(highest, 1) + step, step))

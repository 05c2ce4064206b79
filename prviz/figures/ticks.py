"""Where the numbers of an axis go. Lengths are in logical pixels."""

import math
from collections.abc import Callable
from itertools import pairwise

from prviz.figures.figure import Ticks
from prviz.figures.notation import Notation, tick_text

Extent = Callable[[str], float]
"""How much of the axis a number takes, with the gap that it needs."""


def round_steps(span: float) -> list[float]:
    """1, 2 and 5 times the powers of ten, rising from about a hundredth of a span to more than all of it."""
    lowest = math.floor(math.log10(span)) - 2
    return [lead * 10.0**power for power in range(lowest, lowest + 4) for lead in (1, 2, 5)]


def ticks_every(step: float, low: float, high: float, notation: Notation) -> Ticks:
    first, last = notation.shown(low) / step, notation.shown(high) / step
    shown = [index * step for index in range(math.ceil(first - 1e-9), math.floor(last + 1e-9) + 1)]
    return [(notation.offset + each * 10.0**notation.power, tick_text(each, step)) for each in shown]


def tick_step(
    low: float, high: float, notation: Notation, length: float, spacing: float, extent: Extent
) -> float:
    """The finest step of at least `spacing` whose numbers stay apart. It is finer if two numbers need it."""
    ends = notation.shown(low), notation.shown(high)
    span = ends[1] - ends[0]
    steps, legible = round_steps(span), None
    for step in steps:
        pixels = length * step / span
        if pixels < spacing / 3 or pixels < max(extent(tick_text(end, step)) for end in ends):
            continue
        if len(ticks_every(step, low, high, notation)) < 2:
            return legible or step
        if pixels >= spacing:
            return step
        legible = step
    return steps[-1]


def thinned(ticks: Ticks, low: float, high: float, length: float, extent: Extent) -> Ticks:
    """Of the given ticks in sight, every one, or every second, and so on, so that their texts stay apart."""
    ticks = [tick for tick in ticks if low <= tick[0] <= high]
    for stride in range(1, len(ticks)):
        if all(
            abs(right - left) * length / (high - low) >= (extent(one) + extent(other)) / 2
            for (left, one), (right, other) in pairwise(ticks[::stride])
        ):
            return ticks[::stride]
    return ticks[:1]

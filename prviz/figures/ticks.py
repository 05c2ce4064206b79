"""The numbers of an axis: where they go, and how they are written. Lengths are in logical pixels.

To keep them short, a far offset and a power of ten move into the axis title.
"""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from prviz.core.basics.wording import number, with_minus
from prviz.figures.figure import Ticks

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
Extent = Callable[[str], float]
"""How much of the axis a number takes, with the gap that it needs."""


class TickFormat(NamedTuple):
    offset: float = 0.0
    power: int = 0

    def shown(self, value: float) -> float:
        return (value - self.offset) / 10.0**self.power

    def title(self, name: str) -> str:
        if self.offset:
            name = f"{name} {'−' if self.offset > 0 else '+'} {with_minus(number(abs(self.offset), 15))}"
            name = f"({name})" if self.power else name
        return f"{name} / {power_of_ten(self.power)}" if self.power else name


def tick_format_for(low: float, high: float) -> TickFormat:
    offset = 0.0
    if max(abs(low), abs(high)) > 1e4 * (high - low):
        offset = round((low + high) / 2, -math.ceil(math.log10(high - low)) - 1)
    magnitude = math.floor(math.log10(max(abs(low - offset), abs(high - offset))))
    return TickFormat(offset, 0 if -3 <= magnitude < 6 else 3 * (magnitude // 3))


def tick_text(value: float, spacing: float) -> str:
    decimals = max(0, -math.floor(math.log10(spacing) + 1e-9))
    return with_minus(f"{round(value, decimals) + 0.0:.{decimals}f}")


def power_of_ten(power: int) -> str:
    return "10" + str(power).translate(_SUPERSCRIPTS)


def decimals_for(step: float) -> int:
    """How many decimals tell apart values that are `step` apart. Negative for tens, hundreds and so on."""
    return -math.floor(math.log10(step))


def coordinate_text(value: float, step: float) -> str:
    """A coordinate with no more digits than a pixel of size `step` resolves."""
    decimals = decimals_for(step)
    value = round(value, decimals) + 0.0
    return with_minus(f"{value:.{max(decimals, 0)}f}" if -9 < decimals < 7 else f"{value:.15g}")


def round_steps(span: float) -> list[float]:
    """1, 2 and 5 times the powers of ten, rising from about a hundredth of a span to more than all of it."""
    lowest = math.floor(math.log10(span)) - 2
    return [lead * 10.0**power for power in range(lowest, lowest + 4) for lead in (1, 2, 5)]


def ticks_every(step: float, low: float, high: float, tick_format: TickFormat) -> Ticks:
    first, last = tick_format.shown(low) / step, tick_format.shown(high) / step
    shown = [index * step for index in range(math.ceil(first - 1e-9), math.floor(last + 1e-9) + 1)]
    return [(tick_format.offset + each * 10.0**tick_format.power, tick_text(each, step)) for each in shown]


def tick_step(
    low: float, high: float, tick_format: TickFormat, length: float, spacing: float, extent: Extent
) -> float:
    """The finest step of at least `spacing` whose numbers stay apart. It is finer if two numbers need it."""
    ends = tick_format.shown(low), tick_format.shown(high)
    span = ends[1] - ends[0]
    steps, legible = round_steps(span), None
    for step in steps:
        pixels = length * step / span
        if pixels < spacing / 3 or pixels < max(extent(tick_text(end, step)) for end in ends):
            continue
        if len(ticks_every(step, low, high, tick_format)) < 2:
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

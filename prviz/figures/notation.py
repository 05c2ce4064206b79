"""Short tick labels for any range: a far offset and a power of ten move into the axis title."""

import math
from typing import NamedTuple

from prviz.core.basics.wording import number, with_minus

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Notation(NamedTuple):
    offset: float = 0.0
    power: int = 0

    def shown(self, value: float) -> float:
        return (value - self.offset) / 10.0**self.power

    def title(self, name: str) -> str:
        if self.offset:
            name = f"{name} {'−' if self.offset > 0 else '+'} {with_minus(number(abs(self.offset), 15))}"
            name = f"({name})" if self.power else name
        return f"{name} / {power_of_ten(self.power)}" if self.power else name


def notation_for(low: float, high: float) -> Notation:
    offset = 0.0
    if max(abs(low), abs(high)) > 1e4 * (high - low):
        offset = round((low + high) / 2, -math.ceil(math.log10(high - low)) - 1)
    magnitude = math.floor(math.log10(max(abs(low - offset), abs(high - offset))))
    return Notation(offset, 0 if -3 <= magnitude < 6 else 3 * (magnitude // 3))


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

"""An integral that was computed, not solved, and the digits of it that may be shown."""

import math
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from prviz.core.basics.wording import number, percent


class Approximation(float):
    """A number that lies within `uncertainty` of the true one. Arithmetic on it gives a plain float."""

    uncertainty: float

    def __new__(cls, value: float, uncertainty: float = 0.0) -> Self:
        self = super().__new__(cls, value)
        self.uncertainty = float(uncertainty)
        return self

    @classmethod
    def of(cls, value: float) -> Self:
        """A plain number is exact."""
        return value if isinstance(value, cls) else cls(value)

    @classmethod
    def mean_of(cls, estimates: ArrayLike, unseen: float) -> Self:
        """Of independent estimates, to three standard errors. unseen: what they may all have missed."""
        each = np.asarray(estimates)
        standard_error = each.std(ddof=1) / math.sqrt(len(each)) if len(each) > 1 else 0.0
        return cls(each.mean(), 3 * standard_error + unseen)

    @property
    def decimals(self) -> int:
        """So many that the last is off by one at most. Negative for tens, hundreds and so on."""
        return math.floor(-math.log10(max(2 * self.uncertainty, 1e-300)))

    @property
    def known(self) -> float:
        """Without the digits that are not known."""
        return round(self, self.decimals)

    def text(self, most_decimals: int = 6) -> str:
        # Before the point, a 0 in the place of an unknown digit would pass for a known one.
        return f"{self:.{min(self.decimals, most_decimals)}f}" if self.decimals > 0 else self.with_margin()

    def percent(self, most_decimals: int = 2) -> str:
        if self.decimals < 3:  # a whole percentage would say too little
            return Approximation(100 * self, 100 * self.uncertainty).with_margin("%")
        return percent(self, min(self.decimals - 2, most_decimals))

    def with_margin(self, unit: str = "") -> str:
        """As in 0.146 ± 0.002."""
        centre, margin = self.centre_and_margin
        return f"{number(centre)}{unit} ± {number(margin)}{unit}"

    @property
    def centre_and_margin(self) -> tuple[float, float]:
        """Both rounded to the first digit of the uncertainty."""
        step = 10.0 ** math.floor(math.log10(self.uncertainty))
        return round(self / step) * step, math.ceil(self.uncertainty / step) * step

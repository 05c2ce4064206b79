"""A classifier's options as data. The side panel, the command line and the project file follow from them."""

import math
import numbers
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from prviz.core.basics.errors import PrvizError

Value = bool | int | float | str | None


@dataclass(frozen=True)
class Flag:
    name: str
    label: str
    help: str
    default: bool = False

    def check(self, value: object) -> bool:
        if not isinstance(value, bool | np.bool_):
            raise PrvizError(f"{self.name} must be true or false, not {value!r}.")
        return bool(value)

    def describe(self, value: object) -> str:
        return self.name


@dataclass(frozen=True)
class Choice:
    """`choices` maps each value to its label."""

    name: str
    label: str
    help: str
    default: str
    choices: Mapping[str, str]

    def check(self, value: object) -> str:
        if not isinstance(value, str) or value not in self.choices:
            raise PrvizError(f"Unknown {self.name} {value!r}: use one of {', '.join(self.choices)}.")
        return value

    def describe(self, value: object) -> str:
        return f"{self.choices[str(value)].lower()} {self.name}"


@dataclass(frozen=True)
class Number:
    """Whole if `low` is an int. A default of None means that the classifier chooses."""

    name: str
    label: str
    help: str
    default: float | None
    low: float
    high: float

    @property
    def whole(self) -> bool:
        return isinstance(self.low, int)

    def check(self, value: object) -> float | None:
        if value is None and self.default is None:
            return None
        real = isinstance(value, numbers.Real) and not isinstance(value, bool)
        number = float(value) if real and abs(value) < 1e300 else math.nan  # type: ignore[arg-type]
        if not self.low <= number <= self.high or (self.whole and not number.is_integer()):
            kind, form = ("a whole number", ",") if self.whole else ("a number", "g")
            raise PrvizError(
                f"{self.name} must be {kind} from {self.low:{form}} to {self.high:{form}}, not {value!r}."
            )
        return int(number) if self.whole else number

    def describe(self, value: object) -> str:
        return f"{self.name} {value:{'d' if self.whole else '.3g'}}"


Option = Flag | Choice | Number

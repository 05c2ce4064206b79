"""The result of an experiment, as plain data to chart."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from prviz.core.basics.arrays import Floats, Ints, read_only

Kind = Literal["bayes", "limit", "bound"]


@dataclass(frozen=True, eq=False)
class Curve:
    """An error at each x: its mean, and its standard deviation over the repeats (0 after only one)."""

    name: str
    mean: Floats
    spread: Floats


@dataclass(frozen=True, eq=False)
class Reference:
    """What theory says: one level, or a value for each x."""

    name: str
    kind: Kind
    value: float | Floats
    curve: int | None = None
    """The index of the curve that it is about, if that is among them."""


@dataclass(frozen=True, eq=False)
class Curves:
    """`repeats` is how many are done. The x values suit a logarithmic axis."""

    x_label: str
    y_label: str
    x: Ints
    series: tuple[Curve, ...]
    references: tuple[Reference, ...]
    repeats: int
    notes: tuple[str, ...] = ()
    stand_in: str = ""
    """The name of the densities that were drawn from, if they are not the samples' own."""


def summarise(names: Sequence[str], errors: Sequence[Floats]) -> tuple[Curve, ...]:
    """`errors` has an (x, series) table for each repeat."""
    means = read_only(np.mean(errors, axis=0))
    spreads = read_only(np.std(errors, axis=0, ddof=int(len(errors) > 1)))
    return tuple(Curve(name, means[:, index], spreads[:, index]) for index, name in enumerate(names))

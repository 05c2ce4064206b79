"""What the experiments share: seeds for their draws, quick true errors, and curves as their result."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from prviz.core.basics.arrays import Floats, Ints, read_only
from prviz.core.basics.checks import MAX_SAMPLES, PrvizError, check_whole
from prviz.core.models.model import Model
from prviz.core.truth.bayes import lattice_confusion
from prviz.core.truth.lattice import lattice
from prviz.core.truth.truth import Truth

Kind = Literal["bayes", "limit", "bound"]
MAX_REPEATS = 1_000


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


class LatticeErrors:
    """The true errors of many models, on one lattice of about `count` nodes.

    Each repeat takes its own `seed`, so the lattice's error averages out, and shows in the spread.
    """

    def __init__(self, truth: Truth, count: int, seed: int) -> None:
        self._truth, self._nodes = truth, list(lattice(truth, count, groups=1, seed=seed))

    def of(self, model: Model) -> float:
        return lattice_confusion(self._truth, model, self._nodes, groups=1).error


def repeat_seeds(seed: int, repeats: int) -> list[int]:
    """Asking for more repeats keeps the first ones."""
    sequence = np.random.SeedSequence(check_whole(seed, "seed", 0))
    states = sequence.generate_state(check_whole(repeats, "number of repeats", 1, MAX_REPEATS))
    return [int(state) for state in states]


def check_counts(counts: Sequence[int], what: str) -> Ints:
    """In rising order, each once."""
    if not len(counts):
        raise PrvizError(f"Give at least one {what} to try.")
    return read_only(np.unique([check_whole(count, what, 1, MAX_SAMPLES) for count in counts]))


def live_class_count(truth: Truth) -> int:
    count = int(np.count_nonzero(truth.priors))
    if count < 2:
        raise PrvizError(
            "With one class there is no error to study: give another class a true prior above 0."
        )
    return count

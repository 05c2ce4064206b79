"""What the experiments share: seeds for their draws, and true errors that are cheap to repeat."""

from collections.abc import Sequence

import numpy as np

from prviz.core.basics.arrays import Ints, read_only
from prviz.core.basics.errors import PrvizError
from prviz.core.basics.limits import MAX_SAMPLES, check_whole
from prviz.core.models.model import Model
from prviz.core.truth.bayes import lattice_confusion
from prviz.core.truth.lattice import lattice
from prviz.core.truth.truth import Truth

MAX_REPEATS = 1_000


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

"""The perceptron's rule, and the record of what it did.

From weights of 0, a wrong sample adds its inputs a to its own class's weights, and takes them from those of
the rival that scored highest. Two classes need one vector, the positive class's, to which a wrong sample
adds t a. The rate would only multiply every weight, so it is left out here.
"""

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from prviz.core.basics.arrays import EPSILON, Floats, Ints
from prviz.core.basics.progress import batches, checkpoint

_ROWS_BETWEEN_CHECKPOINTS = 4096


@dataclass(frozen=True, eq=False)
class Corrections:
    """inputs: (n, K). classes: (n,), from 0. `rows` and `rivals` have an entry for each wrong sample met.

    ends: how many entries the first s updates hold, from s = 0.
    pass_ends: how many updates have been made when each pass ends.
    """

    inputs: Floats
    classes: Ints
    rows: Ints
    rivals: Ints
    ends: Ints
    pass_ends: Ints
    converged: bool

    @property
    def updates(self) -> int:
        return len(self.ends) - 1

    def entries(self, update: int) -> slice:
        """Updates count from 1."""
        return slice(self.ends[update - 1], self.ends[update])

    def pass_of(self, update: int) -> int:
        return int(np.searchsorted(self.pass_ends, update)) + 1

    def vectors(self, steps: Ints) -> Floats:
        """(s, V, K) the weights after each of these rising numbers of updates."""
        from scipy.sparse import coo_array

        count, ends = self.classes.max() + 1, self.ends[steps]
        rows, rivals = self.rows[: ends[-1]], self.rivals[: ends[-1]]
        stretches = np.repeat(np.arange(len(ends)), np.diff(ends, prepend=0)) * count
        # How often each sample was added to each class, between one of the steps and the next.
        places = np.append(stretches + self.classes[rows], stretches + rivals), np.tile(rows, 2)
        times = coo_array((np.repeat([1.0, -1.0], len(rows)), places), (len(ends) * count, len(self.inputs)))
        vectors = (times.tocsr() @ self.inputs).reshape(len(ends), count, -1)[:, : 1 if count == 2 else count]
        vectors = vectors.cumsum(axis=0)
        return np.where(np.abs(vectors) < _rounding(self.inputs), 0.0, vectors)

    def errors(self, vectors: Floats, ranks: Sequence[int]) -> Ints:
        """(s,) how many samples each of (s, V, K) weights decides wrongly. The lower rank wins a tie."""
        if vectors.shape[1] == 1:
            vectors = np.concatenate([vectors, 0 * vectors], axis=1)
        errors = np.zeros(len(vectors), dtype=np.intp)
        for own in range(self.classes.max() + 1):
            inputs = self.inputs[self.classes == own]
            tie = np.abs(inputs).max(axis=0) @ _rounding(self.inputs)
            for part in batches(len(vectors), 2**16 // len(inputs)):
                wrong = np.zeros((len(inputs), len(vectors[part])), dtype=bool)
                for rival in range(vectors.shape[1]):
                    if rival != own:
                        leads = inputs @ (vectors[part, own] - vectors[part, rival]).T
                        wrong |= leads <= tie if ranks[rival] < ranks[own] else leads < -tie
                errors[part] += wrong.sum(axis=0, dtype=np.int32)
        return errors


def train(inputs: Floats, classes: Ints, batch: bool, passes: int, most_corrections: int) -> Corrections:
    """It stops after a clean pass, after `passes`, or once it has met so many wrong samples."""
    count = classes.max() + 1
    # Typed decimals are inexact in binary, and a score that is 0 by hand must count as 0.
    ties = np.abs(inputs) @ _rounding(inputs)
    learner = _Batch if batch else _TwoClasses if count == 2 else _ManyClasses
    one_pass = learner(inputs, classes, ties).one_pass
    rows, rivals, pass_ends, converged = array("q"), array("q"), list[int](), False
    while not converged and len(pass_ends) < passes and len(rows) < most_corrections:
        checkpoint(max(len(pass_ends) / passes, len(rows) / most_corrections))
        before = len(rows)
        one_pass(rows, rivals)
        converged = len(rows) == before
        pass_ends.append(len(rows))
    if batch:
        ends = np.unique([0, *pass_ends])
        updates = np.searchsorted(ends, pass_ends)
    else:
        ends, updates = np.arange(len(rows) + 1), np.array(pass_ends)
    return Corrections(inputs, classes, np.array(rows), np.array(rivals), ends, updates, converged)


def _rounding(inputs: Floats) -> Floats:
    """(K,) how far rounding may take each weight from its value by hand."""
    return np.asarray(64 * EPSILON * np.abs(inputs).max(axis=0))


def _in_turn(samples: list[tuple[int, Floats, int, float]]) -> Iterator[list[tuple[int, Floats, int, float]]]:
    return (samples[part] for part in batches(len(samples), _ROWS_BETWEEN_CHECKPOINTS))


class _TwoClasses:
    def __init__(self, inputs: Floats, classes: Ints, ties: Floats) -> None:
        signed = np.ascontiguousarray(inputs * (1 - 2 * classes[:, None]))
        self._samples = list(zip(range(len(inputs)), signed, classes.tolist(), ties.tolist(), strict=True))
        self._weights = np.zeros(inputs.shape[1])

    def one_pass(self, rows: "array[int]", rivals: "array[int]") -> None:
        weights = self._weights
        for part in _in_turn(self._samples):
            for row, signed, own, tie in part:
                if weights.dot(signed) <= tie:
                    weights += signed
                    rows.append(row)
                    rivals.append(1 - own)


class _ManyClasses:
    def __init__(self, inputs: Floats, classes: Ints, ties: Floats) -> None:
        inputs = np.ascontiguousarray(inputs)
        self._samples = list(zip(range(len(inputs)), inputs, classes.tolist(), ties.tolist(), strict=True))
        self._weights = np.zeros((classes.max() + 1, inputs.shape[1]))

    def one_pass(self, rows: "array[int]", rivals: "array[int]") -> None:
        score, vectors = self._weights.dot, list(self._weights)
        for part in _in_turn(self._samples):
            for row, inputs, own, tie in part:
                scores = score(inputs).tolist()
                own_score, scores[own] = scores[own], -np.inf
                level = max(scores) - tie
                if own_score <= level + 2 * tie:
                    rival = 0
                    while scores[rival] < level:
                        rival += 1
                    vectors[own] += inputs
                    vectors[rival] -= inputs
                    rows.append(row)
                    rivals.append(rival)


class _Batch:
    def __init__(self, inputs: Floats, classes: Ints, ties: Floats) -> None:
        self._inputs, self._ties = inputs, ties
        self._is_own = classes == np.arange(classes.max() + 1)[:, None]
        self._weights = np.zeros((len(self._is_own), inputs.shape[1]))

    def one_pass(self, rows: "array[int]", rivals: "array[int]") -> None:
        scores = self._weights @ self._inputs.T
        others = np.where(self._is_own, -np.inf, scores)
        highest = others.max(axis=0)
        wrong = np.flatnonzero((scores * self._is_own).sum(axis=0) <= highest + self._ties)
        winners = (others[:, wrong] >= (highest - self._ties)[wrong]).argmax(axis=0)
        is_winner = winners == np.arange(len(scores))[:, None]
        self._weights += (1.0 * self._is_own[:, wrong] - is_winner) @ self._inputs[wrong]
        rows.extend(wrong.tolist())
        rivals.extend(winners.tolist())

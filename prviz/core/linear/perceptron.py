"""The perceptron's rule, and the record of what it did.

A: (N, K), a row for each sample's inputs a = (x, 1). classes: (N,), from 0. W: (M, K), a row of weights for
each class, which start at 0. Two classes need only the first row, w, with t = +1 for the first class and -1
for the second. Theodoridis and Koutroumbas write x for a, and δ_x for -t.

    Two classes    a is wrong if t w'a ≤ 0. Then w ← w + ρ t a.
    More classes   a of class i is wrong if w_i'a ≤ w_j'a, where j is the rival that scores highest.
                   Then w_i ← w_i + ρ a and w_j ← w_j - ρ a.
    Batch          All the samples are judged first, and their corrections are added at once.

From a start at 0 the rate ρ only multiplies every weight, so it is 1 here. Typed decimals are inexact in
binary, so scores that differ by no more than a sample's entry in `ties` are equal, as they are by hand.
"""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from prviz.core.basics.arrays import EPSILON, Floats, Ints
from prviz.core.basics.progress import batches, checkpoint

_ROWS_BETWEEN_CHECKPOINTS = 4096

# Each rule goes through the samples once and corrects W. It gives the row and the rival of each wrong sample.


def two_class_pass(W: Floats, A: Floats, classes: Ints, ties: Floats) -> Iterator[tuple[int, int]]:
    w, t = W[0], 1 - 2 * classes
    for row, (ta, tie) in enumerate(zip(t[:, None] * A, ties.tolist(), strict=True)):
        if w.dot(ta) <= tie:
            w += ta
            yield row, 1 - classes.item(row)


def many_class_pass(W: Floats, A: Floats, classes: Ints, ties: Floats) -> Iterator[tuple[int, int]]:
    w = list(W)
    for row, (a, i, tie) in enumerate(zip(A, classes.tolist(), ties.tolist(), strict=True)):
        scores = W.dot(a).tolist()
        own, scores[i] = scores[i], -np.inf
        highest = max(scores)
        if own <= highest + tie:
            j = 0
            while scores[j] < highest - tie:  # of equal rivals, the first
                j += 1
            w[i] += a
            w[j] -= a
            yield row, j


def batch_pass(W: Floats, A: Floats, classes: Ints, ties: Floats) -> Iterable[tuple[int, int]]:
    scores = W @ A.T  # (M, N)
    is_own = classes == np.arange(len(W))[:, None]
    own, others = (scores * is_own).sum(axis=0), np.where(is_own, -np.inf, scores)
    highest = others.max(axis=0)
    wrong = np.flatnonzero(own <= highest + ties)
    rivals = (others[:, wrong] >= (highest - ties)[wrong]).argmax(axis=0)
    is_rival = rivals == np.arange(len(W))[:, None]
    W += (1.0 * is_own[:, wrong] - is_rival) @ A[wrong]
    return zip(wrong.tolist(), rivals.tolist(), strict=True)


def train(A: Floats, classes: Ints, batch: bool, passes: int, most_corrections: int) -> "Corrections":
    """It stops after a clean pass, after `passes`, or once it has met so many wrong samples."""
    A = np.ascontiguousarray(A)
    W, ties = np.zeros((classes.max() + 1, A.shape[1])), np.abs(A) @ _rounding(A)
    rule = batch_pass if batch else two_class_pass if len(W) == 2 else many_class_pass
    rows, rivals, pass_ends, converged = array("q"), array("q"), list[int](), False
    while not converged and len(pass_ends) < passes and len(rows) < most_corrections:
        checkpoint(max(len(pass_ends) / passes, len(rows) / most_corrections))
        before = len(rows)
        for part in batches(len(A), len(A) if batch else _ROWS_BETWEEN_CHECKPOINTS):
            for row, rival in rule(W, A[part], classes[part], ties[part]):
                rows.append(part.start + row)
                rivals.append(rival)
        converged = len(rows) == before
        pass_ends.append(len(rows))
    if batch:
        ends = np.unique([0, *pass_ends])
        updates = np.searchsorted(ends, pass_ends)
    else:
        ends, updates = np.arange(len(rows) + 1), np.array(pass_ends)
    return Corrections(A, classes, np.array(rows), np.array(rivals), ends, updates, converged)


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
        cells = np.append(stretches + self.classes[rows], stretches + rivals), np.tile(rows, 2)
        times = coo_array((np.repeat([1.0, -1.0], len(rows)), cells), (len(ends) * count, len(self.inputs)))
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


def _rounding(inputs: Floats) -> Floats:
    """(K,) how far rounding may take each weight from its value by hand."""
    return np.asarray(64 * EPSILON * np.abs(inputs).max(axis=0))

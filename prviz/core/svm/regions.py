"""Regions of support vector machines, by matrix products.

On a grid a machine's function is a factor for the rows times a factor for the columns. Rounding cannot change
the sign of that product except very near 0, and only those pixels are decided one by one.
"""

from collections.abc import Callable, Mapping

import numpy as np

from prviz.core.basics.arrays import EPSILON, Bools, Floats, Ints
from prviz.core.basics.progress import batches
from prviz.core.plane.grid import Grid
from prviz.core.svm.sums import KernelSum

# So many pixels at a time stay in the processor's cache.
_STRIP = 2**16
_MOST_VOTES = 2**26


def machine_regions(
    grid: Grid, functions: Mapping[tuple[int, int], KernelSum], tie: float, decide: Callable[[Floats], Ints]
) -> Ints:
    """Each function votes for the first of its two classes where it is at least -tie."""
    xs, ys = grid.axes
    classes = sorted({index for pair in functions for index in pair})
    picture = np.empty((grid.height, grid.width), dtype=np.int8)
    for band in batches(grid.height, _MOST_VOTES // len(classes) // grid.width):
        decisions = picture[band]
        votes = {index: np.zeros(decisions.shape, dtype=np.int8) for index in classes}
        unsure = np.zeros(decisions.shape, dtype=bool)
        for (first, second), function in functions.items():
            wins = _wins(function, xs, ys[band], tie, unsure)
            votes[first] += wins
            votes[second] += ~wins
        decisions[:], most = classes[0], votes[classes[0]]
        for index in classes[1:]:
            decisions += (votes[index] > most) * (np.int8(index) - decisions)
            np.maximum(most, votes[index], out=most)
        if unsure.any():
            rows, columns = np.nonzero(unsure)
            decisions[rows, columns] = decide(np.column_stack([xs[columns], ys[band][rows]]))
    return picture


def _wins(function: KernelSum, xs: Floats, ys: Floats, tie: float, unsure: Bools) -> Bools:
    """(h, w) where the first class gets the vote. It marks in `unsure` where rounding could tell."""
    if (factors := function.factors(xs, ys)) is None:
        return function.table(xs, ys) >= -tie
    rows, columns = factors
    threshold = -tie - function.bias
    sizes = np.abs(rows) @ np.abs(columns).max(axis=1, initial=0) + abs(threshold)
    errors = (len(function.weights) + 1024) * EPSILON * sizes
    wins = np.empty((len(ys), len(xs)), dtype=bool)
    for strip in batches(len(ys), _STRIP // len(xs)):
        values, error = rows[strip] @ columns, errors[strip].max()
        np.greater(values, threshold + error, out=wins[strip])
        unsure[strip] |= (values >= threshold - error) != wins[strip]
    return wins

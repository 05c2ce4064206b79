"""Regions of support vector machines, by matrix products.

On a grid an SVM's function is a factor for the rows times a factor for the columns. Rounding cannot change
the sign of that product except very near 0, and only those pixels are decided one by one.
"""

import math
from collections.abc import Callable, Mapping

import numpy as np

from prviz.core.basics.arrays import EPSILON, Bools, Floats, Ints
from prviz.core.basics.progress import batches
from prviz.core.plane.view import Grid
from prviz.core.svm.sums import LEAST_EXPONENT, GaussianSum, KernelSum, PowerSum

# So many pixels at a time stay in the processor's cache.
_STRIP = 2**16
_MOST_VOTES = 2**26


def svm_regions(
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
    if (factors := _factors(function, xs, ys)) is None:
        return values_on_grid(function, xs, ys) >= -tie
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


def values_on_grid(f: KernelSum, xs: Floats, ys: Floats) -> Floats:
    """(h, w)"""
    if factors := _factors(f, xs, ys):
        return factors[0] @ factors[1] + f.bias
    return f.values(np.stack(np.meshgrid(xs, ys), axis=2).reshape(-1, 2)).reshape(len(ys), len(xs))


def _factors(f: KernelSum, xs: Floats, ys: Floats) -> tuple[Floats, Floats] | None:
    """(h, R) and (R, w) whose product is f - b on a grid, if there are such."""
    if isinstance(f, GaussianSum):
        return _gaussian_factors(f, xs, ys)
    assert isinstance(f, PowerSum)
    return _power_factors(f, xs, ys)


def _gaussian_factors(f: GaussianSum, xs: Floats, ys: Floats) -> tuple[Floats, Floats] | None:
    """exp(-γ (dx² + dy²)) = exp(-γ dy²) exp(-γ dx²)"""
    stretch = np.eye(2) if f.stretch is None else f.stretch
    if abs(stretch[1, 0]) > 1e-14 * abs(stretch[1, 1]):
        return None
    rows = f.bell(np.square(stretch[1, 1] * ys[:, None] - f.centres[:, 1]))
    columns = f.bell(np.square(stretch[0, 0] * xs - f.centres[:, :1]))
    rows *= f.weights
    rows[np.abs(rows) < math.exp(LEAST_EXPONENT)] = 0
    return rows, columns


def _power_factors(f: PowerSum, xs: Floats, ys: Floats) -> tuple[Floats, Floats] | None:
    """By the binomial theorem, each row is a polynomial in the way from the middle of the grid."""
    middle = xs[len(xs) // 2]
    reach = np.abs(xs - middle).max() or 1.0
    across = f.slopes[:, 0] * reach
    at_middle = f.slopes[:, 0] * (middle - f.origin[0]) + f.offsets
    bases = (ys[:, None] - f.origin[1]) * f.slopes[:, 1] + at_middle
    if np.abs(bases).max(initial=0) + np.abs(across).max(initial=0) > f.largest_base:
        return None
    rows, powers = np.empty((len(ys), f.degree + 1)), np.ones_like(bases)
    for k in range(f.degree, -1, -1):
        rows[:, k] = math.comb(f.degree, k) * powers @ (f.weights * across**k)
        powers = powers * bases if k else powers
    return rows, np.vander((xs - middle) / reach, f.degree + 1, increasing=True).T

"""The SVM of two classes.

Its α maximise Σ α_i - ½ ΣΣ α_i α_j t_i t_j K(x_i, x_j), with 0 ≤ α ≤ C and Σ α t = 0.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import comb

import numpy as np

from prviz.core.basics.arrays import Floats, Ints
from prviz.core.basics.checks import PrvizError
from prviz.core.basics.wording import class_phrase
from prviz.core.data.samples import Samples
from prviz.core.svm.dual import solve_dual
from prviz.core.svm.kernel import Kernel
from prviz.core.svm.primal import solve_primal
from prviz.core.svm.sums import KernelSum, PowerSum, cancelling_sum

# How far a sample may lie on the wrong side of what its multiplier says. It is libsvm's own tolerance.
_TOLERANCE = 1e-3
# Beyond this, C K times the number of samples makes the dual slow, and then inexact.
_STIFF = 1e5
# The primal solver can be stopped only between its steps, which these keep to about a second.
_MOST_FEATURES, _MOST_VALUES, _MOST_WORK = 2000, 2e6, 1e9
_FEW_FEATURES = 100

Solution = tuple[Floats, KernelSum]
"""α t for every sample, and f."""


@dataclass(frozen=True, eq=False)
class Machine:
    """f(x) = Σ α_s t_s K(x_s, x) + b over the support vectors, where t is +1 for the first class.

    rows: of the samples that are support vectors. signs: their t. multipliers: their α.
    function: f, in a form that keeps its digits. normal: w = Σ α_s t_s x_s, if the kernel is linear.
    """

    rows: Ints
    signs: Floats
    multipliers: Floats
    bias: float
    function: KernelSum
    normal: Floats | None

    def reversed(self) -> "Machine":
        """The same machine, with t = +1 for its other class."""
        function = replace(self.function, weights=-self.function.weights, bias=-self.function.bias)
        normal = None if self.normal is None else 0 - self.normal
        return Machine(self.rows, -self.signs, self.multipliers, 0 - self.bias, function, normal)


def fit_machine(samples: Samples, first: int, second: int, kernel: Kernel, cost: float) -> Machine:
    """It is the optimum, or else it is refused."""
    rows = np.flatnonzero((samples.labels == first) | (samples.labels == second))
    # Where several solutions are equally good, the order of the rows must not choose among them.
    rows = rows[np.lexsort((*samples.points[rows].T, samples.labels[rows]))]
    points, signs = samples.points[rows], np.where(samples.labels[rows] == first, 1.0, -1.0)
    for weights, function in _solutions(points, signs, kernel, cost):
        if not ((weights != 0) & (np.abs(weights) < cost)).any():
            function = _with_middle_bias(function, points, signs, weights)
        if _is_optimal(signs * function.values(points), signs, signs * weights, cost):
            kept = np.flatnonzero(weights)
            kept = kept[np.argsort(rows[kept])]
            bias, normal = _bias_and_normal(function, kernel)
            return Machine(rows[kept], signs[kept], np.abs(weights[kept]), bias, function, normal)
    advice = "the cost, gamma or the degree" if kernel.name == "polynomial" else "the cost"
    pair = " and ".join(class_phrase(samples.classes[index]) for index in (first, second))
    raise PrvizError(
        f"With C = {cost:g}, the widest margin between {pair} could not be found accurately. "
        f"Lower {advice}, or standardise the features."
    )


def _solutions(points: Floats, signs: Floats, kernel: Kernel, cost: float) -> Iterator[Solution]:
    """From each solver that can take the problem, the likelier one first."""
    (count, size), largest = points.shape, kernel.largest(points)
    size = comb(size + kernel.degree, size) - 1 if kernel.name == "polynomial" else size
    fits = size <= _MOST_FEATURES and count * size <= min(_MOST_VALUES, _MOST_WORK / min(count, size))
    solvers = [_by_dual, _by_primal] if fits and kernel.name != "rbf" else [_by_dual]
    if cost * largest * count > _STIFF and size <= _FEW_FEATURES:
        solvers.reverse()
    return filter(None, (solve(points, signs, kernel, cost) for solve in solvers))


def _by_dual(points: Floats, signs: Floats, kernel: Kernel, cost: float) -> Solution:
    # Only a polynomial kernel depends on the origin. The others keep more digits when it is among the data.
    origin = points[len(points) // 2] * (kernel.name == "linear")
    moved = points - origin
    weights = solve_dual(lambda a, b: kernel.gram(moved[a], moved[b]), signs, cost, kernel.largest(points))
    support, free = weights != 0, (weights != 0) & (np.abs(weights) < cost)
    function = kernel.sum_over(moved[support], weights[support], 0)
    if kernel.name == "linear":
        function = _plane(cancelling_sum(weights[support, None] * moved[support], 1e-12), 0, origin)
    summed_biases = cancelling_sum(np.append(signs[free], -function.values(points[free])), 1e-14)
    return weights, replace(function, bias=float(summed_biases / max(free.sum(), 1)))


def _by_primal(points: Floats, signs: Floats, kernel: Kernel, cost: float) -> Solution | None:
    if kernel.name == "polynomial":
        found = solve_primal(kernel.features(points), signs, cost, kernel.rank(points))
        return found and (found[0], kernel.polynomial(found[1], found[2], points))
    origin = points[len(points) // 2]
    if not (found := solve_primal(points - origin, signs, cost)):
        return None
    weights, w, bias = found
    parts = np.abs(w) * np.ptp(points, axis=0)
    return weights, _plane(np.where(parts > 1e-13 * max(parts.max(), 1), w, 0), bias, origin)


def _plane(w: Floats, bias: float, origin: Floats) -> PowerSum:
    return PowerSum(np.ones(1), bias, w[None], np.zeros(1), 1, origin)


def _with_middle_bias(function: KernelSum, points: Floats, signs: Floats, weights: Floats) -> KernelSum:
    """With no sample on a margin, a range of b is equally good. Like libsvm, this takes its middle."""
    sums = replace(function, bias=0).values(points)
    is_upper, limits = (weights != 0) == (signs > 0), signs - sums
    if is_upper.all() or not is_upper.any():  # only where the solver has failed
        return function
    upper, lower = (np.flatnonzero(side) for side in (is_upper, ~is_upper))
    ends = [upper[limits[upper].argmin()], lower[limits[lower].argmax()]]
    return replace(function, bias=float(signs[ends].mean() - cancelling_sum(sums[ends]) / 2))


def _is_optimal(margins: Floats, signs: Floats, multipliers: Floats, cost: float) -> bool:
    """The Karush-Kuhn-Tucker conditions: Σ α t = 0, t f ≥ 1 unless α = C, and t f ≤ 1 unless α = 0."""
    return bool(
        abs(multipliers @ signs) < 1e-7 * multipliers.sum()
        and (margins[multipliers < cost] > 1 - _TOLERANCE).all()
        and (margins[multipliers > 0] < 1 + _TOLERANCE).all()
    )


def _bias_and_normal(function: KernelSum, kernel: Kernel) -> tuple[float, Floats | None]:
    """Since Σ α t = 0, the b of a linear or a polynomial kernel is f(0)."""
    if not isinstance(function, PowerSum):
        return function.bias, None
    if kernel.name == "linear":
        terms, normal = -function.slopes[0] * function.origin, function.slopes[0]
    else:
        terms, normal = function.weights * function.kernels(0 * function.origin[None])[0], None
    return float(cancelling_sum(np.append(terms, function.bias), 1e-13)), normal

"""One machine: the α that maximise Σ α_i - ½ ΣΣ α_i α_j t_i t_j K(x_i, x_j), with 0 ≤ α ≤ C and Σ α t = 0."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from prviz.core.basics.arrays import Floats, Ints
from prviz.core.basics.errors import PrvizError
from prviz.core.basics.foreign import abandonable, without_advice
from prviz.core.data.samples import Samples
from prviz.core.machines.sums import GaussianSum, KernelSum, PowerSum, cancelling_sum

MOST_ITERATIONS = 1_000_000
_MOST_POLISHED = 400
# How far from its margin a solved sample may lie.
_TOLERANCE, _LOOSE_TOLERANCE = 1e-6, 1e-2
_NEGLIGIBLE = 1e-9


@dataclass(frozen=True)
class Kernel:
    """x'z, (γ x'z + 1)^degree or exp(-γ |x - z|²)."""

    name: str
    gamma: float
    degree: int

    def sum_over(self, vectors: Floats, weights: Floats, bias: float) -> KernelSum:
        if self.name == "rbf":
            return GaussianSum(weights, bias, vectors, self.gamma)
        zeros, origin = np.zeros(len(vectors)), np.zeros(vectors.shape[1])
        if self.name == "linear":
            return PowerSum(weights, bias, vectors, zeros, 1, origin)
        return PowerSum(weights, bias, self.gamma * vectors, zeros + 1, self.degree, origin)


@dataclass(frozen=True, eq=False)
class Machine:
    """f(x) = Σ α_s t_s K(x_s, x) + b over the support vectors, where t is +1 for the first class.

    rows: of the samples that are support vectors. signs: their t. multipliers: their α.
    normal: w = Σ α_s t_s x_s, if the kernel is linear.
    """

    rows: Ints
    signs: Floats
    multipliers: Floats
    bias: float
    function: KernelSum
    converged: bool
    normal: Floats | None


def fit_machine(samples: Samples, first: int, second: int, kernel: Kernel, cost: float) -> Machine:
    rows = np.flatnonzero((samples.labels == first) | (samples.labels == second))
    # Where several solutions are equally good, the order of the rows must not choose among them.
    rows = rows[np.lexsort((*samples.points[rows].T, samples.labels[rows]))]
    points, signs = samples.points[rows], np.where(samples.labels[rows] == first, 1.0, -1.0)
    # Only a polynomial kernel depends on the origin. The others keep more digits when it is among the data.
    origin = np.zeros(points.shape[1]) if kernel.name == "polynomial" else points[len(points) // 2]
    points = points - origin

    weights, bias, finished = abandonable(lambda: _solve(points, signs, kernel, cost))
    weights, bias = _polished(points, signs, weights, bias, kernel, cost)
    kept = np.flatnonzero(np.abs(weights) > _NEGLIGIBLE * np.abs(weights).max())
    function = kernel.sum_over(points[kept], weights[kept], bias)
    # The solver works in single precision, which badly scaled features can defeat without its knowing.
    missed = _violation(signs * function.values(points), np.abs(weights), cost)
    converged = missed < _LOOSE_TOLERANCE * (1 if finished else 0.1)

    kept, w = kept[np.argsort(rows[kept])], None
    if kernel.name == "linear":
        w = cancelling_sum(weights[kept, None] * points[kept])
        function = PowerSum(np.ones(1), bias, w[None], np.zeros(1), 1, origin)
        bias = float(cancelling_sum(np.append(-w * origin, bias), 1e-13))
    else:
        function = kernel.sum_over(samples.points[rows[kept]], weights[kept], bias)
    return Machine(rows[kept], signs[kept], np.abs(weights[kept]), bias, function, converged, w)


def _solve(points: Floats, signs: Floats, kernel: Kernel, cost: float) -> tuple[Floats, float, bool]:
    """α t for every sample, b, and whether the solver came to its end."""
    from sklearn.svm import SVC

    # Dividing the kernel by a number and multiplying C by it is the same problem, in a range that is safe.
    unit, settings = 1.0, dict[str, Any](kernel="rbf", gamma=kernel.gamma)
    if kernel.name != "rbf":
        reach = float(np.square(points).sum(axis=1).max())
        gamma, one, degree = (1.0, 0.0, 1) if kernel.name == "linear" else (kernel.gamma, 1.0, kernel.degree)
        base = gamma * reach + one or 1.0
        if np.log10(base) * degree > 150:
            raise PrvizError("The polynomial kernel is too large to work with: lower gamma or the degree.")
        unit = base**degree
        settings = {"kernel": "poly", "gamma": gamma / base, "coef0": one / base, "degree": degree}
    solver = SVC(C=max(cost * unit, 1e-300), tol=_TOLERANCE, max_iter=MOST_ITERATIONS, random_state=0)
    with without_advice():
        solver.set_params(**settings).fit(points, signs)
    weights, found = np.zeros(len(points)), solver.dual_coef_[0]
    weights[solver.support_] = np.where(np.abs(found) == solver.C, cost * np.sign(found), found / unit)
    return weights, float(solver.intercept_[0]), solver.fit_status_ == 0


def _polished(
    points: Floats, signs: Floats, weights: Floats, bias: float, kernel: Kernel, cost: float
) -> tuple[Floats, float]:
    """The solver finds which samples lie on the margins. Solving f(x) = t for those gives every digit."""
    support = np.flatnonzero(weights)
    free = support[np.abs(weights[support]) < cost]
    if not 0 < len(free) <= _MOST_POLISHED:
        return weights, _middle_bias(points, signs, weights, kernel) if not len(free) else bias
    function = kernel.sum_over(points[support], weights[support], bias)
    gram = kernel.sum_over(points[free], weights[free], 0).kernels(points[free])
    unit = gram.max() or 1.0
    system = np.block([[gram / unit, np.ones((len(free), 1))], [np.ones(len(free)), np.zeros(1)]])
    misses = np.append(signs[free] - function.values(points[free]), -weights.sum() * unit)
    change = np.linalg.lstsq(system, misses, rcond=1e-11)[0]
    better = weights.copy()
    better[free] += change[:-1] / unit
    multipliers, slack = signs * better, _NEGLIGIBLE * np.abs(better).max()
    if multipliers.min() < -slack or multipliers.max() > cost + slack:
        return weights, bias
    multipliers[multipliers > cost - slack] = cost
    multipliers[multipliers < slack] = 0
    bias += float(change[-1])
    return signs * multipliers, bias if abs(bias) > 1e-13 else 0.0


def _middle_bias(points: Floats, signs: Floats, weights: Floats, kernel: Kernel) -> float:
    """With no sample on a margin, a range of b is equally good. Like the solver, this takes its middle."""
    support = weights != 0
    sums = kernel.sum_over(points[support], weights[support], 0).values(points)
    is_upper, limits = support == (signs > 0), signs - sums
    upper, lower = (np.flatnonzero(side) for side in (is_upper, ~is_upper))
    ends = [upper[limits[upper].argmin()], lower[limits[lower].argmax()]]
    return float(signs[ends].mean() - cancelling_sum(sums[ends]) / 2)


def _violation(margins: Floats, multipliers: Floats, cost: float) -> float:
    """At the optimum t f(x) ≥ 1 unless α = C, and t f(x) ≤ 1 unless α = 0."""
    too_near, too_far = 1 - margins[multipliers < cost], margins[multipliers > 0] - 1
    return float(max(too_near.max(initial=0), too_far.max(initial=0)))

"""The dual problem, for any kernel, in the weights β = α t: each lies between two bounds, and they sum to 0.

A sample's entry in the gradient, t - Σ β_s K(x_s, x), is the bias that would put it on its margin. At the
optimum, no sample whose weight may rise has a larger entry than one whose weight may fall. Those that are
free to do both agree on the bias.

libsvm cannot be stopped, and in single precision it can miss the optimum. So it only starts a small problem.
"""

from collections.abc import Callable

import numpy as np

from prviz.core.basics.arrays import EPSILON, Floats, Ints
from prviz.core.basics.foreign import without_advice
from prviz.core.basics.progress import batches, checkpoint

Gram = Callable[[Ints, Ints], Floats]
"""K for some rows of the samples against others."""

_SPARE_ROUNDS = 1000
# Samples, and samples times iterations, that keep libsvm to a moment.
_SMALL, _START_WORK = 1500, 10_000_000
_BATCH = 2**17
# A block has the worst samples of each side, and the free ones.
_MOST_WORST, _MOST_FREE = 100, 400
# How far the entries may disagree. Every digit is sought only if the free samples fit in one block.
_EXACT, _CLOSE = 1e-10, 1e-6


def solve_dual(gram: Gram, signs: Floats, cost: float, largest: float) -> Floats:
    """Each round improves a block of the weights, while the rest stay. `largest` is the largest K."""
    rows, random = np.arange(len(signs)), np.random.default_rng(0)
    low, high = np.minimum(signs * cost, 0), np.maximum(signs * cost, 0)
    weights, gradient = np.zeros(len(signs)), signs.copy()
    if len(signs) <= _SMALL:
        whole = np.vstack([gram(rows[part], rows) for part in batches(len(rows), _BATCH // len(rows))])
        weights = _start(whole, signs, cost, largest)
        gradient -= whole @ weights
    for done in range(_SPARE_ROUNDS + len(signs)):
        rising, falling = (
            np.where(weights < high, gradient, -np.inf),
            np.where(weights > low, gradient, np.inf),
        )
        free, gap = np.flatnonzero((low < weights) & (weights < high)), rising.max() - falling.min()
        size = float(np.linalg.norm(weights)) * largest
        rounding = EPSILON * (64 + size)
        if done and gap <= max(rounding, min(size, 1) * (_EXACT if len(free) <= _MOST_FREE else _CLOSE)):
            break
        worst = np.argsort(-rising)[:_MOST_WORST], np.argsort(falling)[:_MOST_WORST]
        block = np.unique(np.concatenate([*worst, random.permutation(free)[:_MOST_FREE]]))
        kernels, better, own = gram(block, block), weights[block], gradient[block]
        _step_in_pairs(kernels, better, own, low[block], high[block], max(gap / 10, rounding))
        _step_together(kernels, better, own, low[block], high[block])
        changes, weights[block] = better - weights[block], better
        moved, changes = block[changes != 0], changes[changes != 0]
        if not len(moved):
            break
        for part in batches(len(rows), _BATCH // len(moved)):
            gradient[part] -= gram(rows[part], moved) @ changes
    # What rounding leaves of a bound is too little to move f.
    negligible = _EXACT * min(np.abs(weights).max(), 100 / largest)
    return np.where(weights - low < negligible, low, np.where(high - weights < negligible, high, weights))


def _start(kernels: Floats, signs: Floats, cost: float, largest: float) -> Floats:
    """Dividing the kernel by a number and multiplying C by it is the same problem, in a safe range."""
    from sklearn.svm import SVC

    unit = 2 ** np.ceil(np.log2(largest))  # a power of 2 rounds nothing
    solver = SVC(C=max(cost * unit, 1e-300), kernel="precomputed", max_iter=_START_WORK // len(signs))
    with without_advice():
        solver.fit(kernels / unit, signs)
    weights, found = np.zeros(len(signs)), solver.dual_coef_[0]
    weights[solver.support_] = np.where(np.abs(found) == solver.C, cost * np.sign(found), found / unit)
    return weights


def _step_in_pairs(
    kernels: Floats, weights: Floats, gradient: Floats, low: Floats, high: Floats, enough: float
) -> None:
    """Sequential minimal optimisation: one weight rises, and the partner that gains most falls as much."""
    own = kernels.diagonal()
    curvatures = np.maximum(own + own[:, None] - 2 * kernels, EPSILON * (own.max() or 1))
    for _ in range(len(weights)):
        i = np.where(weights < high, gradient, -np.inf).argmax()
        slopes = np.maximum(gradient[i] - gradient, 0) * (weights > low)
        if slopes.max() <= enough:
            return
        j = (slopes * slopes / curvatures[i]).argmax()
        above, below = high[i] - weights[i], weights[j] - low[j]
        step = min(slopes[j] / curvatures[i, j], above, below)
        weights[i] = high[i] if step == above else weights[i] + step
        weights[j] = low[j] if step == below else weights[j] - step
        gradient -= step * (kernels[i] - kernels[j])


def _step_together(kernels: Floats, weights: Floats, gradient: Floats, low: Floats, high: Floats) -> None:
    """Newton's step makes all the free samples agree. If one meets a bound on the way, the rest go on."""
    while len(free := np.flatnonzero((low < weights) & (weights < high))) > 1:
        checkpoint()
        # The first takes up what the others change, so that the sum stays 0.
        among = kernels[np.ix_(free, free)]
        curvatures = among[1:, 1:] - among[1:, :1] - among[:1, 1:] + among[0, 0]
        # Where the problem is flat, this little curvature sends the step all the way to a bound.
        curvatures += np.eye(len(free) - 1) * (4 * len(free) * EPSILON * (among.max() or 1))
        step = np.linalg.solve(curvatures, gradient[free[1:]] - gradient[free[0]])
        step = np.append(-step.sum(), step)
        ends = np.where(step > 0, high[free], low[free])
        with np.errstate(divide="ignore", over="ignore"):
            shares = np.abs((ends - weights[free]) / step)
        share = min(shares.min(), 1)
        weights[free] = np.where(shares <= share, ends, weights[free] + share * step)
        gradient -= (share * step) @ kernels[free]
        if share == 1:
            return

"""The primal problem, for a kernel with few features φ: the least ½ ‖w‖² + C Σ max(0, 1 - t (w'φ(x) + b)).

Here each feature can be given a scale of its own. In K, a large feature drowns the digits of a small one.
"""

from functools import partial

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.basics.progress import checkpoint, current_task

_MOST_CORRECTIONS = 10
# A direction may be left out if it could move f by no more than this.
_UNFELT = 1e-3
_EXACT, _SINGULAR, _ROUNDING = 1e-9, 1e-11, 1e-14


def solve_primal(
    features: Floats, signs: Floats, cost: float, rank: int = 0
) -> tuple[Floats, Floats, float] | None:
    """α t for every sample, w and b. None if the optimum was not reached.

    rank: in how many directions the features are known to vary, though rounding may have hidden some.
    """
    centre = features.mean(axis=0)
    # Turning the features leaves ‖w‖ as it is, and parts those that vary together. The small ones keep their
    # digits only if they come last.
    order = np.argsort(-features.std(axis=0))
    axes = np.linalg.svd((features - centre)[:, order], full_matrices=False)[2].T[order.argsort()]
    turned = (features - centre) @ axes
    noise = _ROUNDING * (np.abs(features).max(axis=0) @ np.abs(axes))
    varies = np.abs(turned).max(axis=0) > noise
    if varies.sum() < rank and cost * len(signs) * noise[~varies].max(initial=0) ** 2 > _UNFELT:
        return None
    axes, turned = axes[:, varies], turned[:, varies]
    while True:
        # In these units, and divided by C, no number in the problem is much above 1.
        units = np.sqrt(turned.var(axis=0) + 1 / cost)
        rows = signs[:, None] * np.column_stack([turned / units, np.ones(len(signs))])
        penalties = np.append(1 / (cost * units**2), 0)
        v, shares = _interior_point(rows, penalties)
        # If this separates the classes, no α is above ‖w‖². A cost far above that only hides their digits.
        narrowest = float((rows @ v).min())
        if not (narrowest > 0.5 and (enough := float(penalties @ v**2) / narrowest**2) < 0.01):
            break
        cost *= 2 * enough
    # A huge cost hides which samples lie on the margins. They are often the same at a lower one.
    for lower in (1, 1e3, 1e6, 1e9):
        start = (v, shares) if lower == 1 else _interior_point(rows, penalties * lower)
        if exact := _on_the_margins(rows, penalties, *start):
            v, shares = exact
            w = axes @ (v[:-1] / units)
            return signs * shares * cost, w, float(v[-1] - w @ centre)
    return None


def _interior_point(rows: Floats, penalties: Floats) -> tuple[Floats, Floats]:
    """The v with the least ½ Σ penalty v² + Σ ξ, where ξ ≥ 1 - row'v and ξ ≥ 0, and each row's α / C."""
    import clarabel
    from scipy import sparse

    (count, size), settings = rows.shape, clarabel.DefaultSettings()
    settings.verbose, settings.max_threads = False, 1
    settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = 1e-12
    settings.static_regularization_constant = 1e-12
    slacks = sparse.eye_array(count)
    solver = clarabel.DefaultSolver(
        sparse.diags_array(np.append(penalties, np.zeros(count)), format="csc"),
        np.append(np.zeros(size), np.ones(count)),
        -sparse.block_array([[sparse.coo_array(rows), slacks], [None, slacks]], format="csc"),
        np.append(-np.ones(count), np.zeros(count)),
        [clarabel.NonnegativeConeT(2 * count)],
        settings,
    )
    # Ctrl+C would be raised inside a function written in Python, and the solver would swallow it.
    solver.set_termination_callback(partial(getattr, current_task(), "cancelled"))
    found = solver.solve()
    checkpoint()
    return np.array(found.x[:size]), np.array(found.z[:count])


def _on_the_margins(
    rows: Floats, penalties: Floats, v: Floats, shares: Floats
) -> tuple[Floats, Floats] | None:
    """An interior point only comes near the optimum. Solving t f(x) = 1 where 0 < α < C gives every digit."""
    from scipy.linalg import null_space

    for _ in range(_MOST_CORRECTIONS):
        checkpoint()
        # Of a sample's distance from its margin and its multiplier's from a bound, one is 0: the smaller.
        guesses = shares + 1 - rows @ v
        free = (guesses > 0) & (guesses < 1)
        shares = np.where(free, shares, guesses >= 1)
        v = v + np.linalg.lstsq(rows[free], 1 - rows[free] @ v, _SINGULAR)[0]
        # Along the ways that keep those on their margins, the objective must be level.
        ways = null_space(np.linalg.qr(rows[free], mode="r"), _SINGULAR) if free.any() else np.eye(len(v))
        push = shares @ rows @ ways
        pull = push * (np.abs(push) > _ROUNDING * shares.sum()) - (penalties * v) @ ways
        v = v + ways @ np.linalg.lstsq((ways.T * penalties) @ ways, pull, _SINGULAR)[0]
        shares[free] += np.linalg.lstsq(rows[free].T, penalties * v - shares @ rows, _SINGULAR)[0]
        is_level = np.abs(penalties * v - shares @ rows).max() < _EXACT * shares.sum()
        if is_level and np.abs(np.clip(shares + 1 - rows @ v, 0, 1) - shares).max() < _EXACT:
            return v, np.where(shares > 1 - _EXACT, 1, shares * (shares > _ROUNDING * shares.max()))
    return None

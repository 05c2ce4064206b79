"""A distance learned by neighbourhood components analysis."""

import numpy as np

from prviz.core.basics.arrays import Floats, Ints
from prviz.core.basics.progress import checkpoint

_MOST_SAMPLES = 600
# Every direction keeps this share of the whole, so the unit ball is at most about 20 times as long as wide.
_LEAST_SHARE = 1 / 400
_LEAST_WEIGHT = 0.01
# Without a cost on its size, the map grows until single neighbours decide its shape.
_SIZE_COST = 2e-4


def learn_map(mapped: Floats, labels: Ints, start: Floats | None = None) -> tuple[Floats, Floats]:
    """The (2, 2) map under which a soft nearest neighbour is most often right, and a `start` for next time.

    mapped: (2, n), whitened, in an order that does not depend on the rows.
    """
    from scipy.optimize import minimize

    if len(labels) > _MOST_SAMPLES:
        rows = np.random.default_rng(0).choice(len(labels), _MOST_SAMPLES, replace=False)
        mapped, labels = mapped[:, rows], labels[rows]
    dx, dy = mapped[:, :, None] - mapped[:, None]
    products = np.stack([dx * dx, dx * dy, dy * dy]).reshape(3, -1)
    same = (labels[:, None] == labels).astype(np.float64)

    def cost(flat: Floats) -> tuple[float, Floats]:
        checkpoint()
        root = flat.reshape(2, 2)
        form = _form(root)
        picks = (-np.array([form[0, 0], 2 * form[0, 1], form[1, 1]]) @ products).reshape(same.shape)
        np.fill_diagonal(picks, -np.inf)
        picks -= picks.max(axis=1, keepdims=True)
        np.exp(np.maximum(picks, -100, out=picks), out=picks)
        picks /= picks.sum(axis=1, keepdims=True)
        right = np.einsum("ij,ij->i", picks, same)
        picks *= same - right[:, None]
        slope = (products @ picks.ravel())[[[0, 1], [1, 2]]] / len(same) + _SIZE_COST * np.eye(2)
        slope += _LEAST_SHARE * np.trace(slope) * np.eye(2)
        return _SIZE_COST * np.trace(form) - right.mean(), (2 * root @ slope).ravel()

    first, steps = (2 * np.eye(2), 60) if start is None else (start, 3)
    best = minimize(cost, first.ravel(), jac=True, method="L-BFGS-B", options={"maxiter": steps}).x.reshape(
        2, 2
    )
    return np.linalg.cholesky(_form(best)).T.astype(np.float64), best


def _form(root: Floats) -> Floats:
    """Q in the squared distance d'Qd."""
    square = root.T @ root
    return np.asarray(square + (_LEAST_SHARE * np.trace(square) + _LEAST_WEIGHT) * np.eye(2))

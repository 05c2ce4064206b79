"""A distance learned by neighbourhood components analysis."""

import numpy as np

from prviz.core.basics.arrays import Floats, Ints
from prviz.core.basics.progress import checkpoint

_MOST_SAMPLES = 600
# Every direction keeps a share of the whole, so the unit ball is at most about 20 times as long as wide.
_LEAST_SHARE = 1 / 400
_LEAST_WEIGHT = 0.01
# Without a cost on its size, the map grows until single neighbours decide its shape.
_SIZE_COST = 2e-4


def learn_map(mapped: Floats, labels: Ints, start: Floats | None = None) -> tuple[Floats, Floats]:
    """The (d, d) map under which a soft nearest neighbour is most often right, and a `start` for next time.

    mapped: (d, n), whitened, in an order that does not depend on the rows.
    """
    from scipy.optimize import minimize

    if len(labels) > _MOST_SAMPLES:
        rows = np.random.default_rng(0).choice(len(labels), _MOST_SAMPLES, replace=False)
        mapped, labels = mapped[:, rows], labels[rows]
    identity = np.eye(len(mapped))
    same = (labels[:, None] == labels).astype(np.float64)

    def cost(flat: Floats) -> tuple[float, Floats]:
        checkpoint()
        root = flat.reshape(identity.shape)
        form = _form(root)
        products = mapped.T @ form @ mapped
        picks = (
            2 * products - products.diagonal()
        )  # minus the squared distance, but for a constant in each row
        np.fill_diagonal(picks, -np.inf)
        picks -= picks.max(axis=1, keepdims=True)
        np.exp(np.maximum(picks, -100, out=picks), out=picks)
        picks /= picks.sum(axis=1, keepdims=True)
        right = np.einsum("ij,ij->i", picks, same)
        picks *= same - right[:, None]
        # Σ picks_ij (x_i - x_j)(x_i - x_j)', without an array of all the differences.
        crossed = mapped @ picks @ mapped.T
        slope = (mapped * (picks.sum(axis=0) + picks.sum(axis=1))) @ mapped.T - crossed - crossed.T
        slope = slope / len(same) + _SIZE_COST * identity
        slope += 2 * _LEAST_SHARE * slope.diagonal().mean() * identity
        return _SIZE_COST * np.trace(form) - right.mean(), (2 * root @ slope).ravel()

    # The start puts a typical pair as far apart with any number of features.
    first, steps = (np.sqrt(8 / len(identity)) * identity, 60) if start is None else (start, 3)
    found = minimize(cost, first.ravel(), jac=True, method="L-BFGS-B", options={"maxiter": steps})
    best = found.x.reshape(identity.shape)
    return np.linalg.cholesky(_form(best)).T.astype(np.float64), best


def _form(root: Floats) -> Floats:
    """Q in the squared distance d'Qd."""
    square = root.T @ root
    return np.asarray(
        square + (2 * _LEAST_SHARE * square.diagonal().mean() + _LEAST_WEIGHT) * np.eye(len(root))
    )

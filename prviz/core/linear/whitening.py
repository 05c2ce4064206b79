"""Coordinates for the weights in which a fit is well conditioned, whatever the inputs."""

import numpy as np

from prviz.core.basics.arrays import EPSILON, Floats
from prviz.core.basics.progress import batches
from prviz.core.linear.monomials import Monomials


def whitening_basis(monomials: Monomials, rows: Floats) -> Floats:
    """(K, r) B, such that the (n, K) `rows` times B have orthonormal columns.

    It leaves out the directions in which the rows are flat, so r is their rank.
    """
    triangle = rows[:0]
    for part in batches(len(rows), max(2 * len(monomials), 2**16 // len(monomials))):
        triangle = np.asarray(np.linalg.qr(np.vstack([triangle, rows[part]]), mode="r"))
    # A long column must not make the others seem flat, but one of mere rounding must stay short.
    lengths = np.maximum(np.linalg.norm(triangle, axis=0), len(rows) ** 0.5)
    _, singular, directions = np.linalg.svd(triangle / lengths, full_matrices=False)
    # Far from the origin, rounding alone lifts samples off the line that they lie on.
    flat = 1e-12 + min(4 * EPSILON * np.abs(monomials.centre / monomials.unit).max(), 1e-5)
    kept = singular > flat * singular[0]
    return np.asarray(directions[kept].T / singular[kept] / lengths[:, None])


def without_specks(weights: Floats) -> Floats:
    """Weights on standard monomials, of which rounding would show a true 0 as 1e-17."""
    return np.where(np.abs(weights) < 1e-14 * max(np.abs(weights).max(initial=0), 1), 0.0, weights)

"""Scatter matrices with one sample taken out, by subtraction, and when that can be trusted."""

import numpy as np

from prviz.core.basics.arrays import EPSILON, Bools, Floats


def scatters_without(scatter: Floats, deviations: Floats, count: int) -> Floats:
    """(n, d, d), for samples that deviate so from the mean of the `count` that they are among."""
    return np.asarray(scatter - count / (count - 1) * deviations[:, :, None] * deviations[:, None, :])


def clearly_healthy(covariances: Floats, original: Floats, magnitude: Floats) -> Bools:
    """(n,) which kept most of their digits, and are so far from singular that no refit would widen them."""
    variances = np.diagonal(covariances, axis1=1, axis2=2)
    kept = np.asarray((variances > np.maximum(np.diag(original) / 100, 1e-100)).all(axis=1))
    variances = np.where(kept[:, None], variances, 1)
    spreads = np.sqrt(variances)
    free_share = np.linalg.eigvalsh(covariances / spreads[:, None] / spreads[..., None])[:, 0]
    above_rounding = (variances * free_share[:, None] > (1e6 * EPSILON * magnitude) ** 2).all(axis=1)
    return np.asarray(kept & (free_share > 1e-6) & above_rounding)

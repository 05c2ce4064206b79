"""True errors that are sums of normal tails: on one feature, and for a flat boundary between two classes.

Each function gives a row for each true class: the share that is rejected, then that of each class.
"""

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.models.intervals import Intervals
from prviz.core.models.model import Model
from prviz.core.truth.distribution import Distribution


def interval_shares(truth: Distribution, intervals: Intervals, class_count: int) -> Floats:
    from scipy.special import ndtr

    edges, rows = np.concatenate([[-np.inf], intervals.thresholds, [np.inf]]), []
    for mixture in truth.mixtures:
        scores = (edges - mixture.means) / np.sqrt(mixture.covariances[:, 0])
        low, high = scores[:, :-1], scores[:, 1:]
        # From the nearer tail, which keeps the digits of a tiny error.
        masses = mixture.weights @ np.where(low > 0, ndtr(-low) - ndtr(-high), ndtr(high) - ndtr(low))
        rows.append(np.bincount(intervals.decisions + 1, masses, class_count + 1))
    return np.array(rows, dtype=np.float64)


def half_space_shares(truth: Distribution, model: Model) -> Floats | None:
    """None unless the model divides the space between two classes by a hyperplane."""
    from scipy.special import ndtr

    rule, discriminants = model.rule, model.scorer.discriminants
    if discriminants is None or len(rule.live) != 2 or rule.offsets is None or rule.reject is not None:
        return None
    (first, second), (quadratic, linear, _) = rule.live, discriminants.coefficients()
    normal = linear[first] - linear[second]
    if (quadratic[first] != quadratic[second]).any() or not normal.any():
        return None
    # The printed coefficients may be a multiple of the scores, so the scores themselves place the plane.
    centre = discriminants.means[[first, second]].mean(axis=0)
    step = normal / np.linalg.norm(normal) * (np.linalg.norm(discriminants.means[first] - centre) or 1.0)
    scores = model.scorer.scores(np.array([centre, centre + step])) + rule.offsets[:, None]
    at_centre, at_step = scores[first] - scores[second]
    if not at_step - at_centre > 1e-6 * rule.unit:
        return None
    on_plane = centre - step * at_centre / (at_step - at_centre)
    shares = np.zeros((len(truth.mixtures), len(rule.priors) + 1))
    for row, mixture in zip(shares, truth.mixtures, strict=True):
        margins = (mixture.means - on_plane) @ normal / np.sqrt(normal @ mixture.covariances @ normal)
        row[first + 1], row[second + 1] = mixture.weights @ ndtr(margins), mixture.weights @ ndtr(-margins)
    return shares

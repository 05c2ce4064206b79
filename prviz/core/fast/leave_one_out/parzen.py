"""Parzen windows without one sample: its own kernel is left out of the sum, and out of Scott's widths."""

from collections.abc import Callable

import numpy as np

from prviz.core.basics.arrays import Floats, Ints
from prviz.core.basics.progress import batches
from prviz.core.data.moments import mean_and_scatter
from prviz.core.data.samples import Samples
from prviz.core.decision.rule import Rule, Verdict
from prviz.core.densities.mixture import normalise
from prviz.core.fast.bounds import clear_verdict
from prviz.core.fast.leave_one_out.downdates import clearly_healthy, scatters_without


def left_out_kernels(
    samples: Samples, log_densities: Callable[[Floats], Floats], width: float | None, index: int, rule: Rule
) -> Verdict:
    """The samples of one class. With no `width`, Scott's rule gives them, and none was widened."""
    members = np.flatnonzero(samples.labels == index)
    points = samples.points[members]
    if width is None:
        known, widths = _scott_widths_without(points, samples.points)
    else:
        known, widths = np.arange(len(points)), np.full(points.shape, width)
    scores, columns = log_densities(points[known]), np.ascontiguousarray(points.T)
    log_scales = np.log(len(points) - 1) + np.log(np.sqrt(2 * np.pi) * widths).sum(axis=1)
    for part in batches(len(known), 65_536 // points.size):
        gaps = (columns[:, :, None] - columns[:, None, known[part]]) / widths[part].T[:, None]
        terms = -0.5 * np.einsum("dkn,dkn->kn", gaps, gaps)
        terms[known[part], np.arange(terms.shape[1])] = -np.inf
        scores[index, part] = normalise(terms) - log_scales[part]
    return clear_verdict(members[known], scores, rule)


def _scott_widths_without(points: Floats, all_points: Floats) -> tuple[Ints, Floats]:
    """The rows of a class whose own widths are known, and those widths."""
    (count, features), (mean, scatter) = points.shape, mean_and_scatter(points)
    if count < 3:
        return np.arange(0), points[:0]
    variances = (scatter.diagonal() - count / (count - 1) * (points - mean) ** 2) / (count - 2)
    centre, total = mean_and_scatter(all_points)
    safe = np.zeros(count, dtype=bool)
    for part in batches(count, 2**18 // scatter.size):
        covariances = variances[part, :, None] * np.eye(features)
        # Without this sample, all the others might be flat in some direction.
        totals = scatters_without(total, points[part] - centre, len(all_points))
        safe[part] = clearly_healthy(covariances, scatter / count, np.abs(mean))
        safe[part] &= clearly_healthy(totals, total, np.abs(centre))
    return np.flatnonzero(safe), np.sqrt(variances[safe]) * (count - 1) ** (-1 / (features + 4))

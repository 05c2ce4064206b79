"""Parzen windows of a fixed width without one sample: its own kernel is left out of the sum."""

from collections.abc import Callable

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.basics.progress import batches
from prviz.core.data.samples import Samples
from prviz.core.decision.bounds import clear_verdict
from prviz.core.decision.rule import Rule, Verdict
from prviz.core.densities.mixture import normalise


def left_out_kernels(
    samples: Samples, log_densities: Callable[[Floats], Floats], width: float, index: int, rule: Rule
) -> Verdict:
    """The samples of one class."""
    from scipy.spatial.distance import cdist

    members = np.flatnonzero(samples.labels == index)
    points = samples.points[members]
    scores, positions = log_densities(points), np.arange(len(members))
    log_scale = np.log(len(members) - 1) + points.shape[1] * np.log(np.sqrt(2 * np.pi) * width)
    for part in batches(len(members), 65_536 // len(members)):
        terms = cdist(points, points[part], "sqeuclidean") / (-2 * width**2)
        terms[positions[part], np.arange(terms.shape[1])] = -np.inf
        scores[index, part] = normalise(terms) - log_scale
    return clear_verdict(members, scores, rule)

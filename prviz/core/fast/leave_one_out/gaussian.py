"""Gaussian classes without one sample: its own part is subtracted from the mean and the scatter."""

from collections.abc import Iterator

import numpy as np

from prviz.core.basics.progress import batches
from prviz.core.data.moments import mean_and_scatter, summed_scatter
from prviz.core.data.samples import Samples
from prviz.core.decision.rule import Rule, Verdict
from prviz.core.densities.covariance import MODES, CovarianceEstimator, whitening
from prviz.core.densities.gaussians import Gaussians
from prviz.core.fast.bounds import clear_verdict
from prviz.core.fast.leave_one_out.downdates import clearly_healthy, scatters_without


def left_out_gaussians(
    samples: Samples,
    gaussians: Gaussians,
    estimator: CovarianceEstimator,
    index: int,
    rule: Rule,
    distances_only: bool,
) -> Iterator[Verdict]:
    """The samples of one class. `gaussians` were fitted to all of them, and none was widened."""
    counts, means, mode = samples.counts, gaussians.means, MODES[estimator.mode]
    group = np.flatnonzero(counts) if mode.shared else np.array([index])
    scatter = summed_scatter(samples, group)
    centre, total = mean_and_scatter(samples.points)
    count = int(counts[group].sum()) - 1
    original, magnitude = estimator.covariance(scatter, count, len(group)), np.abs(means[group]).max(axis=0)
    members = np.flatnonzero(samples.labels == index)
    for part in batches(len(members), 2**18 // scatter.size):
        points = samples.points[members[part]]
        scatters = scatters_without(scatter, points - means[index], counts[index])
        covariances = estimator.covariance(scatters, count, len(group))
        safe = clearly_healthy(covariances, original, magnitude)
        if mode.shape != "full" or estimator.shrinkage:
            # Without this sample, all the others might be flat in some direction.
            safe &= clearly_healthy(
                scatters_without(total, points - centre, len(samples)), total, np.abs(centre)
            )
        points, matrices = points[safe], whitening(covariances[safe])
        gaps = points - means[:, None]
        gaps[index] *= counts[index] / (counts[index] - 1)  # its own mean moves away from it
        distances = (np.einsum("nij,mnj->mni", matrices, gaps[group]) ** 2).sum(axis=2)
        if distances_only:
            scores = -gaussians.squared_distances(points) / 2
            scores[group] = -distances / 2
        else:
            scores = gaussians.log_densities(points)
            log_peaks = np.log(matrices.diagonal(axis1=1, axis2=2) / np.sqrt(2 * np.pi)).sum(axis=1)
            scores[group] = log_peaks - distances / 2
        yield clear_verdict(members[part][safe], scores, rule)

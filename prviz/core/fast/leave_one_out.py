"""Leave-one-out without a fit for each sample. A row that gets no verdict here needs a true refit.

Gaussians: the sample's own part is subtracted from the mean and the scatter.
Parzen windows: its own kernel is left out of the sum, and out of Scott's widths.
Least squares: its residual grows by 1 / (1 - its leverage).
kNN: one search finds all the neighbours, and each sample is left out of its own. A standardised or
Mahalanobis metric changes a little without the sample. That change is applied to the distances, and the
search reaches far enough to hold every sample that it could bring near.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

import numpy as np

from prviz.core.basics.arrays import EPSILON, Bools, Floats, Ints
from prviz.core.basics.progress import batches, checkpoint
from prviz.core.data.moments import mean_and_scatter, summed_scatter
from prviz.core.data.samples import Samples
from prviz.core.decision.rule import Rule, Verdict
from prviz.core.densities.covariance import MODES, CovarianceEstimator, restrict, whitening
from prviz.core.densities.gaussians import Gaussians
from prviz.core.densities.mixture import normalise
from prviz.core.fast.bounds import clear_verdict
from prviz.core.neighbours.metrics import PLAIN_NORMS, Metric, fit_metric
from prviz.core.neighbours.search import NeighbourSearch
from prviz.core.neighbours.vote import Vote

_SHAPES = {"standardised": "diagonal", "mahalanobis": "full"}
# A matrix for each sample may take this many numbers in all.
_MOST_ENTRIES = 20_000_000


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
        scatters = _scatters_without(scatter, points - means[index], counts[index])
        covariances = estimator.covariance(scatters, count, len(group))
        safe = _clearly_healthy(covariances, original, magnitude)
        if mode.shape != "full" or estimator.shrinkage:
            # Without this sample, all the others might be flat in some direction.
            safe &= _clearly_healthy(
                _scatters_without(total, points - centre, len(samples)), total, np.abs(centre)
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
        totals = _scatters_without(total, points[part] - centre, len(all_points))
        safe[part] = _clearly_healthy(covariances, scatter / count, np.abs(mean))
        safe[part] &= _clearly_healthy(totals, total, np.abs(centre))
    return np.flatnonzero(safe), np.sqrt(variances[safe]) * (count - 1) ** (-1 / (features + 4))


def left_out_outputs(
    samples: Samples,
    leverages: Floats,
    outputs_without: Callable[[Ints], Floats],
    classes: list[int],
    rules: Mapping[int, Rule],
) -> Iterator[Verdict]:
    """Of least squares. `classes` are those that have an output, and any other scores 0."""
    for index, rule in rules.items():
        if samples.counts[index] > 1:
            rows = np.flatnonzero((samples.labels == index) & (leverages < 0.999))
            scores = np.zeros((len(samples.classes), len(rows)))
            scores[classes] = outputs_without(rows)
            yield clear_verdict(rows, scores, rule)


def left_out_neighbours(
    samples: Samples, metric: str, vote: Vote, rules: Mapping[int, Rule]
) -> Iterator[Verdict]:
    """`rules` has the rule without one sample of each class. A learned metric gives no verdicts."""
    can_change = metric in _SHAPES and samples.points.size * len(samples.features) <= _MOST_ENTRIES
    if vote.k >= len(samples) or not (metric in PLAIN_NORMS or can_change):
        return
    search = NeighbourSearch(samples, fit_metric(metric, samples), vote.k + 1)
    mapped = search.metric.map(samples.points)
    known, changes = _metric_changes(samples.points, metric, search.metric)
    stretch = np.ones(len(samples)) if changes is None else np.linalg.cond(changes) * (1 + 1e-9)
    for index, rule in rules.items():
        members = np.flatnonzero(known & (samples.labels == index))
        fewer = samples.counts - (np.arange(len(samples.classes)) == index)
        for which, candidates in search.candidates(mapped[:, members], stretch[members]):
            rows = members[which]
            near = search.neighbours(mapped[:, rows], candidates)
            # The sample itself, or a copy of it that stands for no others, does not vote.
            itself = (near.distances == 0) & (near.labels == index) & (near.copies == 1)
            if changes is None:
                distances = near.distances.copy()
            else:
                offsets = search.mapped[:, candidates] - mapped[:, None, rows]
                distances = search.metric.length(*np.einsum("nij,jcn->icn", changes[rows], offsets))
            distances[itself.argmax(axis=0), np.arange(len(rows))] = np.inf
            checkpoint()
            voters = near._replace(distances=distances).sorted().nearest(vote.k)
            yield replace(vote, class_sizes=fewer).verdict(rows, voters, rule)


def _metric_changes(points: Floats, name: str, metric: Metric) -> tuple[Bools, Floats | None]:
    """The rows whose own metric is known, and (n, d, d) maps from the space of `metric` to theirs."""
    if name in PLAIN_NORMS:
        return np.ones(len(points), dtype=bool), None
    mean, scatter = mean_and_scatter(points)
    covariances = _scatters_without(scatter, points - mean, len(points)) / (len(points) - 1)
    covariances = restrict(covariances, _SHAPES[name])
    known = _clearly_healthy(covariances, scatter / len(points), np.abs(mean))
    changes = np.tile(np.eye(len(mean)), (len(points), 1, 1))
    changes[known] = whitening(covariances[known]) @ np.linalg.inv(metric.matrix)
    # The tolerance for ties is that of `metric`, so it holds only for a metric much like it.
    return known & (np.abs(changes - np.eye(len(mean))).max(axis=(1, 2)) < 0.25), changes


def _scatters_without(scatter: Floats, deviations: Floats, count: int) -> Floats:
    """(n, d, d), for samples that deviate so from the mean of the `count` that they are among."""
    return np.asarray(scatter - count / (count - 1) * deviations[:, :, None] * deviations[:, None, :])


def _clearly_healthy(covariances: Floats, original: Floats, magnitude: Floats) -> Bools:
    """(n,) which kept most of their digits, and are so far from singular that no refit would widen them."""
    variances = np.diagonal(covariances, axis1=1, axis2=2)
    kept = np.asarray((variances > np.maximum(np.diag(original) / 100, 1e-100)).all(axis=1))
    variances = np.where(kept[:, None], variances, 1)
    spreads = np.sqrt(variances)
    free_share = np.linalg.eigvalsh(covariances / spreads[:, None] / spreads[..., None])[:, 0]
    above_rounding = (variances * free_share[:, None] > (1e6 * EPSILON * magnitude) ** 2).all(axis=1)
    return np.asarray(kept & (free_share > 1e-6) & above_rounding)

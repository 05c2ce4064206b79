"""Leave-one-out without a fit for each sample. Any row that gets no verdict here needs a true refit."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from prviz.core.basics.arrays import Floats, Ints
from prviz.core.basics.progress import batches
from prviz.core.classifiers.gaussian import GaussianScorer
from prviz.core.data.samples import Samples
from prviz.core.decision.rule import UNSURE, Rule, make_rule
from prviz.core.densities.covariance import MODES, mean_and_scatter, restrict, shrink, whitening
from prviz.core.densities.mixture import normalise
from prviz.core.models.model import Model, fit
from prviz.core.shortcuts.downdates import clearly_healthy, scatters_without
from prviz.core.shortcuts.knn import Vote, left_out_votes

_FIXED_MODES = {"mahalanobis": "shared", "nearest-mean": "shared-spherical"}


class Verdict(NamedTuple):
    """The decisions and (M, n) scores of some rows, from models that share a rule."""

    rows: Ints
    decisions: Ints
    scores: Floats
    rule: Rule


def leave_one_out(samples: Samples, classifier: str, options: Mapping[str, Any]) -> Iterator[Verdict]:
    """`samples` are all labelled, and no class has just one."""
    if classifier == "knn":
        model = fit(samples, classifier, **options)
        for vote in left_out_neighbours(model, options, [int(model.options["k"] or 1)]):
            yield Verdict(vote.rows, vote.decisions(), vote.scores(), vote.rule)
    elif classifier in ("gaussian", *_FIXED_MODES):
        model = fit(samples, classifier, **options)
        for index, rule in _left_out_rules(model, options).items():
            yield from _gaussian_verdicts(model, index, rule)
    elif classifier == "parzen" and options.get("bandwidth") is not None:
        model = fit(samples, classifier, **options)
        for index, rule in _left_out_rules(model, options).items():
            yield from _parzen_verdicts(model, index, rule)


def left_out_neighbours(model: Model, options: Mapping[str, Any], ks: Sequence[int]) -> Iterator[Vote]:
    """The votes for each k, with the other options of a kNN model of all the samples."""
    metric, weighted = str(model.options["metric"]), model.options["weights"] == "distance"
    return left_out_votes(model.samples, metric, weighted, ks, _left_out_rules(model, options))


def _left_out_rules(model: Model, options: Mapping[str, Any]) -> dict[int, Rule]:
    """For each class, the rule after one of its samples is taken away. Empty if nothing can be decided."""
    samples, priors = model.samples, options.get("priors")
    if priors is None:
        priors = "counts" if model.classifier.takes_rule else "equal"
    fewer = samples.counts - np.eye(len(samples.classes), dtype=np.intp)
    return {
        index: make_rule(samples.classes, fewer[index], priors, model.rule.loss, model.rule.reject)[0]
        for index in np.flatnonzero(samples.counts).tolist()
        if len(model.rule.live)
    }


def _gaussian_verdicts(model: Model, index: int, rule: Rule) -> Iterator[Verdict]:
    """The samples of one class, each judged by moments from which its own part was subtracted."""
    samples, scorer, counts = model.samples, model.scorer, model.samples.counts
    assert isinstance(scorer, GaussianScorer)
    shared, shape = MODES[_FIXED_MODES.get(model.classifier.name) or str(model.options["covariance"])][:2]
    if scorer.notes:
        return  # how far a class is widened depends on every sample
    group = np.flatnonzero(counts) if shared else np.array([index])
    scatter = np.sum([mean_and_scatter(samples.points[samples.labels == each])[1] for each in group], axis=0)
    divisor = max(counts[group].sum() - 1 - len(group) * bool(model.options.get("unbiased")), 1)
    # Restricting and shrinking are linear, so their effect on each entry gives that on any matrix.
    shrinkage = float(model.options.get("shrinkage") or 0)
    effects = np.array([shrink(restrict(entry, shape), shrinkage) for entry in np.eye(4).reshape(4, 2, 2)])
    effects = effects.reshape(2, 2, 2, 2) / divisor
    magnitude = np.abs(scorer.means[group]).max(axis=0)
    members = np.flatnonzero(samples.labels == index)
    centre, total = mean_and_scatter(samples.points)
    for part in batches(len(members), 8192):
        points = samples.points[members[part]]
        scatters = scatters_without(scatter, points - scorer.means[index], counts[index])
        covariances = np.tensordot(scatters, effects)
        safe = clearly_healthy(covariances, np.tensordot(scatter, effects), magnitude)
        # Without this sample, all the others might lie on one line.
        safe &= clearly_healthy(scatters_without(total, points - centre, len(samples)), total, np.abs(centre))
        points, matrices = points[safe], whitening(covariances[safe])
        gaps = points - scorer.means[:, None]
        gaps[index] *= counts[index] / (counts[index] - 1)
        distances = (np.einsum("nij,mnj->mni", matrices, gaps[group]) ** 2).sum(axis=2)
        scores = scorer.log_densities(points)
        scores[group] = np.log(matrices[:, 0, 0] * matrices[:, 1, 1] / (2 * np.pi)) - distances / 2
        yield _clear_verdict(members[part][safe], scores, rule)


def _parzen_verdicts(model: Model, index: int, rule: Rule) -> Iterator[Verdict]:
    """The samples of one class, each judged without its own kernel. The bandwidth is fixed."""
    members = np.flatnonzero(model.samples.labels == index)
    points, width = model.samples.points[members], float(model.options["bandwidth"] or 1)
    scores, positions = model.scorer.scores(points), np.arange(len(members))
    x, y = points.T
    for part in batches(len(members), 65_536 // len(members)):
        terms = ((x[:, None] - x[part]) ** 2 + (y[:, None] - y[part]) ** 2) / (-2 * width**2)
        terms[positions[part], np.arange(terms.shape[1])] = -np.inf
        scores[index, part] = normalise(terms) - np.log(2 * np.pi * width**2 * (len(members) - 1))
    yield _clear_verdict(members, scores, rule)


def _clear_verdict(rows: Ints, scores: Floats, rule: Rule) -> Verdict:
    """A refit rounds differently, so it is left to settle whatever is close to a tie."""
    slack = 1e-5 * (1 + np.abs(scores))
    decisions = rule.certify(scores - slack, scores + slack)
    sure = decisions != UNSURE
    return Verdict(rows[sure], decisions[sure], scores[:, sure], rule)

"""The receiver operating characteristic of one class against the rest."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.basics.checks import PrvizError
from prviz.core.evaluation.evaluate import Evaluation

# Scores this close, for their size, differ only by rounding.
_TIE = 1e-10


@dataclass(frozen=True, eq=False)
class Roc:
    """The corners from (0, 0) to (1, 1). Tied samples make one slanted step, and count half in the area."""

    false_positive_rates: Floats
    true_positive_rates: Floats
    cuts: Floats
    """(corners, 2): a threshold anywhere between these two scores gives that corner."""
    area: float
    operating_point: tuple[float, float]
    """The false and the true positive rate of the decisions made, with their priors, loss and reject."""
    biased_low: bool = False
    """Each sample is scored by a fit that lacks it, and so leans away from its class. Pooling ranks those."""
    pooled: "Roc | None" = None
    """If this is the mean of the folds' curves, which has no cuts: the curve of all their scores together."""

    @property
    def by_threshold(self) -> "Roc":
        """The curve that the operating point follows as one threshold moves."""
        return self.pooled or self

    @property
    def equal_error_rate(self) -> float:
        """Where the curve has as many misses as false alarms."""
        return float(
            np.interp(1, self.false_positive_rates + self.true_positive_rates, self.false_positive_rates)
        )


def roc(evaluation: Evaluation, positive: int) -> Roc:
    """Samples are ranked by log odds, which still differ where the posteriors have rounded to 0 or 1."""
    samples = evaluation.samples
    if not 0 <= positive < len(samples.classes):
        raise PrvizError(f"The positive class must be an index below {len(samples.classes)}.")
    if not 0 < samples.counts[positive] < len(samples):
        name = samples.classes[positive]
        raise PrvizError(f"An ROC curve needs samples of {name} and of another class: add what is missing.")
    scores, hits = _scores(evaluation, positive), samples.labels == positive
    chosen = evaluation.decisions == positive
    point = (float(chosen[~hits].mean()), float(chosen[hits].mean()))
    whole = ranked_roc(scores, 1.0 - hits, 0.0 + hits, point)
    # Scores of different fits are not on one scale, so each fold is ranked by itself if it can be.
    folds = [rows for rows in evaluation.folds if 0 < hits[rows].sum() < len(rows)]
    if not folds:
        return replace(whole, biased_low=evaluation.pooled)
    curves = [ranked_roc(scores[rows], 1.0 - hits[rows], 0.0 + hits[rows], point) for rows in folds]
    return _mean_curve(curves, whole)


def _mean_curve(curves: list[Roc], pooled: Roc) -> Roc:
    """The mean hit rate at each false-alarm rate, so that its area is the mean of the areas."""
    false = np.unique(np.concatenate([each.false_positive_rates for each in curves]))
    # An upright step has two hit rates: it is entered from the left at one, and left at the other.
    lower = np.mean([_hit_rates(each, false, "left") for each in curves], axis=0)
    upper = np.mean([_hit_rates(each, false, "right") for each in curves], axis=0)
    hits = np.column_stack([lower, upper]).ravel()
    area = float(np.mean([each.area for each in curves]))
    return Roc(false.repeat(2), hits, np.empty((0, 2)), area, pooled.operating_point, pooled=pooled)


def _hit_rates(curve: Roc, at: Floats, side: Literal["left", "right"]) -> Floats:
    false, true = curve.false_positive_rates, curve.true_positive_rates
    after = np.searchsorted(false, at, side).clip(1, len(false) - 1)
    width = false[after] - false[after - 1]
    share = np.divide(
        at - false[after - 1], width, out=np.full(len(at), float(side == "right")), where=width > 0
    )
    return np.asarray(true[after - 1] + share * (true[after] - true[after - 1]))


def ranked_roc(scores: Floats, negatives: Floats, positives: Floats, point: tuple[float, float]) -> Roc:
    """Each score has a weight among the negatives, and one among the positives."""
    order = np.argsort(-scores)
    ranked = scores[order]
    steps = np.append(~np.isclose(ranked[1:], ranked[:-1], rtol=_TIE, atol=_TIE), True)
    false, true = (np.append(0, np.cumsum(side[order])[steps]) for side in (negatives, positives))
    false, true = false / false[-1], true / true[-1]
    levels = np.concatenate([[np.inf], ranked[steps], [-np.inf]])
    return Roc(
        false, true, np.column_stack([levels[1:], levels[:-1]]), float(np.trapezoid(true, false)), point
    )


def log_odds(evidence: Floats, positive: int) -> Floats:
    """From (n, M) log posteriors up to a constant."""
    rest = np.logaddexp.reduce(np.delete(evidence, positive, axis=1), axis=1)
    return np.asarray(evidence[:, positive] - rest)


def _scores(evaluation: Evaluation, positive: int) -> Floats:
    if evaluation.classifier.has_posteriors:
        return log_odds(evaluation.evidence, positive)
    own, others = evaluation.evidence[:, positive], np.delete(evaluation.evidence, positive, axis=1)
    leads = own if evaluation.classifier.against_the_rest else own - others.max(axis=1)
    # Margins can have the data's units, and ties must not depend on them.
    return np.asarray(leads / (np.median(np.abs(leads)) or 1) if np.isfinite(leads).all() else leads)

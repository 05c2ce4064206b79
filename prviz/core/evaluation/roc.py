"""The receiver operating characteristic of one class against the rest."""

from dataclasses import dataclass, replace

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.basics.errors import PrvizError
from prviz.core.decision.rule import Score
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
    biased_low = evaluation.pooled and evaluation.scheme.kind == "leave-one-out"
    return replace(ranked_roc(scores, 1.0 - hits, 0.0 + hits, point), biased_low=biased_low)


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
    if evaluation.score is not Score.MARGIN:
        return log_odds(evaluation.evidence, positive)
    own, others = evaluation.evidence[:, positive], np.delete(evaluation.evidence, positive, axis=1)
    leads = own - others.max(axis=1)
    # Margins can have the data's units, and ties must not depend on them.
    return np.asarray(leads / (np.median(np.abs(leads)) or 1) if np.isfinite(leads).all() else leads)

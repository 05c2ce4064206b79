"""The receiver operating characteristic of one class against the rest."""

from dataclasses import dataclass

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
    area: float
    operating_point: tuple[float, float]
    """The false and the true positive rate of the decisions made, with their priors, loss and reject."""
    biased_low: bool
    """Each sample is scored by a fit that lacks it, and so leans away from its class. Pooling ranks those."""


def roc(evaluation: Evaluation, positive: int) -> Roc:
    """Samples are ranked by log odds, which still differ where the posteriors have rounded to 0 or 1."""
    samples = evaluation.samples
    if not 0 <= positive < len(samples.classes):
        raise PrvizError(f"The positive class must be an index below {len(samples.classes)}.")
    if not 0 < samples.counts[positive] < len(samples):
        name = samples.classes[positive]
        raise PrvizError(f"An ROC curve needs samples of {name} and of another class: add what is missing.")
    scores, hits = _scores(evaluation, positive), samples.labels == positive
    order = np.argsort(-scores)
    ranked = scores[order]
    steps = np.append(~np.isclose(ranked[1:], ranked[:-1], rtol=_TIE, atol=_TIE), True)
    false, true = (np.append(0, np.cumsum(side[order])[steps]) / side.sum() for side in (~hits, hits))
    chosen = evaluation.decisions == positive
    point = (float(chosen[~hits].mean()), float(chosen[hits].mean()))
    biased_low = evaluation.pooled and evaluation.scheme.kind == "leave-one-out"
    return Roc(false, true, float(np.trapezoid(true, false)), point, biased_low)


def _scores(evaluation: Evaluation, positive: int) -> Floats:
    own, others = evaluation.evidence[:, positive], np.delete(evaluation.evidence, positive, axis=1)
    if evaluation.score is not Score.MARGIN:
        return np.asarray(own - np.logaddexp.reduce(others, axis=1))
    leads = own - others.max(axis=1)
    # Margins can have the data's units, and ties must not depend on them.
    return np.asarray(leads / (np.median(np.abs(leads)) or 1) if np.isfinite(leads).all() else leads)

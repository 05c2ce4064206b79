"""The ROC of the optimal rule, from the true densities."""

from dataclasses import replace

import numpy as np

from prviz.core.basics.errors import PrvizError
from prviz.core.basics.progress import checkpoint
from prviz.core.evaluation.roc import Roc, log_odds, ranked_roc
from prviz.core.models.model import Model
from prviz.core.truth.bayes import true_confusion
from prviz.core.truth.distribution import Distribution
from prviz.core.truth.lattice import DRAFT_NODES, FINE_NODES, lattice

_CORNERS = 300


def true_roc(truth: Distribution, bayes: Model, positive: int, draft: bool = False) -> Roc:
    """The nodes of a lattice are ranked like samples, each with the probability that it stands for."""
    if not 0 < truth.priors[positive] < 1:
        name = truth.classes[positive]
        raise PrvizError(f"An ROC curve needs {name} and another class to have a prior above 0.")
    count = DRAFT_NODES if draft else int(FINE_NODES / max(truth.features / 16, 1))
    others = np.where(np.arange(len(truth.priors)) == positive, 0, truth.priors)
    parts, done = [], 0
    for points, masses in lattice(truth, count):
        odds = log_odds(bayes.scorer.evidence(bayes.scorer.scores(points), bayes.rule).T, positive)
        parts.append(np.array([odds, others @ masses, masses[positive]]))
        done += len(points)
        checkpoint(min(done / count, 1))
    scores, negatives, positives = np.hstack(parts)
    return _thinned(ranked_roc(scores, negatives, positives, true_rates(truth, bayes, positive, draft)))


def true_rates(truth: Distribution, bayes: Model, positive: int, draft: bool = False) -> tuple[float, float]:
    """The probability of a false alarm among the other classes, and of a hit in the positive one."""
    chosen = true_confusion(truth, bayes, draft).matrix[:, positive]
    false_alarms = np.delete(chosen, positive).sum() / np.delete(truth.priors, positive).sum()
    return float(false_alarms), float(chosen[positive] / truth.priors[positive])


def _thinned(curve: Roc) -> Roc:
    """With corners that crowd towards the ends, which a DET chart stretches."""
    from scipy.special import ndtr

    wanted = ndtr(np.linspace(-5, 5, _CORNERS))
    false, true = curve.false_positive_rates, curve.true_positive_rates
    found = np.concatenate([np.searchsorted(false, wanted), np.searchsorted(true, wanted)])
    kept = np.unique([0, *found, *(found - 1), len(false) - 1])
    # The curve is smooth, so a cut may be given the room that a round number needs.
    cuts = curve.cuts[kept] + (-0.01, 0.01)
    return replace(curve, false_positive_rates=false[kept], true_positive_rates=true[kept], cuts=cuts)

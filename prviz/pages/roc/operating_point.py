"""Moves a rule of two classes along its ROC curve, by way of the loss matrix.

If a miss costs 1 and a false alarm λ, the positive class is decided where its posterior odds exceed λ.
So a cut through the log odds at t is the loss λ = exp(t).
"""

import math
from dataclasses import replace

import numpy as np

from prviz.core.basics.arrays import Ints
from prviz.core.basics.errors import PrvizError
from prviz.core.basics.progress import checkpoint
from prviz.core.basics.wording import percent
from prviz.core.evaluation.roc import Roc, roc
from prviz.core.truth.roc import true_rates
from prviz.document.analysis.analysis import Analysis, evaluation_of
from prviz.document.state.choices import chosen_method, truth_decides
from prviz.document.state.document import Document

# Beyond these log odds, a loss would underflow.
_FARTHEST = 590.0
_BISECTIONS = 40

Cut = tuple[float, float]
"""Any log odds between these two give the same decisions."""


def why_fixed(analysis: Analysis) -> str:
    """Why the operating point cannot be moved, if it cannot."""
    method = chosen_method(analysis.document)
    if not method.takes_rule:
        return f"{method.kind.title} takes no loss, so its operating point is fixed."
    if len(analysis.model.rule.live) != 2:
        return "The operating point moves only with two classes. Untick the others under Data › Classes."
    if method.reject is not None:
        return "The operating point cannot be moved under a reject cost."
    return ""


def reachable_corners(curve: Roc) -> Ints:
    """No loss overrules a certainty, such as a unanimous vote."""
    return np.flatnonzero((curve.cuts[:, 0] < _FARTHEST) & (curve.cuts[:, 1] > -_FARTHEST))


def with_cut(document: Document, positive: int, negative: int, cut: Cut) -> Document:
    """The loss is as round a number as the cut allows."""
    low, high = max(cut[0], -_FARTHEST), min(cut[1], _FARTHEST)
    quarter = min((high - low) / 4, 0.5)
    log_odds = min(max(0.0, low + quarter), high - quarter)
    # The dearer mistake has a limit to its cost, so past that the other one gets cheaper.
    is_ordinary = log_odds < 20
    sign = 1 if is_ordinary else -1
    roundings = [float(f"{math.exp(sign * log_odds):.{digits}g}") for digits in range(1, 18)]
    inside = (each for each in roundings if low + quarter / 2 <= sign * math.log(each) <= high - quarter / 2)
    cost = next(inside, roundings[-1])
    plain = 1 - np.eye(len(document.classes))
    loss = np.array(document.method.loss or plain)
    loss[[positive, negative], [positive, negative]] = 0
    loss[positive, negative], loss[negative, positive] = (1, cost) if is_ordinary else (cost, 1)
    method = document.method.but(loss=None if (loss == plain).all() else tuple(map(tuple, loss.tolist())))
    return document.but(method=method, moved_threshold=None)


def other_class(analysis: Analysis, positive: int) -> int:
    return next(int(index) for index in analysis.model.rule.live if index != positive)


def neyman_pearson_cut(analysis: Analysis, positive: int, rate: float) -> Cut:
    """The cut with the most hits whose false alarms stay within `rate`. It may take long."""
    if truth_decides(analysis.document):
        return _true_cut(analysis, positive, rate)
    curve = roc(evaluation_of(analysis), positive).by_threshold
    corners = reachable_corners(curve)
    allowed = corners[curve.false_positive_rates[corners] <= rate + 1e-12]
    if not len(allowed):
        least = percent(curve.false_positive_rates[corners].min(initial=1), 2)
        raise PrvizError(
            f"The classifier is certain of some false alarms, so no loss gives fewer than {least}."
        )
    low, high = curve.cuts[allowed[-1]].tolist()
    return low, high


def _true_cut(analysis: Analysis, positive: int, rate: float) -> Cut:
    """By bisection, since false alarms only get fewer as the cut rises."""
    truth, bayes, negative = analysis.truth, analysis.bayes, other_class(analysis, positive)
    assert truth is not None
    assert bayes is not None
    # Halving asinh of the log odds reaches the usual ones, which are small, in a few steps.
    low, high = -math.asinh(_FARTHEST), math.asinh(_FARTHEST)
    for step in range(_BISECTIONS):
        checkpoint(step / _BISECTIONS)
        middle = (low + high) / 2
        loss = 1 - np.eye(len(truth.classes))
        loss[negative, positive] = math.exp(math.sinh(middle))
        false_alarms, _ = true_rates(truth, replace(bayes, rule=replace(bayes.rule, loss=loss)), positive)
        low, high = (middle, high) if false_alarms > rate else (low, middle)
        if math.sinh(high) - math.sinh(low) < 1e-7:
            break
    return math.sinh(high), math.sinh(high) + 1e-6

"""The decision when each score is only known to lie between two bounds.

A decision is certain if it still wins, by more than a tie, when every bound is taken at its worst.
"""

import numpy as np

from prviz.core.basics.arrays import Floats, Ints
from prviz.core.decision.rule import LEAST_LOG, REJECTED, TIE, Rule, Verdict, floored_exp

UNSURE = -2


def certify(rule: Rule, low: Floats, high: Floats) -> Ints:
    """(n,) the decision that holds for all (M, n) scores between `low` and `high`, or UNSURE."""
    offsets = rule.offsets
    if offsets is None or rule.reject is not None:
        return _certify_risks(rule, low, high)
    floor = (low + offsets[:, None]).max(axis=0) - 4 * rule.tie
    with np.errstate(invalid="ignore"):
        rivals = high[rule.live] + offsets[rule.live, None] >= floor
    only_rival = (rivals * rule.live.astype(np.int8)[:, None]).sum(axis=0, dtype=np.int8)
    return np.where(rivals.sum(axis=0, dtype=np.int8) == 1, only_rival, np.int8(UNSURE))


def clear_verdict(rows: Ints, scores: Floats, rule: Rule) -> Verdict:
    """The rows whose decision no rounding of their scores could change."""
    slack = 1e-5 * (1 + np.abs(scores))
    decisions = certify(rule, scores - slack, scores + slack)
    sure = decisions != UNSURE
    return Verdict(rows[sure], decisions[sure], scores[:, sure], rule)


def _certify_risks(rule: Rule, low: Floats, high: Floats) -> Ints:
    """The difference of two risks is linear in prior times likelihood, so it is least at the bounds."""
    actions, costs = rule.live, rule.costs[np.ix_(rule.live, rule.live)]
    if rule.reject is not None:
        actions = np.append(actions, REJECTED)
        costs = np.column_stack([costs, np.full(len(costs), rule.reject)])
    low, high = (bound[rule.live] + rule.log_factors[rule.live, None] for bound in (low, high))
    top = high.max(axis=0)
    with np.errstate(invalid="ignore"):
        least, most = floored_exp(low - top), floored_exp(high - top)
        least *= low - top > LEAST_LOG  # raised to the floor, it would be no lower bound
    favourite = (costs.T @ (least + most)).argmin(axis=0)
    decisions = np.full(len(top), UNSURE, dtype=np.int8)
    for action in np.unique(favourite):
        cells = np.flatnonzero(favourite == action)
        others = np.delete(costs, action, axis=1)
        extra = (others - costs[:, [action]]).T
        extra -= 4 * TIE * (np.abs(others) + np.abs(costs[:, [action]])).T
        worst = np.maximum(extra, 0) @ least[:, cells] + np.minimum(extra, 0) @ most[:, cells]
        decisions[cells[(worst > 0).all(axis=0)]] = actions[action]
    return decisions

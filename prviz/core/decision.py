"""The decision rule: priors, loss and reject, written once for every classifier.

Scores are (M, n): a row per class, holding log-likelihoods up to a constant for each point.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from prviz.core.arrays import Bools, Floats, Ints, as_floats
from prviz.core.errors import PrvizError
from prviz.core.named_axes import Priors, loss_in_class_order, priors_in_class_order
from prviz.core.wording import name_list

REJECTED = -1
UNSURE = -2
# Log scores this close are a tie, so that rounding never settles a point that lies on a boundary.
TIE = 1e-11
PRIOR_MODES = ("counts", "equal")
MAX_LOSS = 1e12
_FLOOR = -600

TieBreak = Callable[[Ints], Floats]
"""Given the indices of tied points, an (M, tied) array whose least entries are preferred."""


@dataclass(frozen=True, eq=False)
class Rule:
    """priors: (M,), 0 for a class that can never win. loss: rows are the true class, columns the decision."""

    priors: Floats
    loss: Floats | None = None
    reject: float | None = None

    @cached_property
    def live(self) -> Ints:
        return np.flatnonzero(self.priors > 0)

    @cached_property
    def log_priors(self) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(self.priors)

    @cached_property
    def costs(self) -> Floats:
        return 1 - np.eye(len(self.priors)) if self.loss is None else self.loss

    @cached_property
    def regrets(self) -> Floats:
        """(live, live): the loss beyond the best decision for each true class. It decides alike."""
        costs = self.costs[np.ix_(self.live, self.live)]
        return np.asarray(costs - costs.min(axis=1, keepdims=True, initial=np.inf))

    @cached_property
    def log_weights(self) -> Floats | None:
        """(M,) offsets with which the largest score has the least risk, or None if there are none.

        They exist when every mistake about a true class costs the same, as always with two classes.
        """
        if self.loss is None or len(self.live) < 2:
            return self.log_priors
        weights = self.regrets.max(axis=1)
        if not (weights > 0).all() or (self.regrets != weights[:, None] * (1 - np.eye(len(weights)))).any():
            return None
        offsets = self.log_priors.copy()
        offsets[self.live] += np.log(weights)
        return offsets

    def posteriors(self, scores: Floats) -> Floats:
        if not len(self.live):
            return np.full_like(scores, 1 / max(len(scores), 1))
        joint = scores + self.log_priors[:, None]
        joint = np.exp(joint - joint.max(axis=0))
        return np.asarray(joint / joint.sum(axis=0))

    def risks(self, posteriors: Floats) -> Floats:
        """(M, n): the conditional risk of each decision."""
        return self.costs.T @ posteriors

    def best(self, scores: Floats) -> Bools:
        """(M, n): the classes that share the least risk."""
        if self.log_weights is not None:
            joint = scores + self.log_weights[:, None]
            return np.asarray(joint >= joint.max(axis=0) - TIE)
        risks = _weighted_sums(self.regrets, self._relative(scores))
        best = np.zeros(scores.shape, dtype=bool)
        best[self.live] = risks <= risks.min(axis=0) * (1 + TIE)
        return best

    def decide(self, scores: Floats, tie_break: TieBreak | None = None) -> Ints:
        """(n,) class indices, or REJECTED. A tie that `tie_break` leaves goes to the first class."""
        decisions = np.full(scores.shape[1], REJECTED, dtype=np.int8)
        if not len(self.live):
            return decisions
        best = self.best(scores)
        if tie_break is not None and len(tied := np.flatnonzero(best.sum(axis=0, dtype=np.int8) > 1)):
            ranks = np.where(best[:, tied], tie_break(tied), np.inf)
            best[:, tied] &= ranks == ranks.min(axis=0)
        for index in self.live[::-1]:
            decisions += best[index] * (np.int8(index) - decisions)
        if self.reject is not None:
            joint = self._relative(scores)
            least = _weighted_sums(self.costs[np.ix_(self.live, self.live)], joint).min(axis=0)
            allowed = self.reject + TIE * abs(self.reject)
            decisions[least > allowed * _weighted_sums(np.ones((len(joint), 1)), joint)[0]] = REJECTED
        return decisions

    def certify(self, low: Floats, high: Floats) -> Ints:
        """The decision that holds for all scores between `low` and `high`, or UNSURE."""
        offsets = self.log_weights
        if offsets is None or self.reject is not None:
            return self._certify_risks(low, high)
        floor = (low + offsets[:, None]).max(axis=0) - 4 * TIE
        with np.errstate(invalid="ignore"):
            rivals = high[self.live] + offsets[self.live, None] >= floor
        only_rival = (rivals * self.live.astype(np.int8)[:, None]).sum(axis=0, dtype=np.int8)
        return np.where(rivals.sum(axis=0, dtype=np.int8) == 1, only_rival, np.int8(UNSURE))

    def _certify_risks(self, low: Floats, high: Floats) -> Ints:
        actions, costs = self.live, self.costs[np.ix_(self.live, self.live)]
        if self.reject is not None:
            actions = np.append(actions, REJECTED)
            costs = np.column_stack([costs, np.full(len(costs), self.reject)])
        low, high = (bound[self.live] + self.log_priors[self.live, None] for bound in (low, high))
        top = high.max(axis=0)
        with np.errstate(invalid="ignore"):
            least, most = _floored_exp(low - top), _floored_exp(high - top)
            least *= low - top > _FLOOR  # raised to the floor, it would be no lower bound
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

    def _relative(self, scores: Floats) -> Floats:
        """(live, n): prior times likelihood, with 1 for the largest."""
        joint = scores[self.live] + self.log_priors[self.live, None]
        return _floored_exp(joint - joint.max(axis=0))


def _floored_exp(logs: Floats) -> Floats:
    # Underflow must not turn an unlikely class into an impossible one, which could tie two risks at 0.
    return np.asarray(np.exp(np.maximum(logs, _FLOOR)) * (logs > -np.inf))


def _weighted_sums(weights: Floats, rows: Floats) -> Floats:
    """weights' @ rows, in a fixed order: BLAS would round a point differently in each size of batch."""
    total = np.zeros((weights.shape[1], rows.shape[1]))
    for weight, row in zip(weights, rows, strict=True):
        total += weight[:, None] * row
    return total


def make_rule(
    classes: Sequence[str],
    counts: Ints,
    priors: str | Priors = "counts",
    loss: ArrayLike | None = None,
    reject: float | None = None,
) -> tuple[Rule, list[str]]:
    """The rule for a user's settings, and notes on them."""
    notes = []
    present = counts > 0
    if isinstance(priors, str):
        if priors not in PRIOR_MODES:
            raise PrvizError(f"Unknown priors “{priors}”: use counts, equal, or one number for each class.")
        weights = (counts if priors == "counts" else present).astype(np.float64)
    else:
        weights = check_priors(priors_in_class_order(priors, classes), len(classes))
        if len(weights) and abs(weights.sum() - 1) > 1e-6:
            notes.append(f"The priors add up to {weights.sum():g}, so they were scaled to add up to 1.")
        if barred := [classes[index] for index in np.flatnonzero(present & (weights == 0)).tolist()]:
            notes.append(f"With a prior of 0, {name_list(barred)} can never be decided.")
        weights = weights * present
    rule = Rule(
        weights / (weights.sum() or 1),
        None if loss is None else check_loss(loss_in_class_order(loss, classes), len(classes)),
        None if reject is None else check_reject(reject),
    )
    return rule, notes


def check_priors(priors: ArrayLike, class_count: int) -> Floats:
    weights = as_floats(priors, "priors")
    if weights.shape != (class_count,):
        raise PrvizError(f"Give one prior for each of the {class_count} classes, not {weights.size}.")
    if (weights < 0).any() or (weights > MAX_LOSS).any() or (class_count and not weights.any()):
        raise PrvizError("Priors must be probabilities: none below 0, and at least one above 0.")
    return weights


def check_loss(loss: ArrayLike, class_count: int) -> Floats:
    matrix = as_floats(loss, "losses").copy()
    if matrix.shape != (class_count, class_count):
        raise PrvizError(
            f"The loss matrix must be {class_count} by {class_count}, with a row for each true class "
            f"and a column for each decision; this one has shape {matrix.shape}."
        )
    if (matrix < 0).any() or (matrix > MAX_LOSS).any():
        raise PrvizError(f"A loss must be from 0 to {MAX_LOSS:g}. For gains, add one number to every entry.")
    return matrix


def check_reject(reject: float) -> float:
    cost = as_floats(reject, "reject cost")
    if cost.ndim or isinstance(reject, bool) or not 0 <= cost <= MAX_LOSS:
        raise PrvizError(f"The reject cost must be one number from 0 to {MAX_LOSS:g}, such as 0.2.")
    return float(cost)

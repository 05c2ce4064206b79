"""The decision rule: priors, loss and reject, written once for every classifier.

Scores are (M, n), with a row for each class and a column for each point. `Score` says what they mean.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from prviz.core.basics.arrays import Bools, Floats, Ints, as_floats
from prviz.core.basics.checks import PrvizError
from prviz.core.basics.wording import class_phrase, name_list
from prviz.core.data.names import Priors, loss_in_class_order, priors_in_class_order

REJECTED = -1
# Scores this close are a tie, so that rounding never settles a point that lies on a boundary.
TIE = 1e-11
PRIOR_MODES = ("counts", "equal")
MAX_LOSS = 1e12
LEAST_LOG = -600

TieBreak = Callable[[Ints], Floats]
"""Given the indices of tied points, an (M, tied) array whose least entries are preferred."""


class Score(Enum):
    """What a classifier's scores are. Adding the same number to all the scores of a point changes nothing."""

    LIKELIHOOD = auto()
    """ln p(x|i). The rule multiplies by the prior P_i."""
    POSTERIOR = auto()
    """ln P(i|x), which already holds the training share N_i / N. The rule multiplies by P_i / (N_i / N)."""
    MARGIN = auto()
    """Any number of which the largest wins. It takes no priors, loss or reject, and is no probability."""


@dataclass(frozen=True, eq=False)
class Rule:
    """priors: (M,), 0 for a class that can never win. loss: rows are the true class, columns the decision.

    shares: (M,) N_i / N of the training samples, which only posterior scores need.
    unit: the size of a typical score. It is 1 for a logarithm, but margins can have the units of the data.
    """

    priors: Floats
    loss: Floats | None = None
    reject: float | None = None
    score: Score = Score.LIKELIHOOD
    shares: Floats | None = None
    unit: float = 1.0

    @property
    def tie(self) -> float:
        return TIE * self.unit

    @cached_property
    def live(self) -> Ints:
        """The classes that can be decided."""
        return np.flatnonzero(self.priors > 0)

    @cached_property
    def priors_are_shares(self) -> bool:
        """Whether the priors are those of the training samples, which a fitted posterior already holds."""
        return self.shares is not None and np.allclose(self.priors, self.shares, rtol=1e-9, atol=0)

    @cached_property
    def log_priors(self) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(self.priors)

    @cached_property
    def log_factors(self) -> Floats:
        """(M,) the log of what each class's score is multiplied by, and -inf for one that cannot win."""
        factors = np.full(len(self.priors), -np.inf)
        factors[self.live] = 0 if self.score is Score.MARGIN else self.log_priors[self.live]
        if self.score is Score.POSTERIOR:
            assert self.shares is not None
            factors[self.live] -= np.log(self.shares[self.live])
        return factors

    @cached_property
    def costs(self) -> Floats:
        return 1 - np.eye(len(self.priors)) if self.loss is None else self.loss

    @cached_property
    def regrets(self) -> Floats:
        """(live, live): the loss beyond the best decision for each true class. It decides alike."""
        costs = self.costs[np.ix_(self.live, self.live)]
        return np.asarray(costs - costs.min(axis=1, keepdims=True, initial=np.inf))

    @cached_property
    def offsets(self) -> Floats | None:
        """(M,) what to add to the scores so that the largest has the least risk, or None if nothing does.

        They exist when every mistake about a true class costs the same, as always with two classes.
        """
        if self.loss is None or len(self.live) < 2:
            return self.log_factors
        weights = self.regrets.max(axis=1)
        if not (weights > 0).all() or (self.regrets != weights[:, None] * (1 - np.eye(len(weights)))).any():
            return None
        offsets = self.log_factors.copy()
        offsets[self.live] += np.log(weights)
        return offsets

    @property
    def takes_largest_score(self) -> bool:
        """Whether the decision is simply the largest of the scores plus `offsets`."""
        return self.offsets is not None and self.reject is None

    def posteriors(self, scores: Floats) -> Floats:
        """(M, n) by Bayes' rule: P(i|x) = P_i p(x|i) / Σ_j P_j p(x|j)."""
        if not len(self.live):
            return np.full_like(scores, 1 / max(len(scores), 1))
        joint = scores + self.log_factors[:, None]
        joint = np.exp(joint - joint.max(axis=0))
        return np.asarray(joint / joint.sum(axis=0))

    def risks(self, posteriors: Floats) -> Floats:
        """(M, n): the conditional risk of deciding i, Σ_k loss[k, i] P(k|x)."""
        return self.costs.T @ posteriors

    def best(self, scores: Floats) -> Bools:
        """(M, n): the classes that share the least risk.

        This is the textbook's least Σ_k loss[k, i] P(k|x), in two forms that keep their digits far from
        the data: the largest score where the loss allows that, and otherwise the least regret.
        """
        if self.offsets is not None:
            joint = scores + self.offsets[:, None]
            return np.asarray(joint >= joint.max(axis=0) - self.tie)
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
        # From the last class to the first. Arithmetic on bytes is several times quicker than argmax.
        for index in self.live[::-1]:
            decisions += best[index] * (np.int8(index) - decisions)
        if self.reject is not None:
            joint = self._relative(scores)
            least = _weighted_sums(self.costs[np.ix_(self.live, self.live)], joint).min(axis=0)
            allowed = self.reject + TIE * abs(self.reject)
            decisions[least > allowed * _weighted_sums(np.ones((len(joint), 1)), joint)[0]] = REJECTED
        return decisions

    def _relative(self, scores: Floats) -> Floats:
        """(live, n): prior times likelihood, with 1 for the largest."""
        joint = scores[self.live] + self.log_factors[self.live, None]
        return floored_exp(joint - joint.max(axis=0))


class Verdict(NamedTuple):
    """The decisions and (M, n) scores of some rows, from models that share a rule."""

    rows: Ints
    decisions: Ints
    scores: Floats
    rule: Rule


def log_shares(shares: Floats) -> Floats:
    """Scores from shares, such as votes, with a floor under 0 so that they stay finite.

    Where only classes that cannot win have a share, the others are level, and their priors decide.
    """
    return np.asarray(np.log(np.maximum(shares, 1e-300)))


def floored_exp(logs: Floats) -> Floats:
    # Underflow must not turn an unlikely class into an impossible one, which could tie two risks at 0.
    return np.asarray(np.exp(np.maximum(logs, LEAST_LOG)) * (logs > -np.inf))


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
    score: Score = Score.LIKELIHOOD,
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
        if barred := [class_phrase(classes[i]) for i in np.flatnonzero(present & (weights == 0)).tolist()]:
            notes.append(f"With a prior of 0, {name_list(barred)} can never be decided.")
        weights = weights * present
    rule = Rule(
        weights / (weights.sum() or 1),
        None if loss is None else check_loss(loss_in_class_order(loss, classes), len(classes)),
        None if reject is None else check_reject(reject),
        score,
        counts / max(counts.sum(), 1),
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

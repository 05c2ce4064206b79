"""A fitted classifier together with its decision rule."""

import numbers
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from prviz.core.basics.arrays import Floats, Ints, as_floats, as_points
from prviz.core.basics.errors import PrvizError
from prviz.core.basics.limits import MAX_COORDINATE, check_size
from prviz.core.basics.wording import counted, name_list
from prviz.core.classifiers.catalogue import find_classifier
from prviz.core.data.samples import Samples, labelled
from prviz.core.decision.discriminants import QuadraticScorer
from prviz.core.decision.rule import REJECTED, Rule, make_rule
from prviz.core.models.options import Value
from prviz.core.models.scorer import RULE_OPTIONS, Classifier, Scorer
from prviz.core.plane.conics import Conic
from prviz.core.plane.grid import Grid

# Beyond this, only a point's direction from the data still matters.
_HORIZON = 1e10 * MAX_COORDINATE
# Scores have a floor, which must not show as a posterior of 3e-300 for a class with no vote.
_LEAST_POSTERIOR = 1e-250


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """What `prviz.fit` returns. Public: `predict`, `posteriors`, `regions`, `boundary` and `notes`."""

    samples: Samples
    classifier: Classifier
    options: Mapping[str, Value]
    scorer: Scorer
    rule: Rule
    notes: tuple[str, ...]
    provisional: bool = False
    """Followed from an earlier fit during a gesture, so it depends on more than the samples."""

    def __repr__(self) -> str:
        return f"<Model: {self.classifier.name} {dict(self.options)}, classes {list(self.samples.classes)}>"

    def predict(self, points: ArrayLike) -> Ints:
        """(m,) class indices. -1 is rejected, or undecided because no class can win."""
        return self.decide(_within_horizon(points)).astype(np.intp)

    def posteriors(self, points: ArrayLike) -> Floats:
        """(m, M) probabilities of the classes."""
        if not self.classifier.has_posteriors:
            raise PrvizError(f"The {self.classifier.name} classifier has no posteriors: use predict.")
        posteriors = self.rule.posteriors(self.scorer.scores(_within_horizon(points))).T
        return np.where(posteriors < _LEAST_POSTERIOR, 0.0, posteriors)

    def regions(self, x_range: Sequence[float], y_range: Sequence[float], size: Sequence[int]) -> Ints:
        """(h, w) int8: `predict` at the pixel centres for size = (w, h), with row 0 at y_range[0]."""
        ranges = as_floats([x_range, y_range], "ranges")
        if ranges.shape != (2, 2) or (ranges[:, 0] == ranges[:, 1]).any() or np.abs(ranges).max() > _HORIZON:
            raise PrvizError(f"Each range must be two different numbers within ±{_HORIZON:g}, as in (0, 1).")
        (x0, x1), (y0, y1) = ranges.tolist()
        return self.decide_grid(Grid(x0, x1, y0, y1, *check_size(size)))

    def boundary(self, first: int, second: int) -> Conic:
        """Where two classes are equally good decisions, priors and loss included."""
        classes = self.samples.classes
        valid = all(
            isinstance(index, numbers.Integral) and 0 <= index < len(classes) for index in (first, second)
        )
        if not valid or first == second:
            raise PrvizError(f"A boundary needs two different class indices below {len(classes)}.")
        if first not in self.rule.live or second not in self.rule.live:
            return Conic("none", (0.0,) * 5 + (float(first in self.rule.live) - (second in self.rule.live),))
        if not isinstance(self.scorer, QuadraticScorer):
            raise PrvizError(f"The boundary of {self.classifier.name} is no conic: use regions to trace it.")
        offsets = self.rule.log_weights
        if offsets is not None:
            return self.scorer.boundary(first, second, offsets[first] - offsets[second])
        if len(self.rule.live) > 2:
            raise PrvizError("With this loss matrix the boundary is no conic: use regions to trace it.")
        for_first, for_second = self.stakes(first, second)
        if max(for_first, for_second) >= 0:
            return Conic("none", (0.0,) * 5 + (float(np.sign(for_first - for_second)),))
        # Both mistakes cost less than being right, so the sides are exchanged.
        return self.scorer.boundary(second, first, np.log(-for_second) - np.log(-for_first))

    def stakes(self, first: int, second: int) -> tuple[float, float]:
        """For each of two classes, its prior times the extra loss of deciding the other instead."""
        priors, costs = self.rule.priors, self.rule.costs
        return (
            float(priors[first] * (costs[first, second] - costs[first, first])),
            float(priors[second] * (costs[second, first] - costs[second, second])),
        )

    def decide(self, points: Floats) -> Ints:
        return self.scorer.decide(points, self.rule)

    def decide_grid(self, grid: Grid) -> Ints:
        if not len(self.rule.live):
            return np.full((grid.height, grid.width), REJECTED, dtype=np.int8)
        return self.scorer.regions(grid, self.rule)

    @property
    def described(self) -> list[int]:
        """The classes that have a density. A prior of 0 does not take it away."""
        return [i for i, count in enumerate(self.samples.counts) if count or self.rule.priors[i]]

    @cached_property
    def training_decisions(self) -> Ints:
        return self.decide(self.samples.points)


class _NoEvidence(Scorer):
    def __init__(self, class_count: int) -> None:
        self._class_count = class_count

    def scores(self, points: Floats) -> Floats:
        return np.zeros((self._class_count, len(points)))


def fit(samples: Samples, classifier: str = "gaussian", **options: Any) -> Model:
    """Fit a classifier to the labelled samples. Awkward data gives `notes`, never an error."""
    if not isinstance(samples, Samples):
        raise PrvizError("fit needs Samples: make them with Samples.from_labels or read_samples.")
    return refit(None, samples, classifier, options)


def refit(
    previous: Model | None, samples: Samples, classifier: str, options: Mapping[str, Any], draft: bool = False
) -> Model:
    """Like `fit`, but keeps the previous scorer if only the rule changed. A draft may start from it."""
    kind = find_classifier(classifier)
    rule_options = {name: options[name] for name in RULE_OPTIONS if kind.takes_rule and name in options}
    values = kind.check_options({name: value for name, value in options.items() if name not in rule_options})
    if rule_options.get("priors") is None:
        rule_options["priors"] = "counts" if kind.takes_rule else "equal"
    rule, rule_notes = make_rule(samples.classes, samples.counts, **rule_options)
    training = labelled(samples)
    if previous and (previous.classifier is not kind or previous.options != values):
        previous = None
    provisional = False
    if previous and previous.samples is samples and (draft or not previous.provisional):
        scorer, provisional = previous.scorer, previous.provisional
    elif not len(training):
        scorer = _NoEvidence(len(samples.classes))
    elif draft and previous and (followed := previous.scorer.follow(training)):
        scorer, provisional = followed, True
    else:
        scorer = kind.fit(training, **values)
    notes = (*_sample_notes(samples), *scorer.notes, *rule_notes)
    return Model(samples, kind, values, scorer, rule, notes, provisional)


def _sample_notes(samples: Samples) -> list[str]:
    used = [name for name, count in zip(samples.classes, samples.counts, strict=True) if count]
    empty = [name for name in samples.classes if name not in used]
    unlabelled = len(samples) - int(samples.counts.sum())
    if not used:
        return [f"There are no {'labelled ' * bool(unlabelled)}samples, so nothing can be decided yet."]
    notes = []
    if len(used) == 1:
        notes.append(f"Only {used[0]} has samples, so there is no boundary. Add samples of another class.")
    elif empty:
        notes.append(f"With no samples, {name_list(empty)} can never be decided.")
    if unlabelled:
        notes.append(f"The fit leaves out {counted(unlabelled, 'unlabelled sample')}.")
    return notes


def _within_horizon(points: ArrayLike) -> Floats:
    array = as_points(points)
    if array.size and np.abs(array).max() > _HORIZON:
        return np.asarray(array / np.maximum(np.abs(array).max(axis=1, keepdims=True) / _HORIZON, 1))
    return array

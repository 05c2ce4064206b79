"""A classifier of the user's own: any object with `fit(points, labels)` and `predict(points)`."""

import copy
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, Protocol, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from prviz.core.basics.arrays import Floats, Ints
from prviz.core.basics.checks import PrvizError
from prviz.core.basics.foreign import run_in_thread
from prviz.core.basics.progress import batches
from prviz.core.data.samples import Samples
from prviz.core.decision.rule import Rule, Score, log_shares
from prviz.core.models.classifier import Classifier
from prviz.core.models.scorer import NoEvidence, Scorer

OWN = "own:"
"""Begins the name of each, so that none can be taken for one of prviz's."""
_Result = TypeVar("_Result")
_BATCH = 16_384
_MOST_CHECKED = 200
_LONGEST_MESSAGE = 300
# Scikit-learn's trees work in single precision, and refuse what does not fit.
_HORIZON = 1e30
# An estimator may keep its working in itself, so threads take turns at it.
_TURNS = WeakKeyDictionary["EstimatorScorer", threading.Lock]()


class Estimator(Protocol):
    def fit(self, points: Any, labels: Any, /) -> object: ...

    def predict(self, points: Any, /) -> Any: ...


class EstimatorScorer(Scorer):
    """It fits a copy, whose labels are 0, 1, 2 and so on for the classes that have samples.

    source: the method that gives the scores. Under the plain rule `predict` decides, whatever they say.
    """

    def __init__(self, title: str, template: Estimator, score: Score, samples: Samples) -> None:
        self.title, self._counts, self._present = title, samples.counts, np.flatnonzero(samples.counts)
        self._template = template
        self._reach = max(_HORIZON, 100 * float(np.abs(samples.points).max()))
        self.estimator: Any = self._guarded("copying", partial(copy.deepcopy, template))
        self.source = "predict_proba" if score is Score.POSTERIOR else "predict"
        labels = self._present.searchsorted(samples.labels)
        self._guarded("fit", lambda: self.estimator.fit(samples.points.copy(), labels))
        # Asking now makes a fault a failed fit, and shows whether its own scores can be told by class.
        some = samples.points[:: len(samples) // _MOST_CHECKED + 1]
        predicted = self.predicted(some)
        if score is Score.POSTERIOR:
            self.scores(some)
        elif hasattr(self.estimator, "decision_function"):
            with suppress(PrvizError):
                if np.mean(self._present[self._margins(some).argmax(axis=0)] == predicted) > 0.9:
                    self.source = "decision_function"

    def predicted(self, points: Floats) -> Ints:
        labels, count = self._ask("predict", points, 1)[:, 0], len(self._present)
        if len(strange := labels[~np.isin(labels, np.arange(count))]):
            raise PrvizError(
                f"{self.title} predicted {strange[0]:g}, but it must give one of the labels that it was "
                f"fitted to, which are 0 to {count - 1}."
            )
        return self._present.astype(np.int8)[labels.astype(np.intp)]

    def scores(self, points: Floats) -> Floats:
        scores = np.zeros((len(self._counts), len(points)))
        if self.source == "predict":
            scores[self.predicted(points), np.arange(len(points))] = 1
        elif self.source == "predict_proba":
            scores[self._present] = log_shares(self._ask(self.source, points, len(self._present)).T)
        else:
            scores[self._present] = self._margins(points)
        return scores

    def decide(self, points: Floats, rule: Rule) -> Ints:
        return self.predicted(points) if self.predict_decides(rule) else rule.decide(self.scores(points))

    def predict_decides(self, rule: Rule) -> bool:
        """Other priors, a loss or a reject cost need its probabilities instead."""
        if rule.score is Score.MARGIN:
            return True
        return rule.priors_are_shares and rule.loss is None and rule.reject is None

    def _margins(self, points: Floats) -> Floats:
        """Of two classes there is one number, which is above 0 for the second."""
        if len(self._present) > 2:
            return self._ask("decision_function", points, len(self._present)).T
        return np.outer([-0.5, 0.5], self._ask("decision_function", points, 1))

    def _ask(self, method: str, points: Floats, columns: int) -> Floats:
        """(n, columns), checked."""
        answers = [np.empty((0, columns))]
        for part in batches(len(points), _BATCH) if len(points) else ():
            given = np.clip(points[part], -self._reach, self._reach, order="C")
            answer = self._guarded(method, partial(self._call, method, given))
            if answer.size != len(given) * columns or answer.shape[:1] != (len(given),):
                wanted = (len(given), columns) if columns > 1 else (len(given),)
                raise PrvizError(f"The {method} of {self.title} gave shape {answer.shape}, not {wanted}.")
            if not np.isfinite(answer).all():
                raise PrvizError(f"The {method} of {self.title} gave something that is not a finite number.")
            answers.append(answer.reshape(-1, columns))
        return np.concatenate(answers)

    def _call(self, method: str, points: Floats) -> Floats:
        with _TURNS.setdefault(self, threading.Lock()):
            return np.array(getattr(self.estimator, method)(points), dtype=np.float64)

    def _guarded(self, doing: str, work: Callable[[], _Result]) -> _Result:
        return run_in_thread(partial(_reported, self.title, doing, work), (id(self._template), doing))


def own_classifier(estimator: object, title: str | None = None) -> Classifier:
    """It holds a copy of the estimator as it is now."""
    if isinstance(estimator, type):
        raise PrvizError(f"Give an estimator and not its class: {estimator.__name__}(), with the brackets.")
    kind = type(estimator).__name__
    if missing := [name for name in ("fit", "predict") if not callable(getattr(estimator, name, None))]:
        raise PrvizError(
            f"A classifier is a name, or an object with fit and predict, but {kind} has no {missing[0]}."
        )
    title = title or kind
    template = _reported(title, "copying", partial(_fresh_copy, estimator))
    score = Score.POSTERIOR if hasattr(template, "predict_proba") else Score.MARGIN
    fit = partial(_fit, title, template, score)
    return Classifier(OWN + title, title, f"Your own {kind}, fitted anew after every change", fit, score)


def _fit(title: str, template: Estimator, score: Score, samples: Samples) -> Scorer:
    if np.count_nonzero(samples.counts) < 2:  # most estimators refuse one class
        return NoEvidence(len(samples.classes))
    return EstimatorScorer(title, template, score, samples)


def _fresh_copy(estimator: Any) -> Any:
    """One of scikit-learn's forgets any earlier fit. It gets a seed, so that every count is of one model."""
    if hasattr(estimator, "get_params"):
        from sklearn.base import clone

        with suppress(Exception):  # it does not keep scikit-learn's conventions
            fresh = clone(estimator)
            unset = [name for name, value in fresh.get_params().items() if value is None]
            fresh.set_params(**{name: 0 for name in unset if name.rpartition("__")[2] == "random_state"})
            return fresh
    return copy.deepcopy(estimator)


def _reported(title: str, doing: str, work: Callable[[], _Result]) -> _Result:
    try:
        return work()
    except (Exception, SystemExit) as error:
        said = " ".join(str(error).split()).rstrip(".")
        said = said if len(said) <= _LONGEST_MESSAGE else said[:_LONGEST_MESSAGE] + "…"
        cause = f"{type(error).__name__}: {said}" if said else type(error).__name__
        raise PrvizError(f"{title} failed in {doing}, with {cause}.") from error

"""Error against one option of a classifier."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from prviz.core.basics.errors import PrvizError
from prviz.core.basics.progress import checkpoint
from prviz.core.classifiers.catalogue import find_classifier
from prviz.core.classifiers.fitting import fit_projected
from prviz.core.data.samples import Samples
from prviz.core.decision.rule import Verdict
from prviz.core.evaluation.confusion import Confusion, confusion
from prviz.core.evaluation.evaluate import evaluate, left_out_rules
from prviz.core.evaluation.schemes import Scheme
from prviz.core.evaluation.splits import Split, split
from prviz.core.models.model import Model
from prviz.core.models.options import Number, steps_for
from prviz.core.models.scorer import QuickSweep

_TRAINING = Scheme("training")


@dataclass(frozen=True)
class Sweep:
    """The values tried so far, and for each the counts under the scheme and on the training samples."""

    option: Number
    scheme: Scheme
    values: tuple[float, ...]
    judged: tuple[Confusion, ...]
    training: tuple[Confusion, ...]

    @property
    def errors(self) -> tuple[float, ...]:
        return tuple(counts.error_rate for counts in self.judged)

    @property
    def training_errors(self) -> tuple[float, ...]:
        return tuple(counts.error_rate for counts in self.training)


def sweep(
    samples: Samples,
    classifier: str,
    options: Mapping[str, Any],
    scheme: Scheme,
    test: Samples | None = None,
    values: Sequence[float] | None = None,
) -> Iterator[Sweep]:
    """Tries values of the swept option on the same split. It yields after each, or once if that is quick."""
    option = find_classifier(classifier).swept_option
    if option is None:
        raise PrvizError(f"The {classifier} classifier has no option to vary: choose another classifier.")
    plan = split(samples, scheme, test)
    training = plan.fitted
    if values is None:
        values = steps_for(option.sweep, plan.training(next(iter(plan.folds))))  # the smallest fit
    tried = tuple(option.check(value) or 0 for value in values)

    if tried and fit_projected(training, classifier, options).scorer.quick_sweep(option, tried):
        quick = partial(_quick_confusions, classifier, options, option, tried)
        yield Sweep(option, scheme, tried, quick(plan, scheme), quick(split(training, _TRAINING), _TRAINING))
        return
    judged: list[Confusion] = []
    fitted: list[Confusion] = []
    for done, value in enumerate(tried):
        settings, start, end = {**options, option.name: value}, done / len(tried), (done + 1) / len(tried)
        fitted.append(evaluate(training, classifier, settings, _TRAINING, None, (start, start)).confusion)
        judged.append(evaluate(samples, classifier, settings, scheme, test, (start, end)).confusion)
        yield Sweep(option, scheme, tried[: done + 1], tuple(judged), tuple(fitted))


def _quick_confusions(
    classifier: str,
    options: Mapping[str, Any],
    option: Number,
    values: Sequence[float],
    plan: Split,
    scheme: Scheme,
) -> tuple[Confusion, ...]:
    """Every value at once, from one fit for each fold."""
    judged, distinct = plan.judged, sorted(set(values))
    decisions = {value: np.zeros(len(judged), dtype=np.int8) for value in distinct}
    settled = np.zeros(len(judged), dtype=bool)

    def fitted(samples: Samples) -> tuple[Model, QuickSweep]:
        model = fit_projected(samples, classifier, options)
        shortcut = model.scorer.quick_sweep(option, distinct)
        assert shortcut is not None
        return model, shortcut

    def verdicts() -> Iterator[tuple[float, Verdict]]:
        if scheme.kind == "leave-one-out":
            model, shortcut = fitted(judged)
            yield from shortcut.leave_one_out(left_out_rules(model, options))
        for fold in plan.folds:
            if not settled[fold[0]]:
                model, shortcut = fitted(plan.training(fold))
                for value, verdict in shortcut.verdicts(judged.points[fold], model.rule):
                    yield value, verdict._replace(rows=fold[verdict.rows])

    done = 0
    for value, verdict in verdicts():
        decisions[value][verdict.rows], settled[verdict.rows] = verdict.decisions, True
        done += len(verdict.rows)
        checkpoint(None if scheme is _TRAINING else done / len(judged) / len(distinct))
    return tuple(confusion(judged.labels, decisions[value], len(judged.classes)) for value in values)

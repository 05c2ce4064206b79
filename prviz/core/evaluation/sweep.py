"""Error against one option of a classifier."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from prviz.core.basics.errors import PrvizError
from prviz.core.basics.progress import checkpoint
from prviz.core.classifiers.catalogue import find_classifier
from prviz.core.data.samples import Samples, labelled, subset
from prviz.core.densities.covariance import class_moments
from prviz.core.evaluation.evaluate import evaluate
from prviz.core.evaluation.schemes import Scheme, Split, held_out_rows, split
from prviz.core.evaluation.shortcuts import left_out_neighbours
from prviz.core.models.model import fit
from prviz.core.models.options import Number
from prviz.core.shortcuts.knn import Vote, votes_for_each_k

_SWEPT = ("k", "bandwidth", "components", "shrinkage")
_TRAINING = Scheme("training")


@dataclass(frozen=True)
class Sweep:
    """The values tried so far, and for each the share of wrong decisions. A rejection is not one."""

    option: Number
    scheme: Scheme
    values: tuple[float, ...]
    errors: tuple[float, ...]
    training_errors: tuple[float, ...]


def swept_option(classifier: str) -> Number | None:
    """The option that sets how flexible a classifier is, if it has one."""
    options = find_classifier(classifier).options
    return next((option for option in options if isinstance(option, Number) and option.name in _SWEPT), None)


def sweep(
    samples: Samples,
    classifier: str,
    options: Mapping[str, Any],
    scheme: Scheme,
    test: Samples | None = None,
    values: Sequence[float] | None = None,
) -> Iterator[Sweep]:
    """Tries values of `swept_option` on the same split, yielding after each; every k comes at once."""
    option = swept_option(classifier)
    if option is None:
        raise PrvizError(f"The {classifier} classifier has no option to vary: choose another classifier.")
    plan = split(samples, scheme, test)
    training = labelled(subset(samples, np.delete(np.arange(len(samples)), held_out_rows(samples, scheme))))
    given = _default_values(option.name, plan) if values is None else values
    tried = tuple(option.check(value) or 0 for value in given)
    if option.name == "k" and tried:
        ks = [int(k) for k in tried]
        errors_by_k = _errors_by_k(plan, options, ks, scheme)
        fitted = _errors_by_k(split(training, _TRAINING), options, ks, _TRAINING)
        yield Sweep(option, scheme, tried, errors_by_k, fitted)
        return
    errors: tuple[float, ...] = ()
    training_errors: tuple[float, ...] = ()
    for done, value in enumerate(tried):
        settings, span = {**options, option.name: value}, (done / len(tried), (done + 1) / len(tried))
        fit_error = evaluate(training, classifier, settings, _TRAINING, None, (span[0], span[0])).confusion
        errors += (evaluate(samples, classifier, settings, scheme, test, span).confusion.error_rate,)
        training_errors += (fit_error.error_rate,)
        yield Sweep(option, scheme, tried[: done + 1], errors, training_errors)


def _default_values(name: str, plan: Split) -> Sequence[float]:
    # The first fold is never smaller than another.
    training = plan.training(next(iter(plan.folds)))
    if name == "k":
        return range(1, min(len(training), 50) + 1)
    if name == "components":
        return range(1, min(int(training.counts.max()), 8) + 1)
    if name == "shrinkage":
        return [step / 20 for step in range(21)]
    variances = np.diag(class_moments(training, "shared-diagonal").covariances[0])
    narrow, wide = np.sort(np.sqrt(variances)) * (len(training) / np.count_nonzero(training.counts)) ** (
        -1 / 6
    )
    # Scott's rule for the two axes, and well beyond it on both sides.
    return [float(f"{width:.2g}") for width in np.geomspace(narrow / 16, wide * 8, 15)]


def _errors_by_k(
    plan: Split, options: Mapping[str, Any], ks: Sequence[int], scheme: Scheme
) -> tuple[float, ...]:
    judged, largest = plan.judged, {**options, "k": max(ks)}
    distinct, wrong = sorted(set(ks)), dict.fromkeys(ks, 0)
    settled = np.zeros(len(judged), dtype=bool)

    def votes() -> Iterator[Vote]:
        if scheme.kind == "leave-one-out":
            yield from left_out_neighbours(fit(judged, "knn", **largest), options, distinct)
        for fold in plan.folds:
            if not settled[fold[0]]:
                model = fit(plan.training(fold), "knn", **largest)
                for vote in votes_for_each_k(model.scorer, judged.points[fold], distinct, model.rule):
                    yield vote._replace(rows=fold[vote.rows])

    counted = 0
    for vote in votes():
        decisions, settled[vote.rows] = vote.decisions(), True
        wrong[vote.k] += int(((decisions != judged.labels[vote.rows]) & (decisions >= 0)).sum())
        counted += len(vote.rows)
        checkpoint(None if scheme is _TRAINING else counted / len(judged) / len(distinct))
    return tuple(wrong[k] / len(judged) for k in ks)

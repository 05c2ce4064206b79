"""Judging a classifier on the samples that a scheme chooses."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from prviz.core.basics.arrays import Floats, Ints
from prviz.core.basics.progress import checkpoint
from prviz.core.classifiers.catalogue import find_classifier
from prviz.core.classifiers.dot_product import DotProductScorer
from prviz.core.data.samples import Samples
from prviz.core.decision.rule import Rule
from prviz.core.evaluation.confusion import Confusion, confusion
from prviz.core.evaluation.schemes import Scheme, split
from prviz.core.evaluation.shortcuts import Verdict, leave_one_out
from prviz.core.models.model import Model, fit

# Every fold may word its note a little differently.
_MOST_FOLD_NOTES = 3


@dataclass(frozen=True, eq=False)
class Evaluation:
    """`samples` are the `rows` of the original or of the test file, whose unknown classes come last.

    decisions: (n,). posteriors: (n, M), or None if the classifier has none.
    evidence: (n, M) log posteriors up to a constant for each sample, or else the dot products.
    """

    scheme: Scheme
    samples: Samples
    rows: Ints
    decisions: Ints
    posteriors: Floats | None
    evidence: Floats
    confusion: Confusion
    notes: tuple[str, ...]


def evaluate(
    samples: Samples,
    classifier: str,
    options: Mapping[str, Any],
    scheme: Scheme,
    test: Samples | None = None,
    progress: tuple[float, float] = (0.0, 1.0),
) -> Evaluation:
    """Each fold is judged by a model that saw nothing of it. `progress` is this work's span of its task."""
    plan = split(samples, scheme, test)
    judged = plan.judged
    decisions = np.zeros(len(judged), dtype=np.intp)
    evidence = np.full((len(judged), len(judged.classes)), -np.inf)
    settled = np.zeros(len(judged), dtype=bool)
    fold_notes: dict[str, None] = {}

    def verdicts() -> Iterator[Verdict]:
        if scheme.kind == "leave-one-out":
            yield from leave_one_out(judged, classifier, options)
        for fold in plan.folds:
            if not settled[fold[0]]:
                model, points = fit(plan.training(fold), classifier, **options), judged.points[fold]
                fold_notes.update(dict.fromkeys(model.scorer.notes if plan.holds_out else ()))
                yield Verdict(fold, model.decide(points), _scores(model, points), model.rule)

    done = 0
    for verdict in verdicts():
        decisions[verdict.rows], settled[verdict.rows] = verdict.decisions, True
        evidence[verdict.rows, : len(samples.classes)] = _evidence(classifier, verdict.scores, verdict.rule).T
        done += len(verdict.rows)
        checkpoint(progress[0] + (progress[1] - progress[0]) * done / len(judged))
    return Evaluation(
        scheme,
        judged,
        plan.rows,
        decisions,
        _posteriors(evidence) if find_classifier(classifier).has_posteriors else None,
        evidence,
        confusion(judged.labels, decisions, len(judged.classes)),
        plan.notes + tuple(f"With samples held out: {note}" for note in fold_notes)[:_MOST_FOLD_NOTES],
    )


def _scores(model: Model, points: Floats) -> Floats:
    if isinstance(model.scorer, DotProductScorer):
        # Its own scores have a different unit in every fold.
        means = model.scorer.means
        return np.asarray((means - means[model.rule.live[0]]) @ points.T)
    return model.scorer.scores(points)


def _evidence(classifier: str, scores: Floats, rule: Rule) -> Floats:
    if not find_classifier(classifier).has_posteriors:
        return np.where(rule.priors[:, None] > 0, scores, -np.inf)
    if not len(rule.live):
        return np.zeros_like(scores)
    joint = scores + rule.log_priors[:, None]
    if classifier == "knn":
        # The floor under a class with no votes would rank such samples by the priors of their folds.
        joint[joint < joint.max(axis=0) - 500] = -np.inf
    return joint


def _posteriors(evidence: Floats) -> Floats:
    joint = np.exp(evidence - evidence.max(axis=1, keepdims=True))
    return np.asarray(joint / joint.sum(axis=1, keepdims=True))

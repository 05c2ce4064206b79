"""Fitting a classifier of the catalogue, by its name."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from prviz.core.basics.arrays import Floats, Ints
from prviz.core.basics.checks import PrvizError, check_seen_features
from prviz.core.basics.wording import class_phrase, counted, name_list
from prviz.core.classifiers.catalogue import find_classifier
from prviz.core.classifiers.estimator import Estimator, own_classifier
from prviz.core.data.projection import Projection, learn_projection
from prviz.core.data.resolution import check_widest_range
from prviz.core.data.samples import Samples, labelled, with_positive
from prviz.core.decision.rule import Rule, Score
from prviz.core.models.classifier import RULE_OPTIONS, Classifier
from prviz.core.models.model import Model
from prviz.core.models.scorer import NoEvidence, Scorer

PROJECTION, STEP, DIRECTION = "projection", "step", "direction"


class _Projected(Scorer):
    """It has no shortcuts, since they would keep a projection that has seen the sample that is left out."""

    def __init__(self, inner: Scorer, projection: Projection) -> None:
        self._inner, self._projection, self.notes = inner, projection, inner.notes

    def scores(self, points: Floats) -> Floats:
        return self._inner.scores(self._projection.apply(points))

    def decide(self, points: Floats, rule: Rule) -> Ints:
        return self._inner.decide(self._projection.apply(points), rule)

    def evidence(self, scores: Floats, rule: Rule) -> Floats:
        return self._inner.evidence(scores, rule)


def fit(
    samples: Samples, classifier: str | Estimator = "gaussian", *, positive: object = None, **options: Any
) -> Model:
    """Fit to the labelled samples. Awkward data within the limits gives `notes`, not an error.

    classifier: a name, or any object with `fit` and `predict`, which is copied and never changed.
    positive: of two classes, the name of the one that weights, log odds and t = +1 refer to.
    """
    if not isinstance(samples, Samples):
        raise PrvizError("fit needs Samples: make them with Samples.from_labels or read_samples.")
    kind = classifier if isinstance(classifier, str) else own_classifier(classifier)
    return refit(None, samples if positive is None else with_positive(samples, positive), kind, options)


def fit_projected(samples: Samples, classifier: str, options: Mapping[str, Any]) -> Model:
    """Like `fit`, but `options` may name a PROJECTION, which is then learned from these samples alone.

    They may also have a STEP to stop the training at, and a DIRECTION to turn the fit to.
    """
    own = {name: value for name, value in options.items() if name not in (PROJECTION, STEP, DIRECTION)}
    projection = learn_projection(options[PROJECTION], samples) if options.get(PROJECTION) else None
    model = refit(None, projection.of(samples) if projection else samples, classifier, own)
    model = model.at_step(options.get(STEP)).turned(options.get(DIRECTION))
    if projection is None:
        return model
    return replace(model, samples=samples, scorer=_Projected(model.scorer, projection))


def refit(
    previous: Model | None,
    samples: Samples,
    classifier: str | Classifier,
    options: Mapping[str, Any],
    draft: bool = False,
) -> Model:
    """Like `fit`, but keeps the previous scorer if only the rule changed. A draft may start from it."""
    check_seen_features(len(samples.features))
    kind = (find_classifier(classifier) if isinstance(classifier, str) else classifier).under(options)
    own = {name: value for name, value in options.items() if not (kind.takes_rule and name in RULE_OPTIONS)}
    values = kind.check_options(own)
    rule, rule_notes = kind.rule(samples.classes, samples.counts, options)
    training = labelled(samples)
    if previous and not (previous.fitted and previous.classifier is kind and previous.options == values):
        previous = None
    provisional = False
    if previous and previous.samples is samples and (draft or not previous.provisional):
        scorer, provisional = previous.scorer, previous.provisional
    elif not len(training):
        scorer = NoEvidence(len(samples.classes))
    elif draft and previous and (started := previous.scorer.warm_start(training)):
        scorer, provisional = started, True
    else:
        check_widest_range(training.points)
        scorer = kind.fit(training, **values)
    if kind.score is Score.MARGIN and len(training):
        typical = scorer.scores(training.points[:: len(training) // 64 + 1])[training.counts > 0]
        # The median, or one far outlier would make a tie of every ordinary margin.
        sizes = np.abs(typical).max(axis=0)
        rule = replace(rule, unit=float(np.median(sizes) or sizes.max()) or 1.0)
    notes = (*sample_notes(samples), *scorer.notes, *rule_notes)
    return Model(samples, kind, values, scorer, rule, notes, provisional)


def sample_notes(samples: Samples) -> list[str]:
    used = [name for name, count in zip(samples.classes, samples.counts, strict=True) if count]
    empty = [name for name in samples.classes if name not in used]
    unlabelled = len(samples) - int(samples.counts.sum())
    if not len(samples):
        return ["There are no samples, so nothing can be decided yet."]
    if not used:
        return ["There are no labelled samples, so nothing can be decided yet."]
    notes = []
    if len(used) == 1:
        only = class_phrase(used[0])
        notes.append(f"Only {only} has samples, so there is no boundary. Add samples of another class.")
    elif empty:
        notes.append(
            f"With no samples, {name_list([class_phrase(name) for name in empty])} can never be decided."
        )
    if unlabelled:
        notes.append(f"The fit leaves out {counted(unlabelled, 'unlabelled sample')}.")
    return notes

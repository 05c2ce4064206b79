"""The Bayes rule of a truth, and the true confusion probabilities of any model."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from prviz.core.basics.arrays import Floats
from prviz.core.basics.errors import PrvizError
from prviz.core.basics.progress import checkpoint
from prviz.core.basics.wording import counted, name_list
from prviz.core.classifiers.gaussian import GAUSSIAN, GaussianScorer, gaussian_parameters
from prviz.core.classifiers.mixture import MIXTURE, MixtureScorer
from prviz.core.data.samples import Samples
from prviz.core.decision.rule import Rule, make_rule
from prviz.core.densities.mixture import pooled
from prviz.core.evaluation.confusion import total_loss
from prviz.core.models.model import Model
from prviz.core.models.scorer import Scorer
from prviz.core.truth.distribution import Distribution
from prviz.core.truth.lattice import DRAFT_NODES, FINE_NODES, lattice, lattice_shares
from prviz.core.truth.normal_tails import half_space_shares, interval_shares
from prviz.core.truth.scan import scanned_shares

# A scan cuts every line at the conic of each pair of classes; past this many, the lattice is quicker.
_MOST_SCANNED_CLASSES = 8
_ESTIMATES = 8


@dataclass(frozen=True, eq=False)
class TrueConfusion:
    """The probability of each true class (rows) together with each decision (columns) or a rejection.

    `classes` are the model's, followed by the true ones that it lacks. The probabilities are good to
    so many `decimals`.
    """

    classes: tuple[str, ...]
    matrix: Floats
    rejected: Floats
    decimals: int
    standard_error: float = 0.0
    """Of `error`, where that is estimated from random points."""

    @property
    def error(self) -> float:
        # Summing the wrong cells keeps the digits of a tiny error.
        return float((self.matrix * (1 - np.eye(len(self.matrix)))).sum())

    @property
    def reject_rate(self) -> float:
        return float(self.rejected.sum())

    def risk(self, rule: Rule) -> float:
        """The expected loss, with the reject cost. The rule's classes are in the model's order."""
        return total_loss(self.matrix, self.rejected, rule)


def bayes_model(truth: Distribution, loss: ArrayLike | None = None, reject: float | None = None) -> Model:
    rule, _ = make_rule(truth.classes, np.ones(len(truth.classes), dtype=np.intp), truth.priors, loss, reject)
    scorer: Scorer
    if all(len(mixture.weights) == 1 for mixture in truth.mixtures):
        kind, scorer = GAUSSIAN, GaussianScorer(pooled(truth.mixtures).components)
        scorer.parameters = gaussian_parameters("full", len(rule.live), truth.features)
    else:
        kind, scorer = MIXTURE, MixtureScorer(truth.mixtures)
    no_samples = Samples(np.empty((0, truth.features)), np.empty(0, dtype=np.intp), truth.classes)
    return Model(no_samples, kind, kind.check_options({}), scorer, rule, (), fitted=False)


def true_confusion(truth: Distribution, model: Model, draft: bool = False) -> TrueConfusion:
    """Integrated over all x. A draft is quick enough for a drag, and good to about 0.003."""
    _check_model(truth, model)
    if truth.features == 1:
        return match_shares(truth, model, interval_shares(truth, model.intervals, len(model.rule.priors)), 6)
    if truth.features > 2:
        exact = half_space_shares(truth, model)
        return _estimated(truth, model, draft) if exact is None else match_shares(truth, model, exact, 6)
    rule = model.rule
    if model.scorer.discriminants and rule.takes_largest_score and len(rule.live) <= _MOST_SCANNED_CLASSES:
        shares = np.array([scanned_shares(mixture, model, draft) for mixture in truth.mixtures])
        return match_shares(truth, model, shares, decimals=6)
    shares = lattice_shares(lattice(truth, DRAFT_NODES if draft else _node_count(model)), model)
    return match_shares(truth, model, shares, decimals=3 if draft else 4)


def match_shares(truth: Distribution, model: Model, shares: Floats, decimals: int = 3) -> TrueConfusion:
    """`shares` has a row for each true class: how much of it is rejected, then given to each model class."""
    known = model.samples.classes
    classes = known + tuple(name for name in truth.classes if name not in known)
    table = np.zeros((len(classes), len(classes) + 1))
    table[[classes.index(name) for name in truth.classes], : len(known) + 1] = shares * truth.priors[:, None]
    return TrueConfusion(classes, table[:, 1:], table[:, 0], decimals)


def _estimated(truth: Distribution, model: Model, draft: bool) -> TrueConfusion:
    """The mean of independent estimates, whose spread gives its standard error."""
    cost = max(truth.features / 16, 1) * (4 if model.scorer.ragged else 1)
    count = int((DRAFT_NODES if draft else FINE_NODES) / _ESTIMATES / cost)
    tables = []
    for seed in range(_ESTIMATES):
        checkpoint(seed / _ESTIMATES)
        tables.append(lattice_shares(lattice(truth, count, seed), model))
    errors = [match_shares(truth, model, table).error for table in tables]
    standard_error = max(float(np.std(errors, ddof=1) / np.sqrt(_ESTIMATES)), 1e-6)
    decimals = int(np.ceil(-np.log10(standard_error)))
    return replace(
        match_shares(truth, model, np.mean(tables, axis=0), decimals), standard_error=standard_error
    )


def _node_count(model: Model) -> int:
    if model.scorer.ragged:
        return min(FINE_NODES + 128 * len(model.samples), 16 * FINE_NODES)
    return FINE_NODES


def _check_model(truth: Distribution, model: object) -> None:
    if not isinstance(model, Model):
        raise PrvizError("A true error needs a model: make one with prviz.fit or Truth.bayes_rule.")
    if (features := len(model.samples.features)) != truth.features:
        raise PrvizError(
            f"The model has {counted(features, 'feature')} and the truth {truth.features}: use the same."
        )
    if not len(model.rule.live):
        raise PrvizError("The model can decide no class, so it has no true error: add labelled samples.")
    if not set(model.samples.classes) & set(truth.classes):
        raise PrvizError(
            f"The model's classes ({name_list(model.samples.classes)}) share no name with the true ones "
            f"({name_list(truth.classes)}): give them the same names."
        )

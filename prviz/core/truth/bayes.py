"""The Bayes rule of a truth, and the true confusion probabilities of any model."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from prviz.core.basics.arrays import Floats
from prviz.core.basics.errors import PrvizError
from prviz.core.basics.wording import name_list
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
from prviz.core.truth.scan import scanned_shares

# A scan cuts every line at the conic of each pair of classes; past this many, the lattice is quicker.
_MOST_SCANNED_CLASSES = 8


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
        scorer.parameters = gaussian_parameters("full", len(rule.live))
    else:
        kind, scorer = MIXTURE, MixtureScorer(truth.mixtures)
    no_samples = Samples(np.empty((0, 2)), np.empty(0, dtype=np.intp), truth.classes)
    return Model(no_samples, kind, kind.check_options({}), scorer, rule, (), fitted=False)


def true_confusion(truth: Distribution, model: Model, draft: bool = False) -> TrueConfusion:
    """Integrated over the whole plane. A draft is quick enough for a drag, and good to about 0.003."""
    _check_model(truth, model)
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


def _node_count(model: Model) -> int:
    if model.scorer.ragged:
        return min(FINE_NODES + 128 * len(model.samples), 16 * FINE_NODES)
    return FINE_NODES


def _check_model(truth: Distribution, model: object) -> None:
    if not isinstance(model, Model):
        raise PrvizError("A true error needs a model: make one with prviz.fit or Truth.bayes_rule.")
    if not len(model.rule.live):
        raise PrvizError("The model can decide no class, so it has no true error: add labelled samples.")
    if not set(model.samples.classes) & set(truth.classes):
        raise PrvizError(
            f"The model's classes ({name_list(model.samples.classes)}) share no name with the true ones "
            f"({name_list(truth.classes)}): give them the same names."
        )

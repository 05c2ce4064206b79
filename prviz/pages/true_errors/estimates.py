"""The table of true against estimated parameters."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from prviz.core.basics.progress import checkpoint
from prviz.core.basics.wording import counted
from prviz.core.data.samples import labelled
from prviz.core.models.model import Model
from prviz.core.truth.distribution import Distribution
from prviz.core.truth.estimates import Estimate, class_estimate
from prviz.reports.blocks import Block, Cell, Heading, Math, Sentence, Table, coordinate, value
from prviz.reports.notation import CLASS

_HEADER = ("Parameter", "True", "Estimated", "Difference")
_MOST_PAIRED_FEATURES = 5
_MOST_LISTED_FEATURES = 20


def estimates_report(truth: Distribution, model: Model, title: str) -> list[Block]:
    """A table for each class that has samples. `title` is that of the model."""
    samples = model.samples
    if not samples.counts.any():
        return []
    blocks: list[Block] = [Heading("True against estimated", "true-against-estimated")]
    for index in np.flatnonzero(samples.counts).tolist():
        checkpoint()
        estimate, count = class_estimate(truth, model, index), int(samples.counts[index])
        source = f"as fitted by {title}" if estimate.of_model else "with the scatter divided by N"
        if len(estimate.true.weights) < len(truth.mixtures[index].weights):
            source += ", and its components taken together"
        rows = [_row("prior", truth.priors[index], count / samples.counts.sum())]
        for component in range(len(estimate.true.weights)):
            rows += _component_rows(estimate, component, samples.features)
        blocks += [
            Sentence(f"{samples.classes[index]}, from {counted(count, 'sample')}, {source}:"),
            Table(_HEADER, rows),
        ]
    blocks.append(Sentence("The estimate of a prior is the class's share of these samples."))
    if truth.features > _MOST_PAIRED_FEATURES:
        listed = min(truth.features, _MOST_LISTED_FEATURES)
        blocks.append(
            Sentence(f"Listed are the means and variances of {listed} of {truth.features} features.")
        )
    return blocks


def likelihood_report(true: Model, fitted: Model) -> list[Block]:
    """How likely the samples are under the fitted densities of their classes, and under the true ones."""
    samples = labelled(fitted.samples)
    if (
        not fitted.fitted
        or not fitted.classifier.takes_rule
        or not fitted.scorer.mixtures
        or not len(samples)
    ):
        return []
    rows: list[list[Cell]] = []
    for name, model in (("Fitted", fitted), ("True", true)):
        logs = model.scorer.log_densities(samples.points)
        assert logs is not None
        rows.append([name, value(float(logs[samples.labels, np.arange(len(samples))].sum()), 5)])
    return [
        Heading("Log-likelihood of the samples", "log-likelihood-of-the-samples"),
        Table(["Densities", Math("Σ ln p(x_n|", CLASS, ")")], rows),
    ]


def _component_rows(estimate: Estimate, at: int, features: Sequence[str]) -> Iterator[list[Cell]]:
    true, estimated, _ = estimate
    prefix = f"{at + 1}: " if len(true.weights) > 1 else ""
    if prefix:
        yield _row(f"{prefix}weight", true.weights[at], estimated.weights[at])
    listed = range(min(len(features), _MOST_LISTED_FEATURES))
    for i in listed:
        yield _row(f"{prefix}mean {features[i]}", true.means[at, i], estimated.means[at, i])
    entries = [(f"var {features[i]}", i, i) for i in listed]
    if len(features) <= _MOST_PAIRED_FEATURES:
        entries += [(f"cov {features[i]}, {features[j]}", i, j) for i, j in combinations(listed, 2)]
    for name, i, j in entries:
        yield _row(prefix + name, true.covariances[at, i, j], estimated.covariances[at, i, j])


def _row(name: str, true: float, estimated: float) -> list[Cell]:
    difference = 0.0 if np.isclose(estimated, true, rtol=1e-14, atol=0) else estimated - true
    return [name, coordinate(true), coordinate(estimated), value(difference)]

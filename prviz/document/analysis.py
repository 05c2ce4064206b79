"""Everything that is fitted to a Document. It is made on a worker thread and then only read."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from prviz.core.basics.errors import PrvizError
from prviz.core.classifiers.mixture import FittedMixtureScorer
from prviz.core.data.samples import Samples, match_classes, subset
from prviz.core.densities.covariance import MODES
from prviz.core.evaluation.confusion import Confusion, confusion
from prviz.core.evaluation.evaluate import evaluate
from prviz.core.evaluation.schemes import held_out_rows
from prviz.core.models.model import Model, refit
from prviz.core.truth.bayes import bayes_model
from prviz.core.truth.truth import Truth
from prviz.document.clusters import Clusters, find_clusters
from prviz.document.document import Document
from prviz.document.settings import MOST_PINS, Method
from prviz.document.truth_edits import truth_of


@dataclass(frozen=True, eq=False)
class Analysis:
    """`model` saw no held-out sample. `bayes` is the rule of the truth under the document's loss."""

    document: Document
    model: Model
    compared: Sequence[Model] = ()
    truth: Truth | None = None
    bayes: Model | None = None
    clusters: Clusters | None = None
    notes: tuple[str, ...] = ()
    draft: bool = False
    _judged: dict[int, Confusion | None] = field(default_factory=dict)

    @cached_property
    def training(self) -> Confusion:
        return training_confusion(self.model)

    def judged(self, index: int) -> Confusion | None:
        """A compared method under the document's scheme, or None if the samples do not allow that scheme."""
        if index not in self._judged:
            document, method = self.document, compared_methods(self.document)[index]
            try:
                result = evaluate(
                    document.samples, method.classifier, method.arguments, document.scheme, document.test
                )
                self._judged[index] = result.confusion
            except PrvizError:
                self._judged[index] = None
        return self._judged[index]


def analyse(document: Document, previous: Analysis | None = None, draft: bool = False) -> Analysis:
    """A draft may start from `previous`; any other result depends on the document alone."""
    if previous and previous.document is document and (draft or not previous.draft):
        return previous
    if document.mode == "cluster":
        return _analyse_clusters(document, previous, draft)
    training, _, notes = split_samples(document)
    truth, method = truth_of(document), document.method
    bayes = bayes_model(truth, method.loss, method.reject) if truth else None
    if bayes and truth_decides(document):
        model = replace(bayes, samples=training)
    else:
        earlier = previous.model if previous and not truth_decides(previous.document) else None
        model = refit(earlier, training, method.classifier, method.arguments, draft)
    earlier_ones = dict(enumerate(previous.compared)) if previous else {}
    compared = [
        refit(earlier_ones.get(index), training, each.classifier, each.arguments, draft)
        for index, each in enumerate(compared_methods(document))
    ]
    notes += tuple(dict.fromkeys(note for each in compared or [model] for note in each.notes))
    return Analysis(document, model, compared, truth, bayes, None, notes, draft)


def _analyse_clusters(document: Document, previous: Analysis | None, draft: bool) -> Analysis:
    no_model = refit(None, subset(document.samples, np.arange(0)), "gaussian", {})
    try:
        earlier = previous.clusters if previous else None
        clusters = find_clusters(document.samples.points, document.clustering, earlier)
    except PrvizError as error:
        return Analysis(document, no_model, notes=(str(error),), draft=draft)
    return Analysis(document, no_model, clusters=clusters, notes=clusters.notes, draft=draft)


def truth_decides(document: Document) -> bool:
    return document.truth is not None and (document.truth.decides or not document.samples.counts.any())


def split_samples(document: Document) -> tuple[Samples, Samples | None, tuple[str, ...]]:
    """The samples to fit, those to draw hollow, and a note if the hold-out cannot be made."""
    samples = document.samples
    if document.scheme.kind == "test-file" and document.test is not None:
        return samples, match_classes(document.test, samples.classes), ()
    try:
        rows = held_out_rows(samples, document.scheme)
    except PrvizError as error:
        return samples, None, (str(error),)
    if not len(rows):
        return samples, None, ()
    return subset(samples, np.delete(np.arange(len(samples)), rows)), subset(samples, rows), ()


def drawn_samples(document: Document) -> list[Samples]:
    """The document's own, and those of a test file that is in use."""
    hollow = split_samples(document)[1] if document.scheme.kind == "test-file" else None
    return [document.samples] if hollow is None else [document.samples, hollow]


def compared_methods(document: Document) -> Sequence[Method]:
    if document.mode == "cluster" or document.comparison.show == "off":
        return ()
    if document.comparison.show == "modes":
        return [document.method.but(classifier="gaussian").with_options(covariance=mode) for mode in MODES]
    # The side panel must keep having an effect in sight.
    pinned, chosen = document.comparison.pinned, document.method.pin
    return pinned if chosen in pinned or len(pinned) >= MOST_PINS else (*pinned, chosen)


def training_confusion(model: Model) -> Confusion:
    return confusion(model.samples.labels, model.training_decisions, len(model.samples.classes))


def parameter_counts(model: Model) -> dict[str, int]:
    """By what they describe. Empty for a classifier that keeps its samples instead."""
    scorer, name = model.scorer, model.classifier.name
    count = int((model.samples.counts > 0).sum()) or len(model.rule.live)
    priors = {"priors": count - 1} if model.classifier.takes_rule else {}
    if isinstance(scorer, FittedMixtureScorer):
        return {"mixtures": sum(fit.parameters for fit in scorer.fits if fit)} | priors
    if name == "gaussian":
        return gaussian_parameter_counts(str(model.options["covariance"]), count)
    if name == "mahalanobis":
        return {"means": 2 * count, "covariances": 3}
    return {} if model.classifier.takes_rule else {"means": 2 * count}


def gaussian_parameter_counts(mode: str, class_count: int) -> dict[str, int]:
    return {
        "means": 2 * class_count,
        "covariances": MODES[mode].parameters(class_count),
        "priors": class_count - 1,
    }

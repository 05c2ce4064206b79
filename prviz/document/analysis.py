"""Everything that is fitted to a Document. It is made on a worker thread and then only read."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from prviz.core.basics.errors import PrvizError
from prviz.core.classifiers.fitting import fit, refit
from prviz.core.data.samples import subset
from prviz.core.evaluation.confusion import Confusion, confusion
from prviz.core.evaluation.evaluate import Evaluation, evaluate, evaluate_given
from prviz.core.models.model import Model
from prviz.core.truth.bayes import bayes_model
from prviz.core.truth.truth import Truth
from prviz.document.choices import chosen_method, compared_methods, side_by_side, split_samples
from prviz.document.clusters import Clusters, find_clusters
from prviz.document.document import Document
from prviz.document.method import Method
from prviz.document.truth_edits import truth_of

# A draft judges a compared method again only if that took less than this the last time.
_QUICK_SECONDS = 0.01
_EDITED_TRUTH = (
    "The truth was changed after these samples were made, so their errors cannot be compared with its "
    "Bayes error. Draw new samples."
)


@dataclass(frozen=True, eq=False)
class Compared:
    """judged: its counts under the document's scheme, where a caption needs them and the samples allow it."""

    method: Method
    model: Model
    judged: Confusion | None = None
    judging_seconds: float = np.inf


@dataclass(frozen=True, eq=False)
class Analysis:
    """`model` saw no held-out sample. `bayes` is the rule of the truth under the document's loss."""

    document: Document
    model: Model
    compared: Sequence[Compared] = ()
    truth: Truth | None = None
    bayes: Model | None = None
    clusters: Clusters | None = None
    notes: tuple[str, ...] = ()
    draft: bool = False


def analyse(document: Document, previous: Analysis | None = None, draft: bool = False) -> Analysis:
    """A draft may start from `previous`; any other result depends on the document alone."""
    if previous and previous.document is document and (draft or not previous.draft):
        return previous
    if document.mode == "cluster":
        return _analyse_clusters(document, previous, draft)
    training, _, notes = split_samples(document)
    truth = truth_of(document)

    def model_of(method: Method, earlier: Model | None) -> Model:
        if method.is_fitted:
            return refit(earlier, training, method.classifier, method.arguments, draft)
        assert truth is not None
        return replace(bayes_model(truth, method.loss, method.reject), samples=training)

    model = model_of(chosen_method(document), previous.model if previous else None)
    compared = []
    for index, method in enumerate(compared_methods(document)):
        earlier = previous.compared[index] if previous and index < len(previous.compared) else None
        own = Compared(method, model_of(method, earlier.model if earlier else None))
        if (
            previous
            and earlier
            and earlier.judged
            and _same_judgement(previous.document, document, earlier, own)
        ):
            own = replace(own, judged=earlier.judged, judging_seconds=earlier.judging_seconds)
        elif not draft or (earlier and earlier.judging_seconds < _QUICK_SECONDS):
            own = _judged(document, own)
        compared.append(own)

    drawn = [each.model for each in compared] or [model]
    notes += tuple(dict.fromkeys(note for each in drawn for note in each.notes))
    if document.truth and document.truth.edited and document.samples.counts.any():
        notes = (_EDITED_TRUTH, *notes)
    bayes = bayes_model(truth, document.method.loss, document.method.reject) if truth else None
    return Analysis(document, model, compared, truth, bayes, None, notes, draft)


def evaluate_method(document: Document, method: Method, model: Model) -> Evaluation:
    """Under the document's scheme. `model` is the method's own, from the analysis."""
    if method.is_fitted:
        return evaluate(document.samples, method.classifier, method.arguments, document.scheme, document.test)
    return evaluate_given(model, document.samples, document.scheme, document.test)


def training_confusion(model: Model) -> Confusion:
    return confusion(model.samples.labels, model.training_decisions, len(model.samples.classes))


def _judged(document: Document, compared: Compared) -> Compared:
    if side_by_side(document) and document.scheme.kind != "training":
        began = time.perf_counter()
        with suppress(PrvizError):  # too few samples for the scheme, as the Evaluate tab explains
            counts = evaluate_method(document, compared.method, compared.model).confusion
            return replace(compared, judged=counts, judging_seconds=time.perf_counter() - began)
    return compared


def _same_judgement(before: Document, now: Document, earlier: Compared, own: Compared) -> bool:
    same_samples = before.samples is now.samples and before.test is now.test
    same_settings = before.scheme == now.scheme and before.truth == now.truth
    return same_samples and same_settings and earlier.method == own.method


def _analyse_clusters(document: Document, previous: Analysis | None, draft: bool) -> Analysis:
    no_model = fit(subset(document.samples, np.arange(0)))
    try:
        earlier = previous.clusters if previous else None
        clusters = find_clusters(document.samples.points, document.clustering, earlier)
    except PrvizError as error:
        return Analysis(document, no_model, notes=(str(error),), draft=draft)
    return Analysis(document, no_model, clusters=clusters, notes=clusters.notes, draft=draft)

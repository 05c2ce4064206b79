"""Classes that stay in the project, while the others are fitted and judged on their own."""

from collections import deque
from dataclasses import replace

import numpy as np

from prviz.core.basics.wording import name_list
from prviz.core.classifiers.fitting import sample_notes
from prviz.core.data.samples import UNLABELLED, Samples, subset
from prviz.document.state.document import Document
from prviz.document.state.settings import TrueDistributions

# Fits and projections are kept for as long as their samples are the same object.
_recent: deque[tuple[Samples, tuple[str, ...], bool, Samples]] = deque(maxlen=4)


def left_out_classes(document: Document) -> tuple[int, ...]:
    """Clustering ignores the classes, and so leaves none out."""
    if document.mode == "cluster":
        return ()
    return tuple(index for index, style in enumerate(document.styles) if style.left_out)


def without_left_out(document: Document) -> Document:
    """Their samples lose their labels and their true priors are 0, so rows and classes keep their numbers."""
    if not (left_out := left_out_classes(document)):
        return document
    kept = tuple(name for index, name in enumerate(document.classes) if index not in left_out)
    return document.but(
        samples=_labelled_only(document.samples, kept),
        test=None if document.test is None else _labelled_only(document.test, kept, removes=True),
        truth=document.truth and _without_priors(document.truth, left_out),
    )


def with_left_out_note(notes: tuple[str, ...], document: Document, training: Samples) -> tuple[str, ...]:
    """In place of what a fit says of the empty classes and the unlabelled samples that it was given."""
    names = [document.classes[index] for index in left_out_classes(document)]
    if not names:
        return notes
    replaced = sample_notes(training) if np.count_nonzero(training.counts) > 1 else []
    own = f"Left out of the fit and the errors: {name_list(names)}."
    return (own, *(note for note in notes if note not in replaced))


def _labelled_only(samples: Samples, kept: tuple[str, ...], removes: bool = False) -> Samples:
    """A test file's other rows are removed, or they would be reported as unlabelled."""
    others = [index for index, name in enumerate(samples.classes) if name not in kept]
    if not samples.counts[others].any():
        return samples
    for source, names, removed, result in tuple(_recent):
        if source is samples and (names, removed) == (kept, removes):
            return result
    rows = np.isin(samples.labels, others)
    result = replace(samples, labels=np.where(rows, UNLABELLED, samples.labels))
    result = subset(result, ~rows) if removes else result
    _recent.appendleft((samples, kept, removes, result))
    return result


def _without_priors(truth: TrueDistributions, left_out: tuple[int, ...]) -> TrueDistributions:
    kept = np.isin(np.arange(len(truth.classes)), left_out, invert=True)
    priors = kept * [each.prior for each in truth.classes]
    if not priors.any():
        priors = kept + 0.0 if kept.any() else np.ones(len(kept))
    pairs = zip(truth.classes, (priors / priors.sum()).tolist(), strict=True)
    return truth.but(classes=tuple(each.but(prior=prior) for each, prior in pairs))

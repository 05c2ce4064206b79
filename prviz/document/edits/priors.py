"""The priors that are in use, and edits of them."""

from collections.abc import Collection

import numpy as np

from prviz.document.edits.classes import share_out
from prviz.document.state.choices import split_samples
from prviz.document.state.document import Document
from prviz.document.state.left_out import left_out_classes, without_left_out


def priors_of(document: Document) -> tuple[float, ...]:
    priors = document.method.priors
    if isinstance(priors, str):
        training = split_samples(without_left_out(document)).training
        if not training.counts.any():
            weights = np.ones(len(training.counts))
        elif priors == "counts":
            weights = training.counts.astype(float)
        else:
            weights = np.where(training.counts > 0, 1.0, 0.0)
    else:
        weights = np.array(priors)
    weights[list(left_out_classes(document))] = 0
    return tuple((weights / (weights.sum() or 1)).tolist())


def with_left_out(document: Document, shares: tuple[float, ...]) -> tuple[float, ...]:
    """`shares` are the priors of the classes in use. One that is left out keeps a prior for its return."""
    left_out, count, before = list(left_out_classes(document)), len(document.classes), document.method.priors
    priors = np.full(count, 1 / count) if isinstance(before, str) else np.divide(before, sum(before))
    priors[np.delete(np.arange(count), left_out)] = np.multiply(shares, 1 - priors[left_out].sum() or 1)
    return tuple(priors.tolist())


def set_prior(
    document: Document, index: int, share: float, typed: bool = False, earlier: Collection[int] = ()
) -> Document:
    kept = [each for each in range(len(document.classes)) if each not in left_out_classes(document)]
    earlier = [position for position, each in enumerate(kept) if each in earlier]
    shares = share_out(np.take(priors_of(document), kept).tolist(), kept.index(index), share, typed, earlier)
    return document.but(method=document.method.but(priors=with_left_out(document, shares)))

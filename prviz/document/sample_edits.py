"""Edits of the samples. Each takes a Document and returns a new one that shares what did not change."""

from dataclasses import replace
from typing import Any

import numpy as np

from prviz.core.basics.arrays import Floats, Ints
from prviz.core.data.samples import Samples, match_classes, subset
from prviz.document.class_edits import add_class, single_line
from prviz.document.document import Document


def add_samples(document: Document, points: Floats, labels: Ints | int) -> Document:
    samples = document.samples
    return _change(
        document,
        points=np.concatenate([samples.points, points]),
        labels=np.concatenate([samples.labels, np.broadcast_to(labels, len(points))]),
    )


def append_samples(document: Document, more: Samples) -> Document:
    """Classes are matched by name, and new names become new classes."""
    more = match_classes(more, document.classes)
    for name in more.classes[len(document.classes) :]:
        document = add_class(document, name)
    return add_samples(document, more.points, more.labels)


def place_samples(document: Document, rows: Ints, points: Floats) -> Document:
    moved = document.samples.points.copy()
    moved[rows] = points
    return _change(document, points=moved)


def relabel_samples(document: Document, rows: Ints, label: int) -> Document:
    labels = document.samples.labels.copy()
    labels[rows] = label
    return _change(document, labels=labels)


def remove_samples(document: Document, rows: Ints) -> Document:
    kept = np.ones(len(document.samples), dtype=bool)
    kept[rows] = False
    if document.truth and not kept.any():
        document = document.but(truth=document.truth.but(edited=False))
    return document.but(samples=subset(document.samples, kept)) if len(rows) else document


def name_axes(document: Document, x: str, y: str) -> Document:
    return _change(document, features=(single_line(x) or "x", single_line(y) or "y"))


def _change(document: Document, **changes: Any) -> Document:
    return document.but(samples=replace(document.samples, **changes))

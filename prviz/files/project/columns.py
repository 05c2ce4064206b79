"""`Document.columns` is a Layout, which the document's package lies too low to name."""

import numpy as np

from prviz.core.evaluation.schemes import Scheme, Use
from prviz.document.state.document import Document
from prviz.files.tables import Layout, Reading


def layout_of(document: Document) -> Layout | None:
    assert document.columns is None or isinstance(document.columns, Layout)
    return document.columns


def with_layout(document: Document, layout: Layout | None) -> Document:
    return document.but(columns=layout)


def with_reading(document: Document, reading: Reading) -> Document:
    """How its samples were read, and what a split column set apart from them."""
    document = with_layout(document, reading.layout)
    if reading.test is None or reading.validation is None:
        return document
    scheme = Scheme("test-file").with_uses(np.where(reading.validation, Use.VALIDATION, Use.TRAINING))
    return document.but(test=reading.test, scheme=scheme)


def leak_notes(document: Document) -> list[str]:
    """Where only the projected samples were kept, a fold cannot learn the projection again."""
    layout = layout_of(document)
    scheme = document.scheme
    tests_elsewhere = scheme.kind == "test-file" and not scheme.validation
    if layout is None or layout.projection is None or scheme.kind == "training" or tests_elsewhere:
        return []
    return [
        "The projection was learned from all these samples, so this error is too low. Import the table again."
    ]

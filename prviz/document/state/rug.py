"""With one feature, the samples are drawn in rows under the axis, and the curves rise from 0 to 1."""

import numpy as np

from prviz.core.data.samples import Samples, match_classes
from prviz.document.state.document import Document

_ROW = 0.055
_DEEPEST = 0.4


def on_the_rug(document: Document) -> Document:
    """The samples get a second coordinate, which is the row of their class."""
    test = None if document.test is None else match_classes(document.test, document.classes)
    return document.but(
        samples=_in_rows(document.samples, document), test=None if test is None else _in_rows(test, document)
    )


def rug_depth(document: Document) -> float:
    return min(_ROW * (_row_count(document) + 1), _DEEPEST)


def _row_count(document: Document) -> int:
    if document.mode == "cluster":
        return 1
    strangers = document.samples.counts.sum() < len(document.samples)
    if (test := document.test) is not None:
        strangers |= test.counts.sum() < len(test) or not set(test.classes) <= set(document.classes)
    # Samples of no class, or of one that only the test file has, share the last row.
    return max(len(document.classes) + int(strangers), 1)


def _in_rows(samples: Samples, document: Document) -> Samples:
    count = _row_count(document)
    rows = np.where((samples.labels >= 0) & (samples.labels < count), samples.labels, count - 1)
    points = np.column_stack([samples.points, -(rows + 1) * rug_depth(document) / (count + 1)])
    return Samples(points, samples.labels, samples.classes, (samples.features[0], ""))

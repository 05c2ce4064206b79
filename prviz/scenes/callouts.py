"""The user's text and arrows as marks."""

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.document.edits.annotations import shown_annotations
from prviz.document.state.document import Document
from prviz.figures.figure import Resolution
from prviz.figures.marks import Callout


def callouts(document: Document) -> dict[int, Callout]:
    return {
        index: Callout(each.text, np.array(each.place), None if each.tip is None else np.array(each.tip))
        for index, each in shown_annotations(document).items()
    }


def callout_paths(document: Document, resolution: Resolution) -> list[Floats]:
    """Lines through their texts, at about the right length, and along their arrows."""
    paths = []
    for mark in callouts(document).values():
        half = np.array([3.5 * len(mark.text) * resolution.view.span[0] / resolution.width, 0])
        paths.append(np.array([mark.place - half, mark.place + half]))
        if mark.tip is not None:
            paths.append(np.array([mark.place, mark.tip]))
    return paths

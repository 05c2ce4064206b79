"""The user's text and arrows on the canvas."""

from typing import Literal

from prviz.document.state.document import Document
from prviz.document.state.settings import Annotation, Point
from prviz.document.state.space import drawn_features, used_features

MOST_LETTERS = 200


def new_annotation(document: Document, place: Point) -> Annotation:
    return Annotation("", place, None, *_axes(document))


def shown_annotations(document: Document) -> dict[int, Annotation]:
    """By their indices. Those of other axes wait until these are drawn again."""
    axes = _axes(document)
    return {
        i: each for i, each in enumerate(document.annotations) if (each.features, each.projection) == axes
    }


def put_annotation(document: Document, index: int, annotation: Annotation | None) -> Document:
    """An index past the last adds one. None removes it, as does having neither text nor arrow."""
    kept = [annotation] if annotation and (annotation.text or annotation.tip) else []
    return document.but(
        annotations=(*document.annotations[:index], *kept, *document.annotations[index + 1 :])
    )


def _axes(document: Document) -> tuple[tuple[int, ...], Literal["pca", "fisher"] | None]:
    projection = document.subspace.projection
    return tuple(used_features(document) if projection else drawn_features(document)), projection

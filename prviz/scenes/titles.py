"""What a figure says of the features that it does not show."""

import numpy as np

from prviz.core.basics.wording import number
from prviz.document.state.document import Document
from prviz.document.state.space import Space, drawn_features, sees_projection, used_features


def slice_title(document: Document, space: Space) -> str:
    """What the picture leaves out, if anything."""
    count = len(document.samples.features)
    if count == space.features <= 2:
        return ""
    who = "clusters use" if document.mode == "cluster" else "classifier sees"
    if sees_projection(document) and not space.notes:
        return f"The {who} only these two axes, made of {count:,} features"
    if not space.is_slice:
        return f"The {who} only {'this one' if space.is_line else 'these two'} of {count:,} features"
    where = f"Slice of {space.features:,} features through {slice_point_name(document)}"
    return f"{where}. The colours hold only there"


def slice_point_name(document: Document) -> str:
    through, points = document.subspace.through, document.samples.points
    if through is None:
        return "the mean"
    rows = np.flatnonzero(points[:, -1] == through[-1])
    rows = rows[(points[rows] == through).all(axis=1)]
    if len(rows):
        return f"sample {rows[0] + 1:,}"
    held = [each for each in used_features(document) if each not in drawn_features(document)]
    if len(held) > 3:
        return "a chosen point"
    return ", ".join(f"{document.samples.features[each]} = {number(through[each], 4)}" for each in held)

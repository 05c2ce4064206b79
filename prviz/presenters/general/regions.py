"""Classes that have no region."""

from collections.abc import Collection

from prviz.core.basics.wording import name_list
from prviz.core.data.moments import class_points
from prviz.core.models.model import Model
from prviz.core.plane.view import View


def regionless_notes(model: Model, view: View, decided: Collection[int], is_slice: bool = False) -> list[str]:
    """`decided` are the classes with a region in the view. A class with samples beyond it is not judged."""
    samples = model.samples
    absent = [
        samples.classes[index]
        for index in model.rule.live.tolist()
        if index not in decided
        and samples.counts[index]
        and view.contains(class_points(samples, index)).all()
    ]
    if not absent:
        return []
    if is_slice:
        why = "A sample is decided by all its features, not by the colour behind it."
        return [f"No part of this slice is decided as {name_list(absent)}. {why}"]
    note = f"No part of the figure is decided as {name_list(absent)}."
    return [f"{note} A larger prior may help." if model.classifier.takes_rule else note]

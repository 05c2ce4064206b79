"""The positive class: of two classes, the one that weights, log odds, t = +1 and ROC refer to."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from prviz.core.basics.arrays import Ints
from prviz.core.basics.errors import PrvizError
from prviz.core.basics.wording import name_list
from prviz.core.data.labels import class_name
from prviz.core.data.samples import Samples


def with_positive(samples: Samples, label: object) -> Samples:
    name = label if isinstance(label, str) and label in samples.classes else class_name(label)
    # A table's +1 is read as 1.
    name = "1" if name == "+1" and name not in samples.classes else name
    if name not in samples.classes:
        known = name_list(samples.classes, 8) or "none"
        raise PrvizError(f"There is no class “{label}” to be the positive one. The classes are {known}.")
    return samples if name == samples.positive else replace(samples, positive=name)


def positive_among(samples: Samples, classes: Sequence[int]) -> int:
    """The one that was chosen. Otherwise, of two, it is 1 beside 0 or -1, yes or true, or else the first."""
    names = [samples.classes[index] for index in classes]
    if samples.positive in names:
        return classes[names.index(samples.positive)]
    if len(names) == 2:
        first, second = (name.casefold() for name in names)
        if second in ("yes", "true") or (second in ("1", "+1") and first in ("0", "-1")):
            return classes[1]
    return classes[0]


def present_classes(samples: Samples) -> list[int]:
    """Those that have samples, in their order, except that of two the positive one comes first."""
    present: list[int] = np.flatnonzero(samples.counts).tolist()
    if len(present) == 2 and positive_among(samples, present) == present[1]:
        present.reverse()
    return present


def present_labels(samples: Samples) -> Ints:
    """(n,) each sample's class, as an index into the `present_classes`."""
    indices, present = np.zeros(len(samples.classes), dtype=np.intp), present_classes(samples)
    indices[present] = np.arange(len(present))
    return indices[samples.labels]

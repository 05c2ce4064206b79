"""Labelled points in the plane."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from prviz.core.basics.arrays import Bools, Floats, Ints, as_points, read_only
from prviz.core.basics.errors import PrvizError
from prviz.core.basics.limits import MAX_CLASSES, MAX_COORDINATE, MAX_SAMPLES
from prviz.core.data.labels import class_name, natural_key
from prviz.core.data.named_axes import DEFAULT_FEATURES, feature_names
from prviz.core.data.resolution import check_widest_range

UNLABELLED = -1


@dataclass(frozen=True, eq=False, repr=False)
class Samples:
    """Points with their classes. Build them with `from_labels` or `prviz.read_samples`.

    points: (n, 2), read-only. labels: (n,) indices into `classes`, -1 where unlabelled.
    features: the names of x and y. notes: what reading a file guessed or skipped.
    """

    points: Floats
    labels: Ints
    classes: tuple[str, ...]
    features: tuple[str, str] = DEFAULT_FEATURES
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        _check_limits(self.points, self.classes)
        if self.labels.shape != (len(self.points),):
            raise PrvizError(
                f"There are {len(self.points):,} points but {len(self.labels):,} labels: give one for each."
            )
        if len(self.labels) and not UNLABELLED <= self.labels.min() <= self.labels.max() < len(self.classes):
            raise PrvizError(f"A label is not -1 or the index of one of the {len(self.classes)} classes.")
        if len(set(self.classes)) < len(self.classes):
            repeated = max(self.classes, key=self.classes.count)
            raise PrvizError(f"Two classes would be called “{repeated}”: give each its own name.")
        read_only(self.points)
        read_only(self.labels)

    @classmethod
    def from_labels(cls, points: ArrayLike, labels: Iterable[object] | None = None) -> Self:
        """Classes are the distinct labels as text, in natural order. None, NaN and NA are unlabelled.

        The columns of a DataFrame name the features.
        """
        array = as_points(points).copy()
        _check_limits(array, ())
        check_widest_range(array)
        x, y = feature_names(points) or DEFAULT_FEATURES
        if labels is None:
            return cls(array, np.full(len(array), UNLABELLED), (), (x, y))
        # Iterating over a DataFrame would give the names of its columns.
        is_frame = hasattr(labels, "columns")
        given = np.asarray(list(labels) if np.iterable(labels) and not is_frame else labels, dtype=object)
        if given.ndim == 0 or given.size != len(given):
            raise PrvizError(f"The labels have shape {given.shape}: give one label for each point.")
        names = [class_name(label) for label in given.ravel()]
        classes = tuple(sorted({name for name in names if name is not None}, key=natural_key))
        index = {None: UNLABELLED} | {name: position for position, name in enumerate(classes)}
        return cls(array, np.array([index[name] for name in names], dtype=np.intp), classes, (x, y))

    def __len__(self) -> int:
        return len(self.points)

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Samples)
            and (self.classes, self.features) == (other.classes, other.features)
            and np.array_equal(self.points, other.points)
            and np.array_equal(self.labels, other.labels)
        )

    def __repr__(self) -> str:
        return f"<Samples: {len(self):,} points, classes {list(self.classes)}>"

    @cached_property
    def counts(self) -> Ints:
        """(M,) samples in each class."""
        return read_only(np.bincount(self.labels + 1, minlength=len(self.classes) + 1)[1:])


def subset(samples: Samples, rows: Ints | Bools) -> Samples:
    return replace(samples, points=samples.points[rows], labels=samples.labels[rows])


def labelled(samples: Samples) -> Samples:
    return samples if samples.counts.sum() == len(samples) else subset(samples, samples.labels >= 0)


def match_classes(samples: Samples, classes: tuple[str, ...]) -> Samples:
    """The same samples indexed by `classes`, matched by name. Their other classes follow at the end."""
    merged = classes + tuple(name for name in samples.classes if name not in classes)
    new_index = np.array([*(merged.index(name) for name in samples.classes), UNLABELLED])
    return replace(samples, labels=new_index[samples.labels], classes=merged)


def _check_limits(points: Floats, classes: tuple[str, ...]) -> None:
    if len(points) > MAX_SAMPLES:
        raise PrvizError(f"{len(points):,} samples are past the limit of {MAX_SAMPLES:,}: use fewer.")
    if len(classes) > MAX_CLASSES:
        raise PrvizError(
            f"{len(classes):,} classes are past the limit of {MAX_CLASSES}: "
            "labels must name classes, not measure a continuous quantity."
        )
    if points.size and not -MAX_COORDINATE <= points.min() <= points.max() <= MAX_COORDINATE:
        raise PrvizError(f"Coordinates must be numbers within ±{MAX_COORDINATE:g}: rescale the features.")

"""The migration from version 2 of the format. That was released: never change what it means.

Only the parts that the migration reads have types here. The rest passes unchanged into version 3, and is
checked there.
"""

from typing import Any

import msgspec
import numpy as np
from msgspec import Struct


class _Style(Struct):
    left_out: bool


class _Samples(Struct):
    classes: list[str]
    values: list[list[float]]
    labels: list[int]


class _Component(Struct):
    weight: float
    mean: list[float]


class _TrueClass(Struct):
    components: list[_Component]


class _Truth(Struct):
    classes: list[_TrueClass]
    count: int | list[int]


class _File(Struct):
    styles: list[_Style]
    samples: _Samples
    truth: _Truth | None
    columns: Any


def to_version_3(file: dict[str, Any]) -> dict[str, Any]:
    old = msgspec.convert(file, _File)
    file["version"] = 3
    file["positive"] = _first_class(old)
    if old.truth is not None:
        file["truth"]["link"] = _link(old, old.truth)
    return file


def _first_class(old: _File) -> str | None:
    """Weights and ROC referred to the first class in use, whatever its name."""
    pairs = enumerate(zip(old.samples.classes, old.styles, strict=False))
    ticked = {index: name for index, (name, style) in pairs if not style.left_out}
    with_samples = sorted(ticked.keys() & set(old.samples.labels))
    return next((ticked[index] for index in with_samples or ticked), None)


def _link(old: _File, truth: _Truth) -> str | None:
    """The file does not say. Densities over an imported table can only have been copied from a fit."""
    if not old.samples.labels:
        return None
    if old.columns is not None or _has_the_means_of(truth, old.samples):
        return "fitted"
    drawn = sum(truth.count) if isinstance(truth.count, list) else truth.count
    return "generated" if len(old.samples.labels) == drawn else None


def _has_the_means_of(truth: _Truth, samples: _Samples) -> bool:
    """Along the first feature. Fitted Gaussians and mixtures have their samples' mean. True ones do not."""
    if not samples.values or len(samples.values[0]) != len(samples.labels):
        return False
    x, labels = np.array(samples.values[0]), np.array(samples.labels)
    gaps = [
        abs(sum(part.weight * sum(part.mean[:1]) for part in each.components) - x[labels == index].mean())
        for index, each in enumerate(truth.classes)
        if index in labels
    ]
    return bool(gaps) and bool(max(gaps) <= 1e-5 * x.std())

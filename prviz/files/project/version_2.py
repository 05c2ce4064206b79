"""The migration from version 2 of the format. That was released: never change what it means.

Only the parts that the migration reads have types here. The rest passes unchanged into version 3, and is
checked there.
"""

from typing import Any

import msgspec
from msgspec import Struct


class _Style(Struct):
    left_out: bool


class _Samples(Struct):
    classes: list[str]
    labels: list[int]


class _Truth(Struct):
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
    """The file does not say, but generated samples come from no table, and are as many as the last draw."""
    if not old.samples.labels:
        return None
    drawn = sum(truth.count) if isinstance(truth.count, list) else truth.count
    return "generated" if old.columns is None and len(old.samples.labels) == drawn else "fitted"

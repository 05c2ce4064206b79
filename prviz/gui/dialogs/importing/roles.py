"""What each column is for, as the user sees and changes it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from prviz.files.tables import Recipe, Source
from prviz.files.tables.choosing import choose_columns


@dataclass(frozen=True)
class Roles:
    """Indices into a source's columns. The rest are ignored."""

    features: frozenset[int] = frozenset()
    axes: tuple[int, ...] = ()  # the one or two features that are drawn
    label: int | None = None
    split: int | None = None

    def of(self, index: int) -> str:
        if index in self.features:
            return "feature"
        return {self.label: "label", self.split: "split"}.get(index, "ignored")

    def giving(self, role: str, columns: Sequence[int]) -> Self:
        """There is one label and one split: the first of `columns` takes over, and the old one is ignored."""
        features = self.features.union(columns) if role == "feature" else self.features.difference(columns)
        label = None if self.label in columns else self.label
        split = None if self.split in columns else self.split
        spare = (index for index in sorted(features) if index not in self.axes)
        axes = [index if index in features else next(spare, None) for index in (*self.axes, None, None)[:2]]
        return replace(
            self,
            features=features,
            axes=tuple(index for index in axes if index is not None),
            label=columns[0] if role == "label" else label,
            split=columns[0] if role == "split" else split,
        )

    def drawing(self, axis: int, index: int) -> Self:
        """Choosing the feature of the other axis swaps the two."""
        axes = [self.axes[axis] if own == index else own for own in self.axes]
        axes[axis] = index
        return replace(self, axes=tuple(axes))

    def leave_gaps(self, source: Source) -> bool:
        """Whether a feature lacks a number in a row that the drawn features have."""
        drawn_rows = ~np.any([np.isnan(source.data[index].numbers) for index in self.axes], axis=0)
        gapped = (source.data[index] for index in self.features if source.data[index].has_gaps)
        return any(np.isnan(column.numbers[drawn_rows]).any() for column in gapped)

    def recipe(self, source: Source, base: Recipe) -> Recipe:
        """With `keep_others` only the drawn features decide which rows are read; without it, all do."""
        names = source.columns
        features = tuple(names[index] for index in sorted(self.features))
        axes = tuple(names[index] for index in self.axes)
        return replace(
            base,
            x=axes[0] if axes else None,
            y=axes[1] if len(axes) == 2 else None,
            label="" if self.label is None else names[self.label],
            split=None if self.split is None else names[self.split],
            features=axes if base.keep_others else features,
            others=features,
        )


def guess_roles(source: Source) -> Roles:
    columns = choose_columns(source, Recipe(keep_others=True))
    features = frozenset([*columns.features, *(columns.others or ())])
    return Roles(features, tuple(columns.axes), columns.label, columns.split)

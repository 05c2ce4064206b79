"""The record of how a table was read, so that a test file can be read the same way."""

import msgspec

from prviz.core.data.projection import Projection


class ColumnPlace(msgspec.Struct, frozen=True):
    name: str
    position: int  # from 1


class Layout(msgspec.Struct, frozen=True):
    """`features` are the samples' own, or every column that `projection` takes."""

    features: tuple[ColumnPlace, ...]
    label: ColumnPlace | None  # None also where classes were named after files or variables
    column_count: int
    has_header: bool
    projection: Projection | None = None  # only of older projects, which hold just the projected samples
    transposed: bool = False  # each sample was a column
    labels_apart: bool = False  # the labels came from a second file, or from blocks of rows

    def __post_init__(self) -> None:
        # msgspec reports a ValueError with the place in the project file.
        if not self.features or (self.projection and len(self.features) != len(self.projection.centre)):
            raise ValueError("the number of feature columns does not fit")
        places = [*self.features, *filter(None, [self.label])]
        if not all(1 <= place.position <= self.column_count for place in places):
            raise ValueError("a column's position is outside the table")

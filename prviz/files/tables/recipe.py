"""The user's choices of how to read a table."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, NamedTuple, Self


class VariableRole(NamedTuple):
    """A "class" holds the training samples of one class, and a "test" the test samples `of` such a one."""

    kind: Literal["features", "label", "class", "test"]
    of: str = ""


VariableRoles = Mapping[str, VariableRole]
"""By the variables' names. The rest are ignored."""


@dataclass(frozen=True)
class Recipe:
    """None means guess. A column is a name or a position from 1."""

    x: str | None = None
    y: str | None = None
    label: str | None = None  # "none" is no column, and "" is no classes even for several files
    sheet: str | None = None
    encoding: str | None = None
    project: str | None = None  # "pca" or "fisher". Whoever projects the samples reads them `for_projecting`.
    features: Literal["all"] | tuple[str, ...] | None = None  # None is just x and y
    labels: Path | None = None  # a file with a label for each row
    blocks: tuple[int, ...] | None = None  # how many rows each class has, in file order
    transpose: bool | None = None  # whether samples are columns
    variables: VariableRoles | None = None  # of a MATLAB or NumPy file, instead of a sheet
    split: str | None = None  # the column that sets test samples apart; it is never guessed
    test_value: str | None = None  # what that column holds for a test sample
    keep_others: bool = False  # also keep the other feature columns, if they have no gap in the rows read
    others: tuple[str, ...] | None = None  # which columns those are

    @property
    def names_features(self) -> bool:
        return isinstance(self.features, tuple) or (self.features is None and None not in (self.x, self.y))

    def for_projecting(self) -> Self:
        """What to read so that the samples can then be projected."""
        return replace(self, project=None, x=None, y=None, features=self.features or "all")


def feature_choice(features: str | Iterable[str | int] | None) -> Literal["all"] | tuple[str, ...] | None:
    """`Recipe.features` from "all", one column or several."""
    if features is None:
        return None
    if isinstance(features, str) or not isinstance(features, Iterable):
        return "all" if features == "all" else (str(features),)
    return tuple(map(str, features))

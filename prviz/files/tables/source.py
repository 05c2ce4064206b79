"""A parsed table, before any choice of columns."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from prviz.core.basics.arrays import Floats, Ints
from prviz.core.basics.checks import MAX_CLASSES, MAX_FILE_BYTES, MAX_SAMPLES, MAX_TABLE_FEATURES, PrvizError
from prviz.core.basics.progress import batches, checkpoint
from prviz.core.data.names import natural_key
from prviz.core.data.samples import UNLABELLED
from prviz.files.tables.names import label_in, listed, quoted, split_flags
from prviz.files.tables.numerals import AMBIGUOUS, MISSING, is_number, is_word, proven_marks, to_numbers
from prviz.files.tables.recipe import VariableRoles

MAX_COLUMNS = MAX_TABLE_FEATURES + 100  # with room for labels and identifiers
TEXT = np.dtypes.StringDType()


class Role(Enum):
    """What the file itself says about a column."""

    UNKNOWN = auto()
    LABEL = auto()
    OTHER = auto()  # nominal or text: not a feature unless asked for
    IGNORED = auto()  # ignored, a weight or a meta measurement: not the label either
    ORIGIN = auto()  # the file, variable or block that each row came from
    SPLIT = auto()  # whether each row is for training or testing


@dataclass(frozen=True, eq=False)
class Column:
    """`cells` are text or numbers as stored; `numbers` are their values, NaN where there is none."""

    heading: str
    cells: NDArray[Any]
    numbers: Floats
    role: Role = Role.UNKNOWN
    doubt: str | None = None  # a cell like 1,234 that had to be read one way or the other
    stored: bool = True  # false if prviz added it, which is always after the file's own

    @cached_property
    def is_numeric(self) -> bool:
        gaps = np.isnan(self.numbers)
        if gaps.all():
            return False
        unread = [str(cell) for cell in spread(self.cells[gaps])]
        words = sum(map(is_word, unread)) / max(len(unread), 1) * gaps.sum()
        # Fractions mark a measurement, even where most of its cells cannot be read.
        words_per_number = 9 if self.has_fractions else 1
        return bool(words <= (~gaps).sum() * words_per_number)

    @cached_property
    def has_gaps(self) -> bool:
        return bool(np.isnan(self.numbers).any())

    @cached_property
    def is_mostly_empty(self) -> bool:
        cells = spread(self.cells) if self.has_gaps else []
        empty = MISSING if self.is_numeric else ("", "?", "nan")  # “None” may be a class
        return 2 * sum(str(cell).casefold() in empty for cell in cells) > len(cells)

    @cached_property
    def has_fractions(self) -> bool:
        return bool((self.numbers % 1 > 0).any())

    @cached_property
    def classes(self) -> tuple[tuple[str, ...], Ints] | None:
        """The class names and each row's index into them, or None if there are too many."""
        names: dict[str, str | None] = {}
        for rows in batches(len(self.cells), 8192):
            names |= {cell: label_in(cell) for cell in set(self._texts(rows)) - names.keys()}
            if len(set(names.values()) - {None}) > MAX_CLASSES:
                return None
        classes = sorted({name for name in names.values() if name is not None}, key=natural_key)
        index = {cell: UNLABELLED if name is None else classes.index(name) for cell, name in names.items()}
        labels = np.empty(len(self.cells), dtype=np.intp)
        for rows in batches(len(self.cells), 8192):
            labels[rows] = [index[cell] for cell in self._texts(rows)]
        return tuple(classes), labels

    @cached_property
    def class_count(self) -> int:
        """Zero also where there are too many."""
        if self.has_gaps:
            return len(self.classes[0]) if self.classes else 0
        count = len(np.unique(self.numbers))  # far quicker than naming them
        return count if count <= MAX_CLASSES else 0

    def _texts(self, rows: slice) -> list[str]:
        return list(map(str, self.cells[rows].tolist()))


@dataclass(frozen=True, eq=False)
class Source:
    """What was read from one or more files, or from pasted text."""

    data: tuple[Column, ...]
    lines: Ints  # where each row is in its file, from 1
    counting: tuple[tuple[int, str], ...] = ((0, "line"),)  # from which row on `lines` count what
    unread: tuple[tuple[str, str], ...] = ()  # the location and the fault of the first few malformed rows
    unread_count: int = 0
    notes: tuple[str, ...] = ()
    doubtful: bool = False  # reading it took a guess that the user should see
    name: str = ""
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    test_sheet: str | None = None  # the one of `sheets` that is named for testing
    encoding: str | None = None
    sparse: bool = False  # a feature that it does not mention is 0
    transposed: bool | None = None  # whether each sample was a column; None if the format settles that
    variables: Mapping[str, tuple[int, ...]] = field(default_factory=dict)  # a MATLAB or NumPy file's shapes
    variable_roles: VariableRoles | None = None  # None if roles cannot describe how they were read
    reload: "Callable[[bool | None, VariableRoles | None], Source] | None" = None  # with `transpose`, roles

    def __post_init__(self) -> None:
        check_size(len(self.lines), len(self.data))

    @cached_property
    def columns(self) -> tuple[str, ...]:
        names: dict[str, None] = {}
        for position, column in enumerate(self.data, 1):
            name = column.heading or f"column {position}"
            while name in names or name.casefold() == "none":  # label="none" means no label
                name += f" ({position})"
            names[name] = None
        return tuple(names)

    @cached_property
    def _indices(self) -> dict[str, int | None]:
        """By each name as it is, and in lower case where that is not ambiguous."""
        indices: dict[str, int | None] = {}
        for index, name in enumerate(map(str.casefold, self.columns)):
            indices[name] = None if name in indices else index
        return indices | {name: index for index, name in enumerate(self.columns)}

    @cached_property
    def numeric_columns(self) -> tuple[str, ...]:
        return tuple(name for name, column in zip(self.columns, self.data, strict=True) if column.is_numeric)

    @cached_property
    def fractional(self) -> tuple[int, ...]:
        """The indices of the columns that have fractions, and so surely are measurements."""
        return tuple(i for i, column in enumerate(self.data) if column.is_numeric and column.has_fractions)

    @cached_property
    def stored(self) -> tuple[Column, ...]:
        """The columns that are in the file itself."""
        return tuple(column for column in self.data if column.stored)

    @cached_property
    def has_header(self) -> bool:
        return any(
            column.heading for column in self.stored if column.is_numeric and column.role is not Role.LABEL
        )

    def location(self, row: int) -> str:
        counted = next(counted for first, counted in reversed(self.counting) if first <= row)
        return f"{counted} {self.lines[row]}"

    def named(self, name: str) -> int | None:
        """The index of the column with this name, in any letter case if that is not ambiguous."""
        _, bare = split_flags(name.strip())  # a heading may be given as the file spells it
        return self._indices.get(name, self._indices.get(bare.casefold()))

    def find(self, choice: str | int) -> int:
        """The index of a column given by name, or by position from 1."""
        choice = str(choice)
        if (index := self.named(choice)) is not None:
            return index
        if choice.isdecimal() and len(choice) < 9 and 1 <= int(choice) <= len(self.data):
            return int(choice) - 1
        if self.transposed and choice.isdecimal():
            raise PrvizError(
                f"There is no column {quoted(choice)}: it was transposed, which leaves {len(self.data)}. "
                "If its samples are rows, give --transpose no."
            )
        raise PrvizError(
            f"There is no column {quoted(choice)}: choose from {listed(self.columns, limit=20)}, "
            f"or a position from 1 to {len(self.data)}."
        )

    def index_of(self, role: Role) -> int | None:
        """The index of the first such column."""
        return next((index for index, column in enumerate(self.data) if column.role is role), None)

    def marking(self, index: int, role: Role) -> "Source":
        marked = replace(self.data[index], role=role)
        return replace(self, data=(*self.data[:index], marked, *self.data[index + 1 :]))

    def adding(self, heading: str, names: Sequence[str], counts: Sequence[int], role: Role) -> "Source":
        """With one more column, which holds each name for the given number of rows."""
        cells = np.repeat(np.array(names, dtype=TEXT), counts)
        column = Column(heading, cells, np.full(len(cells), np.nan), role, stored=False)
        return replace(self, data=(*self.data, column))

    def noting(self, *notes: str, doubtful: bool = False) -> "Source":
        return replace(self, notes=self.notes + notes, doubtful=self.doubtful or doubtful)


def spread(cells: NDArray[Any], count: int = 500) -> list[Any]:
    """About `count` cells from the whole length of a column."""
    return list(cells[:: len(cells) // count + 1].tolist())


def text_columns(headings: Sequence[str], cells: Sequence[NDArray[Any]]) -> tuple[Column, ...]:
    """Each column's decimal mark is the one that its own cells prove, or else that the others prove."""
    proven = []
    has_commas = any((np.strings.find(column, ",") >= 0).any() for column in cells)
    for column in cells:
        checkpoint()
        proven.append(proven_marks(spread(column)) if has_commas else {"."})
    anywhere = set().union(*proven)
    columns = []
    for heading, column, own in zip(headings, cells, proven, strict=True):
        marks = own or anywhere
        only_commas = not marks and all("," in cell for cell in filter(is_number, spread(column)))
        mark = "," if marks == {","} or only_commas else "."
        # Three digits after a point, or after a comma that is proven decimal, surprise nobody.
        suspect = "." if marks == {","} else ","
        doubt = next(filter(AMBIGUOUS.fullmatch, spread(column[np.strings.find(column, suspect) >= 0])), None)
        columns.append(Column(heading, column, to_numbers(column, mark), doubt=doubt))
    return tuple(columns)


def check_size(rows: int, columns: int = 0) -> None:
    if rows > MAX_SAMPLES:
        raise PrvizError(f"There are more rows than the limit of {MAX_SAMPLES:,} samples: use fewer.")
    if columns > MAX_COLUMNS:
        raise PrvizError(
            f"{columns:,} columns are past the limit of {MAX_COLUMNS:,}: use at most "
            f"{MAX_TABLE_FEATURES:,} features, or give --transpose yes if the samples are columns."
        )


def check_bytes(count: int, state: str = "") -> None:
    if count > MAX_FILE_BYTES:
        raise PrvizError(
            f"It is past the limit of {MAX_FILE_BYTES // 10**6} MB{state}: save fewer rows or columns."
        )

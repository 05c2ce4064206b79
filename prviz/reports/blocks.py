"""The parts of a report. A plain string is always text, never markup."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from prviz.core.basics.arrays import Floats
from prviz.core.basics.wording import number

DIGITS = 7
# Longer vectors and larger matrices are cut short. JSON has them whole.
_MOST_ENTRIES, _MOST_ROWS = 13, 6
_GAP = "…"


@dataclass(frozen=True)
class Math:
    """Letters are variables, `_` starts a subscript, and powers are ² or ᵀ."""

    source: str


@dataclass(frozen=True)
class Matrix:
    rows: Sequence[Sequence[Math]]


Piece = str | Math | Matrix
Cell = Piece | tuple[Piece, ...]


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Sentence:
    content: Cell
    strong: bool = False


@dataclass(frozen=True)
class Table:
    """The first cell of a row names it. `marked` and `links` hold (row, column) from the first body row."""

    header: Sequence[Cell]
    rows: Sequence[Sequence[Cell]]
    marked: frozenset[tuple[int, int]] = frozenset()
    links: dict[tuple[int, int], str] = field(default_factory=dict)


Block = Heading | Sentence | Table


def value(amount: float, digits: int = DIGITS) -> Math:
    return Math("–" if math.isnan(amount) else number(amount, digits).replace("inf", "∞"))


def values(amounts: Floats) -> list[Cell]:
    return [value(amount) for amount in amounts.tolist()]


def value_from_log(log: float) -> Math:
    """A density far from the data is too small for floating point, but not for a reader."""
    if abs(log) < 690 or math.isinf(log):
        return value(math.exp(log))
    exponent, fraction = divmod(log / math.log(10), 1)
    return Math(f"{10**fraction:.4g}e{exponent:.0f}" if abs(log) < 1e9 else f"exp({number(log)})")


def listing(entries: Floats) -> Math:
    texts = [number(entry, _digits_for(entry)) for entry in entries.tolist()]
    return Math(", ".join(texts if len(texts) <= _MOST_ENTRIES else [*texts[:3], _GAP, texts[-1]]))


def vector(entries: Floats) -> Math:
    return listing(entries) if len(entries) == 1 else Math(f"({listing(entries).source})")


def matrix(entries: Floats) -> Matrix:
    if len(entries) <= _MOST_ROWS:
        return Matrix([[value(entry) for entry in row] for row in entries.tolist()])
    corner = [[*map(value, row), Math(_GAP)] for row in entries[:3, :3].tolist()]
    return Matrix([*corner, [Math(_GAP)] * 4])


def polynomial(coefficients: Sequence[float], terms: Sequence[str], digits: int = DIGITS) -> str:
    text = ""
    for coefficient, term in zip(coefficients, terms, strict=True):
        if not coefficient:
            continue
        size = number(abs(coefficient), digits)
        product = term if size == "1" and term else f"{size} {term}".strip()
        if text:
            text += f" - {product}" if coefficient < 0 else f" + {product}"
        else:
            text = f"-{product}" if coefficient < 0 else product
    return text or "0"


def _digits_for(entry: float) -> int:
    # Far from the origin, the decimals are what tells two means apart.
    return DIGITS if abs(entry) < 1e4 else min(15, int(math.log10(abs(entry))) + 5)

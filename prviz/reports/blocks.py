"""The parts of a report. A plain string is always text, never markup."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from prviz.core.basics.arrays import Floats
from prviz.core.basics.wording import number

DIGITS = 7
# Longer vectors are cut short. JSON has them whole.
_MOST_ENTRIES = 13
_FAR = 1e4
# Floating point has 15 digits.
MOST_SPARE = 15 - DIGITS
GAP = "…"


@dataclass(frozen=True)
class Math:
    """Letters are variables, `_` starts a subscript, powers are ², ᵀ, ⁻¹ or ^{…}, and a root is √{…}.

    The screen shows fewer digits, unless it is `exact`. Its numbers keep `spare` digits more than others do.
    """

    source: str
    exact: bool = False
    spare: int = 0


@dataclass(frozen=True)
class Matrix:
    rows: tuple[tuple[Math, ...], ...]


@dataclass(frozen=True)
class Fraction:
    top: Math
    bottom: Math


Piece = str | Math
Cell = Piece | tuple[Piece, ...]
Factor = Math | Matrix | Fraction


@dataclass(frozen=True, eq=False)
class Topic:
    """What part of a report is about, so that the canvas can mark it.

    It is the density or the samples of the class `label`, or the way from x to each of (n, d) `ends`.
    For a "part" of the model, `label` is a number that the presenter knows it by.
    """

    kind: Literal["density", "samples", "spokes", "part"]
    label: int
    ends: Floats | None = None


@dataclass(frozen=True)
class Term:
    """Factors that stay on one line if they can. A term belongs to all its `topics`."""

    factors: tuple[Factor, ...]
    topics: tuple[Topic, ...] = field(default=(), compare=False)

    @property
    def continues(self) -> bool:
        """Whether it starts with a sign, and so goes on with the equation before it."""
        first = self.factors[0]
        return isinstance(first, Math) and first.source.partition(" ")[0] in ("=", "+", "-", "×", "≤")


@dataclass(frozen=True)
class Formula:
    """One equation or a few, displayed. It holds no text, so names stay outside it."""

    terms: tuple[Term, ...]


@dataclass(frozen=True)
class Heading:
    """It starts a section. A project stores the `key`, which stays when a name in the text changes."""

    text: str
    key: str = ""


@dataclass(frozen=True)
class Sentence:
    content: Cell
    strong: bool = False


@dataclass(frozen=True)
class Table:
    """The first cell of a row names it. `marked` and `links` hold (row, column) from the first body row.

    `topics` has one for each row, or none.
    """

    header: Sequence[Cell]
    rows: Sequence[Sequence[Cell]]
    marked: frozenset[tuple[int, int]] = frozenset()
    links: dict[tuple[int, int], str] = field(default_factory=dict)
    topics: Sequence[Topic] = field(default=(), compare=False)


Block = Heading | Sentence | Table | Formula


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


def cancelled_digits(terms: float, result: float) -> int:
    """How many digits a sum loses, from the sizes of its terms together and of its result."""
    return max(round(math.log10(terms) - math.log10(abs(result))), 0) if terms and result else 0


def coordinate(entry: float, spare: int = 0) -> Math:
    """spare: digits that a later sum will cancel, and that it therefore needs."""
    if abs(entry) < _FAR:
        return Math(value(entry, DIGITS + spare).source, spare=spare)
    # Far from the origin, the decimals are what tells two means apart.
    digits = max(int(math.log10(abs(entry))) + 5, DIGITS + spare)
    return Math(number(entry, min(digits, 15)), exact=True)


def listing(entries: Floats, spare: int = 0) -> Math:
    shown = entries if len(entries) <= _MOST_ENTRIES else entries[[0, 1, 2, -1]]
    parts = [coordinate(entry, spare) for entry in shown.tolist()]
    if len(shown) < len(entries):
        parts.insert(-1, Math(GAP))
    return Math(", ".join(part.source for part in parts), any(part.exact for part in parts), spare)


def vector(entries: Floats, spare: int = 0) -> Math:
    listed = listing(entries, spare)
    return listed if len(entries) == 1 else replace(listed, source=f"({listed.source})")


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


def pair_key(one: int, other: int) -> str:
    """Of the section about two classes, whichever of them is named first."""
    return f"pair-{min(one, other)}-{max(one, other)}"


def _keys(heading: Heading) -> tuple[str, str]:
    text = "Scores" if heading.text in ("Score", "Log odds") else heading.text
    return heading.key or re.sub(r"\W+", "-", text.lower()), heading.text.partition(":")[0]


def with_section_first(blocks: Sequence[Block], key: str | None, alone: bool) -> Sequence[Block]:
    """The section with this key goes to the top, after any verdict."""
    starts = {index: _keys(block) for index, block in enumerate(blocks) if isinstance(block, Heading)}
    start = next((index for index, keys in starts.items() if key in keys), None)
    if start is None:
        return blocks
    end = next((index for index in starts if index > start), len(blocks))
    verdict = blocks[:1] if isinstance(blocks[0], Sentence) and blocks[0].strong else []
    others = [] if alone else [*blocks[len(verdict) : start], *blocks[end:]]
    return [*verdict, *blocks[start:end], *others]

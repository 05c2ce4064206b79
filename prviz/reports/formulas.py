"""Builds formulas from numbers. What is too large to read is cut short."""

import re
from collections.abc import Sequence

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.reports.blocks import Factor, Formula, Math, Matrix, Term, Topic, coordinate, value, vector

MOST_ROWS = 6
CORNER = 3
_MOST_SUMMANDS = 6
_BEFORE_SIGN = re.compile(r" (?=[=+-] )")


def formula(*terms: Term) -> Formula:
    return Formula(terms)


def term(*factors: Factor | str, about: Sequence[Topic] = ()) -> Term:
    """A string is the source of a `Math`."""
    return Term(tuple(Math(each) if isinstance(each, str) else each for each in factors), tuple(about))


def equation(source: str, spare: int = 0) -> Formula:
    """It may break before any sign that is outside brackets."""
    parts: list[str] = []
    for part in _BEFORE_SIGN.split(source):
        if parts and parts[-1].count("(") > parts[-1].count(")"):
            parts[-1] += f" {part}"
        else:
            parts.append(part)
    return formula(*(term(Math(part, spare=spare)) for part in parts))


def summed(summands: Sequence[tuple[str, Topic]]) -> list[Term]:
    """= a + b + …, from the source and the topic of each."""
    is_long = len(summands) > _MOST_SUMMANDS
    terms = [
        term(f"{'+' if place else '='} {source}", about=[topic])
        for place, (source, topic) in enumerate(summands[:CORNER] if is_long else summands)
    ]
    return [*terms, term("+ ⋯")] if is_long else terms


def matrix(entries: Floats) -> Matrix | Math:
    """Of a square matrix, or only its corner if it is large. With one row it is a number."""
    if len(entries) == 1:
        return value(entries[0, 0])
    shown = entries if len(entries) <= MOST_ROWS else entries[:CORNER, :CORNER]
    scales = np.sqrt(np.abs(shown.diagonal()))
    # What rounding leaves of a zero would be the widest entry of all.
    shown = np.where(np.abs(shown) < 1e-14 * np.outer(scales, scales), 0, shown)
    rows = [tuple(map(value, row)) for row in shown.tolist()]
    if len(shown) < len(entries):
        rows = [*((*row, Math("⋯")) for row in rows), (*[Math("⋮")] * CORNER, Math("⋱"))]
    return Matrix(tuple(rows))


def column(entries: Floats, spare: int = 0) -> list[Factor]:
    """A vector to read. A long one is a list instead, which can break after any comma."""
    if len(entries) == 1:
        return [coordinate(entries[0], spare)]
    if len(entries) <= MOST_ROWS:
        return [column_matrix(entries, spare)]
    listed = vector(entries, spare)
    return [Math(part, listed.exact, spare) for part in listed.source.split(" ")]


def column_matrix(entries: Floats, spare: int = 0) -> Matrix:
    return Matrix(tuple((entry,) for entry in _first_entries(entries, "⋮", spare)))


def row_matrix(entries: Floats, spare: int = 0) -> Matrix:
    return Matrix((_first_entries(entries, "⋯", spare),))


def bracketed(amount: float) -> str:
    """A number that can follow a sign."""
    source = coordinate(amount).source
    return f"({source})" if amount < 0 else source


def _first_entries(entries: Floats, gap: str, spare: int) -> tuple[Math, ...]:
    if len(entries) <= MOST_ROWS:
        return tuple(coordinate(entry, spare) for entry in entries.tolist())
    return (*_first_entries(entries[:CORNER], gap, spare), Math(gap))

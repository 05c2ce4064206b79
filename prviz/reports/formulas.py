"""Builds formulas from numbers and symbols. What is too large to read is cut short."""

import re
from collections.abc import Sequence

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.basics.wording import number
from prviz.core.truth.approximation import Approximation
from prviz.reports.blocks import (
    DIGITS,
    Factor,
    Formula,
    Fraction,
    Math,
    Matrix,
    Part,
    Term,
    Topic,
    coordinate,
    coordinates,
    exact,
    value,
)
from prviz.reports.notation import CLASS, Index

MOST_ROWS = 6
CORNER = 3
_MOST_SUMMANDS = 6
_BEFORE_SIGN = re.compile(r" (?=[=+-] )")


def formula(*terms: Term) -> Formula:
    return Formula(terms)


def term(*factors: Factor | Part, about: Sequence[Topic] = ()) -> Term:
    return Term(tuple(each if isinstance(each, Factor) else Math(each) for each in factors), tuple(about))


def worked(
    name: Fraction | Part, *sides: Math | Fraction | Sequence[Factor] | Term, about: Sequence[Topic] = ()
) -> Formula:
    """name = one side = the next. A side may be several factors. A `Term` has its own sign and topics."""
    terms = [term(name, about=about)]
    for side in sides:
        match side:
            case Term():
                terms.append(side)
            case Math():
                terms.append(term(Math("= ", side), about=about))
            case Fraction():
                terms.append(term("=", side, about=about))
            case _:
                terms.append(term("=", *side, about=about))
    return formula(*terms)


def equation(*parts: Part) -> Formula:
    """It may break before any sign that is outside brackets."""
    terms: list[list[Part]] = [[]]
    open_brackets = 0
    for part in Math(*parts).parts:
        if not isinstance(part, str):
            terms[-1].append(part)
            continue
        for index, text in enumerate(_BEFORE_SIGN.split(part)):
            if index and not open_brackets:
                terms.append([text])
            else:
                terms[-1].append(f" {text}" if index else text)
            open_brackets += text.count("(") - text.count(")")
    return formula(*(term(Math(*each)) for each in terms))


def summed(summands: Sequence[tuple[Math, Topic]]) -> list[Term]:
    """= a + b + …, each with its topic."""
    is_long = len(summands) > _MOST_SUMMANDS
    terms = [
        term(Math("+ " if index else "= ", summand), about=[topic])
        for index, (summand, topic) in enumerate(summands[:CORNER] if is_long else summands)
    ]
    return [*terms, term("+ ⋯")] if is_long else terms


def polynomial(coefficients: Sequence[float], monomials: Sequence[str], spare: int = 0) -> Math:
    """As by hand: a term with 0 is left out, and so is a coefficient of 1. The constant's monomial is ""."""
    parts: list[Part] = []
    for coefficient, monomial in zip(coefficients, monomials, strict=True):
        if not coefficient:
            continue
        if parts:
            parts.append(" - " if coefficient < 0 else " + ")
        elif coefficient < 0:
            parts.append("-")
        size = value(abs(coefficient), spare=spare)
        if not monomial:
            parts.append(size)
        elif number(abs(coefficient), DIGITS + spare) == "1":
            parts.append(monomial)
        else:
            parts += [size, f" {monomial}"]
    return Math(*parts or ["0"])


def likelihood(index: Index) -> Math:
    return Math("p(x|", CLASS[index], ")")


def posterior(index: Index) -> Math:
    return Math("P(", CLASS[index], "|x)")


def with_margin(amount: Approximation) -> Math:
    centre, margin = amount.centre_and_margin
    return Math(exact(centre, 6), " ± ", exact(margin, 6))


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
    first, *middle, last = coordinates(entries, spare)
    return [Math("(", first, ","), *(Math(each, ",") for each in middle), Math(last, ")")]


def column_matrix(entries: Floats, spare: int = 0) -> Matrix:
    return Matrix(tuple((entry,) for entry in _first_entries(entries, "⋮", spare)))


def row_matrix(entries: Floats, spare: int = 0) -> Matrix:
    return Matrix((_first_entries(entries, "⋯", spare),))


def bracketed(amount: float, spare: int = 0) -> Math:
    """A number that can follow a sign."""
    return Math("(", coordinate(amount, spare), ")") if amount < 0 else coordinate(amount, spare)


def _first_entries(entries: Floats, gap: str, spare: int) -> tuple[Math, ...]:
    if len(entries) <= MOST_ROWS:
        return tuple(coordinate(entry, spare) for entry in entries.tolist())
    return (*_first_entries(entries[:CORNER], gap, spare), Math(gap))

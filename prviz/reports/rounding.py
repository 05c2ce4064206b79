"""Four significant digits for the screen. A report itself keeps them all, for copying."""

import re
from dataclasses import replace

from prviz.core.basics.wording import number
from prviz.reports.blocks import Block, Cell, Factor, Fraction, Math, Matrix, Sentence, Table

SHOWN_DIGITS = 4
_DECIMAL = re.compile(r"(\d+\.\d+)(e[+-]?\d+)?")


def rounded_source(source: str, digits: int = SHOWN_DIGITS) -> str:
    def shorter(match: re.Match[str]) -> str:
        # One that is short already may have an exponent beyond floating point.
        return match[0] if len(match[1]) <= digits + 1 else number(float(match[0]), digits)

    return _DECIMAL.sub(shorter, source)


def rounded_factor(factor: Factor) -> Factor:
    match factor:
        case Matrix():
            return Matrix(tuple(tuple(map(_rounded, row)) for row in factor.rows))
        case Fraction():
            return Fraction(_rounded(factor.top), _rounded(factor.bottom))
    return _rounded(factor)


def rounded_block(block: Block) -> Block:
    """A formula is left as it is: its factors are rounded when they are typeset."""
    match block:
        case Sentence():
            return replace(block, content=_rounded_cell(block.content))
        case Table():
            return replace(block, rows=[[_rounded_cell(cell) for cell in row] for row in block.rows])
    return block


def _rounded(math: Math) -> Math:
    return math if math.exact else Math(rounded_source(math.source, SHOWN_DIGITS + math.spare))


def _rounded_cell(cell: Cell) -> Cell:
    if isinstance(cell, tuple):
        return tuple(_rounded(piece) if isinstance(piece, Math) else piece for piece in cell)
    return _rounded(cell) if isinstance(cell, Math) else cell

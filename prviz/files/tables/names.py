"""How the names of classes and features are spelled in cells, in both directions.

A name that a spreadsheet would run as a formula, or that would not read back as itself, is written after an
apostrophe. Reading removes an apostrophe only where writing would have added one.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any

from prviz.core.basics.wording import abridged
from prviz.core.data.names import class_name
from prviz.files.tables.numerals import ascii_numeral, is_number, is_word, visible

COMMENT_MARKS = ("#", "%", "//", "```")
_NO_LABEL = ("?", "nan", "NaN")
_FORMULA = re.compile(r"(?![+-][0-9]+(\.[0-9]+)?\Z)[=+@-].", re.DOTALL)
_WHOLE_WITH_COMMA = re.compile(r"([+-]?[0-9]+),(?!000\Z)0+")
# In Orange's one-line header, a heading such as `cD#kind` gives a column's role and type.
ROLE_FLAGS = {"c": "class", "m": "meta", "i": "ignore", "w": "weight"}
_TYPE_FLAGS = {"C": "continuous", "D": "discrete", "S": "string", "T": "time"}
# “S#1” and “C# marks” are ordinary headings.
_FLAGGED = re.compile(r"([cmiw]+[CDST]?|[CDST][cmiw]*)#([^\s0-9].*)")


def label_in(cell: str) -> str | None:
    """The class that a cell names, or None if it is unlabelled."""
    return cell[1:] if cell.startswith("'") and _label_needs_guard(cell) else _plain_label(cell)


def label_cell(name: str) -> str:
    return f"'{name}" if _label_needs_guard(name) else name


def heading_in(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _heading_needs_guard(cell) else _tidy(cell)


def heading_cell(name: str) -> str:
    return f"'{name}" if _heading_needs_guard(name) else name


def split_flags(heading: str) -> tuple[set[str], str]:
    """The flags, as the words that Orange's three-line header has for them, and the column's name."""
    flagged = _FLAGGED.fullmatch(heading)
    if flagged is None:
        return set(), heading
    words = ROLE_FLAGS | _TYPE_FLAGS
    return {words[letter] for letter in flagged[1]}, flagged[2]


def quoted(name: str) -> str:
    """A name or a cell for use in a one-line message."""
    line = " ".join(name.split())
    return f"“{abridged(line, 60)}”"


def listed(names: Iterable[Any], spell: Callable[[Any], str] = quoted, limit: int = 8) -> str:
    shown = [spell(name) for name in islice(names, limit + 1)]
    if len(shown) > limit:
        shown[limit] = "…"
    return ", ".join(shown)


def _tidy(cell: str) -> str:
    # macOS stores accents as separate characters, which would make two classes that look the same.
    return " ".join(unicodedata.normalize("NFC", visible(cell)).split())


def _plain_label(cell: str) -> str | None:
    if is_number(cell):
        cell = ascii_numeral(cell)
        if whole := _WHOLE_WITH_COMMA.fullmatch(cell):
            cell = whole[1]
        cell = cell.removeprefix("+")
    cell = _tidy(cell)
    return None if cell in _NO_LABEL else class_name(cell)


def _label_needs_guard(name: str) -> bool:
    bare = name.lstrip("'")
    return bool(bare) and (bool(_FORMULA.match(bare)) or _plain_label(bare) != bare)


def _heading_needs_guard(name: str) -> bool:
    bare = name.lstrip("'")
    misread = not is_word(bare) or bare.startswith(COMMENT_MARKS) or _tidy(bare) != bare
    flags, _ = split_flags(bare)
    return bool(bare) and (bool(_FORMULA.match(bare)) or bool(flags) or misread)

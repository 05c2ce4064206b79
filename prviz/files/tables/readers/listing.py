"""Variables as a MATLAB or Python program assigns them, or as MATLAB shows them. Nothing is run."""

import re

import numpy as np

from prviz.core.basics.progress import checkpoint
from prviz.core.basics.wording import counted
from prviz.files.tables.guessing.variables import LeftOut, Struct, squeezed
from prviz.files.tables.numerals import ascii_numeral, is_number, to_number

# A quotation mark that follows a name or a bracket transposes, and opens no text.
_TEXT = r"""(?<![\w\])}.])'[^'\n]*'|"[^"\n]*\""""
_COMMENT = re.compile(rf"({_TEXT})|[%#].*|\.\.\..*\n")
_ASSIGNMENT = re.compile(
    r"(?:^|(?<=[;,]))[ >]*+(?P<name>[^\W\d][\w.]*+) *+= *+"
    r"(?:\s*+(?:[\w.]*(?:array|matrix|mat|tensor)\(\s*+)?(?P<open>[\[{])|\n\s*+[-.0-9])",
    re.MULTILINE,
)
_BRACKET = re.compile(rf"{_TEXT}|([\[{{])|([\]}}])")
_END = re.compile(r"(?:(?:, *dtype *= *[\w.]+)?\s*\))?(?P<turned>\.?'|\.T)?[ \t]*(?:[;,]|$)", re.MULTILINE)
# MATLAB shows a common factor above the rows, as in “1.0e+03 *”.
_SHOWN = re.compile(
    r"(?:(?P<factor>1\.0e[+-][0-9]+) \*\s*)?(?P<rows>(?:[-+.0-9e \t\n]|NaN|Inf)*)$", re.MULTILINE
)
_INNER_ROW = re.compile(rf"[\[(]((?:{_TEXT}|[^\[\]()'\"])*+)[\])]")
_CELL = re.compile(rf"{_TEXT}|[^\s,]+")
_GAP = re.compile(r"(np\.|numpy\.)?nan|none|-?inf", re.IGNORECASE)
# It starts with a number, or has two in a row that are no part of a command.
_DATA_ROW = re.compile(r"^(?:[ \t]*+|[^=(\n]*?(?<![\w.])[0-9][0-9.]*+[ \t,;|]++)[-+.]?[0-9]", re.MULTILINE)
_COMPUTED = LeftOut("is computed, and prviz runs no commands: write out its values", holds_numbers=False)


def listed_variables(text: str) -> Struct:
    """Nothing, if there are rows of data outside them: a table may stand below a line like `mu = [0 0]`."""
    if not _ASSIGNMENT.search(text[:10_000]):
        return {}
    text = _COMMENT.sub(lambda found: found[1] or " ", text)
    variables: Struct = {}
    end, outside = 0, []
    while assignment := _ASSIGNMENT.search(text, end):
        outside.append(text[end : assignment.start()])
        start = end = assignment.end() - 1
        if assignment["open"]:
            end = _closing(text, start)
            ending = _END.match(text, end)
            value = _matrix(_rows(text[start + 1 : end - 1]), bool(ending["turned"])) if ending else _COMPUTED
            if text[end - 1] not in "]}":
                value = LeftOut("has no closing bracket: add one")
        elif shown := _SHOWN.match(text, start):
            end, value = shown.end(), _matrix(shown["rows"].split("\n"), factor=float(shown["factor"] or 1))
        else:
            continue
        variables[assignment["name"]] = value
    return {} if any(map(_DATA_ROW.search, [*outside, text[end:]])) else variables


def _closing(text: str, start: int) -> int:
    """The position after the bracket that closes the one at `start`, or else the end."""
    depth = 0
    for bracket in _BRACKET.finditer(text, start):
        depth += bool(bracket[1]) - bool(bracket[2])
        if depth == 0:
            return bracket.end()
    return len(text)


def _rows(inside: str) -> list[str]:
    """Python puts each row in brackets. MATLAB ends one with a semicolon or a line."""
    if not _INNER_ROW.sub("", inside).strip(",; \t\n"):
        return _INNER_ROW.findall(inside)
    return re.split("[;\n]", re.sub(r",[ \t]*\n", ",", inside))


def _matrix(lines: list[str], turned: bool = False, factor: float = 1) -> object:
    rows: list[list[str]] = []
    for line in lines:
        checkpoint()
        cells = ["NaN" if _GAP.fullmatch(cell) else cell for cell in _CELL.findall(ascii_numeral(line))]
        # A bare word is a label beside numbers, and otherwise another variable.
        words = [cell for cell in cells if _is_text(cell) and cell[0] not in "'\""]
        if words and (len(words) == len(cells) or not all(map(str.isalnum, words))):
            return _COMPUTED
        if rows and cells and len(cells) != len(rows[0]):
            lengths = f"{counted(len(rows[0]), 'value')} in row 1 but {len(cells):,} in row {len(rows) + 1:,}"
            return LeftOut(f"has {lengths}: correct it")
        rows += [cells] if cells else []
    if any(_is_text(cell) for row in rows for cell in row):
        array = np.array([[cell.strip("'\"") for cell in row] for row in rows])
    else:
        array = factor * np.array([list(map(to_number, row)) for row in rows])
    return squeezed(array.T if turned else array)


def _is_text(cell: str) -> bool:
    return cell != "NaN" and not is_number(cell)

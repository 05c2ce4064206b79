"""Text formats whose header declares the columns: ARFF, KEEL and Orange."""

import re
from collections.abc import Iterator

from prviz.core.basics.errors import PrvizError
from prviz.core.basics.progress import checkpoint
from prviz.core.basics.wording import counted
from prviz.files.tables.bookkeeping import LABEL_HEADING
from prviz.files.tables.delimited import split_rows
from prviz.files.tables.grid import Row, build_table, with_orange_flags
from prviz.files.tables.orange_flags import ROLE_FLAGS
from prviz.files.tables.source import Role, Source

_QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_VALUE = re.compile(rf"(?:^|,)\s*({_QUOTED}|[^,]*)")
# A quotation mark opens a value only at its start, so the one in O'Neil does not hide a comment.
_BEFORE_COMMENT = re.compile(rf"(?:(?<![^\s,])(?:{_QUOTED})|[^%])*")
_WEIGHT = re.compile(r"(,\s*|\s)\{\s*[0-9.eE+-]+\s*\}$")
_ORANGE_TYPES = {"c", "continuous", "d", "discrete", "s", "string", "text", "t", "time"}
_ORANGE_FLAGS = re.compile(r"((class|meta|ignore|weight|[cmiw]|\S+=\S+)( +|$))*")


def is_arff(lines: list[str]) -> bool:
    first = next((line for line in map(str.strip, lines) if line and not line.startswith("%")), "")
    return re.match(r"@(relation|attribute)\s", first, re.IGNORECASE) is not None


def read_arff(lines: list[str]) -> Source:
    """scipy's reader knows neither KEEL's additions nor names outside ASCII."""
    kinds: list[tuple[str, str]] = []
    outputs: list[str] = []
    weighted: list[int] = []
    for number, line in enumerate(map(str.strip, lines), 1):
        if attribute := _ATTRIBUTE.match(line):
            kinds.append((_unquoted(attribute[1]), attribute[2].casefold()))
        elif line.casefold().startswith("@output"):
            outputs = _uncommented(line).replace(",", " ").split()[1:]
        elif line.casefold().startswith("@data") and kinds:
            rows = _arff_rows(lines, number, weighted)
            break
    else:
        raise PrvizError(
            "Its header lacks the @attribute or @data lines: it may be cut short, so save it again."
        )
    nominal = [name for name, kind in kinds if kind.startswith("{")]
    labels = outputs or list(filter(LABEL_HEADING.fullmatch, nominal)) or nominal
    roles = []
    for name, kind in kinds:
        if labels and name == labels[-1]:
            roles.append(Role.LABEL)
        elif kind.startswith(("real", "numeric", "integer")):
            roles.append(Role.UNKNOWN)
        else:
            roles.append(Role.OTHER)
    source = build_table([name for name, _ in kinds], rows).with_roles(roles)
    if weighted:
        return source.noting(
            f"Ignored the weights of {counted(len(weighted), 'row')}: every sample counts once."
        )
    return source


def _arff_rows(lines: list[str], start: int, weighted: list[int]) -> Iterator[Row]:
    """The numbers of the lines that end in a weight, such as {2}, are added to `weighted`."""
    for number, line in enumerate(map(str.strip, lines[start:]), start + 1):
        if number % 256 == 0:
            checkpoint(0.8 * number / len(lines))
        if line.startswith("{"):
            raise PrvizError(f"Line {number} is sparse ARFF: save the data as ordinary ARFF or as CSV.")
        line = _uncommented(line)
        if weight := _WEIGHT.search(line):
            weighted.append(number)
            line = line[: weight.start()]
        if line:
            values = _VALUE.findall(line) if "," in line else re.findall(rf"{_QUOTED}|\S+", line)
            yield number, [_unquoted(value.strip()) for value in values]


def _uncommented(line: str) -> str:
    if "%" not in line:
        return line
    return str(_BEFORE_COMMENT.findall(line)[0]).rstrip()


def _unquoted(value: str) -> str:
    if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"":
        return re.sub(r"\\(.)", r"\1", value[1:-1]).strip()
    return "?" if value == "<null>" else value


def is_orange(lines: list[str]) -> bool:
    if len(lines) < 4 or "\t" not in lines[0]:
        return False
    types, flags = ([cell.strip() for cell in line.split("\t")] for line in lines[1:3])
    typed = sum(kind in _ORANGE_TYPES for kind in types) > 1
    return typed and all(map(_ORANGE_FLAGS.fullmatch, flags))


def read_orange(lines: list[str]) -> Source:
    headings, types, flags = ([cell.strip() for cell in line.split("\t")] for line in lines[:3])
    padding = [""] * len(headings)
    declared = []
    for _, kind, flag in zip(headings, types + padding, flags + padding, strict=False):
        words = {ROLE_FLAGS.get(word, word) for word in flag.split() if "=" not in word}
        # Any other type, or a list of the values, is not a measurement.
        declared.append(words if kind in ("c", "continuous", "") else words | {"discrete"})
    rows = (row for row in split_rows(lines, "\t", start=3) if any(row[1]))
    return with_orange_flags(build_table(headings, rows, gaps_show=True), declared)

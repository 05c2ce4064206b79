"""From files or pasted text to a `Source`: which reader to use, and joining several files."""

import io
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from xml.parsers.expat import ExpatError

import numpy as np

from prviz.core.basics.errors import PrvizError
from prviz.core.basics.limits import MAX_FILE_BYTES
from prviz.core.basics.progress import checkpoint
from prviz.files.tables.declared import is_arff, is_orange, read_arff, read_orange
from prviz.files.tables.delimited import read_delimited
from prviz.files.tables.matrices import read_matlab, read_numpy
from prviz.files.tables.names import label_cell, listed, quoted
from prviz.files.tables.source import TEXT, Column, Role, Source, check_bytes, check_size, constant_column
from prviz.files.tables.workbook import read_workbook

SUFFIXES = (
    *(".csv", ".tsv", ".txt", ".dat", ".data", ".tr", ".te", ".arff", ".tab"),
    *(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".mat", ".npy", ".npz"),
)
_NOT_A_TABLE = "It is not a table that prviz reads: save it as CSV, .xlsx, .mat or .npy."


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Put the file's name before the message of any bad input."""
    try:
        yield
    except PrvizError as error:
        raise PrvizError(" ".join(f"{name}: {error}".splitlines())) from None


def load_files(paths: Sequence[Path], *, sheet: str | None = None, encoding: str | None = None) -> Source:
    if not paths:
        raise PrvizError("No file was given: name at least one.")
    sources = []
    for path in paths:
        with blaming(str(path)):
            sources.append(replace(_load(path, sheet, encoding), name=path.name))
            check_size(sum(len(source.lines) for source in sources))
    if sheet is not None and not any(source.sheets for source in sources):
        raise PrvizError(f"{paths[0]}: A text file has no sheets or variables: leave out {quoted(sheet)}.")
    return sources[0] if len(sources) == 1 else _joined(paths, sources)


def load_test_files(paths: Sequence[Path], encoding: str | None = None) -> Source:
    """From a file that holds both training and test samples, the test samples."""
    source = load_files(paths, encoding=encoding)
    sheet = source.test_sheet
    if len(paths) > 1 or sheet is None or sheet == source.sheet:
        return source
    return load_files(paths, sheet=sheet).noting(f"Read {quoted(sheet)}.")


def load_text(text: str) -> Source:
    with blaming("Pasted text"):
        check_bytes(len(text))
        return replace(_parse(text), name="Pasted text")


def _load(path: Path, sheet: str | None, encoding: str | None) -> Source:
    """The content decides the format, since a suffix often misleads."""
    content = _read(path)
    if content.startswith(b"PK\x03\x04"):
        return _load_archive(content, sheet)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        return read_workbook(content, sheet)
    if content.startswith(b"\x93NUMPY"):
        return read_numpy(content, sheet)
    # Version 4 MAT-files have no signature, and `save -ascii` writes text under the same suffix.
    if b"\0" in content[:128] and (content.startswith(b"MATLAB") or path.suffix.lower() == ".mat"):
        return read_matlab(content, sheet)
    return _load_encoded(content, encoding)


def _read(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise PrvizError("It is a folder: choose the files in it.")
        check_bytes(path.stat().st_size)
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)  # a pipe has no size to check first
    except FileNotFoundError:
        raise PrvizError("There is no such file: check its name and folder.") from None
    except OSError as error:
        raise PrvizError(f"It cannot be opened ({error.strerror}): check its path and permissions.") from None
    check_bytes(len(content))
    if not content:
        raise PrvizError("The file is empty: save the data again.")
    return content


def _load_archive(content: bytes, sheet: str | None) -> Source:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = archive.infolist()
        check_bytes(sum(member.file_size for member in members), " once unpacked")
        if any(member.filename.endswith(".npy") for member in members):
            return read_numpy(content, sheet)
        if any(member.filename.startswith(("xl/", "content.xml")) for member in members):
            return read_workbook(content, sheet)
    except PrvizError:
        raise
    except (zipfile.BadZipFile, zlib.error, ExpatError, EOFError, OSError, RuntimeError, ValueError):
        raise PrvizError("It is damaged, cut short or encrypted: save it again.") from None
    raise PrvizError("It is an archive, not a table: unpack it and open the files inside.")


def _load_encoded(content: bytes, chosen: str | None) -> Source:
    import chardet

    encoding = chosen or chardet.detect(content, max_bytes=len(content), prefer_superset=True)["encoding"]
    if encoding is None:
        raise PrvizError(_NOT_A_TABLE)
    try:
        text = content.decode(encoding)
    except LookupError:
        raise PrvizError(
            f"{quoted(encoding)} is not an encoding: use one like utf-8, gbk or cp1252."
        ) from None
    except UnicodeError:
        raise PrvizError(f"It is not text in the encoding {encoding}: choose another encoding.") from None
    source = replace(_parse(text), encoding=encoding)
    if chosen or text.isascii() or encoding.lower().startswith("utf"):
        return source
    return source.noting(
        f"Guessed the encoding {encoding}: choose another if names look wrong.", doubtful=True
    )


def _parse(text: str) -> Source:
    # str.splitlines would also break at characters that belong in a cell.
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")
    check_size(text.count("\n") // 4)  # a quick refusal that leaves room for blank lines
    lines = text.split("\n")
    checkpoint(0)
    if is_arff(lines):
        return read_arff(lines)
    return read_orange(lines) if is_orange(lines) else read_delimited(lines)


def _joined(paths: Sequence[Path], sources: list[Source]) -> Source:
    """The files' rows in turn, with one more column that names each row's file."""
    names = _class_names(paths)
    model = next((source for source in sources if source.has_header), sources[0])
    sources = [_aligned(source, model) for source in sources]
    counts = [len(source.lines) for source in sources]
    starts = np.cumsum([0, *counts]).tolist()
    columns = [_stacked(own, [source.data[i] for source in sources]) for i, own in enumerate(model.data)]
    return replace(
        model,
        data=(*columns, constant_column("file", list(map(label_cell, names)), counts, Role.ORIGIN)),
        lines=np.concatenate([source.lines for source in sources]),
        places=tuple(
            (start + first, f"{source.name} {counted}")
            for start, source in zip(starts, sources, strict=False)
            for first, counted in source.places
        ),
        unread=tuple((f"{s.name} {place}", fault) for s in sources for place, fault in s.unread),
        unread_count=sum(source.unread_count for source in sources),
        notes=tuple(f"{source.name}: {note}" for source in sources for note in source.notes),
        doubtful=any(source.doubtful for source in sources),
        name=listed((source.name for source in sources), str, 3),
    )


def _class_names(paths: Sequence[Path]) -> list[str]:
    for names in (
        [path.stem for path in paths],
        [f"{path.absolute().parent.name}/{path.stem}" for path in paths],
        [path.name for path in paths],
        [str(path) for path in paths],
    ):
        if len(set(names)) == len(paths):
            # A file name need not be valid text.
            return [name.encode(errors="backslashreplace").decode() for name in names]
    raise PrvizError(f"{max(paths, key=paths.count)}: It was given twice: name each file once.")


def _aligned(source: Source, model: Source) -> Source:
    """`source` with its columns in the order of `model`."""
    by_name = source.has_header and model.has_header
    order = [source.named(name) if by_name else None for name in model.columns]
    found = [index for index in order if index is not None]
    if len(set(found)) == len(order) == len(source.data):
        return replace(source, data=tuple(source.data[index] for index in found))
    if len(source.data) != len(order) or any(index not in (None, own) for own, index in enumerate(order)):
        raise PrvizError(
            f"{source.name}: Its columns ({listed(source.columns)}) are not those of {model.name} "
            f"({listed(model.columns)}): give the files the same columns, or open them one at a time."
        )
    if by_name:
        return source.noting(
            f"Its headings differ from {model.name}; matched them by position.", doubtful=True
        )
    return source


def _stacked(model: Column, parts: list[Column]) -> Column:
    mixed = len({part.cells.dtype for part in parts}) > 1
    return replace(
        model,
        cells=np.concatenate([part.cells.astype(TEXT) if mixed else part.cells for part in parts]),
        numbers=np.concatenate([part.numbers for part in parts]),
        doubt=next((part.doubt for part in parts if part.doubt), None),
    )

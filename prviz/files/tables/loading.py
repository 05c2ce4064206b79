"""From files or pasted text to a `Source`. Several files are joined into one table."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from prviz.core.basics.checks import MAX_FILE_BYTES, PrvizError
from prviz.files.tables.guessing.grid import NoTable
from prviz.files.tables.names import label_cell, listed, quoted
from prviz.files.tables.readers.declared import with_absent_features
from prviz.files.tables.readers.formats import read_content, read_text
from prviz.files.tables.recipe import Recipe, VariableRoles
from prviz.files.tables.source import TEXT, Column, Role, Source, check_bytes, check_size


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Put the file's name before the message of any bad input."""
    try:
        yield
    except PrvizError as error:
        raise PrvizError(" ".join(f"{name}: {error}".splitlines())) from None


def load_files(
    paths: Sequence[Path],
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    transpose: bool | None = None,
    variables: VariableRoles | None = None,
) -> Source:
    if not paths:
        raise PrvizError("No file was given: name at least one.")
    recipe = Recipe(sheet=sheet, encoding=encoding, transpose=transpose, variables=variables)
    sources = []
    for path in paths:
        with blaming(str(path)):
            try:
                sources.append(replace(read_content(_read(path), path.suffix, recipe), name=path.name))
            except NoTable as error:
                if len(paths) != 2:
                    raise
                raise PrvizError(f"{error} If it holds the other file's labels, use --labels.") from None
            check_size(sum(len(source.lines) for source in sources))
    if sheet is not None and not any(source.sheets for source in sources):
        raise PrvizError(f"{paths[0]}: A text file has no sheets or variables: leave out {quoted(sheet)}.")

    def reload(transpose: bool | None, variables: VariableRoles | None) -> Source:
        return load_files(paths, sheet=sheet, encoding=encoding, transpose=transpose, variables=variables)

    return replace(sources[0] if len(sources) == 1 else _joined(paths, sources), reload=reload)


def load_test_files(
    paths: Sequence[Path], encoding: str | None = None, transpose: bool | None = None
) -> Source:
    """From a file that holds both training and test samples, the test samples."""
    source = load_files(paths, encoding=encoding, transpose=transpose)
    sheet = source.test_sheet
    if len(paths) > 1 or sheet is None or sheet == source.sheet:
        return source
    return load_files(paths, sheet=sheet, transpose=transpose).noting(f"Read {quoted(sheet)}.")


def load_label_file(path: Path) -> Source:
    with blaming(str(path)):
        return replace(read_content(_read(path), path.suffix, Recipe(), labels_only=True), name=path.name)


def load_text(text: str, transpose: bool | None = None, variables: VariableRoles | None = None) -> Source:
    with blaming("Pasted text"):
        check_bytes(len(text))
        source = read_text(text, Recipe(transpose=transpose, variables=variables))
        # There is no file to read again for another sheet, but its variables can be given other roles.
        return replace(source, name="Pasted text", sheets=(), reload=partial(load_text, text))


def _read(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise PrvizError("It is a folder: choose the files in it.")
        check_bytes(path.stat().st_size)
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)  # a pipe has no size to check first
    except FileNotFoundError:
        raise PrvizError("There is no such file: check its name and folder.") from None
    except PermissionError:
        raise PrvizError(
            "It cannot be opened: close it in any other program, such as Excel, or check its permissions."
        ) from None
    except OSError as error:
        raise PrvizError(f"It cannot be opened ({error.strerror}): check its path and permissions.") from None
    check_bytes(len(content))
    if not content:
        raise PrvizError("The file is empty: save the data again.")
    return content


def _joined(paths: Sequence[Path], sources: list[Source]) -> Source:
    """The files' rows in turn, with one more column that names each row's file."""
    names = _class_names(paths)
    if all(source.sparse for source in sources):
        features = dict.fromkeys(name for source in sources for name in source.columns)
        sources = [with_absent_features(source, features) for source in sources]
    model = next((source for source in sources if source.has_header), sources[0])
    sources = [_aligned(source, model) for source in sources]
    counts = [len(source.lines) for source in sources]
    starts = np.cumsum([0, *counts]).tolist()
    columns = [_stacked(own, [source.data[i] for source in sources]) for i, own in enumerate(model.data)]
    return replace(
        model,
        data=tuple(columns),
        lines=np.concatenate([source.lines for source in sources]),
        counting=tuple(
            (start + first, f"{source.name} {counted}")
            for start, source in zip(starts, sources, strict=False)
            for first, counted in source.counting
        ),
        unread=tuple((f"{s.name} {where}", fault) for s in sources for where, fault in s.unread),
        unread_count=sum(source.unread_count for source in sources),
        notes=tuple(f"{source.name}: {note}" for source in sources for note in source.notes),
        doubtful=any(source.doubtful for source in sources),
        name=listed((source.name for source in sources), str, 3),
        variable_roles=None,
    ).adding("file", list(map(label_cell, names)), counts, Role.ORIGIN)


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
        narrow, wide = sorted((source, model), key=lambda each: len(each.data))
        advice = "give the files the same columns, or open them one at a time."
        if len(narrow.data) <= 2 and not narrow.fractional:
            advice += f" If {narrow.name} holds the labels of {wide.name}, give it with --labels."
        raise PrvizError(
            f"{source.name}: Its columns ({listed(source.columns)}) are not those of {model.name} "
            f"({listed(model.columns)}): {advice}"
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

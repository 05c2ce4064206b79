"""Several files as one table."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from prviz.core.basics.errors import PrvizError
from prviz.files.tables.libsvm import with_absent_features
from prviz.files.tables.names import label_cell, listed
from prviz.files.tables.source import TEXT, Column, Role, Source, constant_column


def joined(paths: Sequence[Path], sources: list[Source]) -> Source:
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
        variable_roles=None,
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

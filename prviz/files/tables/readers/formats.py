"""Which reader a file needs. Its content decides, since a suffix often misleads."""

import io
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from prviz.core.basics.checks import PrvizError
from prviz.core.basics.progress import Cancelled, checkpoint
from prviz.files.tables.guessing.arrangements import arrange
from prviz.files.tables.guessing.variables import Contents, Struct
from prviz.files.tables.names import quoted
from prviz.files.tables.readers.arrays import is_octave, matlab_variables, numpy_variables, octave_variables
from prviz.files.tables.readers.declared import (
    is_arff,
    is_libsvm,
    is_orange,
    read_arff,
    read_libsvm,
    read_orange,
)
from prviz.files.tables.readers.json_tables import read_json
from prviz.files.tables.readers.listing import listed_variables
from prviz.files.tables.readers.text import read_delimited, read_label_lines
from prviz.files.tables.readers.workbook import read_workbook
from prviz.files.tables.recipe import Recipe
from prviz.files.tables.source import Source, check_bytes, check_size

SUFFIXES = (
    *(".csv", ".tsv", ".txt", ".dat", ".data", ".tr", ".te", ".arff", ".tab", ".libsvm", ".svm"),
    *(".json", ".jsonl", ".m"),
    *(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".mat", ".npy", ".npz"),
)


def read_content(content: bytes, suffix: str, recipe: Recipe, labels_only: bool = False) -> Source:
    if content.startswith(b"PK\x03\x04"):
        return _read_archive(content, recipe)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        return read_workbook(content, recipe.sheet, recipe.transpose)
    if content.startswith(b"\x93NUMPY"):
        return _arranged(lambda: numpy_variables({"array": content}), recipe)
    if content.startswith(b"Octave-1-"):
        raise PrvizError("It is in Octave's own binary format: save it again with save -v7.")
    # Version 4 MAT-files have no signature, and `save -ascii` writes text under the same suffix.
    if b"\0" in content[:128] and (content.startswith(b"MATLAB") or suffix.lower() == ".mat"):
        return _arranged(lambda: matlab_variables(content), recipe)
    return _read_encoded(content, recipe, labels_only)


def read_text(text: str, recipe: Recipe, labels_only: bool = False) -> Source:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")
    checkpoint(0)
    if is_octave(text):
        return _arranged(lambda: octave_variables(text), recipe)
    found = (
        read_json(text, recipe.transpose) or listed_variables(text) or _read_lines(text, recipe, labels_only)
    )
    if isinstance(found, dict):
        return _arranged(lambda: found, recipe)
    if recipe.transpose and not found.transposed:
        raise PrvizError("Its format has one sample in a row, so it cannot be transposed.")
    return found


def _read_archive(content: bytes, recipe: Recipe) -> Source:
    with _damage_reported(), zipfile.ZipFile(io.BytesIO(content)) as archive:
        check_bytes(sum(member.file_size for member in archive.infolist()), " once unpacked")
        names = archive.namelist()
        arrays = {name.removesuffix(".npy"): archive.read(name) for name in names if name.endswith(".npy")}
        if not arrays and any(name.startswith(("xl/", "content.xml")) for name in names):
            return read_workbook(content, recipe.sheet, recipe.transpose)
    if not arrays:
        raise PrvizError("It is an archive, not a table: unpack it and open the files inside.")
    return _arranged(lambda: numpy_variables(arrays), recipe)


def _read_encoded(content: bytes, recipe: Recipe, labels_only: bool) -> Source:
    import chardet

    chosen = recipe.encoding
    encoding = chosen or chardet.detect(content, max_bytes=len(content), prefer_superset=True)["encoding"]
    if encoding is None:
        raise PrvizError("It is not a table that prviz reads: save it as CSV, .xlsx, .mat or .npy.")
    try:
        text = content.decode(encoding)
    except LookupError:
        raise PrvizError(
            f"{quoted(encoding)} is not an encoding: use one like utf-8, gbk or cp1252."
        ) from None
    except UnicodeError:
        raise PrvizError(f"It is not text in the encoding {encoding}: choose another encoding.") from None
    source = replace(read_text(text, recipe, labels_only), encoding=encoding)
    if chosen or text.isascii() or encoding.lower().startswith("utf"):
        return source
    return source.noting(
        f"Guessed the encoding {encoding}: choose another if names look wrong.", doubtful=True
    )


def _read_lines(text: str, recipe: Recipe, labels_only: bool) -> Source:
    check_size(text.count("\n") // 4)  # a quick refusal that leaves room for blank lines
    lines = text.split("\n")  # str.splitlines would also break at characters that belong in a cell
    if labels_only:
        return read_label_lines(lines)
    for fits, read in ((is_arff, read_arff), (is_orange, read_orange), (is_libsvm, read_libsvm)):
        if fits(lines):
            return read(lines)
    return read_delimited(lines, recipe.transpose)


def _arranged(read_variables: Callable[[], Struct], recipe: Recipe) -> Source:
    contents = Contents()
    with _damage_reported():
        contents.add("", read_variables())
    return arrange(contents, recipe)


@contextmanager
def _damage_reported() -> Iterator[None]:
    """The libraries that read these formats raise errors of every type on a damaged file."""
    try:
        yield
    except (PrvizError, Cancelled):
        raise
    except Exception as error:
        cause = " ".join(str(error).split())[:100]
        raise PrvizError(f"It is damaged, cut short or encrypted ({cause}): save it again.") from None

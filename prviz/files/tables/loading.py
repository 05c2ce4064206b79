"""From files or pasted text to a `Source`: which reader to use, and joining several files."""

import io
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple
from xml.parsers.expat import ExpatError

from prviz.core.basics.errors import PrvizError
from prviz.core.basics.limits import MAX_FILE_BYTES
from prviz.core.basics.progress import checkpoint
from prviz.files.tables.arrangements import arrange
from prviz.files.tables.array_files import read_matlab, read_numpy, read_octave
from prviz.files.tables.containers import Contents, contents_of
from prviz.files.tables.declared import is_arff, is_orange, read_arff, read_orange
from prviz.files.tables.delimited import read_delimited
from prviz.files.tables.grid import NoTable
from prviz.files.tables.joining import joined
from prviz.files.tables.json_tables import read_json
from prviz.files.tables.label_lines import read_label_lines
from prviz.files.tables.libsvm import is_libsvm, read_libsvm
from prviz.files.tables.listing import listed_variables
from prviz.files.tables.names import quoted
from prviz.files.tables.octave import is_octave
from prviz.files.tables.source import Source, check_bytes, check_size
from prviz.files.tables.variables import VariableRoles
from prviz.files.tables.workbook import read_workbook

SUFFIXES = (
    *(".csv", ".tsv", ".txt", ".dat", ".data", ".tr", ".te", ".arff", ".tab", ".libsvm", ".svm"),
    *(".json", ".jsonl", ".m"),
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


class _Options(NamedTuple):
    sheet: str | None = None
    encoding: str | None = None
    transpose: bool | None = None
    variables: VariableRoles | None = None
    labels_only: bool = False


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
    options = _Options(sheet, encoding, transpose, variables)
    sources = []
    for path in paths:
        with blaming(str(path)):
            try:
                sources.append(replace(_load(path, options), name=path.name))
            except NoTable as error:
                if len(paths) != 2:
                    raise
                raise PrvizError(f"{error} If it holds the other file's labels, use --labels.") from None
            check_size(sum(len(source.lines) for source in sources))
    if sheet is not None and not any(source.sheets for source in sources):
        raise PrvizError(f"{paths[0]}: A text file has no sheets or variables: leave out {quoted(sheet)}.")

    def reload(transpose: bool | None, variables: VariableRoles | None) -> Source:
        return load_files(paths, sheet=sheet, encoding=encoding, transpose=transpose, variables=variables)

    return replace(sources[0] if len(sources) == 1 else joined(paths, sources), reload=reload)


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
        return replace(_load(path, _Options(labels_only=True)), name=path.name)


def load_text(text: str, transpose: bool | None = None, variables: VariableRoles | None = None) -> Source:
    with blaming("Pasted text"):
        check_bytes(len(text))
        source = _read_text(text, _Options(transpose=transpose, variables=variables))
        # There is no file to read again for another sheet, but its variables can be given other roles.
        return replace(source, name="Pasted text", sheets=(), reload=partial(load_text, text))


def _load(path: Path, options: _Options) -> Source:
    """The content decides the format, since a suffix often misleads."""
    content = _read(path)
    if content.startswith(b"PK\x03\x04"):
        return _load_archive(content, options)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        return read_workbook(content, options.sheet, options.transpose)
    if content.startswith(b"\x93NUMPY"):
        return _arrange(read_numpy(content), options)
    if content.startswith(b"Octave-1-"):
        raise PrvizError("It is in Octave's own binary format: save it again with save -v7.")
    # Version 4 MAT-files have no signature, and `save -ascii` writes text under the same suffix.
    if b"\0" in content[:128] and (content.startswith(b"MATLAB") or path.suffix.lower() == ".mat"):
        return _arrange(read_matlab(content), options)
    return _load_encoded(content, options)


def _arrange(contents: Contents, options: _Options) -> Source:
    return arrange(contents, options.sheet, options.variables, options.transpose)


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


def _load_archive(content: bytes, options: _Options) -> Source:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = archive.infolist()
        check_bytes(sum(member.file_size for member in members), " once unpacked")
        if any(member.filename.endswith(".npy") for member in members):
            return _arrange(read_numpy(content), options)
        if any(member.filename.startswith(("xl/", "content.xml")) for member in members):
            return read_workbook(content, options.sheet, options.transpose)
    except PrvizError:
        raise
    except (zipfile.BadZipFile, zlib.error, ExpatError, EOFError, OSError, RuntimeError, ValueError):
        raise PrvizError("It is damaged, cut short or encrypted: save it again.") from None
    raise PrvizError("It is an archive, not a table: unpack it and open the files inside.")


def _load_encoded(content: bytes, options: _Options) -> Source:
    import chardet

    chosen = options.encoding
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
    source = replace(_read_text(text, options), encoding=encoding)
    if chosen or text.isascii() or encoding.lower().startswith("utf"):
        return source
    return source.noting(
        f"Guessed the encoding {encoding}: choose another if names look wrong.", doubtful=True
    )


def _read_text(text: str, options: _Options) -> Source:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")
    checkpoint(0)
    if is_octave(text):
        return _arrange(read_octave(text), options)
    found = read_json(text, options.transpose)
    if isinstance(found, Contents):
        return _arrange(found, options)
    if found is None and (variables := listed_variables(text)):
        return _arrange(contents_of(variables), options)
    source = found or _read_lines(text, options)
    if options.transpose and not source.transposed:
        raise PrvizError("Its format has one sample in a row, so it cannot be transposed.")
    return source


def _read_lines(text: str, options: _Options) -> Source:
    check_size(text.count("\n") // 4)  # a quick refusal that leaves room for blank lines
    lines = text.split("\n")  # str.splitlines would also break at characters that belong in a cell
    if options.labels_only:
        return read_label_lines(lines)
    for fits, read in ((is_arff, read_arff), (is_orange, read_orange), (is_libsvm, read_libsvm)):
        if fits(lines):
            return read(lines)
    return read_delimited(lines, options.transpose)

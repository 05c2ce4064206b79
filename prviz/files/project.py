"""The .prviz project: versioned JSON. A file that a release wrote must open in every later one."""

import codecs
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from prviz.core.basics.errors import PrvizError
from prviz.core.basics.limits import MAX_CLASSES, MAX_FILE_BYTES
from prviz.core.basics.progress import batches
from prviz.core.data.samples import Samples
from prviz.core.evaluation.class_pairing import pair_classes
from prviz.core.evaluation.schemes import Scheme
from prviz.core.plane.view import View, centred_view
from prviz.document.document import LAYERS, Document, Layer, Mode
from prviz.document.method import Comparison, Method
from prviz.document.settings import Camera, Clustering, Part, Point, Section, TrueDistributions
from prviz.document.styles import ClassStyle
from prviz.document.truth_edits import truth_of
from prviz.files.atomic import write_atomically
from prviz.files.tables import Layout, Recipe, extract, extract_like, load_test_files

SUFFIX = ".prviz"
VERSION = 1
# A project may hold a training file and a test file.
_MAX_BYTES = 2 * MAX_FILE_BYTES


class Project(NamedTuple):
    """A document with how it was being looked at, which is saved but is not undone."""

    document: Document
    view: View | None = None
    tab: str | None = None


class _Header(msgspec.Struct):
    format: Literal["prviz"]
    version: Annotated[int, Meta(ge=1)]


class _Samples(Part, frozen=True):
    features: tuple[str, str]
    classes: tuple[Annotated[str, Meta(min_length=1)], ...]
    x: list[float]
    y: list[float]
    labels: list[Annotated[int, Meta(ge=-1, lt=MAX_CLASSES)]]


class _File(_Header, kw_only=True, forbid_unknown_fields=True):
    notes: str = ""
    tab: str | None = None
    view: tuple[float, float, float, float] | None = None
    mode: Mode = "classify"
    equal_axes: bool = True
    layers: tuple[Layer, ...]
    styles: tuple[ClassStyle, ...]
    method: Method = Method()
    comparison: Comparison = Comparison()
    scheme: Scheme = Scheme("training")
    probe: Point | None = None
    section: Section = Section()
    camera: Camera = Camera()
    truth: TrueDistributions | None = None
    clustering: Clustering = Clustering()
    columns: Layout | None = None
    samples: _Samples
    test: _Samples | None = None


_PLAIN_FIELDS = (
    *("notes", "mode", "equal_axes", "styles", "method", "comparison", "scheme"),
    *("probe", "section", "camera", "truth", "clustering"),
)


def is_project(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def save_project(path: Path, project: Project) -> None:
    document = project.document
    file = _File(
        format="prviz",
        version=VERSION,
        tab=project.tab,
        view=project.view,
        layers=tuple(layer for layer in LAYERS if layer in document.layers),
        columns=layout_of(document),
        samples=_stored(document.samples),
        test=None if document.test is None else _stored(document.test),
        **{name: getattr(document, name) for name in _PLAIN_FIELDS},
    )
    # A line for each key keeps the settings readable without a line for each number.
    lines = (b' "%b": %b' % (key.encode(), _encoded(getattr(file, key))) for key in file.__struct_fields__)
    write_atomically(path, b"{\n" + b",\n".join(lines) + b"\n}\n")


def open_project(path: Path) -> Project:
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise PrvizError(f"it is past the limit of {_MAX_BYTES // 10**6} MB for a project")
        content = path.read_bytes().removeprefix(codecs.BOM_UTF8)
        version = msgspec.json.decode(content, type=_Header).version
        if version > VERSION:
            raise PrvizError(
                f"a newer prviz saved it (format {version}; this one reads {VERSION}). Update prviz"
            )
        return _project(msgspec.json.decode(content, type=_File))
    except OSError as error:
        cause = error.strerror
    except PrvizError as error:
        cause = str(error).rstrip(".")
    except msgspec.ValidationError as error:
        cause = f"it is not a valid prviz project ({error}). Undo any edit made by hand"
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        cause = f"it is cut short, or is not JSON in UTF-8 ({error}). Use another copy"
    raise PrvizError(f"Cannot open {path}: {cause}.")


def layout_of(document: Document) -> Layout | None:
    return None if document.columns is None else msgspec.convert(document.columns, Layout)


def read_test_samples(paths: Sequence[Path], document: Document, encoding: str | None = None) -> Samples:
    """With the columns and the projection that the document's own samples were read with, and its classes."""
    if len(paths) == 1 and is_project(paths[0]):
        return pair_classes(open_project(paths[0]).document.samples, document.samples, by_order=False)
    source, layout = load_test_files(paths, encoding), layout_of(document)
    reading = extract(source, Recipe()) if layout is None else extract_like(source, layout)
    # With no column of labels, the training classes too came from files or variables.
    by_order = reading.named_by_origin and layout is not None and layout.label is None
    return pair_classes(reading.samples, document.samples, by_order=by_order)


def with_layout(document: Document, layout: Layout | None) -> Document:
    return document.but(columns=msgspec.to_builtins(layout))


def _encoded(value: object) -> bytes:
    """Neither a NumPy scalar nor half of a pasted emoji may stand between the user and a saved file."""
    try:
        return msgspec.json.encode(value, enc_hook=np.generic.item)
    except UnicodeEncodeError:
        plain = msgspec.to_builtins(value, enc_hook=np.generic.item, builtin_types=[msgspec.Raw])
        return json.dumps(plain, ensure_ascii=False, default=msgspec.json.decode).encode(errors="replace")


def _stored(samples: Samples) -> _Samples:
    return _Samples(samples.features, samples.classes, *map(_as_list, (*samples.points.T, samples.labels)))


def _as_list(values: NDArray[Any]) -> Any:
    """Encoded in parts, since a million numbers at once would hold up the window's thread."""
    parts = (msgspec.json.encode(values[rows].tolist())[1:-1] for rows in batches(len(values), 20_000))
    return msgspec.Raw(b"[%b]" % b",".join(parts))


def _restored(stored: _Samples) -> Samples:
    if len(stored.x) != len(stored.y):
        raise PrvizError(f"it has {len(stored.x):,} values of x but {len(stored.y):,} of y")
    points = np.column_stack([stored.x, stored.y]).astype(np.float64)
    return Samples(points, np.array(stored.labels, dtype=np.intp), stored.classes, stored.features)


def _project(file: _File) -> Project:
    document = Document(
        _restored(file.samples),
        layers=frozenset(file.layers),
        test=None if file.test is None else _restored(file.test),
        **{name: getattr(file, name) for name in _PLAIN_FIELDS},
    )
    count = len(document.classes)
    if len(file.styles) != count or (file.truth and len(file.truth.classes) != count):
        raise PrvizError(f"its styles and its truth need one entry for each of the {count} classes")
    for method in (file.method, *file.comparison.pinned):
        method.check(count)
    truth_of(document)
    view = None if file.view is None else View(*file.view)
    if view is not None and not np.allclose(centred_view(view.centre, view.span).span, view.span, 0.01, 0):
        raise PrvizError("its view is not x from, x to, y from, y to, each pair rising")
    return Project(with_layout(document, file.columns), view, file.tab)

import io
import itertools

import h5py
import numpy as np
import pytest
from scipy.io import savemat
from scipy.sparse import csc_array, issparse

from prviz.core.basics.checks import PrvizError
from prviz.files.tables import source

POINTS = np.arange(12).reshape(6, 2) * 1.25
CODES = np.array([1.0, 1, 1, 2, 2, 2])
NAMES = itertools.count()


def references(group, values):
    store = group.file.require_group("#refs#")
    return np.array([[put(store, str(next(NAMES)), value).ref] for value in values], dtype=h5py.ref_dtype)


def put(group, name, value):
    """As MATLAB lays it out. A list of dicts is a struct array, and another list a cell."""
    kind = "double"
    if isinstance(value, dict):
        node, kind = group.create_group(name), "struct"
        for key, inner in value.items():
            put(node, key, inner)
    elif isinstance(value, list) and isinstance(value[0], dict):
        node, kind = group.create_group(name), "struct"
        for key in value[0]:
            node[key] = references(group, [element[key] for element in value])
    elif isinstance(value, list):
        node, kind = group.create_dataset(name, data=references(group, value)), "cell"
    elif issparse(value):
        node = group.create_group(name)
        node["data"], node["ir"], node["jc"] = value.data, np.uint64(value.indices), np.uint64(value.indptr)
        node.attrs["MATLAB_sparse"] = np.uint64(value.shape[0])
    elif isinstance(value, str) and not value:
        node, kind = group.create_dataset(name, data=np.zeros(2, np.uint64)), "char"
        node.attrs["MATLAB_empty"] = np.uint8(1)
    else:
        array = np.asarray(value)
        if array.dtype.kind == "U":
            array, kind = (
                np.array([np.frombuffer(row.encode("utf-16-le"), "<u2") for row in array.flat]),
                "char",
            )
        elif array.dtype == bool:
            array, kind = array.astype(np.uint8), "logical"
        elif array.dtype == complex:
            array = array.view([("real", float), ("imag", float)])
        node = group.create_dataset(name, data=np.atleast_2d(array).T, compression="gzip")
    node.attrs["MATLAB_class"] = np.bytes_(kind)
    return node


def new_mat(change=lambda file: None, **variables):
    content = io.BytesIO()
    with h5py.File(content, "w", userblock_size=512) as file:
        for name, value in variables.items():
            put(file, name, value)
        change(file)
    return b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM" + content.getvalue()[128:]


ARRANGEMENTS = {
    "matrix and labels": ({"X": POINTS, "y": CODES}, "12"),
    "logicals": ({"X": POINTS.T, "y": CODES > 1}, "01"),
    "rows of characters": ({"X": POINTS, "y": np.array(["甲 "] * 3 + ["🙂"] * 3)}, "甲🙂"),
    "cell of names": ({"X": POINTS, "y": ["ab", "ab", "ab", "c", "c", "c"]}, ("ab", "c")),
    "cell of matrices": ({"w": [POINTS[:3], POINTS[3:]]}, ("w{1}", "w{2}")),
    "struct": ({"data": {"X": POINTS, "y": CODES, "note": "", "count": 6}}, "12"),
    "struct array": ({"w": [{"name": "a", "data": POINTS[:3]}, {"name": "b", "data": POINTS[3:]}]}, "ab"),
    "sparse": ({"X": csc_array(POINTS), "y": csc_array(CODES[:, None])}, "12"),
    "complex": ({"z": POINTS @ [1, 1j], "y": CODES}, "12"),
}


@pytest.mark.parametrize("name", ARRANGEMENTS)
def test_arrangements_of_variables(read, name):
    variables, classes = ARRANGEMENTS[name]
    samples = read(new_mat(**variables)).samples
    assert samples.points.tolist() == POINTS.tolist()
    assert (samples.classes, samples.labels.tolist()) == (tuple(classes), [0, 0, 0, 1, 1, 1])


def test_it_reads_as_the_older_format_does(read):
    rng, older = np.random.default_rng(0), io.BytesIO()
    variables = {"Xtest": rng.normal(size=(4, 9)), "Xtrain": rng.normal(size=(4, 6)), "ytrain": CODES}
    savemat(older, variables)
    old, new = (read(content, features="all").samples for content in (older.getvalue(), new_mat(**variables)))
    assert (new, new.notes) == (old, old.notes)


def test_an_object_is_named(read, notes):
    def as_object(file):
        file["y"].attrs.update(MATLAB_class=np.bytes_("categorical"), MATLAB_object_decode=3)

    reading = read(new_mat(as_object, X=POINTS, y=CODES))
    assert not reading.samples.classes
    assert "Left out “y”, which is of the type “categorical”" in notes(reading)


@pytest.mark.parametrize("kind", ["link", "soft link", "storage", "virtual"])
def test_no_other_file_is_read(read, write, kind):
    other, raw = str(write(new_mat(X=POINTS), "other.mat")), str(write(POINTS.tobytes(), "other.bin"))

    def link(file):
        if kind == "link":
            file["X"] = h5py.ExternalLink(other, "/X")
        elif kind == "soft link":
            file["#refs#"], file["X"] = h5py.ExternalLink(other, "/"), h5py.SoftLink("/#refs#/X")
        elif kind == "storage":
            file.create_dataset("X", (2, 6), float, external=[(raw, 0, POINTS.nbytes)])
        else:
            layout = h5py.VirtualLayout((2, 6), float)
            layout[:] = h5py.VirtualSource(other, "X", (2, 6))
            file.create_virtual_dataset("X", layout)

    with pytest.raises(PrvizError, match="link to data that is kept elsewhere"):
        read(new_mat(link))


def test_the_size_limit_holds_once_unpacked(read, monkeypatch):
    monkeypatch.setattr(source, "MAX_FILE_BYTES", 1_000_000)

    def repeat(file):
        file["c"] = np.array([[file["X"].ref]] * 2, dtype=h5py.ref_dtype)

    for content in (new_mat(X=np.zeros((70_000, 2))), new_mat(repeat, X=np.zeros((30_000, 2)))):
        with pytest.raises(PrvizError, match="1 MB once unpacked"):
            read(content)


def test_damaged_files(read):
    def loop(file):
        file["s/self"] = file["s"]

    def stray(file):
        file["X/ir"][0] = 10**6

    whole = new_mat(X=POINTS)
    for content in (whole[:-200], new_mat(loop, s={"X": POINTS}), new_mat(stray, X=csc_array(POINTS))):
        with pytest.raises(PrvizError, match="It is damaged"):
            read(content)

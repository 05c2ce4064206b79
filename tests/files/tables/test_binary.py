import io
import zipfile

import numpy as np
import openpyxl
import pytest
from scipy.io import savemat

from prviz.core.basics.checks import PrvizError
from prviz.core.evaluation.schemes import Use
from prviz.files.tables import load_files, source
from prviz.files.tables.guessing.variables import named_uses
from prviz.files.tables.loading import load_test_files

POINTS = np.arange(12).reshape(6, 2) * 1.25
CODES = np.array([1, 1, 1, 2, 2, 2])
WORDS = list("aaabbb")


def saved(save, *arguments, **variables):
    file = io.BytesIO()
    save(file, *arguments, **variables)
    return file.getvalue()


def mat(**variables):
    return saved(savemat, variables, do_compression=True)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        for row in cells:
            sheet.append(row)
    return saved(book.save)


ARRANGEMENTS = {
    "matrix and labels": (mat(X=POINTS, y=CODES * 1.0, mean=[1, 2]), "12"),
    "one-hot targets": (mat(inputs=POINTS.T, targets=np.eye(2)[CODES - 1].T), "12"),
    "beside an index": (mat(X=POINTS, Xi=np.arange(6), y=CODES), "12"),
    "turned": (mat(X=POINTS.T, y=CODES), "12"),
    "labels inside": (mat(data=np.c_[POINTS, CODES].T), "12"),
    "one class each": (mat(a=POINTS[:3], b=POINTS[3:].T, covariance=np.eye(2)), "ab"),
    "cell of names": (mat(X=POINTS, names=np.array(WORDS, dtype=object)), "ab"),
    "struct": (mat(data={"X": POINTS, "y": CODES}), "12"),
    "vectors": (mat(u=POINTS[:, 0], v=POINTS[:, 1], c=CODES), "12"),
    "with a test set": (mat(Xtest=-POINTS, ytest=CODES + 5, X=POINTS, y=CODES), "12"),
    "beside their parameters": (
        mat(a=POINTS[:3], b=POINTS[3:], mu=[0, 0], S=np.eye(2), L=[[0, 1], [5, 0]]),
        "ab",
    ),
    "a class called center": (mat(center=POINTS[:3], ring=POINTS[3:]), ("center", "ring")),
    "classes split for testing": (
        mat(atrain=POINTS[:3], btrain=POINTS[3:], classatest=-POINTS, classbtest=-POINTS),
        ("atrain", "btrain"),
    ),
    "names that only look like a test set": (mat(fastest=POINTS[:3], oval=POINTS[3:]), ("fastest", "oval")),
    "beside another vector": (mat(data=POINTS, labels=CODES, date=[7, 7, 8, 8, 9, 9]), "12"),
    "with a larger test set": (mat(Xte=np.ones((9, 2)), yte=np.ones(9), Xtr=POINTS, ytr=CODES), "12"),
    "augmented": (mat(a=np.c_[np.ones(3), POINTS[:3]], b=np.c_[np.ones(3), POINTS[3:]]), "ab"),
    "npy": (saved(np.save, np.c_[POINTS, CODES]), "12"),
    "npz": (saved(np.savez, X=POINTS, y=WORDS), "ab"),
    "records": (saved(np.save, np.rec.fromarrays([*POINTS.T, WORDS], names="u,v,c")), "ab"),
}


@pytest.mark.parametrize("name", ARRANGEMENTS)
def test_arrangements_of_variables(read, name):
    content, classes = ARRANGEMENTS[name]
    samples = read(content).samples
    assert samples.points.tolist() == POINTS.tolist()
    assert (samples.classes, samples.labels.tolist()) == (tuple(classes), [0, 0, 0, 1, 1, 1])


def test_a_variable_can_be_chosen(write, read):
    content = mat(a=POINTS[:3], b=POINTS[3:])
    assert load_files([write(content)]).sheets == ("one class each: a, b", "a", "b")
    assert read(content, sheet="b").samples.points.tolist() == POINTS[3:].tolist()
    with pytest.raises(PrvizError, match="no variable “c”"):
        read(content, sheet="c")


def test_pickles_are_refused(read):
    with pytest.raises(PrvizError, match="pickled"):
        read(saved(np.save, POINTS.astype(object)))


def test_the_first_usable_sheet_is_read(read, rows, notes):
    cells = [[], [], [None, "u", "v", "kind"], [None, 1.234, 2, 1], [None, "2,5", 3.5, 2], [None, None, 4, 1]]
    content = workbook(Empty=[], About=[["Leaves"]], Data=cells, More=[[7.5, 8.5]])
    reading = read(content)
    assert rows(reading) == [(1.234, 2, "1"), (2.5, 3.5, "2")]
    assert "sheet “Data”" in notes(reading)
    assert "row 6 (no value for “u”)" in notes(reading)
    assert rows(read(content, sheet="More")) == [(7.5, 8.5, None)]


def test_a_stray_far_cell_is_refused(read):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["ZZ50000"] = 1
    with pytest.raises(PrvizError, match="ZZ50000"):
        read(saved(book.save))


@pytest.mark.parametrize(
    "content", [mat(X=POINTS), saved(np.save, POINTS), workbook(A=[[1, 2]])], ids=["mat", "npy", "xlsx"]
)
def test_files_cut_short(read, content):
    with pytest.raises(PrvizError, match="cut short"):
        read(content[:-20])


def test_other_archives(read):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("table.csv", "1,2")
    with pytest.raises(PrvizError, match="unpack it"):
        read(file.getvalue())


@pytest.mark.parametrize("pack", [mat, lambda **arrays: saved(np.savez_compressed, **arrays)])
def test_the_size_limit_holds_once_unpacked(read, monkeypatch, pack):
    monkeypatch.setattr(source, "MAX_FILE_BYTES", 1_000_000)
    with pytest.raises(PrvizError, match="1 MB once unpacked"):
        read(pack(X=np.zeros((70_000, 2))))


def test_a_class_of_two_samples_is_no_covariance(read):
    assert read(mat(w1=POINTS[:4], w2=POINTS[4:])).samples.points.tolist() == POINTS.tolist()


def test_centres_are_no_class(read):
    assert read(mat(a=POINTS, b=-POINTS, means=POINTS[:3])).samples.classes == ("a", "b")


def test_a_text_file_has_no_sheet(read):
    with pytest.raises(PrvizError, match="no sheets"):
        read("1,2,a", sheet="2")


@pytest.mark.parametrize(
    ("names", "purpose"),
    [
        ("test Xtest y_te Xte TestData", Use.TEST),
        ("Xval dataVal X_valid validation X_eval", Use.VALIDATION),
        ("fastest date oval valid invalid values temperature Xtr", Use.TRAINING),
    ],
)
def test_what_a_name_says(names, purpose):
    assert set(named_uses(names.split()).values()) == {purpose}


def test_names_beside_a_training_set():
    assert list(named_uses(["iristrain", "valid", "iristest"]).values()) == list(Use)


def test_the_test_set_keeps_its_own_labels_beside_a_validation_set(write):
    path = write(mat(X=POINTS, y=CODES, Xval=POINTS + 1, yval=CODES + 2, Xtest=-POINTS, ytest=CODES + 4))
    assert load_test_files([path]).sheet == "Xtest with labels ytest"
    sheets = load_files([path]).sheets
    assert next(sheet for sheet in sheets if sheet.startswith("Xval")) == "Xval with labels yval"


@pytest.mark.parametrize(("name", "read"), [("Test set", "Test set"), ("t-test", "a"), ("Test notes", "a")])
def test_only_a_sheet_of_test_samples_replaces_the_first(write, name, read):
    path = write(workbook(a=POINTS.tolist(), **{name: POINTS.tolist()}))
    assert load_test_files([path]).sheet == read

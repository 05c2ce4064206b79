import io

import numpy as np
import pytest
from scipy.io import savemat

from prviz.files.tables import Recipe, extract, load_test_files

POINTS = np.arange(16).reshape(8, 2) * 1.25
FIRST, SECOND = POINTS[:5], POINTS[5:]
CODES = np.array([1, 1, 1, 1, 1, 2, 2, 2])


def mat(**variables):
    file = io.BytesIO()
    savemat(file, variables)
    return file.getvalue()


def cell(*items):
    array = np.empty(len(items), dtype=object)
    for position, item in enumerate(items):
        array[position] = item
    return array


def struct_array(**fields):
    return np.rec.fromarrays([cell(*values) for values in fields.values()], names=list(fields))


def expected(names, points=POINTS):
    return [(x, y, name) for (x, y), name in zip(points.tolist(), names, strict=True)]


STRUCT_ARRAYS = {
    "named": (struct_array(data=[FIRST, SECOND], name=["b", "a"]), "ba"),
    "unnamed": (struct_array(data=[FIRST, SECOND], colour=["r", "g"]), ["w(1)", "w(2)"]),
    "the same name twice": (struct_array(data=[FIRST, SECOND], name=["a", "a"]), ["w(1)", "w(2)"]),
    "numbered": (struct_array(data=[FIRST, SECOND], label=[-1.0, 1.0]), ["-1", "1"]),
    "turned": (struct_array(data=[FIRST.T, SECOND.T], name="ab"), "ab"),
    "with constant labels": (struct_array(X=[FIRST, SECOND], y=[CODES[:5], CODES[5:]]), "12"),
    "with parameters": (
        struct_array(cov=[np.eye(2)] * 2, mu=[[0.5, 1]] * 2, data=[FIRST, SECOND], name="ab"),
        "ab",
    ),
    "with a test set": (struct_array(test=[-POINTS, -POINTS], train=[FIRST, SECOND], name="ab"), "ab"),
    "of vectors": (
        struct_array(x=[FIRST[:, 0], SECOND[:, 0]], y=[FIRST[:, 1], SECOND[:, 1]], name="ab"),
        "ab",
    ),
    "a sample each": (struct_array(u=POINTS[:, 0], v=POINTS[:, 1], kind="aaaaabbb"), "ab"),
    "a feature vector each": (struct_array(features=POINTS, label=CODES), "12"),
}


@pytest.mark.parametrize("layout", STRUCT_ARRAYS)
def test_struct_arrays(read, rows, layout):
    array, (first, second) = STRUCT_ARRAYS[layout]
    assert rows(read(mat(w=array))) == expected([first] * 5 + [second] * 3)


@pytest.mark.parametrize("count", [0, 1, 2])
def test_an_element_with_few_samples_is_still_a_class(read, rows, count):
    array = struct_array(data=[POINTS[:count], POINTS[count:]], name="ab")
    assert rows(read(mat(w=array))) == expected("a" * count + "b" * (8 - count))


def test_elements_for_training_and_testing_are_no_classes(read, rows):
    array = struct_array(data=[FIRST, SECOND], name=["train", "test"])
    assert rows(read(mat(w=array))) == expected([None] * 5, FIRST)


def test_an_element_with_labels_of_its_own_is_no_class(read, rows):
    assert rows(read(mat(w=struct_array(X=[POINTS, -POINTS], y=[CODES, CODES + 5])))) == expected("11111222")


@pytest.mark.parametrize("empty", ["", np.empty((0, 0))])
@pytest.mark.parametrize("names", ["ab", (1.0, 2.0)])
def test_an_empty_label_is_one_unlabelled_sample(read, empty, names):
    labels = [empty, *[names[0]] * 4, *[names[1]] * 3]
    for content in (mat(X=POINTS, y=cell(*labels)), mat(s=struct_array(X=POINTS, y=labels))):
        assert read(content).samples.labels.tolist() == [-1, 0, 0, 0, 0, 1, 1, 1]


@pytest.mark.parametrize(
    ("other", "own", "labels"),
    [("X", "Xval", "yval"), ("Xtrain", "X_test", "labels_test"), ("X1", "X2", "y2"), ("A", "B", "labelsB")],
)
def test_labels_stay_with_the_matrix_they_are_named_for(read, rows, other, own, labels):
    content = mat(**{other: -POINTS, own: POINTS, labels: CODES})
    assert rows(read(content)) == expected("11111222")
    assert rows(read(content, sheet=f"{other} with labels {labels}")) == expected("11111222", -POINTS)


def test_a_test_set_does_not_borrow_the_training_labels(write, rows):
    source = load_test_files([write(mat(X=POINTS, y=CODES, Xtest=-POINTS))])
    assert rows(extract(source, Recipe())) == expected([None] * 8, -POINTS)


def test_vectors_do_not_borrow_the_labels_of_the_test_set(read, rows):
    u, v = POINTS.T
    assert rows(read(mat(x=u, y=v, xtest=-u, ytest=-v, labeltest=CODES))) == expected([None] * 8)

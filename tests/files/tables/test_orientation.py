import io

import numpy as np
import pytest
from scipy.io import savemat

from prviz.core.basics.checks import PrvizError
from prviz.files.tables import VariableRole, extract_like, load_files, load_text

TURNED = "Leaves\nclass,a,b,a\nlength,1.5,2.5,3.5\nwidth,4,5,6.5\n"


def matrix(rows, columns):
    return np.random.default_rng([rows, columns]).normal(size=(rows, columns))


def labelled(points):
    return np.c_[points, np.arange(len(points)) % 2]


def mat(**variables):
    file = io.BytesIO()
    savemat(file, variables)
    return file.getvalue()


@pytest.mark.parametrize(
    ("variables", "shape"),
    [
        ({"X": matrix(4, 150)}, (150, 4)),
        ({"X": matrix(60, 1000)}, (60, 1000)),
        ({"X": labelled(matrix(6, 12))}, (6, 12)),
        ({"X": labelled(matrix(100, 30)).T}, (100, 30)),
        ({"X": matrix(30, 100), "y": np.arange(100) % 2}, (100, 30)),
        ({"a": matrix(30, 100), "b": matrix(25, 100)}, (55, 100)),
        ({"a": matrix(30, 100), "b": matrix(30, 80)}, (180, 30)),
        ({"a": matrix(1, 10), "b": matrix(1, 8)}, (18, 1)),
        ({"x": matrix(1, 10), "y": np.arange(10) % 2}, (10, 1)),
        ({"x": matrix(10, 1)}, (10, 1)),
    ],
)
def test_which_way_round_a_matrix_is(read, variables, shape):
    assert read(mat(**variables), features="all").samples.points.shape == shape


def test_the_choice_wins(read):
    wide, tall = matrix(4, 9), matrix(9, 4)
    assert read(mat(X=wide), features="all", transpose=False).samples.points.tolist() == wide.tolist()
    assert read(mat(X=tall), features="all", transpose=True).samples.points.tolist() == tall.T.tolist()
    with pytest.raises(PrvizError, match="--transpose no"):
        read(mat(X=wide), label="9")
    assert read("1.5 " * 30 + "\n" + "2.5 " * 30, features="all", transpose=False).samples.points.shape == (
        2,
        30,
    )


def test_transposed_text_keeps_its_names_and_labels(read, rows, notes):
    reading = read(TURNED, transpose=True)
    assert rows(reading) == [(1.5, 4, "a"), (2.5, 5, "b"), (3.5, 6.5, "a")]
    assert reading.samples.features == ("length", "width")
    assert "Ignored line 1" in notes(reading)


@pytest.mark.parametrize(
    ("text", "cause"), [("1 2 3\n4 5 6\n7 8", "line 3 has 2 cells"), ("1 1:2\n2 1:3", "cannot be transposed")]
)
def test_what_cannot_be_transposed(read, text, cause):
    with pytest.raises(PrvizError, match=cause):
        read(text, transpose=True)


@pytest.mark.parametrize("text", ["class,b,a\nlength,7,8\nwidth,9,1", "length,width,class\n7,9,b\n8,1,a"])
def test_a_test_file_is_transposed_alike_if_it_needs_to_be(read, rows, text):
    layout = read(TURNED, transpose=True).layout
    assert rows(extract_like(load_text(text), layout)) == [(7, 9, "b"), (8, 1, "a")]


def test_a_few_test_samples_of_many_features_are_not_transposed(read, write):
    layout = read(mat(X=matrix(50, 30)), features="all").layout
    test = extract_like(load_files([write(mat(X=matrix(3, 30)), "test")]), layout)
    assert test.samples.points.tolist() == matrix(3, 30).tolist()


def test_variables_for_training_and_testing(read):
    content = mat(a=matrix(5, 2), b=matrix(6, 2), c=matrix(2, 7))
    roles = {"a": VariableRole("class"), "b": VariableRole("class"), "c": VariableRole("test", "b")}
    reading = read(content, variables=roles)
    assert reading.samples.counts.tolist() == [5, 6]
    assert (reading.test.points.tolist(), reading.test.counts.tolist()) == (matrix(2, 7).T.tolist(), [0, 7])
    with pytest.raises(PrvizError, match="“a” is 5×2, “b” is 6×2"):
        read(content, variables=dict.fromkeys("ab", VariableRole("features")))

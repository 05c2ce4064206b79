import io

import numpy as np
import pytest
from scipy.io import savemat
from scipy.sparse import csc_array

from prviz.core.basics.checks import PrvizError

POINTS = np.arange(12).reshape(6, 2) * 1.25
CODES = np.array([1, 1, 1, 2, 2, 2])


def mat(**variables):
    file = io.BytesIO()
    savemat(file, variables)
    return file.getvalue()


def test_sparse_samples_keep_their_labels(read):
    samples = read(
        mat(xtrain=csc_array(POINTS), ytrain=CODES, xtest=csc_array(-POINTS), ytest=3 - CODES)
    ).samples
    assert (samples.points.tolist(), samples.labels.tolist()) == (POINTS.tolist(), [0, 0, 0, 1, 1, 1])


@pytest.mark.parametrize("turn", [np.asarray, np.transpose])
def test_each_complex_value_is_two_features(read, notes, turn):
    values = POINTS + 1j * (POINTS + 0.5)
    reading = read(mat(X=turn(values), y=CODES), features="all")
    assert reading.samples.points.tolist() == values.view(float).tolist()
    assert "real and imaginary parts of “X”" in notes(reading)


def test_complex_vectors_are_classes_in_the_plane(read):
    samples = read(mat(a=POINTS[:3] @ [1, 1j], b=POINTS[3:] @ [1, 1j])).samples
    assert (samples.points.tolist(), samples.classes) == (POINTS.tolist(), ("a", "b"))


def test_a_real_column_of_a_complex_matrix_can_be_the_label(read):
    samples = read(mat(data=np.c_[POINTS @ [1, 1j], CODES])).samples
    assert (samples.points.tolist(), samples.classes) == (POINTS.tolist(), ("1", "2"))


@pytest.mark.parametrize(
    ("unread", "why"),
    [(np.ones((6, 2, 2)), "has 3 dimensions"), (csc_array((10**5, 1000)), "is past the limit of 50,000,000")],
)
def test_labels_are_never_read_in_place_of_their_samples(read, notes, unread, why):
    with pytest.raises(PrvizError, match=f"“xtrain” {why}"):
        read(mat(xtrain=unread, ytrain=CODES, ytest=CODES))
    assert f"Left out “more”, which {why}" in notes(read(mat(X=POINTS, y=CODES, more=unread)))

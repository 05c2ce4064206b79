import json

import numpy as np
import pytest
from scipy.io import savemat

LOW = np.array([(0, 0.5), (1, 0), (0.5, 1.5), (1.5, 1)])
HIGH = LOW + 10


@pytest.fixture(autouse=True)
def files(folder):
    for name in ("c1_train", "c1_test", "z_train", "a_test"):
        np.savetxt(f"{name}.txt", LOW)
    for name in ("c2_train", "c2_test", "b_train"):
        np.savetxt(f"{name}.txt", HIGH)
    (folder / "coded.csv").write_text("0.5,0.5,1\n10.5,10.5,2\n")
    (folder / "blocks.txt").write_text("Class 3\n0.5 0.5\nClass 4\n10.5 10.5\n")
    savemat("both.mat", {"atrain": LOW, "btrain": HIGH, "atest": LOW, "btest": HIGH})


def report(prviz, line):
    result = json.loads(prviz(f"report {line} --json").out)
    return result["test"]["confusion"], " ".join(result["notes"])


@pytest.mark.parametrize(
    ("line", "pairs"),
    [
        (
            "c1_train.txt c2_train.txt --test c1_test.txt c2_test.txt",
            "c1_test as c1_train, c2_test as c2_train",
        ),
        (
            "c2_train.txt c1_train.txt --test c2_test.txt c1_test.txt",
            "c2_test as c2_train, c1_test as c1_train",
        ),
        ("both.mat --test both.mat", "atest as atrain, btest as btrain"),
    ],
)
def test_files_and_variables_are_matched_in_the_order_given(prviz, line, pairs):
    confusion, notes = report(prviz, line)
    assert confusion == [[4, 0], [0, 4]]
    assert f"in the order given: {pairs}." in notes
    assert "other pairs" not in notes


def test_an_order_that_the_names_belie_is_followed_with_a_warning(prviz):
    confusion, notes = report(prviz, "z_train.txt b_train.txt --test a_test.txt c2_test.txt")
    assert confusion == [[4, 0], [0, 4]]
    assert "Their names suggest other pairs" in notes


def test_a_partial_match_goes_by_name(prviz):
    confusion, notes = report(prviz, "c1_train.txt c2_train.txt --test c2_train.txt c1_test.txt")
    assert confusion == [[0, 0, 0], [0, 4, 0], [4, 0, 0]]
    assert "No training class is called c1_test" in notes


@pytest.mark.parametrize(
    ("line", "remedy"),
    [
        (
            "c1_train.txt c2_train.txt --test c1_test.txt c2_test.txt a_test.txt",
            "each of the 2 training classes",
        ),
        ("c1_train.txt c2_train.txt --test coded.csv", "the same names"),
        ("c1_train.txt c2_train.txt --test blocks.txt", "the same names"),
        ("train.csv --test coded.csv", "the same names"),
        ("train.csv --test c1_test.txt c2_test.txt", "the same names"),
    ],
)
def test_other_test_files_with_no_class_in_common_are_refused(prviz, line, remedy):
    status, out, err = prviz(f"report {line}")
    assert (status, out) == (2, "")
    assert "no class in common" in err
    assert remedy in err

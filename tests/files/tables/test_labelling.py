import io

import numpy as np
import pytest

from prviz.core.basics.checks import PrvizError
from prviz.files.tables import Recipe, extract_like, load_text, read_tables

POINTS = "1.5 2 1\n2.5 1 1\n0.5 4 2\n3.5 3 2\n"


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


LABEL_FILES = {
    "numbers": ("-1\n+1\n1.0\n-1\n", ("-1", "1")),
    "words": ("class 1\nclass 2\nclass 2\nclass 1", ("class 1", "class 2")),
    "a heading": ("kind\na\nb\nb\na", ("a", "b")),
    "a comment with one quotation mark": ('% 5" nails\na\nb\nb\na', ("a", "b")),
    "one row": ("a b b a\n", ("a", "b")),
    "a list": ("['a', 'b', 'b', 'a']", ("a", "b")),
    "pandas": (",kind\n0,a\n1,b\n2,b\n3,a", ("a", "b")),
    "one-hot": ("1 0\n0 1\n0 1\n1 0", ("1", "2")),
    "array of numbers": (npy([[3], [4], [4], [3]]), ("3", "4")),
    "array of words": (npy(list("abba")), ("a", "b")),
}


@pytest.mark.parametrize("kind", LABEL_FILES)
def test_labels_from_a_file(read, write, kind):
    content, classes = LABEL_FILES[kind]
    samples = read(POINTS, labels=write(content, "y"), features="all").samples
    assert (samples.classes, samples.labels.tolist()) == (classes, [0, 1, 1, 0])
    assert samples.points.shape == (4, 3)


def test_a_skipped_row_takes_its_label_with_it(read, write, rows):
    reading = read("1.5,2\n?,1\n0.5,4", labels=write("a\nb\nc", "y"))
    assert rows(reading) == [(1.5, 2, "a"), (0.5, 4, "c")]


@pytest.mark.parametrize(
    ("table", "labels", "cause"),
    [
        (POINTS, "a\nb", "2 labels, but table.csv has 4 rows"),
        (POINTS, "a\nb\na\nb\na", "5 labels"),
        ("1.5 2\n2.5 1\n0.5 4\n3.5 3", "label\na\nb\na", "3 labels"),
        ("1.5 2\n2.5\n0.5 4\n3.5 3", "a\nb\nb\nb", "line 2 is no sample"),
        ("id,u,v\n1,1.5,2\n2,2.5,1", "id,kind\n2,a\n1,b", "differ in “id” at line 2"),
        (POINTS, "5,1\n2,0\n7,1\n5,0", "could be the label"),
    ],
)
def test_labels_that_cannot_go_row_for_row(read, write, table, labels, cause):
    with pytest.raises(PrvizError, match=cause):
        read(table, labels=write(labels, "y"))


def test_labels_come_from_one_place(read, write):
    with pytest.raises(PrvizError, match="both from “column 3”"):
        read(POINTS, labels=write("a b b a", "y"), label="3")


def test_labels_show_which_way_round_a_matrix_is(read, write):
    matrix = np.arange(120).reshape(4, 30) / 8
    samples = read(npy(matrix), labels=write("a b b a", "y"), features="all").samples
    assert samples.points.tolist() == matrix.tolist()


def test_a_test_file_has_its_labels_apart_too(read, write, rows):
    layout = read(POINTS, labels=write("a b b a", "y")).layout
    assert extract_like(load_text(POINTS), layout).samples.classes == ()
    reading = extract_like(load_text(POINTS), layout, write("b b b a", "y2"))
    assert rows(reading) == [(1.5, 2, "b"), (2.5, 1, "b"), (0.5, 4, "b"), (3.5, 3, "a")]


def test_blocks_of_rows(read):
    assert read(POINTS, blocks=(1, 3)).samples.labels.tolist() == [0, 1, 1, 1]
    with pytest.raises(PrvizError, match="add up to 5 rows"):
        read(POINTS, blocks=(2, 3))


PANDAS = "0,1\n" + "".join(f"{row}.12345,{row}.54321\n" for row in range(6))


@pytest.mark.parametrize(
    "labels", ["0\n1\n1\n0\n0\n1\n0", "0\nb\nb\na\na\nb\na", ",0\n0,1\n1,1\n2,0\n3,0\n4,1\n5,0"]
)
def test_the_heading_that_pandas_gives_a_nameless_column(read, write, labels):
    assert read(PANDAS, labels=write(labels, "y")).samples.labels.tolist() == [1, 1, 0, 0, 1, 0]


def test_a_spare_0_is_no_heading_beside_a_table_without_one(read, write):
    with pytest.raises(PrvizError, match="5 labels"):
        read(POINTS, labels=write("0\n1\n1\n0\n1", "y"))


@pytest.mark.parametrize("step", [1, -1])
def test_labels_that_are_given_as_a_second_table(write, step):
    paths = [write(PANDAS, "x.csv"), write("0\n1\n1\n0\n0\n1\n0", "y.csv")]
    with pytest.raises(PrvizError, match=r"If y\.csv holds the labels of x\.csv, give it with --labels"):
        read_tables(paths[::step], Recipe())

import pytest

from prviz.core.basics.checks import PrvizError
from prviz.files.tables import Recipe, extract, load_files, load_text

POINTS = [[1.5, 2], [0, -4], [5, 6.25], [7, 8], [9, 1], [2, 3]]
ROWS = "1.5 2\n0 -4\n5 6.25\n7 8\n9 1\n2 3\n"
ONE_LINE = ROWS.replace("\n", "; ")
LABELS = "1\n1\n1\n2\n2\n2\n"


def block(name, kind, body="", **sizes):
    lines = "".join(f"# {key}: {value}\n" for key, value in sizes.items())
    return f"# name: {name}\n# type: {kind}\n{lines}{body}\n\n"


def matrix(name, rows, kind="matrix"):
    return block(name, kind, rows, rows=rows.count("\n"), columns=len(rows.split("\n")[0].split()))


def text(value, name="<cell-element>"):
    return block(name, "sq_string", f"{value}\n", elements=1, length=len(value))


def cell(name, *items):
    return block(name, "cell", "".join(items), rows=1, columns=len(items))


X, Y = matrix("X", ROWS), matrix("y", LABELS)
HALVES = [matrix("<cell-element>", rows) for rows in (ROWS[:18], ROWS[18:])]
ENTRIES = "".join(f"{i + 1} {j + 1} {POINTS[i][j]}\n" for j in (0, 1) for i in range(6) if POINTS[i][j])
OCTAVE = {
    "matrix and labels": (X + Y, "12"),
    "among other things": (
        block("f", "function handle", "@<anonymous>\n@(x) x + 1\n")
        + block("n", "scalar", "6\n")
        + block("k", "double_range", "# base, limit, increment\n1 3 1\n")
        + matrix("none", "")
        + matrix("X", ROWS, "global matrix")
        + Y,
        "12",
    ),
    "one-hot integers": (
        X + block("y", "int32 matrix", " 2 6\n" + "1\n0\n" * 3 + "0\n1\n" * 3, ndims=2),
        "12",
    ),
    "characters": (
        X + block("y", "string", "# length: 2\na \n" * 3 + "# length: 2\nbc\n" * 3, elements=6),
        ("a", "bc"),
    ),
    "cell of names": (X + cell("y", *map(text, "aaabbb")), "ab"),
    "struct": (block("s", "scalar struct", f" 1 1\n# length: 2\n{X}{Y}", ndims=2), "12"),
    "struct array": (
        block("w", "struct", " 1 2\n# length: 2\n", ndims=2)
        + cell("name", *map(text, "ab"))
        + cell("d", *HALVES),
        "ab",
    ),
    "sparse": (block("X", "sparse matrix", ENTRIES, nnz=11, rows=6, columns=2) + Y, "12"),
    "complex": (matrix("z", "".join(f"({u},{v})\n" for u, v in POINTS), "complex matrix") + Y, "12"),
}
LISTINGS = {
    "continued lines": (
        "a1 = [1.5 2;...\n 0 -4;...\n 5 6.25];\n\na2 = [7 8;...\n 9 1;...\n 2 3];",
        ("a1", "a2"),
    ),
    "script": (
        f"clear; % it's set 1\nX = [{ONE_LINE}]; y = [1 1 1 ... more\n 2 2 2]';\n"
        "n = 6;\nmu = [3, 4];\nplot(X(:,1))",
        "12",
    ),
    "samples as columns": ("a = [1.5 0 5; 2 -4 6.25]\nb = [7 9 2; 8 1 3]'", "ab"),
    "cell of names": (f"X = [\n{ROWS}];\ny = {{'a 1','a 1','a 1','b%','b%','b%'}};", ("a 1", "b%")),
    "bare labels": ("D = [1.5 2 A; 0 -4 A; 5 6.25 A; 7 8 B; 9 1 B; 2 3 B];", "AB"),
    "shown": (f"X =\n\n{ROWS}\n>> y\n\ny =\n\n 1 1 1 2 2 2\n\n>> ", "12"),
    "shown with a factor": (
        "a =\n  1.0e+03 *\n\n 0.0015 0.002\n 0 -0.004\n 0.005 0.00625\n\nb =\n 7 8\n 9 1\n 2 3",
        "ab",
    ),
    "numpy": (f"import numpy as np\nX = np.array({POINTS}, dtype=float)\ny = [1, 1, 1, 2,\n     2, 2]", "12"),
    "tuples": ("a = [(1.5, 2), (0, -4),\n (5, 6.25)]  # first\nb = [(7, 8), (9, 1), (2, 3)]", "ab"),
}


@pytest.mark.parametrize("name", [*OCTAVE, *(f"listing: {name}" for name in LISTINGS)])
def test_arrangements_of_variables(read, name):
    content, classes = OCTAVE.get(name) or LISTINGS[name.removeprefix("listing: ")]
    samples = read(f"# Created by Octave 8.4.0\n{content}" if name in OCTAVE else content).samples
    assert samples.points.tolist() == POINTS
    assert (samples.classes, samples.labels.tolist()) == (tuple(classes), [0, 0, 0, 1, 1, 1])


@pytest.mark.parametrize("labels", [Y, "y = [1 1 1 2 2 2];"])
def test_labels_in_a_file_of_their_own(read, write, labels):
    assert read(X, labels=write(labels, "y.mat")).samples.counts.tolist() == [3, 3]


def test_words_beside_a_table_may_be_its_labels(write):
    with pytest.raises(PrvizError, match="use --labels"):
        load_files([write(X, "X.mat"), write("a\nb\n" * 3, "y.txt")])


def test_a_listing_can_be_pasted():
    samples = extract(load_text(LISTINGS["continued lines"][0]), Recipe()).samples
    assert (samples.points.tolist(), samples.classes) == (POINTS, ("a1", "a2"))


@pytest.mark.parametrize("value", ["[ones(3,1); 2*ones(3,1)]", "[1 1 1 2 2 2] - 1", "[a; b]"])
def test_what_is_computed_is_named_and_not_misread(read, notes, value):
    reading = read(f"X = [{ONE_LINE}];\ny = {value};")
    assert (reading.samples.points.tolist(), reading.samples.classes) == (POINTS, ())
    assert "Left out “y”, which is computed" in notes(reading)


def test_a_table_under_a_line_of_parameters_stays_a_table(read):
    assert read(f"mu = [3 4]\nu v\n{ROWS}").samples.points.tolist() == POINTS
    assert len(read("mu = [3 4]\n" + "1.5\n" * 8).samples) == 8


def test_no_row_is_lost_below_a_gap(read):
    assert read(f"X =\n{ROWS * 3}? 1\n{ROWS}").samples.points.tolist() == POINTS * 4


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("X = [1 2; 3 4 5; 6 7];", "“X” has 2 values in row 1 but 3 in row 2"),
        ("X = [1 2; 3 4; 6 75", "“X” has no closing bracket"),
        (X[:-8], "cut short"),
        (cell("y", *map(text, "ab")).replace("columns: 2", "columns: 3"), "cut short"),
        (b"Octave-1-L\0\1", "save -v7"),
    ],
)
def test_refusals(read, content, message):
    with pytest.raises(PrvizError, match=message):
        read(content)

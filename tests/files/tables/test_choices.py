from dataclasses import replace

import pytest

from prviz.core.basics.checks import PrvizError
from prviz.core.basics.progress import Cancelled, Task
from prviz.core.data.projection import learn_projection
from prviz.files.tables import (
    Recipe,
    extract,
    extract_like,
    load_files,
    load_text,
    read_tables,
    source,
)

WIDE = "no,species,site,a,b,c\n1,i,n,1.5,2,9\n2,I,n,2.5,1,7.5\n3,i,s,0.5,4,8\n4,I,s,3.5,2.5,5\n"


def test_guesses_are_stated(read, notes):
    reading = read(WIDE)
    assert (reading.samples.features, reading.layout.label.name) == (("a", "b"), "species")
    assert "Took “a” as x, “b” as y and “species” as the label; not used: “no”, “site”, “c”" in notes(reading)
    assert "differ only by case" in notes(reading)
    assert not reading.plain


def test_columns_by_name_or_position(read, rows):
    assert rows(read(WIDE, x="6", y="A", label="site"))[0] == (9, 1.5, "n")
    assert rows(read("1,0.5,2.5\n0,1.5,3.5", label="none"))[0] == (0.5, 2.5, None)


def test_column_names_are_distinct_choices():
    table = load_text("a,a,,none\n1.5,2.5,3.5,p\n4.5,5.5,6.5,q")
    assert table.columns == ("a", "a (2)", "column 3", "none (4)")
    assert table.numeric_columns == table.columns[:3]
    assert extract(table, Recipe(*table.columns[1:])).samples.points[0].tolist() == [2.5, 3.5]


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"x": "d"}, "no column “d”"),
        ({"y": "7"}, "from 1 to 6"),
        ({"x": "site"}, "holds no numbers"),
        ({"x": "a", "label": "a"}, "both"),
        ({"encoding": "nope"}, "not an encoding"),
    ],
)
def test_bad_choices(read, choices, cause):
    with pytest.raises(PrvizError, match=cause):
        read(WIDE, **choices)


def test_limits(read, notes, monkeypatch):
    text = "".join(f"{i % 7}.5,{i % 5}.5,{i}.25\n" for i in range(65))
    with pytest.raises(PrvizError, match=r"continuous.*limit of 64"):
        read(text, label="3")
    assert "limit of 64" in notes(read(text.replace(".25", "x")))
    monkeypatch.setattr(source, "MAX_SAMPLES", 64)
    with pytest.raises(PrvizError, match="limit of 64 samples"):
        read(text)


def test_missing_files_and_folders(tmp_path):
    with pytest.raises(PrvizError, match=r"absent\.csv: There is no such file"):
        load_files([tmp_path / "absent.csv"])
    with pytest.raises(PrvizError, match="folder"):
        load_files([tmp_path])


def test_loading_can_be_cancelled():
    task = Task()
    with pytest.raises(Cancelled):
        task.run(lambda: (task.cancel(), load_text(WIDE)))


def test_files_without_labels_are_one_class_each(write, rows, notes):
    paths = [write("1 2\n3 x\n5 6", "b 2.txt"), write("u,v\n7,8", "甲.csv")]
    reading = read_tables(paths, Recipe())
    assert rows(reading) == [(1, 2, "b 2"), (5, 6, "b 2"), (7, 8, "甲")]
    assert "b 2.txt line 2" in notes(reading)
    namesakes = [write("1 2", "p/data.txt"), write("3 4", "q/data.txt")]
    assert read_tables(namesakes, Recipe()).samples.classes == ("p/data", "q/data")


def test_files_with_labels_are_joined_by_heading(write, rows):
    first = write("u,v,kind\n1,2,a\n3,4,b", "1.csv")
    assert rows(read_tables([first, write("kind,v,u\na,6,5", "2.csv")], Recipe()))[1:] == [
        (3, 4, "b"),
        (5, 6, "a"),
    ]
    with pytest.raises(PrvizError, match=r"3\.csv: Its columns"):
        read_tables([first, write("v,w,kind\n1,2,a", "3.csv")], Recipe())


@pytest.mark.parametrize("project", [None, "pca", "fisher"])
@pytest.mark.parametrize(
    ("test_file", "labelled"),
    [
        ("c,b,a,species\n8,4,0.5,i", True),
        ("3,i,s,0.5,4,8", True),
        ("no,site,a,b,c\n3,s,0.5,4,8", False),
    ],
)
def test_a_test_file_gets_the_same_columns_and_projection(read, rows, project, test_file, labelled):
    training = read(WIDE, x="c", y="a", features="all" if project else None)
    projection = project and learn_projection(project, training.samples)
    samples = projection.of(training.samples) if projection else training.samples
    test = extract_like(load_text(test_file), training.layout)
    test = replace(test, samples=projection.of(test.samples)) if projection else test
    assert test.samples.points[0] == pytest.approx(samples.points[2])
    assert rows(test)[0][2] == ("i" if labelled else None)


def test_a_test_file_for_one_class_a_file_may_hold_its_labels(write, rows):
    layout = read_tables([write("1 2", "a.txt"), write("3 4", "b.txt")], Recipe()).layout
    assert rows(extract_like(load_text("b 5 6\na 7 8"), layout)) == [(5, 6, "b"), (7, 8, "a")]


@pytest.mark.parametrize(("text", "cause"), [("a,c,species\n1,2,i", "no column “b”"), ("1,2,i", "3 columns")])
def test_a_test_file_that_does_not_match(read, text, cause):
    with pytest.raises(PrvizError, match=cause):
        extract_like(load_text(text), read(WIDE).layout)


@pytest.mark.parametrize("text", ["class,x,y\n1,5,6\n2,7,8", "x,class,y\n5,1,6\n7,2,8"])
def test_a_test_file_may_name_its_label_in_another_place(read, rows, text):
    layout = read("1.5,2.5,1\n3.5,4.5,2").layout
    assert rows(extract_like(load_text(text), layout)) == [(5, 6, "1"), (7, 8, "2")]

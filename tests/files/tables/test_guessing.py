import pytest

from prviz.core.basics.checks import PrvizError
from prviz.files.tables import Recipe, read_tables

A = [6.63, 3.51, 2.94, 7.08, 6.48, 3.82, 6.6, 6.2, 4.4, 2.97, 6.35, 4.69]
B = [1.78, 2.97, 3.34, 3.67, 3.26, 2.66, 2.81, 2.71, 3.4, 3.85, 2.25, 5.21]
CODES = [1, 0, 0, 1, 1, 0, 1, 1, 0, 0, 1, 0]
WORDS = [["tit", "wren"][code] for code in CODES]
FLAGS = [0, 1, 1, 0, 1, 1, 0, 1, 1, 0, 1, 1]
SERIALS = [42756, 46798, 42379, 41884, 44312, 48816, 47745, 44058, 45471, 43686, 44462, 42741]


def table(header, *columns):
    return "\n".join([header, *(",".join(map(str, row)) for row in zip(*columns, strict=True))])


BOOKKEEPING = {
    "named identifier": (table("Sample number,a,b,class", SERIALS, A, B, WORDS), "an identifier"),
    "nameless identifier": (table("", SERIALS, A, B, WORDS), "an identifier"),
    "split flag": (table("y,a,b,is_train", CODES, A, B, FLAGS), "a split"),
    "split words": (table("", CODES, A, B, [["test", "train"][flag] for flag in FLAGS]), "a split"),
    "named fold": (table("fold,a,b,y", [1, 3, 2, 2, 1, 3] * 2, A, B, CODES), "a fold key"),
    "nameless fold": (table("", [1, 2] * 6, CODES, A, B), "a fold key"),
    "class number": (table("", [code + 1 for code in CODES], A, B, WORDS), "a recoding of the label"),
}


@pytest.mark.parametrize("features", [None, "all"])
@pytest.mark.parametrize("kind", BOOKKEEPING)
def test_bookkeeping_is_neither_feature_nor_label(read, notes, kind, features):
    text, purpose = BOOKKEEPING[kind]
    reading = read(text, features=features)
    assert reading.samples.points.T.tolist() == [A, B]
    assert reading.samples.labels.tolist() == CODES
    assert f"looks like {purpose}" in notes(reading)


def test_a_split_flag_is_not_the_label_even_if_there_is_no_other(read):
    assert read(table("a,b,train", A, B, FLAGS)).samples.classes == ()


def test_an_outcome_called_test_is_the_label(read):
    assert read(table("a,b,test", A, B, CODES)).samples.labels.tolist() == CODES


def test_bookkeeping_can_be_asked_for(read):
    text, _ = BOOKKEEPING["split flag"]
    assert read(text, label="is_train").samples.labels.tolist() == FLAGS
    assert read(text, features=("a", "is_train")).samples.points.T.tolist() == [A, FLAGS]


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        (table("sex,a,b,subscribed", "FMFMFMFMFMFM", A, B, CODES), "“subscribed” instead of “sex”"),
        (table("", [1, 2] * 6, CODES, A, B), "column 1 instead of column 2"),
        (table("group,a,b,class", FLAGS, A, B, WORDS), "“group” instead of “class”"),
        (table("", A, [5 * code + 5 for code in CODES]), "but column 2 could be"),
    ],
)
def test_a_doubtful_label_is_named(read, notes, text, doubt):
    reading = read(text)
    assert doubt in reading.doubt
    assert f"{reading.doubt} Choose with --label" in notes(reading)
    assert not reading.plain
    assert not read(text, label="none").doubt


def test_a_recoding_is_no_rival(read):
    assert not read(BOOKKEEPING["class number"][0]).doubt


def test_a_column_that_may_be_the_label_is_a_feature_but_no_axis(read):
    samples = read(table("", FLAGS[::-1], CODES, A, B), label="2", features="all").samples
    assert (samples.features, samples.drawn) == (("column 1", "column 3", "column 4"), (1, 2))


@pytest.mark.parametrize(
    "text",
    [
        table("", CODES, A),
        table("a,outcome", A, CODES),
        table("", WORDS, A).replace(",", " "),
        table("length;class", A, WORDS).replace(",", ";").replace(".", ","),
        table("id,a,class", SERIALS, A, CODES),
        table(",a,kind", range(12), A, WORDS),
        table("", CODES, A, WORDS),
    ],
)
def test_a_label_beside_one_measurement(read, text):
    samples = read(text).samples
    assert (samples.points.T.tolist(), samples.labels.tolist()) == ([A], CODES)


@pytest.mark.parametrize("columns", [(FLAGS, CODES), ([3, 7, 2, 9, 4, 6] * 2, CODES), (A, range(50, 62))])
def test_two_columns_without_a_clear_label_are_points(read, columns):
    samples = read(table("", *columns)).samples
    assert (samples.points.T.tolist(), samples.classes) == (list(map(list, columns)), ())


@pytest.mark.parametrize("choices", [{"label": "none"}, {"x": "1", "y": "2"}])
def test_a_label_can_be_the_second_coordinate(read, choices):
    assert read(table("", A, CODES), **choices).samples.points.T.tolist() == [A, CODES]


@pytest.mark.parametrize(("top", "name"), [("", "x"), ("body mass", "body mass"), ("12 2\nmass", "mass")])
def test_one_column(read, top, name):
    samples = read(table(top, A)).samples
    assert (samples.points.T.tolist(), samples.features, samples.classes) == ([A], (name,), ())


def test_one_column_for_each_class(write):
    samples = read_tables([write(table("", A), "a.txt"), write(table("", B[:3]), "b.txt")], Recipe()).samples
    assert (samples.points.T.tolist(), samples.counts.tolist()) == ([A + B[:3]], [12, 3])


def test_one_column_in_blocks(read):
    samples = read("Class 1\n1.5\n2.5\n3\nClass 2\n4.5\n5").samples
    assert (samples.points.T.tolist(), samples.counts.tolist()) == ([[1.5, 2.5, 3, 4.5, 5]], [3, 2])


def test_numbers_with_units_are_no_label(read):
    assert read("1.5,2 cm\n2.5,3 cm\n3.5,2 cm").samples.classes == ()


def test_prose_is_no_feature(read):
    with pytest.raises(PrvizError, match="No rows of numbers"):
        read("About the data\nThere are 3 kinds\nof leaves in it\nand that is all")


def test_a_label_with_one_sample_of_each_class(read):
    reading = read("1 1 1 0 0\n0 1 0 1 1\n1 1 0 1 2\n1 0 1 0 3")
    assert reading.samples.classes == ("0", "1", "2", "3")
    assert "column 1 instead of column 5" in reading.doubt


def test_row_numbers_that_start_again_after_a_split(read):
    text = table("is_test,n,y,u,v", [0] * 7 + [1] * 5, [*range(1, 8), *range(1, 6)], CODES, A, B)
    assert read(text, features="all").samples.points.T.tolist() == [A, B]


def test_names_are_preferred_to_their_codes(read):
    reading = read(table("a,kind,b,code", A, WORDS, B, CODES), features="all")
    assert (reading.samples.classes, reading.samples.features) == (("tit", "wren"), ("a", "b"))


def test_a_feature_that_could_have_been_the_label_is_named(read, notes):
    text = table("", A, B, [1, 2, 3] * 4, FLAGS)
    assert "include column 4, which could have been the label" in notes(read(text, label="3", features="all"))
    assert "could have been" not in notes(read(text, label="3", features=("1", "4")))


@pytest.mark.parametrize("label", [None, "none"])
def test_files_of_whole_measurements_are_one_class_each(write, label):
    heights, weights, shoes = [[round(10 * a) for a in each] for each in (A, B)] + [[41, 42, 43, 42] * 3]
    men = write(table("", heights, weights, shoes), "men.txt")
    women = write(table("", weights, heights, [shoe - 4 for shoe in shoes]), "women.txt")
    samples = read_tables([men, women], Recipe(label=label, features="all")).samples
    assert (samples.classes, samples.points.shape) == (("men", "women"), (24, 3))


def test_files_that_have_class_numbers_keep_them(write):
    paths = [write(table("", A, B, CODES), name) for name in ("first.txt", "second.txt")]
    reading = read_tables(paths, Recipe())
    assert (reading.samples.classes, "“file” instead of column 3" in reading.doubt) == (("0", "1"), True)
    samples = read_tables(paths, Recipe(label="none", features="all")).samples
    assert (samples.classes, samples.points.shape) == (("first", "second"), (24, 2))
    assert read_tables(paths, Recipe(label="")).samples.classes == ()

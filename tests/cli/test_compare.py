"""prviz compare, and the splits that it shares with prviz report."""

import csv
import json

import numpy as np
import pytest
from sklearn import metrics
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.neighbors import KNeighborsClassifier

LABELS = np.repeat([0, 1, 2], [40, 60, 20])
POINTS = np.random.default_rng(0).normal(size=(120, 2)) + np.array([(0, 0), (2, 0), (1, 2)])[LABELS]
RANKS = np.concatenate([np.arange(count) / count for count in (40, 60, 20)])
PARTS = np.select([RANKS < 0.5, RANKS < 0.75], ["train", "validation"], "test")


@pytest.fixture(autouse=True)
def tables(folder):
    rows = [f"{x!r},{y!r},{label}" for (x, y), label in zip(POINTS.tolist(), LABELS, strict=True)]
    (folder / "all.csv").write_text("\n".join(["x,y,class", *rows]))
    marked = [f"{row},{part}" for row, part in zip(rows, PARTS, strict=True)]
    (folder / "marked.csv").write_text("\n".join(["x,y,class,part", *marked]))


def decided(peer, part):
    peer.fit(POINTS[PARTS == "train"], LABELS[PARTS == "train"])
    return LABELS[part == PARTS], peer.predict(POINTS[part == PARTS])


@pytest.mark.parametrize("data", ["all.csv --split 50,25,25 --in-order", "marked.csv --split part"])
def test_rows_are_measured_as_scikit_learn_does_and_chosen_on_validation(prviz, data):
    rows = json.loads(prviz(f'compare {data} --with gaussian --with "knn k=1" --json').out)["rows"]
    for row, peer in zip(rows, (QuadraticDiscriminantAnalysis(), KNeighborsClassifier(1)), strict=True):
        truth, guesses = decided(peer, "test")
        assert (row["errors"], row["count"]) == ((truth != guesses).sum(), 30)
        assert row["class_accuracy"] == pytest.approx(metrics.recall_score(truth, guesses, average=None))
        means = metrics.precision_recall_fscore_support(truth, guesses, average="macro")[:3]
        assert (row["precision"], row["recall"], row["f1"]) == pytest.approx(means)
        assert row["validation_accuracy"] == pytest.approx(
            metrics.accuracy_score(*decided(peer, "validation"))
        )
    best = max(row["validation_accuracy"] for row in rows)
    assert [row["best"] for row in rows] == [row["validation_accuracy"] == best for row in rows]
    report = json.loads(prviz(f"report {data} --json").out)
    for part in ("validation", "test"):
        expected = metrics.confusion_matrix(*decided(QuadraticDiscriminantAnalysis(), part))
        assert report[part]["confusion"] == expected.tolist()


def test_each_combination_is_a_row_whose_name_tells_it_from_the_others(prviz):
    methods = '--with "knn k=1,2,4..8 weights=uniform,distance" --with "svm kernel=linear,rbf gamma=2"'
    rows = json.loads(prviz(f"compare all.csv {methods} --folds 4 --json").out)["rows"]
    assert [row["options"].get("k") for row in rows] == [1, 1, 2, 2, 4, 4, 8, 8, None, None]
    assert [row["name"] for row in rows[-3:]] == [
        "8-NN, by distance weights",
        "Linear SVM",
        "Gaussian SVM, gamma 2",
    ]
    assert len({row["name"] for row in rows}) == 10
    assert all(row["spread"] > 0 for row in rows)


def test_the_table_is_saved_as_csv_and_latex(prviz, folder):
    for name in ("a.csv", "a.tex"):
        assert prviz(f'compare all.csv --with "knn k=1,5" -o {name}').status == 0
    with (folder / "a.csv").open(encoding="utf-8-sig") as file:
        first, _ = csv.DictReader(file)
    assert (first["Classifier"], first["Errors"], first["Best"]) == ("1-NN", "0", "")
    assert "\\begin{tabular}" in (folder / "a.tex").read_text("utf-8")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ('--with "knn k=1..100000"', "limit of 200"),
        ('--with "knn k=one"', "one"),
        ('--with "knn size=3"', "no option “size”"),
        ('--with "knn 3"', "option=values"),
        ("--split 2,98", "too few for a training share"),
        ("--split 75,25 --folds 3", "choose one"),
        ("--in-order", "needs shares"),
        ("-o a.docx", ".csv or .tex"),
    ],
)
def test_what_cannot_be_done_is_one_line_with_the_cause(prviz, flags, message):
    status, out, err = prviz(f"compare all.csv {flags}")
    assert (status, out) == (2, "")
    assert message in err.splitlines()[-1]

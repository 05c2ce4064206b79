import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtGui import QImage

import prviz
from prviz.core.classifiers.catalogue import CLASSIFIERS

POINTS = [(2, 6), (3, 4), (3, 8), (4, 6), (1, -2), (3, 0), (3, -4), (5, -2)]
SAMPLES = prviz.Samples.from_labels(POINTS, "AAAABBBB")
MODEL = prviz.fit(SAMPLES)
UNIT = np.eye(2)


def test_the_public_names():
    expected = "PrvizError Samples Truth export_figure fit hierarchy kmeans read_samples show"
    assert prviz.__all__ == expected.split()
    assert all(getattr(prviz, name).__doc__ for name in prviz.__all__)


def test_importing_and_fitting_load_no_qt():
    script = (
        "import sys, prviz, prviz.cli.main;"
        "prviz.fit(prviz.Samples.from_labels([(0, 0), (1, 1)], 'AB')).regions((0, 1), (0, 1), (4, 4));"
        "print([name for name in ('PySide6', 'shiboken6', 'pyqtgraph') if name in sys.modules])"
    )
    out = subprocess.check_output([sys.executable, "-c", script], cwd=Path(__file__).parents[1], text=True)
    assert out == "[]\n"


@pytest.mark.parametrize(
    ("labels", "classes", "indices"),
    [
        ([10, 2, 2.0, "1.000000"], ("1", "2", "10"), [2, 1, 1, 0]),
        (["c10", " c2 ", None, np.nan], ("c2", "c10"), [1, 0, -1, -1]),
        (np.array([[1.0], [-1], [0.5], [1]]), ("-1", "0.5", "1"), [2, 0, 1, 2]),
        (np.array([b"i", b"I", b"NA", b"i"]), ("I", "i", "NA"), [1, 0, 2, 1]),
        (np.array([True, False, True, True]), ("False", "True"), [1, 0, 1, 1]),
        (None, (), [-1] * 4),
    ],
)
def test_labels_of_any_type_become_names_in_natural_order(labels, classes, indices):
    samples = prviz.Samples.from_labels(POINTS[:4], labels)
    assert (samples.classes, samples.labels.tolist(), samples.points.dtype) == (classes, indices, np.float64)


def test_samples_neither_follow_nor_freeze_the_array_they_came_from():
    points = np.zeros((2, 2))
    samples = prviz.Samples.from_labels(points, "AB")
    points += 1
    assert not samples.points.any()
    assert not samples.points.flags.writeable


def test_regions_have_row_0_at_y0():
    assert MODEL.regions((2, 4), (-3, 7), size=(3, 2)).tolist() == [[1, 1, 1], [0, 0, 0]]
    assert MODEL.regions((2, 4), (7, -3), size=(3, 2)).tolist() == [[0, 0, 0], [1, 1, 1]]


def test_samples_are_read_by_heading_or_position(tmp_path):
    path = tmp_path / "a b.csv"
    path.write_text("kind,a,b,c\nx,1,2,3\ny,4,5,6\n")
    samples = prviz.read_samples(str(path), x="c", y="2", label="kind")
    assert (samples.points.tolist(), samples.features) == ([[3, 1], [6, 4]], ("c", "a"))
    assert prviz.read_samples(path, x="a", y="b", label="none").labels.tolist() == [-1, -1]


def test_a_tilde_is_the_home_folder_unless_it_starts_a_files_own_name(tmp_path, monkeypatch, qapp):
    home = tmp_path / "home"
    home.mkdir()
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(home))
    monkeypatch.chdir(tmp_path)
    (home / "a.csv").write_text("x,y\n1,2\n")
    (tmp_path / "~a.csv").write_text("x,y\n3,4\n")
    assert prviz.read_samples("~/a.csv").points.tolist() == [[1, 2]]
    assert prviz.read_samples("~a.csv").points.tolist() == [[3, 4]]
    prviz.export_figure(MODEL, Path("~/a.png"), size=(320, 200))
    assert (home / "a.png").exists()


def test_the_samples_of_a_project_are_read():
    samples = prviz.read_samples(Path(__file__).parent / "files" / "saved" / "version-1.prviz")
    assert samples.labels.tolist() == [0, 1, 1, -1]


@pytest.mark.parametrize(
    "model",
    [
        prviz.fit(SAMPLES, "knn", loss=[[0, 1], [5, 0]], reject=0.3),
        prviz.fit(prviz.Samples.from_labels([], [])),
        prviz.Truth({"A": [(1, (0, 0), UNIT)], "B": [(1, (3, 0), UNIT), (1, (0, 3), UNIT)]}).bayes_rule(),
    ],
    ids=["fitted", "empty", "true"],
)
def test_any_model_exports(model, tmp_path, qapp):
    prviz.export_figure(model, tmp_path / "a.png", size=(320, 200))
    image = QImage(str(tmp_path / "a.png"))
    assert image.size().toTuple() == (320, 200)
    assert not image.allGray()


def test_threads_export_what_the_main_thread_does(tmp_path):
    script = f"""
import os, prviz
from concurrent.futures import ThreadPoolExecutor
os.chdir({str(tmp_path)!r})
model = prviz.fit(prviz.Samples.from_labels({POINTS}, "AAAABBBB"), "knn")
def export(name):
    prviz.export_figure(model, name, (320, 200), title="Eight")
with ThreadPoolExecutor(2) as pool:
    list(pool.map(export, ["a.png", "b.png"]))
export("main.png")
"""
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])}
    subprocess.run([sys.executable, "-c", script], env=environment, check=True)
    assert len({(tmp_path / name).read_bytes() for name in ("a.png", "b.png", "main.png")}) == 1


@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_every_model_can_be_sent_to_the_process_that_draws_for_a_thread(classifier):
    model, view = prviz.fit(SAMPLES, classifier), ((0, 6), (-5, 9), (64, 48))
    regions = model.regions(*view)
    assert (pickle.loads(pickle.dumps(model)).regions(*view) == regions).all()


def test_a_thread_is_told_what_went_wrong(tmp_path):
    with ThreadPoolExecutor(1) as pool:
        with pytest.raises(prviz.PrvizError, match=r"^Cannot write .*图\.png: its folder does not exist"):
            pool.submit(prviz.export_figure, MODEL, tmp_path / "missing" / "图.png", (320, 200)).result()
        with pytest.raises(prviz.PrvizError, match="main thread"):
            pool.submit(prviz.show).result()


def test_show_opens_the_samples(qapp, monkeypatch):
    opened = []
    monkeypatch.setattr("prviz.gui.window.launch.run_window", opened.append)
    prviz.show(SAMPLES)
    assert [project.document.samples for project in opened] == [SAMPLES]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: prviz.read_samples(), "at least one"),
        (lambda: prviz.read_samples(["a.csv"]), "not by list"),
        (lambda: prviz.read_samples("missing.csv"), "no such file"),
        (lambda: prviz.read_samples("data\0.csv"), "null character"),
        (lambda: prviz.read_samples("a.csv", delimiter=";"), "Unknown option “delimiter”"),
        (lambda: prviz.Samples.from_labels(np.ones((2, 3, 1)), "AB"), "shape"),
        (lambda: prviz.Samples.from_labels([(1, 2), (3,)], "AB"), "equal length"),
        (lambda: prviz.Samples.from_labels([(1, np.nan)], "A"), "finite"),
        (lambda: prviz.Samples.from_labels([(1j, 0)], "A"), "real numbers"),
        (lambda: prviz.Samples.from_labels([(1e51, 0)], "A"), "rescale"),
        (lambda: prviz.Samples.from_labels(POINTS, "AB"), "8 points but 2 labels"),
        (lambda: prviz.Samples.from_labels(POINTS, 1), "one label for each"),
        (lambda: prviz.Samples.from_labels(POINTS, np.array(1)), "one label for each"),
        (lambda: prviz.Samples.from_labels(POINTS, POINTS), "one label for each"),
        (lambda: prviz.Samples.from_labels(np.ones((65, 2)), range(65)), "limit of 64"),
        (lambda: prviz.fit(POINTS), "needs Samples"),
        (lambda: prviz.fit(SAMPLES, "forest"), "use one of gaussian"),
        (lambda: prviz.fit(SAMPLES, "mahalanobis", priors="equal"), "no option “priors”"),
        (lambda: prviz.fit(SAMPLES, "dot-product").posteriors(POINTS), "no posteriors"),
        (lambda: MODEL.predict([1, 2, 3]), r"\(n, 2\)"),
        (lambda: MODEL.boundary(0, 0), "two different"),
        (lambda: MODEL.boundary("A", "B"), "class indices"),
        (lambda: MODEL.regions((0, 0), (0, 1), (4, 4)), "two different numbers"),
        (lambda: MODEL.regions((0, 1), (0, 1), 4), "width and a height"),
        (lambda: prviz.export_figure(SAMPLES, "a.png"), "needs a model"),
        (lambda: prviz.export_figure(MODEL, "a.jpg"), "end its name"),
        (lambda: prviz.export_figure(MODEL, "a.png", size=(20_000, 10)), "16,384"),
        (lambda: prviz.export_figure(MODEL, "a.png", ppi=300), "Unknown option “ppi”"),
        (lambda: prviz.show(POINTS), "needs Samples"),
        (lambda: prviz.kmeans(POINTS, True), "whole number"),
        (lambda: prviz.hierarchy(POINTS).cut("2"), "whole number"),
    ],
)
def test_bad_input_names_the_cause_in_one_line(call, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(prviz.PrvizError, match=message) as caught:
        call()
    assert "\n" not in str(caught.value)
    assert not list(tmp_path.iterdir())

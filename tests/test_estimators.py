"""A classifier of the user's own, from Python and in a project."""

import json
import pickle
import subprocess
import sys

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from prviz import PrvizError, Samples, fit
from prviz.cli.main import main
from prviz.core.classifiers.catalogue import offering
from prviz.core.classifiers.estimator import own_classifier
from prviz.core.plane.view import Grid
from prviz.document.state.document import document_of
from prviz.document.state.method import Comparison, Method
from prviz.files.project import Project, open_project, save_project
from prviz.presenters.table import presenter_of
from prviz.reports.rendering import as_text
from tests.toys.estimators import NearestMean

RANDOM = np.random.default_rng(0)
LABELS = np.arange(60) % 3
POINTS = RANDOM.normal(size=(60, 2)) + np.array([(0, 0), (2, 0), (1, 2)])[LABELS]
SAMPLES = Samples.from_labels(POINTS, np.array(list("ABC"))[LABELS])
PIXELS = Grid(-3, 5, -3, 5, 40, 30).all_points()


class Stubborn(NearestMean):
    """Its probabilities always favour the last class."""

    def predict_proba(self, points):
        return np.tile([0.2, 0.3, 0.5], (len(points), 1))


def with_methods(**methods):
    return type("Mine", (NearestMean,), methods)()


def test_it_is_copied_seeded_and_never_changed():
    forest = RandomForestClassifier(5)
    before = pickle.dumps(forest)
    model, oracle = fit(SAMPLES, forest), RandomForestClassifier(5, random_state=0).fit(POINTS, LABELS)
    assert pickle.dumps(forest) == before
    np.testing.assert_array_equal(model.regions((-3, 5), (-3, 5), (40, 30)).ravel(), oracle.predict(PIXELS))
    np.testing.assert_allclose(model.posteriors(PIXELS), oracle.predict_proba(PIXELS), atol=1e-12)
    assert model.predict([(1e300, 0)]).shape == (1,)


def test_fit_and_predict_are_enough_and_an_empty_class_is_skipped():
    mine, samples = NearestMean(), Samples(POINTS, LABELS + (LABELS > 0), tuple("ABCD"))
    model = fit(samples, mine)
    assert not vars(mine)
    np.testing.assert_array_equal(model.predict(PIXELS), fit(samples, "nearest-mean").predict(PIXELS))
    with pytest.raises(PrvizError, match="no posteriors"):
        model.posteriors(PIXELS)


def test_a_decision_function_gives_the_scores():
    pipeline = make_pipeline(StandardScaler(), SVC())
    first, second = fit(Samples.from_labels(POINTS, LABELS > 0), pipeline).scorer.scores(PIXELS)
    np.testing.assert_allclose(second - first, pipeline.fit(POINTS, LABELS > 0).decision_function(PIXELS))


def test_predict_decides_until_the_rule_needs_probabilities():
    model = fit(SAMPLES, Stubborn())
    assert model.predict([(0, 0)]).tolist() == [0]
    assert "decide A: that is what Stubborn predicts, though" in as_text(
        presenter_of(model).explain(np.zeros(2))
    )
    assert fit(SAMPLES, Stubborn(), priors=[0.2, 0.6, 0.2]).predict([(0, 0)]).tolist() == [1]
    assert fit(SAMPLES, Stubborn(), reject=0.4).predict([(0, 0)]).tolist() == [-1]


def test_it_cannot_change_the_samples():
    model = fit(
        SAMPLES, with_methods(fit=lambda _, x, y: x.fill(0), predict=lambda _, x: x.fill(1) or x[:, 0])
    )
    assert set(model.training_decisions) == {1}
    np.testing.assert_array_equal(SAMPLES.points, POINTS)


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (SVC, r"not its class: SVC\(\)"),
        (StandardScaler(), "StandardScaler has no predict"),
        (None, "A classifier is a name, or"),
        (SVC(C=-1), "SVC failed in fit, with .*'C' parameter"),
        (with_methods(fit=lambda *_: sys.exit("no\nmore")), "Mine failed in fit, with SystemExit: no more."),
        (with_methods(predict=lambda *_: 1 / 0), "Mine failed in predict, with ZeroDivisionError"),
        (with_methods(predict=lambda _, x: [0]), r"gave shape \(1,\), not \(60,\)"),
        (with_methods(predict=lambda _, x: [-1] * len(x)), "predicted -1, but .* 0 to 2"),
        (with_methods(predict=lambda _, x: [np.nan] * len(x)), "not a finite number"),
        (with_methods(predict_proba=lambda _, x: x), r"predict_proba of Mine gave shape \(60, 2\)"),
        (with_methods(__deepcopy__=lambda *_: 1 / 0), "Mine failed in copying"),
    ],
)
def test_a_fault_is_one_line_that_names_it(estimator, message):
    with pytest.raises(PrvizError, match=message) as caught:
        fit(SAMPLES, estimator)
    assert "\n" not in str(caught.value)


def test_a_project_keeps_the_name_and_reopens_without_the_estimator(tmp_path, capsys):
    mine, path = own_classifier(NearestMean(), "Mine"), tmp_path / "mine.prviz"
    pinned = Comparison("pinned", (Method(mine.name), Method("knn")))
    document = document_of(SAMPLES).but(method=Method(mine.name), comparison=pinned)
    with offering([mine]):
        save_project(path, Project(document))
        assert open_project(path).document == document
    assert "NearestMean" not in path.read_text()
    reopened = open_project(path).document
    assert reopened == document.but(method=Method(), comparison=Comparison("pinned", (Method("knn"),)))
    assert main(["report", str(path), "--json"]) == 0
    assert "opens without your own “Mine”" in json.loads(capsys.readouterr().out)["notes"][0]


def test_scikit_learn_is_not_imported_until_it_is_used():
    script = "import sys, prviz.cli.main, prviz.gui.window.launch; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0

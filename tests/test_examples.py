"""Every example opens, and what its note says is true."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import prviz
from prviz.cli.main import main
from prviz.core.evaluation.evaluate import evaluate
from prviz.core.evaluation.schemes import Scheme
from prviz.core.models.section import cut_along, default_ends
from prviz.document.analysis import analyse, training_confusion
from prviz.files.examples import list_examples
from prviz.files.project import open_project


def errors(samples, classifier="gaussian", scheme="leave-one-out", **options):
    return evaluate(samples, classifier, options, Scheme(scheme)).confusion.errors


def shape(analysis):
    return analysis.model.boundary(0, 1).kind


def shape_with_b(analysis, variances):
    (a, b) = (each.components[0] for each in analysis.document.truth.classes)
    truth = prviz.Truth({"A": [(1, a.mean, a.covariance)], "B": [(1, b.mean, np.diag(variances))]})
    return truth.bayes_rule().boundary(0, 1).kind


class Claims:
    def clusters_or_classes(self, analysis, samples):
        assert (analysis.clusters.sizes.tolist(), len(samples.classes)) == ([40] * 3, 2)

    def local_minimum(self, analysis, samples):
        assert sorted(analysis.clusters.sizes)[2:] == [35, 70]
        for moved in (0, 1):
            start = np.array(analysis.document.clustering.centres)
            start[moved] = (2.5, 3)
            assert analysis.clusters.squared_error > 2 * prviz.kmeans(samples.points, 4, start=start).sse

    def linkages(self, analysis, samples):
        assert adjusted_rand_score(samples.labels, analysis.clusters.labels) == 1
        for labels in (
            prviz.hierarchy(samples.points, "complete").cut(2),
            prviz.kmeans(samples.points, 2).labels,
        ):
            assert adjusted_rand_score(samples.labels, labels) < 0.4

    def bayes_rule(self, analysis, _):
        point = np.array([analysis.document.probe])
        assert (analysis.model.scorer.scores(point).argmax(), analysis.model.predict(point)[0]) == (1, 0)
        assert analysis.model.rule.priors.tolist() == [0.75, 0.25]

    def least_error(self, analysis, _):
        cut = cut_along(analysis.model, default_ends(analysis.model), analysis.document.section.moved)
        assert 1 - cut.errors.decided.trace() == pytest.approx(0.2444, abs=5e-5)

    def priors(self, analysis, samples):
        even = prviz.fit(samples, covariance="shared").boundary(0, 1).coefficients
        change = np.subtract(analysis.model.boundary(0, 1).coefficients, even)
        np.testing.assert_allclose(change, [0] * 5 + [np.log(9)], atol=1e-12)

    def loss(self, analysis, _):
        *_, x, _, one = analysis.model.boundary(0, 1).coefficients
        assert round(-one / x, 3) == 0.153

    def reject(self, analysis, samples):
        rejected = analysis.model.predict(samples.points) < 0
        assert np.array_equal(rejected, analysis.model.posteriors(samples.points).max(axis=1) < 0.8)
        wary = training_confusion(prviz.fit(samples, reject=0.05))
        assert wary.errors < training_confusion(analysis.model).errors
        assert wary.rejected.sum() > rejected.sum()

    def line(self, analysis, _):
        assert shape(analysis) == "line"

    def circle(self, analysis, _):
        assert shape(analysis) == "circle"
        assert analysis.model.boundary(0, 1).coefficients[3] != 0

    def ellipse(self, analysis, _):
        assert (shape(analysis), shape_with_b(analysis, (1.2, 0.3))) == ("ellipse", "hyperbola")

    def parabola(self, analysis, _):
        xx, _, _, x, y, one = analysis.model.boundary(0, 1).coefficients
        assert shape(analysis) == "parabola"
        assert np.divide([one, x, xx], -y) == pytest.approx([3.514, -1.125, 0.1875], abs=5e-4)

    def hyperbola(self, analysis, _):
        assert (shape(analysis), analysis.model.predict((-3, 0))[0]) == ("hyperbola", 1)

    def line_pairs(self, analysis, _):
        assert (shape(analysis), shape_with_b(analysis, (0.4, 0.4))) == ("crossing lines", "parallel lines")

    def mahalanobis(self, analysis, _):
        point = np.array(analysis.document.probe)
        assert np.hypot(*(analysis.model.scorer.means - point).T).argmin() == 1
        assert analysis.model.predict(point)[0] == 0

    def covariance_modes(self, analysis, _):
        assert [sum(each.model.parameters.values()) for each in analysis.compared] == [11, 9, 7, 8, 7, 6]
        assert [each.model.boundary(0, 1).kind == "line" for each in analysis.compared] == [False] * 3 + [
            True
        ] * 3

    def naive_bayes(self, analysis, _):
        full, naive = (training_confusion(each.model).errors for each in analysis.compared)
        assert naive > 3 * full

    def convex_regions(self, analysis, _):
        starts, ends = np.random.default_rng(0).normal(0, 3, (2, 5000, 2))
        first, last, middle = map(analysis.model.predict, (starts, ends, (starts + ends) / 2))
        assert (middle == first)[first == last].all()

    def dot_product(self, analysis, _):
        nearest, dot = (training_confusion(each.model).matrix.tolist() for each in analysis.compared)
        assert (nearest, dot) == ([[35, 0], [0, 35]], [[0, 35], [0, 35]])

    def singular(self, analysis, _):
        assert analysis.notes[0].startswith("B has 2 samples, so its covariance is singular")

    def mixture(self, _, samples):
        bics = [
            [fit.bic for fit in prviz.fit(samples, "mixture", components=n).scorer.fits.values()]
            for n in range(1, 5)
        ]
        assert (np.argmin(bics, axis=0) + 1).tolist() == [3, 3]

    def parzen(self, analysis, samples):
        assert training_confusion(analysis.model).errors == 0
        assert errors(samples, "parzen", bandwidth=0.5) < errors(samples, "parzen", bandwidth=0.1)

    def choosing_k(self, analysis, samples):
        assert training_confusion(analysis.model).errors == 0
        assert errors(samples, "knn", k=5) < errors(samples, "knn", k=1)
        assert prviz.fit(samples, "knn", k=len(samples)).posteriors(samples.points) == pytest.approx(0.5)

    def feature_scale(self, analysis, _):
        euclidean, learned = (training_confusion(each.model).errors for each in analysis.compared)
        assert euclidean > 4 * learned

    def neighbour_bounds(self, analysis, _):
        truth = analysis.truth
        figures = truth.bayes_error(), truth.knn_limit(1), truth.knn_limit(3)
        assert [f"{figure:.2%}" for figure in figures] == ["15.87%", "22.48%", "19.15%"]

    def iris(self, analysis, samples):
        assert (
            training_confusion(analysis.model).errors,
            errors(samples, scheme="training", covariance="shared"),
        ) == (3, 6)

    def penguins(self, _, samples):
        assert len(samples) == 342
        assert errors(samples) < 0.06 * 342
        assert errors(samples, "knn") > 0.2 * 342


@pytest.mark.parametrize("example", list_examples(), ids=lambda example: example.name)
def test_the_note_is_true_and_the_window_shows_it(example, user):
    project = open_project(example.path)
    getattr(Claims(), example.name.replace("-", "_"))(analyse(project.document), project.document.samples)
    user.open_example(example.name)
    assert user.window.pane.opened == project.tab
    assert user.window.notes.isVisible()
    assert "\nTry: " in user.window.notes.toPlainText()
    assert not user.session.modified


def test_the_command_line_lists_and_takes_examples(capsys):
    assert main(["examples"]) == 0
    names = [line.split()[0].replace("-", "_") for line in capsys.readouterr().out.splitlines()]
    assert names == [name for name in vars(Claims) if not name.startswith("_")]
    assert main(["report", "--example", "iris"]) == 0
    assert "(3 of 150)" in capsys.readouterr().out
    assert main(["report", "--example", "rose"]) == 2

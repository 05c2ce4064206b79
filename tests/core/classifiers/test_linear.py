"""The perceptron, least squares, Fisher's discriminant and logistic regression."""

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import PolynomialFeatures

from prviz import PrvizError, Samples, fit
from prviz.core.evaluation.evaluate import evaluate
from prviz.core.evaluation.schemes import Scheme
from prviz.core.plane.view import Grid
from tests.oracles import logistic_regression

RANDOM = np.random.default_rng(0)
PROBES = RANDOM.uniform(-3, 5, (200, 3))
XOR = Samples.from_labels([(1, 1), (-1, -1), (1, -1), (-1, 1)], "AABB")


def overlapping(classes, features=2):
    labels = np.arange(75) % classes
    points = np.random.default_rng(classes).normal(size=(75, features)) + np.eye(3)[labels, :features]
    return Samples.from_labels(points * (1, 2, 0.5)[:features], labels)


def expanded(points, degree):
    return PolynomialFeatures(degree, include_bias=False).fit_transform(points)


def test_a_perceptron_worked_by_hand():
    model = fit(Samples.from_labels([(0, 0), (0, 1), (1, 0), (1, 1)], "AABB"), "perceptron")
    assert model.steps.tolist() == [[0, 0, 0], [0, 0, 1], [-1, 0, 0], [-1, 0, 1], [-2, 0, 0], [-2, 0, 1]]
    assert model.boundary(0, 1).coefficients == pytest.approx([0, 0, 0, -2, 0, 1])
    assert not model.notes


@pytest.mark.parametrize("update", ["single", "batch"])
@pytest.mark.parametrize("seed", range(4))
def test_the_perceptron_follows_the_textbooks_loop(update, seed):
    points = np.random.default_rng(seed).integers(-4, 5, (12, 3))
    signed = np.column_stack([points, np.ones(12)]) * np.tile([1, -1], 6)[:, None]
    steps = [np.zeros(4)]
    for _ in range(5):
        for part in signed[:, None] if update == "single" else [signed]:
            if len(wrong := part[part @ steps[-1] <= 0]):
                steps.append(steps[-1] + 0.5 * wrong.sum(axis=0))
    model = fit(Samples.from_labels(points, "AB" * 6), "perceptron", update=update, rate=0.5, epochs=5)
    np.testing.assert_array_equal(model.steps, steps)
    errors = [np.sum((signed @ each < 0) | (signed @ each == 0) & (signed[:, -1] < 0)) for each in steps]
    assert np.sum(model.predict(points) != [0, 1] * 6) == min(errors)


def test_with_more_classes_the_true_one_is_rewarded_and_the_winner_punished():
    model = fit(Samples.from_labels([(0, 0), (1, 1), (-1, 1)], "ABC"), "perceptron")
    assert model.steps[1].tolist() == [[0, 0, 1], [0, 0, -1], [0, 0, 0]]
    assert model.steps[2].tolist() == [[-1, -1, 0], [1, 1, 0], [0, 0, 0]]
    assert model.predict([(0, 0), (1, 1), (-1, 1)]).tolist() == [0, 1, 2]


def test_the_perceptron_says_why_it_did_not_stop():
    assert "not linearly separable" in fit(XOR, "perceptron").notes[0]
    assert fit(XOR, "perceptron", degree=2).boundary(0, 1).kind == "crossing lines"
    far = Samples.from_labels([[100], [101]], "AB")
    assert "separable, but" in fit(far, "perceptron", epochs=3).notes[0]
    with pytest.raises(PrvizError, match="Only a perceptron"):
        _ = fit(XOR, "fisher").steps


@pytest.mark.parametrize(("classes", "features", "degree"), [(2, 1, 3), (2, 2, 1), (3, 2, 2), (3, 3, 3)])
def test_least_squares_is_a_regression_on_the_labels(classes, features, degree):
    samples, probes = overlapping(classes, features), PROBES[:, :features]
    peer = LinearRegression().fit(expanded(samples.points, degree), np.eye(classes)[samples.labels])
    expected = peer.predict(expanded(probes, degree)).argmax(axis=1)
    np.testing.assert_array_equal(fit(samples, "least-squares", degree=degree).predict(probes), expected)


@pytest.mark.parametrize("classes", [2, 3])
def test_the_quick_leave_one_out_of_least_squares_equals_refitting(classes):
    samples = overlapping(classes)
    inputs, targets = np.column_stack([samples.points, np.ones(75)]), np.eye(classes)[samples.labels]
    expected = [
        (
            inputs[row]
            @ np.linalg.lstsq(np.delete(inputs, row, 0), np.delete(targets, row, 0), rcond=None)[0]
        ).argmax()
        for row in range(75)
    ]
    assert evaluate(samples, "least-squares", {}, Scheme("leave-one-out")).decisions.tolist() == expected


def test_a_masked_class_is_named():
    labels = np.arange(90) % 3
    samples = Samples.from_labels(
        RANDOM.normal(size=(90, 1)) * 0.3 + 4 * labels[:, None], np.array(list("ABC"))[labels]
    )
    assert fit(samples, "least-squares").notes[0].startswith("B is masked")
    assert not fit(samples, "least-squares", degree=2).notes


@pytest.mark.parametrize("classes", [2, 3])
def test_fisher_decides_as_lda_with_equal_priors(classes):
    samples = overlapping(classes, 3)
    peer = LinearDiscriminantAnalysis(priors=np.ones(classes) / classes).fit(samples.points, samples.labels)
    np.testing.assert_array_equal(fit(samples, "fisher").predict(PROBES), peer.predict(PROBES))


def test_no_direction_has_a_larger_criterion_than_fishers():
    samples = overlapping(2, 3)
    scorer = fit(samples, "fisher").scorer
    for direction in [scorer.direction, *RANDOM.normal(size=(20, 3))]:
        one, other = (samples.points[samples.labels == label] @ direction for label in (0, 1))
        criterion = (one.mean() - other.mean()) ** 2 / (len(one) * one.var() + len(other) * other.var())
        assert scorer.criterion(direction) == pytest.approx(criterion)
        assert criterion <= scorer.criterion(scorer.direction) * (1 + 1e-12)


@pytest.mark.parametrize(("classes", "degree", "penalty"), [(2, 1, 0), (2, 3, 0.01), (3, 1, 0), (3, 2, 2)])
def test_logistic_regression_finds_scikit_learns_optimum(classes, degree, penalty):
    samples = overlapping(classes)
    peer = logistic_regression(penalty, solver="newton-cg", tol=1e-10)
    inputs = expanded(samples.points, degree)
    model = fit(samples, "logistic", degree=degree, penalty=penalty)
    expected = peer.fit(inputs, samples.labels).predict_proba(inputs)
    np.testing.assert_allclose(model.posteriors(samples.points), expected, atol=1e-6)
    assert (np.diff(model.training.losses) < 1e-9).all()
    assert not model.notes


def test_separable_classes_have_no_optimum_without_a_penalty():
    samples = Samples.from_labels([[0], [1], [3], [4]], "AABB")
    assert "no minimum" in fit(samples, "logistic").notes[0]
    assert fit(samples, "logistic", penalty=1).thresholds() == pytest.approx([2])


@pytest.mark.parametrize("name", ["perceptron", "least-squares", "logistic"])
@pytest.mark.parametrize(("features", "degree"), [(2, 2), (2, 5), (3, 3)])
def test_curved_regions_equal_predict(name, features, degree):
    model, grid = fit(overlapping(3, features), name, degree=degree), Grid(-3, 4, -5, 6, 90, 70)
    points = np.column_stack([grid.all_points(), np.full(6300, 0.25)])[:, :features]
    regions = model.regions((-3, 4), (-5, 6), (90, 70), through=points[0])
    np.testing.assert_array_equal(regions.ravel(), model.predict(points))


def test_too_many_terms_are_refused():
    with pytest.raises(PrvizError, match="lower the degree"):
        fit(Samples.from_labels(RANDOM.normal(size=(4, 100)), "AABB"), "logistic", degree=3)

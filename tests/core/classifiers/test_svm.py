import numpy as np
import pytest
from sklearn.svm import SVC

from prviz import PrvizError, Samples, Truth, fit
from prviz.core.classifiers.fitting import refit
from prviz.core.plane.slicing import Plane
from prviz.core.plane.view import Grid
from prviz.core.truth.bayes import true_confusion

RANDOM = np.random.default_rng(0)
LABELS = np.arange(120) % 4
POINTS = RANDOM.normal(size=(120, 2)) + np.array([(0, 0), (2, 0), (0, 2), (2, 3)])[LABELS]
FOUR, TWO = Samples.from_labels(POINTS, LABELS), Samples.from_labels(POINTS, LABELS > 1)
KERNELS = [
    ({"kernel": "linear"}, {"kernel": "linear"}),
    ({"gamma": 2, "cost": 10}, {"gamma": 2, "C": 10}),
    ({"kernel": "polynomial", "gamma": 0.5}, {"kernel": "poly", "gamma": 0.5, "degree": 2, "coef0": 1}),
    (
        {"kernel": "polynomial", "gamma": 0.2, "degree": 5},
        {"kernel": "poly", "gamma": 0.2, "degree": 5, "coef0": 1},
    ),
]
every_kernel = pytest.mark.parametrize(
    ("options", "peer"), KERNELS, ids=["linear", "rbf", "conic", "quintic"]
)


def test_a_hard_margin_worked_by_hand():
    model = fit(Samples.from_labels([(3, 3), (4, 3), (1, 1)], "AAB"), "svm", kernel="linear", cost=1e9)
    (found,) = model.scorer.machines.values()
    assert found.rows.tolist() == [0, 2]
    np.testing.assert_allclose(
        [*found.normal, found.bias, *found.multipliers], [0.5, 0.5, -2, 0.25, 0.25], 1e-12
    )
    assert model.boundary(0, 1).kind == "line"
    np.testing.assert_allclose(model.boundary(0, 1).coefficients, [0, 0, 0, 0.5, 0.5, -2], 1e-12)
    np.testing.assert_allclose(model.boundary(1, 0).coefficients, [0, 0, 0, -0.5, -0.5, 2], 1e-12)
    assert model.predict([(2, 2), (2, 1.999)]).tolist() == [0, 1]


def test_xor_worked_by_hand():
    xor = Samples.from_labels([(1, 1), (-1, -1), (1, -1), (-1, 1)], "AABB")
    model = fit(xor, "svm", kernel="polynomial", gamma=1, cost=1e6)
    np.testing.assert_allclose(model.scorer.machines[0, 1].multipliers, [1 / 8] * 4, 1e-12)
    assert model.boundary(0, 1).kind == "crossing lines"
    np.testing.assert_allclose(model.boundary(0, 1).coefficients, [0, 1, 0, 0, 0, 0], 1e-12)


def test_two_samples_worked_by_hand():
    pair = Samples.from_labels([1, 2], "AB")
    bell = fit(pair, "svm", gamma=1, cost=100).scorer.machines[0, 1]
    np.testing.assert_allclose(bell.multipliers, 1 / (1 - np.exp(-1)), 1e-12)
    soft = fit(pair, "svm", kernel="linear", cost=0.5)
    assert soft.scorer.machines[0, 1].multipliers.tolist() == [0.5, 0.5]
    assert soft.thresholds().tolist() == [1.5]


@every_kernel
def test_it_votes_as_scikit_learn_does(options, peer):
    model, oracle = fit(FOUR, "svm", **options), SVC(tol=1e-8, **peer).fit(POINTS, LABELS)
    probes = RANDOM.uniform(-3, 5, (2000, 2))
    np.testing.assert_array_equal(model.predict(probes), oracle.predict(probes))
    np.testing.assert_array_equal(model.scorer.support, np.sort(oracle.support_))
    assert not model.notes


@every_kernel
def test_the_multipliers_are_optimal(options, peer):
    scorer = fit(TWO, "svm", **options).scorer
    found, signs = scorer.machines[1, 0], np.where(TWO.labels == 1, 1, -1)
    margins, multipliers = signs * found.function.values(POINTS), np.zeros(len(POINTS))
    multipliers[found.rows] = found.multipliers
    assert abs(multipliers @ signs) < 1e-10
    assert margins[multipliers < scorer.cost].min() > 1 - 1e-9
    assert margins[multipliers > 0].max() < 1 + 1e-9


@every_kernel
@pytest.mark.parametrize("samples", [TWO, FOUR], ids=["two", "four"])
def test_regions_equal_predict(samples, options, peer):
    model = fit(samples, "svm", **options)
    for view in [(-4, 6, 7, -4), (-3e3, 1e3, -1e3, 2e3), (-1e55, 1e55, -1e55, 1e55)]:
        regions = model.regions(view[:2], view[2:], (131, 90))
        np.testing.assert_array_equal(regions.ravel(), model.predict(Grid(*view, 131, 90).all_points()))


def test_a_slice_of_a_polynomial_is_a_conic():
    points = np.column_stack([POINTS, RANDOM.normal(size=120) + LABELS])
    model = fit(Samples.from_labels(points, LABELS), "svm", kernel="polynomial")
    basis = np.array([[0.5, 0.5, -0.5], [0.6, 0, 0.2]])
    plane, places = Plane(points[3], basis, np.linalg.pinv(basis).T), POINTS[:20]
    x, y = places.T
    terms = np.column_stack([x * x, x * y, y * y, x, y, np.ones(20)])
    expected = model.scorer.functions[1, 3].values(plane.points(places))
    np.testing.assert_allclose(terms @ model.sliced(plane).boundary(1, 3).coefficients, expected, atol=1e-10)


def test_the_true_error_of_a_line():
    truth = Truth({"A": [(1, (0, 0), np.eye(2))], "B": [(1, (2, 0), np.eye(2))]})
    model = fit(Samples.from_labels([(0, 0), (2, 0)], "AB"), "svm", kernel="linear")
    assert true_confusion(truth, model).error == pytest.approx(0.158655, abs=1e-6)


def test_a_drag_refits_only_the_machines_that_it_touches():
    before, points = fit(FOUR, "svm", gamma=1), POINTS + (np.arange(120) == 0)[:, None]
    moved = Samples.from_labels(points, LABELS)
    draft = refit(before, moved, "svm", {"gamma": 1}, draft=True)
    assert draft.scorer.machines[1, 2] is before.scorer.machines[1, 2]
    np.testing.assert_array_equal(draft.predict(POINTS), fit(moved, "svm", gamma=1).predict(POINTS))


def test_too_many_samples_are_refused():
    with pytest.raises(PrvizError, match="limit of 20,000"):
        fit(Samples.from_labels(np.arange(20_001), np.arange(20_001) % 2), "svm")

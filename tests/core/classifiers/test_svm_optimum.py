"""A support vector machine is the optimum, on data as it really comes, or else it is refused."""

import threading
from fractions import Fraction
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.svm import SVC

from prviz import PrvizError, Samples, fit, read_samples
from prviz.core.basics.progress import Cancelled, Task
from prviz.core.evaluation.evaluate import evaluate
from prviz.core.evaluation.roc import roc
from prviz.core.evaluation.schemes import Scheme
from prviz.document.state.document import document_of
from prviz.document.state.method import Method
from prviz.pages.results.rows import tabulate
from prviz.presenters.table import presenter_of
from prviz.reports.rendering import as_text

HERE = Path(__file__).parent
RANDOM = np.random.default_rng(0)
LABELS = np.arange(60) % 2
BLOBS = RANDOM.normal(size=(60, 2)) + 1.5 * LABELS[:, None]
DATA = {
    "marks": BLOBS * 15 + 55,
    "years and income": BLOBS * (10, 2e4) + (40, 6e4),
    "far from 0": BLOBS + np.array([200, -500]),
    "duplicates": BLOBS.round(),
    "separable": (BLOBS + 6 * LABELS[:, None]) * (1, 1e4),
    "wide": RANDOM.normal(size=(60, 90)) * 10 ** RANDOM.uniform(-2, 3, 90),
}


def blobs(count, features=2):
    labels = np.arange(count) % 2
    return Samples.from_labels(
        np.random.default_rng(1).normal(size=(count, features)) + labels[:, None], labels
    )


def solved(model):
    """t, α and t f(x) of every sample."""
    ((positive, _), machine), samples = *model.scorer.machines.items(), model.samples
    signs, multipliers = np.where(samples.labels == positive, 1, -1), np.zeros(len(samples))
    multipliers[machine.rows] = machine.multipliers
    return signs, multipliers, signs * 2 * model.scorer.scores(samples.points)[positive]


def assert_optimal(model, tolerance):
    (signs, multipliers, margins), cost = solved(model), model.scorer.cost
    assert abs(multipliers @ signs) <= 1e-9 * multipliers.sum()
    assert multipliers.max() <= cost
    assert (margins[multipliers < cost] > 1 - tolerance).all()
    assert (margins[multipliers > 0] < 1 + tolerance).all()


def exact_margins(gram, signs, multipliers, cost):
    """In fractions: t f(x) and the free α, given only which samples are on or past the margins."""
    free = np.flatnonzero((multipliers > 0) & (multipliers < cost))
    weights = np.array([Fraction(cost) * int(t) for t in signs * (multipliers == cost)])
    rows = [[*gram[i, free], 1, int(signs[i]) - gram[i] @ weights] for i in free]
    system = np.array([*rows, [*[1] * len(free), 0, -weights.sum()]]) * Fraction(1)
    for k in range(len(system)):
        pivot = k + np.flatnonzero(system[k:, k])[0]
        system[[k, pivot]] = system[[pivot, k]]
        row = system[k] / system[k, k]
        system -= np.outer(system[:, k], row)
        system[k] = row
    weights[free] = system[:-1, -1]
    return (signs * (gram @ weights + system[-1, -1])).astype(float), (signs * weights)[free].astype(float)


def test_features_in_years_and_in_money():
    model = fit(read_samples(HERE / "svm-units.csv"), "svm", kernel="linear")
    (machine,), margins = model.scorer.machines.values(), solved(model)[2]
    assert (model.training_decisions != model.samples.labels).sum() == 6
    objective = machine.normal @ machine.normal / 2 + np.maximum(1 - margins, 0).sum()
    assert objective == pytest.approx(14.40839, abs=5e-6)


@pytest.mark.parametrize("cost", [3, 1e3, 1e9])
@pytest.mark.parametrize("degree", [1, 2, 4])
@pytest.mark.parametrize("name", ["marks", "years and income", "far from 0", "separable"])
def test_it_is_the_optimum_that_exact_arithmetic_gives(name, degree, cost):
    options = {"kernel": "polynomial", "gamma": 1, "degree": degree} if degree > 1 else {"kernel": "linear"}
    points = (DATA[name][:36] * 1024).round() / 1024
    model = fit(Samples.from_labels(points, LABELS[:36]), "svm", cost=cost, **options)
    signs, multipliers, margins = solved(model)
    exact = np.vectorize(Fraction)(points)
    true_margins, free = exact_margins((exact @ exact.T + 1) ** degree, signs, multipliers, cost)
    assert ((free > 0) & (free < cost)).all()
    assert (true_margins[multipliers == 0] >= 1).all()
    assert (true_margins[multipliers == cost] <= 1).all()
    assert margins == pytest.approx(true_margins, rel=1e-4, abs=1e-4)
    assert multipliers[(multipliers > 0) & (multipliers < cost)] == pytest.approx(free, rel=1e-4)


@pytest.mark.parametrize("kernel", ["linear", "polynomial", "rbf"])
@pytest.mark.parametrize("name", DATA)
def test_any_kernel_at_any_cost(name, kernel):
    for cost in (1e-12, 0.01, 3, 1e3, 1e7):
        model = fit(Samples.from_labels(DATA[name], LABELS), "svm", kernel=kernel, cost=cost)
        assert_optimal(model, 1e-5)
        assert not model.notes


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_many_samples_agree_with_scikit_learn(kernel):
    samples = blobs(1600)
    model = fit(samples, "svm", kernel=kernel, cost=2, gamma=0.5)
    oracle = SVC(kernel=kernel, C=2, gamma=0.5, tol=1e-8).fit(samples.points, samples.labels)
    np.testing.assert_array_equal(model.scorer.support, np.sort(oracle.support_))
    assert 2 * model.scorer.scores(BLOBS)[1] == pytest.approx(oracle.decision_function(BLOBS), abs=1e-4)


@pytest.mark.parametrize("cost", [1, 1e4, 1e12])
def test_a_sample_on_the_margin_with_no_multiplier_is_no_support_vector(cost):
    samples = Samples.from_labels([(3, 3), (4, 2), (4, 3), (1, 1)], "AAAB")
    (machine,) = fit(samples, "svm", kernel="linear", cost=cost).scorer.machines.values()
    assert machine.rows.tolist() == [0, 3]
    assert [*machine.normal, machine.bias, *machine.multipliers] == pytest.approx(
        [0.5, 0.5, -2, 0.25, 0.25], rel=1e-12
    )


@pytest.mark.parametrize(("centre", "degree"), [(1e4, 5), (1e8, 2)])
def test_a_polynomial_whose_terms_are_lost_in_rounding_is_refused(centre, degree):
    with pytest.raises(PrvizError, match="could not be found accurately"):
        fit(Samples.from_labels(BLOBS + centre, LABELS), "svm", kernel="polynomial", gamma=1, degree=degree)


def test_a_fit_that_cannot_be_made_accurate_is_refused_and_never_ranked():
    samples, options = Samples.from_labels(BLOBS + 1e6, LABELS), {"kernel": "polynomial", "gamma": 1}
    with pytest.raises(PrvizError, match=r"With C = 1, .* could not be found accurately\. Lower the cost"):
        fit(samples, "svm", degree=8, **options)
    methods = [Method("svm").with_options(degree=degree, **options) for degree in (8, 1)]
    *_, results = tabulate(document_of(samples).but(scheme=Scheme("k-fold")), methods)
    assert "could not be found" in results.rows[0].problem
    assert results.best == [1]


class CancelledAtTheFifthLook(Task):
    looks = 0

    @property
    def cancelled(self):
        self.looks += 1
        return self.looks >= 5

    @cancelled.setter
    def cancelled(self, _):
        pass


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_cancel_leaves_no_solver_running(kernel):
    samples, before = blobs(19_000), set(threading.enumerate())
    with pytest.raises(Cancelled):
        CancelledAtTheFifthLook().run(lambda: fit(samples, "svm", kernel=kernel))
    assert set(threading.enumerate()) <= before


def test_roc_of_three_classes_ranks_within_the_votes():
    samples = read_samples(HERE / "svm-roc.csv")
    oracle = SVC(gamma=0.5, tol=1e-8).fit(samples.points, samples.labels).decision_function(samples.points)
    evaluation = evaluate(samples, "svm", {"gamma": 0.5}, Scheme("training"))
    areas = [roc(evaluation, index).area for index in range(3)]
    assert areas == pytest.approx([roc_auc_score(samples.labels == k, oracle[:, k]) for k in range(3)])
    assert areas == pytest.approx([0.9475, 0.9637, 0.8900], abs=1e-4)


def test_a_tied_vote_still_goes_to_the_first_class():
    model = fit(
        Samples.from_labels([(0, 0), (0, 3), (4, 0), (2, -2), (3, 4)], "AABBC"), "svm", kernel="linear"
    )
    places = np.array(list(product(np.linspace(-2, 6, 81), repeat=2)))
    scores = model.scorer.scores(places)
    tied = places[(scores.round() == 1).all(axis=0) & (scores.argmax(axis=0) > 0)]
    assert set(model.predict(tied)) == {0}
    assert "A, B and C tie" in as_text(presenter_of(model).explain(tied[0]))

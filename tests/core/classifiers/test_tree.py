import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from prviz import Samples, fit
from prviz.core.classifiers.tree import impurity
from prviz.core.plane.view import Grid

RANDOM = np.random.default_rng(0)
LABELS = np.arange(300) % 3
POINTS = RANDOM.normal(size=(300, 2)) + np.array([(0, 0), (2, 0), (1, 2)])[LABELS]
SAMPLES = Samples.from_labels(POINTS, LABELS)


def test_a_tree_worked_by_hand():
    # Gini is 4/9 at the root. Parting at 3.5 leaves 2/9, and at 5.5 it leaves 4/15.
    samples = Samples.from_labels([1, 2, 3, 4, 5, 6], "AAABAB")
    stump = fit(samples, "tree", depth=1)
    assert stump.thresholds().tolist() == [3.5]
    np.testing.assert_allclose(stump.posteriors([0, 3.5, 9]), [(1, 0), (1, 0), (1 / 3, 2 / 3)])
    assert impurity(stump.scorer.tree.counts[0], "gini") == pytest.approx(4 / 9)
    assert impurity(stump.scorer.tree.counts[0], "entropy") == pytest.approx(np.log2(3) - 2 / 3)
    assert stump.scorer.tree.gain(0, "gini") == pytest.approx(2 / 9)
    assert fit(samples, "tree").thresholds().tolist() == [3.5, 4.5, 5.5]
    # Equal priors multiply A by 3/4 and B by 3/2.
    np.testing.assert_allclose(fit(samples, "tree", depth=1, priors="equal").posteriors(9), [(0.2, 0.8)])


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
@pytest.mark.parametrize("depth", [2, 20])
def test_it_is_scikit_learns_tree(criterion, depth):
    oracle = DecisionTreeClassifier(criterion=criterion, max_depth=depth, random_state=0).fit(POINTS, LABELS)
    model, probes = fit(SAMPLES, "tree", criterion=criterion, depth=depth), RANDOM.uniform(-3, 5, (3000, 2))
    np.testing.assert_allclose(model.posteriors(probes), oracle.predict_proba(probes), atol=1e-12)
    np.testing.assert_array_equal(model.predict(probes), oracle.predict(probes))


@pytest.mark.parametrize(
    ("low", "high", "middle"),
    [(0.1, 0.7, 0.4), (1e9, 1e9 + 1, 1e9 + 0.5), (1e-12, 3e-12, 2e-12), (1, 1 + 2e-16, 1)],
)
def test_a_split_lies_midway_in_any_units(low, high, middle):
    model = fit(Samples.from_labels([low, high], "AB"), "tree")
    assert model.scorer.tree.thresholds[0] == middle
    assert model.predict([low, middle, high]).tolist() == [0, 0, 1]


@pytest.mark.parametrize("view", [(-4, 6, -4, 6), (6, -4, 6, -4), (-4.25, 5.75, 5.75, -4.25)])
def test_regions_equal_predict_even_on_a_split(view):
    model = fit(Samples.from_labels(POINTS.round(), LABELS), "tree", depth=20, reject=0.4)
    for size in [(20, 20), (131, 90)]:
        expected = model.predict(Grid(*view, *size).all_points())
        np.testing.assert_array_equal(model.regions(view[:2], view[2:], size).ravel(), expected)
        assert -1 in expected

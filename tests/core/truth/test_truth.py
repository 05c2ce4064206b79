import numpy as np
import pytest

from prviz.core.basics.checks import PrvizError
from prviz.core.classifiers.fitting import fit
from prviz.core.data.samples import Samples
from prviz.core.truth.truth import Truth

UNIT = np.eye(2)
TILTED = [[2, -0.9], [-0.9, 0.7]]


def pair(priors=None):
    return Truth({"z": [(1, (0, 0), UNIT)], "a": [(1, (2, 0), UNIT)]}, priors)


def test_draws_have_the_true_priors_and_moments():
    truth = Truth({"z": [(1, (1, 2), TILTED)], "a": [(3, (-4, 0), UNIT), (1, (4, 0), UNIT)]}, [1, 3])
    samples = truth.sample(80_000, seed=1)
    first, second = (samples.points[samples.labels == index] for index in (0, 1))
    assert samples.classes == ("z", "a")
    assert samples.counts / len(samples) == pytest.approx([0.25, 0.75], abs=0.01)
    assert first.mean(axis=0) == pytest.approx([1, 2], abs=0.04)
    assert np.cov(first.T) == pytest.approx(np.array(TILTED), abs=0.06)
    assert (second[:, 0] < 0).mean() == pytest.approx(0.75, abs=0.01)


def test_draws_are_seeded_and_keep_every_class():
    assert pair().sample(20, seed=3) == pair().sample(20, seed=3) != pair().sample(20, seed=4)
    assert pair([1, 0]).sample(5).counts.tolist() == [5, 0]
    assert pair().sample(0).classes == ("z", "a")


def test_the_bayes_rule_of_gaussians_has_a_conic_boundary_and_no_samples():
    covariance = [[1.1, 0.3], [0.3, 1.9]]
    rule = Truth({1: [(1, (0, 0), covariance)], 2: [(1, (3, 3), covariance)]}).bayes_rule()
    assert (len(rule.samples), rule.samples.classes, rule.notes) == (0, ("1", "2"), ())
    assert rule.boundary(0, 1).kind == "line"
    assert rule.posteriors([1.0, 2.2])[0, 0] == pytest.approx(0.589040, abs=1e-6)


def test_classes_are_matched_by_name():
    drawn = pair().sample(2_000)
    reordered = Samples.from_labels(drawn.points, np.array(drawn.classes)[drawn.labels])
    assert reordered.classes == ("a", "z")
    assert pair().error(fit(reordered)) == pytest.approx(pair().error(fit(drawn)), abs=1e-6)


def test_a_class_that_the_model_lacks_is_all_errors():
    wider = Truth({"new": [(1, (9, 9), UNIT)], "z": [(1, (0, 0), UNIT)], "a": [(1, (2, 0), UNIT)]}, [2, 1, 1])
    assert wider.error(pair().bayes_rule()) == pytest.approx(0.5 + pair().bayes_error() / 2)


@pytest.mark.parametrize(
    ("components", "message"),
    [
        ([], "one or more"),
        ((1, (0, 0), UNIT), "one or more"),
        ([(-1, (0, 0), UNIT)], "none below 0"),
        ([(1, (0, 0, 0), UNIT)], "3 by 3"),
        ([(1, (0, np.nan), UNIT)], "finite"),
        ([(1, (0, 0), 1)], "2 by 2"),
        ([(1, (0, 0), [[1, 0.5], [0, 1]])], "not symmetric"),
        ([(1, (0, 0), [[1, 1], [1, 1]])], "not positive definite"),
        ([(1, (0, 0), -UNIT)], "not positive definite"),
        ([(1, (1e9, 0), 1e-18 * UNIT)], "lost in rounding"),
    ],
)
def test_bad_components_are_refused(components, message):
    with pytest.raises(PrvizError, match=message):
        Truth({"A": components})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Truth({}), "class names"),
        (lambda: Truth({1: [(1, (0, 0), UNIT)], "1": [(1, (0, 0), UNIT)]}), "own name"),
        (lambda: pair([1]), "one prior for each"),
        (lambda: pair().sample(2.5), "whole number"),
        (lambda: pair().sample(5, seed=-1), "seed"),
        (lambda: pair().knn_limit(0), "whole number"),
        (lambda: pair().bayes_rule([[0]]), "2 by 2"),
        (lambda: pair().error("knn"), "needs a model"),
        (lambda: pair().error(fit(pair().sample(0))), "no class"),
        (lambda: pair().error(fit(Samples.from_labels(UNIT, "xy"))), "share no name"),
    ],
)
def test_bad_calls_are_refused(call, message):
    with pytest.raises(PrvizError, match=message):
        call()

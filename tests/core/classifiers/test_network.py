import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import log_loss
from sklearn.neural_network import MLPClassifier

from prviz import PrvizError, Samples, fit
from prviz.core.basics.progress import Cancelled, Task
from prviz.core.classifiers import network
from prviz.core.classifiers.fitting import refit
from prviz.core.plane.view import Grid

RANDOM = np.random.default_rng(0)
LABELS = np.arange(90) % 3
POINTS = (RANDOM.normal(size=(90, 2)) + np.array([(0, 0), (2, 0), (1, 2)])[LABELS]) * (1, 50)
SAMPLES = Samples.from_labels(POINTS, LABELS)


def test_a_forward_pass_worked_by_hand():
    # z = (1, 0), so a = (ln 2, -ln 3), h = (3/5, -4/5) and g = (0, 3 - 4 + 2).
    layers = network.Layers(
        centre=np.array([1.0, 5.0]),
        spreads=np.array([2.0, 3.0]),
        weights=np.array([[np.log(2), 7], [0, 1]]),
        biases=np.array([0, -np.log(3)]),
        outputs=np.array([[0.0, 0.0], [5.0, 5.0]]),
        offsets=np.array([0.0, 2.0]),
    )
    np.testing.assert_allclose(network.NetworkScorer(layers).scores(np.array([[3.0, 5.0]])), [[0], [1]])


def test_xor_needs_more_than_one_unit():
    xor = Samples.from_labels([(1, 1), (-1, -1), (1, -1), (-1, 1)], "AABB")
    assert fit(xor, "network").predict(xor.points).tolist() == [0, 0, 1, 1]
    assert fit(xor, "network", hidden=1).predict(xor.points).tolist() != [0, 0, 1, 1]


def test_it_learns_the_shares_where_samples_coincide():
    model = fit(Samples.from_labels([0, 0, 0, 0, 1, 1, 1], "AAABABB"), "network")
    np.testing.assert_allclose(model.posteriors([0, 1])[:, 0], [3 / 4, 1 / 3], atol=1e-3)
    assert not model.notes


@pytest.mark.parametrize("labels", [LABELS, LABELS > 0], ids=["three", "two"])
def test_it_is_scikit_learns_network_on_standardised_features(labels):
    standardised = (POINTS - POINTS.mean(axis=0)) / POINTS.std(axis=0)
    oracle = MLPClassifier((5,), "tanh", alpha=0, learning_rate_init=0.1, max_iter=12, random_state=3)
    with pytest.warns(ConvergenceWarning):
        oracle.fit(standardised, labels)
    model = fit(Samples.from_labels(POINTS, labels), "network", hidden=5, epochs=12, seed=3)
    np.testing.assert_allclose(model.posteriors(POINTS), oracle.predict_proba(standardised), atol=1e-9)
    np.testing.assert_allclose(model.training.losses[:-1], oracle.loss_curve_)


def test_each_step_is_the_network_after_so_many_epochs(monkeypatch):
    monkeypatch.setattr(network, "_MOST_KEPT_WEIGHTS", 200)
    model = fit(SAMPLES, "network", epochs=10)
    assert model.notes == ("The loss was still falling after 10 epochs. Try more.",)
    for step in (0, 1, 2, 9, 10):
        posteriors = model.at_step(step).posteriors(POINTS)
        assert model.training.losses[step] == pytest.approx(log_loss(LABELS, posteriors))
    np.testing.assert_array_equal(
        model.at_step(9).scorer.layers.weights, fit(SAMPLES, "network", epochs=9).scorer.layers.weights
    )


@pytest.mark.parametrize(
    "rule", [{}, {"loss": [[0, 1, 4], [2, 0, 1], [1, 3, 0]], "reject": 0.3}], ids=["plain", "loss"]
)
def test_regions_equal_predict(rule):
    model = fit(SAMPLES, "network", hidden=20, **rule)
    for view in [(-4, 6, 300, -200), (-400, 300, -1e4, 1e4)]:
        regions = model.regions(view[:2], view[2:], (301, 200))
        np.testing.assert_array_equal(regions.ravel(), model.predict(Grid(*view, 301, 200).all_points()))


def test_a_drag_goes_on_from_the_fit_and_leaves_it_alone():
    before, moved = (
        fit(SAMPLES, "network"),
        Samples.from_labels(POINTS + (np.arange(90) == 0)[:, None], LABELS),
    )
    draft = refit(before, moved, "network", {}, draft=True)
    again = refit(draft, Samples.from_labels(moved.points, LABELS), "network", {}, draft=True)
    assert draft.provisional
    assert 0 < np.abs(draft.posteriors(POINTS) - before.posteriors(POINTS)).mean() < 0.02
    np.testing.assert_array_equal(again.posteriors(POINTS), draft.posteriors(POINTS))


def test_cancel_stops_it_at_the_next_epoch(monkeypatch):
    task, epochs, back_propagation = Task(), [], network.back_propagation

    def cancelling(*arguments):
        epochs.append(task.cancel())
        return back_propagation(*arguments)

    monkeypatch.setattr(network, "back_propagation", cancelling)
    with pytest.raises(Cancelled):
        task.run(lambda: fit(SAMPLES, "network"))
    assert len(epochs) == 1


def test_too_many_samples_are_refused(monkeypatch):
    monkeypatch.setattr(network, "MOST_SAMPLES", 89)
    with pytest.raises(PrvizError, match="90 samples are past the limit of 89"):
        fit(SAMPLES, "network")

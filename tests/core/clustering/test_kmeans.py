import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

from prviz.core.basics.checks import PrvizError
from prviz.core.clustering.kmeans import kmeans, lloyd, nearest_centres, refill_empty
from prviz.core.fast.kmeans import lloyd_with_margins

POINTS = np.random.default_rng(0).normal(size=(3000, 2))


@pytest.mark.parametrize("k", [1, 2, 7])
def test_matches_scikit_learn_from_the_same_start(k):
    run, oracle = kmeans(POINTS, k, POINTS[:k]), KMeans(k, init=POINTS[:k], n_init=1, tol=0).fit(POINTS)
    assert np.array_equal(run.labels, oracle.labels_)
    np.testing.assert_allclose(run.centres, oracle.cluster_centers_, atol=1e-12)
    assert run.sse == pytest.approx(oracle.inertia_)


@pytest.mark.parametrize("start", [None, "random", [[0, 0], [1, 1], [0, 0], [1e9, 0]]])
def test_every_step_is_an_assignment_and_an_update(start):
    run = kmeans(POINTS, 4, start)
    for step, centres in enumerate(run.steps):
        squares, labels = cdist(POINTS, centres, "sqeuclidean"), run.labels_at(step)
        assert np.array_equal(labels, squares.argmin(axis=1))
        assert run.errors[step] == pytest.approx(squares.min(axis=1).sum())
        if step + 1 < len(run.steps):
            following = run.steps[step + 1]
            assert run.moved_errors[step] == pytest.approx(((POINTS - following[labels]) ** 2).sum())
            for label in np.unique(labels):
                np.testing.assert_allclose(following[label], POINTS[labels == label].mean(axis=0), atol=1e-12)
    assert np.bincount(run.labels, minlength=4).all()
    assert bool(run.notes) == isinstance(start, list)


@pytest.mark.parametrize("start", ["k-means++", "random"])
def test_starts_are_distinct_and_seeded(start):
    points = np.repeat(POINTS[:5], 40, axis=0)
    assert kmeans(points, 5, start).sse == pytest.approx(0)
    first, again, other = (kmeans(POINTS, 3, start, seed).steps[0] for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize(("scale", "shift"), [(1e-9, 0), (1, 1e9)])
def test_shift_and_scale_change_nothing(scale, shift):
    assert np.array_equal(kmeans(POINTS[:200] * scale + shift, 4).labels, kmeans(POINTS[:200], 4).labels)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([], 1), "no points"),
        (([[0, np.nan]], 1), "finite"),
        (([[0, 1e300]], 1), "rescale"),
        (([[0, 0], [0, 0], [1, 1]], 3), "2 distinct points"),
        ((POINTS, 0), "whole number"),
        ((POINTS, 2.5), "whole number"),
        ((POINTS, 2, "best"), "Unknown start"),
        ((POINTS, 2, [[0, 0]]), "shape"),
        ((POINTS, 2, None, -1), "seed"),
    ],
)
def test_bad_input_is_explained(arguments, message):
    with pytest.raises(PrvizError, match=message):
        kmeans(*arguments)


@pytest.mark.parametrize(("scale", "shift"), [(0.1, 0), (0.1, 1e6), (3e-9, 0)])
def test_ties_fall_alike_in_any_units(scale, shift):
    random = np.random.default_rng(0)
    for _ in range(200):
        points = np.column_stack(np.divmod(random.choice(64, 5, replace=False), 8))
        moved = points * scale + shift
        assert kmeans(moved, 2, moved[:2]).labels.tolist() == kmeans(points, 2, points[:2]).labels.tolist()


@pytest.mark.parametrize(
    "points",
    [POINTS, POINTS.round(1), POINTS + 1e6, POINTS * (1e-6, 1e6), POINTS.reshape(-1, 60), POINTS[:, :1]],
    ids=["plain", "tied", "far", "unscaled", "wide", "one feature"],
)
@pytest.mark.parametrize("rows", [[0, 1, 2, 3], [0, 0, 1, 1]], ids=["distinct", "emptied"])
def test_the_twin_for_many_points_takes_the_plain_steps(points, rows):
    problem = points, points[rows], points[0], 30
    plain, twin = lloyd(*problem), lloyd_with_margins(*problem, nearest_centres, refill_empty)
    assert np.array_equal(twin.labels, plain.labels)
    np.testing.assert_allclose(twin.steps, plain.steps, rtol=1e-11, atol=1e-14)
    np.testing.assert_allclose(twin.errors, plain.errors, rtol=1e-8)
    assert twin.emptied == plain.emptied == (rows[1] == 0)


def test_a_tie_goes_to_the_first_centre():
    points = np.array([[0.1, 0], [0.3, 0], [0.2, 0]])
    assert kmeans(points, 2, points[:2]).labels.tolist() == [0, 1, 0]


def test_a_huge_feature_blurs_no_other():
    points = np.column_stack([np.full(4, 1.7e18), [0, 1, 10, 11]])
    assert kmeans(points, 2, points[[0, 2]]).labels.tolist() == [0, 0, 1, 1]


def test_masked_points_are_refused():
    with pytest.raises(PrvizError, match="masked"):
        kmeans(np.ma.masked_greater(POINTS, 2), 2)

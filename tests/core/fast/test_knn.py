import numpy as np
import pytest

from prviz.core.data.samples import Samples
from prviz.core.fast.tracers.knn import regions
from prviz.core.neighbours.metrics import METRICS
from prviz.core.plane.view import Grid

VIEW = Grid(-5, 5, -4, 4, 90, 70)
# Pixel centres fall on the whole and half numbers, where samples on a lattice tie exactly.
LATTICE_VIEW = Grid(-4.0625, 4.0625, -3.0625, 3.0625, 65, 49)
MANY = 5000
WEIGHTS = ["uniform", "distance"]
VOTES = {
    "nearest": {"k": 1},
    "even": {"k": 4},
    "weighted": {"k": 5, "weights": "distance"},
    "manhattan": {"k": 4, "metric": "manhattan"},
    "shared ties": {"k": 3, "ties": "share"},
    "shared and weighted": {"k": 3, "ties": "share", "weights": "distance", "metric": "chebyshev"},
}


@pytest.fixture(params=VOTES)
def vote(request):
    return VOTES[request.param]


def test_many_samples_are_enough_for_buckets():
    assert regions._FEW_SAMPLES < MANY < 4 * MANY <= regions._MANY_SAMPLES


def test_far_more_samples_than_pixels(check_regions, blobs, vote):
    check_regions(blobs(6 * MANY), VIEW, "knn", **vote)


@pytest.mark.parametrize("weights", WEIGHTS)
@pytest.mark.parametrize("metric", METRICS)
def test_every_metric(check_regions, blobs, metric, weights):
    for count, k in ((40, 1), (100, 6)) + ((MANY, 3),) * (metric != "learned"):
        samples = blobs(count, move=lambda points: points @ [[1, 0.6], [0, 0.4]])
        check_regions(samples, VIEW, "knn", k=k, metric=metric, weights=weights)


def test_every_rule(check_regions, blobs, vote, rule):
    check_regions(blobs(61), VIEW, "knn", **vote, **rule)


def test_exact_ties_and_samples_on_pixel_centres(check_regions, blobs, vote, rule):
    check_regions(
        blobs(45, move=lambda points: (2 * points).round() / 2), LATTICE_VIEW, "knn", **vote, **rule
    )


@pytest.mark.parametrize(("count", "decimals"), [(400, 0), (MANY, 1), (4 * MANY, 1)])
def test_duplicates(check_regions, blobs, vote, count, decimals):
    check_regions(blobs(count, move=lambda points: points.round(decimals)), LATTICE_VIEW, "knn", **vote)


@pytest.mark.parametrize("weights", WEIGHTS)
def test_a_heap_of_duplicates_votes_in_full(check_regions, weights):
    samples = Samples.from_labels([[-2, 0], [-2, 1], [-3, 0]] + [[2, 0]] * 50, [0] * 3 + [1] * 50)
    assert check_regions(samples, VIEW, "knn", k=4, weights=weights, priors=[1, 4]).any()


def test_samples_all_in_one_place(check_regions, blobs, vote):
    check_regions(blobs(7, move=np.zeros_like), LATTICE_VIEW, "knn", **vote)


@pytest.mark.parametrize("count", [90, MANY])
def test_odd_views(check_regions, blobs, vote, odd_view, count):
    check_regions(blobs(count), odd_view, "knn", **vote)


def test_deep_zoom(check_deep_zoom, blobs, vote):
    check_deep_zoom(blobs(60), "knn", **vote)


@pytest.mark.parametrize("count", [90, MANY])
def test_data_far_from_the_origin(check_regions, blobs, vote, count):
    for scale in (1, 1e-5):
        samples = blobs(count, move=lambda points, scale=scale: 1e9 + scale * points)
        check_regions(samples, Grid(*(1e9 + scale * np.array([-5, 5, -4, 4])), 50, 40), "knn", **vote)


def test_an_outlier_at_the_limit(check_regions, blobs, vote):
    check_regions(blobs(60, move=lambda points: np.vstack([[1e50, 3], points[1:]])), VIEW, "knn", **vote)


@pytest.mark.parametrize("classes", [2, 15, 64])
def test_any_number_of_classes(check_regions, blobs, vote, classes):
    check_regions(blobs(200, classes), VIEW, "knn", **vote)


def test_an_empty_class(check_regions, blobs, vote):
    samples = blobs(40, classes=2)
    check_regions(Samples(samples.points, 2 * samples.labels, ("a", "b", "c")), VIEW, "knn", **vote)


@pytest.mark.parametrize("weights", WEIGHTS)
@pytest.mark.parametrize(("count", "k"), [(1, 1), (2, 5), (6, 6), (7, 6), (400, 300)])
def test_most_samples_voting(check_regions, blobs, count, k, weights):
    check_regions(blobs(count), Grid(-5, 5, -4, 4, 45, 35), "knn", k=k, weights=weights)


@pytest.mark.parametrize(
    "view", [Grid(-9, 9, -7, 7, 270, 200), Grid(0, 0.5, 0, 0.4, 70, 50)], ids=["all", "part"]
)
def test_dense_samples(check_regions, blobs, vote, view):
    check_regions(blobs(4 * MANY), view, "knn", **vote)


def test_lists_that_are_settled_early_to_save_memory(check_regions, blobs, monkeypatch):
    monkeypatch.setattr(regions, "_MOST_WAITING", 1000)
    check_regions(blobs(MANY), Grid(-5, 5, -4, 4, 150, 100), "knn")

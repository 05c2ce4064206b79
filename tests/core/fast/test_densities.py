import numpy as np
import pytest

from prviz.core.data.samples import Samples
from prviz.core.densities.covariance import MODES
from prviz.core.plane.view import Grid

VIEW = Grid(-6, 6, -5, 5, 130, 70)
MODELS = {
    "full": {"classifier": "gaussian"},
    "shared": {"classifier": "gaussian", "covariance": "shared"},
    "mixture": {"classifier": "mixture"},
    "parzen": {"classifier": "parzen"},
}
WITHOUT_RULE = {name: {"classifier": name} for name in ("mahalanobis", "nearest-mean", "dot-product")}
CELLS = {"cells": {"classifier": "gaussian", "reject": 0.45}}
ALL = MODELS | WITHOUT_RULE | CELLS

any_model = pytest.mark.parametrize("options", ALL.values(), ids=ALL)


@pytest.mark.parametrize("covariance", MODES)
def test_every_gaussian_mode_and_rule(check_regions, blobs, covariance, rule):
    for seed, count in enumerate((4, 10, 100)):
        check_regions(blobs(count, seed=seed), VIEW, "gaussian", covariance=covariance, **rule)


@pytest.mark.parametrize("classifier", ["mixture", "parzen"])
def test_mixtures_and_kernels_under_every_rule(check_regions, blobs, classifier, rule):
    check_regions(blobs(40), VIEW, classifier, **rule)


@any_model
def test_odd_views(check_regions, blobs, options, odd_view):
    check_regions(blobs(40), odd_view, **options)


@any_model
def test_deep_zoom(check_deep_zoom, blobs, options):
    check_deep_zoom(blobs(30), **options)


@any_model
@pytest.mark.parametrize("scale", [1, 1e-5])
def test_data_far_from_the_origin(check_regions, blobs, options, scale):
    samples = blobs(40, move=lambda points: 1e9 + scale * points)
    check_regions(samples, Grid(*(1e9 + scale * np.array([-5, 5, -4, 4])), 70, 50), **options)


@any_model
def test_features_of_very_different_scale(check_regions, blobs, options):
    samples = blobs(40, move=lambda points: points * (1e6, 1e-9))
    check_regions(samples, Grid(-5e6, 5e6, -4e-9, 4e-9, 70, 50), **options)


@any_model
@pytest.mark.parametrize("classes", [1, 2, 9, 15])
def test_any_number_of_classes(check_regions, blobs, options, classes):
    check_regions(blobs(8 * classes, classes), VIEW, **options)


@any_model
@pytest.mark.parametrize("shift", [(0, 0), (2, 0), (0, 2), (2, 2)])
def test_boundaries_through_pixel_centres_and_classes_that_tie_everywhere(check_regions, options, shift):
    square = np.array([[-1, -1], [-1, 0], [0, -1], [0, 0], [-1, 0]])
    samples = Samples.from_labels(np.vstack([square + shift, square, square]), np.repeat([0, 1, 2], 5))
    check_regions(samples, Grid(-4.05, 4.05, -3.05, 3.05, 81, 61), **options)


def test_enough_kernels_for_their_shortcuts(check_regions, blobs):
    check_regions(blobs(3200, classes=2), Grid(-9, 9, -7, 7, 70, 50), "parzen")

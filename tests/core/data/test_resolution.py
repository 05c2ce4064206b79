from contextlib import suppress

import numpy as np
import pytest

import prviz
from prviz import PrvizError, Samples
from prviz.core.data.samples import subset
from prviz.document.state.document import document_of
from prviz.files.project import Project, open_project, save_project

LABELS = np.repeat([0, 1], 30)
POINTS = np.random.default_rng(0).normal(size=(60, 2)) + 2 * LABELS[:, None]
METHODS = [
    *((name, {}) for name in ("gaussian", "mahalanobis", "nearest-mean", "dot-product", "mixture", "parzen")),
    *((name, {"covariance": mode}) for name in ("gaussian", "mixture") for mode in ("spherical", "diagonal")),
    *((name, {"shrinkage": 0.1}) for name in ("gaussian", "mahalanobis")),
    *(
        ("knn", {"metric": name})
        for name in ("euclidean", "manhattan", "standardised", "mahalanobis", "learned")
    ),
]


def read(points, folder, **choices):
    np.savetxt(folder / "table.txt", np.c_[points, LABELS])
    return prviz.read_samples(folder / "table.txt", **choices)


@pytest.mark.parametrize("scale", [1e-160, 1e-320])
def test_every_way_in_refuses_samples_that_barely_differ(scale, tmp_path):
    points = POINTS * scale
    for way_in in (
        lambda: Samples.from_labels(points, LABELS),
        lambda: read(points, tmp_path),
        lambda: read(points, tmp_path, project="pca"),
        lambda: read(points + np.array([0, 1]), tmp_path),
        lambda: prviz.kmeans(points, 2),
        lambda: prviz.hierarchy(points, "ward"),
    ):
        with pytest.raises(PrvizError, match=r"below 1e-150 are lost in rounding: rescale"):
            way_in()


def test_fisher_does_not_drop_a_tiny_feature(tmp_path):
    with pytest.raises(PrvizError, match="feature 3 differ"):
        read(np.c_[POINTS, LABELS * 1e-170], tmp_path, project="fisher", label="4")


@pytest.mark.parametrize("variance", [1e-122, 1e-320])
def test_a_truth_that_is_too_narrow_is_refused(variance):
    with pytest.raises(PrvizError, match=r"not above 1e-60.*rescale"):
        prviz.Truth({"A": [(1, (0, 0), np.diag([1, variance]))]})


def test_a_narrow_truth_has_the_right_bayes_error():
    covariance = 1e-118 * np.eye(2)
    truth = prviz.Truth({"A": [(1, (0, 0), covariance)], "B": [(1, (2e-59, 0), covariance)]})
    assert truth.bayes_error() == pytest.approx(0.158655, abs=1e-5)


def test_clusters_are_right_down_to_the_limit():
    tiny = POINTS * 2.0**-498
    assert prviz.kmeans(tiny, 3).labels.tolist() == prviz.kmeans(POINTS, 3).labels.tolist()
    assert prviz.hierarchy(tiny, "ward").cut(3).tolist() == prviz.hierarchy(POINTS, "ward").cut(3).tolist()


@pytest.mark.parametrize(("classifier", "options"), METHODS)
@pytest.mark.parametrize("scaled", [(1, 1), (1, 0)], ids=["both features", "one feature"])
def test_a_fit_is_refused_where_it_would_go_wrong(classifier, options, scaled):
    def decisions(power):
        points = POINTS * 0.5 ** (power * np.array(scaled))
        return prviz.fit(Samples.from_labels(points, LABELS), classifier, **options).predict(points).tolist()

    accepted = {}
    for power in (194, 210, 495):
        with suppress(PrvizError):
            accepted[power] = decisions(power)
    assert all(each == decisions(60) for each in accepted.values())
    assert 194 in accepted


@pytest.mark.parametrize(
    ("classifier", "options", "scales"),
    [
        ("knn", {"metric": "euclidean"}, 1e-140),
        ("dot-product", {}, 1e-140),
        ("nearest-mean", {}, (1, 1e-200)),
        ("gaussian", {"covariance": "spherical"}, (1, 1e-200)),
    ],
)
def test_only_a_variance_needs_the_higher_limit(classifier, options, scales):
    samples = Samples.from_labels(POINTS * scales, LABELS)
    assert (prviz.fit(samples, classifier, **options).predict(samples.points) == samples.labels).mean() > 0.4
    with pytest.raises(PrvizError, match=r"below 1e-58 their variance is lost in rounding: rescale"):
        prviz.fit(samples)


@pytest.mark.parametrize(
    "points", [[(1e-200, 0), (1, 1e-320), (2, 3)], [(1e-200, 0)], [(1e-200, 0), (1e-200, 1)]]
)
def test_tiny_values_and_constant_features_are_harmless(points):
    assert not prviz.fit(Samples.from_labels(points, "A" * len(points))).predict(points).any()
    assert prviz.kmeans(points, 1).centres[0] == pytest.approx(np.mean(points, axis=0))


def test_samples_left_by_a_deletion_are_saved_and_opened_whole(tmp_path):
    left = subset(Samples.from_labels([(0, 0), (1e-200, 0), (1, 1)], "ABA"), np.arange(2))
    save_project(tmp_path / "left.prviz", Project(document_of(left)))
    assert open_project(tmp_path / "left.prviz").document.samples.points.tolist() == [[0, 0], [1e-200, 0]]

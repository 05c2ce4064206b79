import numpy as np
import pytest

from prviz.core.classifiers.fitting import fit
from prviz.core.data.samples import Samples
from prviz.core.plane.view import Grid

RULES = {
    "counts": {},
    "priors": {"priors": [0.15, 0.25, 0.6]},
    "barred class": {"priors": [0.3, 0, 0.7]},
    "loss by class": {"loss": [[0, 3, 3], [1, 0, 1], [0.5, 0.5, 0]]},
    "general loss": {"loss": [[0, 1, 4], [2, 0, 1], [1, 3, 0.5]]},
    "free mistakes": {"loss": [[0, 0, 1], [1, 0, 0], [0, 0, 0]]},
    "reject": {"reject": 0.4},
    "everything": {"priors": "equal", "loss": [[0, 1, 2], [0, 0, 1], [1, 1, 0]], "reject": 0.2},
}
VIEWS = {
    "reversed": Grid(5, -5, 4, -4, 71, 50),
    "far out": Grid(-1e5, 1e5, -1e5, 1e5, 40, 30),
    "far aside": Grid(1e7, 1e7 + 10, -4, 4, 40, 30),
    "horizon": Grid(-1e60, 1e60, -1e60, 1e60, 21, 17),
    "minute": Grid(0, 1e-300, 0, 1e-300, 9, 9),
    "stretched": Grid(-5, 5, 0, 1e-3, 90, 20),
    "one pixel": Grid(-1, 1, -1, 1, 1, 1),
    "one row": Grid(-5, 5, -1, 1, 300, 1),
    "one column": Grid(-1, 1, -5, 5, 1, 300),
}


@pytest.fixture(params=RULES)
def rule(request):
    """Options for three classes."""
    return RULES[request.param]


@pytest.fixture(params=VIEWS)
def odd_view(request):
    return VIEWS[request.param]


@pytest.fixture
def blobs():
    def make(count, classes=3, seed=0, move=lambda points: points):
        random = np.random.default_rng(seed)
        labels = np.arange(count) % classes
        shapes = np.eye(2) + 0.3 * random.normal(size=(classes, 2, 2))
        noise = np.einsum("nij,nj->ni", shapes[labels], random.normal(size=(count, 2)))
        points = random.uniform(-1.5, 1.5, (classes, 2))[labels] + noise
        return Samples(move(points), labels, tuple(map(str, range(classes))))

    return make


@pytest.fixture
def check_regions():
    """Fits, asserts that the regions equal the decision at every pixel centre, and returns them."""

    def check(samples, grid, classifier, **options):
        model = fit(samples, classifier, **options)
        regions = model.decide_grid(grid)
        assert regions.dtype == np.int8
        np.testing.assert_array_equal(
            regions, model.decide(grid.all_points()).reshape(grid.height, grid.width)
        )
        return regions

    return check


@pytest.fixture
def check_deep_zoom(check_regions):
    """Closes in on a boundary, until a pixel is narrower than the gap between two floats."""

    def check(samples, classifier, **options):
        grid, steps = Grid(-4, 4, -4, 4, 40, 40), 0
        for half in (1e-1, 3e-3, 1e-4, 3e-6, 1e-7, 3e-9, 1e-10, 3e-12, 1e-13, 3e-15, 0):
            regions = check_regions(samples, grid, classifier, **options)
            rows, columns = np.nonzero(regions[:, 1:] != regions[:, :-1])
            if not len(rows):
                break
            x, y = grid.points(columns + 0.5, rows)[len(rows) // 2]
            grid, steps = Grid(x - half, x + half, y - half, y + half, 40, 40), steps + 1
        assert steps >= 8

    return check

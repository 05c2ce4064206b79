import numpy as np
import pytest

from prviz import fit
from prviz.core.data.generators import GENERATORS, generate


@pytest.mark.parametrize("name", GENERATORS)
def test_a_seed_gives_the_same_balanced_samples(name):
    _, class_count, noise, _ = GENERATORS[name]
    samples = generate(name, 301, noise, seed=1)
    assert samples == generate(name, 301, noise, seed=1) != generate(name, 301, noise, seed=2)
    assert (len(samples), len(samples.classes), np.ptp(samples.counts)) == (301, class_count, 1)
    assert 6 < np.ptp(samples.points, axis=0).max() < 11
    assert len(generate(name, 0, noise, seed=1)) == 0


@pytest.mark.parametrize("name", GENERATORS)
def test_without_noise_the_classes_do_not_touch(name):
    model, fresh = fit(generate(name, 1000, 0, seed=1), "knn", k=1), generate(name, 200, 0, seed=2)
    np.testing.assert_array_equal(model.predict(fresh.points), fresh.labels)


def test_noise_is_a_standard_deviation():
    added = generate("moons", 20_000, 0.7, seed=0).points - generate("moons", 20_000, 0, seed=0).points
    np.testing.assert_allclose(np.cov(added.T), 0.49 * np.eye(2), atol=0.02)


def test_xor_and_rings_have_their_shapes():
    xor, rings = generate("xor", 100, 0, seed=0), generate("rings", 100, 0, seed=0)
    np.testing.assert_array_equal(xor.points.prod(axis=1) < 0, xor.labels)
    assert len(np.unique(xor.points, axis=0)) == 4
    np.testing.assert_allclose(np.hypot(*rings.points.T), 1.3 + 2 * rings.labels, atol=1e-4)

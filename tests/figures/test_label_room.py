import numpy as np
import pytest

from prviz.core.plane.view import View
from prviz.figures.figure import Resolution
from prviz.figures.free_room import LabelRoom

PIXELS = Resolution(View(0, 800, 0, 600), 800, 600)
CENTRE, UP = np.array([400.0, 300.0]), np.array([0.0, 1.0])


def circle(radius):
    angles = np.linspace(0, 2 * np.pi, 145)
    return CENTRE + radius * np.column_stack([np.cos(angles), np.sin(angles)])


@pytest.mark.parametrize("seed", range(5))
def test_labels_keep_clear_of_samples(seed):
    samples = np.random.default_rng(seed).uniform(-200, 1000, (600, 2))
    places = LabelRoom(samples, PIXELS).places_on(circle(280), CENTRE, UP)
    assert len(places) > 10
    assert not (np.abs(places[:, None] - samples) < (18, 8)).all(axis=2).any()


def test_the_best_place_faces_outward():
    room = LabelRoom(CENTRE[None], PIXELS)
    assert room.places_on(circle(100), CENTRE, UP)[0, 1] > 399
    assert room.places_on(circle(100), CENTRE, -UP)[0, 1] < 201


def test_a_small_contour_has_no_label():
    assert not len(LabelRoom(np.empty((0, 2)), PIXELS).places_on(circle(15), CENTRE, UP))

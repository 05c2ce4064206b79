import numpy as np
import pytest
from scipy.stats import chi2

from prviz.core.plane.view import View
from prviz.document.state.settings import nth_style
from prviz.figures.curves import curve_plot
from prviz.figures.figure import Series
from prviz.figures.marks import Stroke
from prviz.figures.shapes import ellipse
from prviz.figures.ticks import tick_format_for, tick_text
from prviz.presenters.densities.contours import MASSES


def test_contour_labels_are_the_masses_in_two_dimensions():
    assert pytest.approx(chi2(2).cdf([1, 4, 9])) == MASSES


@pytest.mark.parametrize("view", [None, View(-1, 1, -1, 1), View(3, 3 + 1e-6, 1, 1 + 1e-6)])
def test_an_ellipse_lies_at_its_mahalanobis_distance(view):
    covariance = np.array([[4, -1.5], [-1.5, 1]])
    points = ellipse(np.zeros(2), covariance, 2, view)
    np.testing.assert_allclose((points @ np.linalg.inv(covariance) * points).sum(axis=1), 4)


@pytest.mark.parametrize(
    ("low", "high", "title", "last"),
    [(-2, 3, "x", "3"), (0, 4e-9, "x / 10⁻⁹", "4"), (1e9 - 2, 1e9 + 3, "x − 1000000000", "3")],
)
def test_axis_numbers_stay_short_and_true(low, high, title, last):
    notation = tick_format_for(low, high)
    assert (notation.title("x"), tick_text(notation.shown(high), 1)) == (title, last)


def test_every_class_looks_different():
    assert len({nth_style(index).colour for index in range(15)}) == 15
    assert len(set(map(nth_style, range(64)))) == 64


def test_a_curve_of_no_errors_lies_at_the_foot_of_its_axis():
    series = Series("test", np.arange(1.0, 4), np.zeros(3), Stroke("#000000"))
    view = curve_plot([series], "k", "Error").view
    assert -0.1 < view.y0 < 0 < view.y1

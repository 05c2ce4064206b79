"""The numbers on the axes, against where the samples are really drawn."""

import numpy as np
import pypdfium2
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor, QImage

import prviz
from tests.drawing import Drawing
from tests.outside import LOOKS, drawing_of, drawing_on_screen, plotted, screen_of
from tests.user import pixels_of

# One sample of each class, so that its colour finds it.
CORNERS = np.array([(1.0, 7.0), (6.0, 2.0), (9.0, 4.5)])
NAMES = list(LOOKS)
RANGES = {
    "plain": ((1, 1), (0, 0)),
    "negative": ((10, 0.1), (-70, -3)),
    "powers": ((1e-9, 1e12), (0, 0)),
    "offsets": ((1, 1), (1e9, -5e6)),
    "offsets and powers": ((1e-6, 1e7), (-40, 3e14)),
}
in_every_range = pytest.mark.parametrize(("scale", "offset"), RANGES.values(), ids=RANGES)


def places_by_colour(pixels):
    places = []
    for look in LOOKS.values():
        rows, columns = np.nonzero(np.abs(pixels - QColor(look.colour).getRgb()[:3]).max(axis=2) < 40)
        places.append((columns.mean() + 0.5, rows.mean() + 0.5))
    return np.array(places)


def assert_axes_are_true_on_screen(canvas, points):
    plot, pixels = drawing_on_screen(canvas).plot, screen_of(canvas)
    pixels[: int(plot.top)] = 255  # the legend has the same colours
    np.testing.assert_allclose(plot.place(points), places_by_colour(pixels), atol=1.5)
    for scale in (plot.x, plot.y):
        np.testing.assert_allclose(scale.place(scale.values), scale.places, atol=1)


@in_every_range
def test_samples_read_off_the_axes_of_an_svg_are_the_samples(draw, scale, offset):
    plot = draw(CORNERS * scale + offset, NAMES, equal_axes=False).plot
    read = np.concatenate([plot.markers(look) for look in LOOKS.values()])
    np.testing.assert_allclose((read - offset) / scale, CORNERS, atol=0.02)
    assert (plot.x.name, plot.y.name) == ("girth", "height")
    for axis in (plot.x, plot.y):
        np.testing.assert_allclose(axis.place(axis.values), axis.places, atol=0.5)


def test_x_rises_to_the_right_and_y_upwards_at_one_scale(qapp, tmp_path):
    model = prviz.fit(prviz.Samples.from_labels(CORNERS, NAMES), "nearest-mean")
    prviz.export_figure(model, tmp_path / "figure.svg", (800, 600))
    drawing = Drawing((tmp_path / "figure.svg").read_bytes())
    origin, moved = drawing.plot.place(np.array([(0, 0), (1, 1)]))
    right, down = moved - origin
    assert right > 0
    assert down == pytest.approx(-right, rel=0.005)
    read = [drawing.plot.markers(drawing.legend[name].look)[0] for name in NAMES]
    np.testing.assert_allclose(read, CORNERS, atol=0.02)


def test_a_png_has_the_samples_where_the_axes_put_them(project):
    path = project(CORNERS, NAMES)
    plot, pixels = drawing_of(path).plot, pixels_of(QImage(str(plotted(path, ".png"))))[..., :3]
    zoom = len(pixels) / 480
    pixels[: int(plot.top * zoom)] = 255
    np.testing.assert_allclose(places_by_colour(pixels) / zoom, plot.place(CORNERS), atol=1.5)


def test_samples_read_off_the_axes_of_a_pdf_are_the_samples(project):
    # No number is on both axes.
    points = CORNERS + np.array([10, 30])
    with pypdfium2.PdfDocument(plotted(project(points, NAMES, equal_axes=False), ".pdf")) as pages:
        page = pages[0]
        text, height = page.get_textpage(), page.get_height()
        pixels = page.render(2, rev_byteorder=True).to_numpy()[..., :3].astype(int)

        def place_of(words):
            first, count = text.search(words).get_next()
            boxes = np.array([text.get_charbox(index) for index in range(first, first + count)])
            return 2 * np.array([boxes[:, ::2].mean(), height - boxes[:, 1::2].mean()])

        pixels[: int(place_of("oak")[1]) + 12] = 255
        numbers = [(place_of("11")[0], place_of("37")[1]), (place_of("16")[0], place_of("32")[1])]
    np.testing.assert_allclose(places_by_colour(pixels)[:2], numbers, atol=4)


def test_the_axes_on_screen_are_true_in_every_range(user, show):
    for scale, offset in RANGES.values():
        show(CORNERS * scale + offset, NAMES, equal_axes=False, method={"classifier": "nearest-mean"})
        assert_axes_are_true_on_screen(user.canvas, CORNERS * scale + offset)


def test_the_axes_on_screen_follow_a_zoom_and_a_pan(user, show):
    show(CORNERS, NAMES, method={"classifier": "nearest-mean"})
    middle = user.canvas.rect().center()
    user.wheel(user.canvas, middle, -2)
    assert_axes_are_true_on_screen(user.canvas, CORNERS)
    user.press("H")
    user.sweep(user.canvas, [middle, middle + QPoint(40, -30)])
    assert_axes_are_true_on_screen(user.canvas, CORNERS)

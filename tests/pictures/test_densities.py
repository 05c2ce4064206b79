"""Densities have their true height with one class, and on slices of many features."""

import re

import numpy as np
import pytest
from scipy.stats import gaussian_kde, norm

from prviz import Samples
from prviz.core.models.section import cut_along, default_ends
from prviz.document.analysis.analysis import analyse
from prviz.document.state.document import document_of
from prviz.figures.figure import Resolution, marks_in
from prviz.figures.marks import Facets, Label
from prviz.pages.section import ruler_for, section_figure
from prviz.pages.surface import surface_figure
from tests.drawing import Drawing
from tests.outside import main

VALUES = np.random.default_rng(0).normal(5, 2, 30).round(2)
BELL = norm(VALUES.mean(), VALUES.std()).pdf


@pytest.mark.parametrize(
    ("flags", "density"),
    [
        (["gaussian"], BELL),
        (["mahalanobis"], BELL),
        (["mixture", "--components", "1"], BELL),
        (["parzen"], gaussian_kde(VALUES)),
    ],
)
def test_the_curve_of_a_single_class_is_its_density(flags, density, qapp, tmp_path):
    table, picture = tmp_path / "one.csv", tmp_path / "one.svg"
    table.write_text("height,class\n" + "".join(f"{value},oak\n" for value in VALUES))
    assert main(["plot", str(table), "--classifier", *flags, "-o", str(picture)]) == 0
    plot = Drawing(picture.read_bytes()).plot
    x, y = max((mark.points for mark in plot.marks("line")), key=lambda points: points[:, 1].sum()).T
    np.testing.assert_allclose(y, density(x), atol=0.002)


@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_a_slice_of_many_features_names_the_power_of_ten_of_its_densities(unit):
    labels = np.arange(60) % 2
    points = (np.random.default_rng(0).normal(size=(60, 120)) + np.outer(labels, np.eye(120)[0] * 3)) * unit
    document = document_of(Samples.from_labels(points, labels))
    analysis = analyse(document.but(method=document.method.with_options(covariance="diagonal")))
    model = analysis.space.sliced(analysis.model)
    ends = default_ends(model)
    cut = cut_along(model, ends)
    along = np.tile(points.mean(axis=0), (len(cut.along), 1))
    along[:, :2] = ends[0] + np.outer(cut.along, ends[1] - ends[0])
    classes = (points[labels == each] for each in (0, 1))
    logs = np.array([norm.logpdf(along, each.mean(axis=0), each.std(axis=0)).sum(axis=1) for each in classes])
    peak = (logs.max() + np.log(0.5)) / np.log(10)

    plot = section_figure(analysis.space.drawn, model, cut, ruler_for(ends, ("x", "y"))).plots[0]
    assert np.log10(plot.view.y1) + power_in(plot.y_label) == pytest.approx(peak, abs=0.05)
    surface = surface_figure(analysis.space, analysis.model).plots[0]
    marks = marks_in(surface.slow_marks(Resolution(surface.view, 600, 600)).under)
    assert len(next(each for each in marks if isinstance(each, Facets)).polygons) > 100
    title = next(each.text for each in marks if isinstance(each, Label) and "density" in each.text)
    assert power_in(title) == pytest.approx(peak, abs=1)


def power_in(title):
    return int(re.search("/ 10(.+)", title)[1].translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")))

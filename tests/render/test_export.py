import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pypdfium2
import pytest
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

import prviz
from prviz.core.data.generators import generate
from prviz.document.state.figure_settings import FigureSettings, Size
from prviz.document.state.settings import Camera
from prviz.document.state.space import space_of
from prviz.files.examples import find_example
from prviz.files.project import open_project
from prviz.pages.surface import surface_figure
from prviz.render.export import write_figure
from tests.user import pixels_of, tint

BLOBS = generate("blobs", 60, 1.0, 0)

pytestmark = pytest.mark.usefixtures("qapp")


def exported(folder, model, size, suffix="png", **options):
    path = folder / f"figure.{suffix}"
    prviz.export_figure(model, path, size, **options)
    if suffix == "pdf":
        with pypdfium2.PdfDocument(path) as pages:
            drawn = pages[0].render(size[0] / pages[0].get_width(), rev_byteorder=True).to_numpy()
            return drawn[: size[1], : size[0], :3].astype(int)
    image = QImage(str(path))
    if suffix == "svg":
        image = QImage(*size, QImage.Format.Format_RGB32)
        # Qt's renderer takes a list of fonts for one name, so it is given only the first.
        svg = re.sub(rb"""font-family="'?([\w ]+)[^"]*""", rb'font-family="\1', path.read_bytes())
        with QPainter(image) as painter:
            QSvgRenderer(svg).render(painter)
    return pixels_of(image)[..., :3]


def shrunk(pixels, factor):
    return pixels.reshape(len(pixels) // factor, factor, -1, factor, 3).mean(axis=(1, 3))


@pytest.mark.parametrize("suffix", ["svg", "pdf"])
def test_vector_files_show_what_the_png_shows(tmp_path, suffix):
    model = prviz.fit(BLOBS, reject=0.2)
    png, other = (exported(tmp_path, model, (1280, 960), each, title="Blobs") for each in ("png", suffix))
    assert np.abs(shrunk(png, 16) - shrunk(other, 16)).max() < 25


@pytest.mark.parametrize("size", [(1600, 1200), (900, 250)])
def test_every_format_has_the_same_size_on_paper(tmp_path, size):
    for suffix in ("png", "svg", "pdf"):
        prviz.export_figure(prviz.fit(BLOBS), tmp_path / f"a.{suffix}", size)
    millimetres = 1000 * np.array(size) / QImage(str(tmp_path / "a.png")).dotsPerMeterX()
    svg = ElementTree.parse(tmp_path / "a.svg").getroot()
    declared = [float(svg.get(side).removesuffix("mm")) for side in ("width", "height")]
    assert declared == pytest.approx(millimetres, abs=0.1)
    with pypdfium2.PdfDocument(tmp_path / "a.pdf") as pages:
        assert np.array(pages.get_page_size(0)) * 25.4 / 72 == pytest.approx(millimetres, abs=0.3)


def test_svg_text_falls_back_on_a_generic_font(tmp_path):
    title = 'font-family="Mine"'
    prviz.export_figure(prviz.fit(BLOBS), tmp_path / "a.svg", title=title)
    texts = ElementTree.parse(tmp_path / "a.svg").findall(".//{*}text")
    assert {each.get("font-family").split(", ")[-1] for each in texts} == {"sans-serif"}
    assert title in [each.text for each in texts]


def test_lines_markers_and_text_keep_their_proportions(tmp_path):
    small, large = (exported(tmp_path, prviz.fit(BLOBS, "knn"), (640 * n, 480 * n)) for n in (1, 4))
    assert np.abs(shrunk(small, 8) - shrunk(large, 32)).max() < 25


def test_regions_cover_the_shares_that_the_model_gives_them(tmp_path):
    model = prviz.fit(prviz.Samples.from_labels([(-1, -1), (-1, 1), (1, -1), (1, 1)], "AABB"), "knn", k=1)
    pixels = exported(tmp_path, model, (800, 600))
    left, right = (np.abs(pixels - tint(colour)).max(axis=2) < 2 for colour in ("#0072b2", "#d55e00"))
    assert left.sum() == pytest.approx(right.sum(), rel=0.01)
    assert left.mean() > 0.3
    assert np.nonzero(left[300])[0].max() < np.nonzero(right[300])[0].min()


def test_a_users_text_stays_text_in_svg(tmp_path):
    names = ["<b>x</b>", "=1+1", "p & q"]
    samples = prviz.Samples.from_labels(BLOBS.points, [names[label] for label in BLOBS.labels])
    prviz.export_figure(prviz.fit(samples), tmp_path / "names.svg", title="</text>\x07!")
    texts = {each.text for each in ElementTree.parse(tmp_path / "names.svg").iterfind(".//{*}text")}
    assert {*names, "</text> !"} <= texts


@pytest.mark.parametrize("classifier", ["gaussian", "dot-product", "knn", "mixture", "parzen"])
@pytest.mark.parametrize(
    ("points", "labels"),
    [
        ([(1, 1)], "A"),
        ([(1, 1), (1, 1), (1, 1)], "AAB"),
        ([(0, 0), (1, 1), (2, 2), (3, 3), (4, 4), (5, 5)], "AAABBB"),
        (BLOBS.points * (1e-9, 1e12), BLOBS.labels),
        (BLOBS.points + 1e9, BLOBS.labels),
    ],
)
def test_awkward_data_draws_regions(tmp_path, classifier, points, labels):
    pixels = exported(tmp_path, prviz.fit(prviz.Samples.from_labels(points, labels), classifier), (320, 240))
    assert (pixels[60:180, 80:280].min(axis=2) < 250).mean() > 0.9


@pytest.mark.parametrize("size", [(1, 1), (16384, 3), (2, 3000)])
def test_any_size_within_the_limit(tmp_path, size):
    assert exported(tmp_path, prviz.fit(BLOBS), size).shape[:2] == size[::-1]


@pytest.mark.parametrize("elevation", [5, 30, 90])
@pytest.mark.parametrize("azimuth", [-25, 0, 20, 45, 80, 160])
def test_a_narrow_surface_names_both_axes(tmp_path, azimuth, elevation):
    iris = open_project(find_example("iris").path).document
    figure = surface_figure(
        space_of(replace(iris, camera=Camera(azimuth, elevation))), prviz.fit(iris.samples)
    )
    write_figure(figure, FigureSettings(size=Size(400, 520)), tmp_path / "surface.svg")
    texts = {text.strip() for text in ElementTree.parse(tmp_path / "surface.svg").getroot().itertext()}
    assert {"petal length (cm)", "petal width (cm)"} <= texts

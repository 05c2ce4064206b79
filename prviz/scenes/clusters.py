"""The layers of Cluster mode: cells, the paths of the centres, and the samples in their clusters' colours."""

from collections.abc import Sequence

import numpy as np

from prviz.core.basics.arrays import Floats, Ints
from prviz.core.clustering.em import SoftClusters
from prviz.core.clustering.linkage import LINKAGES
from prviz.core.models.intervals import find_intervals
from prviz.document.analysis.cluster_styles import MOST_NAMED_CLUSTERS
from prviz.document.analysis.clusters import Clusters
from prviz.document.state.space import Space
from prviz.document.state.styles import ClassStyle
from prviz.figures.decisions import BOUNDARY, channels, outlines_of, region_areas
from prviz.figures.figure import Resolution, SlowMarks
from prviz.figures.marks import INK, Label, Lines, Mark, Marker, Scatter, Stroke
from prviz.figures.scatter import class_markers, count_in_view, is_crowded, pile_marks, with_halos
from prviz.figures.shapes import ellipse
from prviz.presenters.densities.contours import MEAN_SIZE, mean_mark
from prviz.scenes.line import interval_marks

PATH = Stroke(INK, 1.3)
SMALL_CENTRE = Marker(INK, "cross", 6.5)
# Soft colours are rounded to this many steps between two clusters, which keeps the markers few.
_BLENDS = 8
_MOST_MARKERS = 250
_CORNERS = np.array([(1, 1), (-1, 1), (1, -1), (-1, -1)])


def cluster_marks(clusters: Clusters, space: Space, size: float, resolution: Resolution) -> SlowMarks:
    slow, styles, shown = SlowMarks(), clusters.styles, space.drawn.layers
    regions, plane, places = clusters.regions, space.plane, space.drawn.samples.points
    crowded = "samples" in shown and is_crowded(count_in_view(places, resolution.view), resolution)
    boundaries: list[Mark] = []
    if regions and space.is_line:
        intervals = find_intervals(regions.scorer, regions.rule, clusters.points[:, 0])
        slow.under += interval_marks(intervals, styles, shown, resolution.view)
    elif regions and shown & {"regions", "boundaries"}:
        outlines = outlines_of(regions.sliced(plane) if plane else regions, resolution)
        if "regions" in shown:
            slow.under += region_areas(outlines, styles)
        if "boundaries" in shown:
            boundaries.append(Lines(outlines.boundaries, BOUNDARY._replace(width=1.0, opacity=0.7)))
    if not crowded:
        slow.under += boundaries
    if "samples" in shown:
        if isinstance(clusters.run, SoftClusters):
            markers = _soft_markers(places, clusters.run.responsibilities(clusters.step), styles, size)
        else:
            markers = _hard_markers(places, clusters.labels, styles, size)
        slow.under += pile_marks([markers], resolution, space.is_line)
        slow.over.append(markers)
        slow.over += letter_marks(clusters, places, resolution)
    if crowded:
        slow.over += with_halos(boundaries)
    if clusters.mixture and "contours" in shown and not space.is_line:
        drawn = clusters.mixture.marginal(plane.weights, plane.origin) if plane else clusters.mixture
        for mean, covariance, style in zip(drawn.means, drawn.covariances, styles, strict=True):
            paths = [ellipse(mean, covariance, distance, resolution.view) for distance in (1, 2)]
            slow.over.append(Lines(paths, Stroke(style.colour, 1.5)))
    if "means" in shown:
        if shows_paths(clusters):
            paths_so_far = np.array([space.places(centres) for centres in clusters.paths])
            slow.over += [
                Lines(list(paths_so_far.transpose(1, 0, 2)), PATH),
                Scatter(paths_so_far[1:-1].reshape(-1, 2), [Marker(INK, "circle", 4.5)]),
                Scatter(paths_so_far[0], [Marker(INK, "circle", 9, "hollow")]),
            ]
        if len(styles) > MOST_NAMED_CLUSTERS:
            slow.over.append(Scatter(space.places(clusters.centres), [SMALL_CENTRE]))
        else:
            pairs = zip(space.places(clusters.centres), styles, strict=True)
            centres = [mean_mark(centre, style.colour, MEAN_SIZE + 4) for centre, style in pairs]
            slow.over += with_halos(centres) if crowded else centres
    return slow


def letter_marks(clusters: Clusters, places: Floats, resolution: Resolution) -> list[Mark]:
    steps = 14 * _CORNERS * resolution.view.span / (resolution.width, resolution.height)
    pairs = zip(clusters.letters, places, strict=False)
    return [Label(letter, place + steps, small=False, bold=True, backed=False) for letter, place in pairs]


def shows_paths(clusters: Clusters) -> bool:
    """A hierarchy has none. Those of many centres would cover the samples, unless the user placed them."""
    settings = clusters.settings
    return settings.method not in LINKAGES and (
        settings.k <= MOST_NAMED_CLUSTERS or settings.start == "placed"
    )


def _hard_markers(places: Floats, labels: Ints, styles: Sequence[ClassStyle], size: float) -> Scatter:
    """Clusters that look alike share a marker, since a picture of dots has only so many."""
    looks = list(dict.fromkeys(styles))
    kinds = np.array([*map(looks.index, styles), -1])
    return class_markers(places, kinds[labels], looks, size)


def _soft_markers(places: Floats, shares: Floats, styles: Sequence[ClassStyle], size: float) -> Scatter:
    """The likeliest cluster's shape, in a blend of the two likeliest colours."""
    rows, count = np.arange(len(shares)), len(styles)
    first = shares.argmax(axis=1)
    best = shares[rows, first]
    shares[rows, first] = 0
    second = shares.argmax(axis=1)
    blend = np.rint(_BLENDS * (1 - best / (best + shares[rows, second]))).astype(np.intp)
    codes, kinds = np.unique((first * count + second * (blend > 0)) * _BLENDS + blend, return_inverse=True)
    if len(codes) > _MOST_MARKERS:
        return class_markers(places, first, styles, size)
    colours, markers = channels(styles), []
    for code in codes.tolist():
        (one, other), share = divmod(code // _BLENDS, count), code % _BLENDS / _BLENDS
        mixed = np.rint((1 - share) * colours[one] + share * colours[other]).astype(np.uint8)
        markers.append(Marker(f"#{mixed.tobytes().hex()}", styles[one].shape, size))
    return Scatter(places, markers, kinds)

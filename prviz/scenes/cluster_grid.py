"""Several clusterings of the same samples, side by side."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from prviz.document.analysis.clusters import METHODS, Clusters
from prviz.document.state.space import Space
from prviz.figures.figure import Figure, Plot
from prviz.figures.scatter import marker_size
from prviz.scenes.canvas import home_view
from prviz.scenes.clusters import cluster_scene


def cluster_grid(clusterings: Sequence[Clusters], space: Space, by_method: bool) -> Figure:
    """Small plots have no room for the centres' paths, nor to say where a slice of the cells lies."""
    drawn = space.drawn
    layers = {"samples"} if space.is_slice else {"samples", "regions"}
    plain = replace(space, drawn=drawn.but(layers=frozenset(layers)))
    view, size = home_view(drawn), 0.65 * marker_size(len(drawn.samples))
    scene = cluster_scene(plain.drawn, plain, None)
    (x, y), (_, y_ticks) = drawn.samples.features, scene.y_axis()
    plots = [
        Plot(
            view,
            x,
            y,
            slow_marks=partial(scene.cluster_marks, each, size),
            title=METHODS[each.settings.method] if by_method else f"k = {each.settings.k}",
            equal_scales=drawn.equal_axes,
            y_ticks=y_ticks,
        )
        for each in clusterings
    ]
    first = clusterings[0].settings
    return Figure(plots, title=f"k = {first.k}" if by_method else METHODS[first.method])

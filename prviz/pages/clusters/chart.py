"""Charts of a clustering: its progress, its dendrogram, and its quality against k."""

from collections.abc import Sequence

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.basics.wording import counted
from prviz.core.clustering.hierarchy import Dendrogram, Hierarchy
from prviz.core.clustering.kmeans import KMeans
from prviz.core.plane.view import View
from prviz.document.analysis.clusters import METHODS, Clusters
from prviz.document.state.settings import Clustering
from prviz.document.state.styles import COLOURS
from prviz.figures.curves import CURRENT, curve_plot, padded_range
from prviz.figures.figure import Figure, LegendEntry, Plot, Scale, Series
from prviz.figures.marks import DASHED, INK, MUTED, Lines, Mark, Marker, Scatter, Stroke
from prviz.figures.scatter import class_markers
from prviz.pages.cluster_study.runs import STARTS, Trial, deviation

_LEAVES = 40
_MOST_NUMBERED_LEAVES = 20
_START_MARKERS = (Marker(COLOURS[1], "triangle", 10), Marker(COLOURS[0], "circle", 6.5))
CUT = Stroke(INK, 1.4, DASHED)


def progress_figure(clusters: Clusters) -> Figure:
    run, stroke = clusters.run, Stroke(COLOURS[0], 2)
    assert not isinstance(run, Hierarchy)
    if isinstance(run, KMeans):
        errors = np.insert(run.errors, np.arange(1, len(run.errors)), run.moved_errors)
        series = Series("Squared error", np.arange(1, len(errors) + 1, dtype=float), errors, stroke)
        x_label = "Step (odd: assign, even: update)"
    else:
        series = Series(
            "Log-likelihood", np.arange(len(run.steps), dtype=float), run.fit.log_likelihoods, stroke
        )
        x_label = "Iteration"
    here = Scatter(np.column_stack([series.x, series.y])[series.x == clusters.step], [CURRENT])
    return Figure([curve_plot([series], x_label, series.name, "whole", extras=[here])], series=[series])


def dendrogram_of(clusters: Clusters) -> Dendrogram:
    assert isinstance(clusters.run, Hierarchy)
    return clusters.run.dendrogram(max(_LEAVES, clusters.settings.k))


def dendrogram_figure(clusterings: Sequence[Clusters]) -> Figure:
    legend = [LegendEntry(f"cut into {counted(clusterings[0].settings.k, 'cluster')}", CUT)]
    if len(clusterings[0].labels) > len(dendrogram_of(clusterings[0]).leaves):
        legend += [
            LegendEntry("one sample", Marker(MUTED, size=6.5, kind="hollow")),
            LegendEntry("several", Marker(MUTED, size=6.5)),
        ]
    return Figure(list(map(_dendrogram_plot, clusterings)), legend)


def _dendrogram_plot(clusters: Clusters) -> Plot:
    tree, k, layout = clusters.run, clusters.settings.k, dendrogram_of(clusters)
    assert isinstance(tree, Hierarchy)
    styles, count = clusters.styles, len(layout.leaves)
    links, owners = np.stack([layout.xs, layout.ys], axis=-1), tree.clusters_of(layout.nodes, k)
    cut = tree.height_for(k)
    top = 1.1 * max(layout.ys.max(initial=0), cut) or 1.0
    marks: list[Mark] = [Lines(list(links[owners < 0]), Stroke(MUTED, 1.3))]
    # Below the cut, a link's legs already belong to their clusters.
    feet = tree.clusters_of(layout.children, k)
    for index, style in enumerate(styles):
        link, side = np.nonzero((feet == index) & (owners < 0)[:, None])
        legs = [
            np.array([(x, min(y, cut)), (x, cut)])
            for x, y in zip(layout.xs[link, 3 * side], layout.ys[link, 3 * side], strict=True)
        ]
        marks.append(Lines([*links[owners == index], *legs], Stroke(style.colour, 1.7)))
    leaves = np.column_stack([np.arange(count, dtype=float), np.zeros(count)])
    owned, single = tree.clusters_of(layout.leaves, k), tree.sizes[layout.leaves] == 1
    marks += [
        Lines([np.array([[-1, cut], [count, cut]])], CUT),
        class_markers(leaves[~single], owned[~single], styles, 6.5),
        class_markers(leaves[single], owned[single], styles, 6.5, "solid" if single.all() else "hollow"),
    ]
    whole = count == len(tree.points)
    numbered = whole and count <= _MOST_NUMBERED_LEAVES
    return Plot(
        View(-0.8, count - 0.2, -0.04 * top, top),
        "Sample" if whole else f"Top {count} branches",
        "Height",
        marks,
        title=METHODS[tree.linkage],
        x_ticks=[
            (place, clusters.letters[leaf : leaf + 1] or str(leaf + 1))
            for place, leaf in enumerate(layout.leaves.tolist())
        ]
        if numbered
        else [],
    )


def k_places(trials: Sequence[Trial]) -> Floats:
    """Where each trial lies along the axis of `by_k_figure`."""
    ks = _counts(trials)
    return np.log10(ks) if _k_scale(ks) == "log" else ks


def by_k_figure(trials: Sequence[Trial], k: int) -> Figure:
    ks = _counts(trials)
    series = [
        Series("Squared error", ks, np.array([trial.error for trial in trials]), Stroke(COLOURS[0], 2)),
        Series(
            "Mean silhouette", ks, np.array([trial.silhouette for trial in trials]), Stroke(COLOURS[1], 2)
        ),
    ]
    plots = []
    for each in series:
        here = Scatter(
            np.column_stack([k_places(trials), each.y])[(ks == k) & np.isfinite(each.y)], [CURRENT]
        )
        plots.append(curve_plot([each], "Clusters k", each.name, _k_scale(ks), extras=[here]))
    return Figure(plots, columns=1, series=series)


def restarts_figure(trials: Sequence[Trial], in_use: Clustering) -> Figure:
    """The runs are independent, so they are points and no curve."""
    runs, means, legend = [], [], []
    marks: list[Mark] = []
    for (start, name), marker in zip(STARTS.items(), _START_MARKERS, strict=True):
        points = np.array(
            [(each.settings.seed, each.error) for each in trials if each.settings.start == start]
        )
        seeds, errors = points.T
        stroke, level = Stroke(marker.colour, 1.4, DASHED), np.ones(len(seeds))
        runs.append(Series(name, seeds, errors, stroke))
        means.append(Series(f"{name}, mean", seeds, errors.mean() * level, stroke, deviation(errors) * level))
        marks.append(Scatter(points, [marker]))
        if in_use.start == start:
            marks.append(Scatter(points[seeds == in_use.seed], [CURRENT._replace(size=17)]))
        legend.append(LegendEntry(name, marker))
    heights = [np.append(run.y, run.y.mean() + np.array([-1, 1]) * deviation(run.y)) for run in runs]
    span = padded_range(np.concatenate(heights), 0.07)
    plot = curve_plot(means, "Seed of the start", "Final squared error", "whole", span, marks)
    legend += [LegendEntry("mean ± deviation", Stroke(MUTED, 1.4, DASHED)), LegendEntry("in use", CURRENT)]
    return Figure([plot], legend, series=[*runs, *means])


def _counts(trials: Sequence[Trial]) -> Floats:
    return np.array([trial.settings.k for trial in trials], dtype=np.float64)


def _k_scale(ks: Floats) -> Scale:
    """Values that go on by a ratio would crowd at the left of a plain axis."""
    return "log" if len(ks) > 3 and ks[-1] - ks[-2] >= 4 * (ks[1] - ks[0]) else "whole"

"""Studies of a clustering as tables."""

from collections.abc import Sequence

import numpy as np

from prviz.document.analysis.clusters import Clusters
from prviz.document.state.settings import Clustering
from prviz.pages.cluster_study.runs import STARTS, Trial, deviation
from prviz.reports.blocks import Block, Cell, Sentence, Table, value


def by_k_report(trials: Sequence[Trial]) -> list[Block]:
    """The highest silhouette is marked, and each k links to its place in `trials`."""
    rows: list[list[Cell]] = [
        [str(each.settings.k), value(each.error), value(each.silhouette, 4)] for each in trials
    ]
    widths = np.array([each.silhouette for each in trials])
    marked = frozenset({(int(np.nanargmax(widths)), 2)}) if np.isfinite(widths).any() else frozenset()
    links = {(row, 0): str(row) for row in range(len(rows))}
    return [
        Table(["k", "Squared error", "Mean silhouette"], rows, marked, links),
        *_units(trials[0].settings),
    ]


def restarts_report(trials: Sequence[Trial]) -> list[Block]:
    columns: list[list[Cell]] = [
        ["Runs", "Mean error", "Standard deviation", "Least", "Greatest", "Mean iterations"]
    ]
    for start in STARTS:
        own = [each for each in trials if each.settings.start == start]
        errors = np.array([each.error for each in own])
        numbers = (errors.mean(), deviation(errors), errors.min(), errors.max())
        iterations = float(np.mean([each.iterations for each in own]))
        columns.append([str(len(own)), *map(value, numbers), value(iterations, 4)])
    return [
        Table(["Start", *STARTS.values()], list(zip(*columns, strict=True))),
        Sentence("Errors are final squared errors. The deviation divides by the number of runs less one."),
        *_units(trials[0].settings),
    ]


def linkages_report(clusterings: Sequence[Clusters]) -> list[Block]:
    rows: list[list[Cell]] = [
        [
            each.settings.method.capitalize(),
            value(each.squared_error),
            ", ".join(map(str, sorted(each.sizes.tolist(), reverse=True))),
        ]
        for each in clusterings
    ]
    return [Table(["Linkage", "Squared error", "Sizes"], rows), *_units(clusterings[0].settings)]


def _units(settings: Clustering) -> list[Block]:
    return [Sentence("The errors are in standardised units.")] if settings.standardise else []

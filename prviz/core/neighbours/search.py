"""The voters around one point, for showing a decision."""

from typing import NamedTuple

import numpy as np

from prviz.core.basics.arrays import Floats, Ints
from prviz.core.neighbours.metrics import Metric
from prviz.core.neighbours.vote import Electorate


class Neighbourhood(NamedTuple):
    """Nearest first. `rows` index the labelled samples; each stands for `copies` identical ones."""

    rows: Ints
    distances: Floats
    weights: Floats
    copies: Floats
    tolerance: float


def neighbourhood(voters: Electorate, point: Floats) -> Neighbourhood:
    ballot = next(ballot for which, ballot in voters.ballots(point[None]) if len(which))
    distances, tolerance = ballot.distances[:, 0], float(ballot.tolerance[0])
    order = np.argsort(distances, kind="stable")
    order = order[distances[order] <= distances[order[voters.k - 1]] + tolerance]
    candidates = ballot.candidates[order, 0]
    copies = np.ones(len(order)) if voters.copies is None else voters.copies[candidates]
    return Neighbourhood(
        voters.rows[candidates], distances[order], ballot.weights[order, 0], copies, tolerance
    )


def ball(metric: Metric, centre: Floats, radius: float) -> Floats:
    """The closed outline of the points at one distance."""
    angles = np.linspace(0, 2 * np.pi, 5 if metric.norm == 1 else 181)
    return np.asarray(centre + radius * np.linalg.solve(metric.matrix, [np.cos(angles), np.sin(angles)]).T)

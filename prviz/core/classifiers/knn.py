"""The kNN classifier: the posterior is proportional to P_i k_i / N_i."""

from functools import partial

import numpy as np

from prviz.core.basics.arrays import Floats, Ints
from prviz.core.basics.limits import MAX_SAMPLES
from prviz.core.basics.wording import counted
from prviz.core.data.samples import Samples
from prviz.core.decision.rule import Rule
from prviz.core.models.options import Choice, Number
from prviz.core.models.scorer import Classifier, Scorer
from prviz.core.neighbours.metrics import METRICS, Metric, fit_metric
from prviz.core.neighbours.vote import Electorate
from prviz.core.plane.grid import Grid
from prviz.core.tracers.knn.regions import knn_regions


class NeighbourScorer(Scorer):
    def __init__(
        self, samples: Samples, k: int, metric: str, weights: str, previous: Metric | None = None
    ) -> None:
        self.samples, self._options = samples, (k, metric, weights)
        self.voters = Electorate(
            samples, fit_metric(metric, samples, previous), min(k, len(samples)), weights == "distance"
        )
        self.notes = self.voters.metric.notes
        if k > len(samples):
            self.notes += (
                f"k = {k:,} is more than the {counted(len(samples), 'sample')}, so all of them vote.",
            )

    def follow(self, samples: Samples) -> "NeighbourScorer | None":
        metric = self.voters.metric
        return None if metric.learned is None else NeighbourScorer(samples, *self._options, metric)

    def scores(self, points: Floats) -> Floats:
        votes = np.empty((self.voters.class_count, len(points)))
        for which, ballot in self.voters.ballots(points):
            votes[:, which] = self.voters.tally(ballot.candidates, ballot.weights)
        return self.voters.log_share(votes)

    def decide(self, points: Floats, rule: Rule) -> Ints:
        decisions = np.empty(len(points), dtype=np.int8)
        for which, ballot in self.voters.ballots(points):
            decisions[which] = self.voters.decide(ballot, rule)
        return decisions

    def regions(self, grid: Grid, rule: Rule) -> Ints:
        return knn_regions(grid, self.voters, rule, partial(self.decide, rule=rule))


KNN = Classifier(
    "knn",
    "k nearest neighbours",
    "The k nearest samples vote",
    NeighbourScorer,
    (
        Number(
            "k",
            "k",
            "How many neighbours vote. The Evaluate tab plots the error against k",
            5,
            1,
            MAX_SAMPLES,
        ),
        Choice("metric", "Metric", "How distance is measured", "euclidean", METRICS),
        Choice(
            "weights",
            "Weights",
            "Whether each neighbour has one vote, or 1 / distance",
            "uniform",
            {"uniform": "Uniform", "distance": "By distance"},
        ),
    ),
    has_contours=False,
    has_means=False,
)

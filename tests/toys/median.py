"""A toy that scores margins: the nearest median, by the norm (Σ_j |x_j - m_ij|^p)^(1/p)."""

import numpy as np

from prviz.core.data.moments import class_points
from prviz.core.decision.rule import Score
from prviz.core.models.classifier import Classifier
from prviz.core.models.options import Number, even_steps
from prviz.core.models.scorer import Scorer


class MedianScorer(Scorer):
    def __init__(self, samples, norm):
        self.norm = norm
        self.medians = np.zeros((len(samples.classes), samples.points.shape[1]))
        for index in np.flatnonzero(samples.counts):
            self.medians[index] = np.median(class_points(samples, index), axis=0)

    def scores(self, points):
        return -np.linalg.norm(points - self.medians[:, None], self.norm, axis=2)


NORM = Number(
    "norm",
    "Norm",
    "1 is the Manhattan distance, and 2 the Euclidean",
    default=2.0,
    low=1.0,
    high=4.0,
    slider=even_steps(1, 4, 31),
    sweep=(1.0, 2.0, 4.0),
)

NEAREST_MEDIAN = Classifier(
    "nearest-median", "Nearest median", "Takes the nearest median", MedianScorer, Score.MARGIN, (NORM,)
)

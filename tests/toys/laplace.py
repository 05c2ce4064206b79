"""A toy that scores likelihoods: p(x|i) = Π_j exp(-|x_j - m_ij| / b_ij) / (2 b_ij)."""

import numpy as np

from prviz.core.data.moments import axis_spreads, class_points
from prviz.core.decision.rule import Score
from prviz.core.models.classifier import Classifier
from prviz.core.models.options import Number, even_steps
from prviz.core.models.scorer import Scorer


class LaplaceScorer(Scorer):
    def __init__(self, samples, smoothing):
        self.medians = np.zeros((len(samples.classes), samples.points.shape[1]))
        self.scales = self.medians + smoothing * axis_spreads(samples.points)
        present = np.flatnonzero(samples.counts)
        for index in present:
            points = class_points(samples, index)
            self.medians[index] = np.median(points, axis=0)
            self.scales[index] += np.abs(points - self.medians[index]).mean(axis=0)
        self.parameters = {"medians": self.medians[present].size, "scales": self.scales[present].size}

    def log_densities(self, points):
        scales = self.scales[:, None]
        return -(np.abs(points - self.medians[:, None]) / scales + np.log(2 * scales)).sum(axis=2)

    def scores(self, points):
        return self.log_densities(points)


SMOOTHING = Number(
    "smoothing",
    "Smoothing",
    "The share of the data's spread that is added to every scale",
    default=0.1,
    low=0.01,
    high=4.0,
    slider=even_steps(0.1, 4, 40),
    sweep=(0.1, 1.0, 4.0),
)

LAPLACE = Classifier(
    "laplace",
    "Laplace Bayes",
    "Fits a Laplace density to each class and takes the largest posterior",
    LaplaceScorer,
    Score.LIKELIHOOD,
    (SMOOTHING,),
)

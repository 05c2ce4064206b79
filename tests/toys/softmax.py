"""A toy that scores posteriors: P(i|x) is proportional to exp(w_i'x + w_i0)."""

import numpy as np
from scipy.special import softmax

from prviz.core.data.moments import axis_spreads
from prviz.core.decision.discriminants import Linear
from prviz.core.decision.rule import Score
from prviz.core.models.classifier import Classifier
from prviz.core.models.options import Number, ratio_steps
from prviz.core.models.scorer import Scorer


class SoftmaxScorer(Scorer):
    def __init__(self, samples, penalty):
        centre, unit = samples.points.mean(axis=0), axis_spreads(samples.points)
        present = np.flatnonzero(samples.counts)
        inputs = np.column_stack([(samples.points - centre) / unit, np.ones(len(samples))])
        fitted = np.zeros((len(samples.classes), inputs.shape[1]))
        fitted[present] = _least_log_loss(inputs, samples.labels[:, None] == present, penalty)
        self.weights = fitted[:, :-1] / unit
        self.biases = fitted[:, -1] - self.weights @ centre
        self.discriminants = Linear(self.weights, self.biases, samples)
        self.parameters = {"weights": self.weights[present].size, "biases": len(present)}

    def scores(self, points):
        return (points * self.weights[:, None]).sum(axis=2) + self.biases[:, None]


def _least_log_loss(inputs, targets, penalty):
    """Newton's method. The biases come last, and have no penalty."""
    weights = np.zeros((targets.shape[1], inputs.shape[1]))
    penalties = np.tile(np.append(np.full(inputs.shape[1] - 1, penalty), 0), len(weights))
    for _ in range(12):
        shares = softmax(inputs @ weights.T, axis=1)
        gradient = ((shares - targets).T @ inputs).ravel() + penalties * weights.ravel()
        spreads = shares[:, :, None] * (np.eye(len(weights)) - shares[:, None])
        hessian = np.einsum("nij,na,nb->iajb", spreads, inputs, inputs).reshape(weights.size, -1)
        step = np.linalg.lstsq(hessian + np.diag(penalties), gradient, rcond=1e-10)[0]
        weights -= step.reshape(weights.shape)
    return weights


PENALTY = Number(
    "penalty",
    "Penalty",
    "The cost of half the squared weights, on standardised features",
    default=1.0,
    low=0.1,
    high=1000.0,
    slider=ratio_steps(0.1, 1000, 41),
    sweep=(1.0, 30.0, 1000.0),
    logarithmic=True,
)

SOFTMAX = Classifier(
    "softmax",
    "Softmax regression",
    "Fits the posteriors directly, with linear log odds",
    SoftmaxScorer,
    Score.POSTERIOR,
    (PENALTY,),
)

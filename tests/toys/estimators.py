"""An estimator as a student might write it."""

import numpy as np


class NearestMean:
    def fit(self, points, labels):
        self.means = np.array([points[labels == label].mean(axis=0) for label in range(labels.max() + 1)])

    def predict(self, points):
        return np.linalg.norm(points[:, None] - self.means, axis=2).argmin(axis=1)

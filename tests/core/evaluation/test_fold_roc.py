"""Scores of different fits are not on one scale, so each fold gets an ROC curve of its own."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from prviz import Samples, fit
from prviz.core.evaluation.evaluate import evaluate
from prviz.core.evaluation.roc import roc
from prviz.core.evaluation.schemes import Scheme


@pytest.mark.parametrize("name", ["logistic", "knn", "tree"])
def test_the_area_is_the_mean_of_the_folds_and_lies_under_the_drawn_curve(name):
    labels = np.arange(47) % 3
    points = np.random.default_rng(0).normal(size=(47, 2)) + labels[:, None]
    evaluation = evaluate(Samples.from_labels(points, labels), name, {}, Scheme("k-fold", folds=4))
    areas = []
    for fold in evaluation.folds:
        model = fit(Samples.from_labels(np.delete(points, fold, axis=0), np.delete(labels, fold)), name)
        areas.append(roc_auc_score(labels[fold] == 1, model.posteriors(points[fold])[:, 1].round(12)))
    curve = roc(evaluation, 1)
    false, true = curve.false_positive_rates, curve.true_positive_rates
    assert len(areas) == 4
    assert curve.area == pytest.approx(np.mean(areas))
    assert np.trapezoid(true, false) == pytest.approx(curve.area)
    assert (false[0], true[0], false[-1], true[-1]) == (0, 0, 1, 1)
    assert min(np.diff(false).min(), np.diff(true).min()) > -1e-12


def test_a_classifier_that_knows_only_the_shares_of_its_fold_has_an_area_of_a_half():
    samples = Samples.from_labels(np.zeros((26, 1)), np.arange(26) < 13)
    curve = roc(evaluate(samples, "logistic", {}, Scheme("k-fold", folds=10)), 1)
    assert curve.pooled.area < 0.4
    assert curve.area == pytest.approx(0.5)

import numpy as np
import pytest
from scipy.special import softmax
from sklearn import metrics
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from prviz.core.basics.checks import PrvizError
from prviz.core.classifiers.fitting import fit
from prviz.core.data.samples import Samples, subset
from prviz.core.decision.rule import Rule
from prviz.core.evaluation.confusion import confusion
from prviz.core.evaluation.evaluate import evaluate
from prviz.core.evaluation.roc import roc
from prviz.core.evaluation.schemes import Scheme
from prviz.core.evaluation.splits import held_out, split

TRAINING = Scheme("training")


def blobs(*sizes):
    random = np.random.default_rng(0)
    labels = random.permutation(np.repeat(np.arange(len(sizes)), sizes))
    return Samples.from_labels((random.normal(size=(len(labels), 2)) + labels[:, None]) * [1, 30], labels)


def test_measures_agree_with_scikit_learn():
    labels, decisions = np.random.default_rng(0).integers(0, [[3], [2]], (2, 200))
    table = confusion(labels, decisions, 4)
    expected = metrics.precision_recall_fscore_support(
        labels, decisions, labels=range(4), zero_division=np.nan
    )
    np.testing.assert_array_equal(table.matrix, metrics.confusion_matrix(labels, decisions, labels=range(4)))
    np.testing.assert_allclose([table.precision, table.recall, table.f_measure], expected[:3])


def test_a_rejection_is_no_error_but_has_its_cost():
    table = confusion(np.array([0, 0, 1, 1, -1]), np.array([0, 1, -1, 0, 1]), 2)
    assert (table.total, table.errors, table.rejected.tolist()) == (4, 2, [0, 1])
    assert table.risk(Rule(np.full(2, 0.5), np.array([[0, 1], [5, 0]]), 0.5)) == (1 + 5 + 0.5) / 4


@pytest.mark.parametrize("scheme", [Scheme("k-fold", folds=4), Scheme("leave-one-out")])
@pytest.mark.parametrize(
    ("classifier", "options", "peer"),
    [
        ("gaussian", {}, QuadraticDiscriminantAnalysis()),
        ("knn", {"metric": "standardised"}, make_pipeline(StandardScaler(), KNeighborsClassifier())),
    ],
)
def test_cross_validation_agrees_with_scikit_learn(scheme, classifier, options, peer):
    samples, fold_of = blobs(35, 18), np.empty(53)
    for index, fold in enumerate(split(samples, scheme).folds):
        fold_of[fold] = index
    folds = PredefinedSplit(fold_of)
    expected = cross_val_predict(peer, samples.points, samples.labels, cv=folds, method="predict_proba")
    result = evaluate(samples, classifier, options, scheme)
    np.testing.assert_allclose(softmax(result.evidence, axis=1), expected, atol=1e-9)
    np.testing.assert_array_equal(result.decisions, expected.argmax(axis=1))

    curve, scores = roc(result, 1).by_threshold, expected[:, 1].round(12)
    false, true, _ = metrics.roc_curve(samples.labels, scores, drop_intermediate=False)
    np.testing.assert_allclose([curve.false_positive_rates, curve.true_positive_rates], [false, true])
    assert curve.area == pytest.approx(metrics.roc_auc_score(samples.labels, scores))
    assert curve.operating_point == pytest.approx(
        (1 - result.confusion.recall[0], result.confusion.recall[1])
    )


def test_folds_are_stratified_and_cover_every_sample_once():
    samples = blobs(23, 11, 7)
    folds = split(samples, Scheme("k-fold")).folds
    counts = np.array([subset(samples, fold).counts for fold in folds])
    assert sorted(np.concatenate(folds)) == list(range(41))
    assert np.ptp(counts, axis=0).max() == np.ptp(counts.sum(axis=1)) == 1


def test_a_hold_out_is_seeded_stratified_and_unseen():
    full, scheme = blobs(41, 21), Scheme("hold-out", seed=3)
    samples = Samples(full.points, np.append([-1, -1], full.labels[2:]), full.classes)
    rows, result = held_out(samples, scheme).test, evaluate(samples, "gaussian", {}, scheme)
    model = fit(subset(samples, np.delete(np.arange(62), rows)))
    assert rows.tolist() == result.rows.tolist() != held_out(samples, Scheme("hold-out")).test.tolist()
    assert result.samples.counts.tolist() == [10, 6]
    np.testing.assert_allclose(softmax(result.evidence, axis=1), model.posteriors(samples.points[rows]))


def test_a_test_file_is_matched_by_name():
    training = Samples.from_labels([[0, 0], [9, 9]], ["b", "c"])
    test = Samples.from_labels([[0, 0], [5, 5], [0, 1], [9, 8]], ["a", None, "b", "c"])
    result = evaluate(training, "nearest-mean", {}, Scheme("test-file"), test)
    assert (result.samples.classes, result.rows.tolist()) == (("b", "c", "a"), [0, 2, 3])
    assert result.confusion.matrix.tolist() == [[1, 0, 0], [0, 1, 0], [1, 0, 0]]
    assert result.confusion.risk(fit(training).rule) == 1 / 3
    assert "no samples of a" in result.notes[0]


@pytest.mark.parametrize(
    ("scheme", "message"),
    [
        (Scheme("hold-out"), "1 has 1 sample, too few for a training share of 75%"),
        (Scheme("k-fold"), "too few for 5 folds"),
        (Scheme("leave-one-out"), "too few for leave-one-out"),
        (Scheme("test-file"), "no test file"),
    ],
)
def test_an_impossible_split_gets_a_message(scheme, message):
    with pytest.raises(PrvizError, match=message):
        evaluate(blobs(20, 1), "gaussian", {}, scheme)


@pytest.mark.parametrize("classifier", ["gaussian", "dot-product"])
def test_roc_ranks_samples_whose_posteriors_have_saturated(classifier):
    training = Samples.from_labels([[-1, 0], [-2, 1], [-2, -1], [1, 0], [2, 1], [2, -1]], "aaabbb")
    test = Samples.from_labels([[x, 0] for x in (100, 200, 300, 400)], "abab")
    result = evaluate(training, classifier, {}, Scheme("test-file"), test)
    assert result.classifier.has_posteriors == (classifier != "dot-product")
    assert (roc(result, 1).area, roc(result, 1).operating_point) == (0.75, (1, 1))


def test_roc_needs_both_sides():
    with pytest.raises(PrvizError, match="another class"):
        roc(evaluate(blobs(5), "gaussian", {}, TRAINING), 0)

"""A pair of classes on its own must give what it would give with the third deleted."""

import numpy as np
import pytest

from prviz.core.data.generators import generate
from prviz.core.evaluation.schemes import Scheme
from prviz.core.plane.view import View
from prviz.document.analysis.analysis import analyse, evaluation_of, true_errors
from prviz.document.edits.classes import delete_class, leave_out
from prviz.document.edits.truth import adopt_truth
from prviz.document.state.document import document_of
from prviz.document.state.method import Method
from prviz.document.state.settings import Subspace

SAMPLES = generate("blobs", 60, 1.5, 0)
WHOLE = document_of(SAMPLES)


@pytest.mark.parametrize(
    "changes",
    [
        {"scheme": Scheme("leave-one-out"), "method": Method().with_options(covariance="shared")},
        {"scheme": Scheme("hold-out", in_order=True), "method": Method("knn", priors=(0.2, 0.3, 0.5))},
        {"scheme": Scheme("k-fold"), "subspace": Subspace(sees="drawn", projection="pca")},
        {"scheme": Scheme("test-file"), "test": generate("blobs", 30, 1.5, 1)},
    ],
)
def test_the_fit_and_the_errors_are_those_without_the_class(changes):
    document = adopt_truth(WHOLE, analyse(WHOLE).model, View()).but(**changes)
    before = analyse(document)
    evaluation_of(before)  # which must not be kept
    pair = analyse(leave_out(document, 0, True), before)
    test = document.test and delete_class(document_of(document.test), 0).samples
    deleted = analyse(delete_class(document, 0).but(test=test))
    np.testing.assert_allclose(evaluation_of(pair).evidence[:, 1:], evaluation_of(deleted).evidence)
    np.testing.assert_array_equal(evaluation_of(pair).decisions, evaluation_of(deleted).decisions + 1)
    np.testing.assert_allclose(
        pair.model.scorer.scores(SAMPLES.points)[1:], deleted.model.scorer.scores(SAMPLES.points)
    )
    assert true_errors(pair).bounds[:2] == pytest.approx(true_errors(deleted).bounds[:2])
    assert pair.notes == ("Left out of the fit and the errors: A.",)


def test_a_class_is_left_out_and_comes_back(drawn):
    samples = drawn.document.samples
    place = samples.points[samples.labels == 2].mean(axis=0) + 0.3
    drawn.click("Use C")
    assert "of 40" in drawn.headline
    assert drawn.class_shown_at(place) in (0, 1)
    assert {"C", "unlabelled"}.isdisjoint(entry.text for entry in drawn.canvas.figure.legend)
    assert not drawn.find("Use A").isEnabled()
    drawn.fill("Prior of B", 0.25)
    assert drawn.session.analysis.model.rule.priors == pytest.approx([0.75, 0.25, 0])
    drawn.click("Use C")
    assert drawn.session.analysis.model.rule.priors == pytest.approx([1 / 2, 1 / 6, 1 / 3])
    drawn.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert drawn.document.samples is samples
    assert "of 60" in drawn.headline

import tracemalloc

import numpy as np
import pytest

import prviz
from prviz.core.basics.checks import PrvizError
from prviz.core.data.samples import Samples
from prviz.core.evaluation.schemes import KINDS, Scheme, Use
from prviz.document.analysis.analysis import analyse, evaluation_of
from prviz.document.edits.picture import let_classifier_see, project
from prviz.document.state.document import document_of


def noise(count, features, seed=0):
    return Samples.from_labels(
        np.random.default_rng(seed).normal(size=(count, features)), np.arange(count) % 2
    )


def projected(samples, method):
    return project(let_classifier_see(document_of(samples), "drawn"), method)


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "training"])
def test_wide_noise_is_at_chance_under_every_scheme(kind):
    scheme = Scheme(kind, share=0.4, validation=0.3 * (kind == "hold-out"))
    if kind == "marked":
        scheme = scheme.with_uses(np.repeat([Use.TRAINING, Use.TEST], 20))
    document = projected(noise(40, 2001), "fisher")
    assert evaluation_of(analyse(document)).confusion.error_rate < 0.1  # what a leak would look like
    evaluation = evaluation_of(analyse(document.but(scheme=scheme, test=noise(40, 2001, seed=1))))
    assert evaluation.confusion.error_rate >= 0.25
    assert evaluation.validation is None or evaluation.validation.error_rate >= 0.25


@pytest.mark.parametrize("method", ["pca", "fisher"])
def test_a_projection_of_the_widest_table_needs_no_square_matrix(method):
    samples = noise(12, 20_000)
    tracemalloc.start()
    try:
        assert analyse(projected(samples, method)).model.fitted
        assert tracemalloc.get_traced_memory()[1] < 100e6  # such a matrix takes 3,200 MB
    finally:
        tracemalloc.stop()


def test_no_method_sees_more_than_its_limit():
    samples, advice = noise(6, 2001), "two axes of a projection"
    with pytest.raises(PrvizError, match=advice):
        prviz.fit(samples)
    document = let_classifier_see(document_of(samples), "all")
    for mode in ("classify", "cluster"):
        with pytest.raises(PrvizError, match=advice):
            analyse(document.but(mode=mode))
    assert analyse(let_classifier_see(document, range(2001)[-3:])).model.fitted

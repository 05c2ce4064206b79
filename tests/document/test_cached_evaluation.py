"""An analysis keeps its evaluation for as long as it is true."""

import numpy as np

from prviz.core.data.samples import Samples
from prviz.core.evaluation.schemes import Scheme
from prviz.document.analysis.analysis import analyse, evaluation_of
from prviz.document.state.document import document_of
from prviz.document.state.method import Method

POINTS = np.random.default_rng(0).normal(size=(40, 2))
DOCUMENT = document_of(Samples(POINTS, np.arange(40) % 2, ("A", "B"))).but(scheme=Scheme("k-fold"))


def test_it_is_made_on_request_and_only_once():
    analysis = analyse(DOCUMENT)
    assert analysis.cache.evaluation is None
    assert evaluation_of(analysis).scheme == DOCUMENT.scheme
    assert evaluation_of(analysis) is analysis.cache.evaluation


def test_it_outlives_only_the_edits_that_cannot_change_it():
    analysis = analyse(DOCUMENT)
    evaluation = evaluation_of(analysis)
    assert (
        analyse(DOCUMENT.but(query_point=(0, 0), layers=frozenset()), analysis).cache.evaluation is evaluation
    )
    fewer = Samples(POINTS[:30], np.arange(30) % 2, ("A", "B"))
    for change in ({"method": Method("knn")}, {"scheme": Scheme("leave-one-out")}, {"samples": fewer}):
        assert analyse(DOCUMENT.but(**change), analysis).cache.evaluation is None

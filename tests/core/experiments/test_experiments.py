import numpy as np
import pytest

from prviz.core.basics.checks import PrvizError
from prviz.core.basics.progress import Cancelled, Task
from prviz.core.experiments.learning import learning_curves, stability
from prviz.core.experiments.neighbours import errors_by_k, errors_by_size
from prviz.core.truth.truth import Truth


def in_a_row(count):
    return Truth({index: [(1, (2 * index, 0), np.eye(2))] for index in range(count)})


TWO = in_a_row(2)


def levels(curves):
    return {reference.name: reference.value for reference in curves.references}


def test_neighbours_near_their_limits_as_the_samples_grow():
    first, last = errors_by_size(TWO, sizes=[20, 4_000], repeats=2)
    limits = [levels(last)[name] for name in ("1-NN limit", "Bayes error")]
    assert (first.repeats, last.repeats) == (1, 2)
    assert [series.mean[-1] for series in last.series] == pytest.approx(limits, abs=0.01)
    assert not first.series[0].spread.any()
    assert last.series[0].spread.all()


def test_error_follows_the_limit_as_k_grows():
    *_, last = errors_by_k(TWO, size=2_000, ks=[1, 5, 25, 5_000], repeats=2)
    assert last.x.tolist() == [1, 5, 25]
    assert last.series[0].mean == pytest.approx(levels(last)["kNN limit"], abs=0.015)
    assert (levels(last)["kNN limit"] < levels(last)["Upper bound"]).all()


def test_three_classes_get_no_two_class_bounds():
    (curves,) = errors_by_k(in_a_row(3), size=10, ks=[1, 3], repeats=1)
    assert list(levels(curves)) == ["Bayes error", "1-NN limit"]


@pytest.mark.parametrize("source", [TWO, TWO.sample(3_000)])
def test_fewer_parameters_win_on_few_samples(source):
    *_, last = learning_curves(source, sizes=[10, 600], repeats=10)
    means = {series.name: series.mean for series in last.series}
    assert last.x.tolist() == [10, 600]
    assert means["shared-spherical"][0] < means["full"][0] - 0.02
    assert [mean[1] for mean in means.values()] == pytest.approx([TWO.bayes_error()] * 6, abs=0.015)


def test_learning_curves_refuse_too_few_samples():
    with pytest.raises(PrvizError, match="too few"):
        next(learning_curves(TWO.sample(8)))


def test_a_bootstrap_keeps_the_class_sizes_and_is_seeded():
    samples = TWO.sample(30)
    models, again = (list(stability(samples, "gaussian", {})) for _ in range(2))
    assert len({model.boundary(0, 1) for model in models}) == 50
    assert [model.samples for model in models] == [model.samples for model in again]
    assert {tuple(model.samples.counts) for model in models} == {tuple(samples.counts)}


def test_an_experiment_reports_progress_and_can_be_cancelled():
    task, models = Task(), stability(TWO, "knn", {"k": 1}, size=40)
    assert len(task.run(lambda: next(models)).samples) == 40
    assert task.fraction == 1 / 50
    with pytest.raises(Cancelled):
        task.run(lambda: (task.cancel(), next(models)))

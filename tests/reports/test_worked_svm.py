"""A support vector machine's working refers to the positive class, and follows from its own numbers."""

import re

import numpy as np
import pytest

from prviz import Samples, fit
from prviz.presenters.table import presenter_of
from prviz.reports.blocks import Formula, Matrix, Table, shown
from prviz.reports.rendering import as_text

LABELS = np.arange(40) % 2
POINTS = (np.random.default_rng(0).normal(size=(40, 2)) + 1.5 * LABELS[:, None]).round(2)


def numbers(source):
    return [float(each) for each in re.findall(r"-?\d[\d.]*(?:e[+-]\d+)?", source)]


@pytest.mark.parametrize(("options", "sign", "positive"), [({}, 1, "1"), ({"positive": 0}, -1, "0")])
def test_t_is_1_for_the_positive_class(options, sign, positive):
    model = fit(Samples.from_labels([(3, 3), (4, 3), (1, 1)], [1, 1, 0]), "svm", kernel="linear", **options)
    (machine,) = model.scorer.machines.values()
    assert [*machine.normal, machine.bias, *machine.signs] == pytest.approx(
        sign * np.array([0.5, 0.5, -2, 1, -1])
    )
    assert f"t = 1 is class {positive}," in as_text(presenter_of(model).summary())
    worked = as_text(presenter_of(model).explain(np.array([4.0, 4.0])))
    assert f"= {2 * sign}\n" in worked
    assert f"A positive sum favours class {positive}," in worked
    assert model.predict([(4, 4), (2, 2), (0, 0)]).tolist() == [1, 0, 0]


@pytest.mark.parametrize("on_screen", [True, False])
@pytest.mark.parametrize(
    ("centre", "options"),
    [
        (2000, {"kernel": "linear"}),
        (1e6, {"kernel": "linear"}),
        (37, {"kernel": "polynomial", "gamma": 1}),
        (37, {"kernel": "polynomial", "cost": 1000}),
        (2000, {"cost": 1000}),
    ],
)
def test_a_decision_follows_from_its_printed_numbers(centre, options, on_screen):
    model = fit(Samples.from_labels(POINTS + centre, LABELS), "svm", **options)
    tolerance = 5e-3 if on_screen else 5e-6
    for point in model.samples.points[:8]:
        blocks = [shown(block) if on_screen else block for block in presenter_of(model).explain(point)]
        worked = [block for block in blocks if isinstance(block, Formula)][-1]
        factors = [f for term in worked.terms for f in term.factors]
        (bias,), (result,) = (numbers(each.source) for each in factors[-2:])
        assert result == pytest.approx(2 * model.scorer.scores(point[None])[1, 0], rel=tolerance)
        if options.get("kernel") == "linear":
            w, x = (
                [float(e.source) for row in f.rows for e in row] for f in factors if isinstance(f, Matrix)
            )
            assert np.dot(w, x) + bias == pytest.approx(result, rel=tolerance)
            continue
        assert numbers(factors[-3].source)[0] + bias == pytest.approx(result, rel=tolerance)
        (table,) = (block for block in blocks if isinstance(block, Table) and "Product" in block.header)
        rows = table.rows
        terms = [float(a.source) * float(k.source) if a else float(rest.source) for _, a, k, rest in rows]
        assert sum(terms) + bias == pytest.approx(result, rel=tolerance)
        assert np.abs(model.samples.points - numbers(rows[0][0].source)).max(axis=1).min() < 0.01


def test_terms_that_cancel_beyond_all_digits_are_not_listed():
    model = fit(Samples.from_labels(POINTS * 15 + 55, LABELS), "svm", kernel="polynomial", gamma=1, degree=4)
    worked = as_text(presenter_of(model).explain(model.samples.points[0]))
    assert "nearly cancel, so they are not listed" in worked
    assert "Product" not in worked

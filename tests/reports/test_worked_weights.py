"""A student who redoes a score from the printed weights gets the printed result, wherever the data lie."""

import re

import numpy as np
import pytest

from prviz import Samples, fit
from prviz.presenters.table import presenter_of
from prviz.reports.blocks import DIGITS, SHOWN_DIGITS, Formula, Matrix, shown
from prviz.reports.rendering import as_text


def bump(centre, features=1):
    """Class B lies in the middle of class A."""
    points = np.random.default_rng(3).normal(size=(90, features)).round(2)
    inside = np.linalg.norm(points + 0.4, axis=1) + np.random.default_rng(4).normal(0, 0.4, 90) < 0.9
    return Samples.from_labels(points + centre, np.where(inside, "B", "A"))


def products(blocks, digits):
    """The row, the column and the result of each product that is worked out."""
    for block in blocks:
        terms = shown(block, digits).terms if isinstance(block, Formula) else ()
        factors = [factor for term in terms for factor in term.factors]
        matrices = [each for each in factors if isinstance(each, Matrix)]
        if len(matrices) == 2:
            row, column = ([float(entry.source) for line in each.rows for entry in line] for each in matrices)
            yield row, column, float(factors[-1].source.removeprefix("= "))


@pytest.mark.parametrize("centre", [0, 37, -2000, 1e6])
@pytest.mark.parametrize(
    ("name", "degree", "features"),
    [("logistic", 4, 1), ("logistic", 1, 2), ("least-squares", 2, 2), ("perceptron", 2, 1)],
)
def test_a_score_follows_from_its_printed_numbers(centre, name, degree, features):
    samples = bump(centre, features)
    model = fit(samples, name, degree=degree, **({"epochs": 5} if name == "perceptron" else {}))
    for point in samples.points[:10]:
        blocks, score = presenter_of(model).explain(point), model.scorer.scores(point[None])[0, 0]
        for digits, tolerance in ((SHOWN_DIGITS, 3e-3), (DIGITS, 3e-6)):
            ((row, column, result),) = products(blocks, digits)
            assert np.dot(row, column) == pytest.approx(result, rel=tolerance)
            assert result == pytest.approx(score, rel=tolerance)


@pytest.mark.parametrize("centre", [0, 37, -2000, 1e6])
def test_each_printed_polynomial_gives_the_log_odds(centre):
    samples = bump(centre)
    model = fit(samples, "logistic", degree=4)
    text, x = as_text(presenter_of(model).summary()), samples.points[:, 0]
    shift = re.search(r"z = x ([+-] [\d.]*\d)", text)
    variables = {"x": x, "z": x + float(shift[1].replace(" ", "")) if shift else None}
    equations = re.findall(r"^  g\(x\) = (.*)", text, re.MULTILINE)
    assert equations
    posteriors = model.posteriors(samples.points)
    for equation in equations:
        terms = re.findall(r"([+-]? ?[\d.]+(?:e[+-]\d+)?)(?: ([xz])(?:\^\(?(\d)\)?)?)?", equation)
        redone = sum(
            float(w.replace(" ", "")) * (variables[v] ** int(p or 1) if v else 1) for w, v, p in terms
        )
        assert 1 / (1 + np.exp(-redone)) == pytest.approx(posteriors[:, 0], abs=1e-4)


def test_fishers_projection_can_be_told_from_its_threshold_far_from_0():
    samples = bump(2000, 2)
    model = fit(samples, "fisher")
    for point in samples.points[:10]:
        (row, column, at), (_, _, first), (_, _, second) = products(
            presenter_of(model).explain(point), SHOWN_DIGITS
        )
        nearer_first = abs(np.dot(row, column) - first) < abs(np.dot(row, column) - second)
        assert nearer_first == (abs(at - first) < abs(at - second)) == (model.predict([point])[0] == 0)

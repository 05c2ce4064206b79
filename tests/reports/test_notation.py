"""One report, shown with other digits and in another notation."""

import re
from dataclasses import replace

import numpy as np
import pytest

from prviz import Samples, fit
from prviz.core.classifiers.catalogue import CLASSIFIERS
from prviz.presenters.table import presenter_of
from prviz.reports.blocks import shown, with_section_first
from prviz.reports.notation import NOTATION
from prviz.reports.rendering import as_html, as_text

OTHER = {
    "class": "C_{0}",
    "prior": "P(C_{0})",
    "class count": "K",
    "sample count": "n_{0}",
    "true mean": "μ_{0}",
    "true covariance": "V_{0}",
    "true deviation": "τ_{0}",
    "estimated mean": "u_{0}",
    "estimated covariance": "U_{0}",
    "estimated deviation": "s_{0}",
    "mahalanobis distance": "MD_{0}",
    "loss": "λ_{1}{0}",
}
POINTS = [(2, 6), (3, 4), (3, 8), (4, 6), (1, -2), (3, 0), (3, -4), (5, -2)]
SAMPLES = Samples.from_labels(POINTS, "AAAABBBB")


def lines(blocks, digits, notation):
    text = as_text([shown(block, digits, notation) for block in blocks])
    return [line.strip() for line in text.splitlines()]


def test_a_worked_decision_takes_another_notation_and_other_digits():
    model = fit(SAMPLES, priors=[1 / 3, 2 / 3], loss=[[0, 1], [2, 0]])
    report = presenter_of(model).explain(np.array([3 + 1 / 3, 2]))
    # By hand, the first class has the mean (3, 6) and the covariance diag(1/2, 2).
    assert {
        "r_i^2 = (x - m_i)'S_i^-1(x - m_i)",
        "r_1^2 = [0.333333, -4] [2, 0; 0, 0.5] [0.333333; -4] = 8.22222",
        "R(a_i|x) = sum_k lambda_ki P(w_k|x)",
    } <= set(lines(report, 6, NOTATION))
    assert {
        "C_1 is A, C_2 is B.",
        "MD_i^2 = (x - u_i)'U_i^-1(x - u_i)",
        "MD_1^2 = [0.333, -4] [2, 0; 0, 0.5] [0.333; -4] = 8.22",
        "P(C_1) p(x|C_1) = 0.333 * 0.00261 = 0.000869",
        "R(a_i|x) = sum_k lambda_ik P(C_k|x)",
    } <= set(lines(report, 3, OTHER))


@pytest.mark.parametrize("name", CLASSIFIERS)
@pytest.mark.parametrize("features", [1, 2])
def test_no_formula_spells_out_a_symbol_of_the_notation(name, features):
    samples = Samples.from_labels(np.array(POINTS)[:, -features:], "AAAABBCC")
    presenter = presenter_of(fit(samples, name))
    report = [*presenter.summary(), *presenter.explain(np.ones(features))]
    printed = as_html([shown(block, notation=OTHER) for block in report])
    # S_w is Fisher's scatter, and N(x; …) is a normal density.
    assert not re.findall(r"<i>[ωmrσ]</i>|<i>[PN]</i>(?!\()|<i>S</i>(?!<sub><i>w)", printed)


def test_given_parameters_have_other_symbols_than_estimates():
    fitted = fit(SAMPLES)
    for model, mean in ((fitted, "u_1"), (replace(fitted, fitted=False), "μ_1")):
        assert f"{mean} = [3; 6]" in lines(presenter_of(model).summary(), 4, OTHER)


@pytest.mark.parametrize("names", [("A", "B"), ("yes: sure", "no")])
@pytest.mark.parametrize("positive", [0, 1])
def test_a_section_is_found_whatever_the_classes_are_called(names, positive):
    samples = replace(SAMPLES, classes=names, positive=names[positive])
    report = presenter_of(fit(samples)).summary()
    pair, own = (with_section_first(report, key, alone=True)[0].text for key in ("pair-0-1", "class-1"))
    assert (pair, own) == (f"{names[positive]} against {names[1 - positive]}: parabola", names[1])

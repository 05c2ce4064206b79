"""With one feature, the error is an area. This shades it and says how large it is."""

from dataclasses import replace

import numpy as np

from prviz.core.basics.arrays import Floats, Ints
from prviz.core.basics.wording import number, percent
from prviz.core.decision.rule import REJECTED, Rule
from prviz.core.models.line_curves import decision_curves
from prviz.core.models.model import Model
from prviz.core.models.section import interval_errors
from prviz.core.plane.view import View
from prviz.core.truth.bayes import true_confusion
from prviz.document.analysis.analysis import Analysis
from prviz.document.state.truth import stand_in_name
from prviz.figures.marks import Areas, Fill, Label, Mark
from prviz.figures.shapes import between
from prviz.figures.thresholds import ERROR_OPACITY, EXTRA


def error_marks(
    analysis: Analysis, model: Model, bayes: Model | None, x: Floats, view: View
) -> tuple[list[Mark], list[Mark]]:
    """The areas and their labels. They lie under the true densities if given, or else the model's own."""
    source, styles = bayes or model, analysis.document.styles
    densities = source.weighted_densities(x[:, None])
    if densities is None or len(source.rule.live) < 2:
        return [], []
    middles, rule = (x[1:] + x[:-1]) / 2, source.rule
    best, decided = source.rule_intervals.decide(middles), model.intervals.decide(middles)
    least, table = _tables(analysis, model, source)
    areas, labels = list[Mark](), _headline(analysis, source, least, table, view)
    for index in rule.live.tolist():
        if styles[index].hidden:
            continue
        rings: list[Floats] = []
        for decision in np.unique(decided[decided != REJECTED]).tolist():
            if cost := rule.costs[index, decision]:
                heights = np.minimum(cost * densities[index] / analysis.height, 100)
                rings += between(x, np.zeros_like(x), heights, decided == decision)
        areas.append(Areas(rings, Fill(styles[index].colour, ERROR_OPACITY)))
        amount = float(table[index, :-1] @ rule.costs[index])
        if rings and abs(amount) > 5e-6:
            # With one digit more than their sum, the parts are seen to add up to it.
            text = percent(amount, 3) if rule.loss is None else number(amount, 4)
            labels.append(
                _area_label(f"{model.samples.classes[index]}: {text}", rings, styles[index].colour, view)
            )
    return [*areas, Areas(_extra(analysis, source, x, best, decided), EXTRA)], labels


def _tables(analysis: Analysis, model: Model, source: Model) -> tuple[Floats, Floats]:
    """(M, M + 1) probabilities of each class with each decision, rejection last: at best, and as decided."""
    if source.fitted or analysis.truth is None:
        errors = interval_errors(source, source.rule_intervals, model.intervals)
        assert errors is not None
        return errors.best, errors.decided
    least, own = (true_confusion(analysis.truth, each) for each in (replace(source, moved=None), model))
    return np.column_stack([least.matrix, least.rejected]), np.column_stack([own.matrix, own.rejected])


def _headline(analysis: Analysis, source: Model, least: Floats, table: Floats, view: View) -> list[Mark]:
    rule = source.rule
    given = stand_in_name(analysis.document) or "the true densities"
    whose = "by the fitted densities" if source.fitted else f"by {given}"
    name = "Error" if rule.loss is None else "Risk"
    amount = _amount(rule, table)
    versions = [f"{name} {amount}", f"{name} {whose}: {amount}"]
    if rejected := _rejected(table):
        versions = [f"{each}, with {percent(rejected, 2)} rejected" for each in versions]
    elif not _rejected(least) and amount != _amount(rule, least):
        extra = _amount(rule, table - least, more_digits=1)
        versions.append(f"{versions[-1]}. The least possible is {_amount(rule, least)}")
        versions.append(f"{versions[-1]}, and the red area adds {extra}")
    corner = np.array([[view.x0, view.y1]])
    # Each finds room only if the longer ones did not.
    return [Label(each, corner, anchor=(0, -0.15), small=False) for each in reversed(versions)]


def _rejected(table: Floats) -> float:
    return float(table[:, -1].sum())


def _amount(rule: Rule, table: Floats, more_digits: int = 0) -> str:
    total = float((table[:, :-1] * rule.costs).sum())
    return percent(total, 2 + more_digits) if rule.loss is None else number(total, 4)


def _area_label(text: str, rings: list[Floats], colour: str, view: View) -> Label:
    """Just above the axis, where the highest area is centred, or else further along it."""
    corners = max(rings, key=lambda ring: np.abs(ring[:, 1]).max())
    x = np.average(corners[:, 0], weights=np.abs(corners[:, 1]) + 1e-300)
    highest = corners[corners[:, 1].argmax(), 0]
    outward = np.sign(x - highest) or 1.0
    places = [
        [x + outward * step * view.span[0] / 40, 0.035 + lift] for lift in (0, 0.06) for step in range(4)
    ]
    return Label(text, np.array(places), colour, (0.5 - outward / 2, 1))


def _extra(analysis: Analysis, source: Model, x: Floats, best: Ints, decided: Ints) -> list[Floats]:
    """Between the curve that should have won and the one that does."""
    curves = decision_curves(source, x)
    assert curves is not None
    curves = np.minimum(curves / analysis.height, 100)
    differing = (best != decided) & (best != REJECTED) & (decided != REJECTED)
    rings: list[Floats] = []
    for winner, chosen in np.unique(np.column_stack([best, decided])[differing], axis=0).tolist():
        rings += between(x, curves[chosen], curves[winner], (best == winner) & (decided == chosen))
    return rings

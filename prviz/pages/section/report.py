"""The thresholds and the errors along a section."""

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.basics.wording import percent
from prviz.core.models.model import Model
from prviz.core.models.section import CrossSection
from prviz.reports.blocks import Block, Piece, Sentence, joined, value, value_from_log, vector

_MOST_THRESHOLDS = 4


def section_report(model: Model, ends: Floats, cut: CrossSection) -> list[Block]:
    moved = bool((cut.best != cut.decided).any())
    blocks: list[Block] = [_thresholds(ends, cut, moved)]
    if (errors := cut.errors) is None:
        return [
            *blocks,
            Sentence(f"{model.classifier.title} has no densities, so there is no area of error."),
        ]

    def add(label: str, costs: Floats, reject_cost: float) -> None:
        table = np.column_stack([costs, np.full(len(costs), reject_cost)])
        best, now = float((errors.best * table).sum()), float((errors.decided * table).sum())
        if moved:
            content = (label, value(now, 4), ", against ", value(best, 4), " before the move.")
            blocks.append(Sentence(content, strong=True))
        else:
            blocks.append(Sentence((label, value(now, 4), "."), strong=True))

    rule = model.rule
    mistakes = 1 - np.eye(len(rule.priors))
    add("Error on this line: ", mistakes, 0)
    if rule.reject is not None:
        add("Rejected on this line: ", np.zeros_like(mistakes), 1)
    if rule.loss is not None or rule.reject is not None:
        add("Risk on this line: ", rule.costs, rule.reject or 0)
    mass = value_from_log(errors.log_mass, 4)
    blocks.append(Sentence(("The error is the shaded area over the area under all curves, ", mass, ".")))
    if errors.shown < 0.99:
        blocks.append(Sentence(f"Both run past the ends of the chart, which holds {percent(errors.shown)}."))
    return [*blocks, Sentence("The error over the whole plane can differ.")]


def _thresholds(ends: Floats, cut: CrossSection, moved: bool) -> Sentence:
    if not len(cut.thresholds):
        return Sentence("The decision never changes on this line.")
    points = ends[0] + cut.thresholds[:_MOST_THRESHOLDS, None] * (ends[1] - ends[0])
    # The bisection's last digits would turn an exact 0 into 1e-13.
    points[np.abs(points) < 1e-10 * np.abs(ends).max(axis=0)] = 0
    listed: list[Piece] = [joined(", ", [vector(point) for point in points])]
    if len(cut.thresholds) > _MOST_THRESHOLDS:
        listed.append(" and more")
    if not moved:
        return Sentence(("The decision changes at ", *listed, "."))
    if cut.densities is None:  # with no error to measure, nothing shows that its own threshold is the best
        return Sentence(("Before the move, the decision changed at ", *listed, "."))
    return Sentence(("The optimum is at ", *listed, "."))

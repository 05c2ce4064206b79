"""The thresholds and the areas of error along a section."""

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.models.model import Model
from prviz.core.models.section import Slice
from prviz.reports.blocks import Block, Piece, Sentence, value, vector

_MOST_THRESHOLDS = 4


def section_report(model: Model, ends: Floats, cut: Slice) -> list[Block]:
    step = ends[1] - ends[0]
    points = ends[0] + cut.thresholds[:_MOST_THRESHOLDS, None] * step
    # The bisection's last digits would turn an exact 0 into 1e-13.
    points[np.abs(points) < 1e-10 * np.abs(ends).max(axis=0)] = 0
    places = [piece for point in points for piece in (", ", vector(point))][1:]
    more = " and more." if len(cut.thresholds) > _MOST_THRESHOLDS else "."
    moved = bool((cut.best != cut.decided).any())
    lead = "The optimum is at " if moved else "The decision changes at "
    where = (lead, *places, more) if places else "The decision never changes on this line."
    blocks: list[Block] = [Sentence(where)]
    if cut.densities is None:
        return [
            *blocks,
            Sentence(f"{model.classifier.title} has no densities, so there is no area of error."),
        ]
    rule, length = model.rule, float(np.hypot(*step))
    measures = {"Error area": (1 - np.eye(len(rule.priors)), 0.0)}
    if rule.loss is not None or rule.reject is not None:
        measures["Risk area"] = (rule.costs, rule.reject or 0.0)
    for name, (costs, reject) in measures.items():
        best, now = (length * cut.area(costs, decisions, reject) for decisions in (cut.best, cut.decided))
        change: tuple[Piece, ...] = (".",)
        if moved:
            change = (
                ", which is ",
                value(abs(now - best), 4),
                f" {'more' if now >= best else 'less'} than before the move.",
            )
        blocks.append(Sentence((f"{name} along this line: ", value(now, 4), *change), strong=True))
    return [
        *blocks,
        Sentence(
            "Areas are along this line only. The error over the plane is in the Truth and Evaluate tabs."
        ),
    ]

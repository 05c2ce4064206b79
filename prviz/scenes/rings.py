"""Rings around the samples that the document's scheme counts as errors."""

from collections.abc import Sequence

import numpy as np

from prviz.core.evaluation.schemes import Scheme, Use
from prviz.core.models.model import Model
from prviz.document.analysis.analysis import Analysis, kept_evaluation
from prviz.document.state.choices import split_samples
from prviz.document.state.document import Document
from prviz.figures.figure import LegendEntry, Resolution
from prviz.figures.marks import MUTED, Mark, Marker
from prviz.figures.scatter import CROWD, rings
from prviz.scenes.samples import Group, not_hidden

RING = Marker(MUTED, "circle", 13, "hollow")


def has_rings(document: Document, groups: Sequence[Group], in_view: int) -> bool:
    """Whether rings are wanted, and the samples that the scheme judges are in sight."""
    judged = Use.TEST if document.scheme.tests_apart else Use.TRAINING
    judged_in_sight = any(group.use is judged for group in groups)
    return "misclassified" in document.layers and judged_in_sight and in_view <= CROWD


def ring_entry(scheme: Scheme) -> LegendEntry:
    return LegendEntry(f"misclassified {scheme.where}", RING)


def ring_marks(
    analysis: Analysis, model: Model, resolution: Resolution, size: float, faint: bool
) -> list[Mark]:
    """Painting starts no cross-validation, so its rings wait until the analysis has kept one."""
    drawn, seen = analysis.space.drawn, analysis.space.seen
    scheme, samples, points = drawn.scheme, drawn.samples, seen.samples.points
    if scheme.tests_apart:
        test, seen_test = split_samples(drawn).test, split_samples(seen).test
        if test is None or seen_test is None:
            return []
        samples, points = test, seen_test.points
    in_sight = resolution.view.contains(samples.points) & not_hidden(samples.labels, drawn.styles)
    if not scheme.cross_validates:
        rows = np.flatnonzero(in_sight & (samples.labels >= 0))
        decisions = model.decide(points[rows])
    elif evaluation := kept_evaluation(analysis, model):
        wanted = in_sight[evaluation.rows]
        rows, decisions = evaluation.rows[wanted], evaluation.decisions[wanted]
    else:
        return []
    wrong = (decisions != samples.labels[rows]) & (decisions >= 0)
    return [rings(samples.points[rows[wrong]], decisions[wrong], drawn.styles, size, faint)]

"""How a measure of the fit changed during training."""

import numpy as np

from prviz.core.basics.arrays import Floats, Ints
from prviz.document.state.styles import COLOURS
from prviz.figures.curves import CURRENT, curve_plot
from prviz.figures.figure import Figure, LegendEntry, Series
from prviz.figures.marks import Scatter, Stroke


def training_figure(
    values: Floats, step: int | None, x_name: str, y_name: str, steps: Ints | None = None
) -> Figure:
    """`values` belong to `steps`, by default to every step from 0. `step` is ringed, and None is the last."""
    x = np.arange(len(values), dtype=float) if steps is None else steps.astype(float)
    series = Series(y_name, x, values, Stroke(COLOURS[0], 2 if len(x) < 200 else 1))
    here = Scatter(np.column_stack([x, values])[x == (x[-1] if step is None else step)], [CURRENT])
    plot = curve_plot([series], x_name, y_name, "whole", extras=[here])
    return Figure([plot], [LegendEntry("on the canvas", CURRENT)], series=[series])

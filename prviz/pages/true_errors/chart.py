"""The Chernoff bound against its exponent."""

import numpy as np

from prviz.core.truth.bounds import GaussianBounds
from prviz.document.state.styles import COLOURS
from prviz.figures.curves import curve_plot, legend_of
from prviz.figures.figure import Figure, LegendEntry, Series
from prviz.figures.marks import DASHED, INK, Marker, Scatter, Stroke

_LEAST = Marker(COLOURS[0], "circle", 9)
_HALFWAY = Marker(COLOURS[1], "diamond", 15, "hollow")


def chernoff_figure(
    bounds: GaussianBounds, bayes_error: float, first_class: str, stand_in: str = ""
) -> Figure:
    exponents = np.union1d(np.arange(101) / 100, [round(bounds.exponent, 6)])
    series = [
        Series("Bound", exponents, bounds.at(exponents), Stroke(COLOURS[0], 2)),
        Series("Bayes error", exponents, np.full_like(exponents, bayes_error), Stroke(INK, 1.4, DASHED)),
    ]
    points = [
        Scatter(np.array([[0.5, bounds.bhattacharyya]]), [_HALFWAY]),
        Scatter(np.array([[bounds.exponent, bounds.chernoff]]), [_LEAST]),
    ]
    legend = [
        *legend_of(series),
        LegendEntry(f"Chernoff, s = {bounds.exponent:.3f}", _LEAST),
        LegendEntry("Bhattacharyya, s = 0.5", _HALFWAY),
    ]
    top = float(series[0].y.max())
    heights, title = (-top / 25, 1.05 * top), f"Under {stand_in}" if stand_in else ""
    plot = curve_plot(series, f"Exponent s of {first_class}", "Error", "linear", heights, points, title)
    return Figure([plot], legend, series=series)

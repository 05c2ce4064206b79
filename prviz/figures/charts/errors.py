"""Charts of the experiments."""

from dataclasses import replace
from itertools import cycle

import numpy as np

from prviz.core.basics.wording import counted
from prviz.core.experiments.curves import Curves
from prviz.core.experiments.features import FeatureCurves
from prviz.document.styles import COLOURS
from prviz.figures.charts.curves import curve_plot, padded_range
from prviz.figures.figure import Figure, LegendEntry, Series
from prviz.figures.marks import DASHED, DOTTED, INK, MUTED, Stroke
from prviz.figures.notation import power_of_ten

_REFERENCE_DASHES = {
    "bayes": (8.0, 1.5),
    "limit": DASHED,
    "bound": (6.0, 1.5, 1.0, 1.5),
    "rule of thumb": DOTTED,
}


def experiment_figure(curves: Curves) -> Figure:
    x = curves.x.astype(np.float64)
    series = [
        Series(each.name, x, each.mean, Stroke(colour, 2), each.spread)
        for each, colour in zip(curves.series, cycle(COLOURS))
    ]
    means = np.concatenate([each.mean + each.spread / 2 for each in curves.series])
    shown = [means]
    for reference in curves.references:
        if reference.curve is not None:
            colour = series[reference.curve].stroke.colour
        else:
            colour = INK if reference.kind == "bayes" else MUTED
        values = np.full_like(x, reference.value)
        series.append(
            Series(reference.name, x, values, Stroke(colour, 1.4, _REFERENCE_DASHES[reference.kind]))
        )
        # A loose bound must not squeeze the measurements flat.
        shown.append(values[values <= 1.6 * means.max()])
    low, high = padded_range(np.concatenate(shown), 0.08)
    legend = [
        LegendEntry(f"{each.name} (above the chart)" if each.y.min() > high else each.name, each.stroke)
        for each in series
    ]
    title = f"Mean ± standard deviation of {counted(curves.repeats, 'repeat')}"
    plot = curve_plot(
        series, curves.x_label, curves.y_label, "log", (max(low, -high / 50), high), title=title
    )
    return Figure([plot], legend, series=series)


def features_figure(curves: FeatureCurves) -> Figure:
    errors, conditions = experiment_figure(curves.errors), curves.conditions
    series = [
        Series(each.name, conditions.x.astype(np.float64), each.mean, Stroke(colour, 2))
        for each, colour in zip(conditions.series, cycle(COLOURS))
    ]
    logs = np.concatenate([each.y for each in series])
    top = int(np.ceil(logs[np.isfinite(logs)].max(initial=1)))
    plot = curve_plot(series, conditions.x_label, conditions.y_label, "log", (-top / 20, 1.05 * top))
    plot = replace(plot, y_ticks=[(power, power_of_ten(power)) for power in range(0, top + 1, top // 5 + 1)])
    numbers = [each._replace(name=f"Condition number, {each.name}", y=10**each.y) for each in series]
    return Figure([*errors.plots, plot], errors.legend, columns=1, series=[*errors.series, *numbers])

"""Charts of the experiments."""

from dataclasses import replace
from itertools import cycle

import numpy as np

from prviz.core.basics.wording import percent
from prviz.core.experiments.curves import Curves
from prviz.core.experiments.features import FeatureCurves
from prviz.document.state.styles import COLOURS
from prviz.figures.curves import curve_plot, legend_of, padded_range
from prviz.figures.figure import Figure, Series
from prviz.figures.marks import DASHED, INK, MUTED, Label, Stroke
from prviz.figures.notation import power_of_ten
from prviz.figures.numbers import measure_of

_REFERENCE_DASHES = {"bayes": (8.0, 1.5), "limit": DASHED, "bound": (6.0, 1.5, 1.0, 1.5)}


def experiment_figure(curves: Curves) -> Figure:
    """What was measured is in the legend. What theory says is named on its line."""
    x = curves.x.astype(np.float64)
    measured = [
        Series(each.name, x, each.mean, Stroke(colour, 2), each.spread)
        for each, colour in zip(curves.series, cycle(COLOURS))
    ]
    means = np.concatenate([each.mean + each.spread / 2 for each in curves.series])
    theory = []
    for reference in curves.references:
        colour = INK if reference.kind == "bayes" else MUTED
        if reference.curve is not None:
            colour = measured[reference.curve].stroke.colour
        stroke = Stroke(colour, 1.4, _REFERENCE_DASHES[reference.kind])
        theory.append(Series(reference.name, x, np.full_like(x, reference.value), stroke))
    # A loose bound must not squeeze the measurements flat.
    shown = np.concatenate([means, *(each.y[each.y <= 2.2 * means.max()] for each in theory)])
    low, high = padded_range(shown, 0.13)
    names = [_name_on(each, each.y.max() <= means.min() or each.stroke.dashes == DASHED) for each in theory]
    title = "One repeat" if curves.repeats == 1 else f"Mean ± standard deviation of {curves.repeats} repeats"
    series = [*measured, *theory]
    plot = curve_plot(
        series, curves.x_label, curves.y_label, "log", (max(low, -high / 50), high), names, title
    )
    if curves.stand_in:
        plot = replace(plot, subtitles=[f"under {curves.stand_in}"])
    return Figure([plot], legend_of(measured), series=series)


def _name_on(line: Series, is_low: bool) -> Label:
    """Under a line that the measurements lie above. A level one also gives its value."""
    places = np.column_stack([np.log10(line.x), line.y])
    if not np.ptp(line.y):
        # The measurements fall, so that the top right and the bottom left are free.
        ends, across = (places[:1], 0.0) if line.stroke.colour == INK else (places[-1:], 1.0)
        text = f"{line.name} {percent(float(line.y[0]))}"
        return Label(text, ends, line.stroke.colour, (across, -0.1 if is_low else 1.1), False, backed=False)
    anchor = (1.0, 0.0) if is_low else (0.0, 1.0)
    return Label(line.name, places[1 if is_low else 3 :], line.stroke.colour, anchor, False, backed=False)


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
    measure = measure_of(errors.plots[0])
    numbers = [each._replace(name=f"{each.name}: {measure}") for each in errors.series]
    numbers += [each._replace(name=f"Condition number, {each.name}", y=10**each.y) for each in series]
    return Figure([*errors.plots, plot], errors.legend, columns=1, series=numbers)

"""ROC curves, and the same curves as a DET chart: misses against false alarms, in normal deviates."""

from collections.abc import Sequence

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.evaluation.roc import Roc
from prviz.core.plane.view import View
from prviz.core.truth.approximation import Approximation
from prviz.figures.curves import CURRENT
from prviz.figures.figure import Figure, LegendEntry, Plot, Series
from prviz.figures.marks import DOTTED, MUTED, Lines, Mark, Marker, Scatter, Stroke
from prviz.pages.roc.curves import Curve

_CHANCE = Stroke(MUTED, 1, DOTTED)
_DET_TICKS = (1e-5, 1e-4, 1e-3, 0.01, 0.05, 0.2, 0.5, 0.8, 0.95)
_DET_TOP = 0.97
_MOST_AREAS_IN_LEGEND = 2


def roc_figure(curves: Sequence[Curve], strokes: Sequence[Stroke], positive: str) -> Figure:
    series = [
        Series(each.name, each.roc.false_positive_rates, each.roc.true_positive_rates, stroke)
        for each, stroke in zip(curves, strokes, strict=True)
    ]
    view = View(-0.03, 1.03, -0.03, 1.03)
    paths = [np.column_stack([each.x, each.y]) for each in series]
    marks = _marks(paths, np.array([each.roc.operating_point for each in curves]), strokes)
    chance = Lines([np.array([[0.0, 0.0], [1.0, 1.0]])], _CHANCE)
    plot = Plot(
        view, "False-alarm rate", f"Hit rate of {positive}", [chance, *marks], subtitles=_counted_on(curves)
    )
    if len(curves) <= _MOST_AREAS_IN_LEGEND:
        pairs = zip(series, curves, strict=True)
        named = [each._replace(name=f"{each.name}: {_area(curve.roc)}") for each, curve in pairs]
        return Figure([plot], _legend(named), series=series)
    return Figure([plot], _legend(series), series=series)


def det_figure(curves: Sequence[Curve], strokes: Sequence[Stroke], positive: str) -> Figure:
    """A rate of 0 lies infinitely far out, so an operating point that has one is drawn at the edge."""
    series = [
        Series(each.name, each.roc.false_positive_rates, 1 - each.roc.true_positive_rates, stroke)
        for each, stroke in zip(curves, strokes, strict=True)
    ]
    rates = np.concatenate([np.append(each.x, each.y) for each in series])
    best = min(each.roc.equal_error_rate for each in curves)
    least = min(max(best / 30, rates[rates > 0].min() / 2, 5e-6), 5e-3)
    low, high = _deviates(np.array([least, _DET_TOP])).tolist()
    paths = [det_places(_subdivided(each.roc)) for each in curves]
    points = det_places(np.array([each.roc.operating_point for each in curves])).clip(low, high)
    places = _deviates(np.array(_DET_TICKS)).tolist()
    ticks = [(at, f"{100 * rate:g}") for at, rate in zip(places, _DET_TICKS, strict=True) if rate >= least]
    marks = [Lines([np.array([[-9.0, 9.0], [9.0, -9.0]])], _CHANCE), *_marks(paths, points, strokes)]
    names = "False-alarm rate (%)", f"Miss rate of {positive} (%)"
    plot = Plot(
        View(low, high, low, high), *names, marks, x_ticks=ticks, y_ticks=ticks, subtitles=_counted_on(curves)
    )
    return Figure([plot], _legend(series), series=series)


def det_places(rates: Floats) -> Floats:
    """From (n, 2) rates of false alarms and hits."""
    return _deviates(rates) * (1, -1)


def _counted_on(curves: Sequence[Curve]) -> list[str]:
    return [f"Samples counted {each.where}" for each in curves if not each.is_true][:1]


def _area(curve: Roc) -> str:
    return f"{'mean area' if curve.pooled else 'area'} {Approximation.of(curve.area).text(3)}"


def _deviates(rates: Floats) -> Floats:
    from scipy.special import ndtri

    return np.asarray(ndtri(rates.clip(1e-9, 1 - 1e-9)))


def _subdivided(curve: Roc) -> Floats:
    """The slanted step of tied samples is straight in rates, and so bent in deviates."""
    corners = np.arange(len(curve.false_positive_rates))
    between = np.linspace(0, corners[-1], corners[-1] * max(2000 // len(corners), 1) + 1)
    rates = (curve.false_positive_rates, curve.true_positive_rates)
    return np.column_stack([np.interp(between, corners, each) for each in rates])


def _marks(paths: Sequence[Floats], points: Floats, strokes: Sequence[Stroke]) -> list[Mark]:
    """The first curve is that of the rule in use, and lies on top."""
    marks: list[Mark] = [Lines([_thinned(path)], stroke) for path, stroke in zip(paths, strokes, strict=True)]
    marks.reverse()
    for point, stroke in zip(points[1:], strokes[1:], strict=True):
        marks.append(Scatter(point[None], [Marker(stroke.colour, "circle", 7)]))
    return [*marks, Scatter(points[:1], [CURRENT])]


def _legend(series: Sequence[Series]) -> list[LegendEntry]:
    return [
        *(LegendEntry(each.name, each.stroke) for each in series),
        LegendEntry("operating point", CURRENT),
    ]


def _thinned(path: Floats) -> Floats:
    """Without the corners that lie within a five-thousandth of the one before."""
    travelled = np.abs(path - path[0]).sum(axis=1)
    firsts = np.unique(np.floor(travelled * 5000), return_index=True)[1]
    return path.take(np.append(firsts, -1), axis=0)

"""Level sets of a mixture's density, and the levels that hold a given probability."""

from collections.abc import Sequence

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.densities.mixture import Mixture
from prviz.core.plane.view import Grid

_PROBES = 4096
_CELL_PIXELS = 4
_MOST_CELLS = 512
_LINES_PER_SPREAD = 6


def mass_levels(mixture: Mixture, masses: Sequence[float]) -> list[float]:
    """The log densities above which the mixture holds each mass: quantiles over evenly spread probes."""
    steps = np.arange(_PROBES) + 0.5
    which = np.searchsorted(np.cumsum(mixture.weights)[:-1], steps / _PROBES)
    # Multiples of these two irrationals fill a square evenly, and so does any run of them.
    radius = np.sqrt(-2 * np.log1p(-(steps * (np.sqrt(5) - 1) / 2 % 1)))
    angle = 2 * np.pi * np.sqrt(2) * steps
    spreads, correlation = _spreads(mixture.covariances[which])
    u, v = radius * np.cos(angle), radius * np.sin(angle)
    offsets = spreads * np.column_stack([u, correlation * u + np.sqrt(1 - correlation**2) * v])
    heights = mixture.log_density(mixture.means[which] + offsets)
    return [float(level) for level in np.quantile(heights, 1 - np.array(masses), method="hazen")]


def trace_levels(mixture: Mixture, levels: Sequence[float], grid: Grid) -> list[list[Floats]]:
    """For each log density, its (n, 2) polylines within the grid. A closed one ends on its first point."""
    from contourpy import LineType, contour_generator

    if not levels:
        return []
    spreads, correlation = _spreads(mixture.covariances)
    thinness = np.sqrt((1 - correlation) * (1 + correlation))
    log_peaks = mixture.log_weights - np.log(2 * np.pi * thinness) - np.log(spreads).sum(axis=1)
    # K terms add up to the level only where one of them reaches a K-th of it.
    radii = np.sqrt(2 * np.maximum(log_peaks + np.log(len(log_peaks)) - min(levels), 0))
    reaches, widths = spreads * radii[:, None], spreads * thinness[:, None]
    xs, ys = (
        _lines(min(ends), max(ends), pixels, mixture.means[:, axis], reaches[:, axis], widths[:, axis])
        for axis, (ends, pixels) in enumerate(
            [((grid.x0, grid.x1), grid.width), ((grid.y0, grid.y1), grid.height)]
        )
    )
    if len(xs) < 2 or len(ys) < 2:
        return [[] for _ in levels]
    tracer = contour_generator(
        xs, ys, mixture.log_density_table(xs, ys, min(levels)), line_type=LineType.Separate
    )
    return [[np.asarray(line, dtype=np.float64) for line in tracer.lines(level)] for level in levels]


def _spreads(covariances: Floats) -> tuple[Floats, Floats]:
    """(K, 2) standard deviations and (K,) correlations."""
    spreads = np.sqrt(np.diagonal(covariances, axis1=1, axis2=2))
    return spreads, covariances[:, 0, 1] / spreads[:, 0] / spreads[:, 1]


def _lines(low: float, high: float, pixels: int, means: Floats, reaches: Floats, widths: Floats) -> Floats:
    """Where to sample one axis: nowhere beyond the components' reach, and densely across narrow ones."""
    count = min(-(-pixels // _CELL_PIXELS), _MOST_CELLS)
    cell = (high - low) / count
    if cell <= 0:
        return np.empty(0)
    first = np.clip(np.floor((means - reaches - low) / cell) - 1, 0, count).astype(np.intp)
    last = np.clip(np.ceil((means + reaches - low) / cell) + 1, 0, count).astype(np.intp)
    parts_needed = _LINES_PER_SPREAD * cell / widths
    lines = np.empty(0)
    # Between lines the log density is taken as straight, which shrinks the contours of a narrow component.
    for parts in (1, 2, 4, 8, 16, 32):
        # Within a pixel, half as many lines will do.
        asking = parts_needed > (parts // 2 if parts <= _CELL_PIXELS else parts)
        opened, closed = (np.bincount(ends[asking], minlength=count + 1) for ends in (first, last))
        cells = np.flatnonzero(np.cumsum(opened - closed))
        finer = np.union1d(lines, cells[:, None] + np.arange(parts + 1) / parts)
        if not len(cells) or len(finer) > count * _CELL_PIXELS + 1:
            break
        lines = finer
    # A component narrower than a pixel could fall between the lines, so it gets lines of its own.
    specks = np.flatnonzero((widths < cell / 4) & (low < means) & (means < high))[:_MOST_CELLS]
    offsets = np.linspace(-1, 1, 9) if len(specks) <= 64 else np.zeros(1)
    own_lines = np.clip(means[specks, None] + reaches[specks, None] * offsets, low, high)
    return np.union1d(low + cell * lines, own_lines)

"""The numbers behind a chart, as a table with a row for each point."""

from prviz.figures.figure import Figure, Plot


def figure_numbers(figure: Figure) -> list[list[str | float]]:
    """The last column says what the values are. With several plots, the name of each series says so."""
    first, spreads = figure.plots[0], any(each.spread is not None for each in figure.series)
    header: list[str | float] = ["series", first.x_label, "value"]
    rows = [[*header, "standard deviation"] if spreads else header]
    for each in figure.series:
        columns = [each.x, each.y]
        if spreads:
            columns.append(0 * each.y if each.spread is None else each.spread)
        rows += [[each.name, *map(float, numbers)] for numbers in zip(*columns, strict=True)]
    if len(figure.plots) > 1:
        return rows
    return [[*rows[0], "measure"], *([*row, measure_of(first)] for row in rows[1:])]


def measure_of(plot: Plot) -> str:
    """What a plot says of its heights."""
    return "; ".join(filter(None, [plot.y_label, plot.title, *plot.subtitles]))

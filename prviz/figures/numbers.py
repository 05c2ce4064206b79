"""The numbers behind a chart, as a table with a row for each point."""

from prviz.figures.figure import Figure


def figure_numbers(figure: Figure) -> list[list[str | float]]:
    spreads = any(each.spread is not None for each in figure.series)
    header: list[str | float] = ["series", figure.plots[0].x_label, "value"]
    rows = [[*header, "standard deviation"] if spreads else header]
    for each in figure.series:
        columns = [each.x, each.y]
        if spreads:
            columns.append(0 * each.y if each.spread is None else each.spread)
        rows += [[each.name, *map(float, numbers)] for numbers in zip(*columns, strict=True)]
    return rows

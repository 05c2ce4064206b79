"""How clusters look."""

from prviz.document.styles import ClassStyle, nth_style
from prviz.figures.marks import INK, Stroke

PATH = Stroke(INK, 1.3)


def cluster_styles(count: int) -> list[ClassStyle]:
    return list(map(nth_style, range(count)))

"""How thresholds and areas of error are drawn over a line."""

from prviz.figures.marks import DOTTED, MUTED, Fill, Stroke

OPTIMUM = Stroke(MUTED, 1.3, DOTTED)
EXTRA = Fill("#d11149", 0.8)
ERROR_OPACITY = 0.42

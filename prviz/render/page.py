"""The page around the plots: their axes, the titles and the legend."""

from dataclasses import dataclass, field
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from prviz.figures.marks import INK, MUTED, PAPER, Stroke
from prviz.render.axes import Axes
from prviz.render.legend import Key, Legend
from prviz.render.lettering import Text
from prviz.render.painting import Viewport
from prviz.render.style import Style


class PlacedText(NamedTuple):
    text: Text
    centre: QPointF
    upright: bool = False


@dataclass
class Page:
    style: Style
    viewports: list[Viewport] = field(default_factory=list)
    axes: list[Axes] = field(default_factory=list)
    title: PlacedText | None = None
    captions: list[PlacedText] = field(default_factory=list)
    """The titles of the plots, and the names of their axes."""
    subtitles: list[PlacedText] = field(default_factory=list, compare=False)
    """They change with every frame of a drag, so they are painted apart from the rest."""
    legend: list[Key] = field(default_factory=list)
    legend_fits: bool = True
    inset: Legend | None = None
    """A legend that is to go inside a plot, in `legend_box`, once the plot's marks are known."""
    legend_box: QRectF | None = None

    @property
    def shortened(self) -> list[str]:
        """The texts that did not fit."""
        keys = self.inset.keys if self.inset else self.legend
        texts = [
            *(caption.text for caption in (*self._all_captions, *self.subtitles)),
            *(key.text for key in keys),
        ]
        return [text.source for text in texts if not text.whole]

    @property
    def _all_captions(self) -> list[PlacedText]:
        return [self.title, *self.captions] if self.title else self.captions

    def paint(self, painter: QPainter) -> None:
        style = self.style
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for axes in self.axes:
            axes.paint(painter, style)
        for caption in self._all_captions:
            painter.save()
            painter.translate(caption.centre)
            if caption.upright:
                painter.rotate(-90)
            caption.text.draw(painter, QPointF(), style.colour(INK))
            painter.restore()
        if self.legend_box:
            painter.setPen(style.pen(Stroke(MUTED, 0.6)))
            painter.setBrush(style.colour(PAPER))
            painter.drawRect(self.legend_box)
        for key in self.legend:
            key.paint(painter)

    def paint_subtitles(self, painter: QPainter) -> None:
        for caption in self.subtitles:
            caption.text.draw(painter, caption.centre, self.style.colour(INK))

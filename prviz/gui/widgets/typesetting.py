"""Typesets a formula as a picture that fits a width. It is slow, so call it from a worker."""

import math
import re
import threading
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QByteArray, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from prviz.core.basics.progress import checkpoint
from prviz.reports.blocks import Factor, Formula
from prviz.reports.notation import factor_latex
from prviz.reports.rounding import rounded_factor

# Outlines are made at this size, and scaled. The lengths after it are in the same units.
_EM = 20.0
_SPACE, _QUAD, _INDENT, _LEADING, _MARGIN = 6.5, 26.0, 22.0, 7.0, 3.0
# A formula is set a little smaller if that keeps a term on one line.
_LEAST_SQUEEZE = 0.85
# Where ziamath's spacing differs from TeX's: after a first sign, before a negative number, between columns,
# and between factors.
_SPACING = (
    (r"^([+-]|\\times) ", r"\1\\,"),
    (r"(\(|= |& )-([\d.]+|r)", r"\1{-\2}"),
    (" & ", r" & \\;\\,"),
    (r"\\det ", r"\\det\\,"),
    (r"\} (?=[A-Za-z])", r"}\\,"),
    (r"\\mid ", "|"),
)
# ziamath reads its font through one shared cursor.
_FONT_LOCK = threading.Lock()


class Setting(NamedTuple):
    """Sizes are in logical pixels, and `ratio` is the screen's device pixels to each."""

    width: int
    size: float
    colour: str
    ratio: float


class Typeset(NamedTuple):
    """`places` has a rectangle for each factor, with the index of its term."""

    image: QImage
    places: list[tuple[int, QRectF]]


class _Outline(NamedTuple):
    svg: bytes
    left: float
    width: float
    ascent: float
    descent: float


class _Placed(NamedTuple):
    term: int
    outline: _Outline
    left: float


def typeset(formula: Formula, setting: Setting) -> Typeset:
    terms = [[_outline(_latex(factor)) for factor in term.factors] for term in formula.terms]
    scale = _scale(terms, setting)
    places, outlines, top = list[tuple[int, QRectF]](), list[_Outline](), _MARGIN
    for line in _lines(formula, terms, setting.width / scale - _MARGIN):
        baseline = top + max(each.outline.ascent for each in line)
        for term, outline, left in line:
            box = (left, baseline - outline.ascent, outline.width, outline.ascent + outline.descent)
            places.append((term, QRectF(*(scale * each for each in box))))
            outlines.append(outline)
        top = baseline + max(each.outline.descent for each in line) + _LEADING
    width = min(math.ceil(max(place.right() for _, place in places)) + 1, setting.width)
    height = math.ceil((top - _LEADING + _MARGIN) * scale)

    image = QImage(
        round(width * setting.ratio), round(height * setting.ratio), QImage.Format.Format_ARGB32_Premultiplied
    )
    image.setDevicePixelRatio(setting.ratio)
    image.fill(Qt.GlobalColor.transparent)
    painter = QPainter(image)
    for outline, (_, place) in zip(outlines, places, strict=True):
        renderer = QSvgRenderer(QByteArray(outline.svg))
        renderer.setViewBox(
            QRectF(outline.left, -outline.ascent, outline.width, outline.ascent + outline.descent)
        )
        renderer.render(painter, place)
    painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
    painter.fillRect(image.rect(), QColor(setting.colour))
    painter.end()
    return Typeset(image, places)


def _latex(factor: Factor) -> str:
    latex = factor_latex(rounded_factor(factor))
    for pattern, replacement in _SPACING:
        latex = re.sub(pattern, replacement, latex)
    return latex


@lru_cache(maxsize=1000)
def _outline(latex: str) -> _Outline:
    checkpoint()
    with _FONT_LOCK:
        # Importing it takes 0.3 s, which start-up should not.
        from ziamath.config import config
        from ziamath.zmath import Latex

        config.svg2 = False  # Qt draws no symbols
        svg = Latex(latex, size=_EM).svg()
    # Cut to its ink, every factor can be spaced alike. The baseline is at 0.
    grouped = svg.replace(">", '><g id="ink">', 1).replace("</svg>", "</g></svg>").encode()
    ink = QSvgRenderer(QByteArray(grouped)).boundsOnElement("ink").adjusted(-0.5, -1, 0.5, 1)
    return _Outline(grouped, ink.left(), ink.width(), -ink.top(), ink.bottom())


def _width(factors: list[_Outline]) -> float:
    return sum(each.width for each in factors) + _SPACE * (len(factors) - 1)


def _scale(terms: list[list[_Outline]], setting: Setting) -> float:
    natural, spare = setting.size / _EM, _INDENT + 2 * _MARGIN
    for_terms = setting.width / (max(map(_width, terms)) + spare)
    if for_terms >= _LEAST_SQUEEZE * natural:
        return min(natural, for_terms)
    return min(natural, setting.width / (max(each.width for factors in terms for each in factors) + spare))


def _lines(formula: Formula, terms: list[list[_Outline]], room: float) -> list[list[_Placed]]:
    """A line breaks before a term if it can, and within one that is wider than a line."""
    lines: list[list[_Placed]] = [[]]
    left = _MARGIN
    for index, (term, factors) in enumerate(zip(formula.terms, terms, strict=True)):
        if index and not term.continues:
            left += _QUAD
        fits_a_line = _INDENT + _width(factors) <= room
        if index and left + _width(factors) > room and (fits_a_line or not term.continues):
            lines.append([])
            left = _INDENT if term.continues else _MARGIN
        for outline in factors:
            if lines[-1] and left + outline.width > room:
                lines.append([])
                left = _INDENT
            lines[-1].append(_Placed(index, outline, left))
            left += outline.width + _SPACE
    return lines

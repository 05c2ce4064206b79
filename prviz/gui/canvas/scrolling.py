"""What a turn of the wheel, or two fingers on a trackpad, ask of the view."""

import math
import sys
import time

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QInputDevice, QWheelEvent

from prviz.core.basics.arrays import Floats

_NOTCH, _PIXELS_A_NOTCH = 120, 60
# One step of a swipe may happen to look like a wheel's, so a swipe lasts until such a pause.
_PAUSE_SECONDS = 0.25


class Scrolling:
    def __init__(self) -> None:
        self._swiped_at = -math.inf

    def swipe(self, event: QWheelEvent) -> Floats | None:
        """The pixels by which the picture follows the fingers. None if the event is one to zoom by."""
        if event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier:  # Windows sends a pinch with Ctrl
            return None
        if not _is_from_fingers(event) and time.monotonic() - self._swiped_at > _PAUSE_SECONDS:
            return None
        self._swiped_at = time.monotonic()
        if event.pixelDelta().isNull():
            return np.array((QPointF(event.angleDelta()) * _PIXELS_A_NOTCH / _NOTCH).toTuple())
        return np.array(event.pixelDelta().toTuple(), dtype=np.float64)


def zoom_factors(event: QWheelEvent, equal_axes: bool) -> Floats:
    # With Alt or Shift held, some systems turn the wheel sideways.
    notches = (event.angleDelta().y() or event.angleDelta().x()) / _NOTCH
    factors = np.full(2, 0.8 ** np.clip(notches, -5, 5))
    if not equal_axes and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
        factors[1] = 1
    if not equal_axes and event.modifiers() & Qt.KeyboardModifier.AltModifier:
        factors[0] = 1
    return factors


def _is_from_fingers(event: QWheelEvent) -> bool:
    return (
        event.phase() != Qt.ScrollPhase.NoScrollPhase
        # Wayland calls a mouse a trackpad, and on macOS and X11 a wheel too may give pixels.
        or (event.deviceType() == QInputDevice.DeviceType.TouchPad and not event.pixelDelta().isNull())
        or event.angleDelta().x() != 0
        # Windows calls a trackpad a mouse, but a wheel turns by whole notches.
        or (sys.platform == "win32" and event.angleDelta().y() % _NOTCH != 0)
    )

"""The canvas: it shows the document, and turns the mouse into gestures."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QRect, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QWheelEvent

from prviz.core.basics.arrays import Floats
from prviz.core.basics.errors import PrvizError
from prviz.core.clustering.linkage import LINKAGES
from prviz.core.plane.view import View, view_of
from prviz.document.analysis import Analysis
from prviz.document.cluster_edits import place_centre
from prviz.document.document import Document
from prviz.document.sample_edits import place_samples
from prviz.document.styles import nth_style
from prviz.figures.figure import Figure
from prviz.figures.marks import INK, MUTED, PAPER, Lines, Mark, Marker, Scatter, Stroke
from prviz.figures.scatter import CROWD, count_in_view, marker_size
from prviz.gui.canvas.gestures import Gesture, Handle, Pan, gesture_for
from prviz.gui.canvas.notices import Notices
from prviz.gui.canvas.picking import nearest, snapped
from prviz.gui.state.session import Session, State
from prviz.gui.widgets.figure_view import FigureView, Pointer
from prviz.plot.backdrop import Backdrop
from prviz.scenes.canvas import TabMarks, canvas_figure, home_view, plot_count

# Drafts coarsen or sharpen to keep their time between these, in seconds.
_QUICK_DRAFT, _SLOW_DRAFT = 0.010, 0.028
_FINEST_DRAFT, _COARSEST_DRAFT = 2, 10
# After an exact picture this slow, even a single edit shows a draft first.
_SLOW_PICTURE = 0.15
# The samples follow the mouse at least this often, however slow the layers are.
_LONGEST_FRAME_MS = 25
ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}


def _place_start(starts: Floats, index: int, document: Document, point: Floats) -> Document:
    return place_centre(document, starts, index, point)


class Canvas(FigureView):
    probed = Signal()
    view_changed = Signal()
    tool_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__("Canvas", steady=True, takes_turns_with=session.worker)
        self.session, self.view = session, View()
        self.tool, self.brush = "add", 28
        self.random = np.random.default_rng()
        self.notices = Notices(self)
        self.hover: Pointer | None = None
        self.tab_marks = TabMarks()
        self._tab_handles: Sequence[Handle] = ()
        self.highlighted: Floats = np.empty((0, 2))
        self._gesture: Gesture | None = None
        self._panning = self._slow_marks_are_due = False
        self._coarseness, self._slow = _FINEST_DRAFT, False
        self._settle = QTimer(self, singleShot=True)
        self._settle.timeout.connect(lambda: self._draw(0))
        self._next_frame = QTimer(self, singleShot=True, interval=_LONGEST_FRAME_MS)
        self._next_frame.timeout.connect(self._show_document)
        self._ticker = QTimer(self, interval=60)
        self._ticker.timeout.connect(lambda: self._act(lambda gesture: gesture.tick()))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.pressed.connect(self._press)
        self.dragged.connect(self._drag)
        self.released.connect(self._release)
        self.hovered.connect(self._hover)
        self.worker.busy_changed.connect(self._draw_if_due)
        session.changed.connect(self._document_changed)
        session.analysed.connect(self._analysed)
        session.replaced.connect(self._forget)
        session.selection_changed.connect(self.refresh_overlay)
        session.interrupted.connect(self._drop_gesture)
        session.message.connect(self.notices.show_message)

    @property
    def settled(self) -> bool:
        return not (self.session.worker.busy or self.worker.busy or self._settle.isActive())

    @property
    def gesturing(self) -> bool:
        return self._gesture is not None

    @property
    def visible_view(self) -> View:
        return self.viewports[0].view if self.viewports else self.view

    @property
    def handles(self) -> Sequence[Handle]:
        """The open tab's, or in Cluster mode the starting centres."""
        clusters = self.session.analysis and self.session.analysis.clusters
        settings = self.session.document.clustering
        if self.session.document.mode != "cluster" or not clusters or settings.method in LINKAGES:
            return self._tab_handles
        starts = np.array(settings.centres) if settings.start == "placed" else clusters.paths[0]
        return [
            Handle(start, "Move Centre", partial(_place_start, starts, index), nth_style(index).colour)
            for index, start in enumerate(starts)
        ]

    def look_at(self, view: View, moving: bool = False) -> None:
        self.view = view
        self.refresh(moving)
        self.view_changed.emit()

    def fit_view(self) -> None:
        self.look_at(home_view(self.session.document))

    def reveal(self, points: Floats) -> None:
        if not self.visible_view.contains(points).all():
            self.fit_view()

    def zoom(self, factor: float) -> None:
        self.look_at(self.view.zoomed(self.view.centre, factor), moving=True)

    def choose_tool(self, tool: str) -> None:
        self.tool = tool
        self._hover(self.hover)
        self.refresh_overlay()
        self.tool_changed.emit()

    def set_brush(self, radius: int) -> None:
        self.brush = radius
        self.refresh_overlay()

    def decorate(self, tab_marks: TabMarks, handles: Sequence[Handle] = ()) -> None:
        """What the open tab adds to the picture."""
        previous, self.tab_marks, self._tab_handles = self.tab_marks, tab_marks, handles
        if tab_marks.slow_marks is not previous.slow_marks or tab_marks.legend != previous.legend:
            self.refresh()
        else:
            self.refresh_overlay()

    def highlight(self, points: Floats | None = None) -> None:
        """Box these points, which need not be samples of the document, until the next call."""
        if points is not None or len(self.highlighted):
            self.highlighted = np.empty((0, 2)) if points is None else points
            self.refresh_overlay()

    def export_figure(self, analysis: Analysis, legend: bool = False) -> Figure:
        """What the canvas shows, with a legend even if that layer is off."""
        document = analysis.document
        shown = document.but(layers=document.layers | {"legend"}) if legend else document
        return canvas_figure(shown, self.visible_view, analysis, self.tab_marks)

    def redraw(self) -> None:
        self._show_document()
        self.refresh(moving=bool(self.backdrops))

    def refresh(self, moving: bool = False) -> None:
        """Draft at once if need be, and make the exact picture when things come to rest."""
        moving = moving or self.session.in_gesture
        if moving or self._slow:
            self._settle.start(150 if moving else 0)
        else:
            self._settle.stop()
        if moving and self.worker.busy:
            # Painting for every mouse event would leave the worker no turn at the interpreter.
            self.worker.interrupt()
            self._slow_marks_are_due = True
            self._show_document_soon()
        else:
            self._draw(self._coarseness if moving or self._slow else 0)

    def arrive(self, draft: int, backdrops: list[Backdrop]) -> None:
        super().arrive(draft, backdrops)
        seconds = self.worker.seconds
        if not draft:
            self._coarseness, self._slow = round(2 * (seconds / _SLOW_DRAFT) ** 0.5), seconds > _SLOW_PICTURE
        elif seconds > _SLOW_DRAFT:
            self._coarseness += 1
        elif seconds < _QUICK_DRAFT:
            self._coarseness -= 1
        self._coarseness = min(max(self._coarseness, _FINEST_DRAFT), _COARSEST_DRAFT)
        self._show_notes(backdrops[0].notes if len(backdrops) == 1 else ())
        if self._next_frame.isActive():
            self._show_document()
            # Before the worker starts again: two threads that fight over the interpreter are slower than one.
            self.paint_now()

    def abandon(self) -> None:
        """After Cancel: no picture is better than one of an earlier document."""
        self._settle.stop()
        self._slow_marks_are_due = False
        self.clear_backdrops()
        self.notices.show_notes(["Drawing was cancelled. Any change starts it again."])
        self.session.cancel_analysis()

    def refresh_overlay(self) -> None:
        points, marks = self.session.document.samples.points, list(self.tab_marks.marks)
        for chosen in (points[self.session.selection], self.highlighted):
            if len(chosen):
                size = marker_size(count_in_view(points, self.view))
                box = Marker(INK, "square", size * 1.7 + 2, "hollow")
                marks.append(Scatter(chosen, [box if len(chosen) <= CROWD else Marker(INK, size=size)]))
        if handles := self.handles:
            places = np.array([handle.point for handle in handles])
            cores = [Marker(handle.colour, "circle", 6) for handle in handles]
            marks += [
                Scatter(places, [Marker(PAPER, "circle", 11, "bold")]),
                Scatter(places, cores, np.arange(len(cores))),
            ]
        self.show_overlay([*marks, *(self._gesture.marks if self._gesture else ()), *self._brush_marks()])

    def wheelEvent(self, event: QWheelEvent) -> None:
        if (pointer := self.pointer(event)) is None or self._gesture:
            return
        factors = np.full(2, 0.8 ** np.clip((event.angleDelta().y() or event.angleDelta().x()) / 120, -5, 5))
        if not self.session.document.equal_axes:
            factors[1] **= not event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            factors[0] **= not event.modifiers() & Qt.KeyboardModifier.AltModifier
        self.look_at(self.view.zoomed(pointer.point, factors), moving=True)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._panning = True
        elif event.key() in ARROWS and not self._gesture:
            self._nudge(
                np.array(ARROWS[event.key()]), bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            )
        else:
            event.ignore()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        self._panning &= event.key() != Qt.Key.Key_Space or event.isAutoRepeat()

    def focusOutEvent(self, event: object) -> None:
        self._panning = False

    def _nudge(self, direction: Floats, far: bool) -> None:
        """Arrow keys move the selection, or else the view."""
        viewport, rows = self.viewports[0], self.session.selection
        if not len(rows):
            self.look_at(self.view.shifted(direction * viewport.pitch * 40), moving=True)
            return
        points = self.session.document.samples.points[rows] + snapped(
            direction * viewport.pitch * (20 if far else 2), viewport
        )
        self.session.apply("Move Samples", lambda document: place_samples(document, rows, points))

    def _document_changed(self) -> None:
        """The samples are shown at once. The layers wait for the session's analysis."""
        self.notices.banner.hide()
        self._settle.stop()
        self.worker.interrupt()
        if self.session.in_gesture:
            self._show_document_soon()
        else:
            self._show_document()

    def _analysed(self) -> None:
        if self.session.state is State.PENDING and not self.session.in_gesture:
            return  # the last draft of a drag that has ended
        self.refresh()
        if self.session.document.mode == "cluster":
            self.refresh_overlay()  # the handles are the run's starting centres

    def _forget(self) -> None:
        self.worker.cancel()
        self.backdrops = ()

    def _figure(self) -> Figure:
        return canvas_figure(
            self.session.document, self.view, self.session.analysis, self.tab_marks._replace(marks=())
        )

    def _draw(self, draft: int) -> None:
        self._slow_marks_are_due = False
        plots = self.figure.plots
        # A draft's page is shown when its marks arrive, which saves painting it twice.
        if draft and len(plots) == plot_count(self.session.document) and plots[0].view == self.view:
            self.paint_slow_marks(self._figure(), draft)
        else:
            self._show_document()
            self.paint_slow_marks(self.figure, draft)

    def _draw_if_due(self) -> None:
        if self._slow_marks_are_due and not self.worker.busy:
            self._draw(self._coarseness)

    def _show_document_soon(self) -> None:
        if not self._next_frame.isActive():
            self._next_frame.start()

    def _show_document(self) -> None:
        document = self.session.document
        self._next_frame.stop()
        if self.backdrops and plot_count(document) != len(self.viewports):
            # Plots of another shape must still show every sample that was in sight.
            seen = document.samples.points[self.visible_view.contains(document.samples.points)]
            if not self.view.contains(seen).all():
                self.view = view_of(np.vstack([self.view.corners, seen]), margin=0.02)
        self.show_page(self._figure())
        whole = QRect()
        for viewport in self.viewports:
            whole |= viewport.rect
        self.notices.show_empty(not len(document.samples) and not document.truth, document.mode == "cluster")
        self.notices.arrange(whole)
        self.refresh_overlay()

    def _show_notes(self, of_the_picture: Sequence[str]) -> None:
        analysis = self.session.analysis
        if analysis is None:
            self.notices.show_notes([self.session.problem] if self.session.problem else [])
        else:
            self.notices.show_notes(
                [*analysis.notes, *of_the_picture] if len(analysis.document.samples) else []
            )

    def _press(self, pointer: Pointer, button: Qt.MouseButton) -> None:
        pans_by_tool = button == Qt.MouseButton.LeftButton and (self._panning or self.tool == "pan")
        if pans_by_tool or button not in (Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton):
            self._gesture = Pan(self, pointer)  # it edits nothing, so whatever is playing goes on
        else:
            self.session.cancel()
            self._gesture = gesture_for(self, self.tool, pointer, button)
        self._ticker.start()
        self._act(lambda gesture: gesture.press())

    def _drag(self, pointer: Pointer) -> None:
        self.hover = pointer
        self._act(lambda gesture: gesture.move_to(pointer))

    def _release(self) -> None:
        self._act(lambda gesture: gesture.release())
        self._drop_gesture()

    def _act(self, action: Callable[[Gesture], None]) -> None:
        if (gesture := self._gesture) is None:
            return
        try:
            action(gesture)
        except PrvizError as error:
            self.session.commit(gesture.label)
            self._drop_gesture()
            self.session.message.emit(str(error))
        if gesture.marks or self._brush_marks():
            self.refresh_overlay()

    def _drop_gesture(self) -> None:
        if self._gesture:
            self._gesture = None
            self._ticker.stop()
            self.refresh_overlay()

    def _hover(self, pointer: Pointer | None) -> None:
        self.hover, shapes = pointer, Qt.CursorShape
        shape = shapes.OpenHandCursor if self.tool == "pan" else shapes.CrossCursor
        if pointer and self.tool not in ("pan", "spray", "erase"):
            targets = [np.reshape([handle.point for handle in self.handles], (-1, 2))]
            targets += [self.session.document.samples.points] * (self.tool != "probe")
            if any(nearest(points, pointer) is not None for points in targets):
                shape = shapes.SizeAllCursor
        self.viewport().setCursor(shape if pointer else shapes.ArrowCursor)
        if self.tool in ("spray", "erase") or pointer is None:
            self.refresh_overlay()

    def _brush_marks(self) -> list[Mark]:
        if self.hover is None or self.tool not in ("spray", "erase"):
            return []
        angles = np.linspace(0, 2 * np.pi, 49)
        ring = self.hover.pixel + self.brush * np.column_stack([np.cos(angles), np.sin(angles)])
        return [Lines([self.hover.viewport.to_data(ring)], Stroke(MUTED, 1 / self.figure_style.scale))]

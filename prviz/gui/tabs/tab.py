"""What every tab shares: it computes in the background, and only while it is open."""

from collections.abc import Callable, Sequence
from typing import ClassVar, TypeVar, cast

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QBoxLayout, QSplitter, QToolButton, QWidget

from prviz.core.data.samples import Samples
from prviz.document.analysis.analysis import Analysis
from prviz.document.state.document import Document, Mode
from prviz.gui.canvas.canvas import Canvas
from prviz.gui.panels.panel import Panel
from prviz.gui.state.worker import Worker
from prviz.gui.widgets.basics import DIVIDER, STRETCH, Item, button, column, group, row
from prviz.gui.widgets.chart import Chart
from prviz.gui.widgets.enlarger import Enlarger
from prviz.gui.widgets.progress import WorkBar
from prviz.gui.widgets.report_view import ReportView
from prviz.presenters.general.handle import Handle
from prviz.reports.blocks import Sentence
from prviz.scenes.canvas import TabMarks

_Result = TypeVar("_Result")
_QUICK_SECONDS = 0.3
# While samples are dragged, a tab rests many times as long as it worked, and leaves that to the canvas.
_REST_FACTOR, _SHORTEST_REST, _LONGEST_REST = 12, 0.25, 2.0


def _divided(upper: Sequence[Item], lower: Sequence[Item], chart: Chart) -> QSplitter:
    splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=DIVIDER)
    for items in (upper, lower):
        # A chart on its own takes no room while it is hidden.
        part = chart if list(items) == [chart] else group(*items)
        splitter.addWidget(part)
        if part is not chart and chart in items:
            cast(QBoxLayout, part.layout()).setStretchFactor(chart, 1)
    splitter.setSizes([3000 if chart in items and len(items) > 1 else 2000 for items in (upper, lower)])
    return splitter


class Tab(Panel):
    title: ClassVar[str]
    tip: ClassVar[str]
    modes: ClassVar[tuple[Mode, ...]] = ("classify",)
    export_wanted = Signal(object)

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas.session)
        self.canvas, self.worker = canvas, Worker(self)
        self.work = WorkBar([self.worker], self.cancelled)
        self._report: ReportView | None = None
        self._chart: Chart | None = None
        self._backstage: list[QWidget] = []
        self.parts: QSplitter | None = None
        self._chart_part: QWidget | None = None
        self.only_report = False
        """A part of the report is being presented, without the chart."""
        self._followed: Samples | None = None
        self._next_draft = QTimer(self, singleShot=True)
        self._next_draft.timeout.connect(self.update_analysis)
        self.session.analysed.connect(self._analysed)

    @property
    def part(self) -> str | None:
        """What a project keeps of this page: the heading that comes first."""
        return self._report.first_heading if self._report else None

    def show_part(self, part: str | None) -> None:
        if self._report:
            self._report.first_heading = part

    def backstage(self, *items: Item) -> QWidget:
        """A group that an audience need not see."""
        self._backstage.append(group(*items))
        return self._backstage[-1]

    def present(self, presenting: bool, is_wide: bool) -> None:
        """With the whole width, the chart and the report stand side by side."""
        for widget in self._backstage:
            widget.setHidden(presenting)
        if self._report and self._chart:
            self.only_report = presenting and self.part is not None
            self._chart.leave_out(self.only_report)
        if self._chart_part:
            self._chart_part.setHidden(self.only_report)
        if self.parts:
            self.parts.setOrientation(Qt.Orientation.Horizontal if is_wide else Qt.Orientation.Vertical)

    def arrange(self, *items: Item, report: ReportView | None = None, chart: Chart | None = None) -> None:
        """Lay out the tab's items above the buttons that copy and export its results."""
        self._report, self._chart = report, chart
        tools: list[QToolButton] = []
        if report:
            self.copy = button(
                "Copy", "Copy as text, with tables that a word processor keeps", report.copy_text, "copy"
            )
            self.latex = button("LaTeX", "Copy as LaTeX", report.copy_latex)
            tools += [self.copy, self.latex]
            report.setMinimumHeight(7 * self.fontMetrics().lineSpacing())
            self.work.overdue.connect(lambda: report.show_blocks([Sentence("Computing…")]))
        if chart:
            tools += [chart.numbers, chart.export]
        body: Sequence[Item] = items
        if report and chart:
            cut = min(items.index(report), items.index(chart)) + 1
            self.parts = _divided(items[:cut], items[cut:], chart)
            body = [self.parts]
            if (part := self.parts.widget(int(chart in items[cut:]))) is not chart:
                self._chart_part = part
        layout = column(*body, self.work, into=self, margin=8)
        if tools:
            layout.addWidget(self.backstage(row(*tools, STRETCH)))
        if chart:
            layout.setStretchFactor(chart, 1)
        for each in (report, chart and chart.view):
            if each:
                Enlarger(each)

    def watched(self, document: Document) -> object:
        return ()

    def show_document(self, document: Document) -> None:
        """For controls, which follow the document at once."""

    def show_analysis(self, analysis: Analysis) -> None:
        """For results."""

    def update_analysis(self) -> None:
        analysis, self._followed = self.session.analysis, self.session.document.samples
        self._next_draft.stop()
        if self._report:
            self._report.in_gesture = self.session.in_gesture
        if not self.isVisible():
            return
        if self.session.problem:
            self.worker.cancel()
            self.refuse(self.session.problem)
        elif analysis and analysis.document.mode in self.modes:
            self.show_analysis(analysis)

    def compute(
        self, work: Callable[[], _Result], show: Callable[[_Result], object], let_finish: bool = False
    ) -> None:
        """During a drag, quick work is left to finish, so that results keep coming."""

        def arrived(result: _Result) -> None:
            self.work.restart()
            show(result)

        let_finish = (let_finish or self.session.in_gesture) and self.worker.seconds < _QUICK_SECONDS
        self.worker.submit(work, arrived, self.refuse, let_finish and self.work.isHidden())

    def cancelled(self) -> None:
        self.refuse("Cancelled. Any change starts it again.")

    def refuse(self, message: str) -> None:
        if self._report:
            self._report.show_blocks([Sentence(message)])
        if self._chart:
            self._chart.show_message("" if self._report else message)
        self.decorate(TabMarks())

    def decorate(self, tab_marks: TabMarks, handles: Sequence[Handle] = ()) -> None:
        if self.isVisible():
            self.canvas.decorate(tab_marks, handles)

    def _analysed(self) -> None:
        if not self.session.in_gesture or self.session.document.samples is self._followed:
            self.update_analysis()
        elif self.isVisible() and not self._next_draft.isActive():
            rest = min(max(_REST_FACTOR * self.worker.seconds, _SHORTEST_REST), _LONGEST_REST)
            self._next_draft.start(round(1000 * rest))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.update_analysis()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.worker.cancel()

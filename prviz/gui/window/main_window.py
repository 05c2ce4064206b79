"""The main window, which puts the parts together."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QMessageBox, QSplitter, QWidget

from prviz.files.examples import list_examples
from prviz.files.project import Project
from prviz.gui.appearance.icons import app_icon, recolour_icons
from prviz.gui.appearance.theme import preferences, theme
from prviz.gui.canvas.canvas import Canvas
from prviz.gui.commands.editing import EditCommands
from prviz.gui.commands.files import FileCommands, recent_files
from prviz.gui.commands.table import Actions
from prviz.gui.dialogs.generate import GenerateDialog
from prviz.gui.dialogs.messages import Role, ask, guarded
from prviz.gui.dialogs.shortcuts import ShortcutSheet
from prviz.gui.panels.compare import compare
from prviz.gui.panels.side_panel import SidePanel
from prviz.gui.state.autosave import Autosave
from prviz.gui.state.live_errors import LiveErrors
from prviz.gui.state.session import Session
from prviz.gui.state.worker import Worker
from prviz.gui.tabs.pane import Pane
from prviz.gui.widgets.basics import column, row, rule
from prviz.gui.window.notes import Notes
from prviz.gui.window.status import StatusBar
from prviz.gui.window.toolbar import ToolBar
from prviz.scenes.canvas import home_view
from prviz.version import VERSION

_SIZE = QSize(1340, 820)
_open_windows: list["MainWindow"] = []


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        theme()
        super().__init__()
        self.setWindowIcon(app_icon())
        self.setAcceptDrops(True)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        _open_windows.append(self)
        self._asks_to_save = True
        session = self.session = Session(self)
        self.files, self.edits = FileCommands(self), EditCommands(self)
        self.canvas, self.live_errors, self.notes = Canvas(session), LiveErrors(session), Notes(session)
        self.side = SidePanel(session, self.live_errors)
        self.pane = Pane(self.canvas, self.live_errors, partial(guarded, self, self.files.open_test_file))
        self.autosave = Autosave(session, self.project)
        self.commands = Actions(self)
        self.toolbar, self.status = ToolBar(self.commands.by_name), StatusBar(self.canvas, self.live_errors)
        self._arrange()
        self._connect()
        self._restore_layout()
        self._show_state()
        self.canvas.setFocus()

    @property
    def idle(self) -> bool:
        """Nothing is being computed, and the picture is the exact one."""
        return self.canvas.settled and not any(worker.busy for worker in self.findChildren(Worker))

    def project(self) -> Project:
        return Project(self.session.history.committed, self.canvas.view, self.pane.opened)

    def show_project(
        self, project: Project, name: str = "Untitled", path: Path | None = None, saved: bool = True
    ) -> None:
        self.canvas.view = project.view or home_view(project.document)
        self.pane.open(None)
        self.session.start(project.document, name, path, saved)
        self.pane.open(project.tab)
        self.session.message.emit(" ".join(project.document.samples.notes))

    def open_another(self) -> "MainWindow":
        window = MainWindow()
        window.show()
        return window

    def quit(self) -> None:
        QApplication.closeAllWindows()

    def close_without_asking(self) -> None:
        """Unsaved work is left to be recovered. If that fails, the window stays open and keeps it."""
        if not self.session.modified or self.autosave.leave_copy():
            self._asks_to_save = False
            self.close()

    def switch_mode(self, mode: str) -> None:
        self.session.apply(f"Switch to {mode.capitalize()}", lambda document: document.but(mode=mode))

    def toggle_compare(self) -> None:
        comparison = self.session.document.comparison
        compare(
            self.session, "off" if comparison.show != "off" else "pinned" if comparison.pinned else "modes"
        )
        if self.session.document.comparison.show != "off":
            self.side.reveal("compare")

    def toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def resize_brush(self, change: int) -> None:
        self.toolbar.brush.setValue(self.canvas.brush + change)

    def generate(self, name: str) -> None:
        dialog = GenerateDialog(self, self.canvas, name)
        dialog.exec()
        dialog.deleteLater()

    def show_shortcuts(self) -> None:
        sheet = ShortcutSheet(self, self.commands.by_name.values())
        sheet.exec()
        sheet.deleteLater()

    def show_about(self) -> None:
        text = f"prviz {VERSION}\n\nSee, check and export the decision regions of pattern classifiers."
        ask(self, text, [("OK", Role.AcceptRole)], QMessageBox.Icon.Information)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        event.acceptProposedAction()
        # Later, since the program that the files came from waits until the drop returns.
        QTimer.singleShot(0, self, partial(guarded, self, partial(self.files.open, paths)))

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._asks_to_save and not self.files.may_discard():
            event.ignore()
            return
        settings = preferences()
        settings.setValue("geometry", self.saveGeometry())
        settings.setValue("splitter", self.splitter.saveState())
        self.autosave.close()
        workers = self.findChildren(Worker)
        for worker in workers:  # all of them first, since closing one waits for any that shares its thread
            worker.cancel()
        for worker in workers:
            worker.close()
        _open_windows.remove(self)

    def _arrange(self) -> None:
        self.splitter = QSplitter(childrenCollapsible=False, handleWidth=1)
        self.splitter.addWidget(self.canvas)
        self.splitter.addWidget(self.pane)
        self.splitter.setStretchFactor(0, 1)
        self.splitter.setStretchFactor(1, 1)
        middle = column(self.notes, self.splitter)
        middle.setStretch(1, 1)
        layout = row(self.side, rule(upright=True), middle, rule(upright=True), self.pane.rail)
        for each in (middle, layout):
            each.setSpacing(0)
        centre = QWidget()
        centre.setLayout(layout)
        self.setCentralWidget(centre)
        self.addToolBar(self.toolbar)
        self.setStatusBar(self.status)

    def _connect(self) -> None:
        session, menus = self.session, self.commands.menus
        for signal in (session.saved_changed, session.selection_changed, self.canvas.tool_changed):
            signal.connect(self._show_state)
        self.canvas.notices.example_wanted.connect(self.commands.by_name["examples"].trigger)
        self.pane.export_wanted.connect(self.files.export_chart)
        self.toolbar.brush.setValue(self.canvas.brush)
        self.toolbar.brush.valueChanged.connect(self.canvas.set_brush)
        menus["Open Recent"].aboutToShow.connect(partial(self._list_recent, menus["Open Recent"]))
        menus["Examples"].aboutToShow.connect(partial(self._list_examples, menus["Examples"]))
        theme().changed.connect(self._restyle)

    def _restore_layout(self) -> None:
        geometry, splitter = (preferences().value(key) for key in ("geometry", "splitter"))
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize(_SIZE.boundedTo(self.screen().availableSize() - QSize(8, 36)))
        if not (isinstance(splitter, QByteArray) and self.splitter.restoreState(splitter)):
            self.splitter.setSizes([600, 400])

    def _show_state(self) -> None:
        if self.canvas.tool == "probe" and self.session.document.mode == "cluster":
            self.canvas.choose_tool("add")
        self.setWindowTitle(f"{self.session.name.replace('[*]', '[*][*]')}[*] – prviz")
        self.setWindowModified(self.session.modified)
        self.toolbar.brush_action.setVisible(self.canvas.tool in ("spray", "erase"))
        self.commands.refresh()

    def _restyle(self) -> None:
        recolour_icons(self)
        self.side.updateGeometry()
        self.toolbar.fit_names()

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in recent_files():
            text = f"{path.name}  ({path.parent})".replace("&", "&&")
            menu.addAction(text, partial(guarded, self, partial(self.files.open, [path])))
        if menu.isEmpty():
            menu.addAction("No recent files").setEnabled(False)

    def _list_examples(self, menu: QMenu) -> None:
        if len(menu.actions()) <= 2:
            for example in list_examples():
                menu.addAction(
                    example.title, partial(guarded, self, partial(self.files.open_example, example))
                )

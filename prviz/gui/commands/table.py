"""One table of commands, from which the menus, the toolbar and the shortcuts are all built."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from prviz.core.data.generators import GENERATORS
from prviz.gui.appearance.icons import set_icon
from prviz.gui.appearance.theme import theme
from prviz.gui.dialogs.messages import guarded
from prviz.gui.panels.classes import add_and_choose_class
from prviz.gui.tabs.pane import TABS
from prviz.gui.tabs.truth import draw_again

if TYPE_CHECKING:
    from prviz.gui.window.main_window import MainWindow

_Key = QKeySequence.StandardKey
TOOLS = {
    "add": ("Add", "A", "Click to add a sample, drag one to move it, right-click to remove it"),
    "spray": ("Spray", "S", "Hold the button down to scatter samples"),
    "select": (
        "Select",
        "V",
        "Drag a box round samples, then move, delete or copy them, or press a class's number",
    ),
    "lasso": ("Lasso", "L", "Draw round samples to select them"),
    "erase": ("Erase", "E", "Wipe samples away"),
    "probe": ("Probe", "P", "Click a point to see why it is decided as it is"),
    "pan": ("Pan", "H", "Drag the view; the middle button does so with any tool"),
}


class Command(NamedTuple):
    """`checked` makes it a toggle. `blocked` gives the reason why it cannot be used now, or nothing."""

    name: str
    text: str
    run: Callable[[], object]
    keys: Sequence[str | QKeySequence.StandardKey] = ()
    icon: str = ""
    tip: str = ""
    checked: Callable[[], bool] | None = None
    blocked: Callable[[], str] | None = None


Entry = Command | tuple[str, "Sequence[Entry]"] | None
"""A command, a submenu, or a separator."""


def command_table(window: "MainWindow") -> dict[str, list[Entry]]:
    session, canvas, files, edits, pane = (
        window.session,
        window.canvas,
        window.files,
        window.edits,
        window.pane,
    )

    def no_selection() -> str:
        return "Select samples first" * (not len(session.selection))

    def no_samples() -> str:
        return "There are no samples" * (not len(session.document.samples))

    def clustering() -> str:
        return "Switch to Classify first" * (session.document.mode == "cluster")

    def tool(name: str) -> Command:
        text, key, tip = TOOLS[name]
        return Command(
            name,
            text,
            partial(canvas.choose_tool, name),
            [key],
            name,
            tip,
            lambda: canvas.tool == name,
            clustering if name == "probe" else None,
        )

    def tab(name: str, number: int) -> Command:
        kind = TABS[name]
        return Command(
            f"tab {name}",
            f"{kind.title} Tab",
            partial(pane.toggle, name),
            [f"Ctrl+{number % 10}"],
            checked=lambda: pane.opened == name,
            blocked=lambda: "It belongs to the other mode" * (session.document.mode not in kind.modes),
        )

    def mode(name: str, key: str, tip: str) -> Command:
        return Command(
            name,
            name.capitalize(),
            partial(window.switch_mode, name),
            [key],
            tip=tip,
            checked=lambda: session.document.mode == name,
        )

    def theme_choice(name: str, text: str) -> Command:
        return Command(
            f"theme {name}", text, partial(theme().choose, name), checked=lambda: theme().choice == name
        )

    return {
        "&File": [
            Command("new", "&New", files.new, [_Key.New]),
            Command("window", "New &Window", window.open_another, ["Ctrl+Shift+N"]),
            Command(
                "open", "&Open…", files.open, [_Key.Open], "open", "Open a project or a table of samples"
            ),
            ("Open &Recent", []),
            None,
            Command("save", "&Save", files.save, [_Key.Save], "save", "Save the project"),
            Command("save as", "Save &As…", partial(files.save, anew=True), ["Ctrl+Shift+S"]),
            None,
            Command(
                "export",
                "&Export Figure…",
                files.export_canvas,
                ["Ctrl+E"],
                "export",
                "Save the canvas as PNG, SVG or PDF",
            ),
            Command("copy figure", "Copy &Figure", files.copy_canvas, ["Ctrl+Shift+C"]),
            Command("export samples", "Export Samples as &CSV…", files.export_samples, blocked=no_samples),
            None,
            Command("close", "Close Window", window.close, ["Ctrl+W"]),
            Command("quit", "&Quit", window.quit, ["Ctrl+Q"]),
        ],
        "&Edit": [
            Command(
                "undo",
                "Undo",
                session.undo,
                [_Key.Undo],
                "undo",
                blocked=lambda: "There is nothing to undo" * (session.history.undo_label is None),
            ),
            Command(
                "redo",
                "Redo",
                session.redo,
                [_Key.Redo, "Ctrl+Shift+Z", "Ctrl+Y"],
                "redo",
                blocked=lambda: "There is nothing to redo" * (session.history.redo_label is None),
            ),
            None,
            Command("cut", "Cu&t", edits.cut, [_Key.Cut], blocked=no_selection),
            Command("copy", "&Copy", edits.copy, [_Key.Copy], blocked=no_selection),
            Command("paste", "&Paste", edits.paste, [_Key.Paste]),
            Command("delete", "&Delete", edits.delete, [_Key.Delete, "Backspace"], blocked=no_selection),
            None,
            Command("select all", "Select &All", edits.select_all, [_Key.SelectAll], blocked=no_samples),
            Command("deselect", "Deselect", edits.escape, ["Esc"]),
            Command(
                "relabel",
                "Give Selection the Current Class",
                lambda: edits.relabel(session.current_class),
                blocked=lambda: no_selection() or clustering(),
            ),
            Command(
                "unlabel",
                "Make Selection Unlabelled",
                edits.relabel,
                ["0"],
                blocked=lambda: no_selection() or clustering(),
            ),
        ],
        "&Tools": [
            *map(tool, TOOLS),
            None,
            Command("smaller brush", "Smaller Brush", partial(window.resize_brush, -6), ["["]),
            Command("larger brush", "Larger Brush", partial(window.resize_brush, 6), ["]"]),
        ],
        "&Data": [
            Command("import", "&Import Samples…", partial(files.open, always_ask=True), ["Ctrl+I"]),
            Command("test", "Open &Test Samples…", files.open_test_file, ["Ctrl+T"], blocked=no_samples),
            None,
            *(
                Command(name, f"{title}…", partial(window.generate, name))
                for name, (title, *_) in GENERATORS.items()
            ),
            Command(
                "draw",
                "&Draw Again from the Truth",
                partial(draw_again, session),
                ["R"],
                blocked=lambda: "Define a truth first" * (session.document.truth is None),
            ),
            None,
            Command("add class", "Add &Class", partial(add_and_choose_class, session), blocked=clustering),
            Command("clear", "&Remove All Samples", edits.clear_samples, blocked=no_samples),
        ],
        "&View": [
            mode("classify", "Ctrl+L", "Fit a classifier to the labelled samples"),
            mode("cluster", "Ctrl+K", "Group the samples, ignoring their labels"),
            Command(
                "compare",
                "Compare",
                window.toggle_compare,
                ["C"],
                "compare",
                "Show all covariance modes, or the pinned classifiers, side by side",
                lambda: session.document.comparison.show != "off",
                clustering,
            ),
            None,
            Command("fit", "&Fit View", canvas.fit_view, ["F"], "fit", "Show all the samples"),
            Command("zoom in", "Zoom &In", partial(canvas.zoom, 0.8), [_Key.ZoomIn, "Ctrl+=", "+"]),
            Command("zoom out", "Zoom &Out", partial(canvas.zoom, 1.25), [_Key.ZoomOut, "-"]),
            None,
            ("&Tabs", [tab(name, number) for number, name in enumerate(TABS, 1)]),
            Command(
                "notes", "&Notes", window.notes.toggle, ["N"], checked=lambda: not window.notes.isHidden()
            ),
            Command(
                "panel",
                "&Side Panel",
                lambda: window.side.setVisible(window.side.isHidden()),
                ["F9"],
                checked=lambda: not window.side.isHidden(),
            ),
            None,
            Command(
                "present",
                "&Presentation Mode",
                lambda: theme().present(not theme().presenting),
                ["F5"],
                checked=lambda: theme().presenting,
            ),
            Command(
                "full screen",
                "F&ull Screen",
                window.toggle_full_screen,
                [_Key.FullScreen, "F11"],
                checked=window.isFullScreen,
            ),
            (
                "T&heme",
                [
                    theme_choice("system", "Follow the System"),
                    theme_choice("light", "Light"),
                    theme_choice("dark", "Dark"),
                ],
            ),
        ],
        "E&xamples": [Command("examples", "&Gallery…", files.browse_examples, ["Ctrl+G"], "examples"), None],
        "&Help": [
            Command("shortcuts", "&Shortcuts", window.show_shortcuts, ["F1"]),
            Command("about", "&About prviz", window.show_about),
        ],
    }


class Actions:
    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self._commands: list[Command] = []
        self.by_name: dict[str, QAction] = {}
        self.menus: dict[str, QMenu] = {}
        for title, entries in command_table(window).items():
            self._fill(window.menuBar().addMenu(title), entries)
        for index in range(9):
            action = QAction(window, shortcut=QKeySequence(str(index + 1)))
            action.triggered.connect(partial(self._run, partial(window.edits.press_number, index)))
            window.addAction(action)

    def refresh(self) -> None:
        history = self._window.session.history
        for name, step in (("undo", history.undo_label), ("redo", history.redo_label)):
            self.by_name[name].setText(f"{name.capitalize()} {step or ''}".strip())
        for command in self._commands:
            action, reason = self.by_name[command.name], command.blocked() if command.blocked else ""
            action.setEnabled(not reason)
            keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            action.setToolTip(
                reason or (command.tip or action.text().replace("&", "")) + f" ({keys})" * bool(keys)
            )
            if command.checked:
                action.setChecked(command.checked())

    def _fill(self, menu: QMenu, entries: Sequence[Entry]) -> None:
        self.menus[menu.title().replace("&", "")] = menu
        menu.aboutToShow.connect(self.refresh)
        for entry in entries:
            if entry is None:
                menu.addSeparator()
            elif isinstance(entry, Command):
                menu.addAction(self._action(entry))
            else:
                self._fill(menu.addMenu(entry[0]), entry[1])

    def _action(self, command: Command) -> QAction:
        action = QAction(command.text, self._window, checkable=command.checked is not None)
        action.setIconText(command.text.replace("&", ""))
        bindings = [
            QKeySequence.keyBindings(key) if isinstance(key, _Key) else [QKeySequence(key)]
            for key in command.keys
        ]
        # A key that is listed twice would be ambiguous, and do nothing.
        action.setShortcuts(list({each.toString(): each for keys in bindings for each in keys}.values()))
        if command.icon:
            set_icon(action, command.icon)
            action.setIconVisibleInMenu(command.checked is None)
        action.triggered.connect(partial(self._run, command.run))
        self._commands.append(command)
        self.by_name[command.name] = action
        return action

    def _run(self, run: Callable[[], object], *_: object) -> None:
        guarded(self._window, run)
        self.refresh()

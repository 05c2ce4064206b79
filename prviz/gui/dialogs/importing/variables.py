"""The variables of a MATLAB or NumPy file, each with a menu of roles."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtWidgets import QFormLayout, QWidget

from prviz.files.tables.matrices import shape_text
from prviz.files.tables.variables import VariableRole, VariableRoles
from prviz.gui.widgets.basics import SPACING, describe, label
from prviz.gui.widgets.fields import Menu

_ROLES = {
    "Features": VariableRole("features"),
    "Label": VariableRole("label"),
    "A class, for training": VariableRole("class"),
}
_IGNORED = "Ignored"
_NAME_LETTERS = 18


class VariableList(QWidget):
    def __init__(self, choose: Callable[[VariableRoles], object]) -> None:
        super().__init__()
        self._choose = choose
        self._menus: dict[str, Menu] = {}
        self._roles: VariableRoles = {}
        self._offered = _ROLES
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.setVerticalSpacing(SPACING // 2)

    def show_variables(self, shapes: Mapping[str, tuple[int, ...]], roles: VariableRoles) -> None:
        if list(shapes) != list(self._menus):
            self._make_rows(shapes)
        self._roles = roles
        classes = [name for name, role in roles.items() if role.kind == "class"]
        self._offered = _ROLES | {f"Test samples of {name}": VariableRole("test", name) for name in classes}
        texts = {role: text for text, role in self._offered.items()}
        for name, menu in self._menus.items():
            offered = [text for text, role in self._offered.items() if role.of != name]
            menu.offer({text: text for text in (*offered, _IGNORED)})
            menu.show_value(texts[roles[name]] if name in roles else _IGNORED)

    def _make_rows(self, shapes: Mapping[str, tuple[int, ...]]) -> None:
        while self._form.rowCount():
            self._form.removeRow(0)
        self._menus = {}
        for name, shape in shapes.items():
            self._menus[name] = Menu(f"Role of variable {name}", {}, partial(self._chosen, name))
            short = name if len(name) <= _NAME_LETTERS else f"…{name[1 - _NAME_LETTERS :]}"
            caption = label(f"{short} ({shape_text(shape)})")
            describe(caption, name)
            self._form.addRow(caption, self._menus[name])

    def _chosen(self, name: str, text: str) -> None:
        roles = {other: role for other, role in self._roles.items() if other != name}
        if text != _IGNORED:
            chosen = self._offered[text]
            roles = {other: role for other, role in roles.items() if _go_together(role, chosen)}
            roles[name] = chosen
        classes = {"", *(other for other, role in roles.items() if role.kind == "class")}
        self._choose(
            {each: roles[each] for each in self._menus if each in roles and roles[each].of in classes}
        )


def _go_together(first: VariableRole, second: VariableRole) -> bool:
    """A table is made of features with one label, or else of classes."""
    kinds = {first.kind, second.kind}
    return kinds <= {"class", "test"} or (kinds <= {"features", "label"} and kinds != {"label"})

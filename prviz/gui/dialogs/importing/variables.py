"""The variables of a MATLAB or NumPy file, each with a menu of roles."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtWidgets import QFormLayout, QWidget

from prviz.files.tables.matrices import shape_text
from prviz.files.tables.variables import VariableRole, VariableRoles
from prviz.gui.widgets.basics import SPACING, describe, label
from prviz.gui.widgets.fields import Menu

_ROLES = {
    VariableRole("features"): "Features",
    VariableRole("label"): "Label",
    VariableRole("class"): "A class, for training",
}
_NAME_LETTERS = 18


class VariableList(QWidget):
    def __init__(self, choose: Callable[[VariableRoles], object]) -> None:
        super().__init__()
        self._choose = choose
        self._menus: dict[str, Menu] = {}
        self._roles: VariableRoles = {}
        self._offered: dict[str, VariableRole] = {}
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.setVerticalSpacing(SPACING // 2)

    def show_variables(self, shapes: Mapping[str, tuple[int, ...]], roles: VariableRoles) -> None:
        if list(shapes) != list(self._menus):
            self._make_rows(shapes)
        self._roles = roles
        classes = [name for name, role in roles.items() if role.kind == "class"]
        texts = _ROLES | {VariableRole("test", name): f"Test samples of {name}" for name in classes}
        self._offered = {str(role): role for role in texts}
        for name, menu in self._menus.items():
            menu.offer({str(role): text for role, text in texts.items() if role.of != name} | {"": "Ignored"})
            menu.show_value(str(roles.get(name, "")))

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

    def _chosen(self, name: str, key: str) -> None:
        roles = {other: role for other, role in self._roles.items() if other != name}
        if chosen := self._offered.get(key):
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

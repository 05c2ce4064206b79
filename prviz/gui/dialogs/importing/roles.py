"""What each column is for, and a table's first rows with a menu of roles above each column."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QComboBox, QTableView

from prviz.files.tables import Recipe, Source
from prviz.files.tables.guessing.choosing import choose_columns
from prviz.gui.widgets.fields import Menu

_Index = QModelIndex | QPersistentModelIndex
_NO_PARENT = QModelIndex()
_ROWS = 40
_ROLES = {"feature": "Feature", "label": "Label", "split": "Split", "ignored": "Ignored"}
_TIP = "What this column is for. To set several at once, first select them with Shift and their headings."
_GAP = 2


@dataclass(frozen=True)
class Roles:
    """Indices into a source's columns. The rest are ignored."""

    features: frozenset[int] = frozenset()
    axes: tuple[int, ...] = ()  # the one or two features that are drawn
    label: int | None = None
    split: int | None = None

    def of(self, index: int) -> str:
        if index in self.features:
            return "feature"
        return {self.label: "label", self.split: "split"}.get(index, "ignored")

    def giving(self, role: str, columns: Sequence[int]) -> Self:
        """There is one label and one split: the first of `columns` takes over, and the old one is ignored."""
        features = self.features.union(columns) if role == "feature" else self.features.difference(columns)
        label = None if self.label in columns else self.label
        split = None if self.split in columns else self.split
        spare = (index for index in sorted(features) if index not in self.axes)
        axes = [index if index in features else next(spare, None) for index in (*self.axes, None, None)[:2]]
        return replace(
            self,
            features=features,
            axes=tuple(index for index in axes if index is not None),
            label=columns[0] if role == "label" else label,
            split=columns[0] if role == "split" else split,
        )

    def drawing(self, axis: int, index: int) -> Self:
        """Choosing the feature of the other axis swaps the two."""
        axes = [self.axes[axis] if own == index else own for own in self.axes]
        axes[axis] = index
        return replace(self, axes=tuple(axes))

    def leave_gaps(self, source: Source) -> bool:
        """Whether a feature lacks a number in a row that the drawn features have."""
        drawn_rows = ~np.any([np.isnan(source.data[index].numbers) for index in self.axes], axis=0)
        gapped = (source.data[index] for index in self.features if source.data[index].has_gaps)
        return any(np.isnan(column.numbers[drawn_rows]).any() for column in gapped)

    def recipe(self, source: Source, base: Recipe) -> Recipe:
        """With `keep_others` only the drawn features decide which rows are read; without it, all do."""
        names = source.columns
        features = tuple(names[index] for index in sorted(self.features))
        axes = tuple(names[index] for index in self.axes)
        return replace(
            base,
            x=axes[0] if axes else None,
            y=axes[1] if len(axes) == 2 else None,
            label="" if self.label is None else names[self.label],
            split=None if self.split is None else names[self.split],
            features=axes if base.keep_others else features,
            others=features,
        )


def guess_roles(source: Source) -> Roles:
    columns = choose_columns(source, Recipe(keep_others=True))
    features = frozenset([*columns.features, *(columns.others or ())])
    return Roles(features, tuple(columns.axes), columns.label, columns.split)


class _FirstRows(QAbstractTableModel):
    def __init__(self, view: QTableView) -> None:
        super().__init__(view)
        self._view = view
        self.source: Source | None = None
        self.roles = Roles()

    def rowCount(self, parent: _Index = _NO_PARENT) -> int:
        return min(len(self.source.lines), _ROWS) if self.source else 0

    def columnCount(self, parent: _Index = _NO_PARENT) -> int:
        return len(self.source.data) if self.source else 0

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        if self.source and orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole:
            return self.source.columns[section]
        return None

    def data(self, index: _Index, role: int = 0) -> object:
        use, palette = self.roles.of(index.column()), self._view.palette()
        if self.source and role == Qt.ItemDataRole.DisplayRole:
            return str(self.source.data[index.column()].cells[index.row()])
        if role == Qt.ItemDataRole.ForegroundRole and use == "ignored":
            return palette.color(palette.ColorGroup.Disabled, palette.ColorRole.Text)
        if role == Qt.ItemDataRole.BackgroundRole and use in ("label", "split"):
            return palette.alternateBase()
        return None


class RoleTable(QTableView):
    """Only the columns in sight have a menu, so a thousand are as quick as five."""

    def __init__(self, choose: Callable[[str, Sequence[int]], object]) -> None:
        super().__init__()
        self._choose, self._rows = choose, _FirstRows(self)
        self._menus: dict[int, Menu] = {}
        self._menu_height = QComboBox().sizeHint().height()
        self.setModel(self._rows)
        self.setAccessibleName("First rows")
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectColumns)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        line = self.fontMetrics().lineSpacing() + 5
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(line)
        self.verticalHeader().setDefaultSectionSize(line)
        header = self.horizontalHeader()
        header.setFixedHeight(self._menu_height + line + 2 * _GAP)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignBottom)
        header.setTextElideMode(Qt.TextElideMode.ElideRight)
        header.setHighlightSections(False)
        header.sectionResized.connect(self._place_menus)
        self.setMinimumHeight(header.height() + 5 * line)

    def show_source(self, source: Source) -> None:
        for menu in self._menus.values():
            menu.hide()
            menu.deleteLater()
        self._menus.clear()
        self._rows.beginResetModel()
        self._rows.source, self._rows.roles = source, Roles()
        self._rows.endResetModel()
        letter = self.fontMetrics().horizontalAdvance("n")
        longest = max(map(len, source.columns))
        self.horizontalHeader().setDefaultSectionSize(letter * min(max(longest + 1, 11), 18) + 8)
        self._place_menus()

    def show_roles(self, roles: Roles) -> None:
        self._rows.roles = roles
        for index, menu in self._menus.items():
            menu.show_value(roles.of(index))
        self.viewport().update()

    def updateGeometries(self) -> None:
        super().updateGeometries()
        self._place_menus()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        self._place_menus()

    def _place_menus(self) -> None:
        header = self.horizontalHeader()
        first, last = header.logicalIndexAt(0), header.logicalIndexAt(header.viewport().width() - 1)
        in_sight = range(max(first, 0), last + 1 if last >= 0 else header.count())
        for index in self._menus.keys() - set(in_sight):
            menu = self._menus.pop(index)
            menu.hide()
            menu.deleteLater()
        for index in in_sight:
            menu = self._menus.get(index) or self._add_menu(index)
            left, width = header.sectionViewportPosition(index), header.sectionSize(index)
            menu.setGeometry(left + _GAP, _GAP, width - 2 * _GAP - 1, self._menu_height)

    def _add_menu(self, index: int) -> Menu:
        source = self._rows.source
        assert source is not None
        offered = {
            role: text for role, text in _ROLES.items() if role != "feature" or self._has_numbers(index)
        }
        menu = Menu(f"Role of {source.columns[index]}", offered, partial(self._chosen, index), _TIP)
        menu.setParent(self.horizontalHeader().viewport())
        menu.show_value(self._rows.roles.of(index))
        menu.show()
        self._menus[index] = menu
        return menu

    def _has_numbers(self, index: int) -> bool:
        return self._rows.source is not None and not np.isnan(self._rows.source.data[index].numbers).all()

    def _chosen(self, index: int, role: str) -> None:
        blocks = self.selectionModel().selection().toList()
        selected = [column for block in blocks for column in range(block.left(), block.right() + 1)]
        if index not in selected or role in ("label", "split"):
            selected = [index]
        self.clearSelection()
        self._choose(role, list(filter(self._has_numbers, selected)) if role == "feature" else selected)

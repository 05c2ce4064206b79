"""Beside a lesson's notes: where it stands in its chapter, and the way to the next."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame

from prviz.gui.commands.lessons import LessonCommands
from prviz.gui.widgets.basics import STRETCH, action_button, column, label, row


class LessonBar(QFrame):
    def __init__(self, lessons: LessonCommands, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.setObjectName("lesson")
        self._lessons, self.place = lessons, label(role="hint")
        self.place.setAlignment(Qt.AlignmentFlag.AlignRight)
        buttons = [action_button(actions[name]) for name in ("previous", "reset", "next")]
        column(row(STRETCH, *buttons), self.place, STRETCH, into=self, margin=6).setSpacing(3)
        self.hide()

    def refresh(self) -> None:
        lesson, chapter = self._lessons.lesson, self._lessons.chapter
        self.setVisible(lesson is not None)
        if lesson:
            room = self.fontMetrics().horizontalAdvance("0" * 18)
            name = self.fontMetrics().elidedText(lesson.chapter, Qt.TextElideMode.ElideRight, room)
            self.place.setText(f"{name}, {chapter.index(lesson) + 1} of {len(chapter)}")

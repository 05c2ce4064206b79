"""The buttons that step and play through a run, of a clustering or of a classifier's training."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from prviz.core.models.training import played_steps
from prviz.gui.appearance.icons import set_icon
from prviz.gui.state.session import Edit, Session
from prviz.gui.widgets.basics import STRETCH, button, column, label, row

_PLAY_SECONDS = 12


class Player(QWidget):
    """`position` gives the step reached and the last one. `edit` takes a step to go to, and the last one."""

    def __init__(
        self, session: Session, position: Callable[[], tuple[int, int]], edit: Callable[[int, int], Edit]
    ) -> None:
        super().__init__()
        self._session, self._position, self._edit = session, position, edit
        self._play = button("", "Play", self._toggle_play, "play")
        buttons = [
            button("", "Back to the start", lambda: self._go(lambda _: 0), "first"),
            button("", "Step back", lambda: self._go(lambda step: step - 1), "back"),
            self._play,
            button("", "Step forward", lambda: self._go(lambda step: step + 1), "forward"),
            button("", "Run to the end", lambda: self._go(lambda _: position()[1]), "last"),
        ]
        self.caption = label(wrap=True)
        column(row(STRETCH, *buttons, STRETCH), self.caption, into=self)
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._advance)
        session.interrupted.connect(self.pause)  # which keeps the step that was reached

    def pause(self) -> None:
        if self._timer.isActive():
            self._timer.stop()
            set_icon(self._play, "play")
            self._session.commit("Play")

    def _go(self, target: Callable[[int], int]) -> None:
        self.pause()
        step, last = self._position()
        self._session.apply("Step", self._edit(min(max(target(step), 0), last), last))

    def _toggle_play(self) -> None:
        if self._timer.isActive():
            self.pause()
            return
        step, last = self._position()
        self._preview(0 if step == last else step, last)
        self._timer.start(min(max(1000 * _PLAY_SECONDS // len(played_steps(last)), 40), 600))
        set_icon(self._play, "pause")

    def _advance(self) -> None:
        step, last = self._position()
        following = next((each for each in played_steps(last) if each > step), last)
        self._preview(following, last)
        if following == last:
            self.pause()

    def _preview(self, step: int, last: int) -> None:
        self._session.preview(self._edit(step, last)(self._session.document))

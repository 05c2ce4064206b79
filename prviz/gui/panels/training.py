"""Step and Play through the training of the chosen classifier, if it learns in steps."""

from PySide6.QtCore import QTimer

from prviz.core.models.model import Model
from prviz.document.state.choices import compared_methods
from prviz.gui.panels.player import Player
from prviz.gui.state.session import Edit, Session


class TrainingPlayer(Player):
    def __init__(self, session: Session) -> None:
        super().__init__(session, self._steps, _stop_at)
        self.hide()
        session.analysed.connect(self._show_step)
        QTimer.singleShot(0, self, self._show_step)  # once it has a parent

    @property
    def _model(self) -> Model | None:
        analysis = self._session.analysis
        return analysis.model if analysis and not compared_methods(analysis.document) else None

    def _steps(self) -> tuple[int, int]:
        last = self._model.training.last if self._model and self._model.training else 0
        step = self._session.document.step
        return last if step is None else min(step, last), last

    def _show_step(self) -> None:
        model = self._model
        self.setVisible(bool(model and model.training))
        if model and model.training:
            self.caption.setText(
                model.training.caption(model.training.last if model.step is None else model.step)
            )


def _stop_at(step: int, last: int) -> Edit:
    return lambda document: document.but(step=None if step == last else step)

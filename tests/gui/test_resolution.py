import numpy as np
import pytest

from prviz import Samples
from prviz.document.state.method import Comparison
from prviz.gui.state.session import State


@pytest.mark.parametrize("show", ["off", "modes"])
@pytest.mark.parametrize("scale", [1e-100, 1e-320])
def test_samples_too_close_to_fit_are_explained_and_can_be_mended(user, scale, show):
    points = np.random.default_rng(0).normal(size=(20, 2)) * scale
    user.start_with(Samples(points, np.arange(20) % 2, ("A", "B")), comparison=Comparison(show))
    assert "rescale" in user.canvas.notices.note.text()
    user.tap(user.window.canvas.view.centre + user.window.canvas.view.span / 4)
    assert len(user.document.samples) == 21
    assert "rescale" not in user.canvas.notices.note.text()
    assert user.session.state is State.READY

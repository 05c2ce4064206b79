"""The line under the headline never ends in half a number."""

from prviz.core.data.generators import generate
from prviz.core.evaluation.schemes import Scheme


def test_details_that_do_not_fit_are_left_out_whole(user):
    user.start_with(generate("blobs", 60, 1.0, 0), scheme=Scheme("hold-out", validation=0.25))
    user.click("Densities")
    user.click("Adopt fitted Gaussians")
    user.window.resize(960, 540)
    user.settle()
    details = user.window.headline.details
    assert details.fontMetrics().horizontalAdvance(details.text()) <= details.width()
    assert details.text().endswith(" …")
    assert "Bayes error" in details.toolTip()

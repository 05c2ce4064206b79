"""The model: what was fitted, and the equations that follow. Each family's presenter has the words."""

from collections.abc import Iterator
from dataclasses import dataclass

from prviz.document.state.settings import ClassStyle
from prviz.pages.page import Content, Page, Request
from prviz.presenters.general.presenter import Presenter
from prviz.presenters.table import presenter_of
from prviz.reports.blocks import Sentence


@dataclass(frozen=True, eq=False)
class ModelContent(Content):
    presenter: Presenter
    styles: tuple[ClassStyle, ...]


def _make(request: Request[ModelContent]) -> Iterator[ModelContent]:
    analysis = request.analysis
    presenter, styles = presenter_of(analysis.model, analysis.space.plane), analysis.document.styles
    yield ModelContent(
        presenter,
        styles,
        figure=presenter.chart(styles),
        blocks=[*map(Sentence, analysis.notes), *presenter.summary()],
        variant=analysis.model.classifier.name,
    )


MODEL = Page(
    "Numbers",
    "Parameters, discriminants and the equations of the boundaries",
    _make,
    chart="Chart of the model",
    report="Model",
    report_first=True,
    typeset=True,
)

"""The one table from a classifier to its presenter."""

from prviz.core.classifiers.dot_product import DOT_PRODUCT
from prviz.core.classifiers.gaussian import GAUSSIAN, MAHALANOBIS, NEAREST_MEAN
from prviz.core.classifiers.knn import KNN
from prviz.core.classifiers.mixture import MIXTURE
from prviz.core.classifiers.parzen import PARZEN
from prviz.core.models.classifier import Classifier
from prviz.core.models.model import Model
from prviz.core.plane.slicing import Plane
from prviz.presenters.dot_product import DotProductPresenter
from prviz.presenters.gaussian import GaussianPresenter, MahalanobisPresenter, NearestMeanPresenter
from prviz.presenters.knn import NeighbourPresenter
from prviz.presenters.mixture import MixturePresenter
from prviz.presenters.parzen import ParzenPresenter
from prviz.presenters.presenter import Presenter

PRESENTERS: dict[str, type[Presenter]] = {
    GAUSSIAN.name: GaussianPresenter,
    MAHALANOBIS.name: MahalanobisPresenter,
    NEAREST_MEAN.name: NearestMeanPresenter,
    DOT_PRODUCT.name: DotProductPresenter,
    KNN.name: NeighbourPresenter,
    MIXTURE.name: MixturePresenter,
    PARZEN.name: ParzenPresenter,
}


def presenter_for(classifier: Classifier) -> type[Presenter]:
    return PRESENTERS.get(classifier.name, Presenter)


def presenter_of(model: Model, plane: Plane | None = None) -> Presenter:
    """A model with nothing to fit belongs to no family yet."""
    if model.fitted and not model.samples.counts.any():
        return Presenter(model, plane)
    return presenter_for(model.classifier)(model, plane)

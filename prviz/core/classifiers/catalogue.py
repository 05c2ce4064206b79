"""Every classifier, in the order that menus list them."""

from prviz.core.basics.errors import PrvizError
from prviz.core.classifiers.dot_product import DOT_PRODUCT
from prviz.core.classifiers.gaussian import GAUSSIAN, MAHALANOBIS, NEAREST_MEAN
from prviz.core.classifiers.knn import KNN
from prviz.core.classifiers.mixture import MIXTURE
from prviz.core.classifiers.parzen import PARZEN
from prviz.core.models.classifier import Classifier

CLASSIFIERS = {
    classifier.name: classifier
    for classifier in (
        GAUSSIAN,
        MAHALANOBIS,
        NEAREST_MEAN,
        DOT_PRODUCT,
        KNN,
        MIXTURE,
        PARZEN,
    )
}


def find_classifier(name: object) -> Classifier:
    if not isinstance(name, str) or name not in CLASSIFIERS:
        raise PrvizError(f"Unknown classifier {name!r}: use one of {', '.join(CLASSIFIERS)}.")
    return CLASSIFIERS[name]

"""Every classifier, in the groups and the order that menus list them."""

from prviz.core.basics.errors import PrvizError
from prviz.core.classifiers.dot_product import DOT_PRODUCT
from prviz.core.classifiers.gaussian import GAUSSIAN, MAHALANOBIS, NEAREST_MEAN
from prviz.core.classifiers.knn import KNN
from prviz.core.classifiers.mixture import MIXTURE
from prviz.core.classifiers.parzen import PARZEN
from prviz.core.models.classifier import Classifier

GROUPS: dict[str, tuple[Classifier, ...]] = {
    "Densities": (GAUSSIAN, MIXTURE, PARZEN),
    "Distances": (KNN, MAHALANOBIS, NEAREST_MEAN, DOT_PRODUCT),
    "Linear discriminants": (),
    "Other boundaries": (),
}
CLASSIFIERS = {classifier.name: classifier for group in GROUPS.values() for classifier in group}


def find_classifier(name: object) -> Classifier:
    if not isinstance(name, str) or name not in CLASSIFIERS:
        raise PrvizError(f"Unknown classifier {name!r}: use one of {', '.join(CLASSIFIERS)}.")
    return CLASSIFIERS[name]

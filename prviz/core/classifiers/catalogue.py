"""Every classifier, in the groups and the order that menus list them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from prviz.core.basics.checks import PrvizError
from prviz.core.classifiers.dot_product import DOT_PRODUCT
from prviz.core.classifiers.fisher import FISHER
from prviz.core.classifiers.gaussian import GAUSSIAN, MAHALANOBIS, NEAREST_MEAN
from prviz.core.classifiers.knn import KNN
from prviz.core.classifiers.least_squares import LEAST_SQUARES
from prviz.core.classifiers.logistic import LOGISTIC
from prviz.core.classifiers.mixture import MIXTURE
from prviz.core.classifiers.network import NETWORK
from prviz.core.classifiers.parzen import PARZEN
from prviz.core.classifiers.perceptron import PERCEPTRON
from prviz.core.classifiers.svm import SVM
from prviz.core.classifiers.tree import TREE
from prviz.core.models.classifier import Classifier

GROUPS: dict[str, tuple[Classifier, ...]] = {
    "Densities": (GAUSSIAN, MIXTURE, PARZEN),
    "Distances": (KNN, MAHALANOBIS, NEAREST_MEAN, DOT_PRODUCT),
    "Linear discriminants": (PERCEPTRON, LEAST_SQUARES, FISHER, LOGISTIC),
    "Other boundaries": (SVM, TREE, NETWORK),
}
CLASSIFIERS = {classifier.name: classifier for group in GROUPS.values() for classifier in group}


def find_classifier(name: object) -> Classifier:
    if not isinstance(name, str) or name not in CLASSIFIERS:
        raise PrvizError(f"Unknown classifier {name!r}: use one of {', '.join(CLASSIFIERS)}.")
    return CLASSIFIERS[name]


@contextmanager
def offering(classifiers: Iterable[Classifier]) -> Iterator[None]:
    """For a while, the catalogue has these classifiers of the user's own too."""
    added = {each.name: each for each in classifiers if each.name not in CLASSIFIERS}
    CLASSIFIERS.update(added)
    try:
        yield
    finally:
        for name in added:
            del CLASSIFIERS[name]

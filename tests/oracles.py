"""Independent answers from scikit-learn, whose versions differ with the version of Python."""

from sklearn.linear_model import LogisticRegression


def logistic_regression(penalty, **options):
    """From 1.10 on, scikit-learn takes the penalty itself and not its inverse."""
    penalty = penalty or 1e-12
    takes_alpha = "alpha" in LogisticRegression().get_params()
    return LogisticRegression(**({"alpha": penalty} if takes_alpha else {"C": 1 / penalty}), **options)

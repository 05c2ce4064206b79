"""The classifiers that have a mean or a density for each class."""

"""One file for each family of classifiers, and the catalogue that lists them."""

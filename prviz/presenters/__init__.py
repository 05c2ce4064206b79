"""For each family of classifiers, what is particular to it on the canvas and in the tabs."""

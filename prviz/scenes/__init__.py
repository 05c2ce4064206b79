"""The figures that show a whole analysis: the canvas and the density surface."""

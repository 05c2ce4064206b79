"""How good a classifier is, evaluated on samples."""

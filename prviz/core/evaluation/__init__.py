"""How good a classifier is, judged on samples."""

"""What a classifier declares, what a fitted one can do, and the model that joins it to a rule."""

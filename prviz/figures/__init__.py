"""What to draw, as plain data in the coordinates of the plane."""

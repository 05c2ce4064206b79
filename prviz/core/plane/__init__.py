"""The geometry of the picture: views, grids of pixels, conics and outlines."""

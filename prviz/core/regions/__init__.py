"""Decision regions: exact at every pixel centre without deciding every pixel, and their outlines."""

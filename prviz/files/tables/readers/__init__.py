"""From the bytes of each format to rows of cells, or to named arrays."""

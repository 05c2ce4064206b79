"""The canvas of one feature, and the figure along any line."""

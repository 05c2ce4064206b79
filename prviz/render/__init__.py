"""Draws a figure with pyqtgraph, on screen and into PNG, SVG and PDF."""

"""The tabs beside the canvas."""

"""The pages of answers beside the canvas, without Qt."""

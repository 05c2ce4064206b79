"""The cross-section along a line."""

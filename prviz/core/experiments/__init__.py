"""Seeded studies that repeat a fit on many draws, and yield their results so far."""

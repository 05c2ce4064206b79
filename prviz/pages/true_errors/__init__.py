"""Errors under the true densities."""

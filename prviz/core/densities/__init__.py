"""Gaussians, their mixtures and kernel densities, and how each is estimated."""

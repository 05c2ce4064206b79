"""Mixtures of Gaussians: their densities, contours, regions and fitting."""

"""The densities as a surface."""

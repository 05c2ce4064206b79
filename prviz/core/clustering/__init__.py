"""Grouping points without their labels: k-means, hierarchies and EM, and measures of the result."""

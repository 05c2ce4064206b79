"""Labelled samples, toy data sets and projections."""

"""Seeded experiments."""

"""The same samples, clustered in several ways."""

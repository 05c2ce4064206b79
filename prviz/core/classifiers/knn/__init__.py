"""The k nearest neighbours: the metrics, the vote, and the regions."""

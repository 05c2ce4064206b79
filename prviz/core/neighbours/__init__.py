"""The k nearest neighbours: distances, the search, and the vote."""

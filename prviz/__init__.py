"""prviz."""

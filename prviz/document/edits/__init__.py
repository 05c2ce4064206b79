"""Each edit takes a Document and returns a new one, which shares what did not change."""

"""What is fitted to a Document, on a worker thread."""

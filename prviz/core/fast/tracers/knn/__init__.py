"""The tracer of kNN. Start with `regions.py`."""

"""What a window holds and computes: the session, its background workers and its autosaved copy."""

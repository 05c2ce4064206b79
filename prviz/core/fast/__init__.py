"""Code that gives the same answers as the plain methods, only sooner."""

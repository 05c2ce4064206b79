"""The main window, its bars, and running it."""

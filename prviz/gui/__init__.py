"""The window. Widgets send edits to the session and show its documents."""

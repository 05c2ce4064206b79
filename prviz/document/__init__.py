"""The frozen Document, pure edits on it, and the undo history."""

"""The frozen Document, the edits of it, and what is fitted to it."""

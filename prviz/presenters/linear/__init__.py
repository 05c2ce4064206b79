"""The linear discriminants."""

"""The import dialog: a table's first rows, the role of each column, and a live plot of the result."""

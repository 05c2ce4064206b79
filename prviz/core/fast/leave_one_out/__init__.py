"""Leave-one-out without a fit for each sample. A row that gets no verdict here needs a true refit."""

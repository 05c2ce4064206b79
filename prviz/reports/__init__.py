"""What to say about a model, as tables and sentences that print as text, HTML or LaTeX."""

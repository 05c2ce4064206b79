"""What a file leaves unsaid: where its table is, which way round, and what each column is for."""

"""Known true distributions, and the errors and bounds that only they can give."""

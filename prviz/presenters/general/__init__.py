"""What is drawn and said of any classifier."""

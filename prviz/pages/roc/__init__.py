"""ROC and DET curves, and the operating point."""

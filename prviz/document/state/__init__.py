"""The Document and its parts, its history, and what follows from it with no fit."""
